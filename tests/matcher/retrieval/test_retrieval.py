from functools import partial

import numpy as np
import pytest
from scipy import sparse

from matcher.archive import KeyedProfile
from matcher.article import DAY
from matcher.clusterer import scored_edges
from matcher.retrieval.segments import SegmentedShard, SegmentFolder
from matcher.retrieval.shards import SHORTLIST, Shard
from matcher.retrieval.vectors import Queries, vector
from matcher.training.memory import MemoryArchive
from streams.sources.records import to_article
from streams.transaction import new_clusterer
from tests.support import SAMPLE, of_event


def topical_vectors(count, seed):
    """Groups of five share a third of their terms."""
    rng = np.random.default_rng(seed)
    vocabulary = rng.integers(0, 2**32, 20_000, np.uint32)
    topics = rng.choice(vocabulary, (count // 5 + 1, 40))
    terms = [np.unique(np.append(topics[at // 5], rng.choice(vocabulary, 80))) for at in range(count)]
    return [vector(own, rng.uniform(0.5, 1, len(own)).astype(np.float32)) for own in terms]


def brute_force(vectors):
    _, columns = np.unique(np.concatenate([each.terms for each in vectors]), return_inverse=True)
    starts = np.cumsum([0] + [len(each.terms) for each in vectors])
    matrix = sparse.csr_array((np.concatenate([each.weights for each in vectors]), columns, starts))
    return (matrix @ matrix.T).toarray()


@pytest.mark.parametrize(("count", "sealed"), [(SHORTLIST - 2, False), (750, False), (750, True)])
def test_search_agrees_with_brute_force_also_after_removals(count, sealed, monkeypatch, tmp_path):
    if sealed:
        monkeypatch.setattr("matcher.retrieval.segments.SEALED_FROM", 100)
    vectors, shard = topical_vectors(count, count), SegmentedShard(("time", 0), SegmentFolder(tmp_path / "en", "a"))
    cosines, error = brute_force(vectors), 6e-3 if sealed else 1e-5  # a segment's weights are rounded
    for key in np.random.default_rng(0).permutation(count).tolist():
        shard.add_arrival(key, key, vectors[key] if key % 3 else vectors[key]._replace(signature=None))
        if len(shard) % 100 == 0:
            shard.search(Queries([vectors[key]], 1), np.arange(1))
    assert [len(each) for each in shard.segments] == [400, 200, 100] * sealed
    assert len(list(tmp_path.glob("en/*"))) == 3 * sealed
    for removed in ([], [key for key in range(count) if key % 5 > 1]):
        shard.remove_all(removed)
        cosines[:, removed] = -1
        top_k = 2 if removed else 5
        queries = Queries(vectors, top_k)
        shard.search(queries, np.arange(count))
        for row, found in enumerate(queries.results()):
            assert [cosine for _, cosine in found] == pytest.approx(np.sort(cosines[row])[::-1][:top_k], abs=error)
            assert [cosine for _, cosine in found] == pytest.approx([cosines[row, key] for key, _ in found], abs=error)


def test_a_short_result_list_has_no_padding():
    first, second = topical_vectors(2, 0)
    shard, queries = Shard(), Queries([second], 10)
    shard.add(7, first)
    shard.search(queries, np.arange(1))
    assert [key for key, _ in queries.results()[0]] == [7]


@pytest.fixture
def stream(models):
    """Feeds (record, day) pairs as one batch, and returns each one's candidates."""
    archive, clusterer, count = MemoryArchive(), new_clusterer(models, "en", None), 0

    def feed(*batch, arrivals_since=0):
        nonlocal count
        count += arrivals_since
        entries = [
            KeyedProfile(
                count + at, count + at, None if day is None else day * DAY, models.profiler(to_article(record))
            )
            for at, (record, day) in enumerate(batch)
        ]
        count += len(batch)
        keys = [entry.key for entry in entries]
        outcome = clusterer.cluster(archive, entries, keys, partial(scored_edges, models.scorer))
        archive.store(entries, outcome)
        return [[edge.other for edge in outcome.edges[key]] for key in keys]

    feed.index, feed.documents = clusterer.retriever.articles, clusterer.documents
    return feed


FIRST, _, SECOND, THIRD = of_event("ferry-aground")


def test_articles_of_one_batch_find_only_earlier_ones(stream):
    assert stream((FIRST, 0), (SECOND, 0)) == [[], [0]]


def test_the_window_lies_around_the_articles_own_date(stream):
    stream((FIRST, 5000))
    assert stream((SECOND, 20_000)) == [[]]
    assert stream((THIRD, 4997)) == [[0]]


def test_a_story_is_found_long_after_the_event_window(stream):
    stream((FIRST, 0))
    assert stream((of_event("ferry-inquiry")[0], 400)) == [[0]]


def test_an_undated_article_sees_the_last_ten_thousand_arrivals(stream):
    stream((FIRST, 5000))
    assert stream((SECOND, None), arrivals_since=9999) == [[0]]


def test_a_dated_article_sees_undated_ones(stream):
    stream((FIRST, None))
    assert stream((SECOND, 5000)) == [[0]]


def test_shards_that_no_one_asks_for_leave_memory_and_come_back(stream):
    stream((FIRST, 0))
    stream((SAMPLE[-3], 9000), arrivals_since=30_000)
    assert len(stream.index) == 1
    assert stream((SECOND, 1)) == [[0]]


def test_documents_stay_within_their_budget_and_are_read_again_when_needed(stream, monkeypatch):
    stream((FIRST, 0))
    assert stream.documents.nbytes == stream.documents[0].nbytes
    monkeypatch.setattr("matcher.text.document_cache._BUDGET", 0)
    assert stream((SECOND, 0)) == [[0]]
    assert stream.documents.nbytes == 0
    assert sorted(stream((THIRD, 0))[0]) == [0, 1]
