"""A tiny encoder, trained briefly, in the pipeline."""

import json
from itertools import combinations

import pytest

from newsloom import Newsloom, NewsloomError
from tests.invariants import check
from tests.support import SAMPLE, SAMPLE_FILE, command, write_jsonl

HEADLINES = [{name: each[name] for name in ("id", "title", "event", "story")} for each in SAMPLE if each.get("title")]


@pytest.fixture(scope="module")
def pairs(tmp_path_factory):
    found = [
        {
            "a": a["title"],
            "b": b["title"],
            "same_event": a["event"] == b["event"],
            "same_story": a["story"] == b["story"],
        }
        for a, b in combinations(HEADLINES, 2)
    ]
    chosen = [each for at, each in enumerate(found) if each["same_story"] or at % 8 == 0]
    return write_jsonl(tmp_path_factory.mktemp("pairs") / "pairs.jsonl", chosen)


@pytest.fixture(scope="module")
def trained(tiny_encoder, pairs):
    options = "--encoder", tiny_encoder, "--epochs", 8, "--learning-rate", 0.003, "--length", 48, "--frozen-layers", 0
    command("train", "headlines", pairs, SAMPLE_FILE, "--out", pairs.parent / "model", *options)
    return pairs.parent / "model"


def asked(loom):
    compared = (other for each in HEADLINES for other in loom.explain(each["id"]).comparisons)
    return [other for other in compared if other.graph_same_event is not None]


def test_it_learns_and_evaluate_shows_both_scorers(trained, pairs):
    results = json.loads(command("evaluate", pairs, "--headline-model", trained, "--json"))
    accuracy = {(each["level"], each["scorer"]): each["accuracy"] for each in results}
    assert len(accuracy) == 4
    assert accuracy["story", "headline model"] > 0.75
    assert not list(trained.glob("*.checkpoint"))


def test_the_pipeline_asks_within_its_budget_and_explain_says_so(db, trained):
    with Newsloom(db, headline_model=trained, headline_budget=3, batch_size=30) as loom:
        loom.ingest(HEADLINES)
        found = asked(loom)
        assert len(found) == 2 * 2 * 3  # batches, and languages
        assert any(each.same_story != each.graph_same_story for each in found)
        own = next(
            each["id"] for each in HEADLINES if any(c.graph_same_event for c in loom.explain(each["id"]).comparisons)
        )
    assert "the headline model was asked" in command("explain", own, "--db", db)


def test_recluster_asks_too_and_a_second_run_changes_nothing(trained):
    with Newsloom() as loom:
        loom.ingest(HEADLINES)
        assert asked(loom) == []
    with Newsloom(headline_model=trained, headline_budget=5) as loom:
        loom.recluster(all=True, force=True)
        found, last = asked(loom), loom.last_change()
        assert 10 <= len(found) <= 20  # a pair is listed under one of its articles, or both
        assert (loom.recluster(all=True).moved, loom.last_change(), asked(loom)) == (0, last, found)
    check("newsloom.db")


def test_match_asks_only_about_short_doubtful_pairs(trained):
    with Newsloom(headline_model=trained) as loom:
        matches = [loom.match(*pair) for pair in combinations((h for h in HEADLINES if h["story"] == "ferry"), 2)]
        assert any(each.graph_same_story not in (None, each.same_story) for each in matches)
        long = {"text": " ".join(each["text"] for each in SAMPLE[:5])}
        assert loom.match(HEADLINES[0], long).graph_same_event is None
    with pytest.raises(NewsloomError, match="holds no headline model"):
        Newsloom(headline_model=".").match(*HEADLINES[:2])


def test_it_trains_from_corrections(tiny_encoder, tmp_path):
    with Newsloom() as loom:
        loom.ingest(SAMPLE)
        stories = loom.stories(sort="size").items
        events = loom.timeline(stories[0].id).events
        loom.split_story(stories[0].id, [events[0].id])
        loom.merge("event", [each.id for each in events[1:3]])
    command("train", "headlines", "--corrections", "--encoder", tiny_encoder, "--out", "mine")
    assert (tmp_path / "mine" / "headlines.safetensors").exists()
