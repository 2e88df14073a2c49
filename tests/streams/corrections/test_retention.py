"""Deleting, pruning, and the documented backup and restore."""

import os
import re
import shutil
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import insert, select, update

from newsloom import Newsloom, NotFoundError
from storage import bounds, schema
from storage.articles import save_refusals
from storage.database import Database
from storage.status import EXPIRED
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


def test_pruning_takes_the_body_from_every_field(db, loom):
    body = "Zygomorph saw otters return to the Wend, where volunteers had cleared weirs and planted willows."
    labels = {"author": "Ann Reed", "tags": ["otters"], "image": f"https://wend.example/{'a' * 400}.jpg"}
    copies = {
        "content": "Zygomorph, at length.",
        "description": "Zygomorph, in short.",
        "body_html": "<p>Zygomorph</p>",
        "blocks": [{"kind": "p", "words": body}],
        "translation": "Zygomorph vit des loutres. " * 20,
    }
    loom.ingest({"id": "otters", "title": "Otters return", "text": body, "date": "2025-03-01"} | labels | copies)
    assert loom.ingest({"id": "otters", "title": "Otters: Zygomorph", "text": "[Removed]"}).refused == 1
    assert loom.prune("2025-03-02") == 1
    (kept,) = loom.export()
    assert kept.items() >= (labels | {"blocks": [{"kind": "p"}]}).items()
    assert b"ygomorph" not in everything_stored(db)
    with closing(Database(db)) as database, database.writing() as connection:  # as an earlier release pruned it
        connection.execute(update(schema.articles).values(stripped=False))
        connection.execute(update(schema.contents).values(fields='{"title":true,"content":"Zygomorph"}'))
    assert loom.prune("2025-03-02") == 1 and b"ygomorph" not in everything_stored(db)


def test_deleting_leaves_no_text_in_refusals_or_in_the_tombstone(db, loom):
    url = "https://wend.example/zygomorph-sees-otters?zygomorph-again#zygomorph"
    secret = {"id": "otters", "title": "Zygomorph sees otters in the Wend", "text": FERRY["text"], "url": url}
    loom.ingest(secret)
    unreadable = {"title": secret["title"], "text": {"odd": 1}}
    assert loom.ingest(secret | {"text": "[Removed]"}, unreadable, {"note": "another's"}).refused == 3
    loom.delete("otters")
    assert "another's" in to_json(loom.refused()) and len(loom.refused()) == 3
    assert b"ygomorph" not in everything_stored(db)


def test_refusals_are_bounded_and_a_gap_stays_for_a_week(db, loom, monkeypatch):
    monkeypatch.setattr(bounds, "MAX_REFUSALS", 3)
    monkeypatch.setattr(bounds, "MAX_REFUSED_BYTES", 1000)
    loom.ingest({"junk": "the oldest"})
    with closing(Database(db)) as database, database.writing() as connection:
        save_refusals(connection, [("old gap", EXPIRED, b"5"), ("gap", EXPIRED, b"7")])
        for days, which in ((6, schema.refusals.c.origin == "gap"), (8, schema.refusals.c.origin != "gap")):
            connection.execute(update(schema.refusals).where(which).values(refused_at=int(time.time()) - days * 86400))
    assert loom.ingest({"junk": n} for n in range(5)).refused == 5
    assert len(loom.refused()) == 4 and not re.search("oldest|old gap", to_json(loom.refused()))
    loom.ingest({"junk": str(n) * 600} for n in range(3))
    assert len(to_json(loom.refused())) < 2000
    loom.prune("2100-01-01")
    assert [each.origin for each in loom.refused()] == ["gap"] and '"7"' in to_json(loom.refused())


def test_the_nightly_job_bounds_each_feeds_items(db, loom, monkeypatch):
    monkeypatch.setattr(bounds, "MAX_FEED_ITEMS", 2)
    loom.ingest(FERRY)
    ages = [(1, 1), (1, 2), (1, 3), (1, 9), (2, 10), (2, 20), (2, 30)]
    rows = [{"feed": feed, "digest": str(age), "published_at": int(time.time()) - age * 86400} for feed, age in ages]
    with closing(Database(db)) as database:
        with database.writing() as connection:
            connection.execute(insert(schema.feed_items), rows)
        loom.recluster()
        with database.reading() as connection:
            assert set(connection.scalars(select(schema.feed_items.c.digest))) == {"1", "2", "3", "10", "20"}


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
