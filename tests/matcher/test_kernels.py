"""Plain references for the fast code that has none beside its other tests."""

import json
import os
import re
import subprocess
import sys
import unicodedata
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from matcher import lookup
from matcher.clustering import centroids
from matcher.clustering.comparison import COMPARISONS, compare
from matcher.clustering.features import FEATURES
from matcher.retrieval import vectors
from matcher.retrieval.postings import LEVELS, LISTED_TERMS, Heaviest, Postings, shortlists
from matcher.text import normalise
from matcher.text.document import LEAD_WEIGHT, WEIGHT
from matcher.text.recent import MASK, RecentCounts
from matcher.text.search_terms import entry_of, index_terms
from storage.backends.sql import storable
from tests.support import SAMPLE, SAMPLE_FILE

SEEDED = settings(derandomize=True, database=None, deadline=None)
TEXT = st.text(st.sampled_from(list("地震國倒塌あ한 ab１Ｂé’\u0301\n\0\u200b\ud800😀。")), max_size=60)


@SEEDED
@given(TEXT)
def test_folding_by_table(text):
    assert normalise.fold(text * 300) == text.translate(normalise._FOLDING) * 300


@SEEDED
@given(TEXT)
def test_search_terms(text):
    folded = normalise.plain(unicodedata.normalize("NFC", storable(text)), "zh").replace("\0", "")
    runs = re.findall("[\u3040-\u9fff\uac00-\ud7af]+", folded)
    terms = entry_of(index_terms("", text), "zh").distinct_terms()
    assert {term for term in terms if term >= "\u3040"} == {run[at : at + 2] for run in runs for at in range(len(run))}
    assert index_terms("", text) == index_terms("", storable(text))  # or deleting it would leave terms behind


HASHES = st.lists(st.sampled_from([0, 1, 65_535, 65_536, 2**31, 2**32 - 1]) | st.integers(0, 2**32 - 1), max_size=30)


@SEEDED
@given(HASHES, HASHES)
def test_looking_up_hashes(sought, held):
    repeating, known, hashes = np.uint32(sorted(held)), np.uint32(sorted(set(held))), np.uint32(sought)
    rows = [known.tolist().index(each) if each in held else len(known) for each in sought]
    assert lookup.rows_of(hashes, known).tolist() == rows
    assert lookup.rows_by_directory(hashes, known, lookup.directory_of(known)).tolist() == rows
    directory = lookup.directory_of(repeating)
    assert [lookup.row_after(each, repeating, directory) for each in hashes] == [
        sum(other <= each for other in held) for each in sought
    ]


def test_the_signature():
    terms, weights, signs = (
        np.array([3, 70_000, 2**31], np.uint32),
        np.float32([0.2, 0.5, 0.9]),
        vectors._random_signs(),
    )
    projection = sum(
        weight * signs[term % 2**15 :][: vectors.BITS] for term, weight in zip(terms, weights, strict=True)
    )
    assert np.array_equal(np.unpackbits(vectors.signature_of(terms, weights)), projection > 0)


def test_shortlists_rank_by_the_product_on_the_heaviest_terms():
    rng = np.random.default_rng(0)
    bags = [
        dict(zip(rng.choice(900, size, replace=False), rng.random(size), strict=True))
        for size in rng.integers(0, 150, 80)
    ]
    terms = np.array([term for bag in bags for term in bag], np.uint32)
    weights, starts = np.float32([w for bag in bags for w in bag.values()]), np.cumsum([0, *map(len, bags)])
    current, rows = rng.random(80) < 0.8, np.arange(0, 80, 7)
    found = shortlists(
        Postings.of_heaviest(terms, weights, starts[:-1], starts[1:]),
        current,
        Heaviest.of(terms, weights, starts),
        rows,
        np.zeros((80, 5)),
    )
    heavy = [dict(Counter(bag).most_common(LISTED_TERMS)) for bag in bags]
    for row, own in zip(rows, found.tolist(), strict=True):
        products = {
            document: sum(w * round(LEVELS * heavy[document].get(term, 0)) for term, w in heavy[row].items())
            for document in np.flatnonzero(current)
        }
        assert [document for document in own if document >= 0] == [
            document for document, product in Counter(products).most_common(5) if product
        ]


