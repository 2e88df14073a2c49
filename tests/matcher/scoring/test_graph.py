"""Concept graphs, against values worked out by hand and against a plain reference."""

import math
import subprocess
import sys
from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from matcher.article import Article
from matcher.optional.communities import edge_betweenness, find_communities
from matcher.scoring.alignment import in_order, levenshtein
from matcher.scoring.graph import DUMMY, FIXED_VERTICES, HEADLINE, VERTEX, build_graphs
from matcher.scoring.overall import OVERALL
from matcher.scoring.scorer import graph_builder
from matcher.text.document import IDF, Vectoriser
from matcher.text.lexicon import Lexicon
from matcher.text.profiler import Profiler
from matcher.text.tokens import term_hash
from tests.support import of_event


def test_a_small_graph_by_hand():
    """With no lexicon all terms have one IDF, so cosines are those of the counts."""
    a, b = (
        Vectoriser(Lexicon.empty())(Profiler()(Article("x", "", text)), None)
        for text in ("tug fog!\ntug rope!", "tug fog fog!\ncrane dock!")
    )
    graphs = build_graphs([(a, b)])
    tug, fog, crane = (graphs.labels[0].tolist().index(term_hash(word)) for word in ("tug", "fog", "crane"))
    assert graphs.sizes[0] == FIXED_VERTICES + 5
    assert graphs.sentences[0, :, tug].tolist() == [0b110, 0b010]
    # tug: (tug 2, fog 1, rope 1) against (tug 1, fog 2). Pooled, fog has (tug 2, fog 3) and tug (tug 3, fog 3, rope 1).
    columns = [VERTEX.tf_cosine, VERTEX.jaccard, VERTEX.ochiai, VERTEX.both_sides_present]
    assert graphs.vertices[0, tug, columns] == pytest.approx([4 / math.sqrt(30), 2 / 3, 2 / math.sqrt(6), 1])
    assert graphs.vertices[0, crane, columns].tolist() == [0] * 4
    assert graphs.edges[0, tug, fog] == pytest.approx(15 / math.sqrt(19 * 13))
    assert graphs.edges[0, tug, crane] == 0


def cosine(a, b, weight):
    dot = lambda x, y: sum(x[term] * y[term] * weight[term] ** 2 for term in x if term in y)  # noqa: E731
    return dot(a, b) / math.sqrt(dot(a, a) * dot(b, b)) if dot(a, b) else 0


@pytest.mark.parametrize("event", ["ferry-refloated", "strike-ends", "quake-school", "marathon"])
def test_graphs_agree_with_a_plain_reference(vectorise, event):
    pair = in_order(*map(vectorise, of_event(event)[:2]))
    graphs = build_graphs([pair])
    idf = {}
    for document in pair:
        for term, value in zip(document.terms.tolist(), document.stats[:, IDF].tolist(), strict=True):
            idf[term] = max(value, idf.get(term, 0))
    texts = [[part.tolist() for part in np.split(d.terms[d.tokens], d.sentence_ends[:-1])] for d in pair]
    keywords = graphs.labels[0, FIXED_VERTICES : graphs.sizes[0]].tolist()
    assert sorted(keywords) == sorted({term for d in pair for term in d.terms[d.concepts].tolist()})

    def bags(belongs):
        return [
            Counter(term for at, words in enumerate(text) if belongs(at, words) for term in words) for text in texts
        ]

    sets = {FIXED_VERTICES + at: bags(lambda _, words, k=k: k in words) for at, k in enumerate(keywords)}
    sets |= {HEADLINE: bags(lambda at, _: at == 0), DUMMY: bags(lambda _, words: not set(words) & set(keywords))}
    for vertex, (a, b) in sets.items():
        expected = cosine(a, b, idf), cosine(a, b, dict.fromkeys(idf, 1)), len(a & b) / max(len(a | b), 1)
        found = graphs.vertices[0, vertex, [VERTEX.tfidf_cosine, VERTEX.tf_cosine, VERTEX.jaccard]]
        assert found == pytest.approx(expected, abs=1e-5)
    for (i, (a, b)), (j, (c, d)) in combinations(sets.items(), 2):
        assert graphs.edges[0, i, j] == graphs.edges[0, j, i] == pytest.approx(cosine(a + b, c + d, idf), abs=1e-5)


