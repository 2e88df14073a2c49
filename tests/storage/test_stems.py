"""A database written with a real PyStemmer 3.0, which stems "international" as it does "intern"."""

import os

import pytest

from matcher.lang import stemmer
from newsloom import Newsloom, NewsloomError
from tests.invariants import check
from tests.support import SAMPLE, run, unavailable, write_jsonl

pytestmark = pytest.mark.both_databases

TEXT = "International inspectors say internal interference closed the interstate bridge at Velmouth."
FIRST = {"id": "a", "title": "International inspectors close bridge", "text": TEXT, "published_at": "2025-01-01"}


@pytest.fixture(scope="module")
def older(tmp_path_factory, packager):
    folder = tmp_path_factory.mktemp("stemmer")
    if not packager("pip", "install", "-q", "--target", folder, "PyStemmer==3.0.0"):
        unavailable("PyStemmer 3.0 cannot be downloaded")
    return {"PYTHONPATH": os.pathsep.join([str(folder), os.environ.get("PYTHONPATH", "")])}


def test_a_change_of_stemmer_is_noticed_and_mended(db, older, tmp_path):
    assert run("ingest", write_jsonl(tmp_path / "a.jsonl", [FIRST]), "--db", db, env=os.environ | older).returncode == 0
    with Newsloom(db) as loom:
        if db.startswith("postgres"):
            with pytest.raises(NewsloomError, match=r"indexed with PyStemmer 3\.0.*newsloom migrate"):
                loom.search("international")
            loom.migrate()
        assert [len(loom.search(word).items) for word in ("international", "intern")] == [1, 0]
        with Newsloom("fresh.db") as fresh:
            fresh.ingest(FIRST)
            later = FIRST | {"id": "b", "text": "The interstate bridge stays shut after international inspections."}
            mended, expected = (each.preview(later).comparisons[0].cosine for each in (loom, fresh))
        assert mended == pytest.approx(expected)
        assert loom.recluster(all=True).reprofiled == 1
        loom.ingest(SAMPLE[:3])
        loom.delete("a")
        assert not loom.search("international").items
    check(db)


def test_a_writer_stops_when_another_machine_has_changed_the_stemmer(loom, db, monkeypatch):
    loom.ingest(FIRST)
    with Newsloom(db) as other, monkeypatch.context() as patch:
        patch.setattr(stemmer, "release", lambda: 302)
        other.migrate()
    with pytest.raises(NewsloomError, match=r"indexed with PyStemmer 3\.2"):
        loom.ingest(SAMPLE[0])
