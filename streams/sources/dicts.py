"""Reads articles that a program gives as dicts or as a data frame."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from matcher.article import Article
from matcher.lang.detection import Neighbours
from streams.sources.formats.rows import as_json
from streams.sources.records import Reading, add_neighbour, named, read_message
from streams.sources.refusals import Refusal, UnreadableError

_SAMPLED = 200


def read_dicts(
    records: Any, numbers: Iterator[int], reading: Reading, note: Callable[[str], None]
) -> Iterator[Article | Refusal]:
    """By way of JSON, so that a dict and the same line in a file are one article."""
    # Iterating over a data frame would give its column names.
    if hasattr(records, "itertuples"):  # pandas
        records = records.to_dict("records")
    elif hasattr(records, "iter_rows"):  # Polars
        records = records.iter_rows(named=True)
    if isinstance(records, list | tuple):  # an iterator may be endless, so its items stand alone
        neighbours = Neighbours()
        for record in records[:: 1 + len(records) // _SAMPLED]:
            with suppress(UnreadableError, TypeError, AttributeError):  # it is refused below
                add_neighbour(neighbours, named(record, reading.mapping)[0])
        reading = replace(reading, prior=neighbours.prior())
    for record in records:
        origin, plain = f"record {next(numbers)}", dict(record) if isinstance(record, Mapping) else record
        try:
            content = json.dumps(plain, default=as_json, ensure_ascii=False)
        except (TypeError, ValueError, RecursionError) as error:
            yield Refusal(origin, f"cannot be written as JSON: {error}", b"")
        else:
            yield read_message(content.encode(errors="backslashreplace"), origin, reading, note)
