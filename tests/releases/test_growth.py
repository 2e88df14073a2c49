"""A later release, with one more feature or profile field, on the files that the first release wrote."""

import shutil
import sys
from collections import namedtuple
from contextlib import closing
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from sqlalchemy import select

from matcher import feature_layout
from matcher.clustering.cluster import Centroid
from matcher.errors import NewsloomError
from matcher.model import MATCHER_FILE, SHIPPED, Matcher, Model
from matcher.neural import gcn
from matcher.neural.gcn import TorchScorer
from matcher.scoring.alignment import in_order
from matcher.scoring.graph import build_graphs
from matcher.scoring.scorer import NumpyScorer
from matcher.text import profile, tokens
from matcher.text.profile import Profile
from newsloom import Newsloom, lazy
from storage import schema
from storage.database import Database
from tests.invariants import check
from tests.support import SAMPLE, TEST_MODEL

FIRST = Path(__file__).parent / "466ba6e"
FILES = pytest.mark.parametrize(
    "file", [each / MATCHER_FILE for each in (FIRST / "model", TEST_MODEL, SHIPPED)], ids=["user's", "first", "shipped"]
)


def add_features(monkeypatch):
    """One in second place in every list, and the last two change places. Returns what does that to values."""
    features = {kind: [a, "new", *rest, z, y] for kind, (a, *rest, y, z) in feature_layout.FEATURES.items()}
    monkeypatch.setattr(feature_layout, "FEATURES", features)
    monkeypatch.setattr(gcn, "VERTEX", features["vertex"])
    monkeypatch.setattr(gcn, "OVERALL", features["whole article"])
    return lambda values: np.ascontiguousarray(np.insert(values, 1, 7, -1)[..., [*range(values.shape[-1] - 1), -1, -2]])


@FILES
def test_a_model_gives_no_weight_to_features_added_since(file, vectorise, monkeypatch):
    pairs = [in_order(*pair) for pair in combinations(map(vectorise, SAMPLE[:6]), 2)]
    old, graphs = Matcher.load(file), build_graphs(pairs)
    expected = NumpyScorer(old.variant, old.weights).log_odds(graphs, pairs)
    grown = add_features(monkeypatch)
    new, wider = Matcher.load(file), graphs._replace(vertices=grown(graphs.vertices), overall=grown(graphs.overall))
    for scorer in (NumpyScorer(new.variant, new.weights), TorchScorer.of(new.variant, new.weights)):
        assert scorer.log_odds(wider, pairs) == pytest.approx(expected, abs=1e-4)
    for question, classifier in old.classifiers.items():
        rows = np.random.default_rng(0).random((5, len(classifier.hidden)), "f4")
        assert new.classifiers[question](grown(rows)) == pytest.approx(classifier(rows), abs=1e-4)


def test_a_model_with_a_feature_from_a_later_release_is_refused(tmp_path, monkeypatch):
    with monkeypatch.context() as later:
        add_features(later)
        later.setattr("matcher.model.FEATURES", feature_layout.FEATURES)
        Matcher.load(FIRST / "model" / MATCHER_FILE).save(tmp_path, {})
    with pytest.raises(NewsloomError, match="feature 'new': upgrade newsloom"):
        Matcher.load(tmp_path / MATCHER_FILE)


def test_the_first_profiler_keeps_the_ids_that_were_stored(monkeypatch):
    monkeypatch.setattr(profile, "VERSION", 1)
    assert Model(FIRST / "model").id == "bd2cb575214d"
    monkeypatch.setattr(profile, "VERSION", 2)
    assert Model(FIRST / "model").id != "bd2cb575214d"


@pytest.fixture
def next_profiler(monkeypatch):
    """It adds a field, and hashes every term differently: no older vector has a term in common with one of its own."""
    methods = {"to_bytes": Profile.to_bytes, "from_bytes": classmethod(Profile.from_bytes.__func__)}
    fields = namedtuple("Profile", [*Profile._fields, "added"], defaults=[np.uint32([4, 2])])
    grown, version, term_hash = type("Profile", (fields,), methods), profile.VERSION + 1, tokens.term_hash
    _ = lazy.job, lazy.loop, lazy.preview, lazy.related, lazy.explanations  # loaded first, to be patched and restored
    for name, module in list(sys.modules.items()):
        if name.startswith(("matcher.", "storage.", "streams.")) and vars(module).get("Profile") is Profile:
            monkeypatch.setattr(module, "Profile", grown)
    monkeypatch.setattr(profile, "VERSION", version)
    monkeypatch.setattr(profile, "_FIELDS", {"added": profile._Field("<u4", since=version), **profile._FIELDS})
    monkeypatch.setattr(tokens, "term_hash", lambda term: term_hash(f"{term}!"))
    shutil.copy(FIRST / "news.sqlite", "newsloom.db")
    with Newsloom() as loom:
        loom.migrate()
    yield grown
    profile._layout.cache_clear()


def stored(column, *conditions):
    with closing(Database("newsloom.db")) as database, database.reading() as connection:
        return connection.scalars(select(column).where(column.is_not(None), *conditions)).all()


def test_an_older_profile_is_read_with_the_added_field_empty(next_profiler):
    for data in stored(schema.contents.c.profile):
        old = next_profiler.from_bytes(data)
        assert (profile.is_outdated(data), len(old.added), old.sentence_ends[-1]) == (True, 0, len(old.tokens))
        again = next_profiler.from_bytes(old._replace(added=np.uint32([9])).to_bytes())
        assert again.added.tolist() == [9] and all(map(np.array_equal, again[:-1], old[:-1]))
        assert all(array.flags.aligned for array in again)


def test_after_a_new_profiler_no_older_vector_is_compared_and_recluster_replaces_them(next_profiler):
    original = SAMPLE[20]
    assert {Centroid.from_bytes(data) for data in stored(schema.stories.c.centroid)} == {None}
    with Newsloom() as loom:
        known = loom.article(original["id"])
        assert loom.timeline(known.story_id).events[-1].keywords and loom.explain(original["id"]).model
        assert loom.preview(original).decision == "repost"
        loom.ingest(original | {"id": "copy"}, original | {"text": f"{original['text']} More follows."})
        assert loom.article("copy").event_id == loom.article(original["id"]).event_id == known.event_id
        assert loom.recluster(all=True, force=True).reprofiled > 20
        assert loom.recluster(all=True).reprofiled == 0
    unpruned = schema.contents.c.key.in_(select(schema.articles.c.key).where(~schema.articles.c.pruned))
    assert {tuple(next_profiler.from_bytes(data).added) for data in stored(schema.contents.c.profile, unpruned)} == {
        (4, 2)
    }
    assert all(map(Centroid.from_bytes, stored(schema.stories.c.centroid)))
    check("newsloom.db")


def test_a_matcher_without_lexicons_keeps_those_that_it_was_trained_on(tmp_path, monkeypatch):
    shutil.copy(TEST_MODEL / MATCHER_FILE, tmp_path)
    monkeypatch.setattr(profile, "VERSION", 1)
    assert Model(tmp_path).id == "7a4ab9c28898"  # of the model that the first release shipped
    Matcher.load(SHIPPED / MATCHER_FILE).save(tmp_path, {})
    assert Model(tmp_path).lexicon("en").documents == Model().lexicon("en").documents
