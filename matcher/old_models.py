"""The one converter for the model files of earlier releases. Nothing here may follow a later change of features.

A matcher file of format 1 names no features, and has classifiers with features of their own for each stage. Format 2
names its features in phrases, and has one classifier for each level.
"""

import json
import re
from collections.abc import Mapping
from math import log
from pathlib import Path
from typing import Any

import numpy as np

from matcher.arrays import Array
from matcher.article import LEVELS
from matcher.feature_layout import laid_out
from matcher.files import read_trained

# Copies of what those releases shipped. Retraining never replaces them.
SHIPPED_WITH_FORMAT_1 = Path(__file__).parent / "trained" / "0.1.0"
SHIPPED_WITH_FORMAT_2 = Path(__file__).parent / "trained" / "format-2"

_Contents = tuple[dict[str, Array], dict[str, Any]]
_STAGES = ("join", "merge", "group")
_COUNTS = ("links", "smaller: size", "larger: size", "smaller: events", "larger: events")
_REWORDED = {  # applied in this order
    "mean meaning link": "embedding product",
    "mean link": "centroid product",
    "share linked": "share with edges",
    "link": "edge",
    "meaning": "embedding",
    "TF-IDF": "tfidf",
    "'s": "",
}


def relied_on(matcher_file: Path) -> list[Path]:
    """Earlier releases took a matcher or lexicon that a folder lacked from their own files. These are those files."""
    if not matcher_file.exists():
        return [SHIPPED_WITH_FORMAT_2]
    version = read_trained(matcher_file, "matcher")[1]["format"]
    return {1: [SHIPPED_WITH_FORMAT_1], 2: [SHIPPED_WITH_FORMAT_2]}.get(version, [])


def lexicons_of_links(links_file: Path) -> Path:
    """Link weights of format 1 were trained with the shipped lexicon of their day, later ones with their own."""
    return SHIPPED_WITH_FORMAT_2 if read_trained(links_file, "links")[1]["format"] == 1 else links_file.parent


def convert(arrays: dict[str, Array], facts: dict[str, Any]) -> _Contents:
    """A matcher file's contents in the current format."""
    if facts["format"] > 2:
        return arrays, facts
    prefix = "{level}"
    if facts["format"] == 1:
        prefix = "{stage}_{level}"
        arrays, facts = _with_named_features(arrays, facts)
    arrays = {re.sub(r"\.lean$", ".bias", name): array for name, array in arrays.items()}
    return arrays, facts | {
        "format": 3,
        "features": {kind: list(map(_identifier, names)) for kind, names in facts["features"].items()},
        "classifiers": {stage: {lv: prefix.format(stage=stage, level=lv) for lv in LEVELS} for stage in _STAGES},
    }


def _identifier(name: str) -> str:
    for old, new in _REWORDED.items():
        name = name.replace(old, new)
    return re.sub(r"\W+", "_", name.lower())


def _with_named_features(arrays: Mapping[str, Array], facts: dict[str, Any]) -> _Contents:
    """Format 2's nearest feature stands in for each of a stage's own, or else a typical value does."""
    unnamed = json.loads(Path(__file__).with_name("unnamed_features.json").read_text("utf-8"))
    stand_ins = {stage: [unnamed["stand-ins"].get(name, name) for name in unnamed[stage]] for stage in _STAGES}
    named = [each for own in stand_ins.values() for each in own if isinstance(each, str)]
    cluster = sorted({name.format(level=level) for name in named for level in LEVELS})
    converted = dict(arrays)
    for stage, own in stand_ins.items():
        typical = np.array([0 if isinstance(each, str) else each for each in own], np.float32)
        kept = [at for at, each in enumerate(own) if isinstance(each, str)]
        for level in LEVELS:
            prefix, names = f"{stage}_{level}", [own[at].format(level=level) for at in kept]
            hidden, bias = arrays[f"{prefix}.hidden"], arrays[f"{prefix}.lean"]
            largest = log(2 if level == "event" else 256 if stage == "group" else 64)
            converted |= {
                f"{prefix}.hidden": laid_out(hidden[kept], names, cluster),
                f"{prefix}.hidden_bias": arrays[f"{prefix}.hidden_bias"] + typical @ hidden,
                f"{prefix}.lean": laid_out(np.append(bias[kept], bias[-1] + typical @ bias[:-1]), names, cluster),
                f"{prefix}.ceiling": np.array([largest if name in _COUNTS else np.inf for name in cluster], np.float32),
            }
    features = {"vertex": unnamed["vertex"], "whole article": unnamed["whole article"], "cluster": cluster}
    return converted, facts | {"features": features}
