"""Watches that are edited or paused, and news that comes late or turns."""

from datetime import UTC, datetime, timedelta

import pytest
from click.testing import CliRunner
from sqlalchemy import text

from newsloom import BadQueryError, ConflictError
from newsloom.cli.watches import watch
from storage.database import Database
from streams.alerts.queries import with_or
from streams.settings import zone_named
from tests.alerting import fresh, hook

BODY = "The board of Zentrik met in Tarsk on Monday about the plan to close the Ansel heater plant and its 900 jobs."


def report(name, title, hours_ago, body=BODY):
    at = datetime.now(UTC) - timedelta(hours=hours_ago)
    return {"id": name, "title": title, "text": body, "source": name, "published_at": at.isoformat()}


def run_sql(db, statement):
    database = Database(db)
    with database.writing() as connection:
        result = connection.execute(text(statement))
        rows = result.all() if result.returns_rows else None
    database.close()
    return rows


@pytest.mark.both_databases
def test_an_edited_or_paused_watch_keeps_its_history_its_unsent_alerts_and_its_secret(loom, db, server):
    def command(*words):
        return CliRunner().invoke(watch, [*words, "--db", db], catch_exceptions=False).output

    old, new = hook(server, "/old"), hook(server, "/new")
    secret = loom.watches.add("ferry", "ferry", notify=old.url, every="day").secret
    loom.watches.add_briefing("morning", notify=old.url, watches="ferry")
    loom.ingest(fresh("ferry-aground")[0])
    command("edit", "ferry", "--rename", "news", "--query", "tram OR 地震", "--notify", new.url, "--every", "now")
    assert command("pause", "news") == "paused news\n"
    loom.ingest(fresh("quake-strikes")[0])
    assert (loom.watches.deliver().sent, loom.watches.get("news").receivers[0].waiting) == (0, 1)
    command("resume", "news")
    loom.ingest(fresh("strike-begins")[0])
    assert [each.articles[0].id for each in loom.alerts(deliver=True)] == ["sample-05", "sample-01"]
    assert (len(old.posts), len(new.posts)) == (0, 2)
    assert run_sql(db, "SELECT secret FROM watches WHERE name = 'news'") == [(secret,)]

    morning = loom.watches.edit("morning", timezone="new york", notify=new.url).watch
    assert (morning.watches, morning.timezone, morning.receivers[0].waiting) == (["news"], "America/New_York", 1)
    with pytest.raises(ConflictError):
        loom.watches.edit("news", rename="morning")
    with pytest.raises(BadQueryError, match=r"mail needs an account.*mailtos://"):
        loom.watches.edit("news", notify="ada@news.example")


@pytest.mark.parametrize("zone", ["+14:00", "-12:00"])
def test_the_days_in_a_query_are_those_of_the_watch_s_zone(loom, db, zone):
    day = datetime.now(zone_named(zone)).date() - timedelta(days=1)
    query, before = f"Zentrik since:{day} until:{day}", day - timedelta(days=1)
    times = {"before": f"{before}T23:30{zone}", "early": f"{day}T00:30{zone}", "late": f"{day}T23:30{zone}"}
    times |= {"day before": str(before), "day": str(day)}
    loom.watches.add("plant", query, on="article", timezone=zone)
    run_sql(db, "UPDATE watches SET created_at = created_at - 5 * 86400")
    loom.ingest(report(name, f"Zentrik {name}", 0, name) | {"published_at": at} for name, at in times.items())
    loom.watches.deliver()
    for alerts in (loom.alerts(), loom.watches.preview("plant").alerts):
        assert {each.articles[0].id for each in alerts} == {"early", "late", "day"}
    briefing = loom.briefing(date=day, timezone=zone, watches=["plant"])
    assert sum(each.article_count for each in briefing.new + briefing.continuing) == 3


