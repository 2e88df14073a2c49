"""Which items are one article: in one feed, from poll to poll, and through Kafka. Everything here is fictional."""

import lzma
import threading
from contextlib import closing
from html import escape
from pathlib import Path

import pytest
from sqlalchemy import func, select, update

from newsloom import Newsloom
from storage import schema
from storage.database import Database
from streams.ingest import triage
from streams.ingest.commit import commit
from streams.ingest.identity import identified
from streams.ingest.traits import Traits
from streams.kafka import messages
from streams.kafka.brokers import Topics
from streams.sources.records import Reading, fingerprint, read_message
from streams.sources.source import Source
from streams.transaction import Writer
from tests.invariants import check
from tests.web_server import web_server

SITE = "https://coast.example"
NEWS = [
    ("Crane falls on Averly quay", "A crane toppled onto the north quay in high winds, crushing two empty lorries."),
    ("Kelsworth library to open on Sundays", "Volunteers will staff the reading room from April, the council said."),
    ("云溪县茶叶减产三成", "受倒春寒影响，云溪县今年春茶产量预计下降三成，收购价格明显上涨。"),
]
FORECASTS = [
    f"The forecast for the coast and the hills is {sky}, with a moderate westerly wind and highs of {high} degrees."
    for sky, high in (("sunny spells", 14), ("heavy rain", 9), ("thick fog", 6))
]
TAGS = {"title": "title", "text": "description", "link": "link", "guid": "guid", "date": "pubDate"}


def item(number, **changes):
    title, text = NEWS[number]
    return {
        "title": title,
        "text": text,
        "link": f"{SITE}/news/{number}",
        "date": f"2025-03-11T0{number}:10Z",
    } | changes


def feed(items, site=SITE):
    body = "".join(
        "<item>" + "".join(f"<{TAGS[n]}>{escape(value)}</{TAGS[n]}>" for n, value in each.items() if value) + "</item>"
        for each in items
    )
    Path("feed.xml").write_text(f"<rss><channel><title>Coast</title><link>{site}</link>{body}</channel></rss>")
    return "feed.xml"


def counts(report):
    assert not report.refused
    return report.new, report.repeated, report.updated


def texts(loom):
    return sorted(each["text"] for each in loom.export())


def three(**fields):
    return [
        item(n, **{name: value and value.format(n=n, w="abc"[n]) for name, value in fields.items()}) for n in range(3)
    ]


DIFFERENT = {
    "one guid": three(guid="g"),
    "one guid that is a URL": three(guid=f"{SITE}/feed"),
    "anchors": three(guid=SITE + "/live#{w}", link=SITE + "/live#{w}"),
    "anchors in the guid alone": three(guid=SITE + "/live#{w}", link=f"{SITE}/live"),
    "anchors in the link alone": three(link=SITE + "/live#{w}"),
    "one link": three(link=f"{SITE}/latest"),
    "one link and title": three(link=f"{SITE}/daily-news-bulletin", title="Bulletin", date="2025-03-1{n}"),
    "one link and no title": three(link=f"{SITE}/micro", title=None),
    "one link and nothing else": three(link=f"{SITE}/micro", title=None, date=None),
    "forecasts": [
        item(0, title="Weather", text=text, link=f"{SITE}/weather", date=f"2025-03-1{n}")
        for n, text in enumerate(FORECASTS)
    ],
    "forecasts whose guid is the link": [
        item(0, title="Weather", text=text, link=f"{SITE}/weather", guid=f"{SITE}/weather", date=f"2025-03-1{n}")
        for n, text in enumerate(FORECASTS)
    ],
    "hourly forecasts": [
        item(n, title="Weather", text=text, link=f"{SITE}/weather") for n, text in enumerate(FORECASTS)
    ],
    "forecasts with one guid": [item(n, title="Weather", text=text, guid="g") for n, text in enumerate(FORECASTS)],
    "notices numbered in the query": [
        item(0, title="Notice", text="Road closed.", link=f"{SITE}/v2/item?id={n}") for n in range(3)
    ],
    "forecasts with guids": [
        item(0, title="Weather", text=text, guid=f"w{n}", date=f"2025-03-1{n}") for n, text in enumerate(FORECASTS)
    ],
}
POLLS = {"at once": [(0, 3)], "one by one": [(0, 1), (1, 2), (2, 3)], "sliding": [(0, 1), (0, 2), (1, 3), (2, 3)]}


