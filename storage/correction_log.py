"""The log of corrections, as editors read it."""

import json
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import Connection, func, select

from matcher.article import Level
from matcher.errors import ConflictError
from storage import lists
from storage.backends.sql import AnyRow, among
from storage.corrections import MARKS, correction_row
from storage.schema import articles, corrections
from storage.stories import resolve
from storage.titles import cluster_titles
from storage.views import Results, moment


@dataclass(frozen=True, slots=True)
class Correction:
    """`level` is that of `cluster_id` and `from_ids`: moving an article changes events, and moving an event stories."""

    id: int
    kind: str  # merge, split, move, rename, pin, hide, lead, unfold, keep, link, unlink, alias or part
    level: str
    made_at: datetime | None
    undone_at: datetime | None
    cluster_id: int  # that it merged into, started, moved to or renamed; one story of a link; 0 for spellings
    title: str | None
    note: str | None
    from_ids: list[int] = field(default_factory=list)
    event_ids: list[int] = field(default_factory=list)
    article_ids: list[str] = field(default_factory=list)
    namespace: str = ""
    spellings: list[list[str]] = field(default_factory=list)  # a list for each entity
    editor: str | None = None
    cluster_title: str = ""  # these three are as of now
    from_titles: list[str] = field(default_factory=list)
    member_titles: list[str] = field(default_factory=list)  # of the events or articles named
    undone_by: str | None = None
    revision: int = 0  # of the log, when this was made or undone

    def describe(self) -> str:
        if self.spellings:
            more = f"; and {len(self.spellings) - 1:,} more entities" if len(self.spellings) > 1 else ""
            return f"{'join' if self.kind == 'alias' else 'part'} the spellings {_listed(self.spellings[0])}{more}"
        if self.kind in ("link", "unlink"):
            return f"{self.kind} stories {self.from_ids[0]} and {self.cluster_id}"
        target = f"{self.level} {self.cluster_id}"
        sources = f"{self.level} {_listed(self.from_ids)}"
        if self.kind == "rename":
            return f"rename {target} to {self.title!r}"
        if self.kind in ("pin", "hide"):
            return f"{self.kind} {target}"
        if self.kind == "keep":
            return f"keep {target} " + (f"apart from {sources}" if self.from_ids else "whole")
        if self.kind in ("lead", "unfold"):
            return f"{'lead with' if self.kind == 'lead' else 'unfold'} article {self.article_ids[0]} in {target}"
        if self.kind == "merge":
            return f"merge {sources} into {target}"
        moved = f"article {_listed(self.article_ids)}" if self.article_ids else f"event {_listed(self.event_ids)}"
        return f"{self.kind} {moved} from {sources} to {target}"


def _listed(items: list[int] | list[str]) -> str:
    return ", ".join(map(str, items[:3])) + (f" and {len(items) - 3} more" if len(items) > 3 else "")


def _view(connection: Connection, row: AnyRow) -> Correction:
    """Titles are looked up and never stored, so that a deleted article's words go with it."""
    subjects = json.loads(row.subjects)

    def titled(level: Level, ids: list[int]) -> list[str]:
        found = cluster_titles(connection, level, ids) if ids else {}
        return [found.get(each, "") for each in ids]

    members = titled("event", subjects.get("event_ids", []))
    if ids := subjects.get("article_ids"):
        own = articles.c.namespace == subjects["namespace"], among(connection, articles.c.id, ids)
        found = {
            each.id: each.headline for each in connection.execute(select(*articles.c["id", "headline"]).where(*own))
        }
        members = [found.get(each, "") for each in ids]
    title, *sources = titled(row.level, [row.cluster, *subjects.get("from_ids", [])]) if row.cluster else [""]
    facts = row.id, row.kind, row.level, moment(row.made_at), moment(row.undone_at), row.cluster, row.title, row.note
    return Correction(
        *facts,
        editor=row.editor,
        undone_by=row.undone_by,
        revision=row.revision,
        cluster_title=title,
        from_titles=sources,
        member_titles=members,
        **subjects,
    )


def correction(connection: Connection, correction_id: int) -> Correction:
    return _view(connection, correction_row(connection, correction_id))


def list_corrections(connection: Connection, limit: int, cursor: str | None) -> Results[Correction]:
    """The latest first."""
    query = select(corrections).order_by(corrections.c.id.desc()).limit(limit + 1)
    if cursor:
        query = query.where(corrections.c.id < lists.decode(cursor, "corrections", 1)[0])
    page, following = lists.cut(connection.execute(query).all(), limit, "corrections", lambda row: [row.id])
    total = connection.execute(select(func.count()).select_from(corrections)).scalar_one()
    return Results([_view(connection, row) for row in page], following, total)


class StaleError(ConflictError):
    """A correction was asked for on the strength of a page that has since changed."""

    def __init__(self, key: str = "", /, change: Correction | None = None, **arguments: object) -> None:
        super().__init__(key, **arguments)
        self.change = change


def refuse_stale(connection: Connection, seen: int | None, level: Level, ids: Collection[int], *, marks: bool) -> None:
    """Raises if an editor changed one of these clusters after that revision. Titles and the like count with `marks`."""
    if seen is None:
        return
    current = {resolve(connection, level, each) for each in ids}
    query = (
        select(corrections)
        .where(corrections.c.revision > min(max(seen, 0), lists.MAX_INTEGER))
        .order_by(corrections.c.revision.desc())
    )
    for row in connection.execute(
        query if marks else query.where(corrections.c.kind.not_in((*MARKS, "link", "unlink")))
    ).all():
        subjects = json.loads(row.subjects)
        named = [row.cluster, *subjects.get("from_ids", [])] if row.level == level else []
        named += subjects.get("event_ids", []) if level == "event" else []
        if any(resolve(connection, level, each) in current for each in named):
            raise changed_by(_view(connection, row))


def changed_by(change: Correction) -> StaleError:
    return StaleError("correction {number} changed this in the meantime", change, number=change.id)
