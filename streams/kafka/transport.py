"""Faust's transport, changed so that no offset is committed past a record that an agent has not acknowledged.

As it comes, Faust reads aborted transactions, passes one gap in offsets for each commit, stalls for good when an
aborted transaction follows offset 0, and skips expired records in silence.
"""

import heapq
from collections import defaultdict
from collections.abc import Awaitable, Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.consumer import fetcher
from aiokafka.errors import NoOffsetForPartitionError, OffsetOutOfRangeError
from aiokafka.record.default_records import DefaultRecordBatch, _DefaultRecordBatchPy
from aiokafka.record.memory_records import _MemoryRecordsPy
from faust.transport.drivers import aiokafka as driver
from faust.types import TP
from mode import Service

from streams.kafka.connecting import connection_options

_POLL_SECONDS = 0.02


class Expired(NamedTuple):
    """Takes the place of records that retention removed before the group read them."""

    records: int


class _Fetched(NamedTuple):
    records: list[ConsumerRecord]
    position: int  # after the records, and after any aborted records and transaction markers that follow them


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

    async def fetch(self, topic: str, wanted: int, rebalances: int) -> dict[TP, _Fetched]:
        """Takes about `wanted` records that the client has at hand, evenly from the topic's partitions."""
        subscriptions, found = self._consumer._subscription, {}
        busy = [each for each in self._consumer.assignment() if each.topic == topic]
        records: dict[TopicPartition, list[ConsumerRecord]] = {each: [] for each in busy}
        while busy and wanted > 0:
            share = max(wanted // len(busy), 1)
            for partition in list(busy):
                if self.consumer.rebalances != rebalances or subscriptions.reassignment_in_progress:
                    return {}  # the client starts again from the committed offsets
                state = subscriptions.subscription.assignment.state_value(partition)
                records[partition] += (taken := await self._take(partition, share, state))
                if state.has_valid_position:
                    found[TP(*partition)] = _Fetched(records[partition], state.position)
                wanted -= len(taken)
                if len(taken) < share:
                    busy.remove(partition)
        return found

    async def _take(self, partition: TopicPartition, most: int, state: Any) -> list[ConsumerRecord]:
        client = self._consumer
        try:
            return list((await client.getmany(partition, max_records=most)).get(partition, ()))
        except NoOffsetForPartitionError:
            client.seek(partition, 0)
        except OffsetOutOfRangeError:
            position, rebalances = state.position, self.consumer.rebalances
            first = (await client.beginning_offsets([partition]))[partition]
            if self.consumer.rebalances == rebalances:
                client.seek(partition, first)
                if first > position:
                    return [ConsumerRecord(*partition, position, 0, 0, None, Expired(first - position), 0, 0, 0, ())]
        return []

    def verify_event_path(self, now: float, tp: TP) -> None:
        """The worker's health check does this job."""


class _Consumer(driver.Consumer):
    RebalanceListener = _Listener

    def __init__(self, *arguments: Any, **options: Any) -> None:
        self.rebalances = 0
        self._in_hand: dict[TP, dict[int, Any]] = defaultdict(dict)  # unacknowledged messages, by rising offset
        self._positions: dict[TP, int] = {}
        super().__init__(*arguments, **options)

    def awaits(self, message: Any) -> bool:
        """False after a rebalance, since the message will then come again, here or to another worker."""
        return self._in_hand[message.tp].get(message.offset) is message

    def ack(self, message: Any) -> bool:
        return self.awaits(message) and bool(self._in_hand[message.tp].pop(message.offset))

    async def on_partitions_revoked(self, revoked: set[TP]) -> None:
        self._in_hand.clear()
        self._positions.clear()
        await super().on_partitions_revoked(revoked)

    async def perform_seek(self) -> None:
        """The client goes back to the committed offsets by itself after each rebalance."""

    def _new_consumer_thread(self) -> _ClientThread:
        return _ClientThread(self, loop=self.loop, beacon=self.beacon)

    async def _drain_messages(self, fetcher: Any) -> None:
        while not (self.should_stop or fetcher.should_stop):
            if not sum([await self._deliver(topic) for topic in self.app.topics.acking_topics]):
                await self.sleep(_POLL_SECONDS)

    async def _deliver(self, topic: str) -> int:
        """Keeps one batch ahead of the topic's agent, which bounds memory and leaves the other agent running."""
        size, rebalances = self.app.settings.batch_size, self.rebalances
        if self.app.rebalancing or sum(len(held) for tp, held in self._in_hand.items() if tp.topic == topic) > size:
            return 0
        fetched = await self._thread.call_thread(self._thread.fetch, topic, size, rebalances)
        if self.rebalances != rebalances:
            return 0
        messages = {tp: [self._to_message(tp, record) for record in each.records] for tp, each in fetched.items()}
        for tp, each in fetched.items():
            self._in_hand[tp].update((message.offset, message) for message in messages[tp])
            self._positions[tp] = each.position
        # Merged by time, so that a backlog is read in the order it was written.
        for message in heapq.merge(*messages.values(), key=lambda message: message.timestamp or 0):
            if self.awaits(message):
                await self.callback(message)
        return sum(map(len, messages.values()))

    def _filter_tps_with_pending_acks(self, topics: object = None) -> list[TP]:
        return list(self._positions)

    def _new_offset(self, tp: TP) -> int:
        return next(iter(self._in_hand[tp]), self._positions[tp])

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
