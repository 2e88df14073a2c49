"""Feeds and pages from servers of our own, on loopback."""

import gzip
import json
import signal
import socket
import ssl
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from html import escape
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import quote, urljoin

import brotli
import pytest
import zstandard

from newsloom import Newsloom, NewsloomError
from streams.feeds import client, guard, hosts
from streams.feeds.feed_reader import FeedReader
from streams.feeds.guard import FetchError
from streams.feeds.polling import delay_after
from streams.settings import Settings
from streams.sources.records import Reading
from tests.streams.sources import writers as w
from tests.streams.sources.writers import CLEAN
from tests.support import COMMAND, wait_for
from tests.web_server import web_server


@pytest.fixture
def web():
    with web_server() as server:
        yield server


def opml(*urls):
    Path("feeds.opml").write_text(
        "<opml><body>" + "".join(f'<outline xmlUrl="{url}"/>' for url in urls) + "</body></opml>"
    )
    return "feeds.opml"


def test_a_list_of_feeds_with_some_dead(loom, web):
    packed = gzip.compress(w.atom(CLEAN[5:9]).encode())
    web.routes |= {
        "/a?b=1&c=2": w.rss(CLEAN[:5]),
        "/moved": lambda request: request.answer(301, Location="/b"),
        "/b": lambda request: request.answer(200, packed, Content_Encoding="gzip"),
        "/page": w.page(CLEAN[0]),
    }
    report = loom.ingest(
        opml(
            *(web.url + path for path in ("/a?b=1&c=2", "/moved", "/gone", "/page")),
            Path("feeds.opml").absolute().as_uri(),
        )
    )
    assert report.new == 9
    assert sorted(each.reason for each in loom.refused()) == [
        "only http and https links are followed",
        "the server answered 404",
        "this is a web page, and not a feed",
    ]
    with pytest.raises(NewsloomError, match=f"^{web.url}/gone: the server answered 404"):
        loom.ingest(web.url.replace("//", "//reader:secret@") + "/gone")
    assert web.asked[-1][1]["Authorization"] == "Basic cmVhZGVyOnNlY3JldA=="


@pytest.mark.slow
def test_watching(web):
    served = [CLEAN[:3]]

    def feed(request):
        tag = f'"{len(served[0])}"'
        request.answer(304) if request.headers["If-None-Match"] == tag else request.answer(
            200, w.rss(served[0]), ETag=tag
        )

    web.routes |= {
        "/live": feed,
        "/hangs": lambda _: web.closing.wait(),
        "/busy": lambda request: request.answer(429, Retry_After="3600"),
    }
    Path("drop").mkdir()
    listed = opml(*(web.url + path for path in web.routes))
    command = [
        *COMMAND,
        "ingest",
        listed,
        "drop",
        "--watch",
        "--poll-seconds",
        "0.2",
        "--fetch-seconds",
        "600",
        "--json",
    ]
    with Newsloom() as loom:
        loom.migrate()
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
            try:
                wait_for(lambda: loom.status().articles == 3)
                wait_for(lambda: any(headers["If-None-Match"] == '"3"' for _, headers in web.asked))
                served[0] = CLEAN[:5]
                Path("drop/a.txt").write_text("Council passes the budget")
                wait_for(lambda: loom.status().articles == 6)
            finally:
                process.send_signal(signal.SIGTERM)
            out, messages = process.communicate()
    assert json.loads(out) == {"new": 6, "repeated": 0, "updated": 0, "refused": 1}
    assert "/busy: the server answered 429" in messages
    assert [path for path, _ in web.asked].count("/busy") == 1


def test_backoff():
    assert [delay_after(failures, 300, None) for failures in (0, 1, 2, 99)] == [300, 600, 1200, 6 * 3600]
    assert (delay_after(1, 300, 5000), delay_after(1, 300, 10**9)) == (5000, 86_400)


