"""Each feature's name is tied to its value, on inputs small enough to work out by hand."""

from math import exp, hypot, log, sqrt

import numpy as np
import pytest

from matcher.article import DAY, HOUR, Article
from matcher.clustering import features as f
from matcher.clustering.cluster import Centroid
from matcher.clustering.comparison import COMPARISONS, compare
from matcher.scoring.graph import DUMMY, FIXED_VERTICES, HEADLINE, LEAD, VERTEX, build_graphs
from matcher.scoring.overall import OVERALL
from matcher.text import marks as m
from matcher.text.document import Document, Vectoriser
from matcher.text.lexicon import Lexicon
from matcher.text.profiler import Profiler
from matcher.text.recent import RecentCounts

IDF = np.float32([7, 8, 9, 10, 12, 6, 6, 6])  # of the terms 0 to 7
KINDS = {
    "terms": 0,
    "headline": m.IN_HEADLINE,
    "lead": m.IN_LEAD,
    "names": m.NAME,
    "headline_names": m.NAME | m.IN_HEADLINE,
    "lead_names": m.NAME | m.IN_LEAD,
    "headline_places": m.PLACE | m.IN_HEADLINE,
    "lead_places": m.PLACE | m.IN_LEAD,
    "numbers": m.NUMBER,
    "lead_numbers": m.NUMBER | m.IN_LEAD,
    "times": m.TIME,
}


def named(columns, row):
    return {name: float(row[column]) for name, column in columns._asdict().items()}


def document(sentences, marks, weights=0, lead_weights=0, grams=((), ()), embedding=((0,), (0,)), day=0):
    """Its one concept is its first term."""
    terms, tokens, counts = np.unique(np.concatenate(sentences), return_inverse=True, return_counts=True)
    blank = Profiler()(Article("", "tug", "", "en"))
    headline, lead = (np.array(each, blank.lead_grams.dtype) for each in grams)
    stats = np.column_stack(np.broadcast_arrays(IDF[terms], counts, weights, lead_weights))
    return Document(
        blank._replace(terms=np.uint32(terms), headline_grams=headline, lead_grams=lead),
        day * DAY,
        np.float32(stats),
        np.full(len(terms), marks, np.uint8),
        np.uint16(tokens),
        np.uint16(np.cumsum([len(each) for each in sentences])),
        np.uint16([0]),
        np.float32(embedding),
        vector_rows=None,
        vectors=None,
        passages=None,
        is_table=False,
    )


def graph(marks_a, marks_b, days=3):
    """The shorter has the terms 0, 0, 1, 2, and the longer 0, 0, 0, 1, 1, 3, 3, 4."""
    a = document([[0, 1], [0, 2]], marks_a, [0.6, 0.5, 0.3], [0.2, 0.7, 0.1], ([1, 2], [1, 2, 3]), [[0.5], [0.3]])
    sentences, weights = [[0, 3], [1, 1, 3], [4], [0], [0]], ([0.4, 0.1, 0.8, 0.35], [0.9, 0.3, 0.15, 0.05])
    b = document(sentences, marks_b, *weights, ([2, 3, 4], [1, 2, 4]), [[0.7], [0.2]], days)
    return build_graphs([(a, b)])


def test_the_features_of_a_vertex():
    """Term 0 is in sentences with the terms 0, 0, 1, 2 on one side, and 0, 0, 0, 3 on the other."""
    vertices = graph(m.NAME | m.IN_HEADLINE, 0).vertices[0]
    once, twice, thrice = 1 / 2.5, 2 / 3.5, 3 / 4.5  # BM25 at equal lengths
    bm25 = 49 * twice * thrice / hypot(7 * twice, 8 * once, 9 * once) / hypot(7 * thrice, 10 * once)
    assert named(VERTEX, vertices[FIXED_VERTICES]) == pytest.approx(
        {
            "tfidf_cosine": 14 * 21 / hypot(14, 8, 9) / hypot(21, 10),
            "tf_cosine": 6 / sqrt(6 * 10),
            "bm25_cosine": bm25,
            "jaccard": 1 / 4,
            "ochiai": 1 / sqrt(3 * 2),
            "both_sides_present": 1,
            "shorter_sentences": log(1 + 2) / 2,
            "longer_sentences": log(1 + 3) / 2,
            "headline": 0,
            "lead": 0,
            "dummy": 0,
            "weight_in_the_shorter": 3 * 0.6,
            "weight_in_the_longer": 3 * 0.4,
            "lead_weight_in_the_shorter": 3 * 0.2,
            "lead_weight_in_the_longer": 3 * 0.9,
            "rarity": 7 / 9,
            "name": 1,
            "place": 0,
            "in_how_many_headlines": 1 / 2,
            "coverage_of_the_smaller_set": 14 / (31 + 1),
        }
    )
    flags = [VERTEX.headline, VERTEX.lead, VERTEX.dummy, VERTEX.both_sides_present]
    assert vertices[[HEADLINE, LEAD, DUMMY]][:, flags].tolist() == [[1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 0]]
    assert graph(m.PLACE, 0).vertices[0, FIXED_VERTICES, [VERTEX.name, VERTEX.place]].tolist() == [0, 1]


