"""The stored feeds, from Python, the command line and HTTP."""

import json
import re
import time
from importlib import import_module
from pathlib import Path

import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations
from click.testing import CliRunner
from fastapi.testclient import TestClient
from sqlalchemy import text

from newsloom import BadQueryError, ConflictError, Newsloom, NotFoundError
from newsloom.cli.main import cli
from newsloom.render.troubles import describe
from newsloom.web.app import create_app
from storage import feeds
from storage.database import Database
from storage.feed_addresses import public_url
from streams.settings import Settings
from tests.running import running
from tests.streams.sources import writers as w
from tests.streams.sources.writers import CLEAN
from tests.support import command, wait_for
from tests.web_server import web_server

FEED = w.rss(CLEAN[:2])
TOKEN = "k7Qx92mZp4"
LIST = """<?xml version="1.0" encoding="{}"?><opml><body><outline text="News">
<outline text="岚江日报 &amp; 晚报" xmlUrl="https://lanjiang.example/rss?a=1&section=2"/>
<outline xmlUrl="https://reader:secret@herald.example/feed"/><outline xmlUrl="gopher://reader:secret@old.example/"/>
</outline></body></opml>"""


@pytest.fixture
def web():
    with web_server() as server:
        yield server


@pytest.mark.parametrize(
    ("page", "path", "feed"),
    [
        (
            '<link rel="alternate" type="application/rss+xml" href="news.xml?a=1&amp;b=2">',
            "/site/news.xml?a=1&b=2",
            FEED,
        ),
        ('<base href="/b/"><LINK REL=Alternate TYPE=application/atom+xml HREF=a>', "/b/a", w.atom(CLEAN[:2])),
        ('<link rel="alternate" type="application/feed+json" href="/f">', "/f", w.json_feed(CLEAN[:2])),
        (
            "".join(f'<link rel=alternate type=text/xml href="/{to}">' for to in ("comments", "dead", "all")),
            "/all",
            FEED,
        ),
        (
            '<link rel="alternate" type="application/json" href="/api"><a href="/x/rss.php">Follow</a>',
            "/x/rss.php",
            FEED,
        ),
        ('<a href="http://[/rss">Broken</a>', "/atom.xml", FEED),
    ],
    ids=range(6),
)
def test_a_page_leads_to_its_feed(web, page, path, feed):
    web.routes |= {
        "/": lambda request: request.answer(302, Location="/site/"),
        "/site/": f"<!doctype html><title>Home</title>{page}",
        "/comments": FEED,
        "/api": '{"name": "Home"}',
        "/feed": "<html>Not found</html>",
        path: feed,
    }
    with Newsloom() as loom:
        added = loom.feeds.add(web.url.replace("//", "//reader:secret@"))
    assert (added.url, added.title, added.state) == (web.url + path, "Wire", "waiting")
    assert all(headers["Authorization"] for _, headers in web.asked)


@pytest.mark.both_databases
def test_adding_listing_and_removing(loom, web):
    web.routes |= {"/a": FEED.replace("Wire", "<![CDATA[岚江 & Co]]>"), "/page": w.page(CLEAN[0]), "/list": LIST}
    web.routes |= {"/text": "Welcome, reader", "/api": '{"status": "up"}'}
    first, down = loom.feeds.add(f" {web.url}/a\n"), loom.feeds.add(f"{web.url}/down")
    assert (first.title, down.state, down.last_error) == ("岚江 & Co", "failing", "the server answered 404")
    again = loom.feeds.add(f"{web.url}/a".replace("http:", "feed:"), full_text=True)
    assert (again.id, again.full_text) == (first.id, True)
    for url, cause in (
        (f"{web.url}/page", "offers no feed"),
        (f"{web.url}/text", "neither a feed nor"),
        (f"{web.url}/api", "neither a feed nor"),
        (f"{web.url}/list", "import the file"),
        (f"{web.url}/{'x' * 2000}", "at most 2,000"),
        (Path("feed.xml").absolute().as_uri(), "only http and https"),
    ):
        with pytest.raises(BadQueryError, match=cause):
            loom.feeds.add(url)
    page = loom.feeds.list(limit=1)
    assert [*page, *loom.feeds.list(cursor=page.next)] == [again, down]
    assert (loom.feeds.remove(first.id), loom.feeds.remove(down.url)) == (again, down)
    for missing in (first.id, 2**70, "\0"):
        with pytest.raises(NotFoundError):
            loom.feeds.remove(missing)
    assert loom.feeds.add(first.url).id > down.id


