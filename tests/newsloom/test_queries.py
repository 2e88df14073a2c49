"""Trending, filters, timelines, search and the rest, on SQLite and on Postgres."""

import time
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from sqlalchemy import Engine, event

from newsloom import Newsloom
from storage.backends.fulltext import BLOCK
from tests.invariants import mirror
from tests.support import SAMPLE, of_event

pytestmark = pytest.mark.both_databases

FERRY = of_event("ferry-aground")[0]


def story_of(loom, label):
    return loom.article(of_event(label)[0]["id"]).story_id


def found(loom, text, **filters):
    return [result.story.id for result in loom.search(text, **filters)]


def test_fifty_reposts_by_one_outlet_do_not_make_a_top_story(loom):
    def copies(record, count, **fields):
        base = {"title": record["title"], "text": record["text"], "published_at": "2025-03-03"}
        return [
            base | {"id": f"{record['id']}.{n}"} | {k: v.format(n) for k, v in fields.items()} for n in range(count)
        ]

    loom.ingest(copies(FERRY, 50, source="Coast Radio"), copies(of_event("otters")[0], 3, source="Paper {}"))
    loom.ingest(copies(of_event("comet")[0], 2, url="https://host{}.example/"), copies(of_event("bridge")[0], 9))
    assert [(story.recent_sources, story.article_count) for story in loom.stories()] == [
        (3, 3),
        (2, 2),
        (1, 50),
        (0, 9),
    ]


def test_recent_is_relative_to_the_newest_data_or_to_at(filled):
    filled.ingest({"title": "A misdated note on beekeeping", "published_at": time.time() + 20 * 86_400})
    assert filled.stories().items[0].id == story_of(filled, "railway-opens")
    assert filled.stories(language="en").items[0].id == story_of(filled, "comet")
    then = filled.stories(at="2025-03-03")
    assert [(story.id, story.recent_sources) for story in then] == [(story_of(filled, "ferry-aground"), 4)]


@pytest.mark.parametrize("sort", ["trending", "latest", "size"])
def test_filters(filled, sort):
    def listed(**filters):
        return {story.id for story in filled.stories(sort=sort, limit=100, **filters)}

    def expected(wanted):
        return {record["story_id"] for record in filled.export() if wanted(record)}

    assert listed(source="coast radio") == expected(lambda record: record["source"] == "Coast Radio")
    assert listed(language="en") == expected(lambda record: record["title"].isascii())
    assert listed(keyword="warehouse") == expected(lambda record: "warehouse" in record["text"])
    assert listed(until="2025-03-04") == expected(lambda record: record["published_at"] < "2025-03-05")
    assert listed(since="2025-03-29", language="en") == {story_of(filled, "comet")}
    assert listed(source="nobody") == set()


def test_an_event_has_a_summary_from_its_articles_keywords_and_a_first_report(filled):
    for label, keyword in (("ferry-aground", "Marlin Star"), ("quake-strikes", "地震")):
        records = {record["id"]: record for record in of_event(label)}
        shown = filled.timeline(story_of(filled, label)).events[0]
        assert 2 <= len(shown.summary) <= 3
        assert all(sentence.text in records[sentence.article.id]["text"] for sentence in shown.summary)
        assert keyword in shown.keywords
        assert (shown.first_report.id, shown.article_count, shown.source_count) == (next(iter(records)), 4, 4)
        assert filled.event(shown.id).summary == shown.summary


def test_a_summary_follows_an_update(loom):
    loom.ingest(FERRY)
    assert "214" in loom.timeline(1).events[0].summary[0].text
    loom.ingest(FERRY | {"text": FERRY["text"].replace("214", "216")})
    assert "216" in loom.timeline(1).events[0].summary[0].text


def long_story(count):
    records = [of_event(label)[0] for label in ("ferry-aground", "ferry-refloated", "ferry-inquiry")]
    return [
        records[n % 3] | {"id": str(n), "published_at": f"{2015 + n // 12}-{1 + n % 12:02}-01"} for n in range(count)
    ]


def test_key_events_of_equal_merit_are_spread_over_the_story(loom):
    loom.ingest(long_story(12))
    whole, key = loom.timeline(1), loom.timeline(1, key_events=3)
    first, middle, last = (event.id for event in key.events)
    assert whole.events[0].id == first < middle < last == whole.events[-1].id
    assert key.story.event_count == 12
    for at, shown in enumerate(whole.events):
        assert shown.parent_id in [earlier.id for earlier in whole.events[:at]] if at else shown.parent_id is None


