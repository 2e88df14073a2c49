"""`cluster`: events and stories for the rows of a table, in a database that is then thrown away."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, fields, replace
from datetime import date, datetime
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, overload

from matcher.article import Article
from matcher.errors import BadQueryError, NotFoundError
from newsloom.api import arguments
from newsloom.api.client import Client
from newsloom.render.translation import count
from storage.views import Page, Tabular, moment
from streams.settings import Settings
from streams.sources.records import Reading
from streams.sources.refusals import Refusal

_READ = ("title", "text", "language", "published_at", "date_only", "source", "url", "section")


@dataclass(frozen=True, slots=True)
class Label:
    """Of one row. One that cannot be used has only `problem`."""

    event_id: int | None = None
    story_id: int | None = None
    duplicate_of: int | None = None  # the position of the row that it repeats or reposts, from 0
    story_title: str | None = None
    problem: str | None = None
    confidence: float | None = None  # from 0 to 1, that it is in the right story; a score, and no probability


@dataclass(frozen=True, slots=True)
class StoryRow:
    story_id: int
    title: str
    size: int  # in rows
    first_at: datetime | None
    last_at: datetime | None
    keywords: list[str]
    event_count: int
    language: str
    linked_story_ids: tuple[int, ...]  # the same affair in other languages


@dataclass(frozen=True, slots=True)
class EventRow:
    event_id: int
    story_id: int
    title: str
    size: int  # in rows
    first_at: datetime | None
    last_at: datetime | None
    keywords: list[str]
    parent_id: int | None = None  # the event that it follows from
    branch: int = 0


class _Tables(NamedTuple):
    stories: list[StoryRow]
    events: list[EventRow]
    cosines: Any  # between every two of the first stories


@dataclass(frozen=True, repr=False)
class Clustering(Tabular):
    """A label for each row, in their order. `result["story_id"]` is one column, as a list."""

    labels: list[Label]
    notes: list[str]  # such as dates that could not be read
    stories: Page[StoryRow]  # the largest first
    events: Page[EventRow]  # story by story, in order of time
    _index: Any = field(compare=False)  # of a pandas frame
    _times: list[datetime | None] = field(compare=False)  # of the rows
    _alike: tuple[list[int], Any] = field(compare=False)  # stories' ids, and the cosines between the first of them

    def __len__(self) -> int:
        return len(self.labels)

    def __iter__(self) -> Iterator[Label]:
        return iter(self.labels)

    @overload
    def __getitem__(self, at: int) -> Label: ...
    @overload
    def __getitem__(self, at: str | slice) -> list[Any]: ...
    def __getitem__(self, at: int | str | slice) -> Label | list[Any]:
        return [getattr(label, at) for label in self] if isinstance(at, str) else self.labels[at]

    def __repr__(self) -> str:
        return f"<Clustering: {self._caption()}>"

    def to_pandas(self) -> Any:
        """With the index of the frame that was given, if it had one."""
        import pandas

        frame = pandas.DataFrame({each.name: self[each.name] for each in fields(Label)}, self._index)
        return frame.astype(dict.fromkeys(("event_id", "story_id", "duplicate_of"), "Int64"))

    def plot_stories(self, top: int = 20, *, ax: Any = None) -> Any:
        """The largest stories over time. Each plot returns its matplotlib axes, which are `ax` if that is given."""
        from newsloom.render import plots

        days: dict[int | None, Counter[date]] = defaultdict(Counter)
        for label, at in zip(self, self._times, strict=True):
            if at:
                days[label.story_id][at.date()] += 1
        shown = [each for each in self.stories if each.story_id in days][: arguments.positive("top", top)]
        if not shown:
            raise BadQueryError("no row has a date, so there is nothing to plot over time")
        shown.sort(key=lambda each: min(days[each.story_id]))
        ax = ax or plots.new_axes(len(shown))
        plots.over_time(ax, list(map(_dot, shown)), [days[each.story_id] for each in shown])
        return ax

    def plot_tree(self, story_id: int | None = None, top: int = 30, *, ax: Any = None) -> Any:
        """How the largest events of a story follow from one another. By default it is the largest story."""
        from newsloom.render import plots

        if (story := next((each for each in self.stories if story_id in (None, each.story_id)), None)) is None:
            raise NotFoundError("this result has no such story")
        events = {each.event_id: each for each in self.events if each.story_id == story.story_id}
        largest = sorted(events, key=lambda each: -events[each].size)[: arguments.positive("top", top)]
        shown = [each for each in events.values() if each.event_id in largest]
        row_of = {each.event_id: row for row, each in enumerate(shown)}

        def ancestor(event: EventRow) -> int | None:
            """The row of the nearest that is shown."""
            while event.parent_id is not None and event.parent_id not in row_of:
                event = events[event.parent_id]
            return None if event.parent_id is None else row_of[event.parent_id]

        dots = [plots.Dot(f"event {each.event_id}", each.title, each.size, each.branch) for each in shown]
        ax = ax or plots.new_axes(len(shown))
        plots.tree(ax, _dot(story), dots, list(map(ancestor, shown)), [each.first_at for each in shown])
        return ax

    def plot_map(self, *, ax: Any = None) -> Any:
        """The 300 largest stories, with those that are alike close together."""
        from newsloom.render import plots

        (ids, cosines), stories = self._alike, {each.story_id: each for each in self.stories}
        if not ids:
            raise NotFoundError("this result has no stories")
        ax = ax or plots.new_axes(20)
        plots.story_map(ax, [_dot(stories[each]) for each in ids[: len(cosines)]], cosines)
        return ax

    def _rows(self) -> list[Label]:
        return self.labels

    def _caption(self) -> str:
        events, stories = (len(set(self[name]) - {None}) for name in ("event_id", "story_id"))
        found = f"{count(len(self), 'row')} in {count(events, 'event')} and {count(stories, 'story')}"
        unusable = sum(label.problem is not None for label in self)
        noted = f"; {count(len(self.notes), 'note')}, such as {self.notes[0]}" if self.notes else ""
        return found + (f"; {unusable:,} unusable" if unusable else "") + noted


def _dot(story: StoryRow) -> Any:
    from newsloom.render.plots import Dot

    return Dot(f"story {story.story_id}", story.title, story.size, story.language)


def cluster(
    rows: Any,
    *,
    map: Mapping[str, str] | None = None,
    recluster: bool = True,
    encoder: str | PathLike[str] | None = None,
    progress: Callable[[str], None] | None = None,
    **settings: Any,
) -> Clustering:
    """Label each row of a pandas or Polars frame, or of a list of dicts, with its event and its story.

    Columns are found as `ingest` finds them, or by `map`, from a field to its column. Other keywords are settings.
    Without `recluster`, the labels are those that a stream would have given on arrival. An `encoder` links the
    stories of any two languages, and lays out the map.
    """
    from newsloom.cli.terminal import progress_line
    from streams.sources.dicts import read_dicts

    if isinstance(rows, str | bytes | PathLike | Mapping):
        raise BadQueryError("rows must be a data frame or a list of dicts, not {kind}", kind=type(rows).__name__)
    if "db" in settings:
        raise BadQueryError("cluster keeps no database; to keep one, use Newsloom(db).ingest(rows)")
    settings |= {} if encoder is None else {"encoder": str(encoder)}
    notes: list[str] = []
    read = list(read_dicts(rows, itertools.count(), Reading.of(Settings.load(**settings), map), notes.append))
    first_rows: dict[tuple[Any, ...], int] = {}
    # A row is known by its content. Its id may be missing, or be another row's too.
    same_as = [
        first_rows.setdefault(tuple(getattr(each, name) for name in _READ), at) if isinstance(each, Article) else at
        for at, each in enumerate(read)
    ]
    records = [dict(zip(_READ, values, strict=True), id=at) for values, at in first_rows.items()]
    with progress_line() if progress is None else nullcontext(progress) as tell:
        placed, tables = _clustered(records, recluster, tell, settings) if records else ({}, _Tables([], [], None))
    labels = []
    for at, (each, first) in enumerate(zip(read, same_as, strict=True)):
        label = Label(problem=each.reason) if isinstance(each, Refusal) else placed[first]
        labels.append(replace(label, duplicate_of=first) if first != at and label.duplicate_of is None else label)
    # The database saw only one of each set of equal rows.
    in_story, in_event = Counter(each.story_id for each in labels), Counter(each.event_id for each in labels)
    stories = [replace(each, size=in_story[each.story_id]) for each in tables.stories]
    events = [replace(each, size=in_event[each.event_id]) for each in tables.events]
    return Clustering(
        labels,
        notes,
        Page(sorted(stories, key=lambda each: -each.size), None),
        Page(events, None),
        rows.index if hasattr(rows, "itertuples") else None,
        [moment(each.published_at) if isinstance(each, Article) else None for each in read],
        ([each.story_id for each in stories], tables.cosines),
    )


def _clustered(
    records: Sequence[dict[str, Any]], recluster: bool, tell: Callable[[str], None], settings: dict[str, Any]
) -> tuple[dict[int, Label], _Tables]:
    from storage.confidence import confidences

    in_order = sorted(records, key=lambda record: (record["published_at"] is None, record["published_at"]))
    with TemporaryDirectory() as folder, Client(Path(folder, "rows.db"), **settings) as loom:
        loom.ingest(
            map(_with_its_date, in_order),
            progress=lambda report: tell(f"clustering: {report.new:,} of {len(records):,} rows"),
        )
        if recluster:
            loom.recluster(all=True, force=True, progress=tell)
        tell("describing the stories")
        exported = list(loom.export())
        tables = _tables(loom, {each["story_id"]: each["event_id"] for each in exported})
        with loom._database.reading() as connection:
            confidence = confidences(connection)
    titles = {story.story_id: story.title for story in tables.stories}
    labels = {
        int(each["id"]): Label(
            each["event_id"],
            each["story_id"],
            each["duplicate_of"] and int(each["duplicate_of"]),
            titles[each["story_id"]],
            confidence=confidence[str(each["id"])],
        )
        for each in exported
    }
    return labels, tables


def _with_its_date(record: dict[str, Any]) -> dict[str, Any]:
    at = moment(record["published_at"])
    return record | {"published_at": at.date().isoformat() if at and record["date_only"] else at}


def _tables(loom: Client, an_event_of: Mapping[int, int]) -> _Tables:
    """Most stories have one event, which is then described as its story is, and much sooner than by a timeline."""
    from storage.stories import stories_by_id
    from streams.overview import overview

    with loom._database.reading() as connection:
        found = sorted(stories_by_id(connection, an_event_of).values(), key=lambda each: (-each.article_count, each.id))
    keywords, cosines = overview(loom._database, loom._summariser, found, loom._settings.device)
    stories, events = [], []
    for story in found:
        facts = story.title, story.article_count, story.first_at, story.last_at, keywords[story.id]
        stories.append(StoryRow(story.id, *facts, story.event_count, story.language, story.linked_story_ids))
        if story.event_count == 1:
            events.append(EventRow(an_event_of[story.id], story.id, *facts))
            continue
        for each in loom.timeline(story.id).events:
            facts = each.title, each.article_count, each.first_at, each.last_at, each.keywords
            events.append(EventRow(each.id, story.id, *facts, each.parent_id, each.branch))
    return _Tables(stories, events, cosines)
