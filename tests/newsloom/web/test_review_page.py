"""The review queue's page and routes, in a real Chromium."""

import httpx
from playwright.sync_api import expect

from tests.forked import serving
from tests.streams.corrections.test_review import forget_corrections

TOKEN = "correct horse battery"


def test_keys_skip_more_and_two_editors(filled, db, open_page):
    for event in {row["event_id"] for row in filled.export()}:
        if len(articles := filled.event(event).articles) > 1:
            filled.split_event(event, [articles[-1].id])
    forget_corrections(filled)
    queue = filled.review().items
    assert [each.gain for each in queue] == sorted((each.gain for each in queue), reverse=True)
    assert filled.review(limit=1, cursor=filled.review(limit=1).next).items == queue[1:2]
    with serving(db, token=TOKEN) as url:
        page = open_page(f"{url}/sign-in?next=/review?limit=2")
        page.locator("[name=token]").fill(TOKEN)
        page.locator("[name=editor]").fill("Day desk")
        page.keyboard.press("Enter")
        focused = page.locator("section:focus [name=doubt]")

        def press(key, then_at):
            page.keyboard.press(key)
            expect(focused).to_have_value(then_at.id)

        expect(focused).to_have_value(queue[0].id)
        expect(page.locator("section")).to_have_count(2)
        press("m", queue[2])
        press("k", queue[1])
        press("s", filled.review(skip=[queue[1].id]).items[1])
        page.get_by_role("button", name="Bring back what you skipped (1)").click()
        expect(focused).to_have_value(queue[0].id)
        press("j", queue[1])
        assert filled.corrections().total == 0

        route, signed = f"{url}/api/v1/review/{queue[1].id}", {"Authorization": f"Bearer {TOKEN}"}
        answers = {"accept": "no"}, {"accept": False, "editor": "Night <desk>"}, {"accept": True}
        with httpx.Client() as client:
            assert client.post(route, json=answers[2]).status_code == 401
            assert [client.post(route, json=each, headers=signed).status_code for each in answers] == [422, 201, 409]
        page.keyboard.press("y")
        expect(page.locator("main")).to_contain_text("Night <desk>")
        assert filled.corrections().total == 1

        page.goto(f"{url}/review")
        page.get_by_role("searchbox").press_sequentially("yns")
        page.locator("#doubt-1").focus()
        for key, banner in (("y", "Done · Merged"), ("u", "Undone"), ("n", "Done · Kept")):
            page.keyboard.press(key)
            expect(page.locator(".made")).to_contain_text(banner)
            expect(focused).to_have_count(1)
        assert [each.editor for each in filled.corrections()] == ["Day desk", "Day desk", "Night <desk>"]
