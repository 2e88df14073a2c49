"""Lays a matcher file's weights out on this release's features, by name, so that features can be added."""

import json
from collections.abc import Mapping, Sequence
from importlib.resources import files

import numpy as np

from matcher.arrays import Array
from matcher.clustering.classifiers import QUESTIONS
from matcher.clustering.features import GROUP_FEATURES, JOIN_FEATURES, MERGE_FEATURES
from matcher.errors import NewsloomError
from matcher.scoring.graph import VERTEX
from matcher.scoring.overall import OVERALL

Names = Mapping[str, Sequence[str]]

FEATURES: Names = {
    "vertex": VERTEX,
    "whole article": OVERALL,
    "join": JOIN_FEATURES,
    "merge": MERGE_FEATURES,
    "group": GROUP_FEATURES,
}


def unnamed_features() -> Names:
    """Those of release 0.1.0, whose files name none. Never change them."""
    return json.loads(files("matcher").joinpath("unnamed_features.json").read_text("utf-8"))


def laid_out(arrays: Mapping[str, Array], trained_on: Names, *, whole_article: bool) -> dict[str, Array]:
    """A feature that the file does not know gets no weight. `whole_article` is whether its network reads those."""
    for kind, names in trained_on.items():
        if unknown := [name for name in names if name not in FEATURES.get(kind, ())]:
            raise NewsloomError(f"this release lacks the model's {kind} feature {unknown[0]!r}: upgrade newsloom")
    found = dict(arrays)

    def lay_out(name: str, kind: str, axis: int = 0, *, start: int = 0, fill: float = 0) -> None:
        """Along `axis`, the features begin at `start`. What lies before and after them stays."""
        old, new = trained_on[kind], FEATURES[kind]
        before, own, after = np.split(np.moveaxis(found[name], axis, 0), [start, start + len(old)])
        rows = np.full((len(new), *own.shape[1:]), fill, own.dtype)
        rows[[new.index(feature) for feature in old]] = own
        found[name] = np.ascontiguousarray(np.moveaxis(np.concatenate([before, rows, after]), 0, axis))

    if "pairs.sim.vertex.weight" in found:
        lay_out("pairs.sim.vertex.weight", "vertex", 1)
    if whole_article:
        pooled = found["pairs.head.0.weight"].shape[1] - len(trained_on["whole article"])
        lay_out("pairs.head.0.weight", "whole article", 1, start=pooled)
    lay_out("pairs.centre", "whole article")
    lay_out("pairs.spread", "whole article", fill=1)
    for question in QUESTIONS:
        for part in ("hidden", "lean"):
            lay_out(f"{question}.{part}", question.partition("_")[0])
    return found
