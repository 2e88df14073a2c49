"""Odd text matches as clean text does. Everything here is fictional."""

import html
import textwrap
import unicodedata

import opencc
import pytest
import rjieba

from newsloom import Newsloom
from streams.sources.records import to_article
from tests.streams.sources.writers import CLEAN
from tests.support import SAMPLE, groups, of_event

ENGLISH = CLEAN[0] | {"text": CLEAN[0]["text"] + " Its master is José Núñez."}
CHINESE = next(each for each in CLEAN if each["title"][0] > "\u3000")
FULL_WIDTH = {code: code + 0xFEE0 for code in range(48, 123) if chr(code).isalnum()}
FORMS = {
    "html": (ENGLISH, lambda text: f"<p class='a'>{html.escape(text).replace(' ', '&nbsp;', 2)}</p>"),
    "full-width": (ENGLISH, lambda text: text.translate(FULL_WIDTH)),
    "full-width in Chinese": (CHINESE, lambda text: text.translate(FULL_WIDTH)),
    "traditional": (CHINESE, opencc.OpenCC("s2t").convert),
    "Taiwanese": (CHINESE, opencc.OpenCC("s2tw").convert),
    "segmented": (CHINESE, lambda text: " ".join(rjieba.cut(text))),
    "capitals": (ENGLISH, lambda text: text.upper() if len(text) < 99 else text),
    "wrapped": (ENGLISH, lambda text: textwrap.fill(text, 40)),
    "decomposed": (ENGLISH, lambda text: unicodedata.normalize("NFD", text)),
    "junk": (ENGLISH, lambda text: f"😀 {text} https://t.example/a?b=1 \0\ud83d"),
}


def test_each_form_is_a_repost_of_the_clean_one_and_keeps_its_text(loom):
    odd = [
        own | {"id": name, "title": change(own["title"]), "text": change(own["text"])}
        for name, (own, change) in FORMS.items()
    ]
    loom.ingest(ENGLISH, CHINESE, odd)
    found = {each["id"]: (each["duplicate_of"], each["text"]) for each in list(loom.export())[2:]}
    assert found == {each["id"]: (FORMS[each["id"]][0]["id"], each["text"]) for each in odd}


@pytest.mark.parametrize(
    "notice",
    [
        "This article is available to subscribers only. Subscribe now to continue reading. Plans start at $4 a month.",
        "Sorry, page not found. The page you requested may have been moved or deleted. Return to the home page.",
        "Quality journalism takes time and money. Join the Courier Club today, and get the crossword, the archive and "
        "our weekly letter from the editor. Cancel whenever you like.",
        "抱歉，您访问的页面不存在或已被删除，请返回首页继续浏览其他精彩内容。",
        "本文为青岚晚报俱乐部专属内容，加入俱乐部即可畅读全部深度报道与历史档案，首月仅需九元。",
    ],
    ids=range(5),
)
@pytest.mark.parametrize("nightly", [False, True])
def test_a_shared_notice_makes_neither_reposts_nor_an_event(notice, nightly):
    titles = {
        each["story"]: each["title"]
        for each in SAMPLE
        if each.get("title") and each["title"].isascii() == notice.isascii()
    }
    with Newsloom() as loom:
        loom.ingest({"title": title, "text": notice, "published_at": "2025-03-05"} for title in titles.values())
        if nightly:
            loom.recluster(all=True)
        assert (loom.status().reposts, loom.status().stories) == (0, len(titles))
        assert len(titles) > 2


def test_headlines_alone_cluster_and_an_old_archive_keeps_to_its_time(loom):
    headlines = [
        {name: each[name] for name in ("id", "title", "published_at")} for each in of_event("ferry-aground")[:3]
    ]
    loom.ingest(headlines)
    loom.ingest(each | {"id": f"old {each['id']}", "published_at": "1990-03-03"} for each in headlines)
    assert groups(loom.export(), "event_id") == {
        frozenset(f"{old}{each['id']}" for each in headlines) for old in ("", "old ")
    }


@pytest.mark.parametrize(
    ("title", "language"),
    [
        ("Die Fähre läuft vor der Küste auf Grund", "de"),
        ("Le ferry échoue sur les rochers", "fr"),
        ("El transbordador encalla en la costa", "es"),
        ("Паром сел на мель у берега", "ru"),
        ("フェリーが座礁した", "ja"),
        ("Tidewell Marlin Star 搁浅", "zh"),
        ("Lin Lan (林岚) visits Averly", "en"),
        ("Rio de Janeiro floods", "en"),
        ("Singer opens café", "en"),
    ],
)
def test_languages(title, language):
    assert to_article({"title": title}).language == language


def test_another_language_is_clustered_by_itself(loom):
    texts = [
        "Die Fähre Marlin Star ist am Montag vor Skerrow Point mit 214 Menschen an Bord auf Grund gelaufen.",
        "Vor Skerrow Point lief am Montag die Fähre Marlin Star auf Grund. An Bord waren 214 Menschen.",
        "Der Stadtrat von Kelsworth hat den Haushalt für das kommende Jahr mit großer Mehrheit beschlossen.",
    ]
    loom.ingest(
        CLEAN[0], ({"id": str(at), "text": text, "published_at": "2025-03-03"} for at, text in enumerate(texts))
    )
    assert groups(loom.export(), "story_id") == {frozenset("01"), frozenset("2"), frozenset([CLEAN[0]["id"]])}


@pytest.mark.parametrize("unit", ["a", "地震", "<a ", "&", "1,", "(", " "])
def test_a_megabyte_without_punctuation_is_taken(unit):
    with Newsloom() as loom:
        assert loom.ingest({"title": f"x{unit * 99_999}", "text": unit * (2**20 // len(unit))}).new == 1