def overall(vectorise, a, b):
    return dict(
        zip(OVERALL._fields, build_graphs([in_order(vectorise(a), vectorise(b))]).overall[0].tolist(), strict=True)
    )


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        ("Gaddafi", "Gadhafi", True),
        ("Tidewater", "Tydewatter", True),
        ("泽连斯基", "泽伦斯基", True),
        ("Iran", "Iraq", False),
        ("Iceland", "Ireland", False),
        ("Austria", "Australia", False),
        ("山东", "山西", False),
        ("山东大学", "山西大学", False),
        ("1234567", "1234568", False),
    ],
)
def test_spelling_variants_are_one_term(vectorise, a, b, same):
    frame = "it is {}" if a.isascii() else "的的的，{}"
    shared = overall(vectorise, {"text": frame.format(a)}, {"text": frame.format(b)})["jaccard"]
    assert shared > 0.3 if same else shared == 0


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text("abc斯基", max_size=10), st.text("abc斯基", max_size=10))
def test_levenshtein_agrees_with_rapidfuzz(a, b):
    assert levenshtein(*(np.array(list(map(ord, word)), np.uint16) for word in (a, b))) == Levenshtein.distance(a, b)


def test_different_names_and_numbers_in_one_role_are_evidence(vectorise):
    text = "Police in {} arrested {} suspects."
    first = {"text": text.format("Averly", 14), "published_at": "2025-03-01"}
    found = overall(vectorise, first, {"text": text.format("Kelsworth", 30), "published_at": "2025-03-04"})
    assert found["roles_disagreeing"] == pytest.approx(math.log1p(2))
    assert (found["dated"], found["days_apart"]) == (1, pytest.approx(math.log1p(3)))
    same = overall(vectorise, first, {"text": first["text"]})
    assert found["names_in_dispute"] > same["names_in_dispute"] == same["roles_disagreeing"] == same["dated"] == 0


@pytest.mark.parametrize("seed", range(5))
def test_edge_betweenness_agrees_with_networkx(seed):
    graph = nx.gnp_random_graph(14, 0.25, seed)
    found = edge_betweenness(nx.to_numpy_array(graph) > 0)
    for edge, expected in nx.edge_betweenness_centrality(graph, normalized=False).items():
        assert found[edge] == pytest.approx(expected)


def test_communities_are_cut_at_the_bridge_and_may_overlap():
    together = nx.to_numpy_array(nx.barbell_graph(4, 0), dtype=np.int64) + 4 * np.eye(8, dtype=np.int64)
    assert [np.flatnonzero(row).tolist() for row in find_communities(together)] == [[0, 1, 2, 3], [4, 5, 6, 7]]
    together[3, 3] = 1  # now all its sentences are shared with keyword 4
    assert [np.flatnonzero(row).tolist() for row in find_communities(together)] == [[0, 1, 2, 3], [3, 4, 5, 6, 7]]


def test_with_communities_each_sentence_has_one_concept(vectorise):
    pair = in_order(*map(vectorise, of_event("ferry-refloated")))
    graphs = graph_builder(communities=True)([pair])
    assert graphs.sizes[0] < build_graphs([pair]).sizes[0]
    for masks, document in zip(graphs.sentences[0].tolist(), pair, strict=True):
        assert sum(masks[DUMMY:]) == 2 ** len(document.sentence_ends) - 1


@pytest.mark.slow
def test_the_default_network_loads_no_optional_method():
    script = """
import sys
from matcher.neural.training import PairNetwork, Variant
from matcher.scoring import drawing, scorer
PairNetwork(Variant()), scorer.graph_builder(Variant().communities)
print(*sys.modules)
"""
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert "matcher.neural.gcn" in loaded and "matcher.optional" not in loaded
