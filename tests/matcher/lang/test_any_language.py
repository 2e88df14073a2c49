"""Languages with no rules of their own. All texts are fictional."""

import pytest

from matcher.article import Article
from matcher.lang import language
from matcher.text import marks as m
from matcher.text.document import IDF, Vectoriser
from matcher.text.profile import spanned_text
from matcher.text.profiler import Profiler
from newsloom import Newsloom

PROFILER = Profiler()


def read(code, title):
    """From each token as it is written to its term, its IDF and whether it is a name."""
    article = Article("", title, "", code)
    document, text = Vectoriser(language(code).background())(PROFILER(article), None), spanned_text(title, "")
    return {
        text[start:end]: (int(document.terms[at]), document.stats[at, IDF], bool(document.marks[at] & m.NAME))
        for (start, end), at in zip(PROFILER.token_spans(article).tolist(), document.tokens, strict=True)
    }


@pytest.mark.parametrize(
    ("code", "forms"),
    [
        ("fr", "protégée protégés protegee"),
        ("pl", "wybory wyborów wyborach"),
        ("ru", "выборы выборах"),
        ("uk", "міністра міністром"),
    ],
)
def test_the_forms_of_a_word_are_one_term(code, forms):
    found = read(code, forms)
    assert list(found) == forms.split()
    assert len({term for term, _, _ in found.values()}) == 1


def test_common_words_weigh_less_from_the_first_article_and_the_commonest_are_left_out():
    found = read("fr", "Le gouvernement de l'île protège les loutres")
    assert list(found) == ["gouvernement", "île", "protège", "loutres"]
    assert found["gouvernement"][1] + 2 < found["loutres"][1]


def test_a_capital_makes_a_name_in_french_and_only_a_rare_word_does_in_german():
    assert read("fr", "Hier soir la Banque a fermé")["Banque"][2]
    found = read("de", "Gestern schloss die Bank in Velmuth")
    assert (found["Bank"][2], found["Velmuth"][2]) == (False, True)


def test_scripts_without_spaces_give_ngrams_and_vowel_signs_stay_in_their_words():
    assert list(read("ja", "新首相がベルマスを訪問")) == ["新首", "首相", "ベルマス", "訪問"]
    assert list(read("th", "น้ำท่วม")) == ["น้ำท", "้ำท่", "ำท่ว", "ท่วม"]
    assert list(read("hi", "दिल्ली में बारिश")) == ["दिल्ली", "बारिश"]


def test_regional_spellings_of_chinese_are_the_mainlands_terms_at_their_own_places():
    taiwan, mainland = read("zh", "川普談紐西蘭的晶片出口"), read("zh", "特朗普谈新西兰的芯片出口")
    assert list(taiwan.values()) == list(mainland.values())
    assert {"川普", "紐西蘭", "晶片", "出口"} <= taiwan.keys()
    assert "四川" in read("zh", "四川普通高中开学")


NEWS = {
    "es": [
        ("El ayuntamiento de Velmora cierra el puente viejo", "El puente viejo de Velmora está cerrado por grietas."),
        ("Velmora cierra su puente viejo por grietas", "El ayuntamiento ha cerrado el puente viejo de Velmora."),
        (
            "La cosecha de aceituna es la mayor de la década",
            "Los agricultores de la región dicen que es por la lluvia.",
        ),
        ("El museo de la ciudad abre una sala de mapas", "La sala es la más grande de las que tiene el museo."),
        ("Los médicos de la provincia van a la huelga", "La huelga es por los turnos de noche en los hospitales."),
    ],
    "ja": [
        ("ベルマス港でフェリーが座礁", "ベルマス港の沖でフェリーが座礁し、乗客全員が救助された。"),
        ("フェリー座礁、ベルマス港で乗客を救助", "座礁したフェリーの乗客は、ベルマス港で全員救助された。"),
        ("市立美術館が古地図の展示を始める", "展示は来月まで続き、入場は無料だという。"),
        ("りんごの収穫量が過去最多に", "農家によると、夏の天候に恵まれたためだという。"),
        ("県内の医師が夜勤の改善を求める", "医師会は県に要望書を提出したと発表した。"),
    ],
    # wordfreq has no list for Swahili, and Snowball no stemmer.
    "sw": [
        (
            "Daraja la Velmora lafungwa kwa nyufa",
            "Halmashauri imefunga daraja la zamani la Velmora kwa sababu ya nyufa.",
        ),
        (
            "Nyufa zafunga daraja la zamani la Velmora",
            "Daraja la Velmora limefungwa na halmashauri kwa sababu ya nyufa.",
        ),
        ("Mavuno ya kahawa yaongezeka", "Wakulima katika mkoa huo wanasema ni kwa sababu ya mvua."),
        ("Makumbusho yafungua chumba cha ramani", "Chumba hicho ni kikubwa kuliko vyote katika makumbusho."),
        ("Madaktari waanza mgomo", "Mgomo huo ni kwa sababu ya zamu za usiku katika hospitali."),
    ],
}


@pytest.mark.parametrize("code", NEWS)
def test_in_a_new_database_only_the_two_reports_of_one_event_are_joined(shipped, code):
    with Newsloom() as loom:
        loom.ingest({"title": a, "text": b, "published_at": "2025-03-04", "language": code} for a, b in NEWS[code])
        stories = {record["title"]: record["story_id"] for record in loom.export()}
    first, second, *others = (stories[title] for title, _ in NEWS[code])
    assert first == second
    assert len({first, *others}) == 4
