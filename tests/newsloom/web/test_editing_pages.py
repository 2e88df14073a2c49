"""Reading and editing a story, in a real Chromium."""

import csv
import io
import re
import socket
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from newsloom import Newsloom
from streams.settings import SettingError, Settings
from tests.forked import serving
from tests.support import SAMPLE, of_event, places, split_as_a_model_would

TOKEN = "correct horse battery"
PHONE = {"viewport": {"width": 390, "height": 800}}


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    db = str(tmp_path_factory.mktemp("desk") / "news.db")
    with Newsloom(db) as loom, serving(db, token=TOKEN) as url:
        news = [each for each in SAMPLE if each["event"] != "ferry-inquiry"]
        loom.ingest(each | {"published_at": None} if each["story"] == "strike" else each for each in news)
        split_as_a_model_would(loom, of_event("strike-ends"))  # which leaves a pair to review
        loom.ingest({"title": "Kite festival opens", "published_at": "2025-03-30"})
        yield SimpleNamespace(url=url, loom=loom, places=places(loom))


@pytest.fixture
def editor(desk, open_page):
    """Signed in, on the first story's edit page. Whatever it corrects is undone afterwards."""

    def opened(**options):
        page = open_page(f"{desk.url}/stories/1/edit", **options)
        page.locator("[name=token]").fill(TOKEN)
        page.locator("[name=editor]").fill("夜班 <desk>")
        page.keyboard.press("Enter")
        page.wait_for_url("**/edit")
        return page

    yield opened
    for each in desk.loom.corrections():
        if not each.undone_at:
            desk.loom.undo(each.id)
    assert places(desk.loom) == desk.places


def test_rename_split_and_undo_from_the_log(desk, editor):
    page = editor()
    page.get_by_label("Title").first.fill("渡轮 <b>aground</b>")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("渡轮 <b>aground</b>")
    page.get_by_role("link", name="Edit", exact=True).click()
    page.get_by_text("Edit this event").first.click()
    page.locator(".reports input[type=checkbox]").last.check()
    page.get_by_role("button", name="Split the ticked articles").click()
    expect(page.locator(".timeline > li")).to_have_count(3)
    page.get_by_role("link", name="Edit", exact=True).click()
    page.locator("h3 input").last.check()
    page.get_by_role("button", name="Split the ticked events").dblclick()
    expect(page.locator(".timeline > li")).to_have_count(1)

    page.get_by_role("link", name="Corrections").click()
    expect(page.locator(".log li").first).to_contain_text(
        re.compile("Split .*Marlin Star.* off from 渡轮 <b>.*夜班 <desk>", re.S)
    )
    for remaining in (2, 1, 0):
        page.get_by_role("button", name="Undo").first.click()
        expect(page.get_by_role("button", name="Undo")).to_have_count(remaining)
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("link", name="Corrections")).to_have_count(0)


def test_merge_by_search_with_both_sides_a_title_and_an_undo(desk, editor):
    page, strike = editor(), desk.loom.story(desk.loom.article(of_event("strike-begins")[0]["id"]).story_id)
    page.get_by_role("link", name="Merge with another story").click()
    page.get_by_label("Find it by its words").fill("strike")
    page.keyboard.press("Enter")
    page.get_by_role("link", name=strike.title).click()
    expect(page.locator(".sides h2")).to_have_text([desk.loom.story(1).title, strike.title])
    page.get_by_label("Or another").fill("Ships and docks")
    page.get_by_role("button", name="Merge").click()
    expect(page.locator("h1")).to_have_text("Ships and docks")
    page.get_by_role("button", name="Undo").dblclick()
    expect(page.locator(".made")).to_contain_text("Undone")


def test_unfold_move_hide_and_review(desk, editor):
    page = editor()
    for name in ("Unfold: it is no repost", "Make it the lead", "Pin as a key event", "Move to another event", "Hide"):
        page.goto(f"{desk.url}/stories/1/edit")
        page.get_by_text("Edit this event").first.click()
        page.get_by_text(name, exact=True).nth(-(name == "Move to another event")).click()
        if name.startswith("Move"):
            page.locator(".related a").first.click()
            page.get_by_role("button", name="Move").click()
        expect(page.locator(".made")).to_contain_text("Done")
    expect(page.locator("main")).to_contain_text("Hidden by an editor: 1.")
    page.get_by_role("link", name="Review").click()
    page.get_by_role("button", name="Merge them").first.click()
    expect(page.locator(".made")).to_contain_text("Merged")


def test_two_editors_and_editing_from_an_article_or_an_event(desk, editor):
    page, loom = editor(), desk.loom
    theirs = loom.rename("story", 1, "Their title", editor="Bo")
    page.get_by_label("Title").fill("My title")
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_contain_text(re.compile("changed after you.*Their title.*Bo.*not made", re.S))
    assert loom.story(1).title == "Their title"
    page.goto(f"{desk.url}/corrections")
    loom.undo(theirs.id, editor="Bo")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("main")).to_contain_text(re.compile("changed after you.*Undone by Bo", re.S))

    fire = loom.article(of_event("fire-dunmarrow")[0]["id"])
    page.goto(f"{desk.url}/article?id={fire.id}")
    page.get_by_role("link", name="Move to another event").click()
    page.locator(".related li", has_text="Another story").get_by_role("link").first.click()
    page.get_by_role("button", name="Move").click()
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".made")).to_contain_text("Undone")

    loom.pin(1), loom.hide(fire.event_id)
    for path, name in (("/events/1", "Unpin"), (f"/stories/{fire.story_id}/edit", "Unhide")):
        page.goto(desk.url + path)
        page.get_by_role("button", name=name).click()
        expect(page.locator(".made")).to_contain_text("Undone")
    assert (loom.event(1).pinned, loom.event(fire.event_id).hidden) == (False, False)

    page.goto(f"{desk.url}/choose?action=merge-story&id={fire.story_id}&to=1")
    selected = page.locator("label:has(:checked)").inner_text().strip()
    page.get_by_role("button", name="Merge").click()
    expect(page.locator("h1")).to_have_text(selected)


