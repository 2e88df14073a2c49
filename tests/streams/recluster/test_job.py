"""The nightly job's promises, on SQLite and on Postgres."""

import random
import subprocess
from contextlib import closing

import pytest

from newsloom import BadQueryError, ConflictError, Newsloom
from storage.database import Database
from streams.recluster import apply, steps
from tests.invariants import check
from tests.support import COMMAND, SAMPLE, corpus_file, groups, of_event, places, run, wait_for

FERRY, COPY, SECOND, THIRD = of_event("ferry-aground")


def ingest_badly(db, records, breadth):
    with Newsloom(db, event_breadth=breadth, story_breadth=breadth) as loom:
        loom.ingest(records)


def partition(loom):
    return groups(loom.export(), "event_id"), groups(loom.export(), "story_id")


@pytest.fixture(scope="module")
def right(tmp_path_factory):
    with Newsloom(tmp_path_factory.mktemp("right") / "news.db") as loom:
        loom.ingest(SAMPLE)
        loom.recluster(all=True)
        return partition(loom)


@pytest.mark.parametrize("breadth", [-10, 10])
@pytest.mark.parametrize("work", [1, 1500])
def test_it_repairs_keeps_ids_and_then_changes_nothing(db, loom, right, breadth, work, monkeypatch):
    monkeypatch.setattr(steps, "_WORK_PER_TRANSACTION", work)
    ingest_badly(db, SAMPLE, breadth)
    before, old = places(loom), partition(loom)
    report = loom.recluster(all=True, force=True)
    assert partition(loom) == right != old
    assert report.event_merges if breadth < 0 else report.event_splits
    after = places(loom)
    assert report.moved == sum(before[each] != after[each] for each in before)
    for at, resolve in enumerate((loom.event, loom.story)):
        for group in old[at]:
            heir, now = resolve(before[min(group)][at]).id, [after[each][at] for each in group]
            assert now.count(heir) == max(map(now.count, now))
            assert group not in right[at] or heir == before[min(group)][at]
    check(db)
    last_change, again = loom.last_change(), loom.recluster(all=True)
    assert (again.moved, loom.last_change()) == (0, last_change)
    assert again.pairs_reused > 10 * again.pairs_scored
    assert [(each.state, each.moved) for each in loom.status().runs] == [("done", 0), ("done", report.moved)]
    moved = next(each for each in before if before[each][0] != after[each][0] and not after[each][2])
    assert loom.explain(moved).decision in ("reclustered", "new_story")


def test_the_order_of_arrival_does_not_matter(loom, right):
    loom.ingest(random.Random(1).sample(SAMPLE, len(SAMPLE)))
    loom.recluster(all=True)
    assert partition(loom) == right


def test_a_dry_run_and_a_run_that_would_move_too_much_change_nothing(db, loom):
    ingest_badly(db, SAMPLE, -10)
    before = places(loom), loom.last_change()
    shown = run("recluster", "--all", "--dry-run", "--db", db)
    assert "would move" in shown.stdout and "joins" in shown.stdout and "Marlin Star" in shown.stdout
    stopped = run("recluster", "--all", "--max-moved-share", 0.2, "--db", db)
    assert (stopped.returncode, "--force" in stopped.stderr) == (1, True)
    assert (places(loom), loom.last_change()) == before
    assert "stopped" in run("status", "--db", db).stdout
    with pytest.raises(BadQueryError):
        loom.recluster(all=True, since="2025-01-01")


