"""What queries return. These are the public result types, and the shapes of the JSON output."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, fields, is_dataclass
from datetime import datetime
from html import escape
from typing import Any, Generic, TypeVar

from storage.days import CalendarDay
from storage.days import moment as moment

_ROWS_SHOWN = 20
_CELL_CHARS = 100


class Tabular:
    __slots__ = ()

    def _rows(self) -> Iterable[Any]:
        """Dataclasses, each a row."""
        raise NotImplementedError

    def _caption(self) -> str:
        return ""

    def to_pandas(self) -> Any:
        """A DataFrame, with a nested result's fields in columns such as `story_title`. It needs pandas."""
        import pandas

        frame = pandas.DataFrame([_flat(row) for row in self._rows()])
        # Whole numbers stay whole beside a missing value. Text keeps the type that pandas gives it by default.
        typed = frame.convert_dtypes()
        return typed.assign(**frame[typed.select_dtypes("string").columns])

    def _repr_html_(self) -> str:
        every = list(self._rows())
        rows = [{name: _shown(value) for name, value in _flat(row).items()} for row in every[:_ROWS_SHOWN]]
        columns = dict.fromkeys(name for row in rows for name, text in row.items() if text)
        lines = ["".join(f"<th>{name}</th>" for name in columns)]
        lines += ["".join(f"<td>{escape(row.get(name, ''))}</td>" for name in columns) for row in rows]
        rest = f"<p>and {len(every) - len(rows):,} more rows</p>" if len(every) > len(rows) else ""
        table = f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>" if rows else "<p>No rows.</p>"
        # Or a notebook would read what lies between two dollar signs as a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore"><p>{escape(self._caption())}</p>{table}{rest}</div>'


def _flat(row: Any, prefix: str = "") -> dict[str, Any]:
    cells: dict[str, Any] = {}
    for name, value in ((each.name, getattr(row, each.name)) for each in fields(row)):
        cells |= _flat(value, f"{prefix}{name}_") if is_dataclass(value) else {prefix + name: value}
    return cells


def _shown(value: Any) -> str:
    if isinstance(value, list | tuple):
        text = "; ".join(str(each.title if hasattr(each, "url") else getattr(each, "text", each)) for each in value)
    elif isinstance(value, CalendarDay):
        text = value.date().isoformat()
    elif isinstance(value, datetime):
        text = value.isoformat(" ", "minutes").removesuffix("+00:00")
    else:
        text = "" if value is None else str(value)
    return text if len(text) <= _CELL_CHARS else f"{text[: _CELL_CHARS - 1]}…"


Item = TypeVar("Item")


@dataclass(frozen=True, slots=True)
class Page(Tabular, Generic[Item]):
    items: list[Item]
    next: str | None  # give it back as `cursor`; None at the end

    def __iter__(self) -> Iterator[Item]:
        return iter(self.items)

    def _rows(self) -> list[Item]:
        return self.items


@dataclass(frozen=True, slots=True)
class Results(Page[Item]):
    total: int  # on all pages

    def _caption(self) -> str:
        return f"{len(self.items):,} of {self.total:,}"


@dataclass(frozen=True, slots=True)
class ArticleSummary:
    id: str
    namespace: str
    title: str
    published_at: datetime | None
    source: str | None
    url: str | None
    ingested_at: datetime | None
    date_only: bool = field(init=False)  # its date has no time of day, and is that calendar day in every zone

    def __post_init__(self) -> None:
        object.__setattr__(self, "date_only", isinstance(self.published_at, CalendarDay))


@dataclass(frozen=True, slots=True)
class Article(ArticleSummary):
    text: str
    language: str
    section: str | None  # the publisher's as given, or else a model's
    section_by: str | None  # publisher, arrival or nightly
    event_id: int
    story_id: int
    duplicate_of: str | None
    pruned: bool  # its body was dropped
    image: str | None = None  # a URL
    revised_at: datetime | None = None  # of the latest update that changed its title or text


@dataclass(frozen=True, slots=True)
class Original(ArticleSummary):
    reposts: list[ArticleSummary]


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    article: ArticleSummary


@dataclass(frozen=True, slots=True)
class Development:
    event_id: int
    title: str
    first_at: datetime | None


