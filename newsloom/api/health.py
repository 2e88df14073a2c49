"""The status, with Kafka's part of it."""

from dataclasses import replace

from newsloom import Newsloom, NewsloomError, Status, Trouble

_BROKER_SECONDS = 2


def status_and_lag(loom: Newsloom, *, ask_brokers: bool) -> tuple[Status, dict[str, int] | None]:
    """Brokers that hang are a trouble to report, and no reason to wait."""
    status = loom.status()
    try:
        return status, loom.lag(timeout=_BROKER_SECONDS) if ask_brokers else None
    except NewsloomError as error:
        return replace(status, troubles=[Trouble("brokers_away", cause=str(error)), *status.troubles]), None
