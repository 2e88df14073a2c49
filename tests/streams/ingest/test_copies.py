"""Corrections, recurring notices, cut copies and filled-in forms. All are fictional."""

import pytest

from matcher.text.headlines import corrected
from newsloom import Newsloom
from tests.support import exported, groups

REPORT = [
    "A landslide buried 300 metres of the railway between Ombersley and Varn on Friday, halting all trains.",
    "The operator, Skerrow Rail, said nobody was hurt and that buses would carry commuters.",
    "Engineers expect to need nine days to clear the rock and inspect the slope.",
    "Geologist Petra Aldous blamed three weeks of rain, which soaked the clay above the cutting.",
    "Farmers in the valley fear that milk will spoil without the nightly freight service.",
    "The council had postponed a drainage scheme twice for lack of money.",
    "Hotels reported cancellations from walkers who had booked for the festival weekend.",
    "A similar slip closed the line for a month in 1998, when a signal box was destroyed.",
]
HEADLINE = "Landslide buries railway between Ombersley and Varn"
SCHOOL = (
    "Ombersley council {0} the Mill Lane school in June, the mayor told parents. "
    "The building dates from 1902 and its roof leaks. Teachers have asked for a meeting with the governors, "
    "and a petition has gathered signatures in every village of the valley."
)
BRIDGE = (
    "白沙县跨江大桥下月{0}封闭施工，县交通局周二通报。大桥全长三公里，建成已有二十年，"
    "桥面多处出现裂缝，附近居民多次要求维修，渡口运力也已接近饱和。"
)
POOL = (
    "Die Stadt Ombersley wird das Hallenbad {0}schließen, sagte die Bürgermeisterin. "
    "Das Dach ist undicht, die Heizung veraltet. Schwimmvereine sammeln Unterschriften und verlangen eine Sanierung."
)


def ingested(loom, *items, hours=1, **fields):
    """Each item is a title and a text. Their ids count from 0."""
    loom.ingest(
        {"id": str(at), "title": title, "text": text, "published_at": 1_741_600_000 + at * hours * 3600, **fields}
        for at, (title, text) in enumerate(items)
    )
    return [each["duplicate_of"] for _, each in sorted(exported(loom).items())]


def school(verb, label=""):
    return f"{label}Ombersley council {verb} Mill Lane school", SCHOOL.format(verb)


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        (school("will close"), school("will not close", "CORRECTED-")),
        (school("will close"), school("won't close")),
        (("白沙县跨江大桥下月封闭施工", BRIDGE.format("")), ("白沙县跨江大桥下月不封闭施工", BRIDGE.format("不"))),
        (school("will close"), (f"{school('will not close')[0]} (Correction)", SCHOOL.format("will not close"))),
        (
            ("白沙县跨江大桥下月将封闭施工", BRIDGE.format("将")),
            ("【更正】白沙县跨江大桥下月不会封闭施工", BRIDGE.format("不会")),
        ),
        (
            ("Ombersley wird das Hallenbad schließen", POOL.format("")),
            ("KORREKTUR: Ombersley wird das Hallenbad nicht schließen", POOL.format("nicht ")),
        ),
    ],
)
def test_a_correction_is_an_original_and_gives_the_title(loom, wrong, right):
    assert ingested(loom, wrong, right, wrong, right) == [None, None, "0", "1"]
    for _ in range(2):
        [story] = loom.stories()
        assert story.title == right[0]
        assert loom.timeline(story.id).events[-1].title == right[0]
        loom.recluster(all=True)


@pytest.mark.both_databases
def test_a_correction_in_another_event_gives_the_story_its_title(db):
    right = school("will not close", "CORRECTED-")
    with Newsloom(db, event_breadth=-10) as loom:
        ingested(loom, school("will close"), right)
        assert [(story.title, story.event_count) for story in loom.stories()] == [(right[0], 2)]


@pytest.mark.parametrize(("old", "new"), [("300", "30"), ("railway", "motorway")])
def test_a_changed_fact_makes_an_original(loom, old, new):
    text = " ".join(REPORT)
    assert ingested(loom, (HEADLINE, text), (HEADLINE.replace(old, new), text.replace(old, new))) == [None, None]


