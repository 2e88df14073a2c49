"""Trains the classifiers, and gives the plain rules that the first rollouts start from."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from matcher.arrays import Array
from matcher.article import Level
from matcher.clustering.classifiers import Classifier, Classifiers, at_every_stage
from matcher.clustering.features import FEATURES
from matcher.neural.training import train_classifier
from matcher.scoring.alignment import Pairs
from matcher.scoring.scorer import tfidf_cosine
from matcher.training.streams import Stream

_BALANCE = 0.6  # 0 would weigh examples alike, and 1 corpora alike
_DENSE_WEIGHT = 4.0  # a real feed is what the product is for
_MIN_EXAMPLES = 200  # with fewer, the rule stays


def corpus_weight(total: float, *, dense: bool) -> float:
    """Of each example in a corpus that has this many."""
    return float(total**-_BALANCE) * (_DENSE_WEIGHT if dense else 1)


def biased(classifier: Classifier, weights: Mapping[str, float], constant: float) -> Classifier:
    """The same classifier, with a weighted sum of features added to its logit."""
    bias = np.zeros(len(FEATURES) + 1, np.float32)
    bias[[getattr(FEATURES, name) for name in weights]] = list(weights.values())
    bias[-1] = constant
    return classifier._replace(bias=classifier.bias + bias)


def starting_classifiers() -> Classifiers:
    """Plain thresholds on the pair scores."""
    shapes = (len(FEATURES), 1), 1, (1, 1), 1, len(FEATURES) + 1, len(FEATURES)
    blank = Classifier(*(np.zeros(shape, np.float32) for shape in shapes))
    event = biased(blank, {"mean_event_edge": 1, "merging_on_arrival": -2.5}, 0)
    story = biased(blank, {"mean_story_edge": 1, "merging_on_arrival": -2}, -0.5)
    return at_every_stage({"event": event, "story": story})


def cosine_score(pairs: Pairs) -> Array:
    """Stands in for the pair network until there is one."""
    scores = np.zeros((len(pairs), 3), np.float32)
    for row, (a, b) in enumerate(pairs):
        cosine = np.float32(tfidf_cosine(a, b))
        scores[row] = cosine, 20 * (cosine - 0.3), 20 * (cosine - 0.2)
    return scores


def balanced_classifier(level: Level, asked: Sequence[tuple[Stream, Array]], seed: int) -> Classifier | None:
    """From each stream's examples. None if they are too few to learn from."""
    totals: dict[str, float] = defaultdict(float)
    for stream, rows in asked:
        totals[stream.corpus] += float(rows[:, -1].sum())
    examples = np.concatenate([rows[:, :-1] for _, rows in asked])
    if len(examples) < _MIN_EXAMPLES or not (examples[:, -2 if level == "event" else -1] > 0.5).any():
        return None
    weights = [rows[:, -1].astype(float) * corpus_weight(totals[s.corpus], dense=s.dense) for s, rows in asked]
    return train_classifier(level, examples, np.concatenate(weights), seed)