def test_full_text(web):
    teaser = CLEAN[0] | {"text": "A ferry is aground.", "url": f"{web.url}/story"}
    web.routes |= {"/feed": w.rss([teaser]), "/story": w.page(CLEAN[0])}
    with Newsloom() as loom:
        report = loom.ingest(f"{web.url}/feed", full_text=True)
        assert "kept the teaser: 127.0.0.1 is not a public address" in report.notes[0]
        assert [path for path, _ in web.asked] == ["/feed"]
    with Newsloom("other.db", allow_private=True) as loom:
        loom.ingest(f"{web.url}/feed", full_text=True)
        del web.routes["/story"]
        assert loom.ingest(f"{web.url}/feed", full_text=True).repeated == 1
        (stored,) = loom.export()
    assert (stored["text"], stored["teaser"]) == (CLEAN[0]["text"], teaser["text"])


def teasers(web, paths):
    return w.rss([CLEAN[0] | {"id": path, "text": "A ferry is aground.", "url": web.url + path} for path in paths])


def reader_of(url):
    return FeedReader(url, url, lambda _: True, Settings(allow_private=True), Reading(), print, full_text=True)


@pytest.fixture
def clock(monkeypatch):
    """The time that hosts are paused by. It stands still until a test moves it."""
    hosts._host_at.cache_clear()
    now = SimpleNamespace(seconds=1.0)
    monkeypatch.setattr(hosts, "time", SimpleNamespace(monotonic=lambda: now.seconds))
    yield now
    hosts._host_at.cache_clear()


def test_a_busy_host_is_left_alone_and_its_pages_are_fetched_at_a_later_poll(web, clock):
    paths = [f"/story/{number}" for number in range(12)]
    web.routes |= dict.fromkeys(paths, lambda request: request.answer(429, Retry_After="600"))
    web.routes["/feed"] = teasers(web, paths)
    reader = reader_of(f"{web.url}/feed")
    assert [each.text for each in reader.poll(is_last=False).items] == ["A ferry is aground."] * 12
    assert 1 < (asked := len(web.asked)) <= 1 + hosts.AT_ONCE_PER_HOST

    web.routes |= dict.fromkeys(paths, w.page(CLEAN[0])) | {"/feed": lambda request: request.answer(304)}
    clock.seconds += 599
    assert (reader.poll(is_last=False).items, len(web.asked)) == ([], asked + 1)
    clock.seconds += 1
    assert [each.text for each in reader.poll(is_last=False).items] == [CLEAN[0]["text"]] * 12
    assert reader.poll(is_last=False).items == []


def test_one_ingest_sits_out_a_short_pause_and_not_a_long_one(web):
    def once(request):
        web.routes["/story/1"] = w.page(CLEAN[0])
        request.answer(503, Retry_After="1")

    web.routes |= {"/feed": teasers(web, ["/story/1"]), "/story/1": once}
    with Newsloom(allow_private=True) as loom:
        loom.ingest(f"{web.url}/feed", full_text=True)
        assert [each["text"] for each in loom.export()] == [CLEAN[0]["text"]]
        web.routes["/story/1"] = lambda request: request.answer(429, Retry_After="3600")
        assert "kept the teaser: the server is busy" in loom.ingest(f"{web.url}/feed", full_text=True).notes[0]
    hosts._host_at.cache_clear()


def test_many_feeds_share_the_few_requests_that_a_host_gets(web):
    under_way, counts = [], []

    def page(request):
        under_way.append(request)
        counts.append(len(under_way))
        time.sleep(0.03)
        under_way.remove(request)
        request.answer(404)

    for feed in range(6):
        paths = [f"/story/{feed}-{number}" for number in range(4)]
        web.routes |= dict.fromkeys(paths, page) | {f"/{feed}": teasers(web, paths)}
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda feed: reader_of(f"{web.url}/{feed}").poll(is_last=True), range(6)))
    assert len(counts) == 24
    assert max(counts) <= hosts.AT_ONCE_PER_HOST


