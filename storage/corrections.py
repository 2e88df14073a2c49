"""Editors' corrections and their pins, and what they require."""

import json
import time
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from itertools import product
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, and_, delete, false, func, insert, or_, select, update

from matcher.article import LEVELS, Level
from matcher.clustering.constraints import CannotLinks, CorrectionConstraint
from matcher.errors import ConflictError, NotFoundError
from storage import lists
from storage.backends.sql import AnyRow, among, insert_all, storable
from storage.changes import last_seq
from storage.locks import advance_counter
from storage.schema import CLUSTERS, MEMBERSHIP, articles, corrections, events, pins

_IN_FORCE = corrections.c.undone_at.is_(None)
_BINDING = ("merge", "split", "move", "keep")
_HELD = pins.c.released_by.is_(None)
_PINNED = pins.join(articles, and_(articles.c.key == pins.c.article, _HELD)).join(
    corrections, corrections.c.id == pins.c.correction
)
_SHOWING = _IN_FORCE, corrections.c.superseded_by.is_(None)
_LEAD = select(pins.c.article).where(pins.c.correction == corrections.c.id, pins.c.role == "named", _HELD)
_MARKS = (
    select(func.coalesce(events.c.merged_into, events.c.id), corrections.c.kind, _LEAD.limit(1).scalar_subquery())
    .join_from(corrections, events, events.c.id == corrections.c.cluster)
    .where(corrections.c.kind.in_(("pin", "hide", "lead")), *_SHOWING)
    .order_by(corrections.c.id)
)


class Place(NamedTuple):
    event: int
    story: int
    original: int | None

    def cluster(self, level: Level) -> int:
        return self.event if level == "event" else self.story


class Marks(NamedTuple):
    """What editors have said of how an event is shown."""

    pinned: bool = False
    hidden: bool = False
    lead: int | None = None


def correction_row(connection: Connection, correction_id: int) -> AnyRow:
    query = select(corrections).where(corrections.c.id == correction_id)
    row = connection.execute(query).first() if 0 < correction_id <= lists.MAX_INTEGER else None
    if row is None:
        raise NotFoundError("there is no correction {correction_id}", correction_id=correction_id)
    return row


@cache
def _given_titles(level: Level) -> Select[int, str]:
    table = CLUSTERS[level]
    return (
        select(func.coalesce(table.c.merged_into, table.c.id), corrections.c.title)
        .join_from(corrections, table, table.c.id == corrections.c.cluster)
        .where(corrections.c.kind.in_(("rename", "merge")), corrections.c.level == level, *_SHOWING)
        .where(corrections.c.title.is_not(None))
        .order_by(corrections.c.id)
    )


def titles(
    connection: Connection, level: Level, ids: Collection[int] | None = None, *, made_by: int | None = None
) -> dict[int, str]:
    """The titles that editors gave. One follows its cluster into a model's merge, where the latest counts."""
    query = _given_titles(level)
    current = query.selected_columns[0]
    if made_by is not None:
        query = query.where(corrections.c.made_at <= made_by)
    rows = connection.execute(query if ids is None else query.where(among(connection, current, ids)))
    return {cluster: title for cluster, title in rows}  # noqa: C416


def last_titles(connection: Connection, level: Level, ids: Collection[int]) -> dict[int, str]:
    """The titles that editors had given to clusters which are now merged away."""
    own = corrections.c.level == level, among(connection, corrections.c.cluster, ids), corrections.c.title.is_not(None)
    query = select(*corrections.c["cluster", "title"]).where(*own, _IN_FORCE).order_by(corrections.c.id)
    return {row.cluster: row.title for row in connection.execute(query)}


def marking(connection: Connection, event_id: int, kinds: Collection[str]) -> list[int]:
    """The corrections of these kinds that say how an event is shown, the earliest first."""
    query = _MARKS.with_only_columns(corrections.c.id).where(corrections.c.kind.in_(kinds))
    return list(connection.scalars(query.where(_MARKS.selected_columns[0] == event_id)))


