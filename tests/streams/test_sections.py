"""Sections on arrival and at night. The articles are made up here."""

import json
import random

import httpx
import pytest

from matcher.sections.names import SECTIONS
from newsloom import Newsloom
from tests.forked import serving
from tests.invariants import check
from tests.support import command, exported, write_jsonl

MATCH = {"id": "match", "title": "Corrin win the league final as coach hails striker's two goals"}
SHARES = {
    "id": "shares",
    "title": "Tidewell shares fall as quarterly profit and sales miss analysts' forecasts",
    "text": "Investors sold the company's stock after its chief executive warned of lower revenue and dividends.",
}
WORDS = {
    "Gardens": "rose hedge compost lawn tulip spade orchard seedling greenhouse blossom",
    "Boats": "keel harbour mast rudder anchor sail hull regatta mooring dinghy",
}


def made_up(count, labelled):
    rng = random.Random(0)
    return [
        {
            "id": f"{name} {at}",
            "text": "The {} near the {} needs a {}, a {} and a {}.".format(*rng.sample(words.split(), 5)),
        }
        | {
            "title": f"Notes from Plot{name[0]}{at}",
            "published_at": "2025-03-05",
            "section": name if at < labelled else None,
        }
        for name, words in WORDS.items()
        for at in range(count)
    ]


@pytest.mark.both_databases
def test_on_arrival(shipped, loom):
    chinese = {"id": "球", "title": "主教练赞前锋梅开二度 球队联赛主场三连胜"}
    given = SHARES | {"id": "given", "section": "Sports"}
    loom.ingest(MATCH, SHARES, chinese, {"id": "vague", "title": "Zorblat"})
    found = {key: (each.get("section"), each.get("section_by")) for key, each in exported(loom).items()}
    sport = "sport", "arrival"
    assert found == {"match": sport, "shares": ("finance", "arrival"), "球": sport, "vague": (None, None)}
    assert loom.ingest(list(loom.export())).repeated == 4

    loom.ingest(given, given | {"id": "given again"})
    assert (loom.article("given").section, loom.article("given").section_by) == ("Sports", "publisher")
    article = loom.article("shares")
    assert (loom.story(article.story_id).section, loom.event(article.event_id).section) == ("sport", "sport")
    loom.delete("given")
    loom.delete("given again")
    assert loom.story(article.story_id).section == "finance"


@pytest.mark.both_databases
@pytest.mark.slow
def test_the_filter(shipped, loom, db):
    loom.ingest(MATCH, SHARES)
    assert [each.title for each in loom.stories(section="财经")] == [SHARES["title"]]
    assert (len(loom.search("league", section="sport").items), loom.search("league", section="finance").items) == (
        1,
        [],
    )
    assert [
        each["title"] for each in json.loads(command("stories", "--section", "Sports", "--db", db, "--json"))["items"]
    ] == [MATCH["title"]]
    with serving(db) as url:
        assert [each["section"] for each in httpx.get(f"{url}/api/v1/stories?section=sport").json()["items"]] == [
            "sport"
        ]
        page = httpx.get(f"{url}/?section=finance").text
    assert ("Tidewell" in page, "Corrin" in page, '<option value="sport"' in page) == (True, False, True)


@pytest.mark.parametrize("from_file", [True, False])
@pytest.mark.slow
def test_training_on_your_own_sections(tmp_path, from_file):
    records = made_up(30, 30)
    if not from_file:
        Newsloom().ingest(records)
    files = [write_jsonl(tmp_path / "a.jsonl", records)] if from_file else []
    (scores,) = json.loads(command("train", "sections", *files, "--out", "mine", "--json"))
    assert (scores["sections"], scores["accuracy"], scores["svm_accuracy"]) == (["boats", "gardens"], 1, 1)
    with Newsloom("other.db", model="mine") as loom:
        loom.ingest({"id": "a", "title": "A new rudder, keel and mast for the dinghy"})
        assert loom.article("a").section == "boats"


@pytest.mark.both_databases
def test_at_night_tensor_gcn_takes_over_where_it_is_better(db, parsers):
    records = made_up(50, 40)
    with Newsloom(db) as loom:
        loom.ingest(records)
        before = exported(loom)
        (dry,) = loom.recluster(all=True, sections=True, dry_run=True).sections
        assert exported(loom) == before
        (report,) = loom.recluster(all=True, sections=True, force=True).sections
        assert (report, report.accuracy, report.arrival_accuracy, report.relabelled) == (dry, 1, 0, 20)
        after = exported(loom)
        for each in records:
            expected = (each["section"], None) if each["section"] else (each["id"].split()[0].lower(), "nightly")
            assert (after[each["id"]]["section"], after[each["id"]].get("section_by")) == expected
        assert loom.story(after["Boats 49"]["story_id"]).section == "boats"
        assert loom.recluster(all=True, sections=True).sections[0].relabelled == 0
    check(db)


def test_at_night_the_arrival_labels_stay_if_they_are_as_good(tmp_path, parsers):
    command("train", "sections", write_jsonl(tmp_path / "a.jsonl", made_up(30, 30)), "--out", "mine")
    with Newsloom(model="mine") as loom:
        loom.ingest(made_up(50, 40), {"title": "青岚县发生地震", "published_at": "2025-03-05"})
        english, chinese = loom.recluster(all=True, sections=True, force=True).sections
        assert (english.arrival_accuracy, english.relabelled, chinese.accuracy) == (1, 0, None)
        assert "nightly" not in {each.get("section_by") for each in loom.export()}


def test_the_shipped_models_name_the_same_sections(shipped):
    english, chinese = (set(shipped.trained.labeller(each).sections) for each in ("en", "zh"))
    assert english <= chinese <= set(SECTIONS)


@pytest.mark.parametrize(("corpus", "floor"), [("zh-sections", 0.6), ("en-rss", 0.83)])
def test_the_shipped_models_on_real_news(shipped, corpus_file, corpus, floor):
    from benchmarks.sections import AS_IN_THUCNEWS, sectioned, shares

    corpus_file(corpus, "test")
    accuracy, *_ = shares(shipped, sectioned(corpus, "test")[::3], AS_IN_THUCNEWS if corpus == "zh-sections" else {})
    assert accuracy > floor