@pytest.mark.parametrize(
    ("feed", "written", "stored"),
    [
        ("/f/k7Qx92mZp4/rss.xml", "story/1", "/f/story/1"),
        ("/f/k7Qx92mZp4/rss.xml", "../story/1", "/f/story/1"),
        ("/f/k7Qx92mZp4/rss.xml", "/k7Qx92mZp4/story/1", "/story/1"),
        ("/f/tok123", "?id=1", "/f?id=1"),
        ("/feed?t=opensesame&page=2", "#post-1", "/feed?page=2#post-1"),
        ("/feed?token=opensesame", "{}/story?id=1&token=opensesame", "/story?id=1"),
        ("/politik/world-news/rss.xml", "1.html", "/politik/world-news/1.html"),
        ("/col12345/rss.xml", "{}/col12345/1.html", "/col12345/1.html"),
        ("/col12345/rss.xml", "/col12345/1.html", "/col12345/1.html"),
    ],
)
def test_a_link_loses_the_token_of_its_feed_and_its_page_is_fetched_with_it(web, feed, written, stored):
    written = written.format(web.url)
    web.routes[feed] = w.rss([CLEAN[0] | {"text": "A ferry is aground.", "url": escape(written)}])
    (article,) = reader_of(web.url + feed).poll(is_last=True).items
    assert (article.url, article.record["url"]) == (web.url + stored,) * 2
    assert "link" not in article.record["newsloom.feed"]
    assert web.url + web.asked[-1][0] == urljoin(web.url + feed, written).partition("#")[0]


def test_a_slow_drip_a_huge_answer_and_a_short_one_fail(web):
    def drip(request):
        request.answer(200, Content_Length=9999)
        while not web.closing.wait(0.05):
            request.wfile.write(b" ")

    web.routes |= {
        "/drip": drip,
        "/bomb": lambda request: request.answer(200, gzip.compress(b" " * 2**22), Content_Encoding="gzip"),
        "/short": lambda request: request.answer(200, "abc", Content_Length=9),
        "/loop": lambda request: request.answer(302, Location="/loop"),
    }
    for path, cause in (
        ("/drip", "no answer within"),
        ("/bomb", "limit of 1 MiB"),
        ("/short", "short|Incomplete"),
        ("/loop", "redirects"),
    ):
        with pytest.raises(FetchError, match=cause):
            client.fetch(web.url + path, lambda _: True, seconds=0.5 if path == "/drip" else 60, limit=2**20)


def test_which_addresses_are_public():
    """Nothing is connected to."""
    private = "127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 192.0.0.8 "
    private += "::1 :: fe80::1%lo fd00::1 ff0e::1 ::ffff:127.0.0.1 ::127.0.0.1 64:ff9b::a00:1 2002:7f00:1::"
    assert [address for address in private.split() if guard.is_public(address)] == []
    assert all(map(guard.is_public, ["93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34"]))


def get(url, may_be_private=lambda _: True):
    return client.fetch(url, may_be_private, seconds=60, limit=2**20)


@pytest.fixture
def names(monkeypatch):
    """Names are resolved by this table alone. A list gives one answer after another."""
    table, resolve = {"127.0.0.1": ["127.0.0.1"] * 99}, socket.getaddrinfo

    def look_up(host, port, **options):
        if not table.get(host):
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return [found for each in table[host].pop(0).split() for found in resolve(each, port, **options)]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return table


def test_each_hop_is_checked_and_the_connection_goes_to_what_was_checked(web, names, monkeypatch):
    """Here the server's address passes for public, and the rest of loopback for private."""
    monkeypatch.setattr(guard, "is_public", lambda address: address == "127.0.0.1")
    names |= {"public.example": ["127.0.0.1"], "mixed.example": ["127.0.0.1 127.0.0.2"]}
    port = web.url.rpartition(":")[2]
    web.routes["/"] = lambda request: request.answer(302, Location=f"http://mixed.example:{port}/inner")
    with pytest.raises(FetchError, match=r"mixed\.example is not a public address"):
        get(f"http://public.example:{port}/", lambda _: False)
    assert [(path, headers["Host"]) for path, headers in web.asked] == [("/", f"public.example:{port}")]


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "localhost.", "2130706433", "127.1", "[::ffff:127.0.0.1]"])
def test_no_spelling_of_loopback_passes_the_guard(web, host):
    with pytest.raises(FetchError, match=r"not a public address|cannot find"):
        get(web.url.replace("127.0.0.1", host), lambda _: False)
    assert web.asked == []


