"""How well clusters or pair decisions agree with labels."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

LARGEST = 20  # the clusters that purity looks at


@dataclass(frozen=True, slots=True)
class Agreement:
    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, precision: float, recall: float) -> "Agreement":
        return cls(precision, recall, 2 * precision * recall / (precision + recall) if precision + recall else 0.0)

    @classmethod
    def of_counts(cls, right: int, found: int, wanted: int) -> "Agreement":
        return cls.of(right / found if found else 1.0, right / wanted if wanted else 1.0)

    @classmethod
    def of_verdicts(cls, verdicts: Sequence[tuple[bool, bool]]) -> "Agreement":
        """From pairs of what is true and what was said."""
        return cls.of_counts(verdicts.count((True, True)), sum(v[1] for v in verdicts), sum(v[0] for v in verdicts))


def b_cubed(gold: Sequence[Hashable | None], found: Sequence[Hashable]) -> Agreement:
    """Averaged over the labelled articles. An unlabelled one (None) is a false member of whatever it joins."""
    found_sizes, gold_sizes = Counter(found), Counter(gold)
    cells = Counter(_labelled(gold, found))
    labelled = cells.total()
    precision = sum(count * count / found_sizes[cluster] for (_, cluster), count in cells.items())
    recall = sum(count * count / gold_sizes[label] for (label, _), count in cells.items())
    return Agreement.of(precision / labelled, recall / labelled)


def pairwise(gold: Sequence[Hashable | None], found: Sequence[Hashable]) -> Agreement:
    """Over all pairs of labelled articles."""
    labelled = _labelled(gold, found)

    def pairs(groups: Sequence[Hashable]) -> int:
        return sum(count * (count - 1) // 2 for count in Counter(groups).values())

    return Agreement.of_counts(pairs(labelled), pairs([c for _, c in labelled]), pairs([g for g, _ in labelled]))


def lea(gold: Sequence[Hashable | None], found: Sequence[Hashable]) -> Agreement:
    """LEA without singletons, among the labelled articles: one that is rightly alone earns nothing."""
    labelled = _labelled(gold, found)
    cells = Counter(labelled)

    def share_of_others(side: int) -> float:
        sizes = Counter(pair[side] for pair in labelled)
        shares = [(cells[pair] - 1) / (sizes[pair[side]] - 1) for pair in labelled if sizes[pair[side]] > 1]
        return sum(shares) / len(shares) if shares else 1.0

    return Agreement.of(share_of_others(1), share_of_others(0))


def purity(gold: Sequence[Hashable | None], found: Sequence[Hashable]) -> float:
    """The mean share of the commonest label in the largest clusters. Only labelled articles count, for size too."""
    clusters: dict[Hashable, Counter[Hashable]] = defaultdict(Counter)
    for label, cluster in _labelled(gold, found):
        clusters[cluster][label] += 1
    largest = sorted(clusters.values(), key=Counter.total, reverse=True)[:LARGEST]
    return sum(max(labels.values()) / labels.total() for labels in largest) / len(largest)


def _labelled(gold: Sequence[Hashable | None], found: Sequence[Hashable]) -> list[tuple[Hashable, Hashable]]:
    return [pair for pair in zip(gold, found, strict=True) if pair[0] is not None]
