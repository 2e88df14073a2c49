"""Trains the Text-Level GNN."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, dropout

from matcher.arrays import Array
from matcher.neural.checkpoints import Checkpoint
from matcher.sections.labeller import REACH, Labeller, Weights, known_rows
from matcher.text.lexicon import DIMENSIONS, Lexicon

_BATCH = 32
_RATE = 4e-3
_DECAY = 1e-5
_SMOOTHING = 0.1
_WORD_DROPOUT = 0.6
_LEAST_STEPS = 300
_MAX_TERMS = 40_000
_OFFSETS = np.array([offset for offset in range(-REACH, REACH + 1) if offset])


class Graph(NamedTuple):
    """Of one text, or of several end to end."""

    rows: Array  # per token, its word
    neighbours: Array  # (tokens, 2 * REACH) words; at the ends of a text a neighbour is repeated
    texts: Array  # per token, which text it is in


def graph_of(texts: Sequence[Array]) -> Graph:
    lengths = np.array([len(rows) for rows in texts])
    rows, owners = np.concatenate(texts), np.repeat(np.arange(len(texts)), lengths)
    ends = np.cumsum(lengths)[owners, None]
    starts, own = ends - lengths[owners, None], np.arange(len(rows))[:, None]
    spare = np.where(own > starts, own - 1, np.minimum(own + 1, ends - 1))
    near = own + _OFFSETS
    return Graph(rows, rows[np.where((near >= starts) & (near < ends), near, spare)], owners)


class TextGNN(nn.Module):
    def __init__(self, vectors: Array, pairs: Array, sections: int) -> None:
        super().__init__()
        self.pairs = pairs
        self.vectors = nn.Parameter(torch.tensor(vectors, dtype=torch.float32))
        self.etas = nn.Parameter(torch.full((len(vectors),), 1.0))  # before a sigmoid
        self.edges = nn.Parameter(torch.zeros(len(pairs) + 1))  # less 1, so that decay leads back to 1
        self.output = nn.Linear(vectors.shape[1], sections)

    def forward(self, graph: Graph, count: int) -> Tensor:
        codes = graph.neighbours * len(self.vectors) + graph.rows[:, None]
        places = np.searchsorted(self.pairs, codes)
        places[np.append(self.pairs, -1)[places] != codes] = len(self.pairs)
        rows, neighbours, texts, edges = (torch.from_numpy(each).to(self.edges.device) for each in (*graph, places))
        around = self.vectors.index_select(0, neighbours.flatten()).unflatten(0, neighbours.shape)
        weights = 1 + self.edges.index_select(0, edges.flatten()).view(*edges.shape, 1)
        eta = self.etas.index_select(0, rows).sigmoid()[:, None]
        nodes = (1 - eta) * (weights * around).max(1).values + eta * self.vectors.index_select(0, rows)
        total = nodes.new_zeros(count, nodes.shape[1]).index_add(0, texts, nodes)
        sizes = torch.bincount(texts, minlength=count).clamp(min=1)[:, None]
        return self.output(dropout(total / sizes.sqrt(), 0.5, self.training))

    def weights(self, terms: Array) -> Weights:
        vectors, etas, edges, output, bias = (
            each.detach().cpu().numpy()
            for each in (self.vectors, self.etas.sigmoid(), 1 + self.edges, *self.output.parameters())
        )
        scales = (np.abs(vectors).max(1) / 127 + 1e-12).astype(np.float32)
        packed = np.round(vectors / scales[:, None]).astype(np.int8)
        return Weights(terms, packed, scales, etas, self.pairs.astype(np.uint32), edges, output, bias)


def _vocabulary(texts: Sequence[Array], lexicon: Lexicon, rng: np.random.Generator) -> tuple[Array, Array]:
    """Words of two texts or more, and those that the lexicon has a vector for, which stand in for GloVe's."""
    terms, counts = np.unique(np.concatenate([np.unique(words) for words in texts]), return_counts=True)
    merit = counts + np.isin(terms, lexicon.vector_terms)
    kept = np.argsort(-merit, kind="stable")[: min(_MAX_TERMS, int((merit > 1).sum()) or len(terms))]
    terms = terms[np.sort(kept)]
    vectors = rng.normal(0, 0.01, (len(terms), DIMENSIONS))
    _, own, known = np.intersect1d(terms, lexicon.vector_terms, return_indices=True)
    vectors[own] = lexicon.vectors[known] / 127
    return terms, vectors


def train_labeller(
    texts: Sequence[Array],
    labels: Sequence[str],
    lexicon: Lexicon,
    length: int,
    *,
    epochs: int,
    seed: int,
    device: torch.device,
    checkpoint_file: Path,
    report: Callable[[str], None],
) -> Labeller:
    """`texts` are from `words_of`."""
    torch.manual_seed(seed)
    rng, sections = np.random.default_rng(seed), sorted(set(labels))
    terms, vectors = _vocabulary(texts, lexicon, rng)
    rows, targets = [known_rows(words, terms) for words in texts], torch.tensor(list(map(sections.index, labels)))
    whole = graph_of(rows)
    codes = np.sort(whole.neighbours * len(terms) + whole.rows[:, None], 1)
    pairs, counts = np.unique(codes[np.diff(codes, prepend=-1) != 0], return_counts=True)
    network = TextGNN(vectors, pairs[counts >= 2], len(sections)).to(device)
    optimiser = torch.optim.Adam(network.parameters(), weight_decay=_DECAY, fused=True)
    count = math.ceil(len(texts) / _BATCH)
    epochs = max(epochs, math.ceil(_LEAST_STEPS / count))
    batches = [batch for _ in range(epochs) for batch in np.array_split(rng.permutation(len(texts)), count)]
    task = labels, whole.rows.tobytes(), epochs, seed
    for step in Checkpoint(checkpoint_file, optimiser, task, report).steps(len(batches)):
        optimiser.param_groups[0]["lr"] = _RATE * (1 - step / len(batches))
        drawn = np.random.default_rng([seed, step])
        graph = graph_of([rows[at][drawn.random(len(rows[at])) >= _WORD_DROPOUT] for at in batches[step]])
        loss = cross_entropy(
            network(graph, len(batches[step])), targets[batches[step]].to(device), label_smoothing=_SMOOTHING
        )
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        report(f"sections: step {step + 1:,} of {len(batches):,}, loss {loss.item():.3f}")
    return Labeller(sections, length, network.weights(terms))