@pytest.mark.both_databases
def test_what_comes_late_is_one_message_and_an_archive_is_none(loom, db, server):
    receiver = hook(server)
    loom.watches.add("all", "language:en", on="article", notify=receiver.url)
    run_sql(db, "UPDATE watches SET created_at = created_at - 5 * 86400")
    loom.ingest(fresh("ferry-aground", 70)[0], fresh("otters", 24 * 6)[0])
    loom.ingest(fresh("strike-begins", 60)[0], fresh("ferry-refloated")[0])
    assert loom.watches.deliver().sent == 2
    late, news = (each.json for each in receiver.posts)
    assert [each["articles"][0]["id"] for each in late["catch_up"]["alerts"]] == ["sample-01", "sample-05"]
    assert (late["catch_up"]["total"], news["kind"]) == (2, "news")


def test_a_feed_is_caught_up_even_from_before_the_watch(loom, tmp_path):
    loom.watches.add("zentrik", "Zentrik", on="article")
    items = "".join(
        f"<item><guid>{days}</guid><title>{title}</title>"
        f"<pubDate>{report('', '', 24 * days)['published_at']}</pubDate></item>"
        for days, title in ((3, "Zentrik opens a plant"), (20, "Profits fall at Zentrik"))
    )
    feed = tmp_path / "feed.xml"
    feed.write_text(f'<rss version="2.0"><channel><link>https://post.example/</link>{items}</channel></rss>')
    loom.ingest(feed)
    assert [(each.kind, each.title) for each in loom.alerts()] == [("late", "Zentrik opens a plant")]


def test_a_reversal_or_a_correction_is_sent_as_an_update(loom):
    loom.watches.add("zentrik", "Zentrik", on="story")
    for each in (
        report("a", "Zentrik will close its Ansel heater plant", 5),
        report(
            "b", "Zentrik closes Ansel heater plant", 4, "Zentrik is to close its heater plant in Ansel. 900 jobs go."
        ),
        report(
            "c", "Zentrik will not close its Ansel heater plant", 3, "Zentrik keeps the Ansel heater plant's 900 jobs."
        ),
        report(
            "d", "Zentrik will close Ansel heater plant", 2, "Some 900 jobs end at the Zentrik heater plant in Ansel."
        ),
    ):
        loom.ingest(each)
    update, first = loom.alerts()
    assert (update.kind, update.updates, update.articles[0].id) == ("update", first.id, "c")
    loom.watches.add("recall", "Corvane")
    body = "Corvane is recalling heaters over a fire risk, the safety office in Velmouth said on Tuesday."
    for title in (
        "Corvane recalls 40,000 heaters",
        "Corvane is recalling 40,000 heaters",
        "Corvane recalls 4,000 heaters",
    ):
        loom.ingest({"id": "e", "title": title, "text": body})
    assert [(each.kind, each.title[16:]) for each in loom.alerts("recall")] == [
        ("update", "4,000 heaters"),
        ("news", "40,000 heaters"),
    ]


def test_a_rewritten_item_raises_another_alert_and_deleting_it_erases_their_headlines(loom, db):
    versions = {
        "Markets live: Zentrik withdraws 9,000 kettles": "Zentrik is withdrawing 9,000 kettles that leak.",
        "Markets live: Zentrik founder charged with tax fraud": "Prosecutors accuse the owner of Zentrik of evasion.",
        "Markets live: Storm floods depot at Zentrik": "Heavy rain left a warehouse under water overnight.",
    }
    loom.watches.add("zentrik", "Zentrik")
    for title, body in [*versions.items()] * 2:
        loom.ingest({"id": "live", "title": title, "text": body})
    third, second, first = loom.alerts()
    assert [first.title, second.title, third.title] == list(versions) and "evasion" not in first.passage
    loom.delete("live")
    assert (loom.alerts().items, run_sql(db, "SELECT headline FROM alerts")) == ([], [(None,)] * 3)


def test_a_list_of_alternatives_is_offered_with_or():
    for query in ("Tesla or 特斯拉", "Tesla, 特斯拉", "Tesla，特斯拉", "Tesla, or 特斯拉,"):
        assert with_or(query) == "Tesla OR 特斯拉"
    assert not any(map(with_or, ('"deal or no deal"', "40,000 heaters", "Tesla OR 特斯拉", "Tesla motors", "or")))
