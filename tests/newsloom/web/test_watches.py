"""Watches, alerts and briefings over HTTP."""

import re
from contextlib import contextmanager

import feedparser
import pytest
from fastapi.testclient import TestClient

from newsloom import Newsloom
from newsloom.web.app import create_app
from streams.settings import Settings
from tests.alerting import fresh, hook, mail_server
from tests.support import of_event
from tests.web_server import web_server

TOKEN = "correct horse battery"
BEARER = {"Authorization": f"Bearer {TOKEN}"}


@contextmanager
def desk(db, **settings):
    with Newsloom(db, **settings) as loom:
        loom.migrate()
        app = create_app(loom, Settings.load(db=db, token=TOKEN, **settings))
        yield loom, TestClient(app, "http://127.0.0.1")


@pytest.mark.both_databases
def test_from_adding_a_watch_to_removing_it(db):
    name, path = "地震/a?b", "/api/v1/watches/地震/a%3Fb"
    with desk(db, allow_private=True) as (loom, client), web_server() as server:
        receiver = hook(server, "/hunter2")
        asked = {"name": name, "query": "地震", "notify": [receiver.url], "secret": "hunter2"}
        writes = ("POST", "/api/v1/watches"), ("POST", f"{path}/test"), ("POST", "/api/v1/alerts/deliver")
        writes += ("PATCH", path), ("POST", f"{path}/pause"), ("POST", f"{path}/resume")
        assert {client.request(*each, json=asked).status_code for each in (*writes, ("DELETE", path))} == {401}
        answers = [client.post("/api/v1/watches", json=asked, headers=BEARER) for _ in range(2)]
        assert [each.status_code for each in answers] == [201, 409]

        loom.ingest(fresh("quake-strikes"))
        for each in (f"{path}/test", "/api/v1/alerts/deliver"):
            assert client.post(each, headers=BEARER).json() == {"sent": 1, "waiting": 0, "failures": []}
        (alert,) = client.get("/api/v1/alerts", params={"watch": name}).json()["items"]
        assert alert | {"link": alert["articles"][0]["url"]} == receiver.posts[1].json
        (entry,) = feedparser.parse(client.get("/api/v1/alerts", params={"watch": name, "format": "atom"}).text).entries
        assert (entry.id, entry.title) == (f"urn:newsloom:alert:{alert['id']}", alert["title"])

        edited = client.patch(path, json={"query": "地震, 余震"}, headers=BEARER).json()
        assert (edited["watch"]["alert_count"], edited["suggestion"]) == (1, "地震 OR 余震")
        states = [client.post(f"{path}/{each}", headers=BEARER).json()["paused_at"] for each in ("pause", "resume")]
        assert list(map(bool, states)) == [True, False]

        answers += map(client.get, ("/api/v1/watches", path, "/watches", "/watch?name=地震/a%3Fb"))
        assert alert["title"] in answers[-1].text
        answers.append(client.delete(path, headers=BEARER))
        assert all(each.is_success and "hunter2" not in each.text for each in answers[2:])
        assert client.get(path).status_code == 404


def test_a_private_address_is_refused_by_the_route_and_by_the_form():
    with desk("news.db") as (loom, client), web_server() as server, mail_server() as smtp:
        client.post("/sign-in", data={"token": TOKEN})
        key = re.search(r'name="key" value="(\w+)"', client.get("/watches").text)[1]
        for url in (f"{server.url}/hunter2", smtp.url.replace("//", "//ada:hunter2@")):
            for asked in ({"query": "ferry"}, {"on": "briefing"}):
                asked |= {"name": "ferry", "notify": [url]}
                for answer in (
                    client.post("/api/v1/watches", json=asked, headers=BEARER),
                    client.post("/watches", data=asked | {"key": key}),
                ):
                    assert answer.status_code == 422 and "not a public address" in answer.text
                    is_form = answer.headers["content-type"].startswith("text/html")
                    assert answer.text.count("hunter2") == is_form  # in the field that it was typed into
                    assert not is_form or "private" in answer.headers["cache-control"]
        assert client.post("/watches", data={"name": "ferry", "query": "ferry"}).status_code == 403
        assert loom.watches.list() == []


def test_a_briefing_in_each_form():
    with desk("news.db") as (loom, client):
        loom.ingest(of_event("ferry-aground"), of_event("strike-begins"))
        asked = {"date": "2025-03-03", "timezone": "+08:00"}
        (story,) = client.get("/api/v1/briefing", params=asked).json()["new"]
        for form in ("markdown", "html"):
            answer = client.get("/api/v1/briefing", params=asked | {"format": form, "language": "zh"})
            assert answer.headers["content-type"] == f"text/{form}; charset=utf-8"
            assert "2025-03-03 简报" in answer.text and story["title"] in answer.text
        wrong = {"date": "soon"}, {"timezone": "Mars"}, {"watch": "trams"}
        assert [client.get("/api/v1/briefing", params=each).status_code for each in wrong] == [422, 422, 404]