def test_an_address_without_a_scheme_must_answer(web):
    web.routes["/a"], bare = FEED, web.url.removeprefix("http://")
    with Newsloom(fetch_seconds=2) as loom:
        assert loom.feeds.add(f"{bare}/a").url == f"{web.url}/a"
        with pytest.raises(BadQueryError, match=f"^{bare}/b: the server answered 404"):
            loom.feeds.add(f"reader:secret@{bare}/b")


def test_a_page_cannot_offer_a_feed_on_another_private_host(web):
    inner = web.url.replace("127.0.0.1", "localhost")
    web.routes |= {"/": f'<html><link rel="alternate" type="application/rss+xml" href="{inner}/inner">', "/inner": FEED}
    with Newsloom() as loom, pytest.raises(BadQueryError, match="localhost is not a public address"):
        loom.feeds.add(web.url)
    assert "/inner" not in [path for path, _ in web.asked]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_opml_goes_in_and_out_with_titles_and_without_passwords(encoding):
    Path("list.opml").write_text(LIST.format(encoding), encoding)
    result = CliRunner().invoke(cli, ["feeds", "import", "list.opml"])
    assert (result.exit_code, result.stdout) == (3, "2 added, 0 repeated, 1 refused\n")
    Path("out.opml").write_text(command("feeds", "export"), "utf-8")
    assert json.loads(command("feeds", "import", "out.opml", "--json")) == {"added": 0, "repeated": 2, "refusals": []}
    command("feeds", "import", "out.opml", "--db", "other.db")
    listed = json.loads(command("feeds", "list", "--db", "other.db", "--json"))["items"]
    assert [(each["title"], each["url"]) for each in listed] == [
        ("岚江日报 & 晚报", "https://lanjiang.example/rss?a=1&section=2"),
        ("", "https://herald.example/feed"),
    ]
    assert "secret" not in result.stderr + command("feeds", "list") + command("feeds", "remove", 2, "--json")


@pytest.mark.both_databases
def test_a_list_that_would_pass_the_limit_adds_nothing(loom, monkeypatch):
    monkeypatch.setattr("streams.feeds.subscribing.MAX_FEEDS", 1)
    with pytest.raises(ConflictError, match="at most 1 feeds"):
        loom.feeds.import_opml(LIST.encode())
    assert loom.feeds.list().items == []


def test_one_bad_address_does_not_stop_the_others(web):
    web.routes["/a"] = FEED
    result = CliRunner().invoke(cli, ["feeds", "add", web.url.replace("http", "gopher"), f"{web.url}/a"])
    assert (result.exit_code, result.stdout) == (3, f"Feed 1: Wire {web.url}/a\n")
    assert "only http and https" in result.stderr


def app_client(loom, *, under_run=False, **settings):
    loom.migrate()
    return TestClient(create_app(loom, Settings(**settings), under_run=under_run), "http://localhost")


def form_of(client):
    return {"key": re.search(r'name="key" value="(\w+)"', client.get("/feeds").text)[1]}


def test_a_feed_that_is_added_again_keeps_what_is_not_given_anew(db, web):
    path = f"/{TOKEN}/feed"
    web.routes[path] = lambda request: request.answer(200, FEED) if request.headers["Authorization"] else None
    url = web.url + path
    secret = url.replace("//", "//reader:secret@")

    def stored():
        with Database(db).reading() as connection:
            return [(each.address, each.trusted, each.full_text) for each in feeds.to_poll(connection)]

    with Newsloom(db) as loom:
        client = app_client(loom, under_run=True)
        assert loom.feeds.add(secret, full_text=True).url == url
        for given in (url, f"feed:{url}"):
            command("feeds", "add", given, "--db", db)
        for given in (url, client.get("/api/v1/feeds").json()["items"][0]["url"]):
            sent = client.post("/feeds", data=form_of(client) | {"url": given}, follow_redirects=False)
            assert sent.status_code == 303
        assert (stored(), loom.feeds.list().items[0].last_error) == ([(secret, True, True)], None)
        command("feeds", "add", secret.replace("secret", "new"), "--no-full-text", "--db", db)
        assert stored() == [(secret.replace("secret", "new"), True, False)]


