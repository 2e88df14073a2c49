"""Words are found as people type them: in both databases, and by watches. All articles here are fictional."""

import uuid

import httpx
import pytest

from matcher.search.matching import Searchable, spans
from newsloom import Newsloom
from newsloom.web import pages
from streams.alerts.queries import QueryIndex
from streams.query_parser import parse
from tests.running import running

LIBRARY = "The library opens on Sundays."
ARTICLES = {
    "pl-in": ("pl", "Most w Velorii", "Rozmowy o mostach trwają w Łodzi, po latach."),
    "pl-of": ("pl", "PO chce mostów", "Veloria czeka."),
    "ru": ("ru", "Паром сел на мель", "Пассажиров парома спасли, всё хорошо."),
    "de": ("de", "Neue Häuser an der Straße", "Die Nato baut."),
    "hi": ("hi", "नई किताबें", "किताबों का मेला"),
    "el": ("el", "Φωτιά στο λιμάνι", "Ο δρόμος έκλεισε."),
    "latin": ("en", "Sørvik meets Işık and Việt", "A cafe\u0301 in Đakovo."),
    "ar": ("ar", "مَدْرَسَة جديدة", "أحمد"),
    "th": ("th", "น้ำท่วมหมู่บ้าน", ""),
    "hant": ("zh", "嵐江乾旱", "會後他們看著計畫。"),
    "apart": ("zh", "若干，旱情", "青岚，车厂"),
    "cpp": ("en", "Orlo ships C++20", "It runs on .NET and on Velo+."),
    "sharp": ("en", "C# gains types", "The net gain at Velo is small."),
    "vitamin": ("en", "Vitamin C fails a trial", ""),
    "acronyms": ("en", "WHO warns the US", "ICE and NATO discuss AIDS."),
    "words": ("en", "BAKER WHO WON RETIRES", "Who told us? Ice aids the baker, Nato says."),
    "dots": ("en", "U.S. LIFTS TIMBER TARIFF", "So says J. K. Orlo."),
    "joined": ("zh", "星澜发布Nova15手机", ""),
    "spaced": ("zh", "星澜 Nova 15 开售", ""),
    "other-model": ("en", "Nova 150 is out", "It costs 15 crowns."),
    "about": ("en", "Chief named", "Related charges against Brightwell were dropped.\nRead more: Tarn Pass shut"),
    "list": ("en", "Library", f"{LIBRARY}\nRelated stories:\nBrightwell recalls peas\nTarn Pass shut\nDesks come too."),
    "markup": ("en", "Hours", f'<p>{LIBRARY}</p><h4>You may also like</h4><li><a href="/7">Brightwell sued</a></li>'),
    "list-zh": ("zh", "圖書館開放", "週日開放。\n【延伸閱讀】\n明舟集團召回豌豆"),
    "long": ("zh", "长文", "的确，" * 9000 + "的士停运"),
}
FOUND = {
    "Veloria": "pl-in pl-of",
    "title:mostami": "pl-in pl-of",
    '"mostow"': "pl-of",
    "паромы все": "ru",
    "haus strasse": "de",
    "किताब": "hi",
    "ΛΙΜΑΝΙ δρομοσ": "el",
    "lodzi": "pl-in",
    "sorvik isik viet café dakovo": "latin",
    "مدرسة احمد": "ar",
    "ท่วม": "th",
    "干旱": "hant",
    "会后 看着 计划": "hant",
    "青岚车厂": "",
    '"青岚 车厂"': "apart",
    '"C++"': "cpp",
    "c#": "sharp",
    '"C"': "vitamin",
    '".NET"': "cpp",
    "Velo+": "cpp",
    "Velo": "cpp sharp",
    '"WHO"': "acronyms",
    "WHO": "acronyms",
    '"ICE" OR "AIDS"': "acronyms",
    '"PO"': "pl-of",
    '"who"': "acronyms words",
    '"NATO"': "acronyms words de",
    "BAKER WHO WON": "words",
    '"WHO WON"': "words",
    "US": "acronyms dots",
    "U.S.": "acronyms dots",
    '"JK Orlo"': "dots",
    "Nova15": "joined spaced",
    '"Nova 15"': "joined spaced",
    "Brightwell": "about",
    "Tarn OR 明舟": "",
    "desks": "list",
    "的士停运": "long",
}


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def db(request, tmp_path_factory):
    if request.param == "postgres":
        db = request.getfixturevalue("postgres").new_database(f"words_{uuid.uuid4().hex}")
    else:
        db = str(tmp_path_factory.mktemp("words") / "news.db")
    with Newsloom(db) as loom:
        fields = ("language", "title", "text")
        loom.ingest({"id": name, **dict(zip(fields, each, strict=True))} for name, each in ARTICLES.items())
    return db


