"""The query language, on SQLite and on Postgres. All articles here are fictional."""

import json
import random
import re
import uuid
from xml.etree import ElementTree

import pytest

from matcher.search.matching import matches
from newsloom import Newsloom, QuerySyntaxError
from newsloom.render.errors import worded
from storage.database import Database
from storage.matches import searchables
from streams.alerts.queries import QueryIndex
from streams.query_parser import MAX_CHARS, MAX_DEPTH, MAX_TERMS, parse
from tests.support import SAMPLE, command

ENGLISH = "otter heron kelp dock s x".split()  # each is its own stem
CHINESE = list("青岚大港")
SOURCES, SECTIONS = ["Coast Radio", "青岚日报", None], ["sport", "finance"]
WRITTEN = {
    "rate": {
        "title": "Bank lifts its interest rate",
        "text": "Otto Vance's <b>board</b> met.",
        "source": "Coast Radio",
    },
    "rates": {"title": "Interest rates stay", "text": "The rate of interest suits Brindle & Brindle."},
    "split": {"title": "A matter of interest", "text": "Rates of B-52 flights fell."},
    "star": {"title": "大Ｓ出席活動", "text": "青岚车厂赞助。"},
    "apart": {"title": "大型SUV与Model S", "text": "青岚的岚车厂。"},
}


def random_articles(rng):
    def words(count):
        return "".join(rng.choice([f" {rng.choice(ENGLISH)},", *CHINESE]) for _ in range(count)).replace(" ", "，")

    for number in range(80):
        yield {
            "id": f"r{number}",
            "title": words(3),
            "text": words(rng.randrange(12)),
            "language": rng.choice(["en", "zh"]),
            "source": rng.choice(SOURCES),
            "section": rng.choice(SECTIONS),
            "published_at": rng.choice([None, *(f"2020-01-0{day}" for day in range(1, 6))]),
        }


RANDOM = list(random_articles(random.Random(0)))


def filled(request, tmp_path_factory, *sources):
    if request.param == "postgres":
        db = request.getfixturevalue("postgres").new_database(f"search_{uuid.uuid4().hex}")
    else:
        db = str(tmp_path_factory.mktemp("search") / "news.db")
    with Newsloom(db) as loom:
        loom.ingest(*sources)
        yield loom, db


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def news(request, tmp_path_factory):
    written = [each | {"id": name, "published_at": "2024-05-01T12:00"} for name, each in WRITTEN.items()]
    yield from filled(request, tmp_path_factory, SAMPLE, written)


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def noise(request, tmp_path_factory):
    yield from filled(request, tmp_path_factory, RANDOM)


def ids(loom, query, **options):
    return [hit.id for hit in loom.articles(query, limit=10**30, **options)]


def random_query(rng, depth):
    """Its text, and a plain scan for it that shares no code with newsloom."""
    kind = rng.choice(["and", "or", "not", "text"] if depth else ["text", "text", "text", "field", "date"])
    if kind == "not":
        text, test = random_query(rng, depth - 1)
        return f"{rng.choice(['-', 'NOT '])}{text}", lambda article: not test(article)
    if kind in ("and", "or"):
        parts = [random_query(rng, depth - 1) for _ in range(rng.randint(2, 3))]
        joint, every = (" OR ", any) if kind == "or" else (rng.choice([" ", " AND "]), all)
        brackets = rng.choice(["({})", "（{}）"])
        return brackets.format(joint.join(text for text, _ in parts)), lambda a: every(test(a) for _, test in parts)
    if kind == "field":
        name, value = rng.choice([("source", rng.choice(SOURCES[:2])), ("section", "sport"), ("language", "zh")])
        return f'{name}:"{value}"', lambda article: article[name] == value
    if kind == "date":
        name, day = rng.choice(["since", "until"]), f"2020-01-0{rng.randint(1, 5)}"
        pick = max if name == "since" else min
        return f"{name}:{day}", lambda a: bool(a["published_at"]) and pick(a["published_at"], day) == a["published_at"]
    fields = rng.choice([["title"], ["title", "text"], ["title", "text"]])
    if rng.random() < 0.5:
        text = wanted = "".join(rng.choices(CHINESE, k=rng.randint(1, 3)))
    else:
        words = rng.choices(ENGLISH, k=rng.randint(1, 2))
        text, wanted = rng.choice(['"{}"', "“{}”"]).format(" ".join(words)), "".join(f"，{each}," for each in words)
        text = words[0] if len(words) == 1 and rng.random() < 0.7 else text
    return "title:" * (len(fields) == 1) + text, lambda article: any(wanted in article[name] for name in fields)


