"""Undoing restores all that is shown, stale corrections are refused, and clusters have one name."""

import random

import pytest

from matcher.text.document import take_snapshot
from newsloom import BadQueryError, ConflictError, Newsloom
from newsloom.render.decisions import reason
from storage import locks
from storage.archive import StoredArchive
from streams.mover import Mover
from tests.invariants import check
from tests.support import command, of_event

FERRY, COPY, SECOND, THIRD = (record["id"] for record in of_event("ferry-aground"))
STRIKE, REFLOATED, FIRE = (of_event(label)[0]["id"] for label in ("strike-begins", "ferry-refloated", "fire-dunmarrow"))


def shown(loom, language):
    cards = loom.stories(language=language, limit=100).items
    timelines = [loom.timeline(each.id, hidden=True) for each in cards]
    related = [loom.related(each.id) for each in cards]
    assert any(related)
    return cards, timelines, related, [loom.explain(each) for each in (COPY, THIRD)]


def correct_at_random(loom, chance, kind, timelines):
    stories = [each.story.id for each in timelines]
    events = [event for each in timelines for event in each.events]
    event, other = chance.sample(events, 2)
    large = chance.choice([each for each in events if len(each.articles) > 1])
    long = chance.choice([each for each in timelines if len(each.events) > 1])
    article = chance.choice(large.articles).id
    return {
        "merge stories": lambda: loom.merge("story", chance.sample(stories, 3), title=chance.choice([None, "All"])),
        "merge events": lambda: loom.merge("event", [event.id, other.id]),
        "split story": lambda: loom.split_story(long.story.id, [chance.choice(long.events).id]),
        "split event": lambda: loom.split_event(large.id, [article]),
        "move event": lambda: loom.move_event(event.id, chance.choice(stories)),
        "move article": lambda: loom.move_article(article, other.id),
        "move repost": lambda: loom.move_article(COPY, other.id),
        "unfold": lambda: loom.unfold(COPY),
        "rename": lambda: loom.rename("event", event.id, "Renamed"),
        "pin": lambda: loom.pin(event.id),
        "hide": lambda: loom.hide(event.id),
        "lead": lambda: loom.lead(article),
        "keep": lambda: loom.keep(long.story.id),
    }[kind]()


@pytest.mark.slow
def test_any_correction_and_its_undo_leave_all_that_is_shown_unchanged(filled, db):
    moves = ["merge stories", "merge events", "split story", "split event", "move event", "move article"]
    with filled._database.writing() as connection:  # streaming can leave any original as the central one
        for table, column in (("events", "event_id"), ("stories", "story_id")):
            last = f"SELECT max(key) FROM articles WHERE {column} = {table}.id AND duplicate_of IS NULL"
            connection.exec_driver_sql(f"UPDATE {table} SET central = ({last}) WHERE articles > 0")
        # A stored centroid has the term weights of the time when its articles came, and a stream's weights move on.
        sample = StoredArchive(connection, "en", filled._writer.models.profiler).snapshot_sample()
        snapshot = take_snapshot(each.profile for each in sample)
        locks.save_snapshot(connection, lock := locks.lock_language(connection, "en"), snapshot)
        locks.save_locks(connection, [lock])
    chance, before, undone = random.Random(1), shown(filled, "en"), 0
    for kind in [*moves, "move repost", "unfold", "rename", "pin", "hide", "lead", "keep"]:
        made = []
        for each in (kind, chance.choice(moves))[: chance.randint(1, 2)]:
            try:
                made.append(correct_at_random(filled, chance, each, before[1]))
            except (BadQueryError, ConflictError):
                continue
        for each in reversed(made):
            undone += bool(filled.undo(each.id).undone_at)
        assert shown(filled, "en") == before, [each.describe() for each in made]
    assert undone > 13
    check(db)


