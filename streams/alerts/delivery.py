"""Empties the outbox. A message leaves it only after its receiver has accepted it, so one may be sent twice."""

import json
import logging
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from math import ceil
from time import time
from typing import NamedTuple

from matcher.errors import KeyedText
from storage import alerts, watches
from storage.backends.sql import AnyRow
from storage.database import Connection, Database
from storage.errors import DatabaseUnavailableError
from storage.watches import BRIEFING, DeliveryReport
from streams.alerts.message import Message
from streams.alerts.receivers import Sender, is_webhook, shown
from streams.alerts.schedule import briefing_due_at
from streams.feeds.guard import FetchError, GoneError
from streams.retrying import backoff, retry
from streams.settings import Settings

log = logging.getLogger(__name__)

# From a watch and items of its outbox to one message; None if their articles were deleted.
Compose = Callable[[AnyRow, Sequence[int]], Message | None]
_THREADS = 256
_TICK_SECONDS = 1
_LOCK_PATIENCE_SECONDS = 3
_GATHERED = 50  # alerts in one message
_FIRST_WAIT, _LONGEST_WAIT, _LONGEST_ASKED = 5, 300, 3600
_READERS = 4  # threads that hold a connection at once
_RECORD_ATTEMPTS, _LONGEST_RECORD_WAIT = 720, 5  # together, about an hour of waits


class _Turn(NamedTuple):
    sent: int
    failures: list[str]  # these will be tried again
    refusals: list[str]  # and these will not


class _Batch(NamedTuple):
    """The items of one message."""

    watch: AnyRow
    items: list[int]
    accepted: set[str]  # the recipients or parts that have it


def send_now(
    settings: Settings, addresses: Sequence[tuple[str, bool]], message: Message, secret: str
) -> list[str | None]:
    """Past the outbox, with no second try. Each address comes with whether it is guarded. Gives each one's failure."""

    def send(url: str, guarded: bool) -> str | None:
        try:
            cause = Sender(url, settings, guarded=guarded).send(message, secret, set())
        except FetchError as error:
            cause = error.keyed_text()
        return cause and KeyedText("{url}: {cause}", url=shown(url), cause=cause)

    with ThreadPoolExecutor(_THREADS) as pool:
        return list(pool.map(lambda address: send(*address), addresses))


