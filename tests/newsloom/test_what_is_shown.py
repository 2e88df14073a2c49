"""Dates, first reports, sections, titles and troubles say no more than is known."""

import time

import pytest

from newsloom import ConflictError, Newsloom
from newsloom.render.timelines import timeline_markdown
from streams.settings import zone_named
from tests.support import SAMPLE, command, of_event

pytestmark = pytest.mark.both_databases

FIRST, _, SECOND, THIRD = of_event("ferry-aground")


@pytest.mark.parametrize(
    ("times", "source"),
    [
        (("2025-03-03T07:00Z", "2025-03-03T08:00Z"), FIRST["source"]),
        (("2025-03-03", "2025-03-04"), FIRST["source"]),
        (("2025-03-03", "2025-03-03"), None),
        (("2025-03-03", "2025-03-03T08:00Z"), None),
        ((None, None), None),
    ],
)
def test_no_outlet_is_first_on_a_tie(times, source):
    with Newsloom() as loom:
        loom.ingest(each | {"published_at": at} for each, at in zip((FIRST, SECOND), times, strict=True))
        assert loom.event(1).article_count == 2
        assert loom.event(1).first_source == loom.coverage(1).first_source == source


@pytest.mark.parametrize("zone", ["UTC", "Asia/Shanghai", "America/New_York"])
def test_a_date_alone_gets_no_time(zone):
    with Newsloom(timezone=zone) as loom:
        loom.ingest(FIRST | {"published_at": "2025-03-03"})
        assert "## 2025-03-03: " in timeline_markdown(loom.timeline(1), zone_named(zone))


@pytest.mark.usefixtures("narrow")
def test_a_day_in_a_zone(loom):
    times = ["2025-03-02T17:00Z", "2025-03-03T17:00Z", "2025-03-03"]
    loom.ingest(
        {"id": at, "title": f"{word} report", "published_at": at}
        for at, word in zip(times, ("Ash", "Elm", "Oak"), strict=True)
    )

    def found(zone):
        asked = {"since": "2025-03-03", "until": "2025-03-03", "timezone": zone}
        titles = sorted(story.title[:3] for story in loom.stories(**asked))
        assert titles == sorted(hit.title[:3] for hit in loom.articles("report", **asked))
        assert loom.stories(total=True, limit=1, **asked).total == len(titles)
        return titles

    assert [found(zone) for zone in (None, "Asia/Shanghai", "-08:00")] == [
        ["Elm", "Oak"],
        ["Ash", "Oak"],
        ["Elm", "Oak"],
    ]


def test_with_a_zone_a_story_needs_news_on_the_day(loom):
    loom.ingest(of_event("ferry-aground"), of_event("ferry-refloated"))
    quiet = {"since": "2025-03-08", "until": "2025-03-08"}
    assert [len(loom.stories(**quiet, timezone=zone).items) for zone in (None, "UTC")] == [1, 0]


def test_a_section_takes_most_of_a_story(db):
    with Newsloom(db, section_confidence=1) as loom:
        for each, section, expected in ((FIRST, None, None), (SECOND, "Science", None), (THIRD, "Science", "science")):
            loom.ingest(each | {"section": section})
            assert loom.story(1).section == loom.event(1).section == expected
        assert [len(loom.stories(section=name).items) for name in ("science", "technology", "sport")] == [1, 0, 0]


def test_a_list_has_a_plain_title_and_the_latest_development(loom):
    loom.ingest(FIRST | {"title": f"{FIRST['title']}! What now? - Coast Herald"})
    assert loom.story(1).title == f"{FIRST['title']}! What now?"
    loom.ingest(SECOND, of_event("ferry-refloated"))
    (story,) = loom.stories()
    events = loom.timeline(1).events
    assert events[0].title == SECOND["title"]
    assert "?" not in story.title
    assert (story.latest_development.event_id, story.latest_development.title) == (events[1].id, events[1].title)
    assert loom.timeline(1, order="newest").events == events[::-1]


def test_troubles_come_first(loom, db, monkeypatch):
    with Newsloom(db, event_breadth=-10, story_breadth=-10) as narrow:
        narrow.ingest(SAMPLE)
    assert loom.status().troubles == []
    with Newsloom(db, max_moved_share=0) as careful, pytest.raises(ConflictError):
        careful.recluster(all=True)
    loom.feeds.add("http://127.0.0.1:9/feed")
    later = time.time() + 2 * 86_400
    monkeypatch.setattr(time, "time", lambda: later)
    assert [each.kind for each in loom.status().troubles] == ["run_stopped", "night_missed", "feed_failing"]
    shown = command("status", "--db", db)
    assert shown.startswith("The last re-clustering stopped and changed nothing")
    assert "would have" in shown
    loom.recluster(all=True, force=True)
    assert [each.kind for each in loom.status().troubles] == ["feed_failing"]


@pytest.mark.parametrize(
    ("written", "shown"), [("2025-03-04T00:00:00Z", "2025-03-04 00:00"), ("2025-03-04", "2025-03-04  ")]
)
def test_the_terminal_tells_midnight_from_a_date_alone(loom, db, written, shown):
    loom.ingest(SAMPLE[0] | {"title": "Zeppelin lands", "published_at": written})
    assert shown in command("articles", "zeppelin", "--db", db)
    assert shown in command("timeline", 1, "--db", db)
