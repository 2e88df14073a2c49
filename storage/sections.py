"""The sections of articles, and of the stories that they make up."""

from collections.abc import Collection, Mapping

from sqlalchemy import Connection, bindparam, func, select, update

from matcher.article import Article
from matcher.sections.names import listed_section
from storage.backends.sql import AnyRow, among
from storage.schema import articles, stories

PUBLISHER = "publisher"


def section_columns(article: Article) -> dict[str, str | None]:
    if listed := listed_section(article.section):
        return {"listed_section": listed, "section_by": PUBLISHER}
    return {"listed_section": article.guessed_section, "section_by": article.guessed_section and "arrival"}


def take_majorities(connection: Connection, story_ids: Collection[int]) -> None:
    """A story has a section only if more than half of its articles have it."""
    section = articles.c.listed_section
    counted = select(section).where(articles.c.story_id == stories.c.id, section.is_not(None)).group_by(section)
    majority = counted.having(2 * func.count() > stories.c.articles).correlate(stories).scalar_subquery()
    changed = among(connection, stories.c.id, story_ids), stories.c.section.is_distinct_from(majority)
    connection.execute(update(stories).where(*changed).values(section=majority))


def sections_of(connection: Connection, keys: Collection[int]) -> dict[int, AnyRow]:
    query = select(*(articles.c[name] for name in ("key", "listed_section", "section_by", "arrival", "story_id")))
    return {row.key: row for row in connection.execute(query.where(among(connection, articles.c.key, keys)))}


def labelled_by_publishers(connection: Connection, language: str, limit: int) -> dict[int, str]:
    """The latest originals."""
    own = articles.c.language == language, articles.c.section_by == PUBLISHER, articles.c.duplicate_of.is_(None)
    query = select(articles.c.key, articles.c.listed_section).where(*own).order_by(articles.c.key.desc()).limit(limit)
    return {key: section for key, section in connection.execute(query)}  # noqa: C416


def save_nightly(connection: Connection, labels: Mapping[int, str]) -> None:
    if rows := [{"own": key, "listed_section": section, "section_by": "nightly"} for key, section in labels.items()]:
        connection.execute(update(articles).where(articles.c.key == bindparam("own")), rows)


def sections_in_use(connection: Connection, reach: int = 20_000) -> list[str]:
    """Among the latest stories, the commonest first."""
    latest = select(stories.c.section, stories.c.articles).order_by(stories.c.id.desc()).limit(reach).subquery()
    used = select(latest.c.section).where(latest.c.section.is_not(None), latest.c.articles > 0)
    return list(connection.scalars(used.group_by(latest.c.section).order_by(func.count().desc(), latest.c.section)))
