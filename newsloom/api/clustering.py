"""`cluster`: events and stories for the rows of a table, in a database that is then thrown away."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, fields, replace
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, overload

from matcher.article import Article
from matcher.errors import BadQueryError
from newsloom.api.arguments import MAX_PAGE
from newsloom.api.client import Client
from newsloom.render.translation import count
from storage.views import Tabular, moment
from streams.settings import Settings
from streams.sources.records import Reading
from streams.sources.refusals import Refusal

_READ = ("title", "text", "language", "published_at", "source", "url", "section")


@dataclass(frozen=True, slots=True)
class Label:
    """Of one row. One that cannot be used has only `problem`."""

    event_id: int | None = None
    story_id: int | None = None
    duplicate_of: int | None = None  # the position of the row that it repeats or reposts, from 0
    story_title: str | None = None
    problem: str | None = None


@dataclass(frozen=True, repr=False)
class Clustering(Tabular):
    """A label for each row, in their order. `result["story_id"]` is one column, as a list."""

    labels: list[Label]
    notes: list[str]  # such as dates that could not be read
    _index: Any = field(default=None, compare=False)  # of a pandas frame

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

    def _rows(self) -> list[Label]:
        return self.labels

    def _caption(self) -> str:
        events, stories = (len(set(self[name]) - {None}) for name in ("event_id", "story_id"))
        found = f"{count(len(self), 'row')} in {count(events, 'event')} and {count(stories, 'story')}"
        unusable = sum(label.problem is not None for label in self)
        noted = f"; {count(len(self.notes), 'note')}, such as {self.notes[0]}" if self.notes else ""
        return found + (f"; {unusable:,} unusable" if unusable else "") + noted


def cluster(
    rows: Any,
    *,
    map: Mapping[str, str] | None = None,
    recluster: bool = True,
    progress: Callable[[str], None] | None = None,
    **settings: Any,
) -> Clustering:
    """Label each row of a pandas or Polars frame, or of a list of dicts, with its event and its story.

    Columns are found as `ingest` finds them, or by `map`, from a field to its column. Other keywords are settings.
    Without `recluster`, the labels are those that a stream would have given on arrival.
    """
    from newsloom.cli.terminal import progress_line
    from streams.sources.dicts import read_dicts

    if isinstance(rows, str | bytes | PathLike | Mapping):
        raise BadQueryError("rows must be a data frame or a list of dicts, not {kind}", kind=type(rows).__name__)
    if "db" in settings:
        raise BadQueryError("cluster keeps no database; to keep one, use Newsloom(db).ingest(rows)")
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
        placed = _placed(records, recluster, tell, settings) if records else {}
    labels = []
    for at, (each, first) in enumerate(zip(read, same_as, strict=True)):
        label = Label(problem=each.reason) if isinstance(each, Refusal) else placed[first]
        labels.append(replace(label, duplicate_of=first) if first != at and label.duplicate_of is None else label)
    return Clustering(labels, notes, rows.index if hasattr(rows, "itertuples") else None)


def _placed(
    records: Sequence[dict[str, Any]], recluster: bool, tell: Callable[[str], None], settings: dict[str, Any]
) -> dict[int, Label]:
    in_order = sorted(records, key=lambda record: (record["published_at"] is None, record["published_at"]))
    with TemporaryDirectory() as folder, Client(Path(folder, "rows.db"), **settings) as loom:
        loom.ingest(
            (record | {"published_at": moment(record["published_at"])} for record in in_order),
            progress=lambda report: tell(f"clustering: {report.new:,} of {len(records):,} rows"),
        )
        if recluster:
            loom.recluster(all=True, force=True, progress=tell)
        pages = [loom.stories(sort="size", limit=MAX_PAGE)]
        while pages[-1].next:
            pages.append(loom.stories(sort="size", limit=MAX_PAGE, cursor=pages[-1].next))
        titles = {story.id: story.title for page in pages for story in page}
        return {
            int(each["id"]): Label(
                each["event_id"],
                each["story_id"],
                each["duplicate_of"] and int(each["duplicate_of"]),
                titles[each["story_id"]],
            )
            for each in loom.export()
        }
