"""Each propagation rule and each kind of edge, against values worked out from the definitions."""

from math import log

import numpy as np
import pytest
import torch
from scipy import sparse

from matcher.neural import checkpoints
from matcher.neural.text_gnn import TextGNN, graph_of, train_labeller
from matcher.optional.tensor_gcn import graphs as corpus_graphs
from matcher.optional.tensor_gcn.graphs import adjacency, number_words, parse, related_edges, sequential_edges
from matcher.optional.tensor_gcn.network import TensorGCN, alike_pairs
from matcher.sections.labeller import Labeller
from matcher.sections.names import listed_section
from matcher.text.lexicon import Lexicon
from streams.sources.records import to_article

CPU = torch.device("cpu")


@pytest.mark.parametrize("text", [[4], [0, 1], [0, 1, 2, 3, 4, 0, 1, 5, 2]])
def test_text_level_message_passing_in_torch_and_compiled(text):
    rng, pairs = np.random.default_rng(0), [(0, 1), (1, 0), (3, 2)]
    vectors = rng.normal(size=(6, 8))
    network = TextGNN(vectors, np.array([other * 6 + own for other, own in pairs]), 3).eval()
    for each in (network.edges, network.etas):
        each.data.normal_()
    edges, etas = 1 + network.edges.data.numpy(), network.etas.data.sigmoid().numpy()
    total = 0
    for at, own in enumerate(text):
        near = [other for place, other in enumerate(text) if 0 < abs(place - at) <= 3] or [own]
        weighed = [edges[pairs.index((other, own)) if (other, own) in pairs else -1] * vectors[other] for other in near]
        total += (1 - etas[own]) * np.max(weighed, 0) + etas[own] * vectors[own]
    odds = network.output.weight.data.numpy() @ total / len(text) ** 0.5 + network.output.bias.data.numpy()
    assert network(graph_of([np.array([5, 5]), np.array(text)]), 2)[1].tolist() == pytest.approx(odds, abs=1e-5)
    labeller = Labeller(list("abc"), 99, network.weights(np.arange(6, dtype=np.uint32) * 10))
    words = np.array([7, *(10 * word for word in text), 99], np.uint32)  # two that it does not know
    assert labeller.probabilities(words) == pytest.approx(np.exp(odds) / np.exp(odds).sum(), abs=0.01)


def test_pruning_keeps_the_edges_that_differ_most_from_the_shared_one():
    network = TextGNN(np.ones((3, 8)), np.array([1, 2, 5, 7]), 2)
    network.edges.data = torch.tensor([1, 0.75, 0.25, -0.5, 0.5])
    weights = Labeller(list("ab"), 9, network.weights(np.arange(3, dtype=np.uint32))).pruned(2).weights
    assert (weights.pairs.tolist(), weights.edges.tolist()) == ([1, 7], [2, 0.5, 1.5])


@pytest.mark.slow
def test_a_stopped_training_ends_as_an_unbroken_one(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoints, "SAVE_EVERY_SECONDS", 0.05)
    texts, said = [np.arange(at % 5, at % 5 + 4, dtype=np.uint32) for at in range(20)], []

    def train(name, report):
        options = {"epochs": 1, "seed": 0, "device": CPU, "checkpoint_file": tmp_path / name, "report": report}
        return train_labeller(texts, list("aabbb" * 4), Lexicon.empty(), 9, **options).weights

    def stop(_):
        if (tmp_path / "stopped").exists():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train("stopped", stop)
    assert all(map(np.array_equal, train("stopped", said.append), train("unbroken", lambda _: None)))
    assert said[0].startswith("resuming after step")


def test_sequential_edges_are_positive_pmi(monkeypatch):
    monkeypatch.setattr(corpus_graphs, "WINDOW", 2)
    # Five windows: 01, 12, 01, 3 and 23.
    found = sequential_edges([np.array(each) for each in ([0, 1, 2], [1, 0], [3], [2, 3])], 4).toarray()
    expected = np.zeros((4, 4))
    expected[0, 1], expected[2, 3] = (
        log((2 / 5) / (2 / 5 * 3 / 5)),
        log((1 / 5) / (2 / 5 * 2 / 5)),
    )  # 1 and 2 are under 0
    assert found == pytest.approx(expected + expected.T)


def test_related_edges_count_texts():
    texts = [np.array(each) for each in ([0, 1, 1], [0, 1, 2], [1, 0], [2])]
    related = [np.array(each, int).reshape(-1, 2) for each in ([0, 1, 1, 0, 1, 1], [2, 1], [], [])]
    assert related_edges(related, texts, 3).toarray() == pytest.approx(
        np.array([[0, 1 / 3, 0], [1 / 3, 0, 1], [0, 1, 0]])
    )
    states = np.array([[1, 0], [0.8, 0.6], [0.96, 0.28]])
    assert alike_pairs(states, np.array([7, 8, 9])).tolist() == [[7, 9], [8, 9]]


def test_the_adjacency_is_normalised_tf_idf_with_loops():
    a, b = 10 * np.array([1, 1 + log(3 / 2)]) / np.hypot(1, 1 + log(3 / 2))
    whole = np.eye(4) + np.array([[0, 4 * 0.5, a, 10], [4 * 0.5, 0, b, 0], [a, b, 0, 0], [10, 0, 0, 0]])
    found = adjacency(sparse.csr_array([[0, 0.5], [0.5, 0]]), [np.array([0, 1]), np.array([0, 0])])
    assert found.toarray() == pytest.approx(whole / np.sqrt(np.outer(whole.sum(1), whole.sum(1))))


@pytest.mark.parametrize("count", [1, 3])
def test_propagation_inside_and_between_graphs(count):
    rng = np.random.default_rng(0)
    graphs = [
        (each + each.T).astype(np.float32) for each in rng.random((count, 5, 5)) * (rng.random((count, 5, 5)) < 0.4)
    ]
    network = TensorGCN(list(map(sparse.csr_array, graphs)), 2, CPU).eval()
    for each in network.between:
        each.data.normal_(std=0.2)
    states = [torch.eye(5)] * count
    for layer, activate in enumerate([torch.nn.functional.leaky_relu, lambda each: each]):
        states = [torch.tensor(g) @ s @ w for g, s, w in zip(graphs, states, network.inside[layer], strict=True)]
        if layer == 0:
            states = [activate((each - each.mean(0)) / each.std(0, correction=0)) for each in states]
        if count > 1:
            states = [activate((states[at - 1] + states[at - 2]) @ network.between[layer]) for at in range(3)]
    expected = sum(states) / count
    torch.testing.assert_close(network(), expected)
    gradients = (torch.autograd.grad(each.square().sum(), network.inside[0])[0] for each in (network(), expected))
    torch.testing.assert_close(*gradients, atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize(
    ("text", "pair"),
    [("The council approved the budget.", {"approved", "budget"}), ("议会批准了预算。", {"批准", "预算"})],
)
def test_a_real_parser_links_a_verb_and_its_object(parsers, text, pair):
    article = to_article({"text": text})
    (parsed,) = parse(parsers[article.language], [article])
    assert pair in [{word, parsed.words[head]} for word, head in zip(*parsed, strict=True) if head >= 0]
    assert len(number_words([parsed, parsed]).dependencies[0]) == 2


def test_names_map_to_one_list():
    given = ["Sports", "体育新闻", "Sci/Tech", "BUSINESS", "stocks", "Money-FX", "Uncategorized", None]
    assert list(map(listed_section, given)) == [
        "sport",
        "sport",
        "technology",
        "finance",
        "finance",
        "money fx",
        None,
        None,
    ]
