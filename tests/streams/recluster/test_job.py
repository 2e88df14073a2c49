"""The nightly job's promises, on SQLite and on Postgres."""

import random
import subprocess
from contextlib import closing

import pytest

from matcher.text.recent import RecentCounts
from newsloom import BadQueryError, ConflictError, Newsloom
from storage import window as stored
from storage.database import Database
from streams.models import Models
from streams.mover import Mover
from streams.recluster import apply, parts, spool
from streams.recluster import plan as steps
from streams.recluster import window as active
from streams.settings import Settings
from streams.transaction import Writer
from tests.invariants import check
from tests.support import COMMAND, SAMPLE, command, groups, of_event, places, run, wait_for

FERRY, COPY, SECOND, THIRD = of_event("ferry-aground")
RECENT = {record["id"] for record in SAMPLE if record["published_at"] >= "2025-03-23T13"}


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
@pytest.mark.both_databases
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


def test_the_report_gives_titles_or_keeps_quiet():
    ingest_badly("news.db", [FERRY, SECOND], -10)
    assert command("recluster", "--all", "--dry-run", "--quiet", "--db", "news.db") == ""
    shown = command("recluster", "--all", "--db", "news.db")
    assert f"{SECOND['title']}  story 2" in shown and f"joins {FERRY['title']}  story 1" in shown


def test_the_order_of_arrival_does_not_matter(loom, right):
    loom.ingest(random.Random(1).sample(SAMPLE, len(SAMPLE)))
    loom.recluster(all=True)
    assert partition(loom) == right


@pytest.mark.slow
def test_a_dry_run_and_a_run_that_would_move_too_much_change_nothing(db, loom):
    ingest_badly(db, SAMPLE, -10)
    before = places(loom), loom.last_change()
    shown = command("recluster", "--all", "--dry-run", "--db", db)
    assert "would move" in shown and "joins" in shown and "Marlin Star" in shown
    stopped = run("recluster", "--all", "--max-moved-share", 0.2, "--db", db)
    assert (stopped.returncode, "--force" in stopped.stderr) == (1, True)
    assert (places(loom), loom.last_change()) == before
    assert "stopped" in command("status", "--db", db)
    with pytest.raises(BadQueryError):
        loom.recluster(all=True, since="2025-01-01")


@pytest.mark.both_databases
def test_stories_that_reach_out_of_a_given_window_stay_whole(db, loom):
    ingest_badly(db, SAMPLE, 10)
    before, report = partition(loom), loom.recluster(since="2025-03-10", until="2025-03-20", force=True)
    inside = {record["id"] for record in SAMPLE if "2025-03-10" <= record["published_at"] < "2025-03-21"}
    assert report.moved and not report.older and any(group & inside and group - inside for group in before[1])
    for old, new in zip(before, partition(loom), strict=True):
        assert all(any(group <= other for other in new) for group in old if group - inside)
    assert loom.recluster(since="2025-03-10", until="2025-03-20").moved == 0
    check(db)


def with_recent(clusters):
    return {group for group in clusters if group & RECENT}


def changes_nothing(loom, first):
    last_change, again = loom.last_change(), loom.recluster()
    return (again.articles, again.moved, loom.last_change()) == (first.articles, 0, last_change)


def test_the_default_window_splits_the_stories_of_the_last_week_whatever_their_age(db, loom, right):
    ingest_badly(db, SAMPLE, 10)
    old, report = partition(loom), loom.recluster(force=True)
    assert (str(report.since.date()), report.articles - report.older) == ("2025-03-23", len(RECENT))
    events, stories = partition(loom)
    assert with_recent(stories) == with_recent(right[1]) != with_recent(old[1])
    active_articles = set().union(*with_recent(stories))
    assert {group for group in right[0] if group <= active_articles} <= events
    assert changes_nothing(loom, report) and changes_nothing(loom, report)
    check(db)


@pytest.mark.both_databases
def test_the_default_window_takes_in_the_older_stories_that_it_links_to(db, loom):
    ferry = [*of_event("ferry-aground"), *of_event("ferry-inquiry")]
    ingest_badly(db, SAMPLE, -10)
    report = loom.recluster(force=True)
    assert len({loom.article(each["id"]).story_id for each in ferry}) == 1
    assert groups(of_event("ferry-aground"), "event") <= partition(loom)[0]
    assert report.older and changes_nothing(loom, report)


@pytest.mark.both_databases
def test_the_default_window_is_chosen_again_after_an_arrival_or_a_given_window(db, loom):
    ingest_badly(db, SAMPLE, 10)
    mixed = with_recent(partition(loom)[1])
    assert not loom.recluster(since="2025-03-23", force=True).older
    assert all(any(group <= other for other in partition(loom)[1]) for group in mixed if group - RECENT)
    first = loom.recluster(force=True)
    assert first.story_splits and f"with {first.older} from before" in command("recluster", "--dry-run", "--db", db)
    loom.ingest(SAMPLE[-1] | {"id": "copy"}, of_event("tea")[0] | {"id": "another copy"})
    assert 0 < loom.recluster().older < first.older


