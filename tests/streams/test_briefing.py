import json
from datetime import date

import pytest

from newsloom import BadQueryError, Newsloom, NotFoundError
from streams.serialising import to_json
from tests.support import SAMPLE, command, of_event

pytestmark = pytest.mark.both_databases


def titles(label):
    return {each["title"] for each in of_event(label)}


def test_a_past_day_is_the_same_after_later_news_has_come(loom):
    first, *later = of_event("ferry-aground")
    loom.ingest(first)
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
