"""The change log, as writers use it."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from sqlalchemy import Connection, select

from matcher.article import Level
from storage.backends.sql import insert_all, upsert
from storage.schema import LINK_CHANGES, changes, counters
from storage.writing.locks import advance_counter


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
