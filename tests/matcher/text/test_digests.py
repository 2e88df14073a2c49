"""All headlines here are fictional."""

import pytest

from matcher.text.digests import reads_as_digest


def reads(title, text):
    return reads_as_digest(title, text, "en" if title[:3].isascii() else "zh")


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("Morning briefing: ferry aground, tram approved", ""),
        ("Your Tuesday Briefing", ""),
        ("Friday Briefing: Ferry Runs Aground", "Plus, a stolen violin turns up."),
        ("Ferry aground and tram approved: Evening Rundown", ""),
        ("Ferry aground, tram approved and more top stories - Skerrow Gazette", ""),
        ("5 things to know for March 11: ferry, tram, measles", ""),
        ("The papers: 'Ferry fiasco' and 'Tram at last'", ""),
        ("Skerrow news live: ferry runs aground; council approves tram", ""),
        ("Ferry runs aground", "Also in today’s newsletter, a new tram and a stolen violin"),
        ("财经早知道｜白沙银行下调利率", ""),
        ("白沙晚报｜跨江大桥通车；海川队夺冠", ""),
        ("跨江大桥通车；海川队夺冠；白沙银行下调利率", ""),
        ("假期要聞匯總：跨江大橋通車", ""),
    ],
)
def test_a_digest_is_recognised(title, text):
    assert reads(title, text)


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("Tuesday briefing: Why the ferry ran aground", "In today’s newsletter: what the charts missed"),
        ("Skerrow war briefing: port shelled; talks stall; aid arrives", ""),
        ("Ferry rescue live: tugs arrive; passengers leave", ""),
        ("Harbour master holds morning briefing", ""),
        ("5 things to know about the ferry", ""),
        ("Ferry runs aground - Evening News", ""),
        ("Ferry runs aground | Top Stories", ""),
        ("白沙晚报：跨江大桥不能一通了之", ""),
        ("地震简报：三人受伤；道路中断；救援抵达", ""),
        ("船长：早知道有雾就不出航了", ""),
        ("跨江大桥今日正式通车_今日要闻", ""),
    ],
)
def test_an_item_on_one_story_is_none(title, text):
    assert not reads(title, text)
