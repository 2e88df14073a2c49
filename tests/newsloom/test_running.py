"""`run`: polling the stored feeds, the nightly schedule, restarts and stopping."""

import json
import logging
import signal
import subprocess
import threading
import time
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import httpx
import pytest

from newsloom import Newsloom
from newsloom import running as supervisor
from storage.database import Database
from streams.models import Models
from streams.settings import Settings
from tests.running import running
from tests.streams.sources import writers as w
from tests.streams.sources.writers import CLEAN
from tests.support import COMMAND, SAMPLE, wait_for
from tests.web_server import web_server


@pytest.fixture
def web():
    with web_server() as server:
        yield server


@pytest.fixture
def no_nightly(monkeypatch):
    monkeypatch.setattr(supervisor, "_is_due", lambda *_: False)


def listing(*urls):
    return ("<opml>" + "".join(f'<outline xmlUrl="{url}"/>' for url in urls) + "</opml>").encode()


def by_path(loom):
    return {feed.url.rpartition("/")[2]: feed for feed in loom.feeds.list()}


def states(loom):
    return {path: feed.state for path, feed in by_path(loom).items()}


def times(web, path):
    return [each for each, _ in web.asked].count(path)


@pytest.mark.both_databases
def test_feeds_are_polled_moved_and_marked(db, web, no_nightly):
    now = datetime.now(UTC)
    ages = (timedelta(days=days) for days in (30, 2, 1.5, 1, 0.5))
    recent = [each | {"published_at": (now - age).isoformat()} for each, age in zip(CLEAN, ages, strict=False)]
    web.routes |= {
        "/live": w.rss(recent[:4]),
        "/twin": lambda request: request.answer(308, Location="/live"),
        "/old": lambda request: request.answer(301, Location="/new"),
        "/new": w.rss(CLEAN[5:7], site=""),
        "/gone": lambda request: request.answer(410),
        "/hangs": lambda _: web.closing.wait(),
        "/junk": b"\x1f\x8bjunk",
    }
    with running(db, poll_seconds=0.1, fetch_seconds=600) as desk:
        loom, expected = desk.loom, {"live": "ok", "new": "ok", "gone": "gone", "hangs": "waiting", "junk": "failing"}
        loom.feeds.import_opml(listing(*(web.url + path for path in web.routes if path != "/new")))
        loom.feeds.import_opml(listing(f"{web.url}/inner"), trusted=False)
        wait_for(lambda: states(loom) == expected | {"inner": "failing"})
        assert "not a public address" in by_path(loom)["inner"].last_error
        web.routes["/live"] = w.rss(recent)
        wait_for(lambda: by_path(loom)["live"].articles == 5)
        live = by_path(loom)["live"]
        assert (live.title, live.articles_per_day, live.last_error) == ("Wire", 2.0, None)
        assert (times(web, "/old"), times(web, "/gone"), times(web, "/inner")) == (1, 1, 0)

        web.routes["/gone"] = w.rss(CLEAN[7:8])
        loom.feeds.add(f"{web.url}/gone")
        wait_for(lambda: states(loom)["gone"] == "ok")
        assert by_path(loom)["gone"].last_error == "the server answered 410"
        assert loom.feeds.import_opml(listing(f"{web.url}/old")).repeated == 1
        assert httpx.get(f"{desk.url}/api/v1/status").json()["articles"] == 8
    before = times(web, "/new")
    with running(db, poll_seconds=0.1) as desk:
        wait_for(lambda: times(web, "/new") > before + 10)
        assert (desk.loom.status().articles, by_path(desk.loom)["live"].articles) == (8, 5)


def test_a_feed_that_moves_to_another_host_is_no_longer_trusted(web, no_nightly):
    web.routes |= {
        "/old": lambda request: request.answer(301, Location=web.url.replace("127.0.0.1", "localhost") + "/new"),
        "/new": w.rss([]),
    }
    with running(allow_private=True) as desk:
        desk.loom.feeds.add(f"{web.url}/old")
        wait_for(lambda: states(desk.loom) == {"new": "ok"})
    with running() as desk:
        assert "localhost is not a public address" in wait_for(lambda: by_path(desk.loom)["new"].last_error)


def test_an_item_that_breaks_the_pipeline_fails_only_its_feed_and_is_not_lost(web, no_nightly, monkeypatch):
    prepare = Models.prepare_all

    def breaking(models, articles):
        return 1 / 0 if any(each.url == CLEAN[0]["url"] for each in articles) else prepare(models, articles)

    monkeypatch.setattr(Models, "prepare_all", breaking)
    web.routes |= {"/bad": w.rss(CLEAN[:2]), "/good": w.rss(CLEAN[2:4])}
    with running(poll_seconds=0.1) as desk:
        desk.loom.feeds.import_opml(listing(f"{web.url}/bad", f"{web.url}/good"))
        wait_for(lambda: states(desk.loom) == {"bad": "failing", "good": "ok"})
        assert (desk.loom.status().articles, by_path(desk.loom)["bad"].articles) == (3, 1)
        monkeypatch.setattr(Models, "prepare_all", prepare)
        wait_for(lambda: desk.loom.status().articles == 4)


def test_a_feed_does_not_replace_the_articles_of_another_with_the_same_ids(web, no_nightly):
    for path, language in (("/a.jsonl", True), ("/b.jsonl", False)):
        own = [each for each in CLEAN if each["title"].isascii() == language][:3]
        web.routes[path] = "".join(json.dumps(each | {"id": at}) + "\n" for at, each in enumerate(own))
    with running() as desk:
        for path, state in (("a.jsonl", "ok"), ("b.jsonl", "failing")):
            desk.loom.feeds.add(f"{web.url}/{path}")
            wait_for(lambda path=path: states(desk.loom)[path] != "waiting")
            assert states(desk.loom)[path] == state
        assert [each["title"].isascii() for each in desk.loom.export()] == [True] * 3


