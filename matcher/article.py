"""An article, as every stage sees it."""

from dataclasses import dataclass, field
from typing import Any, Literal

from matcher.lang import DEFAULT

Level = Literal["event", "story"]
LEVELS: tuple[Level, Level] = ("event", "story")
HOUR, DAY = 3600, 86_400


@dataclass(frozen=True, slots=True)
class Article:
    id: str
    title: str = ""
    text: str = ""
    language: str = DEFAULT
    published_at: int | None = None  # Unix seconds
    source: str | None = None
    url: str | None = None
    section: str | None = None  # the publisher's
    namespace: str = ""
    record: dict[str, Any] = field(default_factory=dict)  # every field as read; kept for export, never matched on
    guessed_section: str | None = None
    date_only: bool = False  # its date has no time of day, and `published_at` is that day's midnight in UTC
    revised_at: int | None = None  # the date of the latest update that changed its title or text
    image: str | None = None  # a URL
