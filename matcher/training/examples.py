"""What a classifier was asked in a rollout, and what it should have answered."""

from collections.abc import Sequence
from math import isnan

import numpy as np

from matcher.arrays import Array
from matcher.article import LEVELS, Level
from matcher.training.streams import Stream

_HEAVIEST = 64


class Examples:
    """A row is features, two targets and a weight."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._rows: dict[Level, list[Array]] = {level: [] for level in LEVELS}

    def add(self, level: Level, first: Sequence[int], second: Sequence[int], features: Array) -> None:
        """Of two clusters' keys. The more articles' scores the answer would change, the more it weighs."""
        weight = min(2 / (1 / len(first) + 1 / len(second)), _HEAVIEST)
        first, second = self._stream.known(first), self._stream.known(second)
        if first and second and (level == "event" or "story" in self._stream.levels):
            target = self._stream.target(level, first, second)
            if not all(map(isnan, target)):
                self._rows[level].append(np.append(features, [*target, weight]))

    def by_level(self) -> dict[Level, Array]:
        return {level: np.array(rows, np.float32) for level, rows in self._rows.items() if rows}
