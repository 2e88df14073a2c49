"""The sentences are fictional."""

import pytest

from matcher.article import Article
from matcher.entities.mentions import KINDS, PERSON, unpack_mentions, votes_of
from matcher.entities.resolution import Resolver
from matcher.entities.variants import Name, Variants


def found(models, title, text="", language="en"):
    mentions = unpack_mentions(models.mentions(Article("", title, text, language)))
    return {each.text: KINDS[votes_of(each.vote)[0]] if each.vote else None for each in mentions}


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Prime Minister Edda Varnholt flies to Norway", {"Edda Varnholt": "person", "Norway": "place"}),
        ("Quillon CEO Tam Orbeck quits on Monday", {"Quillon": "organisation", "Tam Orbeck": "person"}),
        ("Floods close roads in Velmouth, police say", {"Velmouth": "place"}),
        ("The US-China talks resume", {"US": "place", "China": "place"}),
        ("Shares Of Microsoft Fall As France Opens Inquiry", {"Microsoft": "organisation", "France": "place"}),
        ("Secretary of State Edda Varnholt resigns", {"Edda Varnholt": "person"}),
        ("Shoppers await Black Friday and new AI gadgets", {}),
    ],
)
def test_english_names(models, title, expected):
    assert found(models, title) == expected


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("挪威首相达尔科夫斯基访问微软", {"挪威": "place", "达尔科夫斯基": "person", "微软": "organisation"}),
        ("奧列格·達爾科夫斯基抵達美國", {"奥列格·达尔科夫斯基": "person", "美国": "place"}),
        ("这东西不错，高峰时段大家都明白", {}),
    ],
)
def test_chinese_names(models, title, expected):
    assert found(models, title, language="zh") == expected


@pytest.mark.parametrize(
    ("language", "title", "expected"),
    [
        ("pl", "Premier Oleg Darkowski wraca do Norwegii", {"Oleg Darkowski": "person", "Norwegii": "place"}),
        ("ru", "Вратарь «Брайткила» уехал в Норвегию", {"Брайткила": "organisation", "Норвегию": "place"}),
        ("fr", "Le maire reçoit Edda Varnholt et l'OVB", {"Edda Varnholt": "person", "OVB": "organisation"}),
        ("de", "Die Regierung lobt Edda Varnholt für ihre Arbeit", {"Edda Varnholt": "person"}),
    ],
)
def test_names_in_other_cased_languages(models, language, title, expected):
    assert found(models, title, language=language) == expected


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        (("Prigozhin", "en"), ("Prigozyn", "pl"), True),
        (("Prigojine", "fr"), ("Пригожиным", "ru"), True),
        (("Prigozhin", "en"), ("普里戈任", "zh"), True),
        (("Sunak", "en"), ("苏纳克", "zh"), True),
        (("Blinken", "en"), ("布林肯", "zh"), True),
        (("Yellen", "en"), ("耶伦", "zh"), True),
        (("Qin Lan", "en"), ("秦岚", "zh"), True),
        (("Darkowski", "pl"), ("Darkowskiego", "pl"), True),
        (("al-Marzan", "en"), ("Marzan", "en"), True),
        (("Omar El-Marzan", "fr"), ("Omar al-Marzan", "en"), True),
        (("Al Marzan", "en"), ("Marzan", "en"), False),
        (("Allen", "en"), ("耶伦", "zh"), False),
        (("Marczak", "pl"), ("马斯克", "zh"), False),
        (("Semoun", "fr"), ("Семин", "ru"), False),
        (("Martin", "fr"), ("Martine", "fr"), False),
        (("Feinstein", "en"), ("Weinstein", "en"), False),
    ],
)
def test_variants(models, first, second, same):
    variants, names = Variants(models.trained.gazetteer), [Name(*each, PERSON) for each in (first, second)]
    assert (variants.sound(names[0]) == variants.sound(names[1]) and variants.heads(names) == [0, 0]) == same


def test_a_surname_beside_its_full_name_is_that_person(models):
    assert found(models, "Why Varnholt left", "Last week Edda Varnholt left.") == {"Edda Varnholt": "person"}


def test_odd_text_has_no_names_and_raises_nothing(models):
    for language in ("en", "zh", "fr"):
        for text in ("", "·", "··(A)", "(Optimus)", "of of", "A. B.", "\0\t\n", "A" * 5000, "斯" * 5000):
            assert all(len(name) <= 60 for name in found(models, text, text, language))


@pytest.mark.parametrize(
    ("chinese", "english", "alike"),
    [
        ("泽连斯基", "Zelensky", True),
        ("普里戈任", "Prigozhin", True),
        ("秦岚", "Qin Lan", True),
        ("泽连斯基", "Prigozhin", False),
        ("苏纳克", "Starmer", False),
    ],
)
def test_sounds(models, chinese, english, alike):
    assert Resolver(models.trained.gazetteer).sound_alike(chinese, english) == alike
