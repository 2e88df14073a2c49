import threading
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import text

from newsloom import Newsloom, NewsloomError
from storage import locks, migrations, schema
from storage.backends.sql import upsert
from storage.database import Database
from storage.errors import DatabaseUnavailableError
from tests.support import SAMPLE

pytestmark = pytest.mark.both_databases


@pytest.fixture
def database(db):
    with closing(Database(db)) as opened:
        yield opened


def test_the_migrations_build_the_declared_schema(database):
    with database.writing() as connection:
        options = {"version_table": schema.VERSION_TABLE}
        options["include_name"] = lambda name, kind, _: kind != "table" or not name.startswith(schema.FULL_TEXT)
        assert compare_metadata(MigrationContext.configure(connection, opts=options), schema.metadata) == []
    scripts = ScriptDirectory(str(Path(migrations.__file__).parent))
    assert tuple(script.revision for script in scripts.walk_revisions())[::-1] == schema.REVISIONS


def test_rows_written_at_once_come_back_as_they_were(database):
    awkward = ['a "b" \\x41 \\u0041 %s :key', "null", "", "青岚\n\t\x01𠀀'"]
    rows = [
        {"key": 2**63 - 1 - at, "model": model, "arrival": -at, "edges": bytes(range(256 * (at % 2)))}
        for at, model in enumerate(awkward)
    ]
    link = {"story": 1, "other": 2, "score": 0.1 + 0.2, "reasons": "{}", "correction": None}
    with database.writing() as connection:
        upsert(connection, schema.pair_scores, [rows[0] | {"model": "stored"}])
        upsert(connection, schema.pair_scores, [rows[1] | {"model": "given earlier"}, *rows])
        upsert(connection, schema.story_links, [link])
        stored = connection.execute(schema.pair_scores.select().order_by(schema.pair_scores.c.key.desc()))
        assert stored.mappings().all() == rows
        assert connection.execute(schema.story_links.select()).mappings().all() == [link]


def test_a_database_from_a_newer_release_is_refused(db, database):
    with database.writing() as connection:
        connection.execute(text(f"UPDATE {schema.VERSION_TABLE} SET version_num = '9999'"))
    with Newsloom(db) as loom:
        for call in (loom.stories, loom.migrate, lambda: loom.ingest(SAMPLE)):
            with pytest.raises(NewsloomError, match="newer release"):
                call()


def test_reading_creates_nothing(loom, tmp_path):
    with pytest.raises(NewsloomError, match="newsloom ingest"):
        loom.stories()
    assert not list(tmp_path.iterdir())


def test_readers_are_not_blocked_and_see_only_what_is_committed(loom, database):
    loom.ingest(SAMPLE[:3])
    with database.writing() as connection:
        locks.lock_language(connection, "en")
        connection.execute(schema.stories.update().values(articles=99))
        assert loom.status().articles == 3


def test_writers_take_turns(db):
    order, both = [], threading.Barrier(2)

    def write(name):
        with closing(Database(db)) as database:
            database.prepare()  # both at once, on an empty database
            both.wait()
            for _ in range(8):
                with database.writing() as connection:
                    lock = locks.lock_language(connection, "en")
                    order.append((name, lock.next_arrival()))
                    threading.Event().wait(0.05)
                    locks.save_locks(connection, [lock])

    threads = [threading.Thread(target=write, args=[name]) for name in "ab"]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, threads))
    assert [arrival for _, arrival in order] == list(range(16))
    turns = "".join(name for name, _ in order)
    assert turns.count("ab") + turns.count("ba") >= 8


def test_an_exhausted_pool_is_an_unavailable_database(database, monkeypatch):
    database.prepare()
    monkeypatch.setattr(database._engine.pool, "_timeout", 0.01)
    with ExitStack() as stack, pytest.raises(DatabaseUnavailableError, match="all connections are busy"):
        for _ in range(100):
            stack.enter_context(database.reading())


def test_an_old_sqlite_is_refused_by_name(monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 34, 1))
    with pytest.raises(NewsloomError, match=r"SQLite 3\.34\.1, and newsloom needs 3\.35"):
        Database("news.db")
