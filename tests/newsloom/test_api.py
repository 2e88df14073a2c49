import pytest

import newsloom
from newsloom import NewsloomError, NotFoundError
from tests.support import SAMPLE, of_event


@pytest.fixture
def filled(filled):
    filled.ingest({"title": "An undated note on beekeeping"})
    return filled


@pytest.mark.parametrize("sort", ["size", "latest", "trending"])
@pytest.mark.both_databases
def test_pages_hold_every_story_once_and_in_order(filled, sort):
    found, cursor = [], None
    while True:
        page = filled.stories(sort=sort, limit=2, cursor=cursor)
        found += page.items
        if not (cursor := page.next):
            break
    assert len({story.id for story in found}) == len(found) == filled.status().stories
    ranks = [s.article_count if sort == "size" else s.last_at.timestamp() if s.last_at else 0 for s in found]
    ranks = (
        [(story.recent_sources, 0 if story.recent_sources else rank) for story, rank in zip(found, ranks, strict=True)]
        if sort == "trending"
        else ranks
    )
    assert ranks == sorted(ranks, reverse=True)


@pytest.mark.both_databases
def test_a_timeline_is_in_order_with_reposts_folded(filled):
    first, copy, *_ = of_event("ferry-aground")
    timeline = filled.timeline(filled.explain(first["id"]).story_id)
    assert [event.first_at.day for event in timeline.events] == [3, 12, 27]
    original = timeline.events[0].articles[0]
    assert (original.id, [repost.id for repost in original.reposts]) == (first["id"], [copy["id"]])
    assert timeline.events[0].title in [article.title for article in timeline.events[0].articles]


@pytest.mark.both_databases
def test_an_explanation_names_articles_scores_concepts_and_model(filled, models):
    first, copy, second, _ = of_event("ferry-aground")
    why = filled.explain(second["id"])
    best = why.comparisons[0]
    assert (why.decision, why.model, best.article.id) == ("joined_event", models.model_id, first["id"])
    assert best.same_story >= best.same_event > 0.5
    assert "Marlin" in best.shared_keywords
    assert filled.explain(copy["id"]).duplicate_of == first["id"]


@pytest.mark.both_databases
def test_unknown_ids_and_bad_arguments(filled):
    for call in (lambda: filled.timeline(10**30), lambda: filled.timeline(999), lambda: filled.explain("\0")):
        with pytest.raises(NotFoundError):
            call()
    for query in ({"cursor": "junk"}, {"limit": 0}, {"sort": "best"}):
        with pytest.raises(NewsloomError, match=next(iter(query))):
            filled.stories(**query)


def test_match_gives_each_side_its_own_sentences_in_either_order():
    a, b = of_event("quake-school")
    loom = newsloom.Newsloom()
    forth, back = loom.match(a, b), loom.match(b, a)
    assert forth.same_event == back.same_event > 0.5
    for result, first in ((forth, a), (back, b)):
        said = [sentence for concept in result.concepts for sentence in concept.sentences_a]
        assert said
        assert all(sentence in first["title"] + first["text"] for sentence in said)
    with pytest.raises(NewsloomError, match="different languages"):
        loom.match(a, SAMPLE[0])