def test_centroids_and_embedding(vectorise):
    documents = [vectorise(each) for each in SAMPLE[:3]]
    terms = np.unique(np.concatenate([each.terms for each in documents]))
    dense = np.zeros((3, 2, len(terms)))
    for row, each in zip(dense, documents, strict=True):
        row[:, np.searchsorted(terms, each.terms)] = each.stats[:, [WEIGHT, LEAD_WEIGHT]].T
    a, b, c = map(centroids.centroid_of, documents)
    blended, mean = centroids.blend(a, b, 0.25), 0.75 * dense[0] + 0.25 * dense[1]
    recent = RecentCounts.of([each.terms for each in documents] * 10, np.zeros(30), np.full(MASK + 1, 0.1, "f4"))
    found = dict(zip(COMPARISONS._fields, compare(c, 1, blended, 2, recent), strict=True))
    frequencies, products = 10 * (dense[:, 0] > 0).sum(0), dense[2, 0] * mean[0]

    def cosine(x, y):
        return x @ y / np.linalg.norm(x) / np.linalg.norm(y)

    expected = {
        "centroid_cosine": cosine(dense[2, 0], mean[0]) ** 0.5,
        "centroid_product": (dense[2, 0] @ mean[0]) ** 0.5,
        "lead_cosine": cosine(dense[2, 1], mean[1]) ** 0.5,
        "core_cosine": cosine(dense[2].sum(0) ** 2, mean.sum(0) ** 2) ** 0.5,
        "other_tightness": np.linalg.norm(mean[0]),
        "burst_of_shared_terms": np.average(1 - (30 * 0.1 + 1) / frequencies, weights=products),
        "recent_rarity": np.average(np.log(530 / frequencies), weights=products),
        "articles_a_day": np.log(31),
        "embedding_cosine": cosine(c.embedding, 0.75 * a.embedding + 0.25 * b.embedding),
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-5)
    assert centroids.cosine(c, blended) == pytest.approx(cosine(dense[2, 0], mean[0]), abs=1e-5)
    assert centroids.closeness(documents[2], blended) == pytest.approx(dense[2].sum(0) @ mean.sum(0), abs=1e-5)
    known = documents[0].vector_rows >= 0
    embedding = documents[0].stats[known, WEIGHT] @ documents[0].vectors[documents[0].vector_rows[known]]
    assert a.embedding == pytest.approx(embedding / np.linalg.norm(embedding), abs=1e-5)


@pytest.mark.parametrize("level", ["event", "story"])
def test_a_classifier(models, level):
    classifier = models.trained.matcher.classifiers["group", level]
    rows = np.random.default_rng(0).random((9, len(FEATURES)), "f4")
    hidden = np.minimum(rows, classifier.ceiling) @ classifier.hidden + classifier.hidden_bias
    heads = np.maximum(hidden, 0) @ classifier.output.T + classifier.output_bias
    both = (1 / (1 + np.exp(-heads.astype(float)))).prod(1)
    assert classifier(rows) == pytest.approx(
        np.log(both / (1 - both)) + rows @ classifier.bias[:-1] + classifier.bias[-1], abs=1e-3
    )


@pytest.mark.slow
def test_every_kernel_gives_the_same_as_plain_python(tmp_path):
    """The whole pipeline, with compiling turned off."""
    script = """
import json, sys, newsloom
with newsloom.Newsloom(sys.argv[1]) as loom:
    loom.ingest(json.loads(line) for line in open(sys.argv[2], encoding="utf-8").readlines()[:14])
    loom.recluster(all=True)
    records = list(loom.export())
    scores = [c.same_story or 0 for each in records for c in loom.explain(each["id"]).comparisons]
    print(json.dumps([records, scores]))
"""

    def run(disabled):
        command = [sys.executable, "-W", "ignore", "-c", script, tmp_path / f"{disabled}.db", SAMPLE_FILE]
        return json.loads(subprocess.check_output(command, env=os.environ | {"NUMBA_DISABLE_JIT": disabled}))

    (records, scores), (plain_records, plain_scores) = run("0"), run("1")
    assert (records, len(scores) > 10) == (plain_records, True)
    assert scores == pytest.approx(plain_scores, abs=1e-3)