def test_the_default_window_moves_on_in_a_language_where_nothing_arrives(db, loom):
    loom.ingest(FERRY, SECOND, of_event("ferry-refloated")[0], of_event("ferry-inquiry")[0])
    loom.ingest(of_event("ferry-refloated")[1] | {"published_at": "2025-03-21"})
    assert loom.recluster().older == 3
    loom.ingest(of_event("quake-rebuild")[0])
    assert loom.recluster().older == 4


def test_a_quiet_story_stays_outside_the_default_window(db, loom):
    long_ago = [each | {"id": f"old {each['id']}", "published_at": "2019-01-01"} for each in of_event("fire-dunmarrow")]
    ingest_badly(db, long_ago, -10)
    loom.ingest(FERRY, *of_event("ferry-inquiry"))
    assert (loom.recluster().articles, loom.recluster(all=True).event_merges) == (3, 1)


@pytest.mark.parametrize("most", [0, 5])
def test_a_story_beyond_the_bound_stays_whole(db, loom, most, monkeypatch):
    monkeypatch.setattr(active, "MOST_OLDER", most)
    ingest_badly(db, SAMPLE, 10)
    large = [group for group in with_recent(partition(loom)[1]) if len(group - RECENT) > most]
    report = loom.recluster(force=True)
    assert large and all(any(group <= other for other in partition(loom)[1]) for group in large)
    assert report.older <= 2 * most and changes_nothing(loom, report)  # for each language


def test_a_story_beyond_the_bound_can_still_be_joined(db, loom, monkeypatch):
    monkeypatch.setattr(active, "MOST_OLDER", 0)
    ingest_badly(db, [FERRY, *of_event("ferry-inquiry")], -10)
    report = loom.recluster()
    assert (report.older, len(partition(loom)[1])) == (0, 1) and changes_nothing(loom, report)


@pytest.mark.both_databases
def test_corrections_titles_and_pruned_articles_hold_in_the_older_part_of_the_default_window(db, loom):
    ingest_badly(db, SAMPLE, 10)
    mosaic, quake = of_event("mosaic-found")[0]["id"], of_event("quake-strikes")[0]["id"]
    loom.move_article(mosaic, loom.article(of_event("ferry-inquiry")[0]["id"]).event_id)
    loom.rename("story", titled := loom.article(quake).story_id, "The quake")
    loom.prune("2025-03-03T08:00")
    held = [group for group in partition(loom)[1] if {quake, FERRY["id"]} & group]
    report = loom.recluster(force=True)
    assert report.older and report.event_splits and changes_nothing(loom, report)
    assert all(any(group <= other for other in partition(loom)[1]) for group in held)
    assert loom.article(mosaic).event_id == loom.article(of_event("ferry-inquiry")[0]["id"]).event_id
    assert loom.story(titled).title == "The quake"
    check(db)


@pytest.mark.slow
def test_a_refusal_names_a_changed_model_only_where_there_is_one(db, tmp_path):
    ingest_badly(db, SAMPLE, -10)
    (tmp_path / "words.txt").write_text("青岚县地震 100 nz\n", "utf-8")
    for dictionary in (None, tmp_path / "words.txt"):
        with Newsloom(db, dictionary=dictionary, max_moved_share=0.2) as loom, pytest.raises(ConflictError) as refused:
            loom.recluster()
        assert ("model has changed" in str(refused.value)) == bool(dictionary)


