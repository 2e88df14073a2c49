import json
import shutil
import struct
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
from sqlalchemy import insert, select, union

from matcher.clustering.cluster import Centroid
from matcher.text import profile
from newsloom import Newsloom
from storage.backends import fulltext
from storage.backends.engines import make_engine, parse_location
from storage.database import Database
from storage.schema import articles, contents, events, pair_scores, snapshots, stories
from streams.models import Models
from streams.settings import Settings
from tests.bilingual import linked
from tests.invariants import check
from tests.releases.write import said_by, said_by_the_other_models, seen_in
from tests.support import SAMPLE, TEST_MODEL, command, of_event

pytestmark = pytest.mark.both_databases

FIRST, SECOND = (Path(__file__).parent / commit for commit in ("466ba6e", "f2668f5"))
RELEASES = sorted(file.parent for file in Path(__file__).parent.glob("*/expected.json"))
EMPTY_SNAPSHOT = struct.pack("<IIII", 1, 0, 0, 0)
# The first release showed a teaser as a title, and a section that only one of a story's two articles has.
CORRECTED = {8: {"title": "青岚6.1级地震已致3死47伤 救援力量赶赴石鼓坪镇"}} | {
    story: {"section": None} for story in (5, 18, 22, 23)
}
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


def test_the_releases_are_here():
    assert {FIRST, SECOND} <= set(RELEASES)


def restore(release, db):
    """Returns what the release itself saw in it."""
    if "://" in db:
        with psycopg.connect(db) as connection:
            connection.execute((release / "news.sql").read_text("utf-8"))
    else:
        shutil.copy(release / "news.sqlite", db)
    return expected_of(release, "postgres" if "://" in db else "sqlite")


@each_release
def test_its_database_opens_whole_and_takes_more(release, db):
    expected = restore(release, db)
    if release == FIRST:
        expected["stories"] = [story | CORRECTED.get(story["id"], {}) for story in expected["stories"]]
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


def stored(db, query):
    with closing(Database(db)) as database, database.reading() as connection:
        return set(connection.scalars(query))


def test_links_and_aliases_that_were_stored_can_be_undone(db):
    restore(SECOND, db)
    with Newsloom(db) as loom:
        assert linked(loom) == {("ferry-zh", "ferry-en"), ("tea-zh", "chess-en")}
        for correction in loom.corrections():
            if correction.kind in ("link", "unlink", "alias"):
                loom.undo(correction.id)
        assert linked(loom) == {("ferry-zh", "ferry-en"), ("volcano-zh", "volcano-en")}
        assert not loom.entities("明舟集团").items
    check(db)


def test_decisions_that_a_correction_overwrote_are_restored(db):
    restore(FIRST, db)
    with Newsloom(db) as loom:
        assert loom.explain(SAMPLE[2]["id"]).decision == "corrected"
        loom.undo(2)
        assert loom.explain(SAMPLE[2]["id"]).decision == "joined_event"
    assert "corrected" not in stored(db, select(articles.c.decision))


def test_an_index_with_an_unrecorded_stemmer_is_made_again(db):
    restore(FIRST, db)
    engine = make_engine(parse_location(db))
    with engine.begin() as connection:  # like another stemmer's index, an empty one lacks this stemmer's stems
        fulltext.clear(connection)
    engine.dispose()
    with Newsloom(db) as loom:
        assert loom.search("ferry").items


@each_release
def test_one_command_brings_its_database_under_a_new_model(release, db, monkeypatch):
    monkeypatch.setattr(profile, "VERSION", profile.VERSION + 1)
    model_id = Models(Settings(model=TEST_MODEL)).model_id
    old = {each["id"]: each for each in restore(release, db)["export"]}
    command("migrate", "--db", db)
    with closing(Database(db)) as database, database.writing() as connection:  # it had too few articles for one
        connection.execute(insert(snapshots).values(language="en", version=1, counts=EMPTY_SNAPSHOT))
    centroids = union(*(select(table.c.centroid).where(table.c.centroid.is_not(None)) for table in (events, stories)))
    unpruned = select(articles.c.key).where(~articles.c.pruned)
    assert set(map(Centroid.from_bytes, stored(db, centroids))) == {None}

    with Newsloom(db) as loom:

        def joins(label, first_event):
            """Whether more of a story that the release began goes there."""
            loom.ingest(of_event(label))
            story = loom.story(old[of_event(first_event)[0]["id"]]["story_id"]).id
            return {loom.article(each["id"]).story_id for each in of_event(label)} == {story}

        corrections = loom.corrections().items
        assert joins("ferry-refloated", "ferry-aground") and joins("quake-school", "quake-strikes")
        command("recluster", "--all", "--force", "--db", db)

        assert stored(db, select(articles.c.model).where(~articles.c.pruned)) == {model_id}
        assert stored(db, select(pair_scores.c.model)) == {model_id}
        profiles = stored(db, select(contents.c.profile).where(contents.c.key.in_(unpruned)))
        assert set(map(profile.is_outdated, profiles)) == {False}
        assert {Centroid.from_bytes(each) is None for each in stored(db, centroids)} == {False}
        assert EMPTY_SNAPSHOT not in stored(db, select(snapshots.c.counts))

        now = list(loom.export())
        for field, resolve in (("event_id", loom.event), ("story_id", loom.story)):
            for each in {record[field] for record in old.values()}:
                heirs = {record[field] for record in now if old.get(record["id"], {}).get(field) == each}
                assert resolve(each).id in heirs
        first, _, split_off, _ = (loom.article(each["id"]) for each in of_event("ferry-aground"))
        assert loom.story(first.story_id).title == "The ferry affair" and split_off.event_id != first.event_id
        assert loom.corrections().items == corrections
        again = loom.recluster(all=True)
        assert (again.moved, again.reprofiled) == (0, 0)
        assert joins("ferry-inquiry", "ferry-aground") and joins("quake-rebuild", "quake-strikes")
    check(db)


@each_release
def test_its_models_say_what_they_did(release):
    found, expected = said_by(release, "news.db"), expected_of(release, "model")
    assert found["section"] == expected["section"] == "boats"
    assert found["scores"] == pytest.approx(expected["scores"], abs=0.05)  # some processors use bfloat16


@pytest.mark.slow
def test_its_link_weights_and_siam_matcher_say_what_they_did():
    found, expected = said_by_the_other_models(SECOND, "news.db"), expected_of(SECOND, "other models")
    assert found["links"] == [pytest.approx(each, abs=0.002) for each in expected["links"]]
    assert found["siam"] == pytest.approx(expected["siam"], abs=0.01)