def test_a_merge_keeps_the_largest_one_s_title_and_the_log_names_clusters_as_pages_do(filled):
    bait = "You won't believe what happened on the ferry!?"
    filled.ingest(of_event("ferry-aground")[3] | {"title": bait})
    ferry, strike, fire = (filled.article(each) for each in (FERRY, STRIKE, FIRE))
    with filled._database.writing() as connection:
        for table, own in (("events", ferry.event_id), ("stories", ferry.story_id)):
            central = f"SELECT key FROM articles WHERE id = '{THIRD}'"
            connection.exec_driver_sql(f"UPDATE {table} SET central = ({central}) WHERE id = {own}")
    filled.lead(SECOND)
    for level, read in (("event", filled.event), ("story", filled.story)):
        ids = [getattr(each, f"{level}_id") for each in (ferry, strike, fire)]
        titles = [read(each).title for each in ids]
        made = filled.merge(level, ids)
        assert bait not in titles
        assert [made.cluster_title, *made.from_titles] == titles
        assert read(made.cluster_id).title == titles[0]
        filled.undo(made.id)


@pytest.mark.both_databases
def test_a_stale_correction_is_refused_and_the_log_says_who_undid(filled, db):
    story, event = filled.article(FERRY).story_id, filled.article(REFLOATED).event_id
    split = filled.split_story(story, [event], editor="Ana")
    renamed = filled.rename("story", split.cluster_id, "The part", editor="Bo")
    with filled.unchanged_since(split.revision):
        with pytest.raises(ConflictError, match=f"correction {renamed.id} changed this"):
            filled.undo(split.id, editor="Ana")
        filled.rename("story", filled.article(STRIKE).story_id, "Another story")
    with pytest.raises(ConflictError, match=f"correction {renamed.id} .* builds on"):
        filled.undo(split.id, editor="Ana")
    seen = filled.revision()
    command("correct", "undo", split.id, "--db", db, "--editor", "Bo")
    assert [filled.correction(each.id).undone_by for each in (split, renamed)] == ["Bo", "Bo"]
    with filled.unchanged_since(seen), pytest.raises(ConflictError, match="changed this"):
        filled.rename("story", split.cluster_id, "Meant for the part")

    filled.hide(event), filled.pin(event)
    assert filled.unpin(event, editor="Ana").undone_by == "Ana"
    assert not filled.event(event).pinned and not filled.event(event).hidden
    with pytest.raises(BadQueryError, match="is not hidden"):
        filled.unhide(event)


@pytest.mark.both_databases
def test_old_ids_follow_their_articles_when_a_merge_is_undone_after_the_night(filled, db):
    ferry, strike, fire = (filled.article(each) for each in (FERRY, STRIKE, FIRE))
    merge = filled.merge("story", [ferry.story_id, strike.story_id])
    with filled._writer.transaction() as transaction:  # as the nightly job would
        mover = Mover(transaction, "en", "reclustered")
        mover.merge("story", fire.story_id, merge.cluster_id)
        mover.merge("event", fire.event_id, strike.event_id)
        mover.merge("event", ferry.event_id, strike.event_id)
        mover.finish()
    filled.undo(merge.id)
    for old in (ferry, strike, fire):
        now = filled.article(old.id)
        assert (filled.story(old.story_id).id, filled.event(old.event_id).id) == (now.story_id, now.event_id), old.id
    assert filled.article(STRIKE).story_id == strike.story_id != filled.article(FERRY).story_id
    check(db)


def test_the_reason_is_the_present_one(filled, db):
    assert "joined this event" in reason(filled.explain(THIRD))
    filled.split_event(filled.article(THIRD).event_id, [FERRY, SECOND])
    assert "an event of its own in this story" in reason(filled.explain(THIRD))
    with Newsloom(db, event_breadth=-10, story_breadth=-10) as night:
        night.recluster(all=True, force=True)
    alone = of_event("fire-dunmarrow")[-1]["id"]
    assert "a story of its own" in reason(filled.explain(alone))
