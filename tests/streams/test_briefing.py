import json
from datetime import date

import pytest

from newsloom import BadQueryError, Newsloom, NotFoundError
from newsloom.render.briefings import briefing_as
from streams.serialising import to_json
from tests.support import SAMPLE, command, of_event

pytestmark = pytest.mark.both_databases


def titles(label):
    return {each["title"] for each in of_event(label)}


def test_a_past_day_is_the_same_after_later_news_has_come(loom):
    first, *later = of_event("ferry-aground")
    loom.ingest(first | {"published_at": "2025-03-03T20:00:00Z"})
    then = loom.briefing("2025-03-03")
    loom.ingest((each | {"published_at": "2025-03-04T01:00:00Z"} for each in later), SAMPLE[4:])
    loom.rename("story", then.new[0].id, "The Marlin Star inquiry")
    assert loom.briefing(date(2025, 3, 3)) == then
    assert (then.new[0].title, then.new[0].sources, then.continuing) == (first["title"], ["Coast Radio"], [])

    (further,) = loom.briefing("2025-03-04").continuing
    assert (further.earlier_articles, further.events[0].is_new) == (1, False)
    assert further.sources == ["Harbour Gazette", "Northwire"]  # and not the outlet that reposted yesterday's report


def test_new_and_continuing_stories_by_zone_and_by_watch(loom):
    loom.ingest(SAMPLE, {"title": "Morning briefing: a ferry, trams and a mosaic", "published_at": "2025-03-12T06:00Z"})
    day = loom.briefing("2025-03-12")
    (ferry,) = day.continuing
    assert (day.new, ferry.earlier_articles, ferry.article_count, ferry.first_at.day) == ([], 4, 2, 3)
    assert ferry.title in titles("ferry-refloated") and ferry.events[0].is_new and ferry.events[0].summary
    assert not any(title in to_json(day) for title in titles("ferry-aground"))
    assert loom.briefing("2025-03-12", timezone="Asia/Shanghai").continuing == []
    assert loom.briefing("2025-03-13", timezone="Asia/Shanghai").continuing == [ferry]
    assert loom.briefing().date == "2025-03-30"

    cut = loom.briefing("2025-03-29", limit=1, timezone="UTC")
    assert (cut.new_count, cut.continuing_count) == (1, 1)
    loom.watches.add("地震", "地震")
    loom.watches.add("comets", "comet")
    watched = loom.briefing("2025-03-29", watches="地震")
    assert watched.new == [] and watched.continuing[0].title in titles("quake-rebuild")
    assert loom.briefing("2025-03-29", watches=["地震", "comets"]).new == cut.new
    with pytest.raises(NotFoundError):
        loom.briefing(watches="trams")
    for wrong in ({"date": "yesterday"}, {"date": "0001-01-01"}, {"timezone": "Mars"}):
        with pytest.raises(BadQueryError):
            loom.briefing(**wrong)


def test_as_markdown_html_and_json(narrow):
    hostile = {
        "title": "<b>Otters</b> [back](x)",
        "source": "*Wend*",
        "url": "javascript:1",
        "published_at": "2025-03-04",
    }
    with Newsloom() as loom:
        loom.ingest(of_event("strike-begins"), hostile)
    markdown = command("briefing", "--date", "2025-03-04")
    assert markdown.startswith("# Briefing for 2025-03-04\n") and "## New stories" in markdown
    assert "Sources: [Northwire](https://news.example/06) · [Daily Digest](https://news.example/07)" in markdown
    assert r"\<b\>Otters\</b\> \[back\](x)" in markdown and "Sources: \\*Wend\\*\n" in markdown
    html = command("briefing", "--format", "html", "--language", "zh")
    assert "<title>2025-03-04 简报</title>" in html and "&lt;b&gt;Otters" in html and "javascript" not in html
    assert "Not shown: 2 stories." in command("briefing", "--limit", 1)
    assert len(json.loads(command("briefing", "--json"))["new"]) == 3
    assert "No news on this day." in command("briefing", "--date", "2025-03-05")


def dated(label, *times):
    return [each | {"published_at": at} for each, at in zip(of_event(label), times, strict=False)]


def test_a_stray_article_leaves_an_event_new(loom):
    loom.ingest(dated("ferry-aground", "2025-03-02T06:00Z", *(f"2025-03-03T1{hour}:00Z" for hour in range(3))))
    (story,) = loom.briefing("2025-03-03").new
    assert (story.events[0].is_new, story.earlier_articles, story.first_at.day) == (True, 0, 3)


def test_a_date_without_a_time_is_that_day_in_every_zone(loom):
    loom.ingest(dated("ferry-aground", "2025-03-03"), dated("strike-begins", "2025-03-04T00:00Z"))
    for zone, count in (("America/New_York", 2), ("Asia/Shanghai", 1)):
        day = loom.briefing("2025-03-03", timezone=zone)
        assert (day.new_count, day.continuing_count) == (count, 0)
        assert loom.briefing("2025-03-02", timezone=zone).new == []
    loom.ingest(dated("quake-strikes", "2025-03-09"))
    assert loom.briefing(timezone="America/New_York").date == "2025-03-09"


def test_a_revision_is_news_of_its_own_day_and_is_marked_in_the_earlier_briefing(loom):
    (first,) = dated("ferry-aground", "2025-03-03T10:00Z")
    loom.ingest(first)
    loom.ingest(first | {"title": "Two dead after ferry runs aground", "updated_at": "2025-03-04T09:00Z"})
    (story,) = loom.briefing().continuing
    assert (story.title, story.events[0].revised_at.day) == ("Two dead after ferry runs aground", 4)
    assert "revised on 2025-03-04" in briefing_as("markdown", loom.briefing("2025-03-03"), "en")
    report = loom.report("ferry", until="2025-03-03")
    assert (report.gist, report.developments[0].revised_at.day) == ([], 4)


def test_languages_are_chosen_folded_and_given_their_turns(loom):
    at = ["2025-03-03T10:00Z"] * 4
    unsourced = [each | {"source": None, "url": None} for each in dated("quake-strikes", *at)]
    loom.ingest(dated("ferry-aground", *at), dated("strike-begins", *at), unsourced)
    assert [each.language for each in loom.briefing(limit=2).new] == ["en", "zh"]
    (quake,), (ferry, _) = (loom.briefing(languages=code).new for code in ("zh", "en"))
    loom.link(ferry.id, quake.id)
    folded = loom.briefing(languages="zh,en")
    assert folded.new_count == 2 and {each.id: each.linked_stories for each in folded.new}[quake.id] == {ferry.id: "en"}
    assert loom.report(story=ferry.id).languages.keys() == {"en", "zh"}
    daily = loom.watches.add_briefing("daily", notify="https://hook.example/", languages="zh").watch
    assert (daily.languages, daily.query) == (["zh"], "")
