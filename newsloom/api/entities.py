"""Entities, and the links between stories that follow from them."""

from typing import get_args

from matcher.entities.mentions import KINDS, Kind, folded
from matcher.errors import NotFoundError
from newsloom.api import arguments
from newsloom.api.cards import Summarising
from storage import entities, stories
from storage.entities import EntitySort
from storage.views import Entity, EntityProfile, Link, Results


class Entities(Summarising):
    def entities(
        self,
        text: str = "",
        *,
        kind: Kind | None = None,
        sort: EntitySort = "size",
        limit: int = 20,
        cursor: str | None = None,
    ) -> Results[Entity]:
        """The most mentioned, or those that rose most in the newest day. `text` is part of a spelling."""
        sort = arguments.one_of("sort", sort, get_args(EntitySort))
        kind = kind and arguments.one_of("kind", kind, KINDS)
        text, limit = folded(arguments.short("the text", text)), arguments.within("limit", limit)
        with self._database.reading() as connection:
            exact = self._entity(connection, text) if text else None
            return entities.list_entities(connection, text, exact, kind, sort, limit, cursor)

    def entity(self, name: str) -> EntityProfile:
        """By any of its spellings. `stories(entity=name)` lists its stories."""
        with self._database.reading() as connection:
            found = self._entity(connection, name)
            if found is None or not (profile := entities.profile(connection, found)).entity.spellings:
                raise NotFoundError("there is no entity {name!r}", name=name)
            return profile

    def links(self, story_id: int) -> list[Link]:
        """The stories in other languages that are the same affair, the best link first."""
        with self._database.reading() as connection:
            found = stories.links_of(connection, stories.resolve(connection, "story", story_id))
            return self._holding_cards(connection, found)

    def rebuild_entities(self) -> None:
        """Work out entities and links again, from the articles and the corrections."""
        with self._writing():
            self._follower.rebuild()
