"""Reads each stage's topic in batches, and commits a batch's offsets only after it was handled."""

import asyncio
import heapq
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from aiokafka import AIOKafkaConsumer, ConsumerRebalanceListener, ConsumerRecord, TopicPartition
from aiokafka.errors import CommitFailedError, IllegalStateError

from streams.kafka.connecting import connection_options
from streams.kafka.messages import Received
from streams.settings import Settings

_POLL_SECONDS = 0.05
_IDLE_SECONDS = 0.5
_LEAVING_SECONDS = 10


@dataclass(frozen=True, slots=True)
class Stage:
    topic: str
    batch_size: int
    # Takes a batch, and a test of whether it still belongs to this worker. False means that it gave the batch up.
    handle: Callable[[Sequence[Received], Callable[[], bool]], bool]


class Consumer(ConsumerRebalanceListener):
    """One membership of the group. After a failure, make a new one."""

    def __init__(self, name: str, settings: Settings, stages: Sequence[Stage], stopping: threading.Event) -> None:
        self._name, self._settings, self._stages, self._stopping = name, settings, stages, stopping
        self._generation = 0
        self._leaving = False
        self._batches: set[asyncio.Future[bool]] = set()
        self._fatal: BaseException | None = None

    def on_partitions_revoked(self, revoked: object) -> None:
        """Reading starts again at the committed offsets, so what is in hand will come again."""
        self._generation += 1

    def on_partitions_assigned(self, assigned: object) -> None:
        """Each stage looks its partitions up for each batch."""

    async def run(self) -> BaseException | None:
        """Until the worker stops or the client gives up; returns the client's reason. Raises what a stage raised."""
        client = self._client()
        with ThreadPoolExecutor(len(self._stages)) as threads:
            starting = asyncio.ensure_future(self._join(client))
            stages = [asyncio.ensure_future(self._read(client, starting, each, threads)) for each in self._stages]
            while not (self._stopping.is_set() or any(each.done() for each in stages)):
                await asyncio.sleep(_POLL_SECONDS)
            self._leaving = True
            while self._batches:
                await asyncio.sleep(_POLL_SECONDS)
        # Whatever fails from here on costs only a repeat of messages that were handled.
        await asyncio.wait(stages, timeout=_LEAVING_SECONDS)
        reasons = [reason for each in stages if (reason := _failure(each))]
        for each in (starting, *stages):
            each.cancel()
        await asyncio.wait([stopped := asyncio.ensure_future(client.stop())], timeout=_LEAVING_SECONDS)
        _failure(stopped)
        if self._fatal:
            raise self._fatal
        return reasons[0] if reasons else None

    def _client(self) -> Any:
        settings = self._settings
        return AIOKafkaConsumer(
            **connection_options(settings),
            client_id=self._name,
            group_id=settings.group or settings.topic_prefix,
            isolation_level="read_committed",
            enable_auto_commit=False,
            auto_offset_reset="earliest",
            session_timeout_ms=1000 * settings.session_seconds,
            rebalance_timeout_ms=1000 * settings.session_seconds,
            heartbeat_interval_ms=min(1000, 1000 * settings.session_seconds // 6),
            request_timeout_ms=1000 * (settings.session_seconds + 10),
            max_poll_interval_ms=1_000_000,
            max_partition_fetch_bytes=2**22,  # a partition is fetched again only when this is used up
            fetch_max_wait_ms=100,  # a broker gets one request at a time, so idle partitions hold up busy ones
        )

    async def _join(self, client: Any) -> None:
        client.subscribe([stage.topic for stage in self._stages], listener=self)
        await client.start()

    async def _read(
        self, client: Any, starting: "asyncio.Future[None]", stage: Stage, threads: ThreadPoolExecutor
    ) -> None:
        await starting
        committed: tuple[int, dict[TopicPartition, int]] | None = None
        while not (self._leaving or self._stopping.is_set()):
            batch, generation = await self._batch(client, stage), self._generation
            with suppress(CommitFailedError, IllegalStateError):  # a rebalance came between
                # Not the last record's offset: these also pass a transaction's markers and aborted records.
                positions = {each: await client.position(each) for each in _assigned(client, stage)}
                if batch and not await self._handle(stage, threads, batch, generation):
                    if self._fatal:
                        return
                elif positions and generation == self._generation and (generation, positions) != committed:
                    await client.commit(positions)
                    committed = generation, positions

    async def _batch(self, client: Any, stage: Stage) -> list[Received]:
        """Evenly from all partitions, and merged by time, so that a backlog is read in the order it was written."""
        found: dict[TopicPartition, list[ConsumerRecord]] = {}
        generation, deadline = self._generation, time.monotonic() + _IDLE_SECONDS

        async def take(partitions: Sequence[TopicPartition], most: int, seconds: float = 0) -> None:
            nonlocal generation, deadline
            fetched = await client.getmany(*partitions, max_records=most, timeout_ms=1000 * seconds)
            if generation != self._generation:
                generation = self._generation
                found.clear()
            if fetched and not found:
                deadline = time.monotonic() + self._settings.batch_seconds
            for partition, records in fetched.items():
                found.setdefault(partition, []).extend(records)

        def room() -> int:
            return stage.batch_size - sum(map(len, found.values()))

        while room() and (seconds := deadline - time.monotonic()) > 0:
            # Naming no partition would mean all. Asking is also how the client tells of an error.
            partitions = _assigned(client, stage) or [TopicPartition(stage.topic, 0)]
            await take(partitions, 1, seconds)
            share = max(room() // len(partitions), 1)
            for partition in partitions:
                if room():
                    await take([partition], min(share, room()))
        return list(map(_received, heapq.merge(*found.values(), key=lambda record: record.timestamp or 0)))

    async def _handle(self, stage: Stage, threads: ThreadPoolExecutor, batch: list[Received], generation: int) -> bool:
        def still_ours() -> bool:
            return generation == self._generation and not self._leaving

        # In a thread, so that heartbeats and fetching go on however long it takes.
        if not still_ours():
            return False
        work = asyncio.get_running_loop().run_in_executor(threads, stage.handle, batch, still_ours)
        self._batches.add(work)
        try:
            return await work
        except Exception as error:
            self._fatal = error
            return False
        finally:
            self._batches.discard(work)


def _assigned(client: Any, stage: Stage) -> list[TopicPartition]:
    return sorted(each for each in client.assignment() if each.topic == stage.topic)


def _received(record: ConsumerRecord) -> Received:
    headers = dict(record.headers or ())
    return Received(record.topic, record.partition, record.offset, record.key, record.value or b"", headers)


def _failure(task: "asyncio.Future[Any]") -> BaseException | None:
    return task.exception() if task.done() and not task.cancelled() else None
