"""The pages, in a real Chromium."""

import re

import pytest
from playwright.sync_api import expect

from newsloom import Newsloom
from tests.alerting import fresh
from tests.browsing import browsing
from tests.forked import serving
from tests.running import running
from tests.streams.sources.writers import CLEAN, rss
from tests.support import of_event
from tests.web_server import web_server


@pytest.mark.both_databases
def test_from_the_front_page_to_why_two_articles_belong_together(site, open_page):
    page = open_page(f"{site.url}/?sort=size&since=2025-01-01&language=en")
    expect(page.locator(".sparkline rect").first).to_be_visible()
    page.get_by_role("link", name="Marlin Star").click()
    expect(page.locator(".timeline > li")).to_have_count(3)
    expect(page.locator(".timeline > li").first).to_contain_text("First reported by Coast Radio")
    expect(page.locator(".volume rect")).to_have_count(3)
    page.get_by_text("4 articles · 4 sources").click()
    page.get_by_role("link", name="Why here?").last.click()
    page.get_by_role("link", name="Why these two?").first.click()
    expect(page.locator(".concepts text", has_text="Marlin")).to_be_visible()
    expect(page.locator(".concept .side-b mark", has_text="Skerrow").first).to_be_visible()


def test_markup_in_titles_sources_and_urls_stays_text(site, open_page):
    page, hostile = open_page(site.url), f"a%2Fb%3F{site.markup[:20]}"
    paths = ["/", f"/stories/{site.hostile_story}", "/search?q=zeppelin", f"/search?q={site.markup}", "/status"]
    paths += ["/articles?q=zeppelin", "/timeline?q=zeppelin"]
    for path in [*paths, "/article?id=..", f"/why?a=..&b={hostile}"]:
        page.goto(site.url + path)
        assert "<script>" in page.locator("main").text_content()
        assert page.locator("main img, main script").count() == 0
        links = page.locator("main a").evaluate_all("links => links.map(link => link.getAttribute('href'))")
        assert all(re.match(r"[/?#]|https://news\.example/[^<>\"]*$", link) for link in links)
        assert page.evaluate("window.hacked") is None


def test_by_keyboard(site, open_page):
    page = open_page(site.url)
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to the content")).to_be_focused()
    page.keyboard.press("/")
    page.keyboard.type("地震")
    page.keyboard.press("Enter")
    expect(page.locator("mark").first).to_have_text("地震")
    page.wait_for_load_state()
    for key in ("Tab", "Enter", "Tab", "Tab", "Enter"):  # skip to the content, pass the filters, open the first story
        page.keyboard.press(key)
    expect(page.locator(".timeline > li")).to_have_count(3)


def test_the_box_takes_a_query_and_points_at_a_fault(site, open_page):
    page = open_page(site.url)
    for query in ("(otters OR 地震", "(otters OR 地震) -ferry"):
        page.get_by_role("searchbox").fill(query)
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_contain_text(query)
        assert ("never closed: ▶(otters" in page.locator("main").text_content()) == (")" not in query)
    expect(page.locator(".total")).to_have_text("2 stories")
    assert "advanced=true" in page.get_by_role("link", name="Atom").get_attribute("href")
    page.locator(".views").get_by_role("link", name="Articles").click()
    expect(page.locator("mark", has_text="Otters").first).to_be_visible()
    page.get_by_role("link", name="Timeline").click()
    expect(page.locator(".timeline > li").first).to_contain_text("Its story")


def test_a_story_s_coverage_is_drawn(site, open_page):
    page = open_page(f"{site.url}/stories/1")
    expect(page.locator(".lanes li").first).to_have_text(re.compile("Coast Radio.*first", re.S))
    assert page.locator(".lanes circle.repost").count() < page.locator(".lanes circle").count()
    page.get_by_text("Headlines side by side").click()
    expect(page.locator(".headlines")).to_contain_text(of_event("ferry-inquiry")[0]["title"])


