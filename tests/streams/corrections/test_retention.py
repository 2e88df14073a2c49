"""Deleting, pruning, and the documented backup and restore."""

import os
import re
import shutil
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import select

from newsloom import Newsloom, NotFoundError
from storage import schema
from storage.database import Database
from streams.serialising import to_json
from tests.invariants import check, mirror
from tests.support import ROOT, SAMPLE, command, invoke, of_event, places, unavailable

pytestmark = pytest.mark.both_databases

FERRY, COPY, SECOND, THIRD = of_event("ferry-aground")


def everything_stored(db):
    with closing(Database(db)) as database, database.reading() as connection:
        rows = str([connection.execute(select(table)).all() for table in schema.metadata.tables.values()]).encode()
    return (rows + b"".join(file.read_bytes() for file in Path().glob("news.db*"))).lower()


def test_a_deleted_article_leaves_no_text_and_does_not_come_back(db, loom):
    secret = SECOND | {"title": "Xylograph aboard ferry Marlin Star", "text": f"Zygomorph was aboard. {SECOND['text']}"}
    loom.ingest(secret, of_event("ferry-refloated"))
    loom.ingest(FERRY)
    story = loom.article(secret["id"]).story_id
    assert "Xylograph" in to_json(loom.timeline(story)) and b"ygomorph" in everything_stored(db)
    assert loom.delete(secret["id"]) == []
    report = loom.ingest(secret, secret | {"text": "Zygomorph again"})
    assert (report.new, report.repeated, report.refused) == (0, 1, 1)
    loom.recluster(all=True)
    shown = to_json(
        [loom.timeline(story), loom.stories(), loom.explain(FERRY["id"]), loom.related(story), loom.refused()]
    )
    assert not re.search(rb"ylograph|ygomorph", shown.encode() + everything_stored(db))
    assert loom.search("zygomorph").items == []
    assert [change.article_id for change in loom.changes() if change.kind == "article.deleted"] == [secret["id"]]
    assert mirror(loom.changes(), lambda change: change.article_id) == places(loom)
    with pytest.raises(NotFoundError):
        loom.delete(secret["id"])
    check(db)


def test_a_repost_takes_over_and_an_emptied_story_still_resolves(db, loom):
    loom.ingest(FERRY, COPY)
    story = loom.article(FERRY["id"]).story_id
    assert COPY["id"] in invoke("delete", FERRY["id"], "--db", db).stderr
    assert loom.article(COPY["id"]).duplicate_of is None
    loom.delete(COPY["id"])
    assert (loom.story(story).title, loom.timeline(story).events, loom.related(story)) == ("", [], [])
    loom.ingest(SECOND)
    assert loom.article(SECOND["id"]).story_id != story
    check(db)


def test_pruning_keeps_timelines_and_ids_and_old_stories_can_still_be_joined(db, loom):
    untitled = {
        "id": "untitled",
        "text": "Otters returned to the Wend. Zygomorph saw them.",
        "published_at": "2025-03-01",
    }
    later = [record for record in SAMPLE if record["published_at"] >= "2025-03-12"]
    loom.ingest(untitled, (record for record in SAMPLE if record not in later))
    before, story = places(loom), loom.article(FERRY["id"]).story_id
    titles = [event.title for event in loom.timeline(story).events]
    assert f"Pruned {len(before)} articles" in command("prune", "--before", "2025-03-12", "--db", db)
    assert loom.prune("2025-03-12") == 0
    assert [(event.title, event.summary) for event in loom.timeline(story).events] == [(title, []) for title in titles]
    assert (loom.article(FERRY["id"]).text, loom.article(FERRY["id"]).pruned) == ("", True)
    assert loom.article("untitled").title == "Otters returned to the Wend."
    assert loom.search("marlin").items and not loom.search("zygomorph").items
    assert b"ygomorph" not in everything_stored(db)
    assert loom.explain(SECOND["id"]).comparisons == []
    assert loom.recluster(all=True).articles == 0 and places(loom) == before
    assert loom.ingest(SAMPLE).new == len(later)
    loom.recluster(all=True)
    assert {loom.article(each["id"]).story_id for each in SAMPLE if each["story"] == FERRY["story"]} == {story}
    check(db)


def test_backup_and_restore_as_documented(db, loom, request):
    kind = "Postgres" if "://" in db else "SQLite"
    if not shutil.which("pg_dump" if "://" in db else "sqlite3"):
        unavailable(f"{kind}'s command-line tools are not installed")
    restored = (
        request.getfixturevalue("postgres").new_database(f"restored_{os.getpid()}") if "://" in db else "restored.db"
    )
    loom.ingest(SAMPLE[:40])
    loom.rename("story", 1, "Ferry")
    loom.delete(SECOND["id"])
    commands = re.search(rf"# {kind}\n(.*?)\n(\n|```)", (ROOT / "docs/nightly.md").read_text("utf-8"), re.S)[1]
    subprocess.run(["sh", "-ec", commands], env=os.environ | {"DB": db, "NEW_DB": restored}, check=True)
    with Newsloom(restored) as copy:
        for each in (loom, copy):
            assert each.ingest(SAMPLE).new == len(SAMPLE) - 40
        assert (places(copy), copy.story(1).title) == (places(loom), "Ferry")
        assert copy.search("marlin").items
    check(restored)
