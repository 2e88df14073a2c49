import random

import networkx as nx
import numpy as np
import pytest

from matcher.article import DAY
from matcher.clustering import agglomerative
from matcher.clustering import features as f
from matcher.clustering.agglomerative import AgglomerativeClustering, Groups
from matcher.clustering.constraints import Constraints, CorrectionConstraint
from matcher.clustering.members import Edges, Members, distinct_pairs
from matcher.clustering.neighbours import neighbours
from matcher.clustering.stable_ids import assign_ids
from matcher.options import ClusteringOptions
from matcher.text.lexicon import Lexicon
from matcher.text.recent import usual_rates
from matcher.training.classifiers import starting_classifiers
from tests.support import SAMPLE


@pytest.fixture(scope="module")
def members(vectorise):
    documents = [vectorise(record) for record in SAMPLE if record["text"].isascii()]
    return Members.of(sorted(documents, key=lambda document: document.time))


def test_neighbours_are_those_of_an_exhaustive_search_in_both_directions(members, monkeypatch):
    monkeypatch.setattr("matcher.clustering.neighbours._ASKERS_AT_ONCE", 5)
    vectors = [dict(zip(c.terms.tolist(), c.values[:, 0].tolist(), strict=True)) for c in members.centroids]
    found = neighbours(members, range(len(vectors)), ClusteringOptions(event_window_days=3, story_window_days=12))
    for at, own in enumerate(vectors):
        cosines = [
            (sum(weight * other.get(term, 0) for term, weight in own.items()), to, apart <= 3)
            for to, other in enumerate(vectors)
            if to != at and (apart := abs(members.times[at] // DAY - members.times[to] // DAY)) <= 12
        ]
        floor = max(0.04, max(cosines)[0] / 4)
        near, far = (sorted((c for c in cosines if c[2] == kind and c[0] >= floor), reverse=True) for kind in (1, 0))
        assert set(found[found[:, 0] == at, 1].tolist()) == {to for _, to, _ in near[:10] + far[:4]}
    assert (found[:, 0] < found[:, 1]).any() and (found[:, 0] > found[:, 1]).any()


def random_edges(rng, count, size):
    pairs = distinct_pairs(np.array([rng.sample(range(count), 2) for _ in range(size)]))
    return Edges(pairs, np.array([[0.5, rng.uniform(1, 6), 7] for _ in pairs], np.float32))


def clustering(members, edges):
    return AgglomerativeClustering(
        members, edges, lambda pairs: np.full((len(pairs), 3), -9, "f4"), Lexicon.empty(), ClusteringOptions(365)
    )


@pytest.mark.parametrize("seed", range(10))
def test_with_sure_edges_the_groups_are_the_connected_components(members, seed):
    edges = random_edges(random.Random(seed), len(members.times), 18)
    graph = nx.Graph(edges.pairs.tolist())
    graph.add_nodes_from(range(len(members.times)))
    for labels in clustering(members, edges)(starting_classifiers()).values():
        found = {frozenset(np.flatnonzero(labels == label).tolist()) for label in labels}
        assert found == set(map(frozenset, nx.connected_components(graph)))


@pytest.mark.parametrize("seed", range(10))
def test_constraints_hold_against_any_edges(members, seed):
    rng = random.Random(seed)
    a, b, c, d, e, f, x, y = rng.sample(range(len(members.times)), 8)
    constraints = {
        "event": Constraints({frozenset([a, b])}, {(frozenset([a, b]), frozenset([c]))}),
        "story": Constraints(set(), {(frozenset([d]), frozenset([e, f]))}, {frozenset([x]), frozenset([y])}),
    }
    event, story = clustering(members, random_edges(rng, len(members.times), 150))(
        starting_classifiers(), constraints
    ).values()
    assert event[a] == event[b] != event[c]
    assert story[d] not in (story[e], story[f]) and story[x] != story[y]
    assert len(set(zip(event, story, strict=True))) == len(set(event)) < 8


@pytest.mark.parametrize("seed", range(5))
def test_logits_that_are_kept_equal_those_worked_out_afresh(members, models, seed, monkeypatch):
    rng, classifiers, rounds, kept = random.Random(seed), models.trained.matcher.classifiers, [], []
    pairs = random_edges(rng, len(members.times), 30).pairs
    edges = Edges(pairs, np.float32([[rng.random(), rng.uniform(-7, 6), rng.uniform(0, 9)] for _ in pairs]))

    group_features = agglomerative._features

    def noting(level, groups, asked, rivals):
        afresh = classifiers["group", level](group_features(level, groups, rivals, rivals))
        found = groups.logits.copy()
        found[asked] = classifiers["group", level](features := group_features(level, groups, asked, rivals))
        rounds.append(found[rivals] == pytest.approx(afresh, abs=1e-4))
        kept.append(len(rivals) - len(asked))
        return features

    monkeypatch.setattr(agglomerative, "_features", noting)
    monkeypatch.setattr(ClusteringOptions, "cautious", lambda options: options)  # the lexicon here is empty
    clustering(members, edges)(classifiers)
    assert all(rounds) and len(rounds) > 4 and any(kept)


def test_aggregated_edges_sum_up_the_edges_between_merged_groups(members):
    scores = np.array([[0.1, 1, 2], [0.3, -3, 4], [0.9, 5, 6]], np.float32)
    groups = Groups(members, Edges(np.array([[0, 2], [1, 2], [0, 1]]), scores), usual_rates(Lexicon.empty()))
    groups.merge({1: 0})
    assert groups.ends.tolist() == [[2, 0]]
    assert groups.aggregated[0, [f.COUNT, f.SUM_EVENT, f.MAX_EVENT, f.MAX_STORY]].tolist() == [2, -2, 1, 4]
    assert groups.rows[0, f.INNER :][[f.COUNT, f.SUM_EVENT]].tolist() == [1, 5]


def test_ids_go_to_the_largest_part_and_never_to_a_smaller_one():
    old = [10, 10, 10, 20, 20, 20, 20, 30, 40, 40]
    groups = [0, 0, 1, 0, 0, 0, 0, 2, 3, 4]
    found = assign_ids(old, groups, [1, 1, 1, 1, 1, 1, 1, 1, 1, 3])
    assert found.ids == [20, 20, -2, 20, 20, 20, 20, 30, -4, 40]
    assert found.heirs == {10: 20, 20: 20, 30: 30, 40: 40}


def test_a_constraint_holds_while_one_bystander_is_left_on_each_side():
    constraint = CorrectionConstraint(1, "event", [1], [2, 3], [4, 5])
    assert constraint.holds({1: 7, 2: 7, 3: 8, 4: 7, 5: 9})
    assert not constraint.holds({1: 7, 2: 8, 3: 8, 4: 9, 5: 9})
    assert not constraint.holds({1: 7, 2: 7, 3: 7, 4: 7, 5: 7})
