"""The public result types of a report."""

from dataclasses import dataclass
from datetime import datetime

from storage.views import ArticleSummary, Sentence


@dataclass(frozen=True, slots=True)
class ReportEvent:
    id: int
    story_id: int
    title: str
    language: str
    first_at: datetime | None
    is_new: bool  # it began within the span; or else it is background
    source_count: int
    article_count: int  # within the span
    article: ArticleSummary  # whose headline it is
    revised_at: datetime | None  # if that article was revised after the span


@dataclass(frozen=True, slots=True)
class FigureRow:
    value: int
    written: str  # with its qualifier, such as "at least 20"
    at: datetime | None  # when its article was published, or last revised
    sentence: str
    article: ArticleSummary


@dataclass(frozen=True, slots=True)
class Figure:
    """One quantity, with the first report of each of its values."""

    quantity: str  # such as dead, missing or signatories
    of: str  # the group that is counted, in the publisher's words; empty for people in general
    story_id: int
    language: str
    rows: list[FigureRow]


@dataclass(frozen=True, slots=True)
class Report:
    """Its gist and counts are those of the span alone."""

    title: str
    story_id: int | None  # None for a query, which is then the title
    since: datetime | None
    until: datetime | None
    timezone: str
    gist: list[Sentence]
    developments: list[ReportEvent]  # in order of time
    figures: list[Figure]
    event_count: int
    article_count: int
    capped: bool  # only the newest articles were read and counted
    source_count: int
    sources: dict[str, int]  # the busiest few, with how many articles each had
    languages: dict[str, int]
    first_report: ArticleSummary | None
    first_source: str | None  # None if another outlet may have been as early
