"""Cards on the page and over HTTP, and parameters that a route does not take."""

import httpx
import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect

from newsloom.web.app import create_app
from streams.settings import Settings
from tests.forked import serving
from tests.support import of_event
from tests.web_server import web_server

PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="300" height="200"/>'


@pytest.mark.slow
def test_no_filter_is_ignored(site):
    with httpx.Client(base_url=site.url) as client:
        story = client.get("/api/v1/stories?language=zh&language=fr&_=1").json()["items"][0]
        assert story["language"] == "zh"
        assert client.get(f"/api/v1/stories?ids={site.absorbed},{story['id']}").json()["items"][1]["id"] == story["id"]
        for path, name in (
            (f"/api/v1/stories/{story['id']}/timeline?since=2025-03-01", "since"),
            (f"/stories/{story['id']}?until=2025-03-01", "until"),
            ("/api/v1/search?q=ferry&entity=Skerrow", "entity"),
            ("/api/v1/stories?lang=en", "lang"),
            ("/api/v1/stories?source=a&source=b", "source"),
            ("/api/v1/stories?timezone=Mars", "timezone"),
            ("/api/v1/timeline?q=ferry&cursor=1", "cursor"),
        ):
            answer = client.get(path)
            assert (answer.status_code, name in answer.text) == (422, True), path
        assert "format=atom" in (page := client.get("/?utm_source=mail")).text
        assert "utm_source" not in page.text
        assert "img-src 'self';" in page.headers["content-security-policy"]


def test_pictures_are_shown_only_if_allowed_and_a_story_opens_with_its_summary(filled, db, browser):
    with (
        web_server() as host,
        serving(db, show_images="true") as url,
        browser.new_context(timezone_id="Asia/Shanghai") as context,
    ):
        host.routes["/ferry.svg"] = lambda request: request.answer(200, PICTURE, Content_Type="image/svg+xml")
        report = of_event("ferry-aground")[0]
        filled.ingest(report | {"image": f"{host.url}/ferry.svg"})
        story = filled.article(report["id"]).story_id
        page = context.new_page()
        page.goto(f"{url}/?ids={story}")
        expect(page.locator(".picture")).to_have_js_property("naturalWidth", 300)
        assert "Referer" not in host.asked[0][1]
        page.locator(".cards h2 a").click()
        expect(page.locator("main h2.label").first).to_have_text("The story so far")
        expect(page.locator(".development .headline")).to_have_text(filled.story(story).latest_development.title)
        export = page.get_by_role("link", name="Markdown").get_attribute("href")
        assert f"{page.locator('.timeline time').first.text_content()} Asia/Shanghai" in httpx.get(url + export).text
    by_default = TestClient(create_app(filled, Settings.load()), base_url="http://127.0.0.1", client=("127.0.0.1", 1))
    assert "ferry.svg" not in by_default.get(f"/stories/{story}").raise_for_status().text
