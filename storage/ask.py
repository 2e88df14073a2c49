"""What ranking reads for a question. Each read has a bound, so that the work does not grow with the archive."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from matcher.search.query import Text
from storage import entities
from storage.backends import fulltext
from storage.backends.sql import AnyRow, among
from storage.export import SUMMARY
from storage.lists import Filters
from storage.matches import TIME, latest_keys
from storage.schema import article_vectors, articles, contents
from storage.vectors import with_current_vector
from storage.views import Sentence, Story

MOST_POSTINGS = 2000
_MOST_VECTORS = 20_000


@dataclass(frozen=True, slots=True)
class Answer:
    story: Story
    score: float  # to compare the answers to one question; it is no probability
    passages: list[Sentence]  # the best first, each from another article


def with_words(connection: Connection, words: Text, filters: Filters) -> list[int]:
    """The keys of the latest articles that have them."""
    return latest_keys(connection, words, {}, filters, MOST_POSTINGS)


def with_entity(connection: Connection, entity: int, filters: Filters) -> list[int]:
    """The keys of the latest articles that name it, in any spelling."""
    query = select(articles.c.key).where(articles.c.key.in_(entities.articles_of(entity)), *filters.on_articles())
    return list(connection.scalars(query.order_by(articles.c.key.desc()).limit(MOST_POSTINGS)))


def archive_size(connection: Connection) -> int:
    """The highest key, which is near enough, and needs no counting."""
    return fulltext.last_key(connection)


def latest_vectors(connection: Connection, encoder: str, filters: Filters) -> Sequence[AnyRow]:
    """Rows of key and vector."""
    query = with_current_vector(encoder).add_columns(article_vectors.c.vector).where(*filters.on_articles())
    return connection.execute(query.order_by(article_vectors.c.key.desc()).limit(_MOST_VECTORS)).all()


def candidates(connection: Connection, keys: Collection[int]) -> dict[int, AnyRow]:
    from matcher.text.profile import MAX_TEXT_CHARS  # here, so that listing stories loads no numpy

    text = func.substr(contents.c.text, 1, MAX_TEXT_CHARS).label("text")
    facts = articles.c["key", "language", "story_id", "duplicate_of"]
    query = select(*SUMMARY, *facts, TIME.label("time"), contents.c.title, text, contents.c.profile)
    query = query.join(contents, contents.c.key == articles.c.key).where(among(connection, articles.c.key, keys))
    return {row.key: row for row in connection.execute(query)}
