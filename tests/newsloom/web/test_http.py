import csv
import io
import re
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import quote
from xml.etree import ElementTree

import httpx
import pytest
from fastapi.testclient import TestClient

from newsloom import Newsloom
from newsloom.web.access import COOKIE
from newsloom.web.app import create_app
from newsloom.web.common import MAX_BODY_BYTES
from streams.settings import SettingError, Settings
from tests.forked import serving
from tests.support import SAMPLE, SAMPLE_FILE, of_event, wait_for

ATOM = "{http://www.w3.org/2005/Atom}"


@pytest.fixture
def api(site):
    with httpx.Client(base_url=f"{site.url}/api/v1/", timeout=120) as client:
        yield client


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


@pytest.mark.both_databases
def test_following_cursors_gives_whole_lists(api):
    searches = ("search", {"q": "the"}), ("search", {"q": "the OR 的", "advanced": True}), ("articles", {"q": "-the"})
    for path, query in (("stories", {}), ("stories", {"sort": "size"}), *searches, ("changes", {})):
        items, cursor = [], {}
        while cursor is not None:
            page = api.get(path, params=query | cursor | {"limit": 3}).json()
            items += page["items"]
            cursor = page["next"] and {"cursor": page["next"]}
        assert len(items) > 3
        assert items == api.get(path, params=query | {"limit": 1000}).json()["items"]


@pytest.mark.both_databases
def test_the_id_of_a_merged_cluster_redirects_to_its_heir(api, site):
    heir = api.get("articles/old 0").json()
    for path in (
        "stories/{}",
        "stories/{}/timeline?format=csv",
        "stories/{}/related",
        "stories/{}/coverage",
        "events/{}",
    ):
        answer = api.get(path.format(site.absorbed))
        wanted = heir["event_id" if path.startswith("events") else "story_id"]
        assert (answer.status_code, answer.headers["location"]) == (307, f"/api/v1/{path.format(wanted)}")
    assert httpx.get(f"{site.url}/stories/{site.absorbed}").headers["location"] == f"/stories/{heir['story_id']}"


@pytest.mark.both_databases
def test_an_article_id_may_hold_anything(api, site):
    article_id = f"a/b?{site.markup[:20]}"
    assert api.get(f"articles/{quote(article_id, safe='')}").json()["id"] == article_id
    assert api.get(f"explanations/{quote(article_id, safe='')}").json()["story_id"] == site.hostile_story


@pytest.mark.both_databases
def test_feeds_and_downloads_keep_text_as_text(api, site):
    timeline = f"stories/{site.hostile_story}/timeline"
    searches = ((path, {"q": "zeppelin"}) for path in ("search", "articles", "timeline"))
    for path, query in (("stories", {}), *searches, (timeline, {})):
        feed = ElementTree.fromstring(api.get(path, params=query | {"format": "atom"}).content)
        assert any("<script>" in title.text for title in feed.iterfind(f"{ATOM}entry/{ATOM}title"))
        assert httpx.get(feed.find(f"{ATOM}entry/{ATOM}link").get("href"), follow_redirects=True).status_code == 200
    markdown = api.get(timeline, params={"format": "markdown"}).text
    assert r"\<script\>" in markdown
    assert not any(bad in markdown for bad in ("<script>", "javascript:", "[a](b)"))
    rows = list(csv.DictReader(io.StringIO(api.get(timeline, params={"format": "csv"}).text)))
    assert rows[0]["title"].startswith("'=Zeppelin")


@pytest.mark.parametrize(
    ("method", "path", "body", "status"),
    [
        ("GET", "stories/99999999999999999999999", None, 404),
        ("GET", "articles/%00", None, 404),
        ("GET", "nothing", None, 404),
        ("DELETE", "stories", None, 405),
        ("GET", "stories?cursor=size_1_1", None, 422),
        ("GET", "stories?since=soon", None, 422),
        ("GET", "stories?limit=1001", None, 422),
        ("GET", f"search?q={'x' * 201}", None, 422),
        ("GET", "articles?q=(ferry", None, 422),
        ("GET", "changes?after=99999999999999999999", None, 422),
        ("POST", "articles", b"{", 400),
        ("POST", "articles", b'{"id": 1}', 422),
        ("POST", "articles", b" " * (MAX_BODY_BYTES + 1), 413),
        ("POST", "articles", f'"{SAMPLE_FILE}"'.encode(), 422),
        ("POST", "preview", f'"{SAMPLE_FILE}"'.encode(), 422),
        ("POST", "match", b'{"a": {"text": "tugs"}, "b": "-"}', 422),
    ],
    ids=range(16),
)
@pytest.mark.both_databases
def test_errors_are_problems(api, site, method, path, body, status):
    answer = api.request(method, path, content=body, headers=bearer(site.token))
    assert (answer.status_code, answer.headers["content-type"]) == (status, "application/problem+json")
    assert answer.json()["status"] == status