def test_the_index_finds_them(loom):
    found = {query: {hit.id for hit in loom.articles(query)} for query in FOUND}
    assert found == {query: set(names.split()) for query, names in FOUND.items()}
    plain = {
        text: {hit.id for each in loom.search(text) for hit in each.hits} for text in ("星澜nova15", "U.S.", "C++")
    }
    assert plain == {"星澜nova15": {"joined", "spaced"}, "U.S.": {"acronyms", "dots"}, "C++": {"cpp"}}


def test_watches_find_them():
    queries = list(FOUND)
    index, found = QueryIndex(dict(enumerate(queries))), {query: set() for query in queries}
    for name, (language, title, text) in ARTICLES.items():
        for number in index.matching(Searchable(title, text, language)):
            found[queries[number]].add(name)
    assert found == {query: set(names.split()) for query, names in FOUND.items()}


def test_an_update_in_another_language_leaves_no_stem_behind(loom):
    loom.ingest({"id": "moved", "language": "pl", "title": "Kelsworth o rzekach"})
    assert loom.articles("rzeka").total == 1
    loom.ingest({"id": "moved", "language": "en", "title": "Kelsworth on rivers"})
    assert [loom.articles(word).total for word in ("rzeka", "river")] == [0, 1]


@pytest.mark.parametrize(
    ("query", "text", "marked"),
    [
        ("Veloria strasse", "Große Straße w Velorii, velvet", ["Straße", "Velorii"]),
        ("US", "The U.S. told us, and the US used it", ["U.S", "US"]),
        ('"Nova 15" 干旱', "乾旱中的Nova15，Nova 150", ["乾旱", "Nova15"]),
        ('"Vance board" board -met', "Vance's board met", ["Vance's board"]),
    ],
)
def test_what_is_marked(query, text, marked):
    assert [text[start:end] for start, end in spans(parse(query), text)] == marked


def test_a_capped_search_has_the_newest_even_after_a_late_archive(loom):
    days = [5, 6, 7, 8, 1, 2, 3]
    loom.ingest(
        {"id": f"z{day}", "title": f"Zeppelin mast {day}", "published_at": f"2020-01-0{day}"} for day in days[:4]
    )

    def found(query, most, **filters):
        page = loom.articles(query, max_matches=most, **filters)
        return [int(hit.id[1:]) for hit in page], page.total, page.capped

    assert found("zeppelin", 2) == ([8, 7], 2, True)
    assert found("zeppelin", 4) == found("zeppelin", None) == ([8, 7, 6, 5], 4, False)
    loom.ingest(
        {"id": f"z{day}", "title": f"Zeppelin mast {day}", "published_at": f"2020-01-0{day}"} for day in days[4:]
    )
    assert found('"zeppelin mast"', 2) == ([8, 7], 2, True)
    assert found("zeppelin until:2020-01-06", 2) == found("zeppelin", 2, until="2020-01-06") == ([6, 5], 2, True)
    assert found("zeppelin until:2019-01-01", 2) == ([], 0, False)


def test_the_page_is_capped_and_the_api_only_on_request(db, monkeypatch):
    monkeypatch.setattr(pages, "MAX_MATCHES", 2)
    with running(db) as server, httpx.Client(base_url=server.url) as client:
        assert "More than 2 articles match" in client.get("/search?q=nato").text
        assert "<strong>2 articles</strong>" in client.get("/articles?q=Veloria").text
        answers = [client.get(f"/api/v1/articles?q=nato{more}").json() for more in ("", "&max_matches=2")]
        assert [(each["total"], each["capped"]) for each in answers] == [(3, False), (2, True)]
