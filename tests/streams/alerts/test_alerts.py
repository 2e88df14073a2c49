"""Which arrivals raise an alert."""

import pytest
from sqlalchemy import text

from newsloom import BadQueryError, ConflictError, Newsloom, NotFoundError
from storage.database import Database
from tests.alerting import fresh
from tests.support import SAMPLE, of_event, places

FERRY = '"Marlin Star"'


def found(loom, name=None):
    """Oldest first."""
    return loom.alerts(name, deliver=True).items[::-1]


def told(loom, name=None):
    return [[article.id[-2:] for article in alert.articles] for alert in found(loom, name)]


@pytest.mark.both_databases
def test_each_grain_alerts_once_and_nothing_that_follows_raises_a_second(loom, db):
    for grain in ("story", "event", "article"):
        loom.watches.add(grain, FERRY, on=grain)
    # 49 hours apart, which is two calendar days at any time of day.
    first, *others = news = [*fresh("ferry-aground", 47), *fresh("ferry-refloated", -2), *fresh("strike-begins")]
    loom.ingest(first)
    assert told(loom) == [["01"]] * 3
    loom.ingest(others[:3])
    with Newsloom(db, event_window_days=1) as brief:  # the sample's two events are nine days apart
        brief.ingest(others[3:])
    assert told(loom, "story") == [["01", "03", "04", "26", "27"]]
    assert told(loom, "event") == [["01", "03", "04"], ["26", "27"]]
    assert told(loom, "article") == [["01"], ["03"], ["04"], ["26"], ["27"]]

    aground, refloated = found(loom, "event")
    assert (aground.title, aground.story_status, refloated.story_status) == (first["title"], "new", "continuing")
    assert aground.sources == ["Coast Radio", "Daily Digest", "Harbour Gazette", "Northwire"]
    assert [each.id for each in aground.articles[0].reposts] == ["sample-02"]
    assert "Marlin Star" in refloated.passage
    assert aground.link == f"http://127.0.0.1:8000/events/{aground.event_id}"
    assert aground.story_id == loom.article("sample-01").story_id

    ids = [each.id for each in found(loom)]
    loom.ingest(news, first | {"text": f"{first['text']} The owner apologised."})
    loom.ingest(first | {"id": "repost", "url": None, "source": "Late Post"})
    loom.undo(loom.split_event(aground.event_id, ["sample-04"]).id)
    loom.undo(loom.merge("event", [aground.event_id, refloated.event_id]).id)
    before = places(loom)
    with Newsloom(db, event_breadth=-10) as narrow:
        narrow.recluster(all=True, force=True)
    assert places(loom) != before
    loom.delete("sample-01")
    assert [each.id for each in found(loom)] == ids
    assert len(set(ids)) == 8


@pytest.mark.both_databases
def test_an_event_that_was_split_off_has_been_told_of(loom):
    loom.watches.add("ferry", FERRY)
    first, _, second, third = fresh("ferry-aground")
    loom.ingest(first, second)
    loom.split_event(loom.article(first["id"]).event_id, [second["id"]])
    loom.ingest(second | {"id": "copy", "url": None}, third)
    assert len(found(loom)) == 1


@pytest.mark.both_databases
def test_a_watch_starts_with_the_next_arrival_and_shows_last_week(loom):
    earlier = [*fresh("ferry-inquiry", 24 * 9), *fresh("ferry-aground", 30)]
    loom.ingest(earlier)
    added = loom.watches.add("ferry", FERRY)
    assert [(each.title, each.article_count) for each in added.alerts] == [(earlier[2]["title"], 4)]
    assert (added.total, added.secret) == (1, None)
    revised = earlier[4] | {"text": f"{earlier[4]['text']} Nobody drowned."}
    loom.ingest(revised, earlier[2] | {"id": "repost", "url": None})
    loom.split_event(loom.article("sample-04").event_id, ["sample-04"])
    assert found(loom) == []
    loom.ingest(fresh("ferry-refloated"))
    assert told(loom) == [["26", "27"]]


def test_an_archive_raises_nothing_but_an_undated_article_does(loom):
    loom.watches.add("all", "language:en OR language:zh", on="article")
    loom.ingest(SAMPLE[10:], fresh("ferry-aground", 49))
    assert found(loom) == []
    loom.ingest(fresh("quake-strikes", 47)[0], of_event("strike-begins")[0] | {"published_at": None})
    assert sorted(told(loom)) == [["05"], ["08"]]