def test_a_form_sent_twice_makes_one_correction(desk, editor):
    page, before = editor(), desk.loom.corrections().total
    form = {"key": page.locator("[name=key]").first.get_attribute("value"), "kind": "pin", "cluster_id": "1"}
    assert [page.request.post(f"{desk.url}/corrections", form=form).status for _ in range(2)] == [200, 200]
    assert desk.loom.corrections().total == before + 1


def test_the_exports_hold_what_the_page_shows(desk, open_page):
    page = open_page(f"{desk.url}/stories/1")
    stops = page.locator("main a").all_inner_texts()
    assert stops.index("CSV") < 8
    for events, order in (("0", "newest"), ("1", "oldest")):
        page.goto(f"{desk.url}/stories/1?events={events}")
        page.get_by_label("Order").select_option(order)
        page.get_by_role("button", name="Apply").click()
        page.wait_for_url(f"**order={order}*")
        rows = csv.DictReader(
            io.StringIO(httpx.get(desk.url + page.get_by_role("link", name="CSV").get_attribute("href")).text)
        )
        titles = [row["title"] for row in rows]
        assert page.locator(".timeline h3").all_inner_texts() == titles
        assert titles == [
            each.title for each in desk.loom.timeline(1, key_events=int(events) or None, order=order).events
        ]
    headline, outside = page.locator(".reports a").first, page.locator("a[href^=http]")
    assert headline.get_attribute("href").startswith("/article")
    assert outside.count() == page.locator("a.outward").count()


def test_filters_are_in_the_reader_s_day_are_kept_and_offer_outlets(desk, open_page):
    day = "since=2025-03-02&until=2025-03-02&language=en"  # the ferry's first report is on the 3rd, at 07:10 UTC
    page = open_page(f"{desk.url}/?{day}", timezone_id="America/Los_Angeles")
    page.wait_for_url("**timezone=America*")
    expect(page.locator(".total")).to_have_text("1 story")
    page.get_by_label("Source").fill("coast r")
    expect(page.locator("#outlets option")).to_have_text(["Coast Radio"])
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".empty").get_by_role("link")).to_have_text(["Coast Radio"])
    page.go_back()
    expect(page.get_by_label("Source")).to_have_value("")
    page.get_by_role("searchbox").fill("ferry")
    page.keyboard.press("Enter")
    page.wait_for_url("**/search*")
    expect(page.get_by_label("From")).to_have_value("2025-03-02")
    page.goto(f"{desk.url}/search?q=kite")
    expect(page.locator(".stories time")).to_have_text("2025-03-30")


@pytest.mark.parametrize("options", [{"locale": "zh-CN"}, {"color_scheme": "dark"}])
def test_no_page_breaks_a_rule_of_axe_on_a_phone(desk, editor, options):
    page, merging = editor(**PHONE, **options), "/choose?action=merge-story&id=1"
    made = desk.loom.pin(1)
    paths = f"""/?language=en /stories/1?made={made.id} /stories/1/edit /events/1/edit {merging} {merging}&to=1
        /review /corrections /status /article?id=sample-04 /why?a=sample-01&b=sample-03 /search?q=ferry
        /timeline?q=ferry /entities /entity?name=Skerrow /briefing /watches /feeds /sign-in /stories/9999"""
    faults = []
    for path in paths.split():
        page.goto(desk.url + path)
        faults += [(path, rule["id"], rule["nodes"][0]["html"]) for rule in Axe().run(page).response["violations"]]
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, path
    assert faults == []
    assert ("没有编号为 9999 的专题" if "locale" in options else "There is no story 9999.") in page.locator(
        "main"
    ).inner_text()


@pytest.mark.slow
def test_with_no_token_there_is_no_form_and_a_hanging_broker_is_a_trouble(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("NEWSLOOM_BROKERS", f"127.0.0.1:{silent.getsockname()[1]}")
        with serving("news.db") as url:
            assert "<form class" not in httpx.get(f"{url}/sign-in").text
            assert "--token-file" in httpx.get(f"{url}/stories/1/edit").text
            assert re.search(r'role="alert">.*Kafka does not answer', httpx.get(f"{url}/status", timeout=60).text)


def test_a_token_file():
    Path("token").write_bytes(f"\ufeff{TOKEN}\r\n".encode())
    assert Settings.load(token_file="token").token == Settings.load(token=f"{TOKEN}\n").token == TOKEN
    with pytest.raises(SettingError, match="cannot read the token in missing"):
        Settings.load(token_file="missing")