class Delivery:
    """One process delivers at a time, with a thread for each address, so that a dead one delays no other."""

    def __init__(self, database: Database, settings: Settings, compose: Compose) -> None:
        self._database, self._settings, self._compose = database, settings, compose
        self._readers, self._writer = threading.Semaphore(_READERS), threading.Lock()

    def once(self) -> DeliveryReport:
        """Tries every address, however lately it failed, unless it asked for a pause or is gone."""
        with self._database.reading() as connection:
            catching_up = alerts.catching_up(connection, int(time()))
        if catching_up:
            with self._database.writing() as connection:
                alerts.reschedule_late(connection, catching_up, int(time()))
        turns, stop = [_Turn(0, ["another process is delivering"], [])], threading.Event()
        with self._database.process_lock("delivery", _LOCK_PATIENCE_SECONDS) as held:
            if held:
                with ThreadPoolExecutor(_THREADS) as pool:
                    try:
                        started = [pool.submit(self._turn, own, stop) for own in self._due(patient=False).values()]
                        wait(started)
                    finally:
                        stop.set()
                turns = [each.result() for each in started]
        with self._database.reading() as connection:
            waiting = alerts.count_due(connection, int(time()))
        failures = [failure for each in turns for failure in (*each.refusals, *each.failures)]
        return DeliveryReport(sum(each.sent for each in turns), waiting, list(dict.fromkeys(failures)))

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
                for url in [url for url, started in busy.items() if started.done()]:
                    turn = busy.pop(url).result()
                    for refusal in dict.fromkeys(turn.refusals):
                        log.warning("%s", refusal)
                    for failure in turn.failures:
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
            paused = alerts.paused_addresses(connection, now)
            for receiver in alerts.receivers_due(connection, now):
                if receiver.url not in paused and (not patient or receiver.retry_at <= now):
                    found[receiver.url].append(receiver)
        return found

    def _turn(self, receivers: list[AnyRow], stop: threading.Event) -> _Turn:
        """Sends to one address, until a message reaches nobody there."""
        sent, failures = 0, {}
        refusals: list[str] = []
        for receiver in receivers:
            label, streak, only_new = f"{receiver.name}: {shown(receiver.url)}", receiver.failures, False
            while not stop.is_set() and (batch := self._next(receiver, only_new=only_new)):
                try:
                    with self._readers:
                        message = self._compose(batch.watch, batch.items)
                    sender = Sender(receiver.url, self._settings, guarded=receiver.guarded)
                    refusal = sender.send(message, batch.watch.secret, batch.accepted) if message else None
                except GoneError as error:
                    cause = KeyedText("{error}, so delivery has stopped until a test message gets through", error=error)
                    self._record(partial(alerts.note_gone, url=receiver.url, cause=cause, now=int(time())), stop)
                    return _Turn(sent, [], [*refusals, f"{label}: {cause}"])
                except FetchError as error:
                    self._record(partial(_note_failure, receiver.id, batch, error, streak), stop)
                    failures[receiver.id] = f"{label}: {error}"
                    if not batch.accepted or error.retry_after is not None:
                        return _Turn(sent, list(failures.values()), refusals)
                    only_new = True  # one recipient's trouble must not keep later messages from the others
                    continue
                self._record(partial(_note_sent, receiver.id, batch, refusal), stop)
                sent, streak = sent + bool(message), 0
                refusals += [f"{label}: {refusal}"] if refusal else []
        return _Turn(sent, list(failures.values()), refusals)

    def _next(self, receiver: AnyRow, *, only_new: bool) -> _Batch | None:
        with self._readers, self._database.reading() as connection:
            due = partial(alerts.due, connection, receiver.id, int(time()), only_new=only_new)
            rows, watch = due(_GATHERED), watches.with_id(connection, receiver.watch)
            if not rows or watch is None or watch.paused_at:
                return None
            first, accepted = rows[0], set(json.loads(rows[0].accepted or "[]"))
            if first.is_late:
                late = [row.item for row in due(None) if row.is_late and row.accepted == first.accepted]
                return _Batch(watch, late, accepted)
        gathers = watch.every and watch.grain != BRIEFING and not is_webhook(receiver.url)
        alike = [
            row.item for row in rows if (row.due_at, row.accepted) == (first.due_at, first.accepted) and not row.is_late
        ]
        return _Batch(watch, alike if gathers else [first.item], accepted)

    def _record(self, note: Callable[[Connection], None], stop: threading.Event) -> None:
        """What is not recorded would be sent again, so this outwaits a locked database, on one connection in all."""

        def write() -> None:
            with self._writer, self._database.writing() as connection:
                note(connection)

        retry(
            write, DatabaseUnavailableError, first=1, longest=_LONGEST_RECORD_WAIT, attempts=_RECORD_ATTEMPTS, stop=stop
        )


def _note_sent(receiver: int, batch: _Batch, refusal: str | None, connection: Connection) -> None:
    alerts.note_sent(connection, receiver, batch.items, int(time()), refusal)
    if batch.watch.grain == BRIEFING:
        day = batch.items[0] + 1
        alerts.enqueue(connection, [(receiver, day, briefing_due_at(batch.watch, day))])


def _note_failure(receiver: int, batch: _Batch, error: FetchError, streak: int, connection: Connection) -> None:
    alerts.note_accepted(connection, receiver, batch.items, batch.accepted)
    if (asked := min(error.retry_after or 0, _LONGEST_ASKED)) > 0:
        alerts.note_pause(connection, receiver, error.keyed_text(), ceil(time() + asked))
    else:
        pause = backoff(streak + 1, _FIRST_WAIT, _LONGEST_WAIT)
        alerts.note_failure(connection, receiver, batch.items, error.keyed_text(), int(time() + pause))
