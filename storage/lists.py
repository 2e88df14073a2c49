"""What a list of stories or a search can be narrowed by, and the opaque cursors that say where a page left off."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

from sqlalchemy import ColumnElement, and_, exists, or_

from matcher.article import DAY
from matcher.errors import BadQueryError
from matcher.sections.names import listed_section
from storage.backends.sql import storable
from storage.outlets import outlet_id
from storage.schema import articles, stories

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
class Filters:
    since: int | None = None  # both ends are included
    until: int | None = None
    language: str | None = None
    source: str | None = None
    section: str | None = None  # the story's
    dates: tuple[int | None, int | None] | None = None  # with a zone: the same span, for articles with no time of day

    def in_span(self) -> list[ColumnElement[bool]]:
        """Midnight UTC stands for a date alone, which is the same day in every zone."""
        if self.dates is None or self.dates == (self.since, self.until):
            return _between(self.since, self.until)
        widest = _between(self.since and self.since - DAY, self.until and self.until + DAY)
        alone = articles.c.published_at % DAY == 0
        return [*widest, or_(and_(alone, *_between(*self.dates)), and_(~alone, *_between(self.since, self.until)))]

    def on_articles(self) -> list[ColumnElement[bool]]:
        conditions = self.in_span()
        if self.language:
            conditions.append(articles.c.language == storable(self.language))
        if self.source:
            conditions.append(articles.c.outlet == outlet_id(self.source))
        if self.section:
            own = stories.c.id == articles.c.story_id, stories.c.section == (listed_section(self.section) or "")
            conditions.append(exists().where(*own).correlate(articles))
        return conditions


def _between(since: int | None, until: int | None) -> list[ColumnElement[bool]]:
    at = articles.c.published_at
    return [*([] if since is None else [at >= since]), *([] if until is None else [at <= until])]