@pytest.fixture
def quick():
    """SQLite alone."""
    with Newsloom() as loom:
        yield loom


@pytest.mark.parametrize("kind", DIFFERENT)
@pytest.mark.slow
def test_different_items_are_all_kept_however_they_come(quick, kind):
    items = DIFFERENT[kind]
    for name, polls in POLLS.items():
        reports = [counts(quick.ingest(feed(items[start:end]), namespace=name)) for start, end in polls]
        new, _, updated = map(sum, zip(*reports, strict=True))
        assert (new, updated) == (3, 0), name
        assert counts(quick.ingest(feed(items[::-1]), namespace=name)) == (0, 3, 0), name
    assert texts(quick) == sorted(each["text"] for each in items * len(POLLS))


def test_items_that_share_everything_but_their_words(loom, db):
    items = three(guid="g", link=f"{SITE}/latest", title="News", date="2025-03-11")
    assert counts(loom.ingest(feed(items[:1]))) == (1, 0, 0)
    assert counts(loom.ingest(feed(items))) == (2, 1, 0)
    assert counts(loom.ingest(feed(items[1:2]))) == (0, 1, 0)
    assert counts(loom.ingest(list(loom.export()))) == (0, 3, 0)
    assert not any("newsloom.feed" in each for each in loom.export())
    check(db)


CHANGING = {
    "counter": lambda poll: three(guid=SITE + "/news/{n}#" + str(poll)),
    "random": lambda poll: three(guid="{w}" + str(poll)),
    "position": lambda poll: [item(n, guid=str((n + poll) % 3)) for n in range(3)],
    "and no date": lambda poll: three(guid="{w}" + str(poll), date=None),
    "and no link": lambda poll: three(guid="{w}" + str(poll), link=None),
    "and the date": lambda poll: three(guid="{w}" + str(poll), date=f"2025-03-1{poll}"),
    "session": lambda poll: three(link=SITE + "/news/{n}?z=" + str(poll)),
    "or none": lambda poll: three(guid="{w}" if poll % 2 else None),
}


@pytest.mark.parametrize("kind", CHANGING)
def test_an_id_that_changes_at_each_poll_adds_nothing(quick, kind):
    found = [counts(quick.ingest(feed(CHANGING[kind](poll)))) for poll in range(3)]
    assert found == [(3, 0, 0), (0, 3, 0), (0, 3, 0)]


@pytest.mark.both_databases
def test_an_edit_under_a_new_guid_is_an_update_and_a_deleted_article_stays_deleted(loom, db):
    loom.ingest(feed([item(0, guid="a"), item(1, guid="b")]))
    loom.delete("b", namespace="coast.example")
    edited = item(0, guid="c", title="Crane falls on Averly quay, nobody hurt")
    assert counts(loom.ingest(feed([edited, item(1, guid="d")]))) == (0, 1, 1)
    assert counts(loom.ingest(feed([item(0, guid="e")]))) == (0, 1, 0)
    assert [(each["id"], each["title"]) for each in loom.export()] == [("a", edited["title"])]
    check(db)


@pytest.mark.parametrize("guid", ["live{n}", SITE + "/news/{n}", SITE + "/live#{w}"])
def test_live_items_rewritten_under_their_guids_are_updates(quick, guid):
    first = three(guid=guid)
    quick.ingest(feed(first))
    later = [
        each | {"title": f"Now: {sky}", "text": sky, "date": "2025-03-12"}
        for each, sky in zip(first, FORECASTS, strict=True)
    ]
    assert counts(quick.ingest(feed(later))) == (0, 0, 3)
    assert texts(quick) == sorted(FORECASTS)


def test_a_rewritten_item_may_change_its_slug_or_its_guid_and_date(quick):
    quick.ingest(feed([item(0, guid="48213", link=f"{SITE}/48213-crane"), item(2, guid="a")]))
    moved = item(1, guid="48213", link=f"{SITE}/48213-library", date="2025-03-13")
    longer = item(2, guid="b", text=f"{NEWS[2][1]}县政府将发放补贴。", date="2025-03-11T09:00Z")
    assert counts(quick.ingest(feed([moved, longer]))) == (0, 0, 2)


def test_an_edit_is_an_update_without_a_guid_too(quick):
    quick.ingest(feed([item(0)]))
    edited = item(0, title="Lorries crushed by crane", date="2025-03-13")
    assert counts(quick.ingest(feed([edited, item(0)]))) == (0, 1, 1)


