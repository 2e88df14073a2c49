"""Postgres as others run it: with a standby, behind a pooler, and named in libpq's ways."""

from contextlib import closing

import psycopg
import pytest

from benchmarks.servers import LocalServer, free_port
from newsloom import ConflictError, Newsloom, NewsloomError
from storage.database import Database
from storage.errors import DatabaseUnavailableError
from tests.deployment import Deployment
from tests.invariants import check
from tests.proxies import pgbouncer
from tests.support import SAMPLE, wait_for


def again(tag):
    return [record | {"id": f"{record['id']} {tag}", "text": f"{tag} {record['text'][:90]}"} for record in SAMPLE]


@pytest.mark.parametrize(
    "form",
    [
        "host=127.0.0.1 port={port} dbname={name} user=newsloom password='hunter2 ://x'",
        "dbname = {name} user=newsloom host=127.0.0.1,127.0.0.1 port={closed},{port} password=hunter2",
        "passfile=/no/such/file host=127.0.0.1,localhost port={port} dbname={name} user=newsloom",
        "postgresql://newsloom:hunter2@127.0.0.1:{closed},127.0.0.1:{port}/{name}?sslmode=prefer",
        "postgresql+psycopg://newsloom:hunter2,@127.0.0.1:{port}/{name}",
        "postgresql://newsloom@/{name}?host=127.0.0.1:{closed}&host=127.0.0.1:{port}",
    ],
)
def test_each_way_to_name_a_database_connects(postgres, postgres_db, tmp_path, form):
    name = postgres_db.rpartition("/")[2]
    with closing(Database(form.format(name=name, port=postgres.port, closed=free_port()))) as database:
        with database.writing() as connection:
            assert connection.exec_driver_sql("SELECT current_database()").scalar() == name
            assert connection.connection.driver_connection.info.get_parameters()["keepalives_idle"] == "30"
        assert (str(postgres.port) in database.name, "hunter2" in database.name) == (True, False)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("given", ["host=a password=hunter2 oops", "host=a,b,c port=1,2 password=hunter2"])
def test_a_bad_connection_string_is_named_and_not_shown(given):
    with pytest.raises(NewsloomError, match="the database's") as caught:
        Database(given)
    assert "hunter2" not in str(caught.value)


def test_a_path_with_an_equals_sign_is_still_a_file():
    assert Database("data/host=a/news.db").is_file
    assert Database("year=2025/news.db").is_file
    assert Database("./host=a.db").is_file


def test_a_standby_that_is_behind_is_promoted(kafka, tmp_path):
    with LocalServer("postgres") as primary:
        old = primary.new_database("news")
        with Newsloom(old) as loom:
            loom.ingest(SAMPLE[:5])
        with LocalServer("postgres", standby_of=primary) as standby:
            both, new = (
                f"postgresql://newsloom@{standby.address},{primary.address}/news",
                old.replace(primary.address, standby.address),
            )
            with Newsloom(new) as loom, pytest.raises(DatabaseUnavailableError, match="read-only"):
                loom.ingest(SAMPLE)
            with closing(Deployment(kafka.address, both, tmp_path)) as deployment, Newsloom(both) as bystander:
                worker = deployment.start()
                deployment.loom.publish(SAMPLE[:6])
                wait_for(lambda: deployment.stored() == 6)
                with Newsloom(new) as loom:
                    wait_for(lambda: loom.status().articles == 6)
                standby.stop()
                deployment.loom.publish(SAMPLE)
                deployment.settle(SAMPLE)
                bystander.preview(SAMPLE[-1])
                ahead = bystander.last_change()

                primary.stop()
                standby.start()
                with psycopg.connect(new, autocommit=True) as connection:
                    connection.execute("SELECT pg_promote()")
                later = again("later") + again("last")
                deployment.loom.publish(later)
                wait_for(lambda: deployment.stored() == 6 + len(later) or worker.poll())
                assert worker.poll() is None
                # The new log has overtaken this one's cache, so the numbers alone would not tell.
                assert bystander.last_change() > ahead
                with Newsloom(new) as fresh:
                    assert [bystander.preview(each) for each in SAMPLE] == [fresh.preview(each) for each in SAMPLE]

                worker.terminate()
                worker.wait(60)
                deployment.start(group="replay")
                wait_for(lambda: deployment.stored() == len(SAMPLE + later))
                assert {row.id for row in check(new)} == {record["id"] for record in SAMPLE + later}


def test_everything_works_through_pgbouncer(postgres, postgres_db, kafka, tmp_path):
    with psycopg.connect(postgres_db, autocommit=True) as connection:
        connection.execute(f"ALTER DATABASE {connection.info.dbname} SET idle_in_transaction_session_timeout = '5min'")
    with pgbouncer(postgres, postgres_db) as db, closing(Deployment(kafka.address, db, tmp_path)) as deployment:
        loom = deployment.loom
        deployment.start()
        loom.publish(SAMPLE)
        deployment.settle(SAMPLE)
        loom.watches.add("ferries", "ferry")
        assert loom.ingest(again("direct")).new == len(SAMPLE)
        with closing(Database(db)) as other:
            with other.sole_job():
                for _ in range(6):  # on each of the pooler's connections
                    assert other.job_is_running()
                with pytest.raises(ConflictError, match="another recluster"):
                    loom.recluster()
            assert not any(other.job_is_running() for _ in range(6))
        loom.recluster(all=True, force=True)
        story = loom.search("ferry").items[0].story
        loom.undo(loom.rename("story", story.id, "Ferry").id)
        assert loom.timeline(story.id).story.title == story.title
        assert [run.state for run in loom.status().runs] == ["done"]
        check(db)


@pytest.mark.slow
def test_a_backlog_leaves_little_of_the_search_index_pending(postgres_db):
    with Newsloom(postgres_db, batch_size=800) as loom, psycopg.connect(postgres_db) as connection:
        loom.ingest({"id": at, "title": f"Buoy{at} drifts off reef{at}"} for at in range(800))
        assert connection.execute("SELECT gin_clean_pending_list('full_text_terms')").fetchone() == (0,)
        assert len(loom.search("buoy7").items) == 1
