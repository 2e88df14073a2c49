"""The Text-Level GNN (Huang et al., 2019), as it runs on arrival: compiled, and without torch."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.article import Article
from matcher.compiled import compiled
from matcher.files import read_trained, write_trained
from matcher.lang import language
from matcher.lookup import rows_of
from matcher.text.normalise import GAP, plain
from matcher.text.profile import Profile
from matcher.text.tokens import term_hash

REACH = 3  # a token has edges to those this near
_FIRST_CHARS = 32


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


class Labeller(NamedTuple):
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
        return self._replace(weights=self.weights._replace(pairs=pairs[kept], edges=np.append(edges[kept], edges[-1])))

    def probabilities(self, words: Array) -> Array:
        return _probabilities(words, *self.weights)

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
) -> Array:
    rows = known_rows(words, terms)
    if not len(rows):
        return np.full(len(output), 1 / len(output))
    total, message = np.zeros(vectors.shape[1], np.float32), np.empty(vectors.shape[1], np.float32)
    for at in range(len(rows)):
        own = rows[at]
        message[:] = -np.inf
        for other in range(max(0, at - REACH), min(len(rows), at + REACH + 1)):
            if other != at or len(rows) == 1:
                code = rows[other] * len(terms) + own
                place = np.searchsorted(pairs, code)
                weight = edges[place if place < len(pairs) and pairs[place] == code else -1] * scales[rows[other]]
                vector = vectors[rows[other]]
                for i in range(len(message)):
                    value = weight * np.float32(vector[i])
                    message[i] = value if value > message[i] else message[i]
        for i in range(len(total)):
            total[i] += (1 - etas[own]) * message[i] + etas[own] * scales[own] * vectors[own, i]
    odds = np.empty(len(output))
    for section in range(len(output)):
        odds[section] = (output[section] * total).sum() / np.sqrt(len(rows)) + output_bias[section]
    odds = np.exp(odds - odds.max())
    return odds / odds.sum()
