"""Corrections: made, binding, refused, undone and exported."""

import json

import pytest

from newsloom import BadQueryError, ConflictError, Newsloom, NotFoundError
from tests.invariants import check
from tests.support import SAMPLE, command, of_event, places

FERRY, COPY, SECOND, THIRD = (record["id"] for record in of_event("ferry-aground"))
STRIKE, REFLOATED, TEA = (of_event(label)[0]["id"] for label in ("strike-begins", "ferry-refloated", "tea"))


@pytest.fixture
def filled(filled):
    filled.recluster(all=True)
    return filled


def event(loom, article):
    return loom.article(article).event_id


def story(loom, article):
    return loom.article(article).story_id


CORRECTIONS = {
    "merge events": (lambda d: d.merge("event", [event(d, FERRY), event(d, STRIKE)]), event, STRIKE, True),
    "merge stories": (lambda d: d.merge("story", [story(d, FERRY), story(d, STRIKE)]), story, STRIKE, True),
    "split an event": (lambda d: d.split_event(event(d, FERRY), [SECOND]), event, SECOND, False),
    "split off a repost": (lambda d: d.split_event(event(d, FERRY), [COPY]), event, COPY, False),
    "split a story": (lambda d: d.split_story(story(d, FERRY), [event(d, REFLOATED)]), story, REFLOATED, False),
    "move an article": (lambda d: d.move_article(FERRY, event(d, STRIKE)), event, STRIKE, True),
    "move an event": (lambda d: d.move_event(event(d, FERRY), story(d, STRIKE)), story, STRIKE, True),
}


@pytest.mark.parametrize("name", CORRECTIONS)
def test_a_correction_is_undone_exactly_and_otherwise_outranks_the_model(db, filled, name):
    make, cluster, other, together = CORRECTIONS[name]
    before = places(filled)
    assert (cluster(filled, FERRY) == cluster(filled, other)) != together
    assert filled.undo(make(filled).id).undone_at
    assert places(filled) == before
    check(db)

    make(filled)
    with Newsloom(db, event_breadth=10, story_breadth=10) as eager:
        eager.ingest({"text": " ".join(each["text"] for each in SAMPLE if each["id"] in (FERRY, other))[20:]})
        eager.ingest(of_event("ferry-aground")[2] | {"text": "Tea prices rose at auction.", "title": "Tea"})
        for loom in (filled, eager):
            assert (cluster(filled, FERRY) == cluster(filled, other)) == together
            loom.recluster(all=True, force=True)
    assert (cluster(filled, FERRY) == cluster(filled, other)) == together
    check(db)


@pytest.mark.parametrize("corrected", [False, True])
def test_streaming_does_not_merge_what_an_editor_parted(loom, db, corrected):
    first, _, second, third = of_event("ferry-aground")
    with Newsloom(db, event_breadth=0 if corrected else -10) as earlier:
        earlier.ingest(first, second)
    if corrected:
        loom.split_event(event(loom, FERRY), [SECOND])
    with Newsloom(db, event_breadth=8) as eager:
        eager.ingest(third)
    assert (event(loom, FERRY) != event(loom, SECOND)) == corrected


def test_a_contradiction_is_refused_with_the_earlier_correction_named(filled):
    split = filled.split_event(event(filled, FERRY), [SECOND])
    before = places(filled)
    for contradiction in (
        lambda: filled.merge("event", [event(filled, FERRY), event(filled, SECOND)]),
        lambda: filled.move_article(SECOND, event(filled, FERRY)),
    ):
        with pytest.raises(ConflictError, match=rf"correction {split.id} \(split article {SECOND} from event"):
            contradiction()
    assert places(filled) == before
    later = filled.move_article(THIRD, event(filled, SECOND))  # a bystander may follow
    with pytest.raises(ConflictError, match=f"correction {later.id} "):
        filled.undo(split.id)
    filled.undo(later.id), filled.undo(split.id)
    with pytest.raises(ConflictError, match="already undone"):
        filled.undo(split.id)


