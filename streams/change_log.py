"""Runs the consumers, in their order."""

from typing import TYPE_CHECKING

from matcher.entities.resolution import Resolver
from storage import changes
from storage.changes import last_seq
from storage.database import Database
from streams.alerts.consumer import AlertConsumer
from streams.entities.consumer import EntityConsumer
from streams.links.consumer import LinkConsumer
from streams.models import Models

if TYPE_CHECKING:
    from streams.links.candidates import PairFinder


class Follower:
    """For one thread at a time. Several, in any processes, may follow one database."""

    def __init__(self, database: Database, models: Models) -> None:
        self._database, self._models = database, models
        self.resolver = Resolver(models.trained.gazetteer)
        self._entities = EntityConsumer(database, self.resolver, lambda article: models.read(article)[1])
        self._links = LinkConsumer(database, self.resolver, self._pair_finder)
        self._alerts = AlertConsumer(database, lambda spelling: self.resolver.gazetteer.by_id(spelling).same_as)

    def catch_up(self) -> None:
        """With what is committed now; not with what others go on adding."""
        with self._database.reading() as connection:
            goal = last_seq(connection)
        for consumer in (self._entities, self._links):
            while consumer.step() < goal:
                pass
        self._alerts.catch_up()

    def step(self) -> None:
        """A bounded amount of that."""
        self._entities.step()
        self._links.step()
        self._alerts.step()

    def rebuild(self) -> None:
        with self._database.writing() as connection:
            changes.start_over(connection)
        self.catch_up()

    def _pair_finder(self) -> "PairFinder":
        from streams.links.candidates import PairFinder

        return PairFinder(self._models.trained.linker, self.resolver, self._models.profiler)
