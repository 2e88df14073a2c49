"""The pipeline's promises, on SQLite and on Postgres."""

import lzma
import os
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from pathlib import Path

import pytest

from matcher.metrics import b_cubed
from newsloom import Newsloom, NewsloomError
from storage import changes as log
from tests.forked import Forked
from tests.invariants import check
from tests.support import SAMPLE, exported, groups, of_event, wait_for

FERRY, COPY, SECOND, THIRD = of_event("ferry-aground")
STRIKE = of_event("strike-begins")[0]


def counts(report):
    return report.new, report.repeated, report.updated, report.refused


@pytest.mark.both_databases
def test_the_sample_falls_into_its_events_and_stories(db, loom):
    assert counts(loom.ingest(SAMPLE)) == (len(SAMPLE), 0, 0, 0)
    found = list(loom.export())
    for level in ("event", "story"):
        assert b_cubed([each[level] for each in found], [each[f"{level}_id"] for each in found]).f1 > 0.93
    story_of = {each["event"]: each["story_id"] for each in found}
    for a, b in (("fire-dunmarrow", "fire-kelsworth"), ("crash-baihe", "crash-jinsha"), ("orvane", "pellin")):
        assert story_of[a] != story_of[b]
    assert sum(each["duplicate_of"] is not None for each in found) == 6
    check(db)


def test_labels_in_the_records_are_not_read(loom, tmp_path):
    loom.ingest(SAMPLE)
    with Newsloom(tmp_path / "other.db") as other:
        other.ingest(record | {"event": "x", "story": "x"} for record in SAMPLE)
        assert groups(other.export(), "event_id") == groups(loom.export(), "event_id")


@pytest.mark.both_databases
def test_taking_articles_twice_changes_nothing(loom):
    records = [*SAMPLE, {"title": "No id, no link"}, {"title": "No id", "url": "https://news.example/x"}, {"id": 1}]
    loom.ingest(records)
    before = loom.status(), list(loom.export())
    assert counts(loom.ingest(records)) == (0, len(records) - 1, 0, 1)
    assert counts(loom.ingest(before[1])) == (0, len(records) - 1, 0, 0)
    assert (loom.status(), list(loom.export())) == before


@pytest.mark.both_databases
def test_an_update_keeps_its_place_and_a_replay_does_not_revert_it(db, loom):
    loom.ingest(FERRY, SECOND)
    before = exported(loom)[FERRY["id"]]
    revised = FERRY | {"title": "Ferry Marlin Star aground: all safe", "published_at": "2025-03-02T23:00:00Z"}
    assert counts(loom.ingest(revised, FERRY)) == (0, 1, 1, 0)
    assert exported(loom)[FERRY["id"]] == before | revised
    assert loom.stories().items[0].first_at.day == 2
    check(db)


@pytest.mark.both_databases
def test_two_versions_in_one_batch(loom):
    revised = FERRY | {"text": FERRY["text"] + " Divers are inspecting the hull."}
    assert counts(loom.ingest(FERRY, revised, FERRY)) == (1, 1, 1, 0)
    assert [record["text"] for record in loom.export()] == [revised["text"]]


def test_an_article_replaced_by_an_unrelated_one_moves_and_its_repost_takes_over(db, loom):
    loom.ingest(FERRY, COPY, STRIKE)
    before = exported(loom)
    loom.ingest(of_event("strike-begins")[1] | {"id": FERRY["id"]})
    after = exported(loom)
    assert after[FERRY["id"]]["event_id"] == after[STRIKE["id"]]["event_id"]
    assert (after[COPY["id"]]["event_id"], after[COPY["id"]]["duplicate_of"]) == (before[FERRY["id"]]["event_id"], None)
    check(db)


@pytest.mark.both_databases
def test_the_id_of_an_emptied_story_never_comes_to_mean_another(loom):
    loom.ingest(FERRY)
    story = loom.stories().items[0].id
    loom.ingest(of_event("tea")[0] | {"id": FERRY["id"]})
    assert loom.timeline(story).events == []
    assert [each.id != story for each in loom.stories()] == [True]


