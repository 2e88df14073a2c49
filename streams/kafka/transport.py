"""Faust's transport, changed to give an agent whole batches, and to commit no record before its batch is handled.

As it comes, Faust reads aborted transactions, passes one gap in offsets for each commit, stalls for good when an
aborted transaction follows offset 0, and skips expired records in silence. It also takes several turns of the event
loop for each record, and each turn waits for the interpreter while a stage is computing.
"""

import asyncio
import heapq
import time
from collections import defaultdict
from collections.abc import Awaitable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.consumer import fetcher
from aiokafka.errors import NoOffsetForPartitionError, OffsetOutOfRangeError
from aiokafka.record.default_records import DefaultRecordBatch, _DefaultRecordBatchPy
from aiokafka.record.memory_records import _MemoryRecordsPy
from faust.transport.drivers import aiokafka as driver
from faust.types import TP, ConsumerMessage
from mode import Service

from streams.kafka.connecting import connection_options
from streams.kafka.messages import Received

_POLL_SECONDS = 0.05


@dataclass(slots=True)
class Batch:
    """The value of each message that an agent gets. The agent sets `handled`, and only that acknowledges it."""

    rebalances: int  # before it was read; after another, its records will come again, here or to another worker
    by_partition: dict[TP, list[Received]] = field(default_factory=lambda: defaultdict(list))
    # Each is after the records, and after any aborted records and transaction markers that follow them.
    positions: dict[TP, int] = field(default_factory=dict)
    handled: asyncio.Event = field(default_factory=asyncio.Event)

    def __len__(self) -> int:
        return sum(map(len, self.by_partition.values()))

    def records(self) -> list[Received]:
        """Merged by time, so that a backlog is read in the order it was written."""
        return list(heapq.merge(*self.by_partition.values(), key=lambda record: record.timestamp))


class _Listener(driver.ConsumerRebalanceListener):
    def on_partitions_revoked(self, revoked: Iterable[TopicPartition]) -> Awaitable[None]:
        self._thread.consumer.rebalances += 1
        return super().on_partitions_revoked(revoked)

    async def on_partitions_assigned(self, assigned: Iterable[TopicPartition]) -> None:
        # Faust may have just finished an earlier rebalance, and will empty its queues again for this one.
        self._thread.app.rebalancing = True
        await super().on_partitions_assigned(assigned)


