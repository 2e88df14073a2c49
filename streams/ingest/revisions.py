"""Dates the updates that change what an article says."""

import time
from collections.abc import Sequence
from dataclasses import replace

from matcher.article import DAY, Article
from matcher.profiled import ProfiledArticle
from storage import articles
from storage.database import Connection
from streams.ingest.triage import Known
from streams.sources.placeholders import PLACEHOLDER_FIELD
from streams.sources.records import stated_revision

_LIVE = 7 * DAY  # an article that is younger than this is revised by the clock's time


def dated(connection: Connection, batch: Sequence[ProfiledArticle], known: Known) -> list[ProfiledArticle]:
    """The batch, where each update has the `revised_at` of its latest change of wording."""
    stored = articles.load(connection, {known[each.identity].key for each in batch if each.identity in known})
    current, found, newest = {(old.namespace, old.id): old for old, _ in stored}, [], 0
    for profiled in batch:
        new = profiled.article
        newest = max(newest, new.published_at or 0)
        if old := current.get(profiled.identity):
            revised_at = _date(connection, old, new, newest) if _is_revision(old, new) else old.revised_at
            new = replace(new, revised_at=revised_at)
        current[profiled.identity] = new
        found.append(profiled._replace(article=new) if old else profiled)
    return found


def _is_revision(old: Article, new: Article) -> bool:
    """A body that replaces a teaser, a placeholder or nothing was there before, and only unread."""
    if old.title.split() != new.title.split():
        return True
    unread = not old.text or PLACEHOLDER_FIELD in old.record or old.text == new.record.get("teaser")
    return not unread and old.text.split() != new.text.split()


def _date(connection: Connection, old: Article, new: Article, newest: int) -> int:
    """The revision's own date. If it gives none, the present: the clock's for live news, and else the stream's."""
    before, now = old.revised_at or old.published_at or 0, int(time.time())
    if stated := [each for each in (stated_revision(new), new.published_at) if each and each > before]:
        return max(stated)
    if not before or now - before < _LIVE:
        return max(now, before)
    return max(before, min(now, newest), articles.newest_time(connection, now))
