import re

import httpx
import pytest
from playwright.sync_api import expect

from benchmarks.servers import free_port
from benchmarks.serving import serving
from newsloom import Newsloom, NewsloomError
from newsloom.web.access import Access
from streams.settings import Settings
from tests.browsing import browsing
from tests.proxies import nginx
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
        expect(page).to_have_url(f"{base}/")
        assert page.context.cookies() == []


@pytest.mark.slow
def test_links_the_cookie_and_the_host_follow_the_base_url(db, monkeypatch):
    base = "https://news.example/desk"
    with (
        serving(db, TOKEN, base_url=base) as url,
        httpx.Client(base_url=url, headers={"Host": "news.example"}) as client,
    ):
        links = re.findall(r'href="([^"]*)"', client.get("/api/v1/stories?format=atom").text)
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


def test_loopback_is_not_trusted_behind_a_proxy():
    assert Access(Settings(), trust_loopback=True).editable
    assert not Access(Settings(base_url="https://news.example"), trust_loopback=True).editable


@pytest.mark.parametrize("given", ["news.example", "https://news.example/?a=1", 'https://news.example/"x'])
def test_a_base_url_must_be_an_address(given):
    with pytest.raises(NewsloomError, match="base_url must be an address"):
        Settings.load(base_url=given)
