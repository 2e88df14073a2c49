"""Reads labelled articles and labelled pairs. Only training and evaluation come here."""

import csv
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from matcher.article import LEVELS, Article, Level
from matcher.errors import NewsloomError
from matcher.training.labels import Corpus, Labelled, LabelledPair
from streams.sources.files import expand, lines_of, opened
from streams.sources.records import UnreadableError, parse_json, to_article

_PAPER_COLUMNS = ("label", "content1", "content2")
_SPACE_BY_CHINESE = re.compile(r"(?<=[^\x00-\x7f]) | (?=[^\x00-\x7f])")
_VERDICTS = {"1": True, "true": True, "0": False, "false": False, "none": None}


def read_corpus(path: str | Path, pair_level: Level | None = None) -> Corpus:
    """Articles with `event` or `story`; pairs with `same_event` or `same_story`; or the CNSE and CNSS layout.

    A bad line stops the reading: a score or a model from part of a file would mislead.
    """
    corpus = Corpus(str(path), [], [])
    for file in expand([path]):
        with opened(file) as (_, content):
            for origin, record in _records(lines_of(content, file), pair_level):
                try:
                    if isinstance(record, dict) and "a" in record and "b" in record:
                        corpus.pairs.append(_pair(record))
                    else:
                        corpus.articles.append(Labelled(to_article(record), *(_label(record, lv) for lv in LEVELS)))
                except UnreadableError as error:
                    raise NewsloomError(f"{origin}: {error}") from None
    return corpus


def _records(lines: Iterator[tuple[str, bytes]], pair_level: Level | None) -> Iterator[tuple[str, Any]]:
    first = next(lines, None)
    if first is None:
        return
    header = first[1].decode("utf-8-sig", "replace").strip().split("|")
    paper_layout = set(_PAPER_COLUMNS) <= set(header)
    if paper_layout and pair_level is None:
        raise NewsloomError(f"{first[0]}: say what its labels mean, with --level event (CNSE) or --level story (CNSS)")
    for origin, line in lines if paper_layout else chain([first], lines):
        try:
            yield origin, _paper_record(header, line, f"same_{pair_level}") if paper_layout else parse_json(line)
        except (UnreadableError, UnicodeDecodeError) as error:
            raise NewsloomError(f"{origin}: {error}") from None


def _paper_record(header: list[str], line: bytes, label: str) -> dict[str, Any]:
    text = line.decode().rstrip("\r\n")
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


def _pair(record: dict[str, Any]) -> LabelledPair:
    verdicts = []
    for level in LEVELS:
        value = str(record.get(f"same_{level}", record.get("paraphrase") if level == "event" else None)).strip().lower()
        if value not in _VERDICTS:
            raise UnreadableError(f"same_{level} must be 0 or 1, not {value[:20]!r}")
        verdicts.append(_VERDICTS[value])
    if verdicts == [None, None]:
        raise UnreadableError("a pair needs same_event or same_story")
    return LabelledPair(_side(record["a"]), _side(record["b"]), *verdicts)


def _side(value: Any) -> Article:
    return to_article({"text": value} if isinstance(value, str) else value)
