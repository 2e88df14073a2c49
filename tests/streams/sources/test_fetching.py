"""Feeds and pages from servers of our own, on loopback."""

import gzip
import json
import signal
import socket
import subprocess
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

from newsloom import Newsloom, NewsloomError
from streams.sources.fetching import client, guard
from streams.sources.fetching.guard import FetchError
from streams.sources.fetching.polling import delay_after
from tests.streams.sources import writers as w
from tests.streams.sources.writers import CLEAN
from tests.support import COMMAND, wait_for


@pytest.fixture
def web():
    """`routes` is from a path to a body, or to a function of the request."""
    routes, asked, closing = {}, [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append((self.path, self.headers))
            route = routes.get(self.path, lambda request: request.answer(404))
            with suppress(OSError):
                route(self) if callable(route) else self.answer(200, route)

        def answer(self, status, body="", **headers):
            body = body.encode() if isinstance(body, str) else body
            self.send_response(status)
            for name, value in ({"Content_Length": len(body)} | headers).items():
                self.send_header(name.replace("_", "-"), value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        yield SimpleNamespace(url=f"http://127.0.0.1:{server.server_port}", routes=routes, asked=asked, closing=closing)
        closing.set()
        server.shutdown()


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


def test_each_hop_is_checked_before_any_connection(monkeypatch):
    """Names are resolved by a table, and connecting is replaced, so that nothing leaves this test."""
    table = {"public.example": ["93.184.216.34"], "mixed.example": ["93.184.216.34", "10.0.0.1"]}
    connected = []

    class Redirecting:
        sock = None

        def __init__(self, address, *_, **__):
            connected.append(address)

        def getresponse(self):
            return SimpleNamespace(status=302, headers={"Location": "http://mixed.example/"}, close=time.time)

        connect = close = request = lambda *_, **__: None

    monkeypatch.setattr(
        socket, "getaddrinfo", lambda host, port, **_: [(0, 0, 0, "", (each, port)) for each in table[host]]
    )
    monkeypatch.setattr(client, "HTTPConnection", Redirecting)
    with pytest.raises(FetchError, match=r"mixed\.example is not a public address"):
        client.fetch("http://public.example/", lambda _: False, seconds=60, limit=99)
    assert connected == ["93.184.216.34"]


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
