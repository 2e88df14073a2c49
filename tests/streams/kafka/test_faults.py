"""Each test is named for what fails. `settle` then checks that nothing was lost, doubled or skipped."""

import base64
import json
import os
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from kafka import KafkaProducer, TopicPartition

from benchmarks.servers import free_port
from newsloom import Newsloom, NewsloomError
from storage import changes
from storage.database import Database
from streams.kafka.brokers import Brokers, Outgoing
from streams.kafka.connecting import BrokersUnavailableError
from streams.settings import Settings
from streams.sources.records import MAX_RECORD_BYTES
from tests.support import SAMPLE, run, wait_for, write_jsonl

RECORDS = [record | {"id": f"{record['id']}.{copy}"} for copy in range(4) for record in SAMPLE]


@pytest.mark.parametrize("fault", ["killed-before-commit", "killed-before-acknowledgement"])
def test_a_worker_is_killed(deployment, fault):
    deployment.loom.publish(RECORDS)
    assert deployment.start(fault=fault).wait(120) == -signal.SIGKILL
    assert 0 < deployment.stored() < len(RECORDS)
    deployment.start()
    deployment.settle(RECORDS)


@pytest.mark.skipif((os.cpu_count() or 1) == 1, reason="one core gets no second process")
def test_the_second_process_of_a_worker_is_killed(deployment):
    def names_counted():
        with closing(Database(deployment.db)) as database, database.reading() as connection:
            return changes.cursor(connection, "entities") == changes.last_seq(connection)

    def backlog_shows():
        with suppress(NewsloomError):  # a new broker takes a moment to answer for a group
            return any(deployment.loom.lag().values())

    deployment.loom.publish(RECORDS)
    wait_for(backlog_shows)  # which is what starts the second process
    worker = deployment.start()
    deployment.settle(RECORDS)
    wait_for(names_counted)
    os.kill(int(subprocess.check_output(["pgrep", "-P", str(worker.pid), "-f", "LokyProcess"])), signal.SIGKILL)
    deployment.loom.publish(SAMPLE)
    deployment.settle([*RECORDS, *SAMPLE])
    wait_for(names_counted)
    assert deployment.loom.entities().items


def test_a_worker_is_terminated_and_finishes_its_batch(deployment):
    deployment.loom.publish(RECORDS)
    worker = deployment.start(fault="terminated-in-transaction")
    assert worker.wait(120) == 0
    entries = [json.loads(line) for line in worker.log.read_text().splitlines()]
    messages = [entry["message"] for entry in entries]
    assert [each for each in messages[messages.index("fault") :] if each.startswith("sto")] == [
        "stored a batch",
        "stopped",
    ]
    assert deployment.stored() == sum(entry.get("new", 0) for entry in entries)
    deployment.start()
    deployment.settle(RECORDS)


def test_a_worker_joins_and_another_leaves_mid_stream(deployment):
    published = []

    def publish_until(condition):
        def step():
            batch = [SAMPLE[at % len(SAMPLE)] | {"id": str(at)} for at in range(len(published), len(published) + 10)]
            published.extend(batch)
            deployment.loom.publish(batch, rate=40)
            return condition()

        wait_for(step)

    first = deployment.start()
    publish_until(deployment.stored)
    second = deployment.start()
    publish_until(lambda: second.logged("stored a batch"))
    first.terminate()
    publish_until(lambda: first.poll() == 0)
    deployment.settle(published)


@pytest.mark.parametrize("fault", ["paused-in-transaction", "paused-before-transaction"])
def test_a_worker_is_paused_past_its_session_and_resumed(deployment, fault):
    deployment.loom.publish(RECORDS)
    stalled = deployment.start(fault=fault)
    wait_for(lambda: stalled.logged('"fault"'))
    successor = deployment.start()
    deployment.settle(RECORDS)
    assert successor.logged("ended a stalled") == (fault == "paused-in-transaction")

    stalled.send_signal(signal.SIGCONT)
    wait_for(lambda: len(deployment.members()) == 2)
    refusal = "cannot use the database" if fault == "paused-in-transaction" else "not now the owner"
    after = stalled.log.read_text().partition('"fault"')[2]
    assert refusal in after.partition("stored a batch")[0]
    deployment.loom.publish(SAMPLE)
    deployment.settle(RECORDS + SAMPLE)


@pytest.mark.parametrize("server", ["postgres", "kafka"])
def test_a_server_is_restarted(deployment, server, postgres, request):
    server = request.getfixturevalue(server)
    worker = deployment.start(stuck_seconds=3, batch_size=2)
    deployment.loom.publish(RECORDS)
    wait_for(deployment.stored)
    server.stop()
    try:
        wait_for(lambda: worker.get("/healthz")[0] == 503)
        wait_for(lambda: worker.logged("will retry"))
        if server is postgres:
            deployment.loom.publish(SAMPLE)
            wait_for(lambda: len(SAMPLE) < worker.metric("lag_messages") == sum(deployment.brokers.lag().values()), 30)
    finally:
        server.start()
    wait_for(lambda: deployment.stored() >= len(RECORDS))
    deployment.loom.publish(SAMPLE)
    deployment.settle(RECORDS + SAMPLE)
    wait_for(lambda: worker.get("/healthz") == (200, "ok\n"))


