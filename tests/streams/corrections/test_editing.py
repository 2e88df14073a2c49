"""How an editor shapes a timeline, refines corrections, and learns why an article is where it is."""

import pytest

from newsloom import BadQueryError, ConflictError, Newsloom
from newsloom.render.decisions import percent, reason
from streams.training.train import corrected
from tests.invariants import check
from tests.support import SAMPLE, of_event, places

FERRY, COPY, SECOND, THIRD = (record["id"] for record in of_event("ferry-aground"))
STRIKE, REFLOATED = (of_event(label)[0]["id"] for label in ("strike-begins", "ferry-refloated"))


@pytest.fixture
def desk(filled):
    loom = filled
    loom.event_of = lambda article: loom.article(article).event_id
    loom.story_of = lambda article: loom.article(article).story_id
    return loom


@pytest.mark.both_databases
def test_pin_hide_and_lead_last_and_can_be_undone(desk, db):
    story, before = desk.story_of(FERRY), desk.timeline(desk.story_of(FERRY))
    first, middle, last = (event.id for event in before.events)
    assert [event.id for event in desk.timeline(story, key_events=1).events] != [middle]
    made = [desk.pin(middle), desk.hide(last), desk.lead(THIRD, editor="Desk 1")]
    for breadth in (0, 10):
        with Newsloom(db, event_breadth=breadth) as night:
            night.recluster(all=True, force=True)
        told = desk.timeline(story)
        assert (told.hidden_count, told.events[0].id, last in [event.id for event in told.events]) == (1, first, False)
        assert (told.events[0].title, told.events[0].articles[0].id) == (desk.article(THIRD).title, THIRD)
        assert {sentence.article.id for sentence in told.events[0].summary} == {THIRD}
        assert [event.pinned for event in desk.timeline(story, key_events=1).events] == [True]
        assert desk.story(story).latest_development.event_id != last
        assert desk.timeline(story, hidden=True).events[-1].hidden
    assert last not in [event.id for event in desk.timeline(query='"Marlin Star"').events]
    assert (made[2].editor, made[2].member_titles) == ("Desk 1", [desk.article(THIRD).title])
    for each in made:
        desk.undo(each.id)
    desk.recluster(all=True, force=True)
    assert [event.title for event in desk.timeline(story).events] == [event.title for event in before.events]
    check(db)


def test_a_part_s_title_stays_with_the_part(desk):
    large, small = desk.story_of(FERRY), desk.story_of(STRIKE)
    title = desk.story(large).title
    split = desk.split_story(large, [desk.event_of(REFLOATED)])
    desk.rename("story", split.cluster_id, "The part")
    desk.undo(split.id)
    assert desk.story(large).title == title

    desk.rename("story", small, "The small one")
    desk.rename("story", large, "The large one")
    desk.rename("story", small, "The small one, again")
    for chosen in (None, "Both"):
        merge = desk.merge("story", [small, large], title=chosen)
        assert desk.story(small).title == (chosen or "The large one")
        desk.undo(merge.id)
        assert [desk.story(each).title for each in (small, large)] == ["The small one, again", "The large one"]


@pytest.mark.parametrize("refine", ["split", "move"])
def test_a_later_correction_refines_a_merge(desk, db, refine):
    before, fire = places(desk), of_event("fire-dunmarrow")[0]["id"]
    merge = desk.merge("story", [desk.story_of(FERRY), desk.story_of(STRIKE)])
    if refine == "split":
        later = desk.split_story(merge.cluster_id, [desk.event_of(REFLOATED)])
    else:
        later = desk.move_article(REFLOATED, desk.event_of(fire))
    with pytest.raises(ConflictError, match=f"correction {later.id} .* builds on"):
        desk.undo(merge.id)
    desk.undo(later.id), desk.undo(merge.id)
    assert places(desk) == before

    desk.merge("story", [desk.story_of(FERRY), desk.story_of(STRIKE)])
    desk.split_story(desk.story_of(FERRY), [desk.event_of(REFLOATED)])
    desk.recluster(all=True, force=True)
    assert desk.story_of(STRIKE) == desk.story_of(FERRY) != desk.story_of(REFLOATED)
    check(db)


@pytest.mark.both_databases
def test_a_repost_is_unfolded_moved_and_folded_again(desk, db):
    before = places(desk)
    with pytest.raises(BadQueryError, match="is a repost"):
        desk.lead(COPY)
    unfold = desk.unfold(COPY)
    assert places(desk) == before | {COPY: (*before[COPY][:2], None)}
    move = desk.move_article(COPY, desk.event_of(STRIKE))
    check(db)
    desk.undo(move.id), desk.undo(unfold.id)
    assert (places(desk), desk.explain(COPY).decision) == (before, "repost")


def test_the_reason_has_the_numbers_that_decided_and_returns_after_an_undo(desk):
    why = desk.explain(THIRD)
    assert why.closest.id in (FERRY, SECOND)
    assert why.event_probability > 0.5
    for part in (f"joined this event ({percent(why.event_probability)} sure)", why.closest.title, "Marlin Star"):
        assert part in reason(why)
    later = desk.explain(REFLOATED)
    assert f"in this story ({percent(later.story_probability)} sure)" in reason(later)
    move = desk.move_article(THIRD, desk.event_of(STRIKE))
    assert reason(desk.explain(THIRD)) == f"An editor put it here, with correction {move.id}."
    desk.undo(move.id)
    assert desk.explain(THIRD) == why


@pytest.mark.both_databases
def test_the_runner_up_is_the_best_cluster_not_joined(db):
    with Newsloom(db, event_breadth=-10, story_breadth=-10) as narrow:
        narrow.ingest(of_event("ferry-aground"))
        why = narrow.explain(SECOND)
    assert (why.decision, why.runner_up.id, why.runner_up.probability) == ("new_story", 1, why.story_probability)
    assert f"the runner-up was the story “{SAMPLE[0]['title']}”" in reason(why)


@pytest.mark.both_databases
def test_corrections_become_labelled_clusters(desk, db):
    desk.split_story(desk.story_of(FERRY), [desk.event_of(REFLOATED)])
    pairs, clusters = corrected(db)
    labels = {each.article.title: each.story for each in clusters.articles}
    titles = [desk.article(each).title for each in (FERRY, SECOND, REFLOATED)]
    assert labels[titles[0]] == labels[titles[1]] != labels[titles[2]]
    assert pairs.pairs