def test_share_links_make_no_other_article_but_another_page_or_outlet_does(quick):
    def at(*urls):
        return counts(quick.ingest([item(2, link=url) for url in urls]))

    page = "https://mp.lan.example/s?biz=Q&mid=1"
    assert at(page, f"{page}&mpshare=1&sharer_shareinfo=0e#rd") == (1, 1, 0)
    assert at(f"{page}&mpshare=2&sharer_shareinfo=ff", f"{page}&unheard_of=1") == (0, 2, 0)
    assert at(f"{page}&lang=zh", f"{page}&font=2") == (0, 2, 0)
    assert at(f"{SITE}/a/71?s=20&t=x", "https://m.coast.example/a/71?s=46&t=y") == (1, 1, 0)
    assert at(page.replace("mid=1", "mid=2"), "https://other.example/a/71") == (2, 0, 0)


def test_kafkas_messages_carry_all_that_the_rule_needs(db, models):
    def through_kafka(items):
        batch = []
        for article in Source([feed(items)]):
            sent = messages.article_message(Topics.named("t"), article)
            received = read_message(sent.value, "t", Reading(dict(sent.headers).get("namespace", b"").decode()))
            batch.append(
                messages.read_profiled(
                    messages.profiled_message(Topics.named("t"), models.prepare(received)).value, models.prepare
                )
            )
        return counts(commit(writer, batch, [], collisions="replace"))

    with closing(Database(db)) as database:
        database.prepare()
        writer = Writer(database, models)
        assert [through_kafka([each]) for each in three(guid="g")] == [(1, 0, 0)] * 3
        assert through_kafka(three(guid="new {n}")) == (0, 3, 0)


def test_under_watch_colliding_ids_are_refused_and_the_rest_taken(quick):
    quick.ingest(item(n, id=n) for n in range(3))
    stop = threading.Event()
    stop.set()
    report = quick.ingest([{"id": n, "text": text} for n, text in enumerate([*FORECASTS, "Gales tonight"])], watch=stop)
    assert (report.new, report.refused, "--namespace" in report.refusals[0].reason) == (1, 3, True)


@pytest.mark.parametrize("guid", [f"{SITE}/news/0", "tag:coast.example,2025:0", None])
@pytest.mark.parametrize("sites", [(SITE, "https://hills.example"), ("https://hills.example", SITE)])
def test_a_feed_updates_only_its_own_sites_articles(quick, guid, sites):
    first, second = item(0, guid=guid), item(0, guid=guid, text=NEWS[1][1])
    assert counts(quick.ingest(feed([first], sites[0]))) == (1, 0, 0)
    assert counts(quick.ingest(feed([first | {"date": "2025-03-12"}], sites[1]))) == (0, 1, 0)
    assert counts(quick.ingest(feed([second], sites[1]))) == (1, 0, 0)
    edits = [each | {"text": f"{each['text']} More soon."} for each in (first, second)]
    for edit, site in zip(edits, sites, strict=True):
        assert counts(quick.ingest(feed([edit], site.replace("//", "//www.")))) == (0, 0, 1)
    assert texts(quick) == sorted(each["text"] for each in edits)


def test_a_feed_cannot_claim_the_site_of_another_host_or_the_users_own_record(quick):
    def served(host, text, site="coast.example"):
        facts = {"site": site, "host": host}
        return counts(quick.ingest(item(0, id="tag:0", text=text) | {"newsloom.feed": facts}))

    quick.ingest(item(0, id="tag:0"))
    assert served("hills.example", FORECASTS[0]) == (1, 0, 0)
    assert served("feeds.coast.example", NEWS[1][1]) == (0, 0, 1)
    assert served("moor.example", NEWS[2][1], site="example") == (1, 0, 0)
    assert texts(quick) == sorted([FORECASTS[0], NEWS[1][1], NEWS[2][1]])


def test_a_fetched_feed_that_claims_another_site_overwrites_nothing(quick):
    quick.ingest(feed([item(0, guid="tag:0")]))
    with web_server() as server:
        server.routes["/rss"] = Path(feed([item(0, guid="tag:0", text=FORECASTS[0])])).read_text()
        assert counts(quick.ingest(f"{server.url}/rss")) == (1, 0, 0)
    assert texts(quick) == sorted([NEWS[0][1], FORECASTS[0]])


