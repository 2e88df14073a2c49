"""Slow reads, on a real server. A statement that never ends stands for a hard query on a large archive."""

import socket
from contextlib import ExitStack
from types import SimpleNamespace
from xml.etree import ElementTree

import httpx
import pytest

from newsloom.web.common import KEY_EVENTS
from newsloom.web.read_limits import AT_ONCE
from storage.search import Search
from tests.running import running
from tests.support import wait_for

ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"


@pytest.fixture
def searches(monkeypatch):
    seen = SimpleNamespace(started=[], ended=[])

    def endless(search, *_):
        seen.started.append(search)
        try:
            search._connection.exec_driver_sql(ENDLESS)
        finally:
            seen.ended.append(search)

    monkeypatch.setattr(Search, "_page", endless)
    return seen


@pytest.mark.both_databases
def test_slow_searches_starve_nothing_and_end_with_their_clients(filled, db, searches):
    with running(db, read_seconds=3600) as server, httpx.Client(base_url=server.url, timeout=120) as client:
        with ExitStack() as stack:
            for _ in range(45):  # more than there are threads or connections
                searcher = stack.enter_context(socket.create_connection(("127.0.0.1", client.base_url.port)))
                searcher.sendall(b"GET /api/v1/articles?q=the HTTP/1.1\r\nHost: localhost\r\n\r\n")
            wait_for(lambda: len(searches.started) >= AT_ONCE)
            assert [client.get(path).status_code for path in ("/healthz", "/api/v1/stories")] == [200, 200]
            with server.loom._database.writing():
                assert (len(searches.started), searches.ended) == (AT_ONCE, [])
        wait_for(lambda: len(searches.ended) == len(searches.started))
        assert client.get("/api/v1/sources?q=a").status_code == 200  # it waits in the searches' queue


@pytest.mark.both_databases
def test_a_read_ends_at_its_time_limit_and_says_so(filled, db, searches):
    with running(db, read_seconds=0.3) as server, httpx.Client(base_url=server.url, timeout=120) as client:
        answer = client.get("/api/v1/articles?q=the")
        assert (answer.status_code, "limit of 0.3 seconds" in answer.json()["detail"]) == (503, True)
        assert "0.3 秒的时限" in client.get("/search?q=the", headers={"Accept-Language": "zh"}).text
        assert len(searches.ended) == len(searches.started) > 0


def test_a_querys_timeline_is_short_unless_more_is_asked_for(loom, db, narrow):
    years = range(1970, 1975 + KEY_EVENTS)
    loom.ingest({"title": f"The harvest of {year} is in", "published_at": f"{year}-09-01"} for year in years)
    with running(db) as server, httpx.Client(base_url=server.url, timeout=120) as client:
        found = client.get("/api/v1/timeline?q=the").json()
        assert (len(found["events"]), found["story"]["event_count"]) == (KEY_EVENTS, len(years))
        assert len(client.get("/api/v1/timeline?q=the&key_events=2000").json()["events"]) == len(years)
        assert f"key_events={len(years)}" in client.get("/timeline?q=the&events=0").text
        feed = ElementTree.fromstring(client.get("/api/v1/timeline?q=the&format=atom").content)
        titles = [title.text for title in feed.iterfind("{*}entry/{*}title")]
        assert titles == [f"The harvest of {year} is in" for year in years[::-1][:KEY_EVENTS]]
