"""Which outlet a feed's item is from, and where its link leads. Everything here is fictional."""

import sqlite3
from contextlib import closing
from html import escape
from urllib.parse import quote

import pytest

from newsloom import Newsloom
from storage.outlets import OutletNames, outlet_id, own_domain
from storage.redirects import target_of
from tests.releases.test_releases import SECOND, restore

TITLE, TEXT = "Crane falls on Averly quay", "A crane toppled onto the north quay in high winds, crushing two lorries."
PAGE = "https://quay.example/news/crane-falls-averly"


def feed(path, title, site, *items):
    """Each item is a link and any further elements."""
    body = "".join(
        f"<item><title>{TITLE}</title><description>{TEXT}</description><link>{escape(link)}</link>"
        f"<pubDate>Mon, 04 May 2026 08:00:00 GMT</pubDate>{more}</item>"
        for link, more in items
    )
    head = f'<rss version="2.0" xmlns:Find="https://find.example/ns"><channel><title>{title}</title><link>{site}</link>'
    (path / "feed.xml").write_text(f"{head}{body}</channel></rss>")
    return path / "feed.xml"


def outlets(loom):
    return sorted(each.source for each in loom.coverage(1).outlets)


def click(page, token="1"):
    return f"https://find.example/click.aspx?tid={token}&url={quote(page, safe='')}"


@pytest.mark.parametrize(
    "link",
    [
        click(PAGE),
        click(click(PAGE)),
        f"https://find.example/url?rct=j&q={PAGE}&usg=A7",
        f"https://link.find.example/?target={quote(PAGE)}",
        f"https://r.find.example/_t=A7/RU={quote(PAGE, safe='')}/RK=2",
        PAGE,
    ],
)
def test_a_redirect_names_its_page(link):
    assert target_of(link) == PAGE


@pytest.mark.parametrize("link", [f"{PAGE}?r=https://find.example/a/1", f"https://archive.example/web/2026/{PAGE}"])
def test_a_page_that_mentions_another_is_no_redirect(link):
    assert target_of(link) == link


@pytest.mark.parametrize("link", [click(PAGE, "{}"), "https://find.example/click?t={}"])
@pytest.mark.parametrize("guid", ["", "<guid>{}</guid>"])
def test_a_link_that_changes_at_each_poll_is_one_article(loom, tmp_path, link, guid):
    for url in (link.format(token) for token in ("A7", "B8")):
        loom.ingest(feed(tmp_path, "crane - Find", "https://find.example/", (url, guid.format(escape(url)))))
    assert len(list(loom.export())) == 1


def test_a_search_feed_is_no_outlet(loom, tmp_path):
    credited = (click(PAGE), "<Find:Source>Quay Times</Find:Source>")
    loom.ingest(feed(tmp_path, "crane - Find", "https://find.example/", credited, (click("https://b.example/7"), "")))
    assert outlets(loom) == ["Quay Times", "b.example"]
    assert {each.headlines[0].url for each in loom.coverage(1).outlets} == {PAGE, "https://b.example/7"}


def test_a_feed_of_links_to_many_sites_is_no_outlet(loom, tmp_path):
    loom.ingest(feed(tmp_path, "Links", "https://links.example/", (PAGE, ""), ("https://b.example/7", "")))
    assert outlets(loom) == ["b.example", "quay.example"]


@pytest.mark.both_databases
def test_sections_are_one_outlet(loom, tmp_path):
    for host, title in {"a": "Ports - Averly Post", "b": "Averly Post - Weather", "c": "Sport"}.items():
        loom.ingest(feed(tmp_path, title, f"https://{host}.ap.example/", (f"https://{host}.ap.example/{host}/71", "")))
    assert outlets(loom) == ["Averly Post"]
    assert len(loom.articles('source:"Averly Post"').items) == 3
    assert next(iter(loom.export()))["source"] == "Ports - Averly Post"


def test_a_page_in_two_sections_is_one_article(loom, tmp_path):
    for title in ("Ports", "Weather"):
        loom.ingest(feed(tmp_path, f"Quay: {title}", "https://quay.example/", (PAGE, f"<guid>{title}</guid>")))
    assert len(list(loom.export())) == 1


@pytest.mark.parametrize(
    ("domain", "titles", "names"),
    [
        ("quaytimes.co.uk", ["Sport", "Ports | The Quay Times", "Quay Times Business"], {"The Quay Times"}),
        ("quaytimes.example", ["Quay Times Sport", "QuayTimes.example » Ports"], {"Quay Times"}),
        ("lanjiang.example", ["岚江日报_本地", "观点-岚江日报"], {"岚江日报"}),
        ("group.example", ["Quay Times - Sport", "Averly Post - Sport"], {"Quay Times", "Averly Post"}),
    ],
)
def test_the_name_in_feeds_titles(domain, titles, names):
    known = OutletNames()
    for title in titles:
        known.add(domain, title)
    assert {known.name(domain, title) for title in titles} == names


def test_hosts_of_one_domain_are_one_outlet_except_on_a_platform():
    assert outlet_id("sport.quaytimes.co.uk") == outlet_id("www.quaytimes.co.uk") != outlet_id("averly.co.uk")
    assert outlet_id("quay.substack.com") != outlet_id("averly.substack.com")
    assert own_domain("Stories by Ann on Medium", "https://medium.com/@ann/1", is_feed_title=True) is None


def test_stored_outlets_and_watches_are_brought_up_to_date(db):
    stored = [
        ("Quay - Ports", "https://quay.example/1", "Quay"),
        ("Weather | Quay", "https://sky.quay.example/2", "Quay"),
        ("crane - Find", click("https://a.example/3"), "a.example"),
        ("crane - Find", click("https://b.example/4"), "b.example"),
    ]
    restore(SECOND, db)
    with closing(sqlite3.connect(db)) as connection, connection:
        ids = [each for (each,) in connection.execute("SELECT id FROM articles WHERE namespace = '' LIMIT 4")]
        for article_id, (source, url, _) in zip(ids, stored, strict=True):
            row = source, url, article_id
            connection.execute("UPDATE articles SET source = ?, url = ?, outlet = 1 WHERE id = ?", row)
        connection.execute("UPDATE watches SET query = ?", ['crane source:"quay - ports"'])
    with Newsloom(db) as loom:
        assert [loom.article(each).source for each in ids] == [name for *_, name in stored]
        assert {each.id for each in loom.articles("source:Quay").items} == set(ids[:2])
    with closing(sqlite3.connect(db)) as connection:
        assert set(connection.execute("SELECT query FROM watches")) == {('crane source:"Quay"',)}
