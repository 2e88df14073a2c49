"""Results as CSV."""

import csv
import json
import re
import tempfile
from collections.abc import Iterable
from typing import IO, Any

from streams.formulas import guarded
from streams.serialising import plain, to_json

_UNWRITABLE_IN_CSV = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")


def _cell(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, int | float):
        return to_json(value)
    return guarded(_UNWRITABLE_IN_CSV.sub("\ufffd", value if isinstance(value, str) else to_json(value)))


def write_csv(records: Iterable[dict[str, Any]], out: IO[str]) -> None:
    """With a byte order mark, so that spreadsheets read UTF-8, and with no cell that would run as a formula."""
    columns: dict[str, None] = {}
    # The header needs every record's field names, so the rows wait on disk.
    with tempfile.TemporaryFile("w+", encoding="utf-8") as spool:
        for record in records:
            columns |= dict.fromkeys(record)
            print(json.dumps(record, default=plain), file=spool)
        spool.seek(0)
        out.write("\ufeff")
        writer = csv.writer(out)
        writer.writerow(map(_cell, columns))
        writer.writerows([_cell(record.get(name)) for name in columns] for record in map(json.loads, spool))