def test_the_default_window_is_the_last_week_and_stories_that_reach_out_stay_whole(db, loom):
    ingest_badly(db, SAMPLE, 10)
    recent = {record["id"] for record in SAMPLE if record["published_at"] >= "2025-03-23"}
    before, report = partition(loom), loom.recluster(force=True)
    assert (str(report.since.date()), report.articles <= len(recent)) == ("2025-03-23", True)
    report = loom.recluster(since="2025-03-10", until="2025-03-20", force=True)
    inside = {record["id"] for record in SAMPLE if "2025-03-10" <= record["published_at"] < "2025-03-21"}
    assert report.moved and any(group & inside and group - inside for group in before[1])
    for old, new in zip(before, partition(loom), strict=True):
        assert all(any(group <= other for other in new) for group in old if group - inside - recent)
    assert loom.recluster(since="2025-03-10", until="2025-03-20").moved == 0
    check(db)


def meanwhile(monkeypatch, action):
    """Runs the action once, after the job has computed and before it writes."""
    store, actions = apply.Applier.store, [action]
    monkeypatch.setattr(apply.Applier, "store", lambda *given: (actions and actions.pop()(), store(*given)))


def test_what_arrives_meanwhile_is_kept_and_writers_need_no_restart(db, loom, monkeypatch):
    ingest_badly(db, [FERRY, SECOND], -10)
    with Newsloom(db) as worker:
        meanwhile(monkeypatch, lambda: worker.ingest(SECOND | {"id": "copy"}))
        loom.recluster()
        worker.ingest(THIRD)
    assert [(story.event_count, story.article_count) for story in loom.stories()] == [(1, 4)]
    check(db)


def test_a_correction_made_meanwhile_is_not_undone(db, loom, monkeypatch):
    ingest_badly(db, [FERRY, SECOND, *of_event("strike-begins")], -10)
    strike = of_event("strike-begins")[0]["id"]
    meanwhile(monkeypatch, lambda: loom.move_article(SECOND["id"], loom.article(strike).event_id))
    assert loom.recluster(all=True).deferred
    assert loom.article(SECOND["id"]).event_id == loom.article(strike).event_id != loom.article(FERRY["id"]).event_id
    check(db)


def test_a_failure_between_any_two_transactions_leaves_a_valid_state(db, loom, right, monkeypatch):
    ingest_badly(db, SAMPLE, 10)
    monkeypatch.setattr(steps, "_WORK_PER_TRANSACTION", 1)

    def fail_after_one(message):
        if "applied 1 of" in message:
            raise KeyboardInterrupt

    failures = 0
    while True:
        try:
            loom.recluster(all=True, force=True, progress=fail_after_one)
            break
        except KeyboardInterrupt:
            failures += 1
            check(db)
    assert failures > 3 and partition(loom) == right


def test_two_cannot_run_at_once_and_a_killed_one_is_shown_and_harmless(db, loom):
    loom.ingest(corpus_file("en-stories", "test"))
    with subprocess.Popen([*COMMAND, "recluster", "--all", "--db", db]) as process:
        wait_for(lambda: loom.status().runs)
        with pytest.raises(ConflictError, match="another recluster"), closing(Database(db)) as other, other.sole_job():
            pass
        assert loom.status().runs[0].state == "running"
        process.kill()
    wait_for(lambda: loom.status().runs[0].state == "interrupted")
    assert loom.recluster(all=True).moved
    assert [each.state for each in loom.status().runs] == ["done", "interrupted"]
    check(db)


def test_after_a_change_of_dictionary_it_profiles_and_scores_again(db, loom, tmp_path):
    loom.ingest(SAMPLE)
    (tmp_path / "words.txt").write_text("青岚县地震 100 nz\n", "utf-8")
    chinese = of_event("crash-baihe")[1]["id"]
    with Newsloom(db, dictionary=tmp_path / "words.txt") as upgraded:
        assert upgraded.recluster(all=True, dry_run=True).reprofiled == len(SAMPLE)
        assert "+" not in loom.explain(chinese).model
        first, second = upgraded.recluster(all=True), upgraded.recluster(all=True)
    assert (first.reprofiled, first.pairs_reused, second.reprofiled, second.moved) == (len(SAMPLE), 0, 0, 0)
    assert "+" in loom.explain(chinese).model
    check(db)
