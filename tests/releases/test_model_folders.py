"""A trained folder clusters as it did, whatever a later release ships."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from matcher import old_models
from matcher.model import MATCHER_FILE, Matcher, Model, lexicon_file, sections_file
from matcher.text import profile
from matcher.text.lexicon import Lexicon
from tests.support import SAMPLE, TEST_MODEL, command, write_jsonl

FIRST = Path(__file__).parent / "466ba6e" / "model"


def retrain(monkeypatch, tmp_path):
    """A later release, which ships another matcher, other lexicons and one more language."""
    later = shutil.copytree(FIRST, tmp_path / "later")
    Matcher.load(FIRST / MATCHER_FILE).save(later, {})
    Lexicon.empty()._replace(documents=3).save(later / lexicon_file("fr"))
    monkeypatch.setattr("matcher.model.SHIPPED", later)
    assert (Model().lexicon_languages, Model().lexicon("fr").documents) == (["en", "fr", "zh"], 3)


@pytest.mark.parametrize(
    ("files", "stored_id"),
    [
        ([FIRST / name for name in (MATCHER_FILE, lexicon_file("en"), lexicon_file("zh"))], "bd2cb575214d"),
        ([TEST_MODEL / MATCHER_FILE], "7a4ab9c28898"),
        ([old_models.SHIPPED_WITH_FORMAT_2 / MATCHER_FILE], "247898a95151"),
        ([FIRST / lexicon_file("en")], "90c166dd0133"),
        ([FIRST / sections_file("en")], "247898a95151"),
    ],
    ids=["whole", "matcher of format 1", "matcher of format 2", "lexicon", "sections"],
)
def test_a_folder_from_an_earlier_release_keeps_its_id(files, stored_id, tmp_path, monkeypatch):
    for file in files:
        shutil.copy(file, tmp_path)
    retrain(monkeypatch, tmp_path)
    monkeypatch.setattr(profile, "VERSION", 1)
    assert (Model(tmp_path).id, Model(tmp_path).lexicon_languages) == (stored_id, ["en", "zh"])
    monkeypatch.setattr(profile, "VERSION", 2)
    assert Model(tmp_path).id != stored_id


@pytest.mark.parametrize("what", ["lexicon", pytest.param("sections", marks=pytest.mark.slow)])
def test_training_one_part_makes_a_folder_with_all_that_it_needs(what, tmp_path, monkeypatch):
    records = [each | {"section": "ab"[at % 2]} for at, each in enumerate(SAMPLE) if each["text"].isascii()]
    retrain(monkeypatch, tmp_path)
    options = ["--epochs", 1] if what == "sections" else []
    command("train", what, write_jsonl(tmp_path / "news.jsonl", records), *options, "--out", tmp_path / "own")
    assert (tmp_path / "own" / MATCHER_FILE).read_bytes() == (tmp_path / "later" / MATCHER_FILE).read_bytes()
    trained_id = Model(tmp_path / "own").id
    shutil.rmtree(tmp_path / "later")
    assert (Model(tmp_path / "own").id, Model(tmp_path / "own").lexicon("fr").documents) == (trained_id, 3)


@pytest.mark.parametrize("folder", [FIRST, old_models.SHIPPED_WITH_FORMAT_2], ids=["format 1", "format 2"])
def test_a_converted_matcher_is_saved_whole(folder, tmp_path):
    old = Matcher.load(folder / MATCHER_FILE)
    old.save(tmp_path, {})
    new = Matcher.load(tmp_path / MATCHER_FILE)
    np.testing.assert_equal((new.weights, new.classifiers), (old.weights, old.classifiers))
    assert (tmp_path / MATCHER_FILE).stat().st_size < 2 * (folder / MATCHER_FILE).stat().st_size
