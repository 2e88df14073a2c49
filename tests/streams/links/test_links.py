"""All the news here is fictional."""

import pytest

from newsloom import BadQueryError, Newsloom
from tests.bilingual import CHESS_EN, FERRY_EN, FERRY_ZH, NEWS, TEA_ZH, VOLCANO_EN, VOLCANO_ZH, linked, story_of
from tests.invariants import check

FERRY, VOLCANO = ("ferry-zh", "ferry-en"), ("volcano-zh", "volcano-en")
FRENCH = {"id": "fr", "language": "fr", "title": "Un ferry s'échoue au large de la Norvège avec ses 312 passagers"}
POLISH = {"id": "pl", "language": "pl", "title": "Prom z 312 pasażerami osiadł na mieliźnie u wybrzeży Norwegii"}
pytestmark = pytest.mark.usefixtures("narrow")
on_sqlite = pytest.mark.parametrize("db", ["sqlite"], indirect=True)


@pytest.mark.both_databases
def test_a_link_has_reasons_teaches_a_name_and_is_logged_once(loom, db):
    loom.ingest(each for each in NEWS if each["id"].endswith("en"))
    loom.ingest(NEWS)
    assert linked(loom) == {FERRY, VOLCANO}
    (link,) = loom.links(story_of(loom, FERRY_ZH))
    assert (link.story.id, link.shared_numbers, link.correction_id) == (story_of(loom, FERRY_EN), ["312"], None)
    assert set(link.shared_names) == {"挪威 / Norway", "达尔科夫斯基 / Oleg Darkovsky"} and 0.5 < link.score <= 1
    assert loom.entity("达尔科夫斯基").entity.name == "Oleg Darkovsky"
    last = loom.last_change()
    assert loom.ingest(loom.export()).repeated == len(NEWS)
    loom.rebuild_entities()
    assert loom.last_change() == last
    assert all(each.heir_id is None for each in loom.changes() if each.linked_story_id)
    check(db)


@on_sqlite
def test_time_parts_stories_unless_it_is_unknown(loom):
    loom.ingest(FERRY_EN, FERRY_ZH | {"published_at": "2019-06-03"}, VOLCANO_EN, VOLCANO_ZH | {"published_at": None})
    assert linked(loom) == {VOLCANO}


@pytest.mark.both_databases
def test_a_link_follows_merges_and_splits_and_goes_when_it_no_longer_holds(loom, db):
    loom.ingest(NEWS)
    chess, ferry = story_of(loom, CHESS_EN), story_of(loom, FERRY_EN)
    merged = loom.merge("story", [chess, ferry])
    assert loom.story(story_of(loom, FERRY_ZH)).linked_story_ids == (merged.cluster_id,) == (chess,)
    loom.undo(merged.id)
    assert linked(loom) == {FERRY, VOLCANO}
    loom.ingest(TEA_ZH | {"id": VOLCANO_ZH["id"]}, replace=True)
    assert linked(loom) == {FERRY}
    loom.delete(FERRY_EN["id"])
    assert linked(loom) == set()
    check(db)


@pytest.mark.both_databases
def test_editors_outrank_the_model_until_they_take_it_back(loom, db):
    loom.ingest(NEWS)
    tea, chess, ferry = (story_of(loom, each) for each in (TEA_ZH, CHESS_EN, FERRY_EN))
    made = [loom.link(chess, tea), loom.unlink(story_of(loom, FERRY_ZH), ferry)]
    loom.recluster(all=True, force=True)
    loom.rebuild_entities()
    assert linked(loom) == {VOLCANO, ("tea-zh", "chess-en")}
    assert [(each.score, each.correction_id) for each in loom.links(tea)] == [(1, made[0].id)]
    made.append(loom.merge("story", [ferry, chess]))
    assert loom.story(tea).linked_story_ids == (ferry,) and FERRY not in linked(loom)
    made.append(loom.unlink(tea, chess))
    assert linked(loom) == {VOLCANO}
    for correction in reversed(made):
        loom.undo(correction.id)
    assert linked(loom) == {FERRY, VOLCANO}
    with pytest.raises(BadQueryError, match="two stories in different languages"):
        loom.link(chess, ferry)
    check(db)


@pytest.mark.both_databases
def test_an_editor_links_stories_of_any_two_languages(loom, db):
    loom.ingest(FRENCH, POLISH)
    french, polish = story_of(loom, FRENCH), story_of(loom, POLISH)
    made = loom.link(polish, french)
    assert [(each.story.language, each.correction_id) for each in loom.links(french)] == [("pl", made.id)]
    assert len(loom.stories(fold=True).items) == 1

    loom.ingest(NEWS)
    english, chinese = story_of(loom, FERRY_EN), story_of(loom, FERRY_ZH)
    loom.link(english, french)
    loom.link(polish, chinese)
    loom.rebuild_entities()
    assert loom.story(french).linked_story_ids == (polish, english)
    assert loom.story(english).linked_story_ids == (french, chinese)

    parted = loom.unlink(french, polish)
    assert loom.story(polish).linked_story_ids == (chinese,)
    loom.undo(parted.id)
    assert loom.story(polish).linked_story_ids == (french, chinese)
    loom.delete(POLISH["id"])
    assert loom.story(french).linked_story_ids == (english,)
    check(db)


@pytest.mark.both_databases
def test_timelines_show_both_languages_and_lists_fold(loom):
    loom.ingest(NEWS)
    story = story_of(loom, VOLCANO_EN)
    both = loom.timeline(story, linked=True)
    assert ([event.language for event in both.events], both.first_language) == (["zh", "en"], "zh")
    assert [event.language for event in loom.timeline(story).events] == ["en"]
    for sort in ("trending", "latest", "size"):
        expected = []
        for each in loom.stories(sort=sort):
            expected += [] if set(each.linked_story_ids) & {shown.id for shown in expected} else [each]
        first = loom.stories(sort=sort, fold=True, limit=3)
        assert first.items + loom.stories(sort=sort, fold=True, cursor=first.next).items == expected
        assert len(expected) == 4
    assert len(loom.stories(fold=True, language="en").items) == 3


def test_a_date_without_a_time_cannot_say_who_was_first():
    with Newsloom("news.db") as loom:
        loom.ingest(FERRY_EN, FERRY_ZH | {"published_at": "2019-05-03"})
        timeline = loom.timeline(story_of(loom, FERRY_EN))
    assert timeline.links and timeline.first_language is None


def test_names_that_keep_turning_up_together_become_one():
    found = []
    for month in (1, 2, 3):
        when, number = {"published_at": f"201{month}-01-01"}, str(400 + month)
        english = VOLCANO_EN | when | {"id": f"en {month}", "title": "Volcano erupts near the Kestrel Group mine"}
        chinese = VOLCANO_ZH | when | {"id": f"zh {month}", "title": "火山在鸿骥集团矿山附近喷发"}
        with Newsloom("news.db") as loom:
            loom.ingest(each | {"text": each["text"].replace("873", number)} for each in (english, chinese))
            found.append(len(loom.stories(entity="Kestrel Group", language="zh").items))
    assert found == [0, 0, 3]
