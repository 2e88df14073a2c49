"""What the database holds, what it refused, and the health checks."""

from dataclasses import replace

from matcher.errors import NewsloomError
from matcher.lang import UNKNOWN
from matcher.links import GLOSSED, TARGET
from newsloom.api import arguments
from newsloom.api.kafka import Kafka
from storage import links, status, vectors
from storage.database import Connection
from storage.views import Status, StoredRefusal, Trouble

_BROKER_SECONDS = 2
_STRAY = 0.01  # a language with a smaller share of the articles is no reason for an encoder


class Health(Kafka):
    def status(self) -> Status:
        with self._database.reading() as connection:
            return replace(status.status(connection, self._database), needing_encoder=_needing_encoder(connection))

    def refused(self, *, limit: int = 100) -> list[StoredRefusal]:
        """The latest records that could not be taken, each with its origin and the reason."""
        with self._database.reading() as connection:
            return status.refused(connection, arguments.within("limit", limit))


def _needing_encoder(connection: Connection) -> list[str]:
    arrivals = links.languages_in_use(connection)
    main = {code for code, count in arrivals.items() if count >= _STRAY * sum(arrivals.values())} - {UNKNOWN}
    if len(main) < 2 or vectors.chosen_encoder(connection):
        return []
    glossed = GLOSSED, TARGET
    return sorted(main.difference(glossed) if main.issuperset(glossed) else main)


def needing_encoder(loom: Health) -> list[str]:
    """As in the status, without the cost of the rest of it."""
    with loom._database.reading() as connection:
        return _needing_encoder(connection)


def status_and_lag(loom: Health, *, ask_brokers: bool) -> tuple[Status, dict[str, int] | None]:
    """Brokers that do not answer soon are reported as a failed health check."""
    held = loom.status()
    try:
        return held, loom.lag(timeout=_BROKER_SECONDS) if ask_brokers else None
    except NewsloomError as error:
        return replace(held, troubles=[Trouble("brokers_away", cause=str(error)), *held.troubles]), None