@pytest.mark.both_databases
def test_undoing_a_merge_restores_the_id_and_those_that_redirected_to_it(db, filled):
    small, middle, large = story(filled, of_event("orvane")[0]["id"]), story(filled, STRIKE), story(filled, FERRY)
    first = filled.merge("story", [small, middle])
    second = filled.merge("story", [small, large])
    assert len({filled.story(each).id for each in (small, middle, large)}) == 1
    filled.undo(second.id)
    assert [filled.story(each).id for each in (small, middle, large)] == [first.cluster_id, first.cluster_id, large]
    check(db)


@pytest.mark.both_databases
def test_a_title_lasts_and_two_titled_stories_are_not_merged(db, filled):
    old = filled.story(story(filled, FERRY)).title
    renamed = filled.rename("story", story(filled, FERRY), " The ferry\naffair ")
    filled.rename("event", event(filled, FERRY), "Aground")
    filled.rename("story", story(filled, of_event("fire-dunmarrow")[0]["id"]), "One fire")
    filled.rename("story", story(filled, of_event("fire-kelsworth")[0]["id"]), "Another fire")
    for breadth in (-10, 10):
        with Newsloom(db, event_breadth=breadth, story_breadth=breadth) as other:
            other.recluster(all=True, force=True)
        assert {"The ferry affair", "One fire", "Another fire"} <= {each.title for each in filled.stories(limit=100)}
        assert filled.event(event(filled, FERRY)).title == "Aground"
    filled.undo(renamed.id)
    filled.recluster(all=True, force=True)
    assert filled.story(story(filled, FERRY)).title[:5] in (old[:5], *(each["title"][:5] for each in SAMPLE))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda d: d.merge("story", [story(d, FERRY)] * 2), BadQueryError, "two different"),
        (lambda d: d.merge("story", [story(d, FERRY), story(d, TEA)]), BadQueryError, "another language"),
        (lambda d: d.merge("event", [event(d, FERRY), 2**70]), NotFoundError, "no event"),
        (lambda d: d.split_event(event(d, FERRY), [STRIKE]), BadQueryError, "must be in event"),
        (lambda d: d.split_event(event(d, FERRY), [FERRY, SECOND, THIRD]), BadQueryError, "leave nothing"),
        (lambda d: d.move_article(FERRY, event(d, FERRY)), BadQueryError, "already in"),
        (lambda d: d.rename("story", story(d, FERRY), " "), BadQueryError, "title"),
        (lambda d: d.undo(9), NotFoundError, "no correction 9"),
    ],
)
def test_a_correction_that_makes_no_sense_says_why(call, error, message):
    with Newsloom() as loom:
        loom.ingest(SAMPLE)
        with pytest.raises(error, match=message):
            call(loom)
        assert loom.corrections().items == []


def test_from_the_command_line_to_labelled_pairs(tmp_path):
    with Newsloom() as loom:
        loom.ingest(SAMPLE)
        ferry, refloated, strike = (event(loom, each) for each in (FERRY, REFLOATED, STRIKE))
        for arguments in (
            ("split", "event", ferry, SECOND, "--note", "another ship"),
            ("merge", "event", ferry, refloated),
            ("move", "event", strike, "--to", story(loom, FERRY)),
            ("rename", "story", story(loom, FERRY), "Ships"),
            ("undo", 3),
        ):
            command("correct", *arguments)
        listed = json.loads(command("correct", "list", "--json"))["items"]
        assert [(c["kind"], bool(c["undone_at"])) for c in listed] == [
            ("rename", 0),
            ("move", 1),
            ("merge", 0),
            ("split", 0),
        ]
        assert "another ship" in command("correct", "list")
        (tmp_path / "pairs.jsonl").write_text(command("correct", "export"), "utf-8")
        pairs = list(loom.correction_pairs())
        assert [(pair["correction"], pair["same_event"]) for pair in pairs] == [(1, 0)] * 2 + [(2, 1)] * 4
        assert loom.evaluate("pairs.jsonl")[0].count == 6
        assert [each.setting for each in loom.calibrate("pairs.jsonl")] == ["event_breadth"]
