"""The picture, main sources and main entities of each story on a page, in a fixed number of statements."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from sqlalchemy import ColumnElement, Connection, case, func, select

from storage.backends.sql import among
from storage.corrections import hidden_events
from storage.days import published_by
from storage.entities import entities_by_id
from storage.outlets import outlet_name
from storage.schema import articles, mentions, spellings

_SHOWN = 5
_ARTICLES_READ = 50  # the latest of each story, for its entities
_ORIGINAL = case((articles.c.duplicate_of.is_(None), 1), else_=0)
_LATEST = articles.c.published_at.desc().nulls_last(), articles.c.key.desc()


class Cards:
    """Of stories, given with their languages, as they stood at a moment. Events that editors hid have no say."""

    def __init__(self, connection: Connection, languages: Mapping[int, str], at: int | None) -> None:
        self._connection, self._languages = connection, languages
        hidden = hidden_events(connection)
        self._shown: list[ColumnElement[bool]] = [
            among(connection, articles.c.story_id, languages),
            ~among(connection, articles.c.event_id, hidden),
            *([] if at is None else [published_by(at)]),
        ]

    def pictures(self, quoted: Collection[str]) -> dict[int, str]:
        """That of an article with one of these ids, so that it suits the summary; or else the latest."""
        order = case((among(self._connection, articles.c.id, quoted), 0), else_=1), *_LATEST
        place = func.row_number().over(partition_by=articles.c.story_id, order_by=order).label("place")
        own = select(*articles.c["story_id", "image"], place).where(*self._shown, articles.c.image.is_not(None))
        ranked = own.subquery()
        return {row.story_id: row.image for row in self._connection.execute(select(ranked).where(ranked.c.place == 1))}

    def sources(self) -> defaultdict[int, list[str]]:
        """Those with the most originals first, and of equals the earliest."""
        query = select(articles.c.story_id, func.max(articles.c.source), func.max(articles.c.url))
        query = query.where(*self._shown, articles.c.outlet.is_not(None)).group_by(*articles.c["story_id", "outlet"])
        order = func.sum(_ORIGINAL).desc(), func.min(articles.c.published_at).nulls_last(), articles.c.outlet
        found = defaultdict[int, list[str]](list)
        for story, source, url in self._connection.execute(query.order_by(*order)):
            if len(found[story]) < _SHOWN and (name := outlet_name(source, url)):
                found[story].append(name)
        return found

    def entities(self) -> defaultdict[int, list[str]]:
        """Those that the most articles name first, each by its best spelling in the story's language."""
        place = func.row_number().over(partition_by=articles.c.story_id, order_by=_LATEST).label("place")
        latest = select(*articles.c["story_id", "key"], place).where(*self._shown).subquery()
        order = func.count(latest.c.key.distinct()).desc(), func.sum(mentions.c.weight).desc(), spellings.c.entity
        rank = func.row_number().over(partition_by=latest.c.story_id, order_by=order).label("rank")
        named = latest.join(mentions, mentions.c.article == latest.c.key)
        counted = (
            select(latest.c.story_id, spellings.c.entity, rank)
            .select_from(named.join(spellings, spellings.c.id == mentions.c.spelling))
            .where(latest.c.place <= _ARTICLES_READ)
            .group_by(latest.c.story_id, spellings.c.entity)
            .subquery()
        )
        rows = self._connection.execute(
            select(counted).where(counted.c.rank <= 3 * _SHOWN).order_by(counted.c.rank)
        ).all()
        known = entities_by_id(self._connection, {row.entity for row in rows})
        found = defaultdict[int, list[str]](list)
        for story, entity in ((row.story_id, known[row.entity]) for row in rows):
            if entity.kind and entity.name and len(found[story]) < _SHOWN:
                own = (each for each in entity.spellings if each.language == self._languages[story])
                found[story].append(next((each.text for each in own if each.article_count), entity.name))
        return found