@pytest.mark.parametrize("marks", KINDS.values(), ids=KINDS)
@pytest.mark.parametrize("days", [0, 3])
def test_the_features_of_two_whole_articles(marks, days):
    """Every term has these marks. The squared IDFs add up to 113 for shared terms, and to 81 and 244 for the rest."""
    agreement = {
        "shorter_found": 113 / (113 + 81 + 1),
        "longer_found": 113 / (113 + 244 + 1),
        "shared": log(1 + 2 * 113 / 50),
        "in_dispute": log(1 + 81 / 25),
    }
    a = [7 * 2 / 3.125, 8 / 2.125, 9 / 2.125]  # BM25 at lengths of 4 and 8
    b = [7 * 3 / 4.875, 8 * 2 / 3.875, 10 * 2 / 3.875, 12 / 2.875]
    expected = {
        "tfidf_cosine": (14 * 21 + 8 * 16) / hypot(14, 8, 9) / hypot(21, 16, 20, 12),
        "tf_cosine": 8 / sqrt(6 * 18),
        "bm25_cosine": (a[0] * b[0] + a[1] * b[1]) / hypot(*a) / hypot(*b),
        "jaccard": 2 / 5,
        "ochiai": 2 / sqrt(3 * 4),
        "cosine": 0.6 * 0.4 + 0.5 * 0.1,
        "root_cosine": sqrt(0.29),
        "lead_cosine": sqrt(0.2 * 0.9 + 0.7 * 0.3),
        "lead_with_whole": sqrt(0.2 * 0.4 + 0.7 * 0.1),
        "whole_with_lead": sqrt(0.6 * 0.9 + 0.5 * 0.3),
        "rare_terms_shared": log(1 + 1),
        "best_shared_term": sqrt(0.6 * 0.4),
        "heaviest_missing_less": 0.3 + 0.1,
        "heaviest_missing_more": 0.8 + 0.15,
        "headline_grams": 1 / sqrt(2 * 3),
        "lead_grams": 2 / 3,
        "embedding": 0.5 * 0.7,
        "lead_embedding": 0.3 * 0.2,
        "has_embeddings": 1,
        "word_pairs": 0,
        "roles_agreeing": 0,
        "roles_disagreeing": 0,
        "dated": 1,
        "days_apart": log(1 + days),
        "same_day": float(days == 0),
        **dict.fromkeys(("timed", "hours_apart", "same_outlet", "other_outlets"), 0),
        "shorter_length": log(1 + 4),
        "longer_length": log(1 + 8),
    }
    for kind, needed in KINDS.items():
        expected |= {f"{kind}_{name}": value * (marks & needed == needed) for name, value in agreement.items()}
    assert named(OVERALL, graph(marks, marks, days).overall[0]) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("time", "fields", "expected"),
    [
        (60 + 2 * HOUR, {"source": "coast herald"}, [1, log(1 + 2), 1, 0]),
        (60 + 9 * DAY, {"url": "https://post.example/tug"}, [1, log(1 + 72), 0, 1]),
        (16 * HOUR, {}, [0, 0, 0, 0]),
    ],
)
def test_the_features_of_hours_and_outlets(time, fields, expected):
    profiler, vectoriser = Profiler(), Vectoriser(Lexicon.empty())
    first = vectoriser(profiler(Article("", "Tug sinks", source="Coast Herald")), 60)
    row = build_graphs([(first, vectoriser(profiler(Article("", "Old tug sinks", **fields)), time))]).overall[0]
    found = row[[OVERALL.timed, OVERALL.hours_apart, OVERALL.same_outlet, OVERALL.other_outlets]]
    assert found == pytest.approx(expected)


