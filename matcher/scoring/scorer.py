"""Scores pairs in batches. On a CPU it does without torch, which takes longer to import than a small job takes."""

from collections.abc import Callable, Mapping

import numpy as np

from matcher.arrays import Array
from matcher.clustering.features import HOPELESS_EDGE
from matcher.clustering.reposts import recurs
from matcher.scoring.alignment import Pairs, in_order
from matcher.scoring.graph import Graphs, build_graphs
from matcher.scoring.overall import OVERALL
from matcher.scoring.variant import Variant
from matcher.text import marks as m
from matcher.text.document import COUNT, WEIGHT, Document
from matcher.text.notices import without_shared_notices
from matcher.text.profile import is_digest

_SAME_TEXT, _SAME_HEADLINE = 0.5, 0.3
_SHORTEST_FORM, _LONGEST_NAME = 3, 5  # tokens, among them the compounds of a name's parts
_UNUSED = -1
_NO_MATCH = -12.0
_NOTHING_SHARED = 0.04  # a cosine too low for retrieval to find the pair


def graph_builder(communities: bool) -> Callable[[Pairs], Graphs]:
    if not communities:
        return build_graphs
    import matcher.optional.communities

    return matcher.optional.communities.build_graphs


def _marks_of_opening(own: Document, other: Document) -> int:
    """How `other` uses the first word of `own`."""
    term = own.terms[own.tokens[0]]
    at = np.searchsorted(other.terms, term)
    used = at < len(other.terms) and other.terms[at] == term and other.stats[at, COUNT]
    return int(other.marks[at]) if used else _UNUSED


def have_other_subjects(a: Document, b: Document, overall: Array) -> bool:
    """Each opens with a name that the other lacks. One place may turn up far down the other's text."""
    if not (len(a.tokens) and len(b.tokens) and (openings := a.marks[a.tokens[0]] & b.marks[b.tokens[0]]) & m.NAME):
        return False
    least, most = sorted((_marks_of_opening(a, b), _marks_of_opening(b, a)))
    if openings & m.PLACE and overall[OVERALL.headline_grams] > _SAME_HEADLINE:
        return least == _UNUSED and (most == _UNUSED or not most & m.IN_LEAD)
    return most == _UNUSED and bool(overall[OVERALL.word_pairs] > _SAME_TEXT)


def _masked_title(document: Document) -> list[int]:
    """Its terms, with 0 for each number."""
    title = document.tokens[: document.sentence_ends[0]]
    return list(np.where(document.marks[title] & m.NUMBER, 0, document.terms[title]).tolist())


def _same_start(a: list[int], b: list[int]) -> int:
    return next((at for at, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))


def _has_own_name(own: Document, other: Document, start: int, stop: int) -> bool:
    """Whether this part of its headline has a name that `other` lacks, and that its body, if it has one, repeats."""
    title, body = own.tokens[: own.sentence_ends[0]].tolist(), own.tokens[own.sentence_ends[0] :].tolist()
    for at, term in enumerate(title[start:stop], start):
        marks = own.marks[term]
        if body:
            # Words that open both headline and body are a name, whatever the tokeniser made of them.
            is_name = term in body and (marks & (m.NAME | m.MAYBE_NAME) or (at < 2 and title[:2] == body[:2]))
        else:
            is_name = marks & m.NAME and not marks & m.PLACE  # one place may lie in the other
        if is_name and not marks & m.NUMBER and own.terms[term] not in other.terms:
            return True
    return False


def fill_one_template(a: Document, b: Document, overall: Array) -> bool:
    """Two headlines differ by a name and by numbers alone, or two texts are alike but for their headlines' names."""
    first, second = _masked_title(a), _masked_title(b)
    start = _same_start(first, second)
    end = _same_start(first[start:][::-1], second[start:][::-1])
    same_form = start + end >= _SHORTEST_FORM and max(len(first), len(second)) - start - end <= _LONGEST_NAME
    if not same_form and not (a.body_length and b.body_length and overall[OVERALL.word_pairs] > _SAME_TEXT):
        return False
    return _has_own_name(a, b, start, len(first) - end) and _has_own_name(b, a, start, len(second) - end)


def are_other_events(a: Document, b: Document, overall: Array) -> bool:
    """Wording that is alike misleads the network, so these rules overrule it."""
    if have_other_subjects(a, b, overall):
        return True
    return bool(overall[OVERALL.headline_grams] > _SAME_HEADLINE) and (recurs(a, b) or fill_one_template(a, b, overall))