@pytest.mark.parametrize(
    ("path", "shown"),
    [
        ("/news/world-news/rss.xml?feed=rss2&page=2", "/news/world-news/rss.xml?feed=rss2&page=2"),
        (f"/feeds/{TOKEN}.xml", "/feeds/…#7"),
        ("/83920174/rss?t=opensesame&lang=en", "/…/rss?t=…&lang=en#7"),
        ("/key/butterfly/rss?pin=1234", "/key/…/rss?pin=…#7"),
        ("/rss?c2VzYW1l==", "/rss?…#7"),
    ],
)
def test_readers_are_shown_the_plain_words_of_an_address(path, shown):
    assert public_url(f"https://reader:secret@news.example{path}", 7) == f"https://news.example{shown}"


def test_a_token_in_an_address_reaches_no_reader(web, monkeypatch, caplog):
    monkeypatch.setattr("newsloom.running._is_due", lambda *_: False)
    links = ("story/1", "#post-2", f"{web.url}/story/3?token={TOKEN}")
    items = [each | {"id": f"{TOKEN}-{at}", "url": links[at]} for at, each in enumerate(CLEAN[:3])]
    empty = CLEAN[3] | {"title": "", "text": "", "url": "story/4"}
    live, dead = f"/{TOKEN}/rss?token={TOKEN}", f"/dead?t={TOKEN}"
    web.routes[live] = w.rss([*items, empty]).replace("Wire", web.url + live)
    with running() as desk:
        loom, client = desk.loom, app_client(desk.loom, under_run=True)
        for path in (live, dead):
            loom.feeds.add(web.url + path)
        wait_for(lambda: [feed.state for feed in loom.feeds.list()] == ["ok", "failing"])
        seen = [repr([*loom.export(), *loom.refused()]), caplog.text, *desk.said]
        assert (loom.status().articles, len(list(loom.refused()))) == (3, 1)
        for path in ("/feeds", "/status", "/api/v1/feeds", "/api/v1/feeds/export", "/api/v1/status"):
            seen.append(client.get(path).text)
            assert "/dead?t=…#2" in seen[-1]
        assert [each for each in seen if TOKEN in each] == []
        assert web.url + dead in client.post("/feeds/export", data=form_of(client)).text
        masked = client.get("/api/v1/feeds/export").content
        assert loom.feeds.import_opml(masked).repeated == 2
    with Newsloom("other.db") as other:
        assert ["is hidden" in each for each in other.feeds.import_opml(masked).refusals] == [True] * 2


@pytest.mark.both_databases
def test_the_migration_takes_out_tokens_that_were_stored(db, web):
    path = f"/{TOKEN}/rss"
    web.routes[path] = w.rss([CLEAN[0] | {"id": f"{TOKEN}-1", "url": "story/1"}])
    with Newsloom(db) as loom:
        loom.feeds.add(web.url + path)
        Path("leaked.xml").write_text(web.routes[path].replace("story/1", f"{web.url}/{TOKEN}/story/1"), "utf-8")
        loom.ingest("leaked.xml", [CLEAN[1]])
    database = Database(db)
    with database.writing() as connection:
        connection.execute(text("UPDATE feeds SET url = name, title = name, state = 'failing'"))
        connection.execute(
            text(
                "INSERT INTO refusals (digest, refused_at, origin, reason, content) VALUES ('a', 1, :at, 'bad', :row)"
            ),
            {"at": f"{web.url}{path}, item 2", "row": f"{web.url}/{TOKEN}/story/2".encode()},
        )
        with Operations.context(MigrationContext.configure(connection)):
            import_module("storage.migrations.versions.0008_feed_addresses").upgrade()
    database.close()
    with Newsloom(db) as loom:
        assert {each["url"] for each in loom.export()} == {f"{web.url}/story/1", CLEAN[1]["url"]}
        assert [each.origin for each in loom.refused()] == [f"{web.url}/…/rss, item 2"]
        assert TOKEN not in repr([*loom.export(), *loom.refused(), loom.status(), loom.feeds.list().items[0].title])
        assert (loom.ingest(web.url + path).new, loom.status().articles) == (0, 2)


