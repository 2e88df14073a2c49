"""Runs the consumers, in their order."""

from matcher.entities.resolution import Resolver
from storage import changes
from storage.database import Database
from streams.alerts.consumer import AlertConsumer
from streams.entities.consumer import EntityConsumer
from streams.links.consumer import LinkConsumer
from streams.models import Models


class Follower:
    """For one thread at a time. Several, in any processes, may follow one database."""

    def __init__(self, database: Database, models: Models) -> None:
        self._database = database
        self.resolver = Resolver(models.trained.gazetteer)
        self._entities = EntityConsumer(database, self.resolver, models.mentions)
        self._links = LinkConsumer(database, self.resolver, models)
        self._alerts = AlertConsumer(database, lambda spelling: self.resolver.gazetteer.by_id(spelling).same_as)

    def catch_up(self) -> None:
        """With what is committed now; not with what others go on adding."""
        self._links.catch_up(self._entities.catch_up())
        self._alerts.catch_up()

    def step(self, *, names_counted: bool = False) -> None:
        """A bounded amount of that. With `names_counted`, another process has just taken the entities' step."""
        if not names_counted:
            self._entities.step()
        self._links.step()
        self._alerts.step()

    def rebuild(self) -> None:
        with self._database.writing() as connection:
            changes.start_over(connection)
        self.catch_up()
