"""The subjects of the API, joined in one object."""

from os import PathLike
from typing import Any

from newsloom.api.ask import Asking
from newsloom.api.corrections import Corrections
from newsloom.api.database import Contents
from newsloom.api.entities import Entities
from newsloom.api.feeds import Feeds
from newsloom.api.health import Health
from newsloom.api.ingest import Ingest
from newsloom.api.kafka import Kafka
from newsloom.api.recluster import Recluster
from newsloom.api.reports import Reports
from newsloom.api.review import Review
from newsloom.api.search import Searching
from newsloom.api.stories import Stories
from newsloom.api.training import Training
from newsloom.api.watches import Watches


class Client(
    Stories,
    Searching,
    Asking,
    Reports,
    Entities,
    Corrections,
    Review,
    Recluster,
    Training,
    Contents,
    Health,
    Kafka,
    Ingest,
):
    """All of `Newsloom` but `run`. The server is built on this class, and `run` starts the server."""

    def __init__(self, db: str | PathLike[str] | None = None, **settings: Any) -> None:
        super().__init__(db, **settings)
        self.feeds = Feeds(self._database, self._settings)
        self.watches = Watches(self._database, self._settings, self._same_as)
        self.alerts, self.briefing = self.watches.alerts, self.watches.briefing