def test_the_features_of_word_order():
    """The same names follow the terms 0 and 1, and different ones follow term 2."""
    pair = document([[0, 1, 2, 6, 7]], m.NAME), document([[0, 1, 2, 3, 4, 5]], m.NAME)
    found = build_graphs([pair]).overall[0, [OVERALL.word_pairs, OVERALL.roles_agreeing, OVERALL.roles_disagreeing]]
    assert found == pytest.approx([sqrt(2 / 5), log(1 + 2), log(1 + 1)])


def test_the_comparison_of_two_centroids():
    """They share term 1. Its heft, the square of both weights' sum, is 0.64 and 0.81; the others' is 0.16 and 0.25."""
    own = Centroid(np.uint32([1, 2]), np.float32([[0.6, 0.2, 0.9, 0.5], [0.3, 0.1, 0.7, 0.4]]), np.float32([0.3, 0.4]))
    other = Centroid(np.uint32([1, 3]), np.float32([[0.5, 0.4, 0.8, 0.3], [0.2, 0.3, 0.6, 0.1]]), np.float32([0.7, 0]))
    recent = RecentCounts(np.uint16([0, 10, 4, 5]), np.full(4, 0.01, "f4"), 100, 7.0)  # bursts of 0.8, 0.5 and 0.6
    lengths, masses = sqrt(0.45 * 0.29), (0.64 * 0.9 + 0.16 * 0.7, 0.81 * 0.8 + 0.25 * 0.6)
    names, bursts = (0.64 * 0.5 + 0.16 * 0.4, 0.81 * 0.3 + 0.25 * 0.1), (0.48**2 + 0.15**2, 0.4**2 + 0.12**2)
    assert named(COMPARISONS, compare(own, 2, other, 3, recent)) == pytest.approx(
        {
            "centroid_cosine": sqrt(0.3 / lengths),
            "centroid_product": sqrt(0.3),
            "lead_cosine": sqrt(0.08 / sqrt(0.05 * 0.25)),
            "name_cosine": sqrt(0.3 * 0.15 / hypot(0.3, 0.12) / hypot(0.15, 0.02)),
            "embedding_cosine": 0.6,
            "core_cosine": sqrt(0.64 * 0.81 / hypot(0.64, 0.16) / hypot(0.81, 0.25)),
            "own_terms_found": 0.64 * 0.72 / masses[0],
            "other_terms_found": 0.81 * 0.72 / masses[1],
            "own_names_found": 0.64 * 0.5 * 0.8 / names[0],
            "other_names_found": 0.81 * 0.3 * 0.9 / names[1],
            "own_tightness": sqrt(0.45),
            "other_tightness": sqrt(0.29),
            "best_shared_term": sqrt(0.3 / lengths),
            "embedding_product": 0.21,
            "own_embedding_tightness": 0.5,
            "other_embedding_tightness": 0.7,
            "own_names_missing": sqrt((names[0] - 0.64 * 0.5 * 0.8) / masses[0]),
            "other_names_missing": sqrt((names[1] - 0.81 * 0.3 * 0.9) / masses[1]),
            "burst_cosine": sqrt(0.48 * 0.4 / sqrt((bursts[0] + 0.0045) * (bursts[1] + 0.0029))),
            "burst_of_shared_terms": 0.8,
            "best_shared_burst": 0.72 * 0.8,
            "own_burst": sqrt(bursts[0] / 0.45),
            "other_burst": sqrt(bursts[1] / 0.29),
            "own_bursts_found": 0.64 * 0.72 * 0.8 / (0.64 * 0.9 * 0.8 + 0.16 * 0.7 * 0.5 + 0.02 * masses[0]),
            "other_bursts_found": 0.81 * 0.72 * 0.8 / (0.81 * 0.8 * 0.8 + 0.25 * 0.6 * 0.6 + 0.02 * masses[1]),
            "share_of_recent_uses": (0.9 * 2 + 0.8 * 3) / 10,
            "recent_rarity": log(600 / 10),
            "likelihood_ratio": sqrt(0.64 * log(1 + 0.8 * 600 / 10) / (4 * 0.45)),
            "articles_a_day": log(1 + 7),
            "share_of_recent_articles": sqrt(5 / 600),
            "well_known_names_alone": 1 - (10 / 20) ** 2 - 0.4,
        },
        abs=1e-6,
    )
    alike = named(COMPARISONS, compare(own, 2, own, 2, recent))
    assert (alike["centroid_cosine"], alike["best_shared_term"]) == pytest.approx((1, sqrt(0.36 / 0.45)))


