"""What the subjects of the API share: the settings, the database, and the models, which load on first use."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from matcher.search.query import Node, entity_names
from newsloom.api import arguments
from storage import changes, entities
from storage.database import Connection, Database
from storage.lists import Filters
from streams.settings import Settings

if TYPE_CHECKING:
    from storage.search import Search
    from streams.change_log import Follower
    from streams.models import Models
    from streams.transaction import Writer


class Base:
    def __init__(self, db: str | PathLike[str] | None = None, **settings: Any) -> None:
        self._settings = Settings.load(db=db if db is None or isinstance(db, str) else Path(db), **settings)
        self._database = Database(self._settings.db)
        self._busy = threading.RLock()  # the writer's caches serve one thread at a time

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    @cached_property
    def _models(self) -> "Models":
        from streams.models import Models

        return Models(self._settings)

    @cached_property
    def _writer(self) -> "Writer":
        from streams.transaction import Writer

        return Writer(self._database, self._models)

    @cached_property
    def _follower(self) -> "Follower":
        from streams.change_log import Follower

        return Follower(self._database, self._models)

    @contextmanager
    def _writing(self) -> Iterator["Writer"]:
        with self._database.reading() as connection:  # a mistyped path should be reported, not created
            changes.last_seq(connection)
        with self._busy:
            yield self._writer

    def _remember_encoder(self) -> None:
        """The link consumer would, but an encoder that does not load should be reported before any long work."""
        if self._settings.encoder:
            from streams.vectors import remember_encoder

            remember_encoder(self._database, self._settings)

    def _search(self, connection: Connection, query: Node, filters: Filters) -> "Search":
        from storage.search import Search

        named = entities.find_all(connection, entity_names(query), self._same_as)
        return Search(connection, query, named, filters)

    def _entity(self, connection: Connection, name: str) -> int | None:
        return entities.find_all(connection, [arguments.short("the name", name)], self._same_as).get(name)

    def _same_as(self, spelling: int) -> int:
        return self._models.trained.gazetteer.by_id(spelling).same_as

    def _namespace(self, given: str | None) -> str:
        return self._settings.namespace if given is None else given
