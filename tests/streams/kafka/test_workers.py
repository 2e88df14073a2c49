import json

import pytest

from benchmarks.servers import free_port
from streams.kafka.brokers import partition_for
from streams.kafka.monitoring import Health
from tests.support import SAMPLE, SAMPLE_FILE, of_event, run, wait_for


def test_publish_worker_and_status_as_a_user_runs_them(deployment, tmp_path):
    (tmp_path / "bad.jsonl").write_text("{oops\n")
    result = run("publish", SAMPLE_FILE, "bad.jsonl", "--namespace", "desk", env=deployment.environment())
    assert (result.returncode, result.stdout) == (3, f"{len(SAMPLE)} published, 1 refused\n")
    deployment.loom.migrate()
    wait_for(lambda: run("status", env=deployment.environment()).returncode == 0)  # a new broker has no coordinator yet
    assert (
        f"{deployment.topics.articles}: {len(SAMPLE)} messages waiting"
        in run("status", env=deployment.environment()).stdout
    )
    worker = deployment.start()
    deployment.settle(SAMPLE, dead_letters=1)
    assert (
        json.loads(run("status", "--json", env=deployment.environment()).stdout)["lag"][deployment.topics.articles] == 0
    )
    placed = [change for change in deployment.read(deployment.topics.changes) if change["kind"] == "article.placed"]
    assert {(change["namespace"], change["article_id"]) for change in placed} == {("desk", r["id"]) for r in SAMPLE}
    assert worker.metric('articles_total{outcome="new"}') == len(SAMPLE)
    assert worker.metric('index_entries{index="articles"') == len(SAMPLE) - deployment.loom.status().reposts
    for stage in ("profile", "retrieve", "score", "place", "store"):
        assert worker.metric(f'stage_seconds_total{{stage="{stage}"}}') > 0
    assert "newsloom_lag_messages{" in worker.get("/metrics")[1]
    assert wait_for(lambda: deployment.loom.stories(entity="Velmouth").items)


def test_two_reports_that_reach_different_workers_end_in_one_event(deployment):
    workers = deployment.start(), deployment.start()
    deployment.brokers.create_topics()
    wait_for(lambda: len(deployment.members()) == 2)
    partitions = {
        name: partition for partition, name in deployment.brokers.owners()[deployment.topics.articles].items()
    }
    reports = of_event("strike-ends")
    for report, partition in zip(reports, partitions.values(), strict=True):
        deployment.send(json.dumps(report).encode(), partition=partition)
    deployment.settle(reports)
    assert [worker.metric('messages_total{stage="profile"}') for worker in workers] == [1, 1]
    assert deployment.loom.status().events == 1


def test_languages_are_spread_over_the_partitions():
    assert len({partition_for(language) % 12 for language in ("zh", "en", "fr", "pl", "ru", "de", "es", "ja")}) == 8
    assert len({partition_for(language) % 12 for language in ("fi", "sv", "th", "uk", "tr", "nl", "cs", "he")}) > 3


@pytest.mark.parametrize(
    ("given", "status", "message"), [(False, 2, "no brokers are set"), (True, 1, "cannot use Kafka")]
)
@pytest.mark.slow
def test_publishing_without_a_broker_is_one_clear_line(given, status, message):
    result = run("publish", SAMPLE_FILE, *(["--brokers", f"127.0.0.1:{free_port()}"] if given else []))
    assert (result.returncode, result.stderr.count("\n"), message in result.stderr) == (status, 1, True)


def test_messages_left_unread_make_a_worker_unhealthy_and_idleness_does_not():
    health = Health(stuck_seconds=0)
    health.note_waiting("articles", False)
    assert health.problems() == []
    health.note_waiting("articles", True)
    assert "articles has waited unread" in health.problems()[0]
    health.note_progress("articles")
    assert health.problems() == []