def test_a_write_needs_the_token_and_a_preview_does_not(api, site):
    article = of_event("cup")[1] | {"id": "posted"}
    assert [api.post("articles", json=article, headers=h).status_code for h in ({}, bearer("wrong"))] == [401, 401]
    preview = api.post("preview", json=article).json()
    assert api.get("articles/posted").status_code == 404
    report = api.post("articles", json=[article, {}], headers=bearer(site.token)).json()
    assert (report["new"], report["refused"], report["refusals"][0]["origin"]) == (1, 1, "record 2")
    assert api.get("articles/posted").json()["event_id"] == preview["event_id"]


def test_on_loopback_a_foreign_host_is_refused(site):
    hosts = ["localhost:1", "[::1]", "news.example", "127.0.0.1.news.example", "localhost@news.example"]
    answers = [httpx.get(site.url, headers={"Host": host}) for host in hosts]
    assert [answer.status_code for answer in answers] == [200, 200, 400, 400, 400]
    assert all("default-src 'none'" in answer.headers["content-security-policy"] for answer in answers)


def in_process(site, **settings):
    """The app as it is set up for another address, without listening on one."""
    return TestClient(
        create_app(Newsloom(site.db), Settings(**settings)), "http://desk.example", follow_redirects=False
    )


def test_beyond_loopback_reads_need_the_token_or_a_sign_in(site):
    client = in_process(site, host="0.0.0.0", token=site.token)
    paths = ["/api/v1/stories", "/metrics", "/openapi.json", "/status", "/healthz"]
    assert [client.get(path).status_code for path in paths] == [401, 401, 401, 303, 200]
    assert {client.get(path, headers=bearer(site.token)).status_code for path in paths} == {200}
    assert client.post("/sign-in", data={"token": "wrong"}).status_code == 401
    for wanted, location in (("/status", "/status"), ("//news.example", "/"), ("https://news.example", "/")):
        assert (
            client.post("/sign-in", params={"next": wanted}, data={"token": site.token}).headers["location"] == location
        )
    assert {client.get(path).status_code for path in paths} == {200}
    assert client.post("/api/v1/articles", json=SAMPLE[0]).status_code == 401  # a cookie never writes
    access = client.app.state.access
    for cookie in (access.session(int(time.time()) - 1), f"9{access.session(1)}", "x"):
        client.cookies = {COOKIE: cookie}
        assert client.get("/api/v1/stories").status_code == 401


@pytest.mark.both_databases
def test_every_server_refuses_a_cookie_that_was_signed_out(site):
    leaving, staying, thief = (in_process(site, host="0.0.0.0", token=site.token) for _ in range(3))
    for client in (leaving, staying):
        client.post("/sign-in", data={"token": site.token})
    thief.cookies = {COOKIE: leaving.cookies[COOKIE]}
    key = re.search(r'name="key" value="(\w+)"', thief.get("/feeds").text)[1]
    leaving.post("/sign-out")
    assert [each.get("/api/v1/stories").status_code for each in (leaving, staying, thief)] == [401, 200, 401]
    assert thief.post("/feeds/1/remove", data={"key": key}).headers["location"].startswith("/sign-in")


def test_with_no_token_writes_are_off_and_only_public_serves_beyond_loopback(site):
    client = in_process(site, host="0.0.0.0", public=True)
    assert client.get("/api/v1/stories").status_code == 200
    assert client.post("/api/v1/articles", json=SAMPLE[0], headers={"Authorization": "Bearer "}).status_code == 403
    assert client.post("/sign-in", data={"token": ""}).status_code == 401
    for token in ("", "short"):
        with pytest.raises(SettingError):
            in_process(site, host="0.0.0.0", token=token)


@pytest.mark.slow
def test_a_database_outage_is_a_503(postgres, postgres_db):
    with serving(postgres_db) as url:
        postgres.stop()
        try:
            assert {httpx.get(url + path).status_code for path in ("/", "/api/v1/stories", "/healthz")} == {503}
        finally:
            postgres.start()
        assert httpx.get(f"{url}/healthz").status_code == 200


def test_posting_while_a_worker_runs(deployment):
    deployment.start()
    with serving(deployment.db, token="t") as url:
        deployment.loom.publish(SAMPLE[:1])
        wait_for(deployment.stored)
        deployment.loom.publish(SAMPLE[::2])
        assert httpx.post(f"{url}/api/v1/articles", json=SAMPLE[1::2], headers=bearer("t"), timeout=120).is_success
    deployment.settle(SAMPLE)
    assert len({deployment.loom.article(record["id"]).event_id for record in of_event("ferry-aground")}) == 1


@pytest.mark.both_databases
@pytest.mark.slow
def test_schemathesis_finds_no_server_error(db, backend, filled):
    """Both databases get every boundary value, and each gets random values of its own."""
    fuzzing = ["--max-examples", "8", "--seed", "1" if backend == "sqlite" else "2"]
    with serving(db, token="t") as url:
        checks = ["--checks", "not_a_server_error,response_schema_conformance", *fuzzing]
        command = [Path(sys.executable).with_name("st"), "run", f"{url}/openapi.json", "-H", "Authorization: Bearer t"]
        result = subprocess.run([*command, *checks, "--request-timeout", "120"], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-5000:]