def test_in_chinese_on_a_phone_in_the_dark(site, open_page):
    options = {"viewport": {"width": 360, "height": 700}, "color_scheme": "dark", "timezone_id": "Asia/Shanghai"}
    page = open_page(site.url, locale="zh-CN", **options)
    for path in (
        "/",
        "/status",
        "/search?q=ferry",
        "/why?a=sample-01&b=sample-03",
        f"/stories/{site.hostile_story}",
        "/stories/1",
    ):
        page.goto(site.url + path)
        expect(page.get_by_role("link", name="状态")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(23, 23, 22)"
    expect(page.locator(".timeline time").first).to_have_text("2025-03-03 15:10")


def test_an_empty_page_says_what_to_do_notices_arrivals_and_marks_what_is_new(browser, tmp_path):
    db = str(tmp_path / "news.db")
    with serving(db) as url, Newsloom(db) as loom, browsing(browser) as open_page:
        page = open_page(url)
        expect(page.get_by_text("newsloom ingest")).to_be_visible()
        loom.ingest(of_event("ferry-aground"))
        page.get_by_text("New articles have arrived").click()
        page.get_by_role("link", name="Marlin Star").click()
        expect(page.locator(".badge:visible")).to_have_count(0)
        page.wait_for_timeout(1100)  # arrivals are timed to the second
        loom.ingest(of_event("ferry-refloated"))
        page.goto(url)
        expect(page.locator(".badge")).to_have_text("+2 new")
        page.get_by_role("link", name="Marlin Star").click()
        expect(page.locator(".timeline .badge").last).to_be_visible()
        expect(page.locator(".timeline .badge").first).to_be_hidden()


def test_one_paste_leads_to_stories_and_feeds_are_kept_on_a_phone_in_chinese(browser, tmp_path):
    with web_server() as web, running(allow_private=True) as desk, browsing(browser) as open_page:
        web.routes |= {"/": '<html><link rel="alternate" type="text/xml" href="/news">', "/news": rss(CLEAN[:3])}
        page = open_page(desk.url)
        page.get_by_label("The address of a news site").fill(web.url)
        page.keyboard.press("Enter")
        expect(page.get_by_role("link", name="Marlin Star").first).to_be_visible()

        page = open_page(f"{desk.url}/feeds", locale="zh-CN", viewport={"width": 390, "height": 700})
        listed = tmp_path / "feeds.opml"
        listed.write_text(f'<opml><outline text="&lt;b&gt;岚江" xmlUrl="{web.url}/{"x" * 200}"/></opml>', "utf-8")
        page.get_by_label("OPML 文件").set_input_files(listed)
        page.get_by_role("button", name="导入").click()
        rows = [re.compile("<b>岚江.*出错.*服务器返回 404", re.S), re.compile("Wire.*正常.*累计 3 篇.*最近成功", re.S)]
        expect(page.locator(".feeds > li")).to_have_text(rows)
        page.wait_for_load_state()  # the text is there before its stylesheet
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        page.get_by_label("移除 Wire").click()
        page.locator("details[open] button").click()
        expect(page.locator(".feeds > li")).to_have_count(1)


def test_an_analyst_adds_a_watch_and_reads_its_alerts_and_briefing_on_a_phone(browser):
    token, markup = "correct horse battery", "Ferry <script>window.hacked=1</script>"
    with Newsloom("news.db") as loom, serving("news.db", token=token) as url, browsing(browser) as open_page:
        page = open_page(f"{url}/watches", viewport={"width": 390, "height": 800})
        page.get_by_role("link", name="Sign in to add a watch").click()
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")
        page.wait_for_url(f"{url}/watches")  # the sign-in form asks for a name too
        page.get_by_label("Name").first.fill("<b>ferry</b>")
        page.get_by_label("Query to watch").fill("ferry")
        page.keyboard.press("Enter")
        expect(page.get_by_text("No alerts yet")).to_be_visible()
        loom.ingest(each | {"title": markup, "source": markup} for each in fresh("ferry-aground"))
        page.reload()
        for link in (page.locator(".chips").get_by_text("Briefing"), page.get_by_role("link", name="Watches")):
            expect(page.locator("h1")).to_contain_text("<b>ferry</b>")
            expect(page.locator(".stories h2").first).to_contain_text("<script>")
            page.wait_for_load_state()
            assert page.evaluate("[document.documentElement.scrollWidth, window.hacked]") == [390, None]
            link.click()
        page.get_by_role("link", name="<b>ferry</b>").click()
        page.get_by_text("Remove this watch").click()
        page.get_by_role("button", name="Remove it").click()
        expect(page.get_by_text("No watches yet")).to_be_visible()
