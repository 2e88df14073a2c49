"""The review queue: what it asks, and what the answers do."""

import pytest

from newsloom import BadQueryError, ConflictError
from tests.invariants import check
from tests.support import command, of_event, places, split_as_a_model_would

FERRY, STRIKE = (of_event(label)[0]["id"] for label in ("ferry-aground", "strike-begins"))


def forget_corrections(loom, after=0):
    """What they did is then as if the model had done it."""
    with loom._database.writing() as connection:
        for table, number in (("pins", "correction"), ("corrections", "id")):
            connection.exec_driver_sql(f"DELETE FROM {table} WHERE {number} > {after}")


def first_of(loom, kind):
    return next(each for each in loom.review() if each.kind == kind)


def subject(doubt):
    return doubt.id.split("-")[:2]


@pytest.mark.parametrize("kind", ["merge", "split", "merge_events", "split_event"])
def test_a_fault_comes_first_and_is_settled_once(loom, db, kind):
    loom.ingest([])
    assert loom.review().total == 0
    reports = [*of_event("ferry-aground"), *of_event("strike-begins")]
    loom.ingest(each | {"published_at": None} for each in reports)
    ferry, strike = loom.article(FERRY), loom.article(STRIKE)
    if kind == "merge":
        loom.split_story(ferry.story_id, [loom.split_event(ferry.event_id, [reports[3]["id"]]).cluster_id])
    elif kind == "merge_events":
        split_as_a_model_would(loom, of_event("ferry-aground")[-1:])
    elif kind == "split":
        loom.merge("story", [ferry.story_id, strike.story_id])
    else:
        loom.merge("event", [ferry.event_id, strike.event_id])
    forget_corrections(loom, after=int(kind == "merge"))  # there, the two events are known to be two
    faulty, doubt = places(loom), loom.review().items[0]
    assert doubt.kind == kind
    assert subject(doubt) not in map(subject, loom.review(skip=[doubt.id]))

    assert f"correct settle {doubt.id} yes|no" in command("review", "--db", db)
    command("correct", "settle", doubt.id, "no", "--db", db, "--editor", "Desk 1")
    kept = loom.corrections().items[0]
    assert (kept.kind, kept.editor, places(loom)) == ("keep", "Desk 1", faulty)
    assert subject(doubt) not in map(subject, loom.review())
    with pytest.raises(ConflictError, match=f"correction {kept.id}"):
        loom.settle(doubt.id, accept=True)

    loom.undo(kept.id)
    doubt = first_of(loom, kind)
    loom.settle(doubt.id, accept=True)
    with pytest.raises(ConflictError):
        loom.settle(doubt.id, accept=False)
    where = "event_id" if "event" in kind else "story_id"
    found = {each["id"]: getattr(loom.article(each["id"]), where) for each in reports}
    label = where.removesuffix("_id")
    assert len({(each[label], found[each["id"]]) for each in reports}) == len({each[label] for each in reports})
    assert found[FERRY] != found[STRIKE]
    assert subject(doubt) not in map(subject, loom.review())
    check(db)


@pytest.mark.both_databases
def test_stories_kept_apart_keep_their_events_apart_and_bad_ids_are_refused(loom):
    loom.ingest(of_event("ferry-aground"))
    split_as_a_model_would(loom, of_event("ferry-aground")[-1:])
    doubt = first_of(loom, "merge_events")
    loom.keep(*(each.id for each in doubt.stories))
    assert subject(doubt) not in map(subject, loom.review())
    for given in ("", "story-1-0", "story-1.1-0", "event-1.2-0-3", f"story-{'9' * 30}.1-0"):
        with pytest.raises(BadQueryError, match="not the id of a doubt"):
            loom.settle(given, accept=True)
    with pytest.raises(ConflictError, match="has changed"):
        loom.settle(f"story-1-{loom.revision()}-9999", accept=False)
    assert loom.corrections().total == 1