def test_the_number_of_statements_does_not_grow_with_the_story(db, loom):
    counts = []

    def count(*_):
        counts[-1] += 1

    for size in (3, 40):
        loom.ingest(long_story(size))
        counts.append(0)
        event.listen(Engine, "before_cursor_execute", count)
        with Newsloom(db) as fresh:
            assert len(fresh.timeline(1).events) == size
            fresh.stories()
        event.remove(Engine, "before_cursor_execute", count)
    assert 0 < counts[0] == counts[1]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("FERRIES grounding", ["ferry-aground"]),
        ("warehouse", ["fire-dunmarrow", "fire-kelsworth"]),
        ("warehouse tyres", ["fire-kelsworth"]),
        ("地震", ["quake-strikes"]),
        ("鼓坪", ["quake-strikes"]),
        ("青岚 板房", ["quake-strikes"]),
        ("電動車", ["recall-fine"]),
        ("茶", ["tea"]),
        ("２３００只", ["crane"]),
        ("otter OR ferry", []),
        ('"otters"* -(', ["otters"]),
        ("otter':* | !\\\0 & <->", ["otters"]),
        ("NEAR(a b) terms:x", []),
        ("%_ \ud800", []),
        ("", []),
    ],
    ids=range(15),
)
def test_search(filled, text, labels):
    assert sorted(found(filled, text)) == sorted(story_of(filled, label) for label in labels)


def test_search_pages_ranks_filters_and_follows_updates(filled):
    first = filled.search("Monday", limit=2)
    rest = filled.search("Monday", cursor=first.next)
    assert [result.story.id for result in (*first, *rest)] == found(filled, "Monday")
    assert all("Monday" in hit.excerpt for result in first for hit in result.hits)
    assert found(filled, "Monday", since="2025-03-20") == [story_of(filled, "strike-ends")]
    otters = of_event("otters")[0]
    filled.ingest(otters | {"text": otters["text"].replace("tannery", "dyeworks")})
    assert (found(filled, "tannery"), found(filled, "dyeworks")) == ([], [story_of(filled, "otters")])


def test_related_stories_are_found_in_both_directions(filled):
    fires = story_of(filled, "fire-dunmarrow"), story_of(filled, "fire-kelsworth")
    assert [[each.story.id for each in filled.related(fire)] for fire in fires] == [[fires[1]], [fires[0]]]


def test_a_preview_stores_nothing_and_agrees_with_ingesting(db, loom):
    *earlier, last = of_event("ferry-aground")
    assert (loom.ingest().new, loom.preview(last).story) == (0, None)
    with Newsloom(db) as other:
        other.ingest(earlier)
    before, preview = loom.last_change(), loom.preview(last)
    assert (preview.decision, loom.last_change(), loom.preview(last)) == ("joined_event", before, preview)
    loom.ingest(last)
    assert loom.article(last["id"]).event_id == preview.event_id


@pytest.mark.slow
def test_a_client_keeps_an_exact_mirror_while_writers_run(db, loom):
    def write(records):
        with Newsloom(db, batch_size=1, event_breadth=3, story_breadth=3) as writer:
            writer.ingest(records)

    loom.ingest()
    chinese, english = ([r for r in SAMPLE if r["title"].isascii() == wanted] for wanted in (False, True))
    seen = []
    with ThreadPoolExecutor(3) as pool:
        writers = [pool.submit(write, records) for records in (chinese, english[::2], english[1::2])]
        while not all(writer.done() for writer in writers) or len(seen) < loom.last_change():
            seen += loom.changes(seen[-1].seq if seen else 0, limit=3).items
    assert [writer.result() for writer in writers] == [None] * 3
    expected = {r["id"]: (r["event_id"], r["story_id"], r["duplicate_of"]) for r in loom.export()}
    assert mirror(seen, lambda change: change.article_id) == expected


def test_search_reaches_back_past_many_blocks_of_keys(postgres_db):
    with Newsloom(postgres_db) as loom, psycopg.connect(postgres_db, autocommit=True) as connection:
        for block, record in zip((40, 85, 95, 99, 100), SAMPLE, strict=False):
            loom.ingest(record | {"text": f"{record['text']} Zeppelin."})
            connection.execute("SELECT setval('ids', %s)", [block * BLOCK])
        assert sum(result.match_count for result in loom.search("zeppelin")) == 5
