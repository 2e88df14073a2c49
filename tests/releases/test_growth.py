"""A later release, with one more feature or profile field, on the files that the first release wrote."""

import os
import pickle
import shutil
import subprocess
import sys
from collections import namedtuple
from contextlib import closing
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from sqlalchemy import select

from matcher.clustering.cluster import Centroid
from matcher.errors import NewsloomError
from matcher.model import FEATURES, MATCHER_FILE, Matcher, Model
from matcher.old_models import SHIPPED_WITH_FORMAT_2
from matcher.text import profile, tokens
from matcher.text.profile import Profile
from newsloom import Newsloom
from storage import schema
from storage.database import Database
from tests.invariants import check
from tests.releases.scores import scores
from tests.support import ROOT, SAMPLE, TEST_MODEL

FIRST = Path(__file__).parent / "466ba6e"

# The kernels run as plain Python there, since compiled ones hold today's columns.
LATER_RELEASE = """
import pickle, sys
from matcher import feature_layout

columns = feature_layout.columns
feature_layout.columns = lambda *names: columns(f"new_{len(names)}", *reversed(names))
from tests.releases.scores import scores

pickle.dump(scores(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
"""


def test_scores_stay_the_same_when_every_list_of_names_is_reversed_and_gains_one(vectorise):
    """Only the names move, so a value that is still written to a numbered column meets the wrong weight."""
    given = [vectorise(each) for each in SAMPLE[:4]], [FIRST / "model", TEST_MODEL, SHIPPED_WITH_FORMAT_2]
    later = subprocess.check_output(
        [sys.executable, "-W", "ignore", "-c", LATER_RELEASE],
        input=pickle.dumps(given),
        env=os.environ | {"NUMBA_DISABLE_JIT": "1"},
        cwd=ROOT,
    )
    (widths, expected), (later_widths, found) = scores(*given), pickle.loads(later)
    assert all(map(int.__lt__, widths, later_widths))
    assert found == pytest.approx(expected, abs=1e-3)


def test_a_model_with_a_feature_from_a_later_release_is_refused(tmp_path):
    later = FEATURES | {"cluster": ["new", *FEATURES["cluster"][1:]]}
    Matcher.load(FIRST / "model" / MATCHER_FILE).save(tmp_path, {"features": later})
    with pytest.raises(NewsloomError, match="feature 'new': upgrade newsloom"):
        Matcher.load(tmp_path / MATCHER_FILE)


@pytest.fixture
def next_profiler(monkeypatch):
    """It adds a field, and hashes every term differently: no older vector has a term in common with one of its own."""
    methods = {"to_bytes": Profile.to_bytes, "from_bytes": classmethod(Profile.from_bytes.__func__)}
    fields = namedtuple("Profile", [*Profile._fields, "added"], defaults=[np.uint32([4, 2])])
    grown, version, term_hash = type("Profile", (fields,), methods), profile.VERSION + 1, tokens.term_hash
    _ = Model().gazetteer, Model().linker  # these tables are cached, and must not be built with the wrong hashes
    for name in ("recluster.job", "ingest.loop", "ingest.preview", "timelines.related"):
        import_module(f"streams.{name}")  # loaded first, to be patched and restored
    for name, module in list(sys.modules.items()):
        if name.startswith(("matcher.", "storage.", "streams.")) and vars(module).get("Profile") is Profile:
            monkeypatch.setattr(module, "Profile", grown)
    monkeypatch.setattr(profile, "VERSION", version)
    monkeypatch.setattr(profile, "_FIELDS", {"added": profile._Field("<u4", since=version), **profile._FIELDS})
    profile._layout.cache_clear()  # another test may have used this version with today's fields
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
