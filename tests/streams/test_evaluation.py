import json

import pytest

from matcher.metrics import lea, purity
from newsloom import Newsloom
from streams.sources.labelled import read_corpus
from tests.support import SAMPLE, command, exported, write_jsonl


def test_a_digest_is_a_gold_cluster_of_its_own_at_the_levels_that_are_labelled(tmp_path):
    rows = [{"story": "a"}, {"story": "a", "digest": True}, {"digest": "1"}, {"digest": False}, {"digest": "A summary"}]
    corpus = read_corpus(write_jsonl(tmp_path / "gold.jsonl", [row | {"title": "Tuesday briefing"} for row in rows]))
    stories = [item.story for item in corpus.articles]
    assert (corpus.levels(), len(set(stories[:3]) - {None}), stories[3:]) == (["story"], 3, [None, None])


def test_evaluate_gives_lea_and_purity_of_the_labelled_articles(tmp_path):
    rows = [row | {"event": None, "story": None} if at % 3 == 0 else row for at, row in enumerate(SAMPLE)]
    arguments = "evaluate", write_jsonl(tmp_path / "gold.jsonl", rows), "--story-breadth", 10
    with Newsloom(story_breadth=10) as loom:
        loom.ingest(SAMPLE)
        gold, found = [row["story"] for row in rows], [exported(loom)[row["id"]]["story_id"] for row in rows]
    events, stories = json.loads(command(*arguments, "--json"))
    assert (events["purity"], events["lea"]["f1"] > 0) == (None, True)
    assert (stories["lea"]["f1"], stories["purity"]) == pytest.approx((lea(gold, found).f1, purity(gold, found)), 1e-3)
    shown = command(*arguments)
    assert stories["purity"] < 1 and "LEA" in shown and f"largest stories: {100 * stories['purity']:.1f}" in shown


def test_links_do_not_change_what_evaluate_finds(tmp_path):
    linked = [row | {"url": f"https://gazette.example/{at}"} for at, row in enumerate(SAMPLE)]
    plain = [row | {"url": None} for row in SAMPLE]
    found = [command("evaluate", write_jsonl(tmp_path / "gold.jsonl", rows), "--json") for rows in (linked, plain)]
    assert found[0] == found[1]
