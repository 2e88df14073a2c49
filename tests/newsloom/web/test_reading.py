"""What a reader chose stays chosen, and a page says what it leaves out or has done."""

from playwright.sync_api import expect

from newsloom import Newsloom
from tests.browsing import browsing
from tests.forked import serving
from tests.support import of_event

_PHONE = {"width": 390, "height": 700}


def test_choices_are_kept(sqlite_site, open_page):
    page = open_page(f"{sqlite_site.url}/timeline?q=ferry&events=2&order=newest&language=en", viewport=_PHONE)
    page.locator(".filters").get_by_role("button", name="Apply").click()
    page.wait_for_url("**timezone=**")
    expect(page.get_by_label("Order")).to_have_value("newest")
    expect(page.get_by_text("Showing 2 of")).to_be_visible()
    page.get_by_role("link", name="Its story").first.click()
    page.get_by_label("Order").select_option("newest")
    page.locator(".controls button").click()
    page.wait_for_url("**order=newest#timeline")
    expect(page.locator(".controls")).to_be_in_viewport()
    assert "key_events" not in page.get_by_role("link", name="Atom").get_attribute("href")
    page.locator(".timeline summary").first.click()
    page.get_by_role("link", name="Why here?").first.click()
    page.wait_for_url("**/article?**")
    page.get_by_role("link", name="←").click()
    expect(page.get_by_label("Order")).to_have_value("newest")


def test_an_import_is_counted_and_a_removal_confirmed(tmp_path, browser):
    db, listed = str(tmp_path / "news.db"), b'<opml><outline xmlUrl="feed://herald.example/"/></opml>'
    with Newsloom(db) as loom:
        loom.feeds.import_opml(listed.replace(b"herald", b"post"))
    with serving(db, token="correct horse battery") as url, browsing(browser) as open_page:
        page = open_page(f"{url}/sign-in?next=/feeds", viewport=_PHONE)
        page.get_by_label("Token").fill("correct horse battery")
        page.keyboard.press("Enter")
        page.get_by_label("OPML file").set_input_files({"name": "a.opml", "mimeType": "text/xml", "buffer": listed})
        page.get_by_role("button", name="Import").click()
        expect(page.get_by_text("Feeds added: 1. Already here: 0.")).to_be_visible()
        page.locator(".feeds summary").first.click()
        expect(page.locator(".feeds > li")).to_have_count(2)
        assert page.evaluate("document.documentElement.scrollWidth") == _PHONE["width"]
        page.get_by_role("button", name="Remove this feed").click()
        expect(page.locator(".feeds > li")).to_have_count(1)


def test_an_article_without_a_source_is_no_source(tmp_path):
    with Newsloom(tmp_path / "news.db") as loom:
        first, *others = of_event("ferry-aground")
        loom.ingest(first, (each | {"source": None, "url": None} for each in others))
        event = loom.event(loom.article(first["id"]).event_id)
        assert (event.article_count, event.source_count) == (4, 1)
        assert [story.recent_sources for story in loom.stories()] == [1]


def test_a_name_or_an_outlet_must_be_there_on_the_readers_days(tmp_path):
    first, second, *_ = of_event("ferry-aground")
    with Newsloom(tmp_path / "news.db") as loom:
        loom.ingest(first | {"published_at": "2025-03-03T20:00Z"}, second | {"published_at": "2025-03-04T03:00Z"})
        assert len(loom.stories().items) == 1
        for record, count in ((first, 0), (second, 1)):
            assert len(loom.stories(source=record["source"], since="2025-03-04").items) == count
        for query, count in (("since:2025-03-04", 2), ("until:2025-03-03", 0), ("since:2025-03-04T00:00Z", 1)):
            assert len(loom.articles(f"ferry {query}", timezone="Asia/Shanghai").items) == count
