"""Talking to Kafka with kafka-python: topics, lag, who owns what, and sending."""

import gc
import logging
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cached_property
from typing import Any, NamedTuple

from kafka import IsolationLevel, KafkaAdminClient, KafkaProducer, TopicPartition
from kafka.admin import OffsetSpec
from kafka.errors import CoordinatorNotAvailableError, KafkaError, TopicAlreadyExistsError
from kafka.net.compat import KafkaNetClient

from matcher.errors import NewsloomError
from streams.kafka.connecting import TOO_LARGE, BrokersRefuseError, check_credentials, classified, connection_options
from streams.settings import SettingError, Settings
from streams.sources.records import MAX_RECORD_BYTES

MAX_MESSAGE_BYTES = MAX_RECORD_BYTES + 2 * 2**20  # a record with its profile, or a record a little over the limit
# Widely published languages, so that these share a partition only when there are too few.
_COMMON_LANGUAGES = "zh en es fr de ru pt ar ja it pl ko".split()
_TIMEOUT_SECONDS = 10
logging.getLogger("kafka").addHandler(logging.NullHandler())


class Topics(NamedTuple):
    articles: str
    profiles: str
    changes: str
    dead_letters: str

    @classmethod
    def named(cls, prefix: str) -> "Topics":
        if not re.fullmatch(r"[A-Za-z0-9._-]{1,200}", prefix):
            raise SettingError(f"topic_prefix may hold only letters, digits, '.', '_' and '-', not {prefix!r}")
        return cls(*(f"{prefix}.{name.replace('_', '-')}" for name in cls._fields))

    def layouts(self, partitions: int) -> dict[str, dict[str, Any]]:
        return {
            topic: {
                "num_partitions": partitions if topic in (self.articles, self.profiles) else 1,
                "configs": {"max.message.bytes": str(MAX_MESSAGE_BYTES)},
            }
            for topic in self
        }


def partition_for(language: str) -> int:
    """Of the profiles topic, modulo its partitions. One worker owns each, so a language is placed in order."""
    return _COMMON_LANGUAGES.index(language) if language in _COMMON_LANGUAGES else zlib.crc32(language.encode())


class Outgoing(NamedTuple):
    topic: str
    value: bytes
    key: bytes | None = None
    headers: list[tuple[str, bytes]] | None = None
    partition: int | None = None  # modulo the number of partitions that the topic has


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
        for name, arguments in (("_admin", {}), ("_producer", {"timeout": 1})):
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

    def send(self, messages: Iterable[Outgoing]) -> None:
        """Returns when all replicas in sync have every message."""
        messages = list(messages)
        if too_large := self.send_what_fits(messages):
            raise BrokersRefuseError(f"raise max.message.bytes of the topic {messages[too_large[0]].topic}")

    def send_what_fits(self, messages: Sequence[Outgoing]) -> list[int]:
        """Like `send`, but returns the positions of the messages that are too large for their topic.

        One such message breaks the producer and fails the others with the same error. So the failed ones are sent
        again in their order, the largest by itself, and only a message that fails alone counts as too large.
        """
        too_large, groups = [], [list(range(len(messages)))]
        while groups:
            group = groups.pop()
            failed = [group[at] for at in self._attempt([messages[at] for at in group])] if group else []
            if len(group) == 1:
                too_large += failed
            elif failed:
                largest = max(range(len(failed)), key=lambda at: len(messages[failed[at]].value or b""))
                groups += [failed[largest + 1 :], [failed[largest]], failed[:largest]]
        return too_large

    def _attempt(self, messages: Sequence[Outgoing]) -> list[int]:
        """The positions of the messages that did not arrive because some message was too large."""
        futures, arrived = [], set()
        with self._using():
            counts = {topic: len(self._producer.partitions_for(topic)) for topic in {each.topic for each in messages}}
            try:
                for each in messages:
                    partition = None if each.partition is None else each.partition % counts[each.topic]
                    futures.append(self._producer.send(**each._replace(partition=partition)._asdict()))
                errors = []
            except KafkaError as error:
                errors = [error]
            self._producer.flush(3 * _TIMEOUT_SECONDS)
            for at, future in enumerate(futures):
                if future.succeeded():
                    arrived.add(at)
                else:
                    errors.append(future.exception or TimeoutError("no answer from the brokers"))
            if errors and not any(getattr(error, "errno", 0) in TOO_LARGE for error in errors):
                raise errors[0]
        if errors:
            self.close()
        return [at for at in range(len(messages)) if at not in arrived]

    @cached_property
    def _admin(self) -> Any:
        check_credentials(self._settings, self._timeout)
        return self._open(KafkaAdminClient)

    @cached_property
    def _producer(self) -> Any:
        return self._open(
            KafkaProducer,
            acks="all",
            enable_idempotence=True,
            linger_ms=50,
            batch_size=2**18,
            max_request_size=MAX_MESSAGE_BYTES,
            max_block_ms=1000 * _TIMEOUT_SECONDS,
            delivery_timeout_ms=2500 * _TIMEOUT_SECONDS,
        )

    def _open(self, kind: Any, **options: Any) -> Any:
        """When kafka-python fails to connect, it leaves a thread and its sockets open, so they are closed here."""
        with ExitStack() as on_failure:
            on_failure.callback(gc.collect)  # the sockets of its refused connections are left in reference cycles

            def network(**config: Any) -> Any:
                return on_failure.enter_context(closing(KafkaNetClient(**config)))

            client = kind(**self._config, **options, kafka_client=network)
            on_failure.pop_all()
        return client

    @contextmanager
    def _using(self) -> Iterator[None]:
        try:
            yield
        except (KafkaError, OSError) as error:
            self.close()
            raise classified(error, self._settings.brokers) from None
