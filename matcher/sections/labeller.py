"""The Text-Level GNN (Huang et al., 2019), as it runs on arrival: compiled, and without torch."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.article import Article
from matcher.compiled import compiled
from matcher.files import read_trained, write_trained
from matcher.lang import language
from matcher.lookup import directory_of, rows_by_directory, rows_of
from matcher.text.normalise import GAP, plain
from matcher.text.profile import Profile
from matcher.text.tokens import term_hash

REACH = 3  # a token has edges to those this near
_FIRST_CHARS = 32
_SPREAD = 0x9E3779B1  # multiplying by it turns pairs into hashes that are spread evenly, and all distinct


def words_of(article: Article, profile: Profile, length: int) -> Array:
    """Hashes of its first terms. A script without spaces adds its first characters, singly and in pairs."""
    words = profile.terms[profile.tokens[:length]]
    if language(article.language).space:
        return words
    start = plain(f"{article.title[:_FIRST_CHARS]} {article.text[:_FIRST_CHARS]}".strip(), article.language)
    start = start.replace(GAP, "").lower()[:_FIRST_CHARS]
    pieces = [term_hash(start[at : at + size]) for at in range(len(start)) for size in (1, 2)]
    return np.concatenate([words, np.array(pieces[:-1], np.uint32)])


class Weights(NamedTuple):
    terms: Array  # sorted hashes
    vectors: Array  # int8
    scales: Array  # of each vector
    etas: Array  # how much of its own vector each word keeps
    pairs: Array  # sorted; a neighbour's row times the number of terms, plus the word's own
    edges: Array  # a weight per pair, and last the one that all other pairs share
    output: Array  # (sections, dimensions)
    output_bias: Array


@dataclass(frozen=True)
class Labeller:
    sections: list[str]
    length: int  # the terms read; no more than the training texts had
    weights: Weights

    @classmethod
    def load(cls, path: Path) -> "Labeller":
        arrays, facts = read_trained(path, "sections")
        return cls(facts["sections"], facts["length"], Weights(**arrays))

    def save(self, path: Path) -> None:
        write_trained(path, "sections", self.weights._asdict(), {"sections": self.sections, "length": self.length})

    def pruned(self, most_edges: int) -> "Labeller":
        """With only the edges whose weights are furthest from the shared one, which the other pairs then take."""
        pairs, edges = self.weights.pairs, self.weights.edges
        kept = np.sort(np.argsort(-np.abs(edges[:-1] - edges[-1]), kind="stable")[:most_edges])
        return replace(self, weights=self.weights._replace(pairs=pairs[kept], edges=np.append(edges[kept], edges[-1])))

    def probabilities(self, words: Array) -> Array:
        return _probabilities(words, *self._hashed)

    @cached_property
    def _hashed(self) -> tuple[Array, ...]:
        """The weights with hashes for their pairs, and then a directory of those. Bisection took most of the time."""
        hashes, edges = self.weights.pairs.astype(np.uint32) * np.uint32(_SPREAD), self.weights.edges
        order = np.argsort(hashes)
        return *self.weights._replace(pairs=hashes[order], edges=edges[np.append(order, -1)]), directory_of(
            hashes[order]
        )

    def __call__(self, article: Article, profile: Profile, confidence: float) -> str | None:
        """None when it is less sure than that."""
        found = self.probabilities(words_of(article, profile, self.length))
        best = found.argmax()
        return self.sections[best] if found[best] > confidence else None


@compiled
def known_rows(words: Array, terms: Array) -> Array:
    rows = rows_of(words, terms)
    return rows[rows < len(terms)]


@compiled
def _probabilities(
    words: Array,
    terms: Array,
    vectors: Array,
    scales: Array,
    etas: Array,
    pairs: Array,
    edges: Array,
    output: Array,
    output_bias: Array,
    directory: Array,
) -> Array:
    rows = known_rows(words, terms)
    if not len(rows):
        return np.full(len(output), 1 / len(output))
    wanted = np.zeros((len(rows), 2 * REACH + 1), np.uint32)
    for at in range(len(rows)):
        for other in range(max(0, at - REACH), min(len(rows), at + REACH + 1)):
            wanted[at, other - at + REACH] = (rows[other] * len(terms) + rows[at]) * _SPREAD
    places = rows_by_directory(wanted.ravel(), pairs, directory).reshape(wanted.shape)
    total = np.zeros(vectors.shape[1], np.float32)
    # Each neighbour's maxima get a new row: in place, they compile to masked stores, which are slow on some CPUs.
    maxima = np.full((2 * REACH + 1, len(total)), -np.inf, np.float32)
    for at in range(len(rows)):
        own, count = rows[at], 0
        for other in range(max(0, at - REACH), min(len(rows), at + REACH + 1)):
            if other != at or len(rows) == 1:
                weight = edges[places[at, other - at + REACH]] * scales[rows[other]]
                vector, before, after = vectors[rows[other]], maxima[count], maxima[count + 1]
                for i in range(len(after)):
                    after[i] = max(before[i], weight * np.float32(vector[i]))
                count += 1
        message = maxima[count]
        of_message, of_own, vector = np.float32(1 - etas[own]), etas[own] * scales[own], vectors[own]
        for i in range(len(total)):
            total[i] += of_message * message[i] + of_own * np.float32(vector[i])
    odds = np.empty(len(output))
    for section in range(len(output)):
        odds[section] = (output[section] * total).sum() / np.sqrt(len(rows)) + output_bias[section]
    odds = np.exp(odds - odds.max())
    return odds / odds.sum()