@pytest.mark.parametrize("stage", f.STAGES)
def test_the_features_of_two_clusters(stage):
    """The events 0 and 1 have three edges between them, and each has one to event 2."""
    clusters = np.zeros((3, f.CLUSTER_COLUMNS))
    inner = [f.INNER + each for each in (f.COUNT, f.SUM_EVENT, f.SUM_COSINE, f.MASS_EVENT)]
    clusters[:, [f.FIRST, f.LAST, f.SIZE, f.EVENTS, f.LENGTH, f.BACKGROUND, *inner]] = [
        [9 * DAY + 60, 9 * DAY + 60, 1, 6, 4.5, 0.11, 2, 7, 0.9, 1.5],
        [60, 8 * DAY + 60, 4, 2, 22, 0.52, 5, 13, 3.1, 4.2],
        [0, 0, 9, 1, 0, 0, 0, 0, 0, 0],
    ]
    scores = np.float32([[0.2, 0, 2], [0.35, 0, 3], [0.5, 1.2, 7], [0.15, -1, 0], [0.25, -2, 0]])
    comparisons = np.float32(10 + np.arange(3 * len(COMPARISONS))).reshape(3, -1)
    ends, aggregated = np.array([[0, 1], [0, 2], [1, 2]]), f.aggregate(scores, np.array([0, 0, 0, 1, 2]), 3)
    row = f.features(stage, "event", clusters, ends, aggregated, comparisons, np.arange(1))[0]
    mass, to_smaller, to_larger = 0.5 + 0.5 + 1 / (1 + exp(-1.2)), 1 / (1 + exp(1)), 1 / (1 + exp(2))
    expected = named(COMPARISONS, comparisons[0]) | {
        "merging_on_arrival": float(stage == "merge"),
        "at_night": float(stage == "group"),
        "best_event_edge": 1.2,
        "best_story_edge": 7,
        "best_cosine": 0.5,
        "mean_event_edge": 0.4,
        "mean_story_edge": 4,
        "mean_cosine": 0.35,
        "edges": log(3),
        "share_with_edges": sqrt(3 / 4),
        "dated": 1,
        "days_apart": log(1 + 1),
        "days_between_starts": log(1 + 9),
        "own_terms_over_weeks": log(10 / 8) * (comparisons[0, COMPARISONS.share_of_recent_uses] - 0.3),
        "timed": 1,
        "hours_apart": log(1 + 24),
        "hours_between_starts": log(1 + 72),
        "shared_neighbours": 1 / (4 + 0.1),
        "shared_matches": sqrt(to_smaller * to_larger) / (sqrt((mass + to_smaller) * (mass + to_larger)) + 0.1),
    }
    of_each = {
        "size": (0, log(4)),
        "alone": (1, 0),
        "events": (log(6), log(2)),
        "length": (4.5, 22 / 4),
        "background": (0.11, 0.52 / 4),
        "days_it_lasted": (0, log(1 + 8)),
        "inner_edge": (7 / 2, 13 / 5),
        "inner_cosine": (0.9 / 2, 3.1 / 5),
        "share_of_its_outer_edges": (mass / (mass + to_smaller + 0.1), mass / (mass + to_larger + 0.1)),
        "share_of_all_its_edges": (sqrt(mass / (mass + to_smaller + 1.6)), sqrt(mass / (mass + to_larger + 4.3))),
        "cosine_outside": (0.15, 0.25),
        "rival_edge": (-1, -2),
        "rival_centroid_cosine": comparisons[1:, COMPARISONS.centroid_cosine],
        "rival_embedding_cosine": comparisons[1:, COMPARISONS.embedding_cosine],
    }
    for name, (smaller, larger) in of_each.items():
        expected |= {f"smaller_{name}": smaller, f"larger_{name}": larger}
    assert named(f.FEATURES, row) == pytest.approx(expected, rel=1e-6, abs=1e-6)