@dataclass(frozen=True, slots=True)
class Story:
    id: int
    title: str
    latest_title: str  # of the last original to arrive
    language: str
    first_at: datetime | None
    last_at: datetime | None
    event_count: int
    article_count: int
    section: str | None  # of more than half of its articles
    recent_sources: int | None = None  # in a list by trending
    linked_story_ids: tuple[int, ...] = ()  # the same affair in other languages, the best link first
    latest_development: Development | None = None  # of a story with several events
    summary: tuple[Sentence, ...] = ()  # these four are its card
    image_url: str | None = None
    sources: tuple[str, ...] = ()  # the main ones first
    entities: tuple[str, ...] = ()
    date_only: bool = field(init=False)  # `last_at` has no time of day, and is that calendar day in every zone

    def __post_init__(self) -> None:
        object.__setattr__(self, "date_only", isinstance(self.last_at, CalendarDay))


@dataclass(frozen=True, slots=True)
class Link:
    story: Story  # in the other language
    score: float  # the model's, from 0 to 1; 1 for an editor's link
    shared_names: list[str] = field(default_factory=list)
    shared_numbers: list[str] = field(default_factory=list)
    correction_id: int | None = None


@dataclass(frozen=True, slots=True)
class Spelling:
    text: str
    language: str
    article_count: int


@dataclass(frozen=True, slots=True)
class Entity:
    """It has no id: any of its spellings names it."""

    name: str
    kind: str | None  # person, organisation or place; None while the evidence is too thin
    mention_count: int  # each spelling counts once for each article that has it
    spellings: list[Spelling]
    recent_articles: int | None = None  # in a list by trending
    shared_articles: int | None = None  # with the story or the entity that it is listed for


@dataclass(frozen=True, slots=True)
class DayCount:
    day: datetime | None
    article_count: int


@dataclass(frozen=True, slots=True)
class EntityProfile:
    entity: Entity
    volume: list[DayCount]  # the latest days on which it was named
    appears_with: list[Entity]


@dataclass(frozen=True, slots=True)
class Related:
    story: Story
    cosine: float


@dataclass(frozen=True, slots=True)
class Hit(ArticleSummary):
    excerpt: str
    language: str = ""
    event_id: int = 0
    story_id: int = 0
    repost: bool = False


@dataclass(frozen=True, slots=True)
class SearchResult:
    story: Story
    match_count: int
    hits: list[Hit]  # the best few


@dataclass(frozen=True, slots=True)
class Event:
    id: int
    story_id: int
    title: str
    first_at: datetime | None
    last_at: datetime | None
    article_count: int
    source_count: int
    first_report: ArticleSummary | None  # None only for an event that no longer has articles
    summary: list[Sentence]
    keywords: list[str]
    articles: list[Original]
    section: str | None = None
    parent_id: int | None = None  # in a timeline: the event that it follows from
    branch: int = 0
    language: str = ""
    first_source: str | None = None  # that of the first report, unless the dates cannot tell it from another's
    pinned: bool = False  # these three are editors' corrections
    hidden: bool = False
    has_chosen_lead: bool = False  # the first of its articles


@dataclass(frozen=True, slots=True)
class Timeline(Tabular):
    story: Story  # for a query: the id 0, the query as its title, and the counts of the events that match
    events: list[Event]
    entities: list[Entity] = field(default_factory=list)  # the main ones
    links: list[Link] = field(default_factory=list)
    first_language: str | None = None  # of a linked story: which had the news first, if the times can tell
    hidden_count: int = 0  # the events that editors hid

    def _rows(self) -> list[Event]:
        return self.events

    def _caption(self) -> str:
        return self.story.title


@dataclass(frozen=True, slots=True)
class Headline(ArticleSummary):
    repost: bool


@dataclass(frozen=True, slots=True)
class OutletCoverage:
    source: str | None  # None for all the articles that have neither a source nor a URL
    first_at: datetime | None
    delay_seconds: int | None  # after the story's first report; None if it has no dated article since
    article_count: int
    original_count: int
    repost_count: int
    headlines: list[Headline]  # in order of time


@dataclass(frozen=True, slots=True)
class SilentOutlet:
    """The counts are of what else it published around the story's start."""

    source: str
    article_count: int
    section_article_count: int  # in the story's section


