"""The index's files are a cache: a restart reads them, and whatever is wrong with them changes no result."""

import os
import shutil
import stat
from pathlib import Path

import pytest

from matcher.retrieval.retriever import Retriever
from newsloom import Newsloom
from storage.database import Database
from tests.support import SAMPLE, of_event, places

DAY = [each | {"published_at": "2025-03-04T10:00:07Z"} for each in SAMPLE if each["title"].isascii()]
FERRY = of_event("ferry-aground")[0]
COPY = FERRY | {"id": "copy", "url": None, "source": "Another Courier", "published_at": "2025-03-04T11:00:07Z"}


@pytest.fixture(autouse=True)
def _small_segments(monkeypatch, tmp_path):
    monkeypatch.setattr("matcher.retrieval.segments.SEALED_FROM", 8)
    monkeypatch.setattr("storage.database.user_cache_path", lambda name: tmp_path / name)


def files_of(db):
    return sorted(Database(db).index_folder.glob("*/*"))


def ingest(db, records):
    with Newsloom(db, batch_size=4) as loom:
        loom.ingest(records)
        return places(loom)


def original_of_the_copy(db):
    return ingest(db, [COPY])["copy"][2]


@pytest.mark.both_databases
def test_a_restart_reads_the_files_and_not_the_profiles(db, monkeypatch):
    ingest(db, DAY)
    kept, read, stored_vector = files_of(db), [], Retriever.stored_vector
    assert kept and stat.S_IMODE(kept[0].parent.parent.stat().st_mode) == 0o700
    monkeypatch.setattr(Retriever, "stored_vector", lambda *given: read.append(given) or stored_vector(*given))
    assert original_of_the_copy(db) == FERRY["id"]
    assert len(read) < len(DAY) / 2


@pytest.mark.parametrize(
    "damage", [Path.unlink, lambda file: os.truncate(file, 900), lambda file: os.truncate(file, 0)]
)
def test_a_missing_or_damaged_file_is_made_again(db, damage):
    ingest(db, DAY)
    for file in (before := files_of(db)):
        damage(file)
    assert original_of_the_copy(db) == FERRY["id"]
    assert set(files_of(db)) - set(before)


def test_a_folder_that_cannot_be_written_leaves_the_index_in_memory(db, caplog):
    Database(db).index_folder.touch()
    assert ingest(db, [*DAY, COPY])["copy"][2] == FERRY["id"]
    assert caplog.text.count("the index stays in memory") == 1


def test_a_deleted_article_is_not_found_in_a_file(db):
    ingest(db, DAY)
    with Newsloom(db) as loom:
        loom.delete(FERRY["id"])
    assert files_of(db) and original_of_the_copy(db) != FERRY["id"]


def test_the_files_of_another_database_of_the_same_name_are_not_trusted(db, tmp_path):
    ingest(db, DAY[::-1])
    shutil.move(Database(db).index_folder, tmp_path / "others")
    Path(db).unlink()
    ingest(db, DAY)
    shutil.rmtree(Database(db).index_folder)
    shutil.move(tmp_path / "others", Database(db).index_folder)
    others = files_of(db)
    assert original_of_the_copy(db) == FERRY["id"]
    assert others and not set(others) & set(files_of(db))


def test_files_that_have_left_the_window_are_deleted_in_time(db):
    ingest(db, DAY)
    for file in (before := files_of(db)):
        os.utime(file, (0, 0))
    ingest(db, [COPY | {"published_at": "2025-06-04"}])
    assert before and not files_of(db)
