"""What the database holds, what it refused, and the health checks."""

from dataclasses import replace

from matcher.errors import NewsloomError
from newsloom.api import arguments
from newsloom.api.kafka import Kafka
from storage import status
from storage.views import Status, StoredRefusal, Trouble

_BROKER_SECONDS = 2


class Health(Kafka):
    def status(self) -> Status:
        with self._database.reading() as connection:
            return status.status(connection, self._database)

    def refused(self, *, limit: int = 100) -> list[StoredRefusal]:
        """The latest records that could not be taken, each with its origin and the reason."""
        with self._database.reading() as connection:
            return status.refused(connection, arguments.within("limit", limit))


def status_and_lag(loom: Health, *, ask_brokers: bool) -> tuple[Status, dict[str, int] | None]:
    """Brokers that do not answer soon are reported as a failed health check."""
    held = loom.status()
    try:
        return held, loom.lag(timeout=_BROKER_SECONDS) if ask_brokers else None
    except NewsloomError as error:
        return replace(held, troubles=[Trouble("brokers_away", cause=str(error)), *held.troubles]), None