def test_early_hints_and_redirects_with_cookies_or_utf8(web):
    def hints(request):
        request.wfile.write(b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>; rel=preload\r\n\r\n" * 2)
        request.answer(200, "news", Content_Security_Policy="x" * 20_000)

    def gate(request):
        if request.headers["Cookie"] == "seen=a/b":
            return request.answer(302, Location="/新闻 1?类=a%2Fb%3a".encode().decode("latin-1"))
        return request.answer(302, Location="/gate", Set_Cookie="seen=a/b; Path=/")

    path = quote("/新闻 1?类=a%2Fb%3a", safe="/?=%")
    web.routes |= {"/gate": gate, path: hints}
    response = get(f"{web.url}/gate")
    assert (response.body, response.url, response.moved_to) == (b"news", web.url + path, None)


def test_a_password_goes_to_its_own_site_only_and_is_in_no_message(web):
    with web_server() as other:
        other.routes["/feed"] = "news"
        web.routes |= {
            "/away": lambda request: request.answer(308, Location=f"{other.url}/feed"),
            "/old": lambda request: request.answer(301, Location=f"{web.url}/new"),
            "/new": lambda request: request.answer(307, Location="/today"),
            "/today": "news",
            "/secret/nonsense": lambda request: request.wfile.write(b"nonsense\r\n\r\n"),
            "/secret/silence": lambda _: None,
            "/secret/file": lambda request: request.answer(302, Location="gopher://127.0.0.1/secret"),
        }
        site = web.url.replace("//", "//reader:secret@")
        assert get(f"{site}/away").moved_to == f"{other.url}/feed"
        assert "Authorization" not in other.asked[0][1]
    assert get(f"{site}/old")[-2:] == (f"{web.url}/today", f"{site}/new")
    for path, cause in (("nonsense", "not valid HTTP"), ("silence", "without an answer"), ("file", "only http")):
        with pytest.raises(FetchError, match=cause) as raised:
            get(f"{site}/secret/{path}")
        assert "secret" not in str(raised.value)


def test_a_watch_follows_a_move_and_drops_what_is_gone(web):
    def with_cookie(request):
        request.answer(200, w.rss(CLEAN[4:6])) if request.headers["Cookie"] else request.answer(403)

    web.routes |= {
        "/old": lambda request: request.answer(301, Location="/new"),
        "/new": w.rss(CLEAN[:2], site=""),
        "/for-now": lambda request: request.answer(302, Location="/there"),
        "/there": w.rss(CLEAN[2:4]),
        "/gate": lambda request: request.answer(301, Location="/inner", Set_Cookie="a=b"),
        "/inner": with_cookie,
        "/gone": lambda request: request.answer(410),
    }
    stop = threading.Event()

    def times(path):
        return [each for each, _ in web.asked].count(path)

    def stop_in_the_end(report):
        if report.new == 6 and min(times("/new") - 2, times("/for-now"), times("/gate")) >= 3:
            stop.set()

    with Newsloom(poll_seconds=0.1) as loom:
        urls = [web.url + path for path in ("/old", "/for-now", "/gate", "/gone")]
        report = loom.ingest(*urls, watch=stop, progress=stop_in_the_end)
    assert (times("/old"), times("/gone"), report.refused) == (1, 1, 1)
    assert sorted(report.notes) == [
        f"{web.url}/gone: it is gone, and is polled no more",
        f"{web.url}/old: it has moved to {web.url}/new",
    ]


def test_an_address_that_redirects_again_is_no_move(web):
    def once(request):
        web.routes["/ticket"] = lambda again: again.answer(301, Location="/next-ticket")
        request.answer(200, w.rss([]))

    web.routes |= {"/feed": lambda request: request.answer(301, Location="/ticket"), "/ticket": once}
    web.routes["/next-ticket"] = w.rss([])
    with Newsloom() as loom:
        assert loom.ingest(f"{web.url}/feed").notes == []
    assert web.asked[-1][0] == "/next-ticket"


def test_proxies(web, names, monkeypatch):
    names |= {"inner.example": ["127.0.0.1"], "direct.example": ["127.0.0.1"]}
    web.routes["/feed"] = "direct"
    with web_server() as proxy:
        proxy.routes["http://outer.invalid/feed"] = "through the proxy"
        for scheme in ("HTTP", "HTTPS"):
            monkeypatch.setenv(f"{scheme}_PROXY", proxy.url.replace("//", "//desk:secret@"))
        monkeypatch.setenv("NO_PROXY", "other.example, direct.example")
        assert get("http://outer.invalid/feed").body == b"through the proxy"
        assert get(web.url.replace("127.0.0.1", "direct.example") + "/feed").body == b"direct"
        with pytest.raises(FetchError, match=r"^the proxy answered 404$"):
            get("https://outer.invalid/feed")
        with pytest.raises(FetchError, match="not a public address"):
            get("https://inner.example/feed", lambda _: False)
    assert [path for path, _ in proxy.asked] == ["http://outer.invalid/feed", "outer.invalid:443"]
    assert {headers["Proxy-Authorization"] for _, headers in proxy.asked} == {"Basic ZGVzazpzZWNyZXQ="}
    assert "Proxy-Authorization" not in web.asked[0][1]


def test_a_proxy_gets_no_guarded_request_that_could_not_be_checked(web, names, monkeypatch):
    """Here the server's address passes for public."""
    monkeypatch.setattr(guard, "is_public", lambda address: address == "127.0.0.1")
    monkeypatch.setenv("HTTP_PROXY", web.url)
    names["public.invalid"] = ["127.0.0.1"]
    web.routes["http://public.invalid/"] = lambda request: request.answer(302, Location="http://unknown.invalid/")
    with pytest.raises(FetchError, match=r"cannot find the host unknown\.invalid"):
        get("http://public.invalid/", lambda _: False)
    with pytest.raises(FetchError, match="cannot find the host"):
        client.post("http://unknown.invalid/", b"{}", {}, allow_private=False, seconds=60)
    assert [path for path, _ in web.asked] == ["http://public.invalid/"]


def test_a_post_passes_the_guard_and_follows_no_redirect(web):
    bodies = []

    def hook(request):
        bodies.append(request.rfile.read(int(request.headers["Content-Length"])))
        request.answer(204)

    web.routes |= {"/hook": hook, "/moved": lambda request: request.answer(307, Location="/hook")}
    client.post(f"{web.url}/hook", b"{}", {}, allow_private=True, seconds=60)
    for path, allowed, cause in (("/moved", True, "answered 307"), ("/hook", False, "not a public address")):
        with pytest.raises(FetchError, match=cause):
            client.post(web.url + path, b"{}", {}, allow_private=allowed, seconds=60)
    assert bodies == [b"{}"]


@pytest.mark.slow
def test_a_pipe_that_stays_open_is_clustered_as_it_comes():
    with (
        Newsloom() as loom,
        subprocess.Popen([*COMMAND, "ingest", "-"], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process,
    ):
        loom.migrate()
        try:
            for count, record in enumerate(CLEAN[:2], 1):
                process.stdin.write(f"{json.dumps(record)}\n".encode())
                process.stdin.flush()
                wait_for(lambda count=count: loom.status().articles == count)
        finally:
            process.stdin.close()
    assert process.returncode == 0


def test_answers_that_other_readers_take(web):
    def sent(head, body=b"news"):
        web.routes["/"] = lambda request: request.wfile.write(b"HTTP/1.1 %s\r\n\r\n%s" % (head, body))
        return get(web.url + "/").body

    assert sent(b"203 Cached\r\nContent-Length: 4") == b"news"
    assert sent(b"200 OK\r\nContent-Length: 4", b"news<!-- 0.2 s -->\r\n\r\n") == b"news"
    assert sent(b"200 OK\r\nContent-Length: 4\r\ncontent-length: 4, 4") == b"news"
    for name, packed in ((b"br", brotli.compress(b"news")), (b"zstd", zstandard.compress(b"news"))):
        assert sent(b"200 OK\r\nContent-Encoding: %s\r\nContent-Length: %d" % (name, len(packed)), packed) == b"news"
    with pytest.raises(FetchError, match="not valid HTTP"):
        sent(b"200 OK\r\nContent-Length: 4\r\nContent-Length: 3")


def test_a_system_without_root_certificates_gets_some(monkeypatch):
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.setenv(name, "missing")
    assert client._tls(ssl.get_default_verify_paths()).get_ca_certs()
