"""Empties the outbox. A message leaves it only after its receiver has accepted it, so one may be sent twice."""

import logging
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from time import time
from typing import NamedTuple

from storage.backends.sql import AnyRow
from storage.database import Database
from storage.reading import watches
from storage.reading.watch_views import BRIEFING, DeliveryReport
from storage.writing import outbox
from streams.alerts.receivers import Message, Sender, is_webhook, shown
from streams.alerts.schedule import briefing_due_at
from streams.settings import Settings
from streams.sources.fetching.guard import FetchError

log = logging.getLogger(__name__)

# From a watch and items of its outbox to one message; None if their articles were deleted.
Compose = Callable[[AnyRow, Sequence[int]], Message | None]
_THREADS = 256
_TICK_SECONDS = 1
_LOCK_PATIENCE_SECONDS = 3
_GATHERED = 50  # alerts in one message
_FIRST_WAIT, _LONGEST_WAIT, _LONGEST_ASKED = 5, 300, 3600


class _Turn(NamedTuple):
    sent: int
    failure: str | None


def send_now(
    settings: Settings, addresses: Sequence[tuple[str, bool]], message: Message, secret: str
) -> DeliveryReport:
    """Past the outbox, with no second try. Each address comes with whether it is guarded."""

    def send(url: str, guarded: bool) -> str | None:
        try:
            Sender(url, settings, guarded=guarded).send(message, secret)
        except FetchError as error:
            return f"{shown(url)}: {error}"
        return None

    with ThreadPoolExecutor(_THREADS) as pool:
        failures = list(filter(None, pool.map(lambda address: send(*address), addresses)))
    return DeliveryReport(len(addresses) - len(failures), 0, failures)


class Delivery:
    """One process delivers at a time, with a thread for each address, so that a dead one delays no other."""

    def __init__(self, database: Database, settings: Settings, compose: Compose) -> None:
        self._database, self._settings, self._compose = database, settings, compose

    def once(self) -> DeliveryReport:
        """Tries every address, however lately it failed."""
        turns, stop = [_Turn(0, "another process is delivering")], threading.Event()
        with self._database.process_lock("delivery", _LOCK_PATIENCE_SECONDS) as held:
            if held:
                with ThreadPoolExecutor(_THREADS) as pool:
                    try:
                        turns = list(pool.map(lambda own: self._turn(own, stop), self._due(patient=False).values()))
                    finally:
                        stop.set()
        with self._database.reading() as connection:
            waiting = outbox.count_due(connection, int(time()))
        return DeliveryReport(
            sum(each.sent for each in turns), waiting, [each.failure for each in turns if each.failure]
        )

    def keep_up(self, find: Callable[[], None], stop: threading.Event) -> None:
        """Holds the lock only while messages are on their way."""
        while not stop.is_set():
            find()
            if self._due(patient=True):
                with self._database.process_lock("delivery", 0) as held:
                    if held:
                        self._until_idle(find, stop)
            stop.wait(_TICK_SECONDS)

    def _until_idle(self, find: Callable[[], None], stop: threading.Event) -> None:
        busy: dict[str, Future[_Turn]] = {}
        with ThreadPoolExecutor(_THREADS) as pool:
            while not stop.is_set():
                for url in [url for url, turn in busy.items() if turn.done()]:
                    if failure := busy.pop(url).result().failure:
                        log.warning("%s; it will be tried again", failure)
                for url, own in self._due(patient=True).items():
                    if url not in busy:
                        busy[url] = pool.submit(self._turn, own, stop)
                if not busy or stop.wait(_TICK_SECONDS):
                    return
                find()

    def _due(self, *, patient: bool) -> dict[str, list[AnyRow]]:
        """By address, since many watches may share one."""
        now, found = int(time()), defaultdict(list)
        with self._database.reading() as connection:
            for receiver in outbox.receivers_due(connection, now):
                if not patient or receiver.retry_at <= now:
                    found[receiver.url].append(receiver)
        return found

    def _turn(self, receivers: list[AnyRow], stop: threading.Event) -> _Turn:
        """Sends to one address, up to its first failure."""
        sent = 0
        for receiver in receivers:
            sender = None
            while not stop.is_set() and (due := self._next(receiver)):
                watch, items = due
                try:
                    if message := self._compose(watch, items):
                        sender = sender or Sender(receiver.url, self._settings, guarded=receiver.guarded)
                        sender.send(message, watch.secret)
                        sent += 1
                except FetchError as error:
                    self._note_failure(receiver, items, error, after_success=sent > 0)
                    return _Turn(sent, f"{receiver.name}: {shown(receiver.url)}: {error}")
                with self._database.writing() as connection:
                    outbox.note_sent(connection, receiver.id, items, int(time()))
                    if watch.grain == BRIEFING:
                        outbox.enqueue(connection, [(receiver.id, items[0] + 1, briefing_due_at(watch, items[0] + 1))])
        return _Turn(sent, None)

    def _next(self, receiver: AnyRow) -> tuple[AnyRow, list[int]] | None:
        with self._database.reading() as connection:
            if not (rows := outbox.due(connection, receiver.id, int(time()), _GATHERED)):
                return None
            watch = watches.named(connection, receiver.name)
        gathers = watch.every and watch.grain != BRIEFING and not is_webhook(receiver.url)
        return watch, [row.item for row in rows if row.due_at == rows[0].due_at] if gathers else [rows[0].item]

    def _note_failure(self, receiver: AnyRow, items: list[int], error: FetchError, *, after_success: bool) -> None:
        wait = min(_FIRST_WAIT * 2 ** (0 if after_success else min(receiver.failures, 10)), _LONGEST_WAIT)
        wait = max(wait, min(int(error.retry_after or 0), _LONGEST_ASKED))
        with self._database.writing() as connection:
            outbox.note_failure(connection, receiver.id, items, str(error), int(time() + wait))
