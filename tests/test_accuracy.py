"""Fails when accuracy on real news drops. The floors are about two points under the shipped model's figures."""

import pytest

from matcher.article import LEVELS
from matcher.metrics import b_cubed, lea, purity
from newsloom import Newsloom
from storage.window import Window
from streams.sources.labelled import read_corpus
from streams.training.evaluation import cluster_in_stages

pytestmark = pytest.mark.usefixtures("shipped")


@pytest.mark.parametrize(
    ("name", "floors", "least_gain"),
    [
        ("en-dense", (0.65, 0.73, 0.84), 0),
        ("zh-dense", (0.77, 0.815, 0.83), 0),
        ("ru-dense", (0.76, 0.8, 0.81), -0.04),  # here the night costs stories more than it gains events
    ],
)
def test_a_dense_feed_on_arrival_and_at_night(shipped, corpus_file, name, floors, least_gain):
    corpus = read_corpus(corpus_file(name, "test"))
    gold = {level: [item.label(level) for item in corpus.articles] for level in LEVELS}
    arrival, night = (
        [*(lea(gold[level], found[level]).f1 for level in LEVELS), purity(gold["story"], found["story"])]
        for found, _ in cluster_in_stages(shipped, corpus, [None])
    )
    assert all(figure >= floor for figure, floor in zip(arrival, floors, strict=True)), arrival
    assert sum(night[:2]) - sum(arrival[:2]) > least_gain and night[2] >= floors[2]


@pytest.mark.parametrize(
    ("name", "level", "floors"),
    [
        ("zh-events", "event", (0.855, 0.85)),
        ("en-roundups", "event", (0.905, 0.895)),
        ("en-leads", "event", (0.765, 0.765)),
        ("en-lookalikes", "event", (0.905, 0.925)),
        ("zh-timelines", "story", (0.855, 0.84)),
        ("en-shootings", "story", (0.88, 0.895)),
        ("en-stories", "story", (0.85, 0.85)),
    ],
)
def test_b_cubed_f1_on_arrival_and_at_night(shipped, corpus_file, name, level, floors):
    corpus = read_corpus(corpus_file(name, "test"))
    for (found, _), floor in zip(cluster_in_stages(shipped, corpus, [Window()]), floors, strict=True):
        assert b_cubed([item.label(level) for item in corpus.articles], found[level]).f1 >= floor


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


def test_tables_of_other_companies_figures_stay_apart_though_their_rows_differ():
    """All fictional."""
    tables = {
        "TORVANE INC <TVNE> YEAR NET": (
            "Oper shr 13 cts vs 6 cts\nOper net 2,124,000 vs 909,100\nRevs 53.6 mln vs 41.2 mln"
        ),
        "OLD BELLIMORE MILLS <OBML> 3RD QTR JAN 31 LOSS": (
            "Shr loss 41 cts vs profit 1.13 dlrs\nOper net loss 3,093,000 vs profit 7,250,000\n"
            "Revs 18.4 mln vs 22.9 mln\nNine mths\nOper shr 27 cts vs 88 cts\n"
            "Oper net 415,000 vs 1,730,000\nRevs 61.5 mln vs 70.3 mln"
        ),
    }
    (first, figures), _ = tables.items()
    tables[first.replace("NET", "OPER NET")] = f"{figures}\nAvg shrs 16.3 mln vs 15.1 mln"
    with Newsloom() as loom:
        loom.ingest({"title": title, "text": text, "published_at": "2025-03-04"} for title, text in tables.items())
        stories = {each["title"]: each["story_id"] for each in loom.export()}
    torvane, bellimore, torvane_again = map(stories.get, tables)
    assert torvane == torvane_again != bellimore


# All fictional.
ON_ONE_COUNTRY = {
    "en": [
        ("Portugal raises its toll on lorries", "Hauliers in Portugal will pay more for motorways from May."),
        ("Portugal's beekeepers report a poor spring", "Rain has kept the bees of Portugal in their hives."),
        ("Museum in Portugal shows Roman coins", "A hoard found in northern Portugal goes on display."),
        ("Portugal to train more dentists", "Universities in Portugal will add places for dental students."),
    ],
    "zh": [
        ("葡萄牙上调货车通行费", "葡萄牙高速公路的货车收费将从五月起提高。"),
        ("葡萄牙蜂农遭遇歉收", "连日阴雨使葡萄牙的蜂蜜产量下降。"),
        ("葡萄牙博物馆展出古钱币", "葡萄牙北部出土的一批钱币首次公开展出。"),
        ("葡萄牙将培养更多牙医", "葡萄牙的大学将扩招口腔专业学生。"),
    ],
}


@pytest.mark.parametrize("language", ON_ONE_COUNTRY)
def test_a_country_is_not_a_story(language):
    with Newsloom() as loom:
        loom.ingest({"title": a, "text": b, "published_at": "2025-03-04"} for a, b in ON_ONE_COUNTRY[language])
        assert loom.status().stories == 4
        assert loom.recluster().moved == 0