@dataclass(frozen=True, slots=True)
class Coverage(Tabular):
    story: Story
    first_report: ArticleSummary | None  # None if no article has a date
    outlets: list[OutletCoverage]  # the earliest first
    silent: list[SilentOutlet]  # usually active; first those that most cover the story's section
    first_source: str | None = None  # None if the dates cannot tell which outlet was first

    def _rows(self) -> list[OutletCoverage]:
        return self.outlets

    def _caption(self) -> str:
        return self.story.title


@dataclass(frozen=True, slots=True)
class Comparison:
    """An article that one was scored against."""

    article: ArticleSummary
    event_id: int
    story_id: int
    cosine: float | None  # the three scores are None for a repost's original, which needs none
    same_event: float | None
    same_story: float | None
    shared_keywords: list[str]
    graph_same_event: float | None = None  # where the headline model was asked: the scores before its answer
    graph_same_story: float | None = None


@dataclass(frozen=True, slots=True)
class RunnerUp:
    """The best cluster that an article did not join."""

    level: str
    id: int
    title: str
    probability: float | None  # the classifier's, if it decided on arrival


@dataclass(frozen=True, slots=True)
class Explanation:
    article: ArticleSummary
    event_id: int
    story_id: int
    duplicate_of: str | None
    # On arrival repost, joined_event, joined_story or new_story; later reclustered, regrouped, own_event, own_story
    # or corrected.
    decision: str
    event_probability: float | None  # of the event that it joined on arrival, or else of the best
    story_probability: float | None
    model: str
    idf_snapshot: int
    comparisons: list[Comparison]
    digest: bool = False  # it covers several unrelated stories, and so is matched with nothing
    closest: ArticleSummary | None = None  # of those that it was compared with and is now beside
    shared_names: list[str] = field(default_factory=list)  # with that one
    runner_up: RunnerUp | None = None
    merged_since: bool = False  # the cluster that it started has gone into another
    correction_id: int | None = None  # the latest in force that moved it, its event or its story


@dataclass(frozen=True, slots=True)
class Preview:
    """Where an article would go. What it would start has no id yet."""

    decision: str
    event_id: int | None
    story: Story | None
    event_probability: float | None
    story_probability: float | None
    comparisons: list[Comparison]
    digest: bool = False


@dataclass(frozen=True, slots=True)
class Change:
    """An entry of the change log. Fields that its kind does not use are None."""

    seq: int
    kind: str
    language: str
    namespace: str | None
    article_id: str | None
    duplicate_of: str | None
    duplicate_of_namespace: str | None
    event_id: int | None
    story_id: int | None
    heir_id: int | None
    linked_story_id: int | None = None


@dataclass(frozen=True, slots=True)
class LanguageStatus:
    language: str
    articles: int
    reposts: int
    events: int
    stories: int
    first_at: datetime | None
    last_at: datetime | None


@dataclass(frozen=True, slots=True)
class StoredRefusal:
    origin: str
    reason: str
    refused_at: datetime | None
    content: str


@dataclass(frozen=True, slots=True)
class Run:
    """A run of `recluster`."""

    id: int
    state: str  # running, done, stopped (it would have moved too much), failed or interrupted
    started_at: datetime | None
    finished_at: datetime | None
    since: datetime | None
    until: datetime | None
    model: str
    articles: int
    moved: int
    deferred: int
    event_merges: int
    event_splits: int
    event_moves: int
    story_merges: int
    story_splits: int
    story_moves: int


@dataclass(frozen=True, slots=True)
class Trouble:
    # One of feed_failing, feed_gone, delivery_failing, alerts_dropped, run_stopped, run_failed, night_missed,
    # polls_missed, records_expired and brokers_away.
    kind: str
    subject: str = ""  # the feed's address, the watch's name, or the offsets in a topic
    cause: str = ""
    at: datetime | None = None


@dataclass(frozen=True, slots=True)
class Status:
    database: str
    schema: str
    articles: int
    reposts: int
    events: int
    stories: int
    refused: int
    last_change: int
    last_ingested_at: datetime | None
    ingested_last_minute: int
    ingested_last_hour: int
    languages: list[LanguageStatus]
    runs: list[Run]  # the latest first
    troubles: list[Trouble] = field(default_factory=list)
    encoder: str | None = None  # the one that the database remembers
    needing_encoder: list[str] = field(default_factory=list)  # languages that are linked to none for want of one
