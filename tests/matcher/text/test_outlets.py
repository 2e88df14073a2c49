"""All headlines and outlets here are fictional."""

import pytest

from matcher.article import Article
from matcher.text.profiler import Profiler

profiler = Profiler()
FERRY, TITLE_CASE = "Ferry runs aground off Skerrow", "Ferry Runs Aground Off Skerrow"
BRIDGE = "白沙县跨江大桥今日正式通车"


def words(title, text=""):
    profile = profiler(Article("x", title, text, "en" if title[:5].isascii() else "zh"))
    return profile.terms[profile.tokens].tolist()


@pytest.mark.parametrize(
    ("headline", "labelled"),
    [
        (FERRY, "{} - The Ombersley Evening Lantern"),
        (FERRY, "{} | Transport | Voice of the Marches"),
        (FERRY, "{} — skerrow.example.org"),
        (FERRY, "{} - kwik online"),
        (FERRY, "{} - Channel 12 News"),
        (FERRY, "{} (Skerrow Gazette)"),
        (FERRY, "Skerrow Gazette | {}"),
        (FERRY, "The Ombersley and Skerrow Evening Gazette: {}"),
        (FERRY, "{} - Lantern: breaking news, sport and weather"),
        ("Cuts Hit Local Radio", "{} - Skerrow Gazette"),
        (BRIDGE, "{} 白沙在线"),
        (BRIDGE, "{}_白沙之窗——白沙人自己的网上家园"),
        (TITLE_CASE, "{} – Ombersley Business Lantern"),
        (FERRY.upper(), "{} - Ombersley Lantern"),
        (BRIDGE, "{}_地方频道_白沙之窗"),
        (BRIDGE, "{}-白沙观察"),
        (BRIDGE, "{}--社会·法治--白沙网"),
        (BRIDGE, "{} ｜ 交通 ｜ 白沙邮报"),
        (BRIDGE, "{} - Baisha Post"),
        (BRIDGE, "【白沙日报】{}"),
    ],
)
def test_a_label_beside_the_headline_carries_no_weight(headline, labelled):
    assert words(labelled.format(headline)) == words(headline) != []


@pytest.mark.parametrize(
    ("headline", "rest"),
    [
        (FERRY, " - and its captain blames the fog"),
        (TITLE_CASE, " - But Nobody Is Hurt"),
        ("Skerrow lottery draws its numbers", " - March 10"),
        ("Board declares a quarterly dividend", " - Ombersley Ltd"),
        ("Harbour Notes", " | Ferry runs aground off Skerrow"),
        (BRIDGE, "——沿江村民出行见闻"),
        ("白沙观察", "｜跨江大桥今日正式通车"),
        ("白沙县代表团出席第二届中国", "-东盟论坛"),
    ],
)
def test_the_rest_of_a_headline_stays(headline, rest):
    assert len(words(headline + rest)) > len(words(headline))


@pytest.mark.parametrize(
    ("links", "outlets"),
    [
        ([FERRY], ["the lantern of the western marches"]),
        ([FERRY, "Passengers wait for the tide", "Why did it sink?"], ["Lantern", "Voice of the Marches", "kwik.com"]),
        ([BRIDGE, "大桥通车 两岸车程缩短"], ["白沙之窗", "Baisha Post 中文网"]),
    ],
)
@pytest.mark.parametrize("line", ["{} {}\n\n", '<li><a href="/x">{}</a>&nbsp;&nbsp;<font color="grey">{}</font></li>'])
def test_the_outlets_in_a_list_of_links_carry_no_weight(links, outlets, line):
    listed = "".join(line.format(*each) for each in zip(links, outlets, strict=True))
    assert words(f"{links[0]} - {outlets[0]}", listed) == words(links[0], "\n\n".join(links))


def test_a_text_that_opens_with_its_headline_keeps_its_names():
    text = f"{FERRY} Point\nThe crew was taken to Ombersley.\nRead about Captain Voss"
    assert words(FERRY, text) == words(FERRY) + words("Other", text)[len(words("Other")) :]