def test_which_headline_corrects_which():
    wrong, right = "Varn council will close the pool", "Varn council won't close the pool"
    assert corrected(wrong, [wrong, right]) == right
    assert corrected(right, [wrong, f"{right} - Varn Post", f"{wrong} - Skerrow Times"]) == right
    for other in ("Correction officers at Varn council pool strike", "CORRECTED-Tea prices rise", "Pool is not safe"):
        assert corrected(wrong, [wrong, other]) == wrong


@pytest.mark.parametrize("hours", [24, 72])
@pytest.mark.parametrize(
    "item",
    [
        ("Varn tunnel closed overnight for repairs", ""),
        ("Varn tunnel closed overnight", "The Varn tunnel is closed tonight for repairs. Drivers should use the pass."),
        ("白沙县气象台发布大雾黄色预警", ""),
    ],
)
def test_a_notice_that_recurs_is_a_new_event_each_time(loom, item, hours):
    assert ingested(loom, item, item, item, hours=hours) == [None] * 3
    assert len(groups(loom.export(), "event_id")) == 3
    loom.recluster(all=True)
    assert len(groups(loom.export(), "event_id")) == 3


@pytest.mark.parametrize(("text", "hours"), [("", 5), (" ".join(REPORT), 72)])
def test_a_headline_on_its_day_and_a_whole_article_days_later_are_reposts(loom, text, hours):
    assert ingested(loom, (HEADLINE, text), (HEADLINE, text), hours=hours) == [None, "0"]


def test_a_copy_that_is_cut_short_is_a_repost(loom):
    cuts = [REPORT, REPORT[:5], REPORT[:1], REPORT[:2] + REPORT[4:6]]
    items = [(HEADLINE, " ".join(cut)) for cut in cuts] + [("Landslide halts trains to Varn", " ".join(REPORT[:2]))]
    assert ingested(loom, *items) == [None, *"0000"]


def test_more_reporting_is_no_repost(loom):
    lead = (
        "Crews reopened one track at dawn after a crane lifted boulders off the Ombersley railway, beating forecasts."
    )
    texts = REPORT[:2], REPORT, [lead, *REPORT[1:7]]
    assert ingested(loom, *((HEADLINE, " ".join(text)) for text in texts)) == [None] * 3


@pytest.mark.parametrize(
    "form",
    [
        "<p>Article URL: https://a.example/{0}</p><p>Comments URL: https://b.example/{0}</p><p>Score: {0}</p>",
        "{0} points | {1} comments | shared on Pinwall",
        "submitted by reader{0} [link] [comments]",
        "Stimmen: {0}\nKommentare: {1}\nAufrufe: 1{0}",
    ],
)
def test_a_form_under_each_link_joins_nothing(loom, form):
    titles = ["How owls hear mice", "A compiler in one weekend", "Why kettles sing", "How glaciers carve valleys"]
    ingested(loom, *((title, form.format(21 + at, 40 + at)) for at, title in enumerate(titles)), language="en")
    assert loom.status().stories == len(titles)
    loom.recluster(all=True)
    assert loom.status().stories == len(titles)


@pytest.mark.parametrize(
    ("title", "text", "names"),
    [
        (
            "{}：股东拟减持不超过{}%股份",
            "{}公告，股东因资金需求，拟通过大宗交易减持不超过{}%的股份。",
            ("青禾药业", "远帆电子"),
        ),
        ("{}：股东拟减持不超过{}%股份", "", ("青禾药业", "远帆电子")),
        (
            "Regulator fines {} ${} million over late filings",
            "The regulator fined {} ${} million on Monday for filing its accounts late, and ordered an audit.",
            ("Orvane", "Pellin"),
        ),
        (
            "{} recompra acciones por {} millones",
            "La empresa {} anunció que recomprará acciones propias por {} millones durante el próximo ejercicio.",
            ("Orvane", "Pellin"),
        ),
    ],
)
@pytest.mark.parametrize("figures", [(3, 3), (3, 4)])
def test_two_companies_in_one_form_are_two_events(title, text, names, figures):
    """The breadth would join any pair that no rule keeps apart."""
    with Newsloom(event_breadth=8, story_breadth=8) as loom:
        items = [(title.format(*each), text.format(*each)) for each in zip(names, figures, strict=True)]
        assert ingested(loom, *items) == [None, None]
        assert len(groups(loom.export(), "event_id")) == 2
