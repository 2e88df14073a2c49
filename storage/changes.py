"""The change log: appending to it, reading it, and the cursors of its consumers."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from sqlalchemy import Connection, delete, func, select, union, update

from matcher.article import Level
from storage.backends.sql import among, insert_all, is_postgres, upsert
from storage.locks import advance_counter
from storage.schema import LINK_CHANGES, articles, changes, counters, mentions, name_pairs, spellings, tombstones
from storage.views import Change


def changes_after(connection: Connection, seq: int, limit: int) -> list[Change]:
    rows = connection.execute(select(changes).where(changes.c.seq > seq).order_by(changes.c.seq).limit(limit)).all()
    keys = {key for row in rows for key in (row.article, row.duplicate_of)} - {None}
    names: dict[int | None, tuple[str | None, str | None]] = {None: (None, None)}
    for table in (articles, tombstones):
        query = select(table.c.key, table.c.namespace, table.c.id).where(among(connection, table.c.key, keys))
        names |= {key: (namespace, article_id) for key, namespace, article_id in connection.execute(query)}
    return [
        Change(
            row.seq,
            row.kind,
            row.language,
            *names[row.article],
            *names[row.duplicate_of][::-1],
            row.event_id,
            row.story_id,
            row.heir_id,
            row.linked_id,
        )
        for row in rows
    ]


def last_seq(connection: Connection) -> int:
    return int(connection.execute(select(counters.c.value).where(counters.c.name == "changes")).scalar_one())


def server_started(connection: Connection) -> str:
    """While it stays the same, the log only grows. After a failover or a restore, a number may mean another entry."""
    return str(connection.scalar(select(func.pg_postmaster_start_time()))) if is_postgres(connection) else ""


def published_up_to(connection: Connection, topic: str) -> int:
    return connection.scalar(select(counters.c.value).where(counters.c.name == f"published:{topic}")) or 0


class LogEntry(NamedTuple):
    kind: str  # docs/http.md lists them
    language: str
    article: int | None = None
    duplicate_of: int | None = None
    event_id: int | None = None
    story_id: int | None = None
    heir_id: int | None = None
    linked_id: int | None = None
    arrived: bool | None = None

    @classmethod
    def about(
        cls,
        level: Level,
        verb: Literal["merged", "split", "restored", "updated"],
        language: str,
        cluster_id: int,
        heir: int | None = None,
    ) -> "LogEntry":
        event_id, story_id = (cluster_id, None) if level == "event" else (None, cluster_id)
        return cls(f"{level}.{verb}", language, None, None, event_id, story_id, heir)


def append(connection: Connection, entries: Sequence[LogEntry]) -> int:
    """Call it last, and commit: other writers wait from here, so that numbers become visible in order."""
    numbers = advance_counter(connection, "changes", len(entries))
    rows = [{"seq": seq, **entry._asdict()} for seq, entry in zip(numbers, entries, strict=True)]
    insert_all(connection, changes, rows)
    return numbers.stop - 1


def touched_since(connection: Connection, language: str, seq: int) -> tuple[set[int], set[int]]:
    """The keys of the articles, and the ids of the stories, that later entries name."""
    keys, story_ids = set(), set()
    columns = changes.c.kind, changes.c.article, changes.c.story_id, changes.c.heir_id
    for kind, key, story, heir in connection.execute(
        select(*columns).where(changes.c.seq > seq, changes.c.language == language, changes.c.kind.not_in(LINK_CHANGES))
    ):
        keys.add(key)
        story_ids |= {story, heir} if kind == "story.merged" else {story}
    return keys - {None}, story_ids - {None}


def reshaped_since(connection: Connection, language: str, seq: int) -> Iterator[tuple[Level, int]]:
    """The clusters to which more has happened than that articles joined them."""
    query = select(changes.c.kind, changes.c.event_id, changes.c.story_id, changes.c.heir_id)
    later = (
        changes.c.seq > seq,
        changes.c.language == language,
        changes.c.kind.not_in(("article.placed", *LINK_CHANGES)),
    )
    for kind, event, story, heir in connection.execute(query.where(*later)).all():
        named: list[tuple[Level, int | None]] = [("event", event), ("story", story)]
        named.append(("event" if kind.startswith("event") else "story", heir))
        yield from ((level, cluster) for level, cluster in named if cluster is not None)


def mark_published(connection: Connection, topic: str, seq: int) -> None:
    upsert(connection, counters, [{"name": f"published:{topic}", "value": seq}])


Consumer = Literal["entities", "links", "alerts"]
_NEW_TEXT = ("article.placed", "article.updated", "article.deleted", "article.pruned")


def cursor(connection: Connection, consumer: Consumer, *, lock: bool = False) -> int:
    """The last entry that it has dealt with. Whoever writes its tables holds this lock, that of entities first."""
    query = select(counters.c.value).where(counters.c.name == f"consumed:{consumer}")
    return int(connection.execute(query.with_for_update() if lock else query).scalar_one())


def move_cursor(connection: Connection, consumer: Consumer, seq: int) -> None:
    connection.execute(update(counters).where(counters.c.name == f"consumed:{consumer}").values(value=seq))


def changed_articles(connection: Connection, after: int, most: int) -> tuple[list[int], int]:
    """Their keys, and the last entry read."""
    until = min(last_seq(connection), after + most)
    query = select(changes.c.article).where(changes.c.seq.between(after + 1, until), changes.c.kind.in_(_NEW_TEXT))
    return list(connection.scalars(query.distinct())), until


def changed_stories(connection: Connection, after: int, until: int) -> set[int]:
    inside = changes.c.seq.between(after + 1, until), changes.c.kind.not_in(LINK_CHANGES)
    heirs = select(changes.c.heir_id).where(*inside, changes.c.kind.startswith("story."))
    return set(connection.scalars(union(select(changes.c.story_id).where(*inside), heirs))) - {None}


def start_over(connection: Connection) -> None:
    """Links stay until they are judged again, so that the change log tells only of the difference."""
    for consumer in ("entities", "links"):
        cursor(connection, consumer, lock=True)
        move_cursor(connection, consumer, 0)
    for table in (mentions, spellings, name_pairs):
        connection.execute(delete(table))