@pytest.mark.slow
def test_the_index_and_the_test_in_memory_agree_with_a_plain_scan(noise):
    (loom, db), rng, sizes = noise, random.Random(1), set()
    database = Database(db)
    with database.reading() as connection:
        loaded = [article for _, article in searchables(connection, range(1000), {})]
    database.close()
    for _ in range(150):
        query, test = random_query(rng, rng.randint(0, 3))
        expected = [article for article in RANDOM if test(article)]
        assert sorted(ids(loom, query)) == sorted(each["id"] for each in expected), query
        tree = parse(query)
        found = [each for each in loaded if matches(tree, each)]
        assert sorted((a.title, a.text) for a in found) == sorted((a["title"], a["text"]) for a in expected), query
        assert all(QueryIndex({0: query}).matching(each) for each in found), query
        assert ids(loom, query, sort="relevance", max_matches=80) == ids(loom, query, sort="relevance"), query
        sizes.add(len(expected))
    assert len(sizes) > 30


def test_what_queries_mean(news):
    meanings = {
        "interest rate": "rate rates split",
        '"interest rate"': "rate",
        "「interest rates」": "rates",  # not across the end of a title
        'interest -"interest rate" NOT flights': "rates",
        "title：（rate OR matter） -bank": "rates split",
        "bank lifts OR b-52": "rate split",
        '"Vance board" source:"coast radio"': "rate",
        "Brindle & Brindle": "rates",
        "大S": "star",
        "活动": "star",
        "青岚车厂": "star",
        "青岚车厂OR大型": "star apart",
        "标题:大型 语言:中文": "apart",
        "until:2024-05-01 -language:english": "star apart",
        "until:2024-05-01T11:59": "",
        "entity:nobody": "",
    }
    assert {query: set(ids(news[0], query)) for query in meanings} == {q: set(m.split()) for q, m in meanings.items()}


def test_an_entity_is_found_by_its_name_and_can_be_excluded(news):
    loom, _ = news
    named = set(ids(loom, 'entity:"marlin star"'))
    assert named and named <= set(ids(loom, '"Marlin Star"'))
    assert set(ids(loom, '"Marlin Star" -entity:"Marlin Star"')) == set(ids(loom, '"Marlin Star"')) - named


@pytest.mark.parametrize(
    ("query", "position", "says"),
    [
        ("ferry (otter", 6, "never closed"),
        ("ferry） otter", 5, "never opened"),
        ("地震 “青岚", 3, "quotation mark"),
        ("ferry OR", 8, "missing"),
        ("ferry AND OR otter", 10, "missing"),
        ("ferry - otter", 6, "minus"),
        ("titel:ferry", 0, "not a field"),
        ("since:yesterday", 6, "2025-03-01"),
        ('ferry ""', 6, "no word"),
        ("ferr*", 0, "wildcards"),
        ("\0\ud800", 2, "missing"),
        ("(" * 500 + "a" + ")" * 500, MAX_DEPTH, "deep"),
        ("-" * 1500 + "a", MAX_DEPTH, "deep"),
        ("a " * 200, 2 * MAX_TERMS, "100 words"),
        ("a" * 5000, MAX_CHARS, "2,000 characters"),
    ],
    ids=range(15),
)
def test_a_malformed_query_is_told_where(query, position, says):
    with pytest.raises(QuerySyntaxError, match=says) as caught:
        parse(query)
    assert caught.value.position == position
    assert f"第 {position + 1} 个字符" in worded("zh", caught.value) and str(caught.value).isprintable()


@pytest.mark.slow
def test_any_text_is_a_query_or_a_syntax_error(news):
    rng, parts = (
        random.Random(2),
        [*"\"“()）-:|*'\\%_\0\ud800 大s&²İ・", " OR ", "AND", "NOT ", "title:", "source:", "ferry"],
    )
    parsed = 0
    for _ in range(300):
        try:
            parsed += news[0].search("".join(rng.choices(parts, k=rng.randint(1, 5))), advanced=True).total >= 0
        except QuerySyntaxError as error:
            assert "▶" in str(error)
    assert parsed > 30


def test_the_largest_queries_run(news):
    deep = 'entity:"Marlin Star" "the ferry"'
    for level in range(MAX_DEPTH):
        deep = f"tugs OR w{level} -({deep})"
    wide = " OR ".join(["ferry", *(f"w{n}" for n in range(MAX_TERMS - 1))])
    for query, same in ((deep, "tugs"), (deep.replace('"the ferry"', "ferry"), "tugs"), (wide, "ferry")):
        assert sum(each.match_count for each in news[0].search(query, advanced=True)) == len(ids(news[0], same))