def marks(connection: Connection) -> dict[int, Marks]:
    """By event. Of a pin and a hide, the latest counts."""
    found: dict[int, Marks] = {}
    for event, kind, key in connection.execute(_MARKS):
        own = found.get(event, Marks())
        found[event] = own._replace(lead=key) if kind == "lead" else Marks(kind == "pin", kind == "hide", own.lead)
    return found


def hidden_events(connection: Connection) -> set[int]:
    return {event for event, own in marks(connection).items() if own.hidden}


def refined_by(connection: Connection, correction_id: int) -> int | None:
    """The latest correction that moved some of its articles again."""
    return connection.scalar(select(func.max(pins.c.released_by)).where(pins.c.correction == correction_id))


def moves_of(connection: Connection, key: int) -> list[AnyRow]:
    """The corrections in force that moved an article, the latest first."""
    query = select(*corrections.c["id", "kind", "level"]).select_from(_PINNED)
    moved = pins.c.article == key, pins.c.was_event.is_not(None)
    return list(connection.execute(query.where(*moved).order_by(corrections.c.id.desc())))


def constraints(
    connection: Connection, story_ids: Collection[int] = (), *, only: int | None = None
) -> tuple[list[CorrectionConstraint], dict[int, Place]]:
    """The constraints that touch these stories, or one correction's; and where their articles are now."""
    places = articles.c.event_id, articles.c.story_id, articles.c.duplicate_of
    query = select(pins.c.correction, corrections.c.level, pins.c.role, pins.c.article, *places).select_from(_PINNED)
    touching = select(pins.c.correction).select_from(_PINNED).where(among(connection, places[1], story_ids))
    numbers = [only] if only else connection.scalars(touching.distinct()).all()
    query = query.where(among(connection, pins.c.correction, numbers))
    found: dict[int, CorrectionConstraint] = {}
    where = {}
    for number, level, role, key, *place in connection.execute(query.order_by(pins.c.correction, pins.c.article)):
        constraint = found.get(number) or found.setdefault(number, CorrectionConstraint(number, level, [], [], []))
        getattr(constraint, role).append(key)
        where[key] = Place(*place)
    return list(found.values()), where


def cannot_links(connection: Connection, story_ids: Collection[int]) -> dict[Level, CannotLinks]:
    """Those within and between these stories."""
    found = {level: CannotLinks(set(), set()) for level in LEVELS}
    if connection.scalar(select(corrections.c.id).limit(1)) is None:
        return found
    for level, (pairs, titled) in found.items():
        near = select(events.c.id).where(among(connection, events.c.story_id, story_ids))
        titled.update(titles(connection, level, story_ids if level == "story" else connection.scalars(near).all()))
        query = select(pins.c.correction, pins.c.role, MEMBERSHIP[level]).select_from(_PINNED).distinct()
        sides: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for number, role, cluster in connection.execute(
            query.where(corrections.c.level == level, among(connection, articles.c.story_id, story_ids))
        ):
            sides[number][role].append(cluster)
        pairs.update(pair for own in sides.values() for pair in product(own["named"], own["left"]))
    return found


def pins_of(connection: Connection, correction_id: int) -> list[AnyRow]:
    """With where each article is now."""
    query = select(pins, articles.c.event_id, articles.c.duplicate_of, articles.c.pruned).select_from(_PINNED)
    return list(connection.execute(query.where(pins.c.correction == correction_id).order_by(pins.c.article)))


def binding(connection: Connection) -> list[tuple[int, Level]]:
    """The number and level of each correction in force that says who belongs with whom."""
    query = select(corrections.c.id, corrections.c.level).where(_IN_FORCE, corrections.c.kind.in_(_BINDING))
    return [(number, level) for number, level in connection.execute(query.order_by(corrections.c.id))]


def pinned_among(connection: Connection, keys: Collection[int]) -> set[int]:
    return (
        set(connection.scalars(select(pins.c.article).where(among(connection, pins.c.article, keys), _HELD)))
        if keys
        else set()
    )


