"""What the subjects that list stories share: the summariser, and the filling of stories' cards."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from newsloom.api.base import Base
from storage.ask import Answer
from storage.database import Connection
from storage.views import Coverage, Link, Related, SearchResult, Story

if TYPE_CHECKING:
    from streams.timelines.summariser import Summariser

Holder = TypeVar("Holder", Answer, Related, Link, SearchResult, Coverage)


class Summarising(Base):
    @cached_property
    def _summariser(self) -> "Summariser":
        from streams.timelines.summariser import Summariser

        return Summariser(self._settings)

    def _cards(self, connection: Connection, listed: Sequence[Story], at: int | None = None) -> list[Story]:
        from streams.timelines.cards import with_cards

        return with_cards(connection, self._summariser, listed, at)

    def _holding_cards(self, connection: Connection, results: Sequence[Holder]) -> list[Holder]:
        cards = self._cards(connection, [each.story for each in results])
        return [replace(each, story=card) for each, card in zip(results, cards, strict=True)]
