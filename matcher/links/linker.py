"""The features of a candidate pair, and the logistic regression that scores them."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from math import exp, log
from pathlib import Path
from typing import NamedTuple

import numpy as np

from matcher.entities.mentions import PLACE
from matcher.errors import NewsloomError
from matcher.files import read_trained, write_trained
from matcher.links.candidates import LARGE, Candidate
from matcher.links.names import Name
from matcher.links.vectors import Sketcher, Table
from matcher.text.tokens import term_hash

LINKS_FILE = "links.safetensors"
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
    smaller, larger = sorted(min(each.originals, LARGE) for each in (pair.glossed, pair.target))
    return Features(
        cosine=pair.cosine,
        smaller_lead=min(pair.leads),
        larger_lead=max(pair.leads),
        places=overlap[0] ** 0.5,
        other_names=overlap[1] ** 0.5,
        numbers=min(len(pair.glossed.sketch.numbers & pair.target.sketch.numbers), 2),
        gap=log(1 + pair.gap_days),
        smaller_size=log(smaller),
        larger_size=log(larger),
    )


def reasons_of(pair: Candidate, names: Sequence[tuple[Name, Name]]) -> dict[str, list[str]]:
    numbers = sorted(telling_numbers()[each] for each in pair.glossed.sketch.numbers & pair.target.sketch.numbers)
    shown = (" / ".join(dict.fromkeys(each.spelling.text for each in both)) for both in names[:_REASONS])
    return {"shared_names": list(shown), "shared_numbers": numbers[:_REASONS]}


class Linker:
    def __init__(self, table: Table, weights: Mapping[str, float]) -> None:
        """A feature without a weight counts for nothing."""
        self.table, self.weights = table, weights

    @cached_property
    def sketch(self) -> Sketcher:
        return Sketcher(self.table, np.array(sorted(telling_numbers()), np.uint32))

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