MARKS = ("rename", "pin", "hide", "lead")  # the kinds that say how a cluster is shown, and move nothing
Retired = dict[Level, dict[int, list[int]]]  # each id that was merged away, with those that then redirected to it
Centrals = dict[Level, dict[int, int]]  # the key of each cluster's central article, which gives it its title


class Pin(NamedTuple):
    """An article's part in a constraint and, if the correction moved it, where it was."""

    article: int
    role: Literal["named", "beside", "left"]
    was_event: int | None = None
    was_story: int | None = None
    was_original: int | None = None


def revision(connection: Connection) -> int:
    """It grows whenever a correction is made or undone."""
    return connection.scalar(select(func.max(corrections.c.revision))) or 0


def _next_revision(connection: Connection) -> int:
    advance_counter(connection, "corrections", 0)  # its lock makes revisions visible in order
    return revision(connection) + 1


def record(
    connection: Connection,
    facts: dict[str, Any],
    subjects: dict[str, Any],
    pinned: Iterable[Pin],
    retired: Retired,
    centrals: Centrals | None = None,
) -> int:
    (number,) = advance_counter(connection, "corrections", 1)
    facts = {name: storable(value) if isinstance(value, str) else value for name, value in facts.items()}
    packed = {"subjects": json.dumps(subjects), "retired": json.dumps(retired), "centrals": json.dumps(centrals or {})}
    facts |= {"seq": last_seq(connection), "revision": _next_revision(connection)}
    connection.execute(insert(corrections).values(id=number, made_at=int(time.time()), **facts, **packed))
    insert_all(connection, pins, [{"correction": number, **pin._asdict()} for pin in pinned])
    return number


def unpack(packed: str) -> dict[Level, dict[int, Any]]:
    """A correction's `retired` or `centrals`."""
    return {level: {int(each): value for each, value in own.items()} for level, own in json.loads(packed).items()}


def refuse_undone(correction: AnyRow) -> None:
    if correction.undone_at is not None:
        raise ConflictError("correction {id} is already undone", id=correction.id)


def mark_undone(connection: Connection, correction_id: int, editor: str | None) -> None:
    undone = {
        "undone_at": int(time.time()),
        "undone_by": editor and storable(editor),
        "revision": _next_revision(connection),
    }
    connection.execute(update(corrections).where(corrections.c.id == correction_id).values(undone))
    connection.execute(delete(pins).where(pins.c.correction == correction_id))


def release(connection: Connection, earlier: Collection[int], keys: Collection[int], by: int) -> None:
    """These articles no longer fall under those corrections, until the one that moved them again is undone."""
    own = among(connection, pins.c.correction, earlier), among(connection, pins.c.article, keys)
    connection.execute(update(pins).where(*own, pins.c.released_by.is_(None)).values(released_by=by))


def _about(connection: Connection, retired: Retired) -> ColumnElement[bool]:
    ids = {level: [*own, *(each for earlier in own.values() for each in earlier)] for level, own in retired.items()}
    about = (and_(corrections.c.level == level, among(connection, corrections.c.cluster, ids[level])) for level in ids)
    return and_(corrections.c.undone_at.is_(None), or_(false(), *about))


def supersede(connection: Connection, retired: Retired, by: int) -> None:
    """What was said of clusters that an editor merged away does not pass to their heirs, but for a pin."""
    own = _about(connection, retired), corrections.c.kind != "pin", corrections.c.superseded_by.is_(None)
    connection.execute(update(corrections).where(*own).values(superseded_by=by))


def reinstate(connection: Connection, undone: int) -> None:
    """All that a correction had released or superseded."""
    connection.execute(update(pins).where(pins.c.released_by == undone).values(released_by=None))
    connection.execute(update(corrections).where(corrections.c.superseded_by == undone).values(superseded_by=None))


def marks_on(connection: Connection, retired: Retired) -> list[int]:
    own = _about(connection, retired), corrections.c.kind.in_(MARKS)
    return list(connection.scalars(select(corrections.c.id).where(*own)))


def unpin(connection: Connection, keys: Collection[int]) -> None:
    connection.execute(delete(pins).where(among(connection, pins.c.article, keys)))
