"""Fails when accuracy on real news drops. The floors are about two points under the shipped model's figures."""

import pytest

from newsloom import Newsloom
from tests.support import corpus_file

pytestmark = pytest.mark.usefixtures("shipped")


@pytest.mark.parametrize("nightly", [False, True], ids=["streaming", "nightly"])
@pytest.mark.parametrize(
    ("corpus", "level", "floors"),
    [
        ("zh-events", "event", (0.86, 0.86)),
        ("en-roundups", "event", (0.92, 0.935)),
        ("en-leads", "event", (0.80, 0.84)),
        ("en-lookalikes", "event", (0.88, 0.94)),
        ("zh-timelines", "story", (0.88, 0.90)),
        ("en-shootings", "story", (0.94, 0.95)),
        ("en-stories", "story", (0.87, 0.875)),
    ],
)
def test_b_cubed_f1(corpus, level, floors, nightly):
    results = {each.level: each for each in Newsloom().evaluate(corpus_file(corpus, "test"), recluster=nightly)}
    assert results[level].b_cubed.f1 >= floors[nightly]


TEMPLATES = {
    "results": (
        "{} CORP 1ST QTR NET",
        "Shr {1} cts vs {2} cts\n    Net {1}5,000 vs {2}3,000\n    Revs {2}.4 mln vs {1}.1 mln",
        ["TORVANE", "BELLIMORE", "QUANTREX"],
    ),
    "market close": (
        "{} stocks close higher",
        "{0} shares closed higher on Tuesday. The main {0} index rose {1} points to 4,{2}0 in moderate trading.",
        ["Madrid", "Oslo", "Jakarta"],
    ),
    "weather": (
        "Heavy rain forecast for {} on Tuesday",
        "Forecasters expect {1} millimetres of rain in {0} on Tuesday, with winds of {2} miles an hour.",
        ["Averly", "Kelsworth", "Thessery"],
    ),
    "match report": (
        "{} win at home",
        "{0} won at home on Tuesday with goals after {1} and {2} minutes. The win lifts {0} up the table.",
        ["Corrin", "Eastwold", "Pembry"],
    ),
    "case counts": (
        "{}新增{}例流感确诊病例",
        "{0}卫生部门通报，3月4日0时至24时，{0}新增流感确诊病例{1}例，治愈出院{2}例。目前病例均在定点医院治疗，病情稳定。",
        ["江苏", "云南", "吉林"],
    ),
}


@pytest.mark.parametrize("name", TEMPLATES)
def test_templated_items_about_different_subjects_stay_apart(name):
    """All fictional."""
    title, text, subjects = TEMPLATES[name]
    fillings = [(subject, 12 + 9 * at, 61 + 13 * at) for at, subject in enumerate(subjects)]
    with Newsloom() as loom:
        loom.ingest(
            {"title": title.format(*f), "text": text.format(*f), "published_at": "2025-03-04"} for f in fillings
        )
        assert loom.status().stories == len(subjects)
