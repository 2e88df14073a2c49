"""How well clusters or pair decisions agree with labels."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass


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
    cells = Counter(pair for pair in zip(gold, found, strict=True) if pair[0] is not None)
    labelled = cells.total()
    precision = sum(count * count / found_sizes[cluster] for (_, cluster), count in cells.items())
    recall = sum(count * count / gold_sizes[label] for (label, _), count in cells.items())
    return Agreement.of(precision / labelled, recall / labelled)


def pairwise(gold: Sequence[Hashable | None], found: Sequence[Hashable]) -> Agreement:
    """Over all pairs of labelled articles."""
    labelled = [pair for pair in zip(gold, found, strict=True) if pair[0] is not None]

    def pairs(groups: Sequence[Hashable]) -> int:
        return sum(count * (count - 1) // 2 for count in Counter(groups).values())

    return Agreement.of_counts(pairs(labelled), pairs([c for _, c in labelled]), pairs([g for g, _ in labelled]))
