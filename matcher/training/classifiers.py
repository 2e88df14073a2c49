"""Trains the classifiers, and gives the plain rules that the first rollouts start from."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from matcher.arrays import Array
from matcher.clustering.classifiers import Classifier, Question
from matcher.clustering.features import GROUP_FEATURES, JOIN_FEATURES, MERGE_FEATURES
from matcher.neural.classifier_training import train_classifier
from matcher.scoring.scorer import Pairs
from matcher.tfidf.document import WEIGHT

BALANCE = 0.6  # 0 would weigh examples alike, and 1 corpora alike
_MIN_EXAMPLES = 200  # with fewer, the rule stays


def _rule(features: Sequence[str], feature: str, threshold: float) -> Classifier:
    """The classifier whose logit is one feature less a threshold."""
    lean = np.zeros(len(features) + 1, np.float32)
    lean[features.index(feature)], lean[-1] = 1, -threshold
    return Classifier(
        np.zeros((len(features), 1), "f4"), np.zeros(1, "f4"), np.zeros((1, 1), "f4"), np.zeros(1, "f4"), lean
    )


def leaning_when_undated(
    classifiers: dict[Question, Classifier], question: Question, log_odds: float
) -> dict[Question, Classifier]:
    """The same classifiers, with this added to one's logit wherever a date is missing."""
    lean = classifiers[question].lean.copy()
    features = JOIN_FEATURES if question.startswith("join") else GROUP_FEATURES
    lean[[features.index("dated"), -1]] += -log_odds, log_odds
    return classifiers | {question: classifiers[question]._replace(lean=lean)}


def starting_classifiers() -> dict[Question, Classifier]:
    return {
        "join_event": _rule(JOIN_FEATURES, "mean event link", 0),
        "join_story": _rule(JOIN_FEATURES, "best story link", 0.5),
        "merge_event": _rule(MERGE_FEATURES, "weaker logit", 2.5),
        "merge_story": _rule(MERGE_FEATURES, "weaker logit", 2.5),
        "group_event": _rule(GROUP_FEATURES, "mean event link", 0),
        "group_story": _rule(GROUP_FEATURES, "mean story link", 0.5),
    }


def cosine_score(pairs: Pairs) -> Array:
    """Stands in for the pair network until there is one."""
    scores = np.zeros((len(pairs), 3), np.float32)
    for row, (a, b) in enumerate(pairs):
        _, in_a, in_b = np.intersect1d(a.terms, b.terms, assume_unique=True, return_indices=True)
        cosine = a.stats[in_a, WEIGHT] @ b.stats[in_b, WEIGHT]
        scores[row] = cosine, 20 * (cosine - 0.3), 20 * (cosine - 0.2)
    return scores


def balanced_classifier(question: Question, asked: Sequence[tuple[str, Array]], seed: int) -> Classifier | None:
    """From each corpus's examples, which end with their weight. None if they are too few to learn from."""
    totals: dict[str, float] = defaultdict(float)
    for corpus, rows in asked:
        totals[corpus] += float(rows[:, -1].sum())
    examples = np.concatenate([rows[:, :-1] for _, rows in asked])
    if len(examples) < _MIN_EXAMPLES or not (examples[:, -2 if question.endswith("event") else -1] > 0.5).any():
        return None
    weights = np.concatenate([rows[:, -1].astype(float) * totals[corpus] ** -BALANCE for corpus, rows in asked])
    return train_classifier(question, examples, weights, seed)
