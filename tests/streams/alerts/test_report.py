"""Reports, from Python, the command line and HTTP, and as they are sent."""

import json

import pytest
from fastapi.testclient import TestClient

from newsloom import BadQueryError, Newsloom, NotFoundError
from newsloom.render.reports import report_as, words_in
from newsloom.web.app import create_app
from streams.serialising import to_json
from streams.settings import Settings
from tests.alerting import fresh, hook, html_of
from tests.support import command, of_event


def fire(number, day, dead, **more):
    return {
        "id": f"fire-{number}",
        "title": f"Wendport cannery fire kills {dead}",
        "text": f"A fire at the Wendport cannery has killed {dead} people, the harbour brigade said. " * (number + 1),
        "published_at": f"2025-05-0{day}T1{number}:00:00Z",
        "source": f"Outlet {number}",
        "url": f"https://outlet{number}.example/fire",
    } | more


def one_story(loom, records):
    loom.ingest(records)
    ids = sorted({loom.article(each["id"]).story_id for each in records})
    for other in ids[1:]:
        loom.merge("story", [ids[0], other])
    return loom.article(records[0]["id"]).story_id


def test_a_gist_goes_beyond_the_first_event(db):
    news = {
        "Fire guts Wendport cannery": "Fire gutted the Wendport cannery in Harbour Road overnight.",
        "Owner held over Wendport arson": "Police held the owner of the Wendport cannery for arson over the fire.",
        "Insurer refuses to pay for cannery": "",
    }
    records = [fire(at, 1 + 3 * at, 0, title=title, text=text) for at, (title, text) in enumerate(news.items())]
    with Newsloom(db, event_breadth=-10) as loom:
        report = loom.report(story=one_story(loom, records))
        assert [each.text for each in report.gist] == [text or title for title, text in news.items()]


@pytest.mark.both_databases
def test_what_is_new_is_set_apart_and_nothing_later_shows(filled):
    story = filled.article(of_event("ferry-aground")[0]["id"]).story_id
    report = filled.report(story=story, since="2025-03-10", until="2025-03-13")
    assert [(each.is_new, each.first_at.day) for each in report.developments] == [(False, 3), (True, 12)]
    assert report.gist and {each.article.id for each in report.gist} <= {e["id"] for e in of_event("ferry-refloated")}
    assert (report.article_count, report.languages) == (2, {"en": 2})
    assert report.first_source == of_event("ferry-refloated")[0]["source"]
    both = filled.report("ferry OR 地震")
    assert both.languages.keys() == {"en", "zh"} and len(both.gist) == 5
    assert filled.report("ferry OR 地震", languages="zh").languages.keys() == {"zh"}
    assert "No news in this time." in report_as("markdown", filled.report("ferry", since="2031-01-01"), "en")
    for wrong in ({}, {"query": "a", "story": 1}, {"query": "a", "since": "2025-02-02", "until": "2025-02-01"}):
        with pytest.raises(BadQueryError):
            filled.report(**wrong)
    with pytest.raises(NotFoundError):
        filled.report(story=10**9)


def test_figures_start_at_the_last_value_before_the_span(loom):
    story = one_story(loom, [fire(0, 1, 2), fire(1, 1, 3), fire(2, 2, 5), fire(3, 2, 3)])
    (dead,) = loom.report(story=story).figures
    assert [(row.value, row.article.source, row.at.hour) for row in dead.rows] == [
        (2, "Outlet 0", 10),
        (3, "Outlet 1", 11),
        (5, "Outlet 2", 12),
    ]
    assert [row.value for row in loom.report("cannery", since="2025-05-02").figures[0].rows] == [3, 5]
    assert "### Dead: 2 → 3\n" in report_as("markdown", loom.report(story=story, until="2025-05-01"), "en")


def test_long_headlines_still_fit_the_page(loom):
    letters = "bcdfghjklmnp"
    titles = (" ".join(["Otters", *(f"{a}{b}{c}" for b in letters for c in "aeio")]) for a in letters)
    loom.ingest(
        {"title": title, "language": "en", "published_at": f"2025-05-{at + 1:02}"} for at, title in enumerate(titles)
    )
    report = loom.report("otters")
    assert 4 < len(report.developments) < 10 and words_in(report_as("markdown", report, "en")) <= 600


def test_what_is_sent_links_to_the_publishers(server, smtp):
    receiver = hook(server)
    with Newsloom() as loom:
        loom.watches.add("ferry", "ferry", notify=[smtp.url, receiver.url])
        loom.ingest(records := fresh("ferry-aground"))
        loom.watches.deliver()
    for asked in (("report", "ferry"), ("briefing",)):
        assert "127.0.0.1" not in command(*asked, "--notify", smtp.url, "--notify", receiver.url)
    sent = [*map(html_of, smtp.mails), *(to_json(post.json) for post in receiver.posts)]
    assert len(sent) >= 6 and not any("127.0.0.1" in each for each in sent)
    assert all(any(record["url"] in each for record in records) for each in sent)
    assert receiver.posts[-2].json["report"] == json.loads(command("report", "ferry", "--json"))
    assert "https://desk.example/stories/" in command("briefing", "--base-url", "https://desk.example")


def test_over_http_and_on_the_page(filled, db):
    filled.ingest({"title": "<b>Otters</b> return", "url": "javascript:1", "source": "<i>"})
    client = TestClient(create_app(filled, Settings.load(db=db)), "http://127.0.0.1")
    with client:
        assert client.get("/api/v1/report?q=ferry").json() == json.loads(to_json(filled.report("ferry")))
        for path, name in (
            ("report?q=the ferry&format=markdown", 'filename="report-the-ferry.md"'),
            ("report?q=地震&format=html&languages=zh&languages=en", "filename*=UTF-8''report-%E5%9C%B0%E9%9C%87.html"),
            ("briefing?date=2025-03-03&format=markdown", 'filename="briefing-2025-03-03.md"'),
        ):
            assert client.get(f"/api/v1/{path}").headers["content-disposition"].endswith(name)
        page = client.get("/report?q=otters").text
        assert "&lt;b&gt;Otters" in page and "javascript:" not in page and "<i>" not in page
        asked = ("/report", "/report?q=ferry&since=soon", "/api/v1/report", "/report?story=999999")
        assert [client.get(each).status_code for each in asked] == [200, 422, 422, 404]
