import json
import shutil
from pathlib import Path

import psycopg
import pytest

from newsloom import Newsloom
from tests.invariants import check
from tests.releases.write import said_by, seen_in
from tests.support import SAMPLE

RELEASES = sorted(file.parent for file in Path(__file__).parent.glob("*/expected.json"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def expected_of(release, part):
    return json.loads((release / "expected.json").read_text("utf-8"))[part]


def cut_to(found, expected):
    """Later releases may add fields."""
    if isinstance(expected, dict):
        return {name: cut_to(found[name], value) for name, value in expected.items()}
    if isinstance(expected, list):
        return [cut_to(*pair) for pair in zip(found, expected, strict=True)]
    return found


def test_the_first_release_is_here():
    assert RELEASES[0].name == "0.1.0"


@each_release
def test_its_database_opens_whole_and_takes_more(release, db):
    if "://" in db:
        with psycopg.connect(db) as connection:
            connection.execute((release / "news.sql").read_text("utf-8"))
    else:
        shutil.copy(release / "news.sqlite", db)
    expected = expected_of(release, "postgres" if "://" in db else "sqlite")
    with Newsloom(db) as loom:
        loom.migrate()
        assert cut_to(seen_in(loom), expected) == expected
        report = loom.ingest(SAMPLE)
        assert (report.repeated, report.new) == (24, len(SAMPLE) - 24)
        loom.recluster(all=True, force=True)
        assert loom.story(loom.article(SAMPLE[0]["id"]).story_id).title == "The ferry affair"
        loom.undo(2)
        loom.delete(SAMPLE[7]["id"])
    check(db)


@each_release
def test_its_models_say_what_they_did(release):
    found, expected = said_by(release, "news.db"), expected_of(release, "model")
    assert found["section"] == expected["section"] == "boats"
    assert found["scores"] == pytest.approx(expected["scores"], abs=0.05)  # some processors use bfloat16