@pytest.mark.both_databases
def test_fields_chinese_and_exclusions(loom):
    queries = {
        "quake": "青岚 地震 -直击",
        "reposter": 'source:"Daily Digest" ferry',
        "place": "entity:Velmouth OR 维尔茅斯",
        "none": "ferry NOT title:ferry NOT fog",
    }
    for name, query in queries.items():
        loom.watches.add(name, query)
    loom.ingest(fresh("quake-strikes"), fresh("ferry-aground"), fresh("strike-begins"))
    assert [told(loom, name) for name in queries] == [[["08", "10"]], [["02"]], [["05", "06"]], []]
    assert [each.language for each in loom.watches.list()] == ["en", "en", "zh", "en"]


def test_a_teaser_that_is_completed_may_match_and_a_digest_is_no_event(loom):
    loom.watches.add("owner", "Tidewell")
    loom.watches.add("every", "Tidewell", on="article")
    whole = fresh("ferry-aground")[0]
    loom.ingest(whole | {"text": whole["text"][:200]})
    assert found(loom) == []
    digest = {"id": "digest", "title": "Morning briefing: Tidewell Lines, trams and a mosaic", "text": "Today's news."}
    loom.ingest(whole, digest)
    assert (told(loom, "owner"), sorted(told(loom, "every"))) == ([["01"]], [["01"], ["st"]])


@pytest.mark.both_databases
def test_alerts_are_paged_rebuilt_with_their_ids_and_deleted_with_their_articles(loom, db):
    for name in "ab":
        loom.watches.add(name, "ferry OR tram", on="article")
    loom.ingest(fresh("ferry-aground"), fresh("strike-begins"))
    every = [each.id for each in loom.alerts(deliver=True)]
    page = loom.alerts(limit=3)
    assert [each.id for each in (*page, *loom.alerts(cursor=page.next))] == every

    database = Database(db)
    with database.writing() as connection:
        for table in ("alerts", "alert_articles"):
            connection.execute(text(f"DELETE FROM {table}"))
        connection.execute(text("UPDATE counters SET value = 0 WHERE name IN ('consumed:alerts', 'consumed:entities')"))
    database.close()
    loom.watches.add("named", "entity:Velmouth")  # which has to wait for entities
    loom.ingest(fresh("otters"))
    assert [each.id for each in loom.alerts(deliver=True)] == every

    loom.delete("sample-03")
    assert len(found(loom)) == len(every) - 2
    assert loom.watches.remove("a").name == "a"
    assert {each.watch for each in found(loom)} == {"b"}


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ({"query": "(ferry"}, "never closed"),
        ({"name": " "}, "the name"),
        ({"name": "a\nb"}, "the name"),
        ({"on": "day"}, "on must be"),
        ({"every": "week"}, "every must be"),
        ({"hour": 24}, "hour must be"),
        ({"timezone": "Mars/Olympus"}, "timezone must be"),
        ({"notify": "hunter2"}, "not an address"),
        ({"notify": "http://user:hunter2@/"}, "address 1"),
        ({"notify": "nosuch://hunter2"}, "does not know"),
        ({"notify": "https://hooks.slack.com/services/T/B/hunter2"}, "write slack://"),
        ({"secret": "whsec_hunter2!"}, "base64"),
    ],
)
def test_a_wrong_watch_is_refused_with_its_cause(asked, words):
    with Newsloom("news.db") as loom, pytest.raises(BadQueryError, match=words) as caught:
        loom.watches.add(**{"name": "ferry", "query": "ferry"} | asked)
    assert "hunter2" not in str(caught.value)


@pytest.mark.both_databases
def test_names_are_unique_and_a_briefing_keeps_its_watches(loom, server):
    loom.watches.add("ferry", "ferry")
    loom.watches.add_briefing("morning", notify=server.url, watches="ferry")
    with pytest.raises(ConflictError, match="already"):
        loom.watches.add("ferry", "tram")
    with pytest.raises(ConflictError, match="morning"):
        loom.watches.remove("ferry")
    with pytest.raises(NotFoundError, match="tram"):
        loom.watches.add_briefing("other", notify=server.url, watches="tram")
    assert [(each.name, each.on) for each in loom.watches.list()] == [("ferry", "event"), ("morning", "briefing")]
