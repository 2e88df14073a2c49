"""Reads labelled articles and labelled pairs. Only training and evaluation come here."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from matcher.article import LEVELS, Article, Level
from matcher.errors import NewsloomError
from matcher.lang.detection import Neighbours
from matcher.training.labels import Corpus, Labelled, LabelledPair
from streams.sources.dates import OrderEvidence
from streams.sources.fields import rename
from streams.sources.files import STANDARD_INPUT, files_in, opened, require
from streams.sources.formats.detection import file_rows
from streams.sources.formats.rows import Row
from streams.sources.records import AS_GIVEN, Reading, add_neighbour, to_article
from streams.sources.refusals import Refusal, UnreadableError
from streams.sources.text import Text

_PAPER_COLUMNS = ("label", "content1", "content2")
_SPACE_BY_CHINESE = re.compile(r"(?<=[^\x00-\x7f]) | (?=[^\x00-\x7f])")
_ANSWERS = {"1": True, "true": True, "0": False, "false": False, "none": None}


def read_corpus(path: str | Path, pair_level: Level | None = None, reading: Reading = AS_GIVEN) -> Corpus:
    """Articles with `event` or `story`; pairs with `same_event` or `same_story`; or the CNSE and CNSS layout.

    A bad line stops the reading: a score or a model from part of a file would mislead.
    """
    require(str(path))
    corpus = Corpus(str(path), [], [])
    for file in files_in(Path(path))[0] if Path(path).is_dir() else [str(path)]:
        rows, evidence, neighbours = list(_rows(file, pair_level, reading)), OrderEvidence(), Neighbours()
        for row in rows:
            if isinstance(row.record, dict):
                renamed = rename(row.record, reading.mapping)[0]
                evidence.see(str(renamed.get("published_at")), row.origin)
                with suppress(UnreadableError):  # it is reported below, with its place
                    add_neighbour(neighbours, renamed)
        own = replace(reading, date_order=reading.date_order or evidence.settle(), prior=neighbours.prior())
        for origin, record, *_ in rows:
            try:
                if isinstance(record, dict) and "a" in record and "b" in record:
                    corpus.pairs.append(to_pair(record, own))
                else:
                    corpus.articles.append(Labelled(to_article(record, own), *(_label(record, lv) for lv in LEVELS)))
            except UnreadableError as error:
                raise NewsloomError(f"{origin}: {error}") from None
    return _with_digests_alone(corpus)


def _with_digests_alone(corpus: Corpus) -> Corpus:
    """A digest is a gold cluster of its own, at each level that the corpus labels."""
    levels = corpus._replace(pairs=[]).levels()
    for at, (article, *_) in enumerate(corpus.articles):
        if _ANSWERS.get(str(article.record.get("digest")).strip().lower()):
            corpus.articles[at] = Labelled(article, *(f"digest {at}" if lv in levels else None for lv in LEVELS))
    return corpus


def _rows(file: str, pair_level: Level | None, reading: Reading) -> Iterator[Row]:
    if file != STANDARD_INPUT and Path(file).is_file():
        with opened(file) as content:
            text = Text(content, file, reading.encoding)
            header = text.head.partition("\n")[0].strip().split("|")
            if set(_PAPER_COLUMNS) <= set(header):
                yield from _paper_rows(text, header, pair_level)
                return
    for row in file_rows(file, reading, lambda _: None):
        if not isinstance(row, Row):
            raise NewsloomError(f"{row.origin}: {row.reason if isinstance(row, Refusal) else 'a feed has no labels'}")
        yield row


def _paper_rows(text: Text, header: list[str], level: Level | None) -> Iterator[Row]:
    if level is None:
        raise NewsloomError(f"{text.name}: say what its labels mean, with --level event (CNSE) or --level story (CNSS)")
    for line in filter(str.strip, islice(text.lines(), 1, None)):
        try:
            yield Row(f"{text.name}:{text.line}", _paper_record(header, line.rstrip("\r\n"), f"same_{level}"))
        except UnreadableError as error:
            raise NewsloomError(f"{text.name}:{text.line}: {error}") from None


def _paper_record(header: list[str], text: str, label: str) -> dict[str, Any]:
    cells = text.split("|")
    if len(cells) != len(header):
        cells = next(csv.reader([text], delimiter="|"))
    if len(cells) != len(header):
        raise UnreadableError(f"{len(cells)} columns, and the header has {len(header)}")
    row = dict(zip(header, cells, strict=True))

    def article(number: int) -> dict[str, Any]:
        title, content = (_SPACE_BY_CHINESE.sub("", row.get(f"{name}{number}", "")) for name in ("title", "content"))
        time = row.get(f"time{number}", "")
        return {"id": row.get(f"doc_id{number}"), "title": title, "text": content, "published_at": time}

    return {"a": article(1), "b": article(2), label: row["label"]}


def _label(record: dict[str, Any], level: Level) -> str | None:
    return None if record.get(level) in (None, "") else str(record[level])


def to_pair(record: dict[str, Any], reading: Reading = AS_GIVEN) -> LabelledPair:
    labels = []
    for level in LEVELS:
        value = str(record.get(f"same_{level}", record.get("paraphrase") if level == "event" else None)).strip().lower()
        if value not in _ANSWERS:
            raise UnreadableError(f"same_{level} must be 0 or 1, not {value[:20]!r}")
        labels.append(_ANSWERS[value])
    if labels == [None, None]:
        raise UnreadableError("a pair needs same_event or same_story")
    return LabelledPair(_side(record["a"], reading), _side(record["b"], reading), *labels)


def _side(value: Any, reading: Reading) -> Article:
    return to_article({"text": value} if isinstance(value, str) else value, reading)