def test_alerts_are_delivered(web, no_nightly):
    alerts = []

    def hook(request):
        alerts.append(json.loads(request.rfile.read(int(request.headers["Content-Length"]))))
        request.answer(204)

    web.routes |= {"/hook": hook, "/a": w.rss([CLEAN[0] | {"published_at": datetime.now(UTC).isoformat()}])}
    with running() as desk:
        desk.loom.watches.add("Ferries", "ferry", notify=f"{web.url}/hook")
        desk.loom.feeds.add(f"{web.url}/a")
        assert wait_for(lambda: alerts)[0]["watch"] == "Ferries"


def test_it_outlives_a_database_outage(postgres, postgres_db, web, no_nightly, caplog):
    web.routes["/a"] = w.rss(CLEAN[:1])
    with running(postgres_db, poll_seconds=0.1) as desk:
        desk.loom.feeds.add(f"{web.url}/a")
        wait_for(lambda: desk.loom.status().articles == 1)
        postgres.stop()
        try:
            web.routes["/a"] = w.rss(CLEAN[:3])
            wait_for(lambda: "polling failed, and starts again in 1 s: cannot use the database" in caplog.text)
            assert httpx.get(f"{desk.url}/healthz").status_code == 503
        finally:
            postgres.start()
        wait_for(lambda: desk.loom.status().articles == 3)


def test_a_failing_part_is_reported_and_restarted_alone(monkeypatch, caplog):
    monkeypatch.setattr(supervisor, "_FIRST_WAIT", 0.01)
    stop, started, faults = threading.Event(), [], [SystemExit(1), KeyError("x"), OSError("disk full")]

    def shaky():
        if faults:
            raise faults.pop()
        stop.set()

    supervisor.supervise({"steady": lambda: started.append("steady") or stop.wait(), "shaky": shaky}, stop)
    assert started == ["steady"]
    assert [(each.args[0], *each.args[1:], bool(each.exc_info)) for each in caplog.records] == [
        ("shaky", 0.01, "disk full", False),
        ("shaky", 0.02, "KeyError('x')", True),
        ("shaky", 0.04, "SystemExit(1)", True),
    ]


@pytest.mark.parametrize(
    ("zone", "hour", "now", "night"),
    [
        ("Asia/Shanghai", 3, "2025-03-01T18:59Z", "2025-02-28T19:00Z"),
        ("Asia/Shanghai", 3, "2025-03-01T19:00Z", "2025-03-01T19:00Z"),
        ("Europe/Berlin", 2, "2025-03-30T12:00Z", "2025-03-30T01:00Z"),  # that day has no such hour
        ("Europe/Berlin", 2, "2025-10-26T01:30Z", "2025-10-26T00:00Z"),  # and this one has it twice
        ("Europe/Berlin", 23, "2025-10-26T12:00Z", "2025-10-25T21:00Z"),
    ],
)
def test_the_last_night(zone, hour, now, night):
    found = supervisor.last_night(datetime.fromisoformat(now).timestamp(), hour, ZoneInfo(zone))
    assert datetime.fromtimestamp(found, UTC) == datetime.fromisoformat(night)


@pytest.mark.both_databases
def test_a_night_is_due_once_and_a_failure_is_reported(loom, db, caplog):
    database, now, stop = Database(db), time.time(), threading.Event()
    loom.migrate()
    assert not supervisor._is_due(database, now)
    loom.ingest(SAMPLE[:3])
    assert supervisor._is_due(database, now - 60)
    if database.is_file:
        handler = logging.Handler()
        handler.emit = lambda _: stop.set()
        supervisor.log.addHandler(handler)
        supervisor.recluster_nightly(database, Settings.load(db=db, model="nowhere"), stop, print)
        supervisor.log.removeHandler(handler)
        assert caplog.messages[0].startswith("re-clustering failed: nowhere")
    loom.recluster()
    assert (supervisor._is_due(database, now - 60), supervisor._is_due(database, now + 86_400)) == (False, True)
    database.close()


@pytest.mark.slow
def test_the_command_catches_up_on_a_missed_night_and_stops_on_sigterm(web):
    web.routes["/hangs"] = lambda _: web.closing.wait()
    web.routes["/teasers"] = w.rss([CLEAN[0] | {"url": f"{web.url}/hangs"}])
    with Newsloom("desk.db") as loom:
        loom.ingest(SAMPLE)
        loom.feeds.add(f"{web.url}/teasers", full_text=True)
    command = [*COMMAND, "run", "--db", "desk.db", "--port", "0", "--fetch-seconds", "600", "--timezone", "+08:00"]
    command.append("--allow-private")
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            said = [process.stderr.readline().strip() for _ in range(4)]
            assert said[1:3] == ["Re-clustering is at 03:00 +08:00. Stop with Ctrl-C.", "re-clustering"]
            assert said[3].startswith("re-clustered ")
            assert [run["state"] for run in httpx.get(f"{said[0].split()[1]}api/v1/status").json()["runs"]] == ["done"]
            wait_for(lambda: times(web, "/hangs"))
        finally:
            process.send_signal(signal.SIGTERM)
        assert (process.wait(60), process.stderr.read()) == (0, "")
