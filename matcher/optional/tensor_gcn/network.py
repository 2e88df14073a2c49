"""TensorGCN (Liu et al., 2020): labels the documents of a corpus from those among them that have labels."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, dropout, dropout1d, layer_norm, leaky_relu, normalize
from torch.nn.utils.rnn import pad_sequence

from matcher.arrays import Array
from matcher.optional.tensor_gcn.graphs import Numbered, adjacency, related_edges, sequential_edges

THRESHOLD = 0.9
_LSTM_WIDTH, _LENGTH, _BATCH = 64, 100, 64
_LSTM_EPOCHS, _LEAST_STEPS = 4, 60


class _Reader(nn.Module):
    def __init__(self, words: int, sections: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(words, _LSTM_WIDTH)
        nn.init.normal_(self.embedding.weight, std=0.1)
        self.lstm = nn.LSTM(_LSTM_WIDTH, _LSTM_WIDTH, batch_first=True)
        self.output = nn.Linear(_LSTM_WIDTH, sections)

    def forward(self, texts: Sequence[Array]) -> tuple[Tensor, Tensor]:
        """The tokens' states, and the log-odds of each section."""
        device = self.output.weight.device
        rows = [torch.from_numpy(np.append(text[:_LENGTH], -1)) for text in texts]
        padded = pad_sequence(rows, batch_first=True, padding_value=-1).to(device)
        states, present = self.lstm(self.embedding(padded.clamp(min=0)))[0], (padded >= 0)[..., None]
        return states, self.output((states * present).sum(1) / present.sum(1).clamp(min=1))


def alike_pairs(states: Array, text: Array) -> Array:
    """Rows of two words whose unit states have a cosine above the threshold."""
    return text[np.argwhere(np.triu(states @ states.T > THRESHOLD, 1))]


def semantic_pairs(
    texts: Sequence[Array], words: int, fit: Array, labels: Array, device: torch.device, report: Callable[[str], None]
) -> Iterator[Array]:
    """For each text in turn. Only the labels of `fit` are read."""
    reader, rng = _Reader(words, int(labels.max()) + 1).to(device), np.random.default_rng(0)
    optimiser = torch.optim.Adam(reader.parameters(), 0.01, fused=True)
    lengths, count = np.array([len(texts[at]) for at in fit]), -(-len(fit) // _BATCH)
    epochs = max(_LSTM_EPOCHS, _LEAST_STEPS // count)
    for epoch in range(epochs):
        report(f"training the LSTM: epoch {epoch + 1} of {epochs}")
        batches = np.array_split(fit[np.argsort(lengths * rng.uniform(0.7, 1.3, len(fit)))], count)
        for number in rng.permutation(count):
            odds = reader([texts[at] for at in batches[number]])[1]
            optimiser.zero_grad()
            cross_entropy(odds, torch.from_numpy(labels[batches[number]]).to(device)).backward()
            optimiser.step()
    for start in range(0, len(texts), _BATCH):
        chunk = [text[:_LENGTH] for text in texts[start : start + _BATCH]]
        with torch.inference_mode():
            states = normalize(reader(chunk)[0], dim=2).cpu().numpy()
        yield from (alike_pairs(own[: len(text)], text) for own, text in zip(states, chunk, strict=True))


GRAPHS = ("semantic", "syntactic", "sequential")
_WIDTH = 64
_RATE, _RATE_BETWEEN = 0.03, 0.002
_EPOCHS, _FIRST_AVERAGED = 100, 33


def build_graphs(
    corpus: Numbered, fit: Array, labels: Array, device: torch.device, report: Callable[[str], None]
) -> list[sparse.csr_array]:
    """In the order of GRAPHS."""
    torch.manual_seed(0)
    texts, words = corpus.texts, corpus.words
    semantic = related_edges(semantic_pairs(texts, words, fit, labels, device, report), texts, words)
    report("building the graphs")
    edges = semantic, related_edges(corpus.dependencies, texts, words), sequential_edges(texts, words)
    return [adjacency(each, texts) for each in edges]


class _Symmetric(torch.autograd.Function):
    """A product with a symmetric sparse matrix, whose gradient needs no transpose."""

    @staticmethod
    def forward(context: Any, matrix: Tensor, states: Tensor) -> Tensor:
        context.matrix = matrix
        return matrix @ states

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[None, Tensor]:
        return None, context.matrix @ gradients[0].contiguous()


def _glorot(*shape: int) -> nn.Parameter:
    return nn.Parameter(torch.empty(shape).uniform_(-1, 1) * (6 / sum(shape[-2:])) ** 0.5)


class TensorGCN(nn.Module):
    """With one graph it is a plain GCN, since a node then has no other copy."""

    def __init__(self, graphs: Sequence[sparse.csr_array], sections: int, device: torch.device) -> None:
        super().__init__()
        with warnings.catch_warnings(action="ignore"):  # that sparse tensors are in beta
            self.graphs = [torch.sparse_csr_tensor(g.indptr, g.indices, g.data, g.shape, device=device) for g in graphs]
        count, nodes = len(graphs), graphs[0].shape[0]
        # The input is the identity matrix, so the first weights are the nodes' vectors.
        self.inside = nn.ParameterList([_glorot(count, nodes, _WIDTH), _glorot(count, _WIDTH, sections)])
        self.between = nn.ParameterList([torch.eye(_WIDTH) / 2, torch.eye(sections) / 2])
        self.to(device)

    def forward(self) -> Tensor:
        states = self._inside(dropout1d(self.inside[0].transpose(0, 1), 0.6, self.training).transpose(0, 1))
        # Averaging over hundreds of neighbours leaves all nodes nearly alike, and learning slow, without this.
        states = leaky_relu(layer_norm(states.mT, states.shape[1:2], eps=1e-12).mT)
        if len(states) > 1:
            states = leaky_relu(self._between(states, 0))
        return self._between(self._inside(dropout(states, 0.5, self.training) @ self.inside[1]), 1).mean(0)

    def _inside(self, states: Tensor) -> Tensor:
        return torch.stack(
            [_Symmetric.apply(graph, own.contiguous()) for graph, own in zip(self.graphs, states, strict=True)]
        )

    def _between(self, states: Tensor, layer: int) -> Tensor:
        """Each copy of a node gets the sum of the others."""
        return (states.sum(0) - states) @ self.between[layer] if len(states) > 1 else states


def classify(
    graphs: Sequence[sparse.csr_array], labels: Array, fit: Array, device: torch.device, report: Callable[[str], None]
) -> Array:
    """Each document's probabilities. A mean over the later epochs replaces early stopping, which costs labels."""
    torch.manual_seed(0)
    network = TensorGCN(graphs, int(labels.max()) + 1, device)
    groups = [{"params": network.inside, "lr": _RATE}, {"params": network.between, "lr": _RATE_BETWEEN}]
    optimiser, targets = torch.optim.Adam(groups, fused=True), torch.from_numpy(labels[fit]).to(device)
    weights = torch.bincount(targets, minlength=int(labels.max()) + 1).clamp(min=1) ** -0.7
    found = []
    for epoch in range(_EPOCHS):
        loss = cross_entropy(network.train()()[-len(labels) :][fit], targets, weights)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        report(f"TensorGCN: epoch {epoch + 1} of {_EPOCHS}, loss {loss.item():.3f}")
        if epoch >= _FIRST_AVERAGED and epoch % 3 == 0:
            with torch.inference_mode():
                found.append(network.eval()()[-len(labels) :].softmax(1).cpu().numpy())
    return np.asarray(np.mean(found, 0))
