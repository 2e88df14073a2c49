"""The small networks that decide joins and merges. They run on numpy: a call sees a handful of rows."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

import numpy as np

from matcher.arrays import Array
from matcher.article import Level
from matcher.compiled import compiled

Question = Literal["join_event", "join_story", "merge_event", "merge_story", "group_event", "group_story"]
GROUP: dict[Level, Question] = {"event": "group_event", "story": "group_story"}  # asked by agglomerative clustering
QUESTIONS: tuple[Question, ...] = get_args(Question)


class Classifier(NamedTuple):
    """One hidden layer, and one output or two: same story, and same event given that."""

    hidden: Array  # (features, units)
    hidden_bias: Array
    output: Array  # (outputs, units)
    output_bias: Array
    lean: Array  # added to the logit: a weight per feature, then a constant

    def __call__(self, rows: Sequence[tuple[float, ...]]) -> list[float]:
        """From rows of features to log-odds."""
        return self.logits(np.array(rows, np.float32)).tolist()

    def logits(self, rows: Array) -> Array:
        return _forward(rows, *self)


@compiled
def both_log_odds(first: float, second: float) -> float:
    """Log-odds that two independent things both hold."""
    return -np.log(np.exp(-first) + np.exp(-second) + np.exp(-first - second) + 1e-12)


@compiled
def _forward(rows: Array, hidden: Array, hidden_bias: Array, output: Array, output_bias: Array, lean: Array) -> Array:
    logits = np.empty(len(rows))
    for row in range(len(rows)):
        units = hidden_bias.copy()
        for feature in range(len(hidden)):
            value = rows[row, feature]
            for unit in range(len(units)):
                units[unit] += value * hidden[feature, unit]
        heads = output_bias.copy()
        for head in range(len(heads)):
            for unit in range(len(units)):
                heads[head] += max(units[unit], 0) * output[head, unit]
        logits[row] = heads[0] if len(heads) == 1 else both_log_odds(float(heads[0]), float(heads[1]))
        logits[row] += (rows[row] * lean[:-1]).sum() + lean[-1]
    return logits