def test_the_brokers_are_away_while_a_folder_is_published(deployment, kafka, tmp_path):
    (inbox := tmp_path / "inbox").mkdir()
    write_jsonl(inbox / "first.jsonl", SAMPLE[:9])
    stop, reports = threading.Event(), []
    with Newsloom(**deployment.settings, poll_seconds=0.1) as loom, ThreadPoolExecutor() as pool:
        watching = pool.submit(loom.publish, inbox, watch=stop, progress=reports.append)
        try:
            wait_for(lambda: reports and reports[-1].published == 9)
            kafka.stop()
            try:
                write_jsonl(inbox / "second.jsonl", SAMPLE[9:])
                wait_for(lambda: any("will try again" in note for note in reports[-1].notes) or watching.done())
            finally:
                kafka.start()
            wait_for(lambda: reports[-1].published == len(SAMPLE) or watching.done())
        finally:
            stop.set()
    assert watching.result().published == len(SAMPLE)
    deployment.start()
    deployment.settle(SAMPLE)


def test_the_whole_topic_is_replayed(deployment):
    revised = RECORDS[0] | {"text": RECORDS[0]["text"] + " Revised."}
    deployment.loom.publish(RECORDS, revised)
    first = deployment.start()
    deployment.settle(RECORDS)
    before = list(deployment.loom.export()), deployment.loom.status()
    assert revised["text"] in [record["text"] for record in before[0]]
    first.terminate()
    first.wait(60)
    second = deployment.start(group="from-the-start")
    wait_for(lambda: second.logged("stored a batch") and second.metric("articles_total") == 2 * (len(RECORDS) + 1))
    assert (list(deployment.loom.export()), deployment.loom.status()) == before


def test_garbage_empty_and_oversized_messages_arrive(deployment):
    bad = [b"\xff\0junk", b"", b"[1, 2]", b'{"id": 1}', json.dumps({"text": "x" * MAX_RECORD_BYTES}).encode()]
    large = SAMPLE[0] | {"id": "large", "text": "Tugs arrived. " * 200_000}
    deployment.send(*bad, partition=0)
    deployment.send(None, key=b"tombstone", partition=0)
    deployment.send(b"junk", topic=deployment.topics.profiles, partition=1)
    deployment.send(*(json.dumps(record).encode() for record in [large, *SAMPLE]), partition=0)
    deployment.start()
    deployment.settle([large, *SAMPLE], dead_letters=7)
    letters = {letter["origin"]: letter for letter in deployment.read(deployment.topics.dead_letters)}
    reasons = ["not UTF-8", "empty", "expected an object", "neither a title", "limit of 8 MiB", "empty"]
    for offset, reason in enumerate(reasons):
        assert reason in letters[f"{deployment.topics.articles}[0]@{offset}"]["reason"]
    assert base64.b64decode(letters[f"{deployment.topics.articles}[0]@0"]["content"]) == bad[0]


def test_the_operators_topics_have_one_partition_and_kafkas_default_size_limit(deployment):
    with deployment.admin() as admin:
        admin.create_topics({topic: {"num_partitions": 1} for topic in deployment.topics}, wait_for_metadata=True)
    large = SAMPLE[0] | {"id": "large", "text": "Tugs arrived. " * 121_000}
    report = deployment.loom.publish(RECORDS[:7], large, RECORDS[7:70])
    assert (report.published, report.refused) == (70, 1)
    # Compressed, it fits the articles topic, and it is the profiles topic that refuses it.
    options = {"compression_type": "gzip", "max_request_size": 2**22}
    with closing(KafkaProducer(bootstrap_servers=deployment.settings["brokers"], **options)) as sender:
        for record in [*RECORDS[70:77], large, *RECORDS[77:]]:
            sender.send(deployment.topics.articles, json.dumps(record).encode())
        sender.flush()
    deployment.start()
    deployment.settle(RECORDS, dead_letters=2)
    assert all("max.message.bytes" in refusal.reason for refusal in deployment.loom.refused())


def test_a_producer_reuses_ids_for_unrelated_news(deployment):
    old = SAMPLE[:10]
    new = [
        {"id": each["id"], "title": f"Orchid {at} blooms", "text": "Gardeners queue."} for at, each in enumerate(old)
    ]

    def titles():
        return {record["title"] for record in deployment.loom.export()}

    deployment.loom.publish(old)
    deployment.start(batch_size=1)
    deployment.settle(old)
    deployment.loom.publish(new)
    wait_for(lambda: deployment.loom.status().refused == 10)
    deployment.settle(old, dead_letters=10)
    assert titles() == {record["title"] for record in old}
    letters = deployment.read(deployment.topics.dead_letters)
    assert {json.loads(base64.b64decode(each["content"]))["title"] for each in letters} == {r["title"] for r in new}
    deployment.loom.publish(new, replace=True)
    wait_for(lambda: titles() == {record["title"] for record in new})


def test_retention_removes_records_that_were_never_read(deployment):
    deployment.send(*(json.dumps(record).encode() for record in SAMPLE), partition=0)
    with deployment.admin() as admin:
        admin.delete_records({TopicPartition(deployment.topics.articles, 0): 12})
    worker = deployment.start()
    deployment.settle(SAMPLE[12:], dead_letters=1)
    assert worker.metric("expired_messages_total") == 12
    assert worker.logged("records expired unread")
    said = " ".join(run("status", env=deployment.environment()).stdout.split())
    assert f"up to 12 records before they were read ({deployment.topics.articles}[0]@0-11)" in said


@pytest.mark.slow
def test_failing_to_reach_the_brokers_leaks_no_file_and_no_thread(caplog):
    caplog.set_level("CRITICAL", "kafka")  # a captured error would keep its socket alive
    brokers = Brokers(Settings(brokers=f"127.0.0.1:{free_port()}"), timeout=0.05)

    def held_after(rounds):
        for attempt in rounds * (brokers.owners, lambda: brokers.send([Outgoing("topic", b"")])):
            with pytest.raises(BrokersUnavailableError):
                attempt()
        return len(os.listdir("/dev/fd")), threading.active_count()  # noqa: PTH208

    before, after = held_after(1), held_after(8)
    assert after[0] <= before[0] + 2 and after[1] <= before[1]
