"""Exports, feeds and files as other programs write them. Everything here is fictional."""

import gc
import gzip
import json
import resource
import signal
import tempfile
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from zoneinfo import ZoneInfo

import pytest

from newsloom import Newsloom, NewsloomError
from streams.sources.formats.feeds import opml_rows
from streams.sources.refusals import MAX_RECORD_BYTES, Refusal
from tests.streams.sources import writers as w
from tests.streams.sources.test_formats import read, save
from tests.streams.sources.writers import CLEAN

TITLE, TEXT, URL = "Crane falls on Averly quay", "A crane toppled onto the north quay.", "https://coast.example/a/1"
NOON = int(datetime(2025, 3, 11, 4, tzinfo=UTC).timestamp())  # in Shanghai
READER = {"title": TITLE, "published": NOON, "origin": {"title": "Coast"}}
# Each with the text and the source that it gives.
EXPORTS = {
    "FreshRSS": (READER | {"canonical": [{"href": URL}], "content": {"content": f"<p>{TEXT}</p>"}}, TEXT, "Coast"),
    "Google Reader": (READER | {"alternate": [{"href": URL}], "summary": {"content": TEXT}}, TEXT, "Coast"),
    "Miniflux": (
        {"title": TITLE, "url": URL, "published_at": NOON, "content": TEXT, "feed": {"title": "Coast"}},
        TEXT,
        "Coast",
    ),
    "NewsAPI": (
        {"source": {"id": None, "name": "Coast"}, "title": TITLE, "description": TEXT, "content": "[Removed]"}
        | {"url": URL, "publishedAt": "2025-03-11T04:00:00Z"},
        TEXT,
        "Coast",
    ),
    "NewsData": (
        {
            "title": TITLE,
            "link": URL,
            "description": TEXT,
            "content": "ONLY AVAILABLE IN PAID PLANS",
            "source_id": "coast",
        }
        | {"pubDate": "2025-03-11 04:00:00", "pubDateTZ": "UTC", "source_url": "https://coast.example"},
        TEXT,
        "coast",
    ),
    "GDELT": (
        {"url": URL, "title": TITLE, "seendate": "20250311T040000Z", "domain": "coast.example"},
        "",
        "coast.example",
    ),
    "GDELT's table": ({"URL": URL, "MobileURL": "", "Date": NOON, "Title": TITLE}, "", "coast.example"),
    "GDELT's list": ({"url": URL, "date": NOON, "outletName": "Coast", "title": TITLE, "desc": TEXT}, TEXT, "Coast"),
    "trafilatura with a url": (
        {"title": TITLE, "raw_text": TEXT, "date": NOON, "source": URL, "url": URL, "sitename": "Coast"},
        TEXT,
        "Coast",
    ),
    "Media Cloud": (
        {"title": TITLE, "url": URL, "publish_date": "2025-03-11 12:00", "media_name": "Coast"},
        "",
        "Coast",
    ),
    "news-please": (
        {"title": TITLE, "url": URL, "date_publish": "2025-03-11 12:00:00", "text": None, "maintext": TEXT}
        | {"source_domain": "coast.example"},
        TEXT,
        "coast.example",
    ),
    "trafilatura": (
        {
            "title": TITLE,
            "text": TEXT,
            "date": NOON,
            "source": URL,
            "source-hostname": "Coast",
            "hostname": "c.example",
        },
        TEXT,
        "Coast",
    ),
    "a topic is no outlet": (
        {"title": TITLE, "url": URL, "date": NOON, "domain": "shipping", "source_id": "7"},
        "",
        None,
    ),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_well_known_exports(tmp_path, name):
    record, text, source = EXPORTS[name]
    file = save(tmp_path, "a.json", json.dumps({"title": "Export", "items": [record]}))
    (found,) = read(file, timezone=ZoneInfo("Asia/Shanghai"))
    assert (found.title, found.text, found.source, found.url, found.published_at) == (TITLE, text, source, URL, NOON)


def rss(*items, channel=""):
    body = "".join(f"<item>{each}</item>" for each in items)
    return f'<rss xmlns:m="http://search.yahoo.com/mrss/"><channel><title>Coast</title>{channel}{body}</channel></rss>'


def test_a_pictures_caption_is_neither_text_nor_title(tmp_path):
    picture = (
        '<m:content url="p.jpg" medium="image"><m:title>The quay</m:title>'
        '<m:description type="plain">Gulls wheel over the quay on a grey morning in spring.</m:description>'
        "</m:content>"
    )
    own = f"<title>{TITLE}</title><description>{TEXT}</description>"
    video = "<title>Film</title><m:group><m:description>How it fell.</m:description></m:group>"
    found = read(save(tmp_path, "a.xml", rss(own + picture, picture + own, f"<title>Bare</title>{picture}", video)))
    assert [(each.title, each.text) for each in found] == [(TITLE, TEXT)] * 2 + [("Bare", ""), ("Film", "How it fell.")]


@pytest.mark.parametrize(
    ("picture", "text"),
    [
        ("<description>Hurt: none.</description><image><title>{0}</title><description>{0}</description></image>", True),
        ("<description>Hurt: none.</description><content:encoded>&lt;figcaption>{0}</content:encoded>", True),
        ('<m:content url="p.jpg"><m:description>{0}</m:description></m:content>', False),
        ('<m:thumbnail url="p"/><m:description>{0}</m:description>', False),
    ],
)
def test_captions_in_other_places(tmp_path, picture, text):
    (found,) = read(save(tmp_path, "a.xml", rss(f"<title>{TITLE}</title>" + picture.format("Gulls over the hills."))))
    assert (found.title, found.text) == (TITLE, "Hurt: none." if text else "")


@pytest.mark.parametrize(
    ("declared", "title", "language"),
    [
        ("de-DE", "Bundestag stoppt Hafenausbau", "de"),
        ("fr", "Grève surprise", "fr"),
        ("ja", "東京株式市場 続落", "ja"),
        ("zh-CN", "Tidewell 发布 open source model", "zh"),
        ("en-US", "云溪县茶叶减产三成", "zh"),
        ("ja", "云溪县茶叶减产三成", "zh"),
        ("zh-CN", "Crane falls on the quay", "en"),
        ("de", "The crane fell on the quay while the workers were away", "en"),
        ("en", "Die Fähre läuft vor der Küste auf Grund", "de"),
    ],
)
def test_a_declared_language_counts_where_the_text_is_unclear(tmp_path, declared, title, language):
    feed = rss(f"<title>{title}</title>", channel=f"<language>{declared}</language>")
    atom = (
        f'<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{declared}"><entry><title>{title}</title></entry></feed>'
    )
    as_json = json.dumps(
        {"version": "https://jsonfeed.org/version/1.1", "language": declared, "items": [{"title": title}]}
    )
    assert [read(save(tmp_path, "a", each))[0].language for each in (feed, atom, as_json)] == [language] * 3


@pytest.mark.parametrize("label", ["", "big5", "Big5-HKSCS"])
def test_hong_kongs_characters(tmp_path, label):
    title = "青嵐邨居民話𨋢壞咗三日，房屋署表示已經安排工程人員檢查，預計下星期恢復服務"
    content = f'<?xml version="1.0" encoding="{label}"?>' + rss(f"<title>{title}</title>")
    assert [each.title for each in read(save(tmp_path, "a.xml", content.encode("big5hkscs")))] == [title]


def test_a_list_gives_each_feeds_title():
    listed = '<opml><outline text="Folder"><outline text="A &amp; B" xmlUrl="http://a.example/?a=1&copy=2"/></outline>'
    assert [each[1:] for each in opml_rows(listed, "a")] == [("http://a.example/?a=1&copy=2", "A & B")]


@pytest.fixture
def site(tmp_path):
    """Serves the test's folder. It redirects from a folder's name to the name with a slash."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        Thread(target=server.serve_forever, args=[0.02]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_relative_links_start_from_the_final_address(tmp_path, site):
    links = {"a/2.html": f"{site}/news/a/2.html", "view.php?id=4": f"{site}/news/view.php?id=4", "../b": f"{site}/b"}
    links |= {"//coast.example/c": "http://coast.example/c", "coast.example/d": "coast.example/d"}
    (tmp_path / "news").mkdir()
    save(tmp_path / "news", "index.html", rss(*(f"<title>{link}</title><link>{link}</link>" for link in links)))
    assert {each.title: each.url for each in read(f"{site}/news")} == links


def test_a_wall_in_any_wording_leaves_the_teaser(tmp_path, site):
    walls = [
        ("Your privacy choices", "We and our partners store cookies on your device. Choose Accept to agree."),
        ("Hinweis", "Wir verwenden Kekse, um Inhalte zu personalisieren und Zugriffe zu zählen. Bitte stimmen Sie zu."),
        (TITLE, "Quality journalism takes time and money. Join the Courier Club today, and get the crossword."),
        (TITLE, f"{TEXT} Two empty lorries were crushed, and the harbour master has closed the berth."),
    ]
    for at, (title, text) in enumerate(walls):
        save(tmp_path, f"{at}.html", w.page(CLEAN[0] | {"title": title, "text": text}))
    teasers = [{"id": at, "title": TITLE, "text": TEXT, "url": f"{site}/{at}.html"} for at in range(4)]
    with Newsloom(allow_private=True) as loom:
        report = loom.ingest(teasers, full_text=True)
        assert [each["text"] for each in loom.export()] == [TEXT, TEXT, TEXT, walls[3][1]]
    assert ["kept the teaser" in note for note in report.notes] == [True] * 3


def test_one_bad_source_stops_no_other(tmp_path):
    (tmp_path / "empty").mkdir()
    bad = [
        save(tmp_path, "columns.csv", "Kicker,Story\na,b\n"),
        save(tmp_path, "dates.csv", "title,date\na,01/02/2024\n"),
        save(tmp_path, "other.xml", "<?xml version='1.0'?><a/>"),
        tmp_path / "empty",
        tmp_path / "missing.jsonl",
    ]
    notes = set()
    with Newsloom() as loom:
        with pytest.raises(NewsloomError, match=r"missing\.jsonl: no such file"):
            good = save(tmp_path, "a.rss", w.rss(CLEAN[:2]))
            loom.ingest(*bad, good, CLEAN[2], progress=lambda report: notes.update(report.notes))
        assert loom.status().articles == 3
    assert {note.partition(":")[0] for note in notes} == set(map(str, bad[:-1]))


@pytest.mark.parametrize("line", ["word, " * 3000 + "\n", 'a,""b""' + "c" * 20_000 + "\n"], ids=range(2))
def test_a_huge_quoted_cell_is_one_refusal(tmp_path, line):
    cell = line * (2 * MAX_RECORD_BYTES // len(line))
    first, refusal, last, ragged = read(save(tmp_path, "a.csv", f'title,text\na,b\nc,"{cell}"\nd,e\nf,g,h\n'))
    assert (first.title, refusal.origin[-2:], "8 MiB" in refusal.reason, last.title) == ("a", ":3", True, "d")
    assert ragged.origin.endswith(f":{cell.count(chr(10)) + 5}")


def test_a_quote_that_is_never_closed_spoils_one_line_of_a_large_file(tmp_path):
    rows = f"c,{'d' * 100_000}\n" * 100
    found = read(save(tmp_path, "a.csv", f'title,text\na,"b\n{rows}e,"f"\n'))
    assert [isinstance(each, Refusal) for each in found] == [True] + [False] * 101


@pytest.mark.parametrize(
    ("name", "start", "blank"), [("a", "", " "), ("a.csv", "title\n", "\n"), ("a.json", "[", "\t\n")]
)
def test_endless_white_space_is_refused(tmp_path, name, start, blank):
    content = gzip.compress(start.encode()) + gzip.compress(blank.encode() * 2**24, 1) * 64
    with pytest.raises(NewsloomError, match="white space goes on for over 128 MiB"):
        read(save(tmp_path, f"{name}.gz", content))


def test_records_after_much_white_space_are_read(tmp_path):
    assert [each.title for each in read(save(tmp_path, "a.json", " " * 2**21 + '[{"title": "a"}]'))] == ["a"]


@contextmanager
def no_file_grows_past(size):
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


@pytest.mark.parametrize("content", [b'{"text": "%s"}\n' % (b"a" * 2000) * 4000, b"PK\x03\x04" * 2**21], ids=range(2))
@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_a_full_temporary_folder_is_named(tmp_path, content):
    file = save(tmp_path, "a.gz", gzip.compress(content, 1))
    with no_file_grows_past(5 * 2**20):
        with pytest.raises(NewsloomError, match=f"folder {tempfile.gettempdir()}.*TMPDIR"):
            read(file)
        gc.collect()  # a file that is closed only now would print a traceback
