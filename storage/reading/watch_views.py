"""The public result types of watches, alerts and briefings, and the shapes of their JSON."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from storage.reading.views import Original

Grain = Literal["story", "event", "article"]
Interval = Literal["hour", "day"]
BRIEFING = "briefing"  # in place of a grain
BRIEFING_STORIES = 20  # by default, in each of its two parts
DAILY_HOUR = 7


@dataclass(frozen=True, slots=True)
class Receiver:
    address: str  # without its secrets
    waiting: int  # messages in its outbox
    last_sent_at: datetime | None
    last_error: str | None  # None again after a success
    gone_at: datetime | None = None  # when it answered 410; nothing is sent until a test message gets through
    dropped: int = 0  # messages given up, for it or one of its recipients, since a test message last got through


@dataclass(frozen=True, slots=True)
class Watch:
    name: str
    query: str
    on: str  # story, event or article; briefing, for a daily briefing
    watches: list[str]  # those that a daily briefing covers
    every: str | None  # hour or day, if alerts are gathered
    hour: int  # when a day's message goes out
    timezone: str
    language: str  # of its messages' own words
    created_at: datetime | None
    alert_count: int
    receivers: list[Receiver]


@dataclass(frozen=True, slots=True)
class Alert:
    """It tells of its articles as they are now: those that matched later too, and none that was deleted."""

    id: str
    watch: str
    story_id: int
    event_id: int
    title: str
    passage: str
    sources: list[str]
    story_status: Literal["new", "continuing"]
    link: str
    language: str
    found_at: datetime | None
    article_count: int
    articles: list[Original]  # the first hundred, with reposts folded


@dataclass(frozen=True, slots=True)
class WatchPreview:
    """What a watch would have found in the week up to the newest article."""

    watch: Watch
    since: datetime | None
    until: datetime | None
    total: int
    alerts: list[Alert]  # the latest few
    secret: str | None = None  # the key of its webhooks' signatures, only when it was just added


@dataclass(frozen=True, slots=True)
class DeliveryReport:
    sent: int
    waiting: int  # due, and still in the outbox
    failures: list[str]


@dataclass(frozen=True, slots=True)
class BriefingEvent:
    id: int
    title: str
    is_new: bool  # or else these are further reports of an earlier day's event
    summary: str
    link: str
    sources: list[str]
    articles: list[Original]


@dataclass(frozen=True, slots=True)
class BriefingStory:
    """Its title, sources, counts and events are those of the day alone."""

    id: int
    title: str
    language: str
    link: str
    first_at: datetime | None
    earlier_articles: int
    article_count: int
    event_count: int
    sources: list[str]
    events: list[BriefingEvent]  # the most reported few


@dataclass(frozen=True, slots=True)
class Briefing:
    date: str
    timezone: str
    watches: list[str]
    new_count: int
    continuing_count: int
    new: list[BriefingStory]  # the most reported first
    continuing: list[BriefingStory]
