import re

import httpx
import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect

from benchmarks.servers import free_port
from newsloom import Newsloom, NewsloomError
from newsloom.web.app import create_app
from streams.settings import Settings
from tests.browsing import browsing
from tests.forked import serving
from tests.proxies import nginx
from tests.running import running
from tests.support import SAMPLE, command

TOKEN = "correct horse battery"


@pytest.fixture
def db():
    with Newsloom("news.db") as loom:
        loom.ingest(SAMPLE, {"id": "quoted", "title": 'Zeppelin a href="/x" lands'})
    return "news.db"


@pytest.mark.parametrize("stripping", ["/", ""])
def test_the_pages_work_under_a_prefix_behind_nginx(db, browser, stripping):
    port = free_port()
    base = f"http://127.0.0.1:{port}/desk/news"
    with (
        serving(db, f"{TOKEN}\n", base_url=base) as url,
        nginx(port, "/desk/news", url + stripping),
        browsing(browser) as open_page,
    ):
        page = open_page(f"{base}/sign-in?next=/corrections")
        page.fill("[name=token]", TOKEN)
        page.press("[name=token]", "Enter")
        expect(page).to_have_url(f"{base}/corrections")
        for path in ("", "entities", "briefing", "watches", "feeds", "review", "status", "search?q=zeppelin"):
            assert page.goto(f"{base}/{path}").ok
            own = page.eval_on_selector_all(
                "[href], [action], [src]", "all => all.map(e => e.href || e.src || e.action)"
            )
            assert [each for each in own if f":{port}" in str(each) and not each.startswith(f"{base}/")] == []
        expect(page.locator("main h2").first).to_have_text('Zeppelin a href="/x" lands')
        page.goto(f"{base}/?source=")
        with page.expect_response(re.compile(f"^{base}/api/v1/sources")) as answer:
            page.locator("[list=outlets]").dispatch_event("focus")
        assert answer.value.ok
        page.click("[data-story] h2 a")
        page.get_by_role("link", name="Edit", exact=True).click()
        expect(page).to_have_url(re.compile(rf"^{base}/stories/\d+/edit$"))
        page.get_by_role("button", name="Sign out").click()
        expect(page).to_have_url(f"{base}/sign-in?next=%2F")
        assert page.context.cookies() == []


@pytest.mark.slow
def test_links_the_cookie_and_the_host_follow_the_base_url(db, monkeypatch):
    base = "https://news.example/desk"
    with (
        serving(db, TOKEN, base_url=base) as url,
        httpx.Client(base_url=url, headers={"Host": "news.example"}) as client,
    ):
        assert client.get("/api/v1/stories").status_code == 401
        feed = client.get("/api/v1/stories?format=atom", headers={"Authorization": f"Bearer {TOKEN}"})
        links = re.findall(r'href="([^"]*)"', feed.text)
        assert links and all(link.startswith(f"{base}/") for link in links)
        cookie = client.post("/desk/sign-in", data={"token": TOKEN}).headers["set-cookie"]
        assert ("Secure" in cookie, "Path=/desk" in cookie) == (True, True)
        assert client.get("/", headers={"Host": "other.example"}).status_code == 400
    monkeypatch.setenv("NEWSLOOM_BASE_URL", base)
    assert f'href="{base}/stories/' in command("stories", "--db", db, "--format", "atom")


def test_head_and_a_forwarded_scheme(site):
    for path in ("/", "/healthz", "/api/v1/stories?format=atom", "/static/icon.svg", "/stories/999999"):
        head, get = (httpx.request(method, site.url + path, timeout=120) for method in ("HEAD", "GET"))
        assert (head.status_code, head.content) == (get.status_code, b"")
        assert head.headers["content-type"] == get.headers["content-type"]
    for scheme, secure in (("http", False), ("https", True)):
        headers = {"X-Forwarded-Proto": scheme}
        answer = httpx.post(f"{site.url}/sign-in", data={"token": site.token}, headers=headers)
        assert ("Secure" in answer.headers["set-cookie"]) == secure


def test_run_on_loopback_trusts_no_forwarded_request():
    port = free_port()
    with running("news.db") as server, nginx(port, "", server.url):
        key = re.search(r'name="key" value="(\w+)"', httpx.get(f"{server.url}/feeds").text)[1]
        assert httpx.post(f"{server.url}/feeds/1/remove", data={"key": key}).status_code == 404
        ways = [(server.url, {name: "1"}) for name in ("X-Forwarded-For", "Forwarded", "X-Real-IP", "Via")]
        for url, headers in [*ways, (f"http://127.0.0.1:{port}", {})]:
            with httpx.Client(base_url=url, headers=headers) as client:
                assert "came through a proxy" in client.get("/feeds").text
                assert client.post("/feeds/1/remove", data={"key": key}).status_code == 403
                assert client.get("/healthz").status_code == 200


@pytest.mark.parametrize(
    ("token", "public", "statuses"),
    [(TOKEN, False, [401, 200, 404, 303]), ("t", False, [403, 403, 403, 403]), ("t", True, [200, 200, 403, 401])],
)
def test_a_forwarded_request_needs_a_long_token(token, public, statuses):
    with Newsloom("news.db") as loom:
        loom.migrate()
        app, bearer = create_app(loom, Settings(token=token, public=public)), {"Authorization": f"Bearer {token}"}
        client = TestClient(app, "http://localhost", headers={"X-Forwarded-For": "1"}, follow_redirects=False)
        answers = [client.get("/api/v1/stories"), client.get("/api/v1/stories", headers=bearer)]
        answers += [client.delete("/api/v1/feeds/1", headers=bearer), client.post("/sign-in", data={"token": token})]
        assert [answer.status_code for answer in answers] == statuses


@pytest.mark.parametrize(("token", "cause"), [("", "set NEWSLOOM_TOKEN"), ("t", "at least 16 characters")])
def test_a_public_base_url_is_beyond_loopback(token, cause):
    with pytest.raises(NewsloomError, match=cause):
        create_app(Newsloom(), Settings(base_url="https://news.example", token=token), under_run=True)


@pytest.mark.parametrize("given", ["news.example", "https://news.example/?a=1", 'https://news.example/"x'])
def test_a_base_url_must_be_an_address(given):
    with pytest.raises(NewsloomError, match="base_url must be an address"):
        Settings.load(base_url=given)
