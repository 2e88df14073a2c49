"""Trained files: safetensors, with their kind and format version in the header."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from matcher.arrays import Array
from matcher.errors import NewsloomError, refuse_newer

_FORMATS = {"matcher": 3, "links": 2}  # every other kind is at 1


def write_trained(path: Path, kind: str, arrays: dict[str, Array], facts: dict[str, Any]) -> None:
    header = {"newsloom": json.dumps({"kind": kind, "format": _FORMATS.get(kind, 1), **facts}, sort_keys=True)}
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    partial.write_bytes(save({name: np.ascontiguousarray(array) for name, array in arrays.items()}, header))
    partial.replace(path)


def read_trained(path: Path, kind: str) -> tuple[dict[str, Array], dict[str, Any]]:
    try:
        with safe_open(path, "numpy") as file:
            facts = json.loads((file.metadata() or {}).get("newsloom", "{}"))
            arrays = {name: np.array(file.get_tensor(name)) for name in file.keys()}  # noqa: SIM118
    except (OSError, SafetensorError, ValueError) as error:
        raise NewsloomError(f"cannot read {path}: {error}") from None
    if facts.get("kind") != kind:
        raise NewsloomError(f"{path} is not a newsloom {kind} file")
    refuse_newer(str(path), facts["format"], _FORMATS.get(kind, 1))
    return arrays, facts
