"""Lays a matcher file's weights out on this release's features, by name, so that features can be added."""

import json
from collections.abc import Mapping, Sequence
from importlib.resources import files
from math import log
from typing import Any

import numpy as np

from matcher.arrays import Array
from matcher.article import LEVELS, Level
from matcher.clustering import features
from matcher.clustering.classifiers import Classifier, Classifiers, at_every_stage
from matcher.errors import NewsloomError
from matcher.scoring.graph import VERTEX
from matcher.scoring.overall import OVERALL

Names = Mapping[str, Sequence[str]]

FEATURES: Names = {"vertex": VERTEX, "whole article": OVERALL, "cluster": features.FEATURES}
_COUNTS = ("links", "smaller: size", "larger: size", "smaller: events", "larger: events")


def _unnamed() -> dict[str, Any]:
    """The features of release 0.1.0, whose files name none. Never change them."""
    return json.loads(files("matcher").joinpath("unnamed_features.json").read_text("utf-8"))


def _laid_out(array: Array, kind: str, old: Sequence[str], axis: int = 0, *, start: int = 0, fill: float = 0) -> Array:
    """Along `axis`, the features begin at `start`; what lies around them stays. New features get `fill`."""
    new = FEATURES[kind]
    if unknown := [name for name in old if name not in new]:
        raise NewsloomError(f"this release lacks the model's {kind} feature {unknown[0]!r}: upgrade newsloom")
    before, own, after = np.split(np.moveaxis(array, axis, 0), [start, start + len(old)])
    rows = np.full((len(new), *own.shape[1:]), fill, own.dtype)
    rows[[new.index(name) for name in old]] = 0
    np.add.at(rows, [new.index(name) for name in old], own)
    return np.ascontiguousarray(np.moveaxis(np.concatenate([before, rows, after]), 0, axis))


def read_network(arrays: Mapping[str, Array], names: Names | None, *, whole_article: bool) -> dict[str, Array]:
    """`whole_article` is whether the pair network reads those features."""
    weights = {name.removeprefix("pairs."): array for name, array in arrays.items() if name.startswith("pairs.")}
    vertex, overall = ((names or _unnamed())[kind] for kind in ("vertex", "whole article"))
    if "sim.vertex.weight" in weights:
        weights["sim.vertex.weight"] = _laid_out(weights["sim.vertex.weight"], "vertex", vertex, 1)
    if whole_article:
        pooled = weights["head.0.weight"].shape[1] - len(overall)
        weights["head.0.weight"] = _laid_out(weights["head.0.weight"], "whole article", overall, 1, start=pooled)
    weights["centre"] = _laid_out(weights["centre"], "whole article", overall)
    weights["spread"] = _laid_out(weights["spread"], "whole article", overall, fill=1)
    return weights


def read_classifiers(arrays: Mapping[str, Array], names: Names | None) -> Classifiers:
    if names is None:
        return {(stage, lv): _of_first_release(arrays, stage, lv) for stage in features.STAGES for lv in LEVELS}
    found = {}
    for level in LEVELS:
        own = Classifier(*(arrays[f"{level}.{name}"] for name in Classifier._fields))
        by_feature = {name: getattr(own, name) for name in ("hidden", "lean", "ceiling")}
        found[level] = own._replace(**{n: _laid_out(a, "cluster", names["cluster"]) for n, a in by_feature.items()})
    return at_every_stage(found)


def _of_first_release(arrays: Mapping[str, Array], stage: features.Stage, level: Level) -> Classifier:
    """Each stage had features of its own. Today's nearest stands in for each, or else a typical value."""
    hidden, bias, output, output_bias, lean = (arrays[f"{stage}_{level}.{name}"] for name in Classifier._fields[:5])
    unnamed = _unnamed()
    stand_ins = [unnamed["stand-ins"].get(name, name) for name in unnamed[stage]]
    typical = np.array([0 if isinstance(each, str) else each for each in stand_ins], np.float32)
    kept = [at for at, each in enumerate(stand_ins) if isinstance(each, str)]
    names = [stand_ins[at].format(level=level) for at in kept]
    largest = log(2 if level == "event" else 256 if stage == "group" else 64)
    return Classifier(
        _laid_out(hidden[kept], "cluster", names),
        bias + typical @ hidden,
        output,
        output_bias,
        _laid_out(np.append(lean[kept], lean[-1] + typical @ lean[:-1]), "cluster", names),
        np.array([largest if name in _COUNTS else np.inf for name in FEATURES["cluster"]], np.float32),
    )
