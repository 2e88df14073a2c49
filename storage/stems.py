"""Keeps the search index and the installed stemmer in step."""

from collections.abc import Callable

from sqlalchemy import Connection, func, select

from matcher.errors import NewsloomError
from matcher.lang import stemmer
from matcher.text.search_terms import index_terms
from storage.backends import fulltext
from storage.backends.sql import upsert
from storage.locks import lock_language
from storage.schema import contents, counters, language_locks

_AT_ONCE = 2000


def _recorded(connection: Connection) -> int:
    return int(connection.execute(select(counters.c.value).where(counters.c.name == "stemmer")).scalar_one())


def are_current(connection: Connection) -> bool:
    return _recorded(connection) == stemmer.release()


def require_current(connection: Connection) -> None:
    if (stored := _recorded(connection)) != stemmer.release():
        theirs, ours = stemmer.name(stored), stemmer.name(stemmer.release())
        raise NewsloomError(
            f"the database is indexed with {theirs}, and {ours} is installed: install {theirs}, "
            f"or give every machine {ours} and run `newsloom migrate`"
        )


def reindex(connection: Connection, progress: Callable[[str], None]) -> None:
    """All of it, since FTS5 can forget an entry only when it is told the old stems."""
    for language in sorted(connection.scalars(select(language_locks.c.language))):
        lock_language(connection, language)
    fulltext.clear(connection)
    fulltext.merge_seldom(connection)
    texts = select(*contents.c["key", "title", "text"]).order_by(contents.c.key).limit(_AT_ONCE)
    done, last, total = 0, -1, connection.scalar(select(func.count()).select_from(contents))
    while rows := connection.execute(texts.where(contents.c.key > last)).all():
        fulltext.add(connection, {key: index_terms(title, text) for key, title, text in rows})
        done, last = done + len(rows), rows[-1].key
        if done < (total or 0):
            progress(f"indexed {done:,} of {total:,} articles for search")
    upsert(connection, counters, [{"name": "stemmer", "value": stemmer.release()}])