def are_other_stories(a: Document, b: Document, overall: Array) -> bool:
    """One text, filled in with other subjects. Places are exempt: one outbreak has many case counts."""
    if overall[OVERALL.word_pairs] <= _SAME_TEXT or not (a.body_length and b.body_length):
        return False
    names = [each.marks[each.tokens[0]] for each in (a, b)]
    if not all(mark & (m.NAME | m.MAYBE_NAME) and not mark & m.PLACE for mark in names):
        return False
    return _marks_of_opening(a, b) == _marks_of_opening(b, a) == _UNUSED


class Scorer:
    chunk = 256  # a CPU is fastest on what fits its cache

    def __init__(self, variant: Variant) -> None:
        self.variant = variant

    def __call__(self, pairs: Pairs) -> Array:
        """A row per pair: cosine, log-odds of same event, log-odds of same story."""
        scores = np.empty((len(pairs), 3), np.float32)
        rests, done = [without_shared_notices(a, b) for a, b in pairs], 0
        while done < len(pairs):
            chunk = [in_order(a, b) for a, b in rests[done : done + self.chunk]]
            graphs = graph_builder(self.variant.communities)(chunk)
            if (odds := self.log_odds(graphs, chunk)) is not None:
                for row in np.flatnonzero(odds[:, 0] > HOPELESS_EDGE).tolist():
                    if are_other_events(*chunk[row], graphs.overall[row]):
                        odds[row, 0] = _NO_MATCH
                        if are_other_stories(*pairs[done + row], graphs.overall[row]):
                            odds[row, 1] = _NO_MATCH
                scores[done : done + len(chunk)] = np.column_stack([graphs.overall[:, OVERALL.cosine], odds])
                done += len(chunk)
        for row, ((a, b), (rest, _)) in enumerate(zip(pairs, rests, strict=True)):
            if is_digest(a.profile) or is_digest(b.profile):
                scores[row, 1:] = _NO_MATCH
            elif rest is not a and 2 * scores[row, 0] < tfidf_cosine(a, b):
                # Centroids still hold the notice, and would outweigh an edge that is merely weak.
                odds = scores[row, 1:]
                odds[(odds < 0) | (scores[row, 0] < _NOTHING_SHARED)] = _NO_MATCH
        return scores

    def log_odds(self, graphs: Graphs, pairs: Pairs) -> Array | None:
        """None asks for the same pairs again, after `chunk` was made smaller."""
        raise NotImplementedError


class NumpyScorer(Scorer):
    """`PairNetwork`'s forward pass, for the variants without the Siam view. A test holds the two together."""

    def __init__(self, variant: Variant, weights: Mapping[str, Array]) -> None:
        super().__init__(variant)
        self._weights = {name: np.ascontiguousarray(array.T) for name, array in weights.items()}

    def log_odds(self, graphs: Graphs, pairs: Pairs) -> Array:
        weights, parts = self._weights, self._pooled(graphs) if self.variant.sim else []
        if self.variant.overall:
            parts.append(((graphs.overall - weights["centre"]) / weights["spread"])[:, None])
        # Stacks of small products: BLAS starts no threads for them, and no pair's result depends on its batch.
        hidden = _relu(np.concatenate(parts, 2) @ weights["head.0.weight"] + weights["head.0.bias"])
        story, given = (hidden @ weights["output.weight"] + weights["output.bias"])[:, 0].T
        return np.column_stack([-np.logaddexp(np.logaddexp(-story, -given), -story - given), story])

    def _pooled(self, graphs: Graphs) -> list[Array]:
        weights, width = self._weights, graphs.vertices.shape[1]
        present = (np.arange(width) < graphs.sizes[:, None]).astype(np.float32)
        mean = (present / present.sum(1, keepdims=True))[:, None]
        states = _relu(graphs.vertices @ weights["sim.vertex.weight"] + weights["sim.vertex.bias"]) * present[..., None]
        pooled = [mean @ states, states.max(1, keepdims=True)]
        looped = graphs.edges + np.eye(width, dtype=np.float32)
        scale = looped.sum(2) ** -0.5
        looped *= scale[:, :, None] * scale[:, None]
        for layer in (f"sim.convolutions.{number}" for number in range(self.variant.layers)):
            states = _relu(looped @ (states @ weights[f"{layer}.lin.weight"]) + weights[f"{layer}.bias"])
        return [*pooled, mean @ states] if self.variant.layers else pooled


def tfidf_cosine(a: Document, b: Document) -> float:
    _, in_a, in_b = np.intersect1d(a.terms, b.terms, assume_unique=True, return_indices=True)
    return float(a.stats[in_a, WEIGHT] @ b.stats[in_b, WEIGHT])


def _relu(values: Array) -> Array:
    return np.maximum(values, 0, out=values)
