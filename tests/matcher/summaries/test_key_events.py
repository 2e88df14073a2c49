"""Key events and titles, on made-up stories."""

import pytest

from matcher.article import DAY
from matcher.summaries.extractive import EventSummary, days_mentioned
from matcher.summaries.key_events import Candidate, key_events, leading_each_day
from matcher.text.headlines import bait, best_first, without_outlet


def event(day, topic, reports=1, headline="Neighbours talk of the case", mentions=()):
    """Day 0 is 1 January. Term 0 is the story's own."""
    summary = EventSummary([], [], {0: 0.6, topic: 0.8}, set(mentions))
    return Candidate(None if day is None else day * DAY, reports, [headline] * reports, summary)


def test_a_busy_start_does_not_crowd_out_the_trial_and_the_sentence():
    start = [event(0, 1, 6), *(event(1, 1, 3) for _ in range(5))]
    later = [event(100, 2, 2, "Quill charged"), event(150, 3), event(200, 4, 2, "Quill sentenced"), event(300, 5)]
    assert key_events([*start, *later], 4) == [0, 6, 8, 9]


@pytest.mark.parametrize("headline", ["Quill's appeal rejected", "Quill freed", "林远舟获释", "云帆科技公开道歉"])
def test_a_lone_report_of_an_outcome_is_key_even_in_a_busy_spell(headline):
    story = [event(0, 1, 9), event(1, 2, 1, headline), event(30, 3), event(60, 4), event(90, 5, 3)]
    assert key_events(story, 3) == [0, 1, 4]


def test_an_event_whose_day_is_recalled_is_key():
    story = [event(day, day, mentions=[(1, 21)] * (day > 20)) for day in range(5, 50, 5)]
    assert key_events(story, 1) == [3]


@pytest.mark.parametrize("choose", [key_events, leading_each_day])
@pytest.mark.parametrize("dated", [True, False])
def test_pinned_events_stay(choose, dated):
    story = [event(day if dated else None, day + 1, 1 + 5 * (day < 2)) for day in range(6)]
    assert 3 not in choose(story, 2, [])
    assert 3 in choose(story, 2, [3])
    assert choose(story, 1, [3, 4]) == [3, 4]


def test_across_stories_each_busy_day_gives_what_its_reports_share():
    assert leading_each_day([event(0, 9), event(0, 1), event(0, 1), event(1, 2), event(2, 3, 2)], 2) in ([1, 4], [2, 4])


def test_days_in_both_languages():
    assert days_mentioned("on Sept. 15, and again on 3 March; in May 2020") == {(9, 15), (3, 3)}
    assert days_mentioned("5 May 6, but neither 123 June nor A4 July") == {(5, 5), (5, 6)}
    assert days_mentioned("2021年9月9日宣判") == {(9, 9)}


@pytest.mark.parametrize(
    ("language", "plain", "labelled", "baited"),
    [
        ("en", "Ferry runs aground off Skerrow", "{} - Coast Herald", "Why did the ferry run aground off Skerrow?"),
        ("zh", "岚江渡轮在江心搁浅无人受伤", "{}_新闻中心_岚江在线", "刚刚！岚江渡轮在江心搁浅，网友炸锅"),
    ],
)
def test_a_title_is_plain_and_has_no_outlet(language, plain, labelled, baited):
    assert without_outlet(labelled.format(plain), language) == plain
    assert not bait(plain)
    assert best_first([baited, "Tea prices rise", plain])[0] == 2
