"""What producers other than ours send."""

import json
from contextlib import closing

import pytest
from kafka import KafkaProducer

from streams.kafka.messages import unwrapped
from streams.sources.refusals import UnreadableError
from tests.support import SAMPLE, wait_for

REGISTRY = b"\0\0\0\0\7"


def encoded(value):
    return json.dumps(value).encode()


def producer(deployment, **options):
    deployment.brokers.create_topics()
    return closing(KafkaProducer(bootstrap_servers=deployment.settings["brokers"], **options))


def test_every_codec_and_envelope_is_read(deployment, monkeypatch):
    monkeypatch.setenv("BROKER_URL", "redis://127.0.0.1:1")
    for at, codec in enumerate(("gzip", "snappy", "lz4", "zstd")):
        with producer(deployment, compression_type=codec, linger_ms=1000) as sender:
            for record in SAMPLE[3 + at :: 4]:
                sender.send(deployment.topics.articles, encoded(record), partition=at)
            sender.flush()
    deployment.send(
        REGISTRY + encoded(SAMPLE[0]),
        encoded({"schema": {"type": "struct", "fields": []}, "payload": SAMPLE[1]}),
        encoded({"schema": {"type": "string"}, "payload": json.dumps(SAMPLE[2])}),
        REGISTRY + b"\x02a\x0aFerry",
    )
    deployment.start()
    deployment.settle(SAMPLE, dead_letters=1)
    assert "Avro or Protobuf, with schema 7" in deployment.loom.refused()[0].reason


def test_only_committed_transactions_are_stored_and_the_lag_reaches_zero(deployment):
    worker, topic = deployment.start(stuck_seconds=60), deployment.topics.articles
    with producer(deployment, transactional_id=topic) as sender:
        sender.init_transactions()

        def begin(records):
            sender.begin_transaction()
            for record in records:
                sender.send(topic, encoded(record), partition=0)
            sender.flush()

        for start in range(0, 30, 10):
            begin(SAMPLE[start : start + 10])
            sender.commit_transaction()
            begin({"id": f"aborted {at}", "title": "Never mind"} for at in range(2000))
            sender.abort_transaction()
        begin(SAMPLE[30:])
        deployment.settle(SAMPLE[:30])
        sender.commit_transaction()
    deployment.settle(SAMPLE)
    assert worker.get("/healthz") == (200, "ok\n")


def test_an_aborted_transaction_follows_offset_0_and_five_transactions_come_between_two_commits(deployment):
    topic = deployment.topics.articles
    deployment.send(encoded(SAMPLE[0]), partition=0)
    with producer(deployment, transactional_id=topic) as sender:
        sender.init_transactions()

        def transact(records, end, partition):
            sender.begin_transaction()
            for record in records:
                sender.send(topic, encoded(record), partition=partition)
            sender.flush()
            end()

        transact([{"id": "aborted", "title": "Never mind"}] * 3, sender.abort_transaction, 0)
        transact(SAMPLE[1:3], sender.commit_transaction, 0)
        for start in range(3, 13, 2):
            transact(SAMPLE[start : start + 2], sender.commit_transaction, 1)
    deployment.start()
    deployment.settle(SAMPLE[:13])


def test_a_header_key_that_is_not_utf8_blocks_nothing(deployment):
    class Latin1(str):
        def encode(self, *_):
            return super().encode("latin-1")

    for partition, codec in enumerate((None, "gzip")):
        with producer(deployment, compression_type=codec, linger_ms=1000) as sender:
            for at, record in enumerate(SAMPLE[partition::2]):
                headers = [(Latin1("clé"), b"1")] if at == 3 else []
                sender.send(deployment.topics.articles, encoded(record), headers=headers, partition=partition)
            sender.flush()
    deployment.start()
    deployment.settle(SAMPLE)


def test_a_worker_that_cannot_read_turns_red_and_says_why(deployment):
    with producer(deployment, compression_type="zstd") as sender:
        sender.send(deployment.topics.articles, encoded(SAMPLE[0])).get(30)
    worker = deployment.start("--role", "profile", fault="no-zstd", stuck_seconds=2)
    wait_for(lambda: worker.logged("will rejoin"))
    wait_for(lambda: "has waited unread" in worker.get("/healthz")[1])
    status, said = worker.get("/healthz")
    assert (status, "zstd" in said) == (503, True)


@pytest.mark.parametrize(
    ("value", "named"),
    [(b"Obj\x01\x04", "Avro"), (b"\xc3\x01abcdefgh\x02", "Avro"), (REGISTRY + b"\0\x0a\x05Ferry", "Protobuf")],
)
def test_binary_formats_are_refused_by_name(value, named):
    with pytest.raises(UnreadableError, match=named):
        unwrapped(value)


def test_connect_counts_a_date_in_days_and_an_article_may_have_a_payload_of_its_own():
    schema = {"fields": [{"field": "date", "type": "int32", "name": "org.apache.kafka.connect.data.Date"}]}
    assert json.loads(unwrapped(encoded({"schema": schema, "payload": {"date": 20089}}))) == {"date": "2025-01-01"}
    own = encoded({"title": "Rocket lifts off", "payload": "a satellite"})
    assert unwrapped(own) == own