class _ClientThread(driver.AIOKafkaConsumerThread):
    def _create_worker_consumer(self, transport: object) -> Any:
        settings = self.app.settings
        return AIOKafkaConsumer(
            **connection_options(settings),
            client_id=self.app.conf.broker_client_id,
            group_id=self.app.conf.id,
            isolation_level="read_committed",
            enable_auto_commit=False,
            auto_offset_reset="none",  # `_take` resets the offset, and reports what that skips
            session_timeout_ms=1000 * settings.session_seconds,
            rebalance_timeout_ms=1000 * settings.session_seconds,
            heartbeat_interval_ms=min(1000, 1000 * settings.session_seconds // 6),
            request_timeout_ms=1000 * (settings.session_seconds + 10),
            max_poll_interval_ms=1_000_000,
            max_partition_fetch_bytes=2**22,  # a partition is fetched again only when this is used up
            fetch_max_wait_ms=100,  # a broker gets one request at a time, so idle partitions hold up busy ones
        )

    @Service.task
    async def _poll_group(self) -> None:
        """The client reports a refusal to join only when asked, and leaves the group if nobody polls it."""
        while not self.should_stop:
            await self.sleep(0.5)
            self._consumer._coordinator.check_errors()
            with self._consumer._subscription.fetch_context():
                pass

    async def fill(self, batch: Batch, topic: str, size: int) -> None:
        """Adds records that the client has at hand, evenly from the topic's partitions."""
        subscriptions = self._consumer._subscription
        busy = [each for each in self._consumer.assignment() if each.topic == topic]
        while busy and len(batch) < size:
            share = max((size - len(batch)) // len(busy), 1)
            for partition in list(busy):
                if self.consumer.rebalances != batch.rebalances or subscriptions.reassignment_in_progress:
                    return
                state = subscriptions.subscription.assignment.state_value(partition)
                batch.by_partition[partition] += (taken := await self._take(partition, share, state))
                if state.has_valid_position:
                    batch.positions[TP(*partition)] = state.position
                if len(taken) < share:
                    busy.remove(partition)

    async def _take(self, partition: TopicPartition, most: int, state: Any) -> list[Received]:
        client = self._consumer
        try:
            return list(map(_received, (await client.getmany(partition, max_records=most)).get(partition, ())))
        except NoOffsetForPartitionError:
            client.seek(partition, 0)
        except OffsetOutOfRangeError:
            position, rebalances = state.position, self.consumer.rebalances
            first = (await client.beginning_offsets([partition]))[partition]
            if self.consumer.rebalances == rebalances:
                client.seek(partition, first)
                if first > position:
                    return [Received(partition.topic, partition.partition, position, 0, b"", {}, first - position)]
        return []

    def verify_event_path(self, now: float, tp: TP) -> None:
        """The worker's health check does this job."""


def _received(record: ConsumerRecord) -> Received:
    place = record.topic, record.partition, record.offset
    return Received(*place, record.timestamp or 0, record.value or b"", dict(record.headers or ()))


class _Consumer(driver.Consumer):
    RebalanceListener = _Listener

    def __init__(self, *arguments: Any, **options: Any) -> None:
        self.rebalances = 0
        self._handled: dict[TP, int] = {}
        super().__init__(*arguments, **options)

    async def on_partitions_revoked(self, revoked: set[TP]) -> None:
        self._handled.clear()
        await super().on_partitions_revoked(revoked)

    async def perform_seek(self) -> None:
        """The client goes back to the committed offsets by itself after each rebalance."""

    def _new_consumer_thread(self) -> _ClientThread:
        return _ClientThread(self, loop=self.loop, beacon=self.beacon)

    async def _drain_messages(self, fetcher: Any) -> None:
        await asyncio.gather(*(self._deliver(topic, fetcher) for topic in self.app.topics.acking_topics))

    async def _deliver(self, topic: str, fetcher: Any) -> None:
        """One batch at a time, which bounds memory. The client fetches ahead meanwhile."""
        while not fetcher.should_stop:
            batch = await self._next_batch(topic)
            if batch and batch.rebalances == self.rebalances:
                tp, generation = next(iter(batch.positions)), self.app.consumer_generation_id
                await self.callback(ConsumerMessage(*tp, 0, 0, 0, None, None, batch, None, generation_id=generation))
                while not (batch.handled.is_set() or batch.rebalances != self.rebalances or fetcher.should_stop):
                    with suppress(TimeoutError):
                        await asyncio.wait_for(batch.handled.wait(), _POLL_SECONDS)
            if batch.rebalances == self.rebalances and (batch.handled.is_set() or not batch):
                self._handled |= batch.positions
            if not batch:
                await asyncio.sleep(_POLL_SECONDS)

    async def _next_batch(self, topic: str) -> Batch:
        batch, settings = Batch(self.rebalances), self.app.settings
        deadline = time.monotonic() + settings.batch_seconds
        while not self.app.rebalancing:
            await self._thread.call_thread(self._thread.fill, batch, topic, settings.batch_size)
            if not 0 < len(batch) < settings.batch_size or time.monotonic() > deadline:
                break
            await asyncio.sleep(_POLL_SECONDS)
        return batch

    def ack(self, message: object) -> bool:
        """Faust also calls this for messages that it skips, so it must not count."""
        return True

    def _filter_tps_with_pending_acks(self, topics: object = None) -> list[TP]:
        return list(self._handled)

    def _new_offset(self, tp: TP) -> int:
        return self._handled[tp]

    def _should_commit(self, tp: TP, offset: int) -> bool:
        return bool(offset != self._committed_offset[tp])


class Transport(driver.Transport):
    Consumer = _Consumer

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        fetcher.MemoryRecords = _Batches  # aiokafka has no option for this


class _Batches(_MemoryRecordsPy):
    """aiokafka cannot get past a header key that is not UTF-8. A batch that has one gets a slower, lenient parser."""

    def next_batch(self) -> Any:
        content, batch = self._next_slice, super().next_batch()
        if not isinstance(batch, DefaultRecordBatch):
            return batch
        with suppress(UnicodeDecodeError):
            list(DefaultRecordBatch(content))
            return batch
        return _LenientBatch(content)


class _LenientBatch(_DefaultRecordBatchPy):
    def _maybe_uncompress(self) -> None:
        super()._maybe_uncompress()
        self._buffer: bytearray = _LenientBytes(self._buffer)


class _LenientBytes(bytearray):
    def __getitem__(self, at: Any) -> Any:
        part = super().__getitem__(at)
        return _LenientBytes(part) if isinstance(at, slice) else part

    def decode(self, encoding: str = "utf-8", errors: str = "replace") -> str:
        return super().decode(encoding, errors)
