"""What a list of stories or a search can be narrowed by, and the opaque cursors that say where a page left off."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, tzinfo
from typing import Literal, TypeVar

from sqlalchemy import ColumnElement, exists

from matcher.errors import BadQueryError
from matcher.sections.names import listed_section
from storage.backends.sql import storable
from storage.days import published_in
from storage.outlets import outlet_id
from storage.schema import articles, stories
from storage.views import Results

Row = TypeVar("Row")
MAX_INTEGER = 2**63 - 1


def decode(cursor: str, kind: str, count: int) -> list[int]:
    name, *parts = cursor.split("_")
    try:
        values = [int(part) for part in parts]
    except ValueError:
        values = []
    if name != kind or len(values) != count or any(abs(value) > MAX_INTEGER for value in values):
        raise BadQueryError("cursor is not one that this list gave")
    return values


def cut(
    rows: Sequence[Row], limit: int, kind: str, position: Callable[[Row], Sequence[int]]
) -> tuple[Sequence[Row], str | None]:
    """From up to `limit + 1` rows to a page of them and the next cursor."""
    if len(rows) <= limit:
        return rows, None
    return rows[:limit], "_".join([kind, *map(str, position(rows[limit - 1]))])


SearchSort = Literal["relevance", "newest"]


@dataclass(frozen=True, slots=True)
class Found(Results[Row]):
    """A page of a search."""

    capped: bool  # more articles match than `max_matches`, and only that many were counted and ranked


@dataclass(frozen=True, slots=True)
class Filters:
    since: int | None = None  # both ends are included
    until: int | None = None
    language: str | None = None  # one code, or several with commas between
    source: str | None = None
    section: str | None = None  # the story's
    zone: tzinfo | None = None  # the reader's

    @property
    def languages(self) -> list[str]:
        return storable(self.language).split(",") if self.language else []

    def in_span(self) -> list[ColumnElement[bool]]:
        return published_in(self.since, self.until, self.zone or UTC)

    def on_articles(self) -> list[ColumnElement[bool]]:
        conditions = self.in_span()
        if self.language:
            conditions.append(articles.c.language.in_(self.languages))
        if self.source:
            conditions.append(articles.c.outlet == outlet_id(self.source))
        if self.section:
            own = stories.c.id == articles.c.story_id, stories.c.section == (listed_section(self.section) or "")
            conditions.append(exists().where(*own).correlate(articles))
        return conditions
