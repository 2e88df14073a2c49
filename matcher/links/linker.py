"""The features of a candidate pair, and the logistic regression that scores them."""

from collections.abc import Mapping, Sequence
from functools import cache
from math import exp, log
from pathlib import Path
from typing import NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.entities.mentions import PLACE
from matcher.errors import NewsloomError
from matcher.files import read_trained, write_trained
from matcher.links.candidates import LARGE, Candidate
from matcher.links.names import Name
from matcher.links.vectors import Sketch, Sketcher, Table, encoded_sketches
from matcher.text.profile import Profile
from matcher.text.tokens import term_hash

LINKS_FILE = "links.safetensors"
ENCODER_LINKS_FILE = "encoder-links.safetensors"
_REASONS = 6


@cache
def telling_numbers() -> dict[int, str]:
    """Not those that could be a day of the month or a year, nor round ones, which any two stories may have."""
    whole = (str(each) for each in range(32, 10_000) if each % 50 and not 1990 <= each <= 2050)
    decimal = (f"{each // 10}.{each % 10}" for each in range(1, 1000) if each % 10)
    return {term_hash(each): each for each in (*whole, *decimal)}


class Features(NamedTuple):
    cosine: float
    smaller_lead: float
    larger_lead: float
    places: float
    other_names: float
    numbers: float
    gap: float
    smaller_size: float
    larger_size: float
    bias: float = 1


def features_of(pair: Candidate, names: Sequence[tuple[Name, Name]]) -> Features:
    overlap = [0.0, 0.0]
    for own, other in names:
        overlap[other.spelling.kind != PLACE] += own.weight * other.weight
    smaller, larger = sorted(min(each.originals, LARGE) for each in (pair.own, pair.other))
    return Features(
        cosine=pair.cosine,
        smaller_lead=min(pair.leads),
        larger_lead=max(pair.leads),
        places=overlap[0] ** 0.5,
        other_names=overlap[1] ** 0.5,
        numbers=min(len(pair.own.sketch.numbers & pair.other.sketch.numbers), 2),
        gap=log(1 + pair.gap_days),
        smaller_size=log(smaller),
        larger_size=log(larger),
    )


def reasons_of(pair: Candidate, names: Sequence[tuple[Name, Name]]) -> dict[str, list[str]]:
    numbers = sorted(telling_numbers()[each] for each in pair.own.sketch.numbers & pair.other.sketch.numbers)
    shown = (" / ".join(dict.fromkeys(each.spelling.text for each in both)) for both in names[:_REASONS])
    return {"shared_names": list(shown), "shared_numbers": numbers[:_REASONS]}


class Linker:
    def __init__(self, table: Table | None, weights: Mapping[str, float]) -> None:
        """Without a table of glosses, it is for an encoder's vectors. A feature with no weight counts for nothing."""
        self.weights, self.terms = weights, len(table.terms) if table else 0
        self._numbers = np.array(sorted(telling_numbers()), np.uint32)
        self._glossed = Sketcher(table, self._numbers) if table else None

    def sketch(self, code: str, stories: Sequence[Sequence[Profile]], centroids: Sequence[Array]) -> list[Sketch]:
        """From a few articles of each story and, if it is for an encoder, their centroids."""
        if self._glossed:
            return self._glossed(code, stories)
        return encoded_sketches(code, stories, centroids, self._numbers)

    def score(self, features: Features) -> float:
        """From 0 to 1; above a half, the two are linked."""
        logit = sum(weight * getattr(features, name) for name, weight in self.weights.items())
        return 1 / (1 + exp(-max(logit, -50)))


def save_weights(path: Path, weights: Mapping[str, float]) -> None:
    write_trained(path, "links", {"weights": np.array([*weights.values()])}, {"features": [*weights]})


def load_weights(path: Path) -> dict[str, float]:
    arrays, facts = read_trained(path, "links")
    if unknown := set(facts["features"]) - set(Features._fields):
        raise NewsloomError(f"{path} uses the feature {min(unknown)!r}: upgrade newsloom")
    return dict(zip(facts["features"], arrays["weights"].tolist(), strict=True))