@pytest.mark.both_databases
def test_colliding_ids_stop_the_ingestion_until_told_what_they_mean(db, loom):
    first, second = ([record | {"id": at} for at, record in enumerate(part)] for part in (SAMPLE[:9], SAMPLE[-9:]))
    loom.ingest(first)
    before = list(loom.export())
    with pytest.raises(NewsloomError, match="--namespace"):
        loom.ingest(second)
    assert list(loom.export()) == before
    with Newsloom(db, namespace="other") as other:
        assert other.ingest(second).new == 9
    assert loom.ingest(second, replace=True).updated == 9
    check(db)


@pytest.mark.both_databases
@pytest.mark.slow
def test_a_new_process_and_another_writer_carry_on_alike(db, tmp_path):
    batches = [SAMPLE[start : start + 4] for start in range(0, len(SAMPLE), 4)]
    with Newsloom(tmp_path / "alone.db") as alone, Newsloom(db) as first, Newsloom(db) as second:
        for at, batch in enumerate(batches):
            alone.ingest(batch)
            with Newsloom(db) as fresh:
                (first, second, first, fresh)[at % 4].ingest(batch)
        for field in ("event_id", "story_id"):
            assert groups(first.export(), field) == groups(alone.export(), field)


@pytest.mark.both_databases
def test_concurrent_writers_store_each_article_once(db):
    def write(seed):
        with Newsloom(db, batch_size=3) as loom:
            return loom.ingest(random.Random(seed).sample(SAMPLE, len(SAMPLE))).new

    with ThreadPoolExecutor(3) as pool:
        assert sum(pool.map(write, range(3))) == len(SAMPLE)
    assert len(check(db)) == len(SAMPLE)


@pytest.mark.both_databases
def test_a_failure_just_before_the_commit_leaves_nothing_behind(db, loom, monkeypatch):
    loom.ingest(FERRY)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(log, "append", lambda *_: 1 / 0)
        loom.ingest(SECOND, STRIKE)
    assert len(check(db)) == 1
    assert loom.ingest(THIRD, SECOND).new == 2
    assert [story.article_count for story in loom.stories()] == [3]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.both_databases
@pytest.mark.slow
def test_any_mix_of_arrivals_and_updates_keeps_the_invariants(db, seed):
    rng = random.Random(seed)
    with Newsloom(db, event_breadth=3) as first, Newsloom(db, story_breadth=3) as second:
        for _ in range(25):
            batch = [rng.choice(SAMPLE) | {"id": rng.randrange(30), "note": rng.random()} for _ in range(5)]
            batch[0].pop("published_at")
            rng.choice([first, second]).ingest(batch, replace=True)
            assert check(db)


@pytest.mark.both_databases
def test_odd_text_comes_back_as_it_went_in(loom):
    record = {"id": "'; --", "title": "NUL \0 and \ud800", "text": "a\u2028b %s", "source": "\0", "more": {"x": [1.5]}}
    loom.ingest(record)
    (found,) = loom.export()
    assert {name: found[name] for name in record} == record


@pytest.fixture(scope="module")
def unbroken(corpus_file, tmp_path_factory):
    """A file that is long enough to cross an IDF snapshot and to cause merges, and what one run makes of it."""
    file = tmp_path_factory.mktemp("unbroken") / "news.jsonl"
    with lzma.open(corpus_file("zh-timelines", "test")) as lines:
        file.write_bytes(b"".join(islice(lines, 1536)))
    with Newsloom(file.with_suffix(".db")) as loom:
        loom.ingest(file)
        return file, exported(loom)


@pytest.mark.both_databases
def test_killed_and_run_again_gives_the_clusters_of_an_unbroken_run(db, loom, unbroken):
    file, expected = unbroken
    total = len(expected)

    def stored():
        with suppress(NewsloomError):
            return loom.status().articles
        return 0

    for moment in (200, 1024):
        process = Forked(["ingest", str(file), "--db", db], dict(os.environ), Path("ingest.log"))
        wait_for(lambda moment=moment, process=process: process.poll() is not None or stored() > moment)
        process.kill()
        process.wait()
        assert moment < len(check(db)) < total
    loom.ingest(file)
    rows, found = check(db), exported(loom)
    assert len(rows) == len(found) == total
    assert {row.snapshot for row in rows} == {0, 1024}
    for field in ("event_id", "story_id"):
        assert b_cubed([expected[key][field] for key in found], [each[field] for each in found.values()]).f1 >= 0.99