def in_parts_of(monkeypatch, most):
    """Returns a list that gets the articles which each part holds."""
    held, measure = [], active.LoadedWindow.measure
    monkeypatch.setattr(parts, "MOST_IN_A_PART", most)
    monkeypatch.setattr(active, "MOST_OLDER", most // 4)
    monkeypatch.setattr(active, "MOST_HELD", most + most // 2)
    monkeypatch.setattr(spool, "_MOST_IN_MEMORY", 1)
    monkeypatch.setattr(
        active.LoadedWindow, "measure", lambda self, *given: held.append(self.placed) or measure(self, *given)
    )
    return held


def stored_pairs(db):
    with closing(Database(db)) as database, database.reading() as connection:
        rows = stored.stored_scores(connection, list(range(1000)))
        return {(key, edge.other) for key, row in rows for edge in row.edges}


@pytest.mark.both_databases
def test_a_large_window_is_repaired_in_parts_and_the_promises_hold_across_them(db, loom, right, monkeypatch):
    ingest_badly(db, SAMPLE, -10)
    held, before, last_change, pairs = in_parts_of(monkeypatch, 14), places(loom), loom.last_change(), stored_pairs(db)
    planned = loom.recluster(all=True, dry_run=True)
    stories = [story for part in held for story in {each.story for each in part}]
    assert len(held) > 3 and max(map(len, held)) <= 14 and len(stories) == len(set(stories))
    assert len(planned.examples) <= 2 * 2 * 3  # merges, for each language and level
    with Newsloom(db, max_moved_share=(planned.moved - 1) / planned.articles) as strict, pytest.raises(ConflictError):
        strict.recluster(all=True)
    assert (places(loom), loom.last_change()) == (before, last_change)
    report, after = loom.recluster(all=True, force=True), places(loom)
    assert (report.articles, report.deferred) == (len(SAMPLE), 0)
    assert report.moved == planned.moved == sum(before[each] != after[each] for each in before)
    assert partition(loom) == right and pairs <= stored_pairs(db)
    assert all(loom.event(before[each][0]).id == after[each][0] for each in before)
    check(db)


@pytest.mark.parametrize("window", [{"all": True}, {}, {"since": "2025-03-03", "until": "2025-03-20"}])
def test_parts_keep_their_bound_and_the_corrections_when_stories_are_larger(db, loom, window, monkeypatch):
    ingest_badly(db, SAMPLE[::2], 10)
    ingest_badly(db, SAMPLE[1::2], -10)
    mosaic, inquiry = of_event("mosaic-found")[0]["id"], of_event("ferry-inquiry")[0]["id"]
    loom.move_article(mosaic, loom.article(inquiry).event_id)
    held = in_parts_of(monkeypatch, 4)
    monkeypatch.setattr(parts, "MOST_TO_PARTITION", 12)
    report = loom.recluster(force=True, **window)
    assert len(held) > 2 and max(map(len, held)) <= 6 and not report.deferred
    assert report.articles == len(SAMPLE) or "all" not in window
    assert loom.article(mosaic).event_id == loom.article(inquiry).event_id
    check(db)


def test_every_part_counts_terms_in_the_whole_window(loom, monkeypatch):
    loom.ingest(*of_event("ferry-aground"), *of_event("mosaic-found"), *of_event("strike-begins"))
    counted, count = [], RecentCounts.of
    monkeypatch.setattr(RecentCounts, "of", lambda terms, *rest: counted.append(len(terms)) or count(terms, *rest))
    held = in_parts_of(monkeypatch, 4)
    loom.recluster(all=True, dry_run=True)
    assert len(held) > 1 and set(counted) == {sum(map(len, held))}


def test_each_part_issues_ids_of_its_own(db, loom, monkeypatch):
    affairs = [["ferry-aground", "mosaic-found"], ["strike-begins", "fire-dunmarrow"]]
    records = [[each for name in names for each in of_event(name)] for names in affairs]
    loom.ingest(*records[0], *records[1])
    apart = partition(loom)
    for own in records:
        with closing(Database(db)) as database, Writer(database, Models(Settings())).transaction() as transaction:
            mover = Mover(transaction, "en")
            mover.merge("story", *(loom.article(own[at]["id"]).story_id for at in (0, -1)))
            mover.finish()
    held = in_parts_of(monkeypatch, max(map(len, records)))
    assert loom.recluster(all=True, force=True).story_splits == len(held) == 2
    assert partition(loom) == apart
    check(db)


def meanwhile(monkeypatch, action):
    """Runs the action once, after the job has computed and before it writes."""
    store, actions = apply.Applier.store, [action]
    monkeypatch.setattr(apply.Applier, "store", lambda *given: (actions and actions.pop()(), store(*given)))


@pytest.mark.both_databases
def test_what_arrives_meanwhile_is_kept_and_writers_need_no_restart(db, loom, monkeypatch):
    ingest_badly(db, [FERRY, SECOND], -10)
    with Newsloom(db) as worker:
        meanwhile(monkeypatch, lambda: worker.ingest(SECOND | {"id": "copy"}))
        loom.recluster()
        worker.ingest(THIRD)
    assert [(story.event_count, story.article_count) for story in loom.stories()] == [(1, 4)]
    check(db)


@pytest.mark.both_databases
def test_a_correction_made_meanwhile_is_not_undone(db, loom, monkeypatch):
    ingest_badly(db, [FERRY, SECOND, *of_event("strike-begins")], -10)
    strike = of_event("strike-begins")[0]["id"]
    meanwhile(monkeypatch, lambda: loom.move_article(SECOND["id"], loom.article(strike).event_id))
    assert loom.recluster(all=True).deferred
    assert loom.article(SECOND["id"]).event_id == loom.article(strike).event_id != loom.article(FERRY["id"]).event_id
    check(db)


@pytest.mark.both_databases
@pytest.mark.slow
def test_a_failure_between_any_two_transactions_leaves_a_valid_state(db, loom, right, monkeypatch):
    ingest_badly(db, SAMPLE[::2], 10)
    ingest_badly(db, SAMPLE[1::2], -10)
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


@pytest.mark.both_databases
def test_two_cannot_run_at_once_and_a_killed_one_is_shown_and_harmless(db, loom, corpus_file):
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


@pytest.mark.both_databases
@pytest.mark.slow
def test_after_a_change_of_dictionary_it_profiles_and_scores_again(db, loom, tmp_path, monkeypatch):
    if str(db).startswith("postgres"):  # one database goes each way, since the test is slow
        in_parts_of(monkeypatch, 14)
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