def test_behind_a_proxy_the_page_refuses_what_cannot_be_checked(web, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", web.url)
    with Newsloom() as loom:
        client = app_client(loom, under_run=True)
        dotted = web.url.replace("127.0.0.1", "127.0.0.1.")
        for url, cause in ((dotted, "not a public address"), ("http://unknown.invalid/", "cannot find the host")):
            refused = client.post("/feeds", data=form_of(client) | {"url": url})
            assert (refused.status_code, cause in refused.text) == (422, True)
        assert (loom.feeds.list().items, web.asked) == ([], [])


def test_the_routes(db, web):
    web.routes["/a"], new = FEED, {"url": f"{web.url}/a"}
    with Newsloom(db) as loom, Newsloom(db, allow_private=True) as open_loom:
        client = app_client(loom, token="t")
        writes = [("POST", "feeds"), ("POST", "feeds/import"), ("DELETE", "feeds/1")]
        assert {client.request(method, f"/api/v1/{path}").status_code for method, path in writes} == {401}
        client.headers["Authorization"] = "Bearer t"
        assert "not a public address" in client.post("/api/v1/feeds", json=new).json()["detail"]
        assert web.asked == []
        Path("list.opml").write_text(LIST, "utf-8")  # a body is never taken for a path
        for path, body in (("feeds", b'{"url": 1}'), ("feeds/import", b""), ("feeds/import", b"list.opml")):
            assert client.post(f"/api/v1/{path}", content=body).status_code == 422
        added = app_client(open_loom, token="t").post("/api/v1/feeds", json=new, headers=client.headers)
        assert (added.status_code, added.json()["title"]) == (201, "Wire")
        assert client.post("/api/v1/feeds/import", content=LIST).json()["added"] == 2
        assert client.delete("/api/v1/feeds/2").json()["title"] == "岚江日报 & 晚报"
        assert [each["id"] for each in client.get("/api/v1/feeds").json()["items"]] == [1, 3]
        for path in ("/api/v1/feeds", "/api/v1/feeds/export", "/feeds"):
            assert "https://herald.example/feed" in client.get(path).text
            assert "secret" not in client.get(path).text


@pytest.mark.parametrize(
    ("under_run", "settings", "has_form"),
    [
        (True, {}, True),
        (False, {}, False),
        (True, {"token": "t"}, False),
        (True, {"public": True}, False),
        (True, {"public": True, "host": "0.0.0.0"}, False),
    ],
)
def test_only_a_private_run_on_loopback_takes_forms_with_no_sign_in(under_run, settings, has_form):
    with Newsloom() as loom:
        client = app_client(loom, under_run=under_run, **settings)
        loom.feeds.import_opml(LIST.encode())
        assert ('name="key"' in client.get("/feeds").text) == has_form
        rebound = client.get("/feeds", headers={"Host": "rebound.example"})
        assert (rebound.status_code, 'name="key"' in rebound.text) == (200 if "host" in settings else 400, False)
        for key in ("", "guess"):  # all that another site's page can send
            paths = ("/feeds", "/feeds/1/remove", "/feeds/export")
            assert {client.post(path, data={"key": key}).status_code for path in paths} == {403}
            assert client.post("/feeds/import", data={"key": key}, files={"opml": LIST}).status_code == 403
        assert client.delete("/api/v1/feeds/1").status_code in (401, 403)
        assert len(loom.feeds.list().items) == 2


def test_feeds_that_nobody_polls_are_a_trouble(tmp_path, monkeypatch):
    with Newsloom(tmp_path / "news.db") as loom:
        listed = b'<opml><outline xmlUrl="feed://a.example/"/><outline xmlUrl="FEED:https://b.example/"/></opml>'
        loom.feeds.import_opml(listed)
        assert [each.url for each in loom.feeds.list()] == ["http://a.example/", "https://b.example/"]
        assert not loom.status().troubles
        later = time.time() + 5 * 86_400
        monkeypatch.setattr(time, "time", lambda: later)
        [trouble] = loom.status().troubles
    assert "over two days: 2. Start `newsloom run`" in describe(trouble)
    assert "Start" not in describe(trouble, under_run=True)