@pytest.mark.both_databases
def test_a_query_of_many_short_pieces_is_answered(news):
    pieces = [*"abcdefghijklmnopqrstuvwxyz0123456789", *map(chr, range(0x4E00, 0x4E00 + 900))]
    many_words = " ".join("-".join(pieces[at % 27 :][:9]) for at in range(MAX_TERMS - 1))
    for query in ("-".join("a" * 900), "-".join(pieces), f'"{" ".join(pieces)}"', many_words):
        found = news[0].articles(f"tugs OR {query}", sort="relevance", limit=100)
        assert {hit.id for hit in found} == set(ids(news[0], "tugs")) != set()
        assert news[0].search(f"tugs OR {query}", advanced=True).items


@pytest.mark.parametrize("sort", ["relevance", "newest"])
def test_pages_add_up_to_the_total(news, sort):
    loom, _ = news
    for listing, options in ((loom.articles, {}), (loom.search, {"advanced": True})):
        pages = [listing("Monday OR 地震", sort=sort, limit=2, **options)]
        while pages[-1].next:
            pages.append(listing("Monday OR 地震", sort=sort, limit=2, cursor=pages[-1].next, **options))
        whole = listing("Monday OR 地震", sort=sort, limit=100, **options)
        assert [item for page in pages for item in page] == whole.items
        assert {page.total for page in pages} == {len(whole.items)} and len(pages) > 1


def test_orders_and_passages(news):
    loom, _ = news
    times = [hit.published_at for hit in loom.articles("the")]
    assert times == sorted(times, reverse=True) and len(set(times)) > 1
    in_title = ["ferry" in hit.title.lower() for hit in loom.articles("ferry", sort="relevance") if not hit.repost]
    assert in_title == sorted(in_title, reverse=True) and len(set(in_title)) == 2
    assert {"tannery" in hit.excerpt for hit in loom.articles("tannery -zeppelin")} == {True}


@pytest.mark.both_databases
@pytest.mark.slow
def test_nothing_is_cut_at_two_thousand(loom):
    notice = {"title": "Harbour notice: the zeppelin mast is closed", "language": "en", "published_at": "2025-01-02"}
    loom.ingest({"id": "old", "title": "Otters chew a zeppelin tether", "published_at": "2020-01-01"})
    loom.ingest(notice | {"id": n} for n in range(2010))
    assert (len(found := ids(loom, "zeppelin")), found[-1]) == (2011, "old")
    assert sum(each.match_count for each in loom.search("zeppelin")) == 2011
    assert loom.article("old").story_id in [story.id for story in loom.stories(keyword="zeppelin")]


def test_a_timeline_across_stories(news):
    loom, db = news
    hits, timeline = loom.articles("ferry OR 地震", limit=100).items, loom.timeline(query="ferry OR 地震")
    assert {event.id for event in timeline.events} == {hit.event_id for hit in hits}
    assert [event.first_at for event in timeline.events] == sorted(event.first_at for event in timeline.events)
    key = loom.timeline(query="ferry OR 地震", key_events=2)
    assert (len({event.first_at.date() for event in key.events}), key.story.event_count) == (2, len(timeline.events))
    assert command("timeline", "--query", "otters", "--format", "markdown", "--db", db).startswith("# otters")
    assert loom.timeline(query="zeppelin").events == []


def test_the_commands(news):
    _, db = news
    listed = json.loads(command("articles", "interest", "-bank", "--limit", 5000, "--json", "--db", db))
    assert ({each["id"] for each in listed["items"]}, listed["total"]) == ({"rates", "split"}, 2)
    assert "id star" in command("articles", "大S", "--db", db)
    found = [command("search", *flag, "otter OR ferry", "--json", "--db", db) for flag in ([], ["--advanced"])]
    assert [json.loads(each)["total"] for each in found] == [0, 2]


def test_a_feed_has_the_newest_results_and_an_id_for_its_filters(news):
    loom, db = news

    def feed(*flags):
        root = ElementTree.fromstring(command("search", "the", "--format", "atom", "--limit", 1, "--db", db, *flags))
        return [each.text for each in root.iter("{http://www.w3.org/2005/Atom}id")]

    newest = loom.articles("the").items[0].story_id
    assert newest != loom.search("the").items[0].story.id
    assert re.search(rf"stories/{newest}$", feed()[1])
    assert len({feed()[0], feed("--source", "Coast Radio")[0], feed("--advanced")[0]}) == 3
