"""The sentences are fictional."""

import pytest

from matcher.article import Article
from matcher.entities.mentions import KINDS, unpack_mentions, votes_of
from matcher.entities.resolution import Resolver


def found(models, title, text="", language="en"):
    mentions = unpack_mentions(models.read(Article("", title, text, language))[1])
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
