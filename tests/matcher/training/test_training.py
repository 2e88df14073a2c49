import json
import math
import random
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest

from matcher.article import DAY, Article
from matcher.model import Model
from matcher.neural.training import train_classifier
from matcher.training.labels import Corpus, Labelled, relation
from matcher.training.rollouts import Examples
from matcher.training.streams import NegativeMaker, StreamMaker, slices
from newsloom import Newsloom, NewsloomError
from streams.sources.records import to_article
from tests.support import SAMPLE, SAMPLE_FILE, TEST_MODEL, command, invoke, of_event, write_jsonl


def item(event=None, story=None, day=0):
    return Labelled(Article("x", published_at=day * DAY), event, story)


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        (item("e"), item("e"), (1, None)),
        (item("e"), item("f"), (0, None)),
        (item(None, "s"), item(None, "s"), (None, 1)),
        (item("e", "s"), item("f", "t"), (None, 0)),
        (item("e", "s"), item("f", "s", day=2), (None, 1)),
        (item("e", "s"), item("f", "s", day=9), (0, 1)),
        (item("e"), item(), (None, 0)),
        (item(), item(day=1), (None, None)),
        (item(), item(day=30), (0, None)),
    ],
)
def test_what_labels_imply(a, b, expected):
    assert tuple(None if math.isnan(value) else value for value in relation(a, b, unsure_days=5)) == expected


def test_validation_is_cut_by_cluster():
    fit, held = Corpus("", [item(f"e{n}", f"s{n % 40}") for n in range(200)], []).split()
    assert 20 < len(held.articles) < 80
    assert not {each.story for each in fit.articles} & {each.story for each in held.articles}


def test_a_negative_has_the_wording_and_not_the_subject(models):
    articles = [to_article(record) for record in SAMPLE if record["title"].isascii() and record["story"] != "orvane"]
    negative = NegativeMaker(articles, models.profiler, models.vectoriser("en"), random.Random(0))(
        to_article(of_event("orvane")[0])
    )
    assert "first-quarter net profit rose" in negative.text
    assert not any(gone in negative.title + negative.text for gone in ("Orvane", "48.2"))


def test_a_classifier_learns_a_rule_that_is_not_linear():
    features = np.random.default_rng(0).normal(5, 3, (2000, 2))
    truth = (features[:, 0] > 5) ^ (features[:, 1] > 5)
    examples = np.column_stack([features, np.full(2000, np.nan), truth]).astype(np.float32)
    classifier = train_classifier("story", examples, np.ones(2000), seed=0)
    assert np.mean((classifier(features.astype("f4")) > 0) == truth) > 0.95


def test_a_dense_feed_is_cut_at_its_gaps():
    corpus = Corpus("", [item("e", day=day) for day in (30, 0, 1, 3, 31, 90)], [], dense=True)
    assert [[each.article.published_at // DAY for each in part.articles] for part in slices(corpus)] == [
        [0, 1, 3],
        [30, 31],
        [90],
    ]


@pytest.mark.parametrize(("dense", "targets"), [(True, [1, 0]), (False, [0, 0.5, 0])])
def test_in_a_dense_feed_an_article_without_a_label_is_no_negative(models, dense, targets):
    corpus = Corpus("", [item("e", "s"), item(), item("e", "s"), item("f", "t")], [], dense)
    examples = Examples(StreamMaker("en", [], models.profiler, models.vectoriser("en"), 0).plain(corpus))
    for others in ([1], [1, 2], [3]):
        examples.add("story", [0], others, np.zeros(1))
    assert examples.by_level()["story"][:, -2].tolist() == targets


@pytest.fixture
def few_steps(monkeypatch):
    """Each round trains several classifiers, and a few hundred easy examples need no more."""
    monkeypatch.setattr("matcher.neural.training._FEWEST_STEPS", 100)


def test_training_on_a_dense_feed_with_vectors_from_a_teacher(tmp_path, tiny_encoder, few_steps):
    """The fictional sample, twice, as two slices of a feed in which every fifth article has no label."""
    feed = [
        record
        | {"id": f"{year}-{at}", "published_at": f"{year}-03-0{1 + at // 20}"}
        | ({} if at % 5 else {"event": None, "story": None})
        for year in (2024, 2025)
        for at, record in enumerate(SAMPLE)
    ]
    file = write_jsonl(tmp_path / "feed.jsonl", feed)
    command("train", "lexicon", file, "--teacher", tiny_encoder, "--out", "own")
    trained = invoke("train", "matcher", "--dense", file, "--epochs", 30, "--rounds", 2, "--out", "own")
    assert "on arrival event LEA" in trained.stderr
    assert np.abs(Model(Path("own")).lexicon("en").vectors).max() == 127
    assert Newsloom(model="own").evaluate(SAMPLE_FILE)[1].b_cubed.f1 > 0.8


def test_a_model_trained_from_scratch_clusters_and_is_recorded(models, corpus_file, few_steps):
    file = corpus_file("en-lookalikes", "train")
    command("train", "lexicon", file, "--out", "own")
    trained = invoke("train", "matcher", file, "--feed", SAMPLE_FILE, "--epochs", 2, "--rounds", 1, "--out", "own")
    assert "epoch 2 of 2" in trained.stderr
    with Newsloom(model="own") as loom:
        assert loom.evaluate(corpus_file("en-lookalikes", "test"))[0].b_cubed.f1 > 0.7
        loom.ingest(SAMPLE[0])
        assert loom.explain(SAMPLE[0]["id"]).model != models.model_id


@pytest.fixture
def pair_file(tmp_path):
    english = [record for record in SAMPLE if record["title"].isascii()]
    pairs = [
        {"a": a, "b": b, "same_story": a["story"] == b["story"]} for at, a in enumerate(english) for b in english[:at]
    ]
    return write_jsonl(tmp_path / "pairs.jsonl", pairs)


@pytest.mark.slow
def test_training_on_pairs_alone_with_both_views_and_communities(pair_file, few_steps):
    shutil.copytree(TEST_MODEL, "own")  # for its lexicons
    command("train", "matcher", pair_file, "--siam", "dcnn", "--communities", "--epochs", 30, "--out", "own")
    assert Path("own/lexicon-zh.safetensors").exists()
    (result,) = Newsloom(model="own").evaluate(pair_file)
    assert (result.level, result.b_cubed, result.pairwise.f1 > 0.9) == ("story", None, True)


@pytest.mark.slow
def test_too_little_data_is_a_clear_error(tmp_path):
    with pytest.raises(NewsloomError, match="too little labelled data"):
        command("train", "matcher", write_jsonl(tmp_path / "few.jsonl", SAMPLE[:3]), "--out", "own")


def test_calibrating_to_narrow_stories_writes_a_setting_that_is_then_used(tmp_path):
    file = write_jsonl(tmp_path / "narrow.jsonl", [record | {"story": record["event"]} for record in SAMPLE])
    (result,) = json.loads(command("calibrate", file, "--level", "story", "--json"))
    assert result["value"] < 0
    assert result["f1_after"] > result["f1_before"] + 0.05
    assert tomllib.loads(Path("newsloom.toml").read_text()) == {"story_breadth": result["value"]}
    assert Newsloom().evaluate(file)[1].b_cubed.f1 == pytest.approx(result["f1_after"], abs=0.01)
