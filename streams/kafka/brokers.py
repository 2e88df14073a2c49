"""Talking to Kafka with kafka-python: topics, lag, who owns what, and sending."""

import logging
import ssl
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any, NamedTuple

from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer, TopicPartition
from kafka.admin import OffsetSpec
from kafka.errors import CoordinatorNotAvailableError, KafkaError, MessageSizeTooLargeError, TopicAlreadyExistsError

from matcher.errors import NewsloomError
from streams.kafka.topics import MAX_MESSAGE_BYTES, Topics
from streams.settings import SettingError, Settings

_TIMEOUT_SECONDS = 10
logging.getLogger("kafka").addHandler(logging.NullHandler())


class BrokersUnavailableError(NewsloomError):
    """Kafka cannot be reached or used now; the same call may work later."""


class Outgoing(NamedTuple):
    topic: str
    value: bytes
    key: bytes | None = None
    headers: list[tuple[str, bytes]] | None = None
    partition: int | None = None


def tls_context(settings: Settings) -> ssl.SSLContext | None:
    if not (settings.kafka_tls or settings.kafka_ca_file or settings.kafka_cert_file):
        return None
    try:
        context = ssl.create_default_context(cafile=settings.kafka_ca_file)
        if settings.kafka_cert_file:
            context.load_cert_chain(settings.kafka_cert_file, settings.kafka_key_file)
    except OSError as error:
        raise SettingError(f"cannot load kafka_ca_file, kafka_cert_file or kafka_key_file: {error}") from None
    return context


class Brokers:
    """Clients are opened on first use, and again after a failure. For one thread at a time."""

    def __init__(self, settings: Settings, timeout: float = _TIMEOUT_SECONDS) -> None:
        if not settings.brokers:
            raise SettingError("no brokers are set: give --brokers host:port")
        self.topics = Topics.named(settings.topic_prefix)
        self.group = settings.group or settings.topic_prefix
        self._settings = settings
        context, sasl = tls_context(settings), settings.kafka_sasl != "none"
        self._config: dict[str, Any] = {
            "bootstrap_servers": [host.strip() for host in settings.brokers.split(",")],
            "bootstrap_timeout_ms": int(1000 * timeout),
            "request_timeout_ms": int(1000 * timeout),
            "reconnect_backoff_max_ms": 2000,
            "security_protocol": ("SASL_" if sasl else "") + ("SSL" if context else "PLAINTEXT"),
            "ssl_context": context,
        }
        if sasl:
            self._config |= {
                "sasl_mechanism": settings.kafka_sasl,
                "sasl_plain_username": settings.kafka_username,
                "sasl_plain_password": settings.kafka_password,
            }

    def close(self) -> None:
        for name, arguments in (("_admin", {}), ("_producer", {"timeout": 1}), ("_replies", {})):
            if client := self.__dict__.pop(name, None):
                with suppress(KafkaError):
                    client.close(**arguments)

    def create_topics(self) -> None:
        """Those that are missing, with the brokers' default replication."""
        with self._using():
            existing = set(self._admin.list_topics())
            for topic, layout in self.topics.layouts(self._settings.partitions).items():
                if topic not in existing:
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
                self._admin.list_partition_offsets(dict.fromkeys(partitions, spec))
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
            raise BrokersUnavailableError(f"cannot use Kafka at {self._settings.brokers}: {error}") from None
