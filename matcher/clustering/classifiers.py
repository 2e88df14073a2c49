"""The small networks that decide joins and merges. They run on numpy: a call sees a handful of rows."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.article import Level
from matcher.clustering.features import STAGES, Stage
from matcher.compiled import compiled


class Classifier(NamedTuple):
    """One hidden layer, and one output or two: same story, and same event given that."""

    hidden: Array  # (features, units)
    hidden_bias: Array
    output: Array  # (outputs, units)
    output_bias: Array
    bias: Array  # added to the logit: a weight per feature, then a constant
    ceiling: Array  # the most that it was shown of each feature; a larger cluster is scored like the largest it knows

    def __call__(self, rows: Array) -> Array:
        """From rows of features to log-odds."""
        return _forward(rows, *self)


Classifiers = Mapping[tuple[Stage, Level], Classifier]


def at_every_stage(by_level: Mapping[Level, Classifier]) -> Classifiers:
    """Each level's one classifier serves all stages."""
    return {(stage, level): classifier for stage in STAGES for level, classifier in by_level.items()}


@compiled
def both_log_odds(first: float, second: float) -> float:
    """Log-odds that two independent things both hold."""
    return -np.log(np.exp(-first) + np.exp(-second) + np.exp(-first - second) + 1e-12)


@compiled
def _forward(
    rows: Array, hidden: Array, hidden_bias: Array, output: Array, output_bias: Array, bias: Array, ceiling: Array
) -> Array:
    """`rows` is (rows, features), and the rest are the fields of a `Classifier`."""
    logits = np.empty(len(rows))
    for row in range(len(rows)):
        units = hidden_bias.copy()
        for feature in range(len(hidden)):
            value = min(rows[row, feature], ceiling[feature])
            for unit in range(len(units)):
                units[unit] += value * hidden[feature, unit]
        heads = output_bias.copy()
        for head in range(len(heads)):
            for unit in range(len(units)):
                heads[head] += max(units[unit], 0) * output[head, unit]
        logits[row] = heads[0] if len(heads) == 1 else both_log_odds(float(heads[0]), float(heads[1]))
        logits[row] += (rows[row] * bias[:-1]).sum() + bias[-1]
    return logits