@pytest.mark.parametrize("kind", ["forecasts", "forecasts whose guid is the link", "forecasts with one guid"])
def test_the_editions_after_a_deleted_one_are_stored(quick, kind):
    first, *later = DIFFERENT[kind]
    quick.ingest(feed([first]))
    (stored,) = quick.export()
    quick.delete(stored["id"], namespace=stored.get("id_namespace", ""))
    assert [counts(quick.ingest(feed([each]))) for each in later] == [(1, 0, 0)] * 2
    assert quick.ingest(feed([first | {"text": f"{first['text']} Gales."}])).refused == 1
    assert texts(quick) == sorted(FORECASTS[1:])


def test_a_tombstone_with_no_traits_lets_only_later_editions_through(loom, db):
    first, second, _ = DIFFERENT["forecasts"]
    loom.ingest(feed([first]))
    loom.delete(next(iter(loom.export()))["id"])
    with closing(Database(db)) as database, database.writing() as connection:
        connection.execute(
            update(schema.tombstones).values(page=None, wording=None, traits=None, deleted_at=1741600000)
        )
    assert loom.ingest(feed([first | {"text": "Gales."}])).refused == 1
    assert counts(loom.ingest(feed([second]))) == (1, 0, 0)


@pytest.mark.both_databases
def test_what_would_have_updated_a_deleted_item_is_refused(loom, db):
    loom.ingest(feed(three(guid="{w}")))
    for guid in "abc":
        loom.delete(guid, namespace="coast.example")
    longer = [each | {"text": f"{each['text']} Updated"} for each in three(guid="new {w}")]
    report = loom.ingest(feed(longer))
    assert (report.refused, texts(loom)) == (3, [])
    assert counts(loom.ingest(feed(three(guid="late {w}", date="2025-03-20")))) == (0, 3, 0)
    check(db)


@pytest.mark.parametrize("title", ["Notice {n}", "Notice"])
def test_the_work_for_an_item_does_not_grow_with_those_that_share_its_link(loom, db, models, monkeypatch, title):
    def notices(numbers, guid):
        shared = {"link": f"{SITE}/latest", "date": "2025-03-11"}
        return feed(
            [shared | {"title": title.format(n=n), "text": f"Road {n}.", "guid": f"{guid}{n}"} for n in numbers]
        )

    loom.ingest(notices(range(100), "a"))
    source = Source([notices([0, 1, 100], "b")])
    batch = [models.prepare(each)._replace(fingerprint=fingerprint(each.record)) for each in source]
    compared, traits_of = [], Traits.of
    monkeypatch.setattr(Traits, "of", lambda article: compared.append(article) or traits_of(article))
    with closing(Database(db)) as database, database.reading() as connection:
        assert {each.article.id for each in identified(connection, batch)} == {"a0", "a1", "b100"}
    assert len(compared) <= 25


def test_versions_are_bounded_and_a_replay_still_ends_on_the_last(loom, db, monkeypatch):
    monkeypatch.setattr(triage, "MAX_VERSIONS", 3)
    versions = [item(0, id="live", text=f"{NEWS[0][1]} Update {n}.") for n in range(6)]
    for batches in ([versions[:2], versions[2:]], [versions], [[each] for each in versions]):
        for batch in batches:
            loom.ingest(batch)
        assert texts(loom) == [versions[-1]["text"]]
    assert counts(loom.ingest(versions[0], versions[-1])) == (0, 2, 0)
    with closing(Database(db)) as database, database.reading() as connection:
        assert connection.scalar(select(func.count()).select_from(schema.versions)) == 3


def test_what_release_0_1_0_stored_is_a_repeat_when_its_feed_is_polled_again():
    released = Path(__file__).with_name("released_feeds")
    Path("old.db").write_bytes(lzma.decompress((released / "news.sqlite.xz").read_bytes()))
    content = (released / "feed.xml").read_text("utf-8")
    Path("later.xml").write_text(content.replace("/1#0", "/1#5").replace("mpshare=1", "mpshare=2"), "utf-8")
    Path("edited.xml").write_text(content.replace("</description>", " More soon.</description>"), "utf-8")
    with Newsloom("old.db") as loom:
        assert counts(loom.ingest(released / "feed.xml")) == counts(loom.ingest("later.xml")) == (0, 12, 0)
        # All but two: the items that had neither a guid nor an absolute link were known by their content.
        assert counts(loom.ingest("edited.xml")) == (2, 0, 10)
