"""What a list of stories, or a search, can be narrowed by."""

from dataclasses import dataclass
from typing import Literal

from sqlalchemy import ColumnElement, exists

from matcher.sections.names import listed_section
from storage.backends.sql import storable
from storage.outlets import outlet_id
from storage.schema import articles, stories

SearchSort = Literal["relevance", "newest"]


@dataclass(frozen=True, slots=True)
class Filters:
    since: int | None = None  # both ends are included
    until: int | None = None
    language: str | None = None
    source: str | None = None
    section: str | None = None  # the story's

    @property
    def listed_section(self) -> str:
        return listed_section(self.section) or ""

    def on_articles(self) -> list[ColumnElement[bool]]:
        conditions = []
        if self.since is not None:
            conditions.append(articles.c.published_at >= self.since)
        if self.until is not None:
            conditions.append(articles.c.published_at <= self.until)
        if self.language:
            conditions.append(articles.c.language == storable(self.language))
        if self.source:
            conditions.append(articles.c.outlet == outlet_id(self.source))
        if self.section:
            own = stories.c.id == articles.c.story_id, stories.c.section == self.listed_section
            conditions.append(exists().where(*own).correlate(articles))
        return conditions
