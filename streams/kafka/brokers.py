"""Talking to Kafka with kafka-python: topics, lag, who owns what, and sending."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any, NamedTuple

from kafka import IsolationLevel, KafkaAdminClient, KafkaConsumer, KafkaProducer, TopicPartition
from kafka.admin import OffsetSpec
from kafka.errors import CoordinatorNotAvailableError, KafkaError, MessageSizeTooLargeError, TopicAlreadyExistsError

from matcher.errors import NewsloomError
from streams.kafka.connecting import check_credentials, connection_options
from streams.kafka.errors import classified
from streams.kafka.topics import MAX_MESSAGE_BYTES, Topics
from streams.settings import SettingError, Settings

_TIMEOUT_SECONDS = 10
logging.getLogger("kafka").addHandler(logging.NullHandler())


class Outgoing(NamedTuple):
    topic: str
    value: bytes
    key: bytes | None = None
    headers: list[tuple[str, bytes]] | None = None
    partition: int | None = None


class Brokers:
    """Clients are opened on first use, and again after a failure. For one thread at a time."""

    def __init__(self, settings: Settings, timeout: float = _TIMEOUT_SECONDS) -> None:
        if not settings.brokers:
            raise SettingError("no brokers are set: give --brokers host:port")
        self.topics = Topics.named(settings.topic_prefix)
        self.group = settings.group or settings.topic_prefix
        self._settings, self._timeout = settings, timeout
        self._config = connection_options(settings) | {
            "bootstrap_timeout_ms": int(1000 * timeout),
            "request_timeout_ms": int(1000 * timeout),
            "reconnect_backoff_max_ms": 2000,
        }

    def close(self) -> None:
        for name, arguments in (("_admin", {}), ("_producer", {"timeout": 1}), ("_replies", {})):
            if client := self.__dict__.pop(name, None):
                with suppress(KafkaError):
                    client.close(**arguments)

    def create_topics(self, *wanted: str) -> None:
        """Those that are missing, of these or else of all, with the brokers' default replication."""
        with self._using():
            existing = set(self._admin.list_topics())
            for topic, layout in self.topics.layouts(self._settings.partitions).items():
                if topic not in existing and (topic in wanted or not wanted):
                    with suppress(TopicAlreadyExistsError):
                        self._admin.create_topics({topic: layout}, wait_for_metadata=True)

    def lag(self) -> dict[str, int]:
        return {topic: sum(waiting.values()) for topic, waiting in self.lag_by_partition().items()}

    def lag_by_partition(self) -> dict[str, dict[int, int]]:
        lag: dict[str, dict[int, int]] = {self.topics.articles: {}, self.topics.profiles: {}}
        with self._using():
            partitions = [
                TopicPartition(topic["name"], partition["partition_index"])
                for topic in self._admin.describe_topics(list(lag))
                for partition in topic["partitions"]
            ]
            if not partitions:
                raise NewsloomError(f"Kafka has no topic {self.topics.articles}; a worker or `publish` creates it")
            committed = self._admin.list_group_offsets(self.group)[self.group]
            first, end = (
                self._admin.list_partition_offsets(dict.fromkeys(partitions, spec), IsolationLevel.READ_COMMITTED)
                for spec in (OffsetSpec.EARLIEST, OffsetSpec.LATEST)
            )
        for each in partitions:
            done = max(committed[each].offset if each in committed else 0, first[each].offset)
            lag[each.topic][each.partition] = max(end[each].offset - done, 0)
        return lag

    def owners(self) -> dict[str, dict[int, str]]:
        """By topic and partition, the client that the group has assigned it to. Empty during a rebalance."""
        owners: dict[str, dict[int, str]] = defaultdict(dict)
        with self._using():
            try:
                group = self._admin.describe_groups([self.group])[self.group]
            except CoordinatorNotAvailableError:  # as on a new cluster, until some group has formed
                return owners
        for member in group["members"] if group["group_state"] == "Stable" else ():
            for assigned in (member["member_assignment"] or {}).get("assigned_partitions", ()):
                owners[assigned["topic"]] |= dict.fromkeys(assigned["partitions"], member["client_id"])
        return owners

    def send(self, messages: Iterable[Outgoing]) -> list[int]:
        """Returns when all replicas in sync have the messages, with the positions of any too large for the topic."""
        futures, too_large = {}, []
        with self._using():
            for at, message in enumerate(messages):
                try:
                    futures[at] = self._producer.send(**message._asdict())
                except MessageSizeTooLargeError:
                    too_large.append(at)
            self._producer.flush(3 * _TIMEOUT_SECONDS)
            for at, future in futures.items():
                try:
                    future.get(_TIMEOUT_SECONDS)
                except MessageSizeTooLargeError:
                    too_large.append(at)
        return sorted(too_large)

    def replies(self, seconds: float) -> list[tuple[bytes, bytes]]:
        """Keys and values that reached the scores topic since the previous call."""
        with self._using():
            found = self._replies.poll(timeout_ms=int(1000 * seconds))
        return [(record.key, record.value) for records in found.values() for record in records]

    @cached_property
    def _admin(self) -> Any:
        check_credentials(self._settings, self._timeout)
        return KafkaAdminClient(**self._config)

    @cached_property
    def _producer(self) -> Any:
        return KafkaProducer(
            **self._config,
            acks="all",
            enable_idempotence=True,
            linger_ms=50,
            batch_size=2**18,
            max_request_size=MAX_MESSAGE_BYTES,
            max_block_ms=1000 * _TIMEOUT_SECONDS,
            delivery_timeout_ms=2500 * _TIMEOUT_SECONDS,
        )

    @cached_property
    def _replies(self) -> Any:
        consumer, partition = KafkaConsumer(**self._config), TopicPartition(self.topics.scores, 0)
        consumer.assign([partition])
        consumer.seek(partition, consumer.end_offsets([partition])[partition])
        return consumer

    @contextmanager
    def _using(self) -> Iterator[None]:
        try:
            yield
        except (KafkaError, OSError) as error:
            self.close()
            raise classified(error, self._settings.brokers) from None
