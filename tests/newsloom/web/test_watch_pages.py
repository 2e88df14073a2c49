"""Making and changing a watch, in a real Chromium."""

from playwright.sync_api import expect

from newsloom import Newsloom
from tests.alerting import fresh, hook
from tests.browsing import browsing
from tests.forked import serving
from tests.web_server import web_server

TOKEN = "correct horse battery"


def test_an_analyst_previews_mends_edits_and_pauses_a_watch(browser):
    with (
        Newsloom("news.db") as loom,
        web_server() as server,
        serving("news.db", token=TOKEN, allow_private="true") as url,
        browsing(browser) as open_page,
    ):
        loom.ingest(fresh("ferry-aground"))
        receiver, posts = hook(server), []
        page = open_page(f"{url}/sign-in?next=/briefing", timezone_id="Asia/Tokyo")
        page.get_by_label("Token").fill(TOKEN)
        page.keyboard.press("Enter")
        expect(page.get_by_label("Time zone")).to_have_value("Asia/Tokyo")
        page.on("request", lambda request: request.method == "POST" and posts.append(request.url))

        def press(name):
            with page.expect_navigation():
                page.get_by_role("button", name=name).first.click()

        def reload():
            posts.clear()
            page.reload()
            assert posts == []

        page.goto(f"{url}/search?q=ferry, 地震&language=en&source=Coast Radio&until=2020-01-01")
        assert page.get_by_role("link", name="Report").get_attribute("href").startswith("/report?q=ferry")
        page.get_by_text("Watch this search").click()
        form = page.get_by_role("form", name="Add a watch")
        expect(form.get_by_label("Time zone")).to_have_value("Asia/Tokyo")
        expect(page.get_by_text("it would have raised 0 alerts")).to_be_visible()
        form.get_by_label("Name").fill("ferry")
        form.get_by_label("Send to").fill("ada@news.example")
        press("ferry OR 地震")
        expect(page.get_by_text("it would have raised 1 alert")).to_be_visible()
        press("Add a watch")
        expect(page.get_by_role("alert")).to_contain_text("mail needs an account")
        expect(form.get_by_label("Send to")).to_have_value("ada@news.example")
        form.get_by_label("Send to").fill(receiver.url)
        form.get_by_label("Time zone").fill("Shanghai")
        press("Add a watch")
        expect(page.get_by_text("whsec_")).to_be_visible()
        press("Send a test")
        expect(page.get_by_text("Test messages sent: 1")).to_be_visible()
        reload()
        saved = loom.watches.get("ferry")
        assert (saved.query, saved.timezone) == ('(ferry OR 地震) source:"Coast Radio" language:en', "Asia/Shanghai")

        page.get_by_role("link", name="Edit").click()
        page.get_by_label("Query to watch").fill("(tram")
        press("Save")
        expect(page.get_by_role("alert")).to_contain_text("never closed")
        reload()
        page.get_by_label("Query to watch").fill("tram or bus")
        press("Save")
        expect(page.get_by_text("Did you mean OR?")).to_be_visible()
        press("Save")
        press("Pause")
        edited = loom.watches.get("ferry")
        assert (edited.query, edited.receivers, bool(edited.paused_at)) == ("tram or bus", saved.receivers, True)
        press("Resume")
        assert loom.watches.get("ferry").paused_at is None
