"""Lets long training go on where it was stopped."""

import hashlib
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import torch

from matcher.files import read_trained, write_trained

SAVE_EVERY_SECONDS = 60.0


class Checkpoint:
    """Keeps an optimiser's parameters and state. One made for other data or settings is ignored.

    Delete its file once the result is saved.
    """

    def __init__(
        self, path: Path, optimiser: torch.optim.Optimizer, task: object, report: Callable[[str], None]
    ) -> None:
        self._path, self._optimiser, self._report = path, optimiser, report
        self._task = hashlib.sha256(repr(task).encode(errors="replace")).hexdigest()
        self._parameters = [each for group in optimiser.param_groups for each in group["params"]]

    def steps(self, count: int) -> Iterator[int]:
        """Those that remain. Each seeds torch, so that a resumed run ends as an unbroken one would."""
        saved_at = time.monotonic()
        for step in range(self._resume(), count):
            torch.manual_seed(int(self._task[:8], 16) + step)
            yield step
            if time.monotonic() - saved_at >= SAVE_EVERY_SECONDS or step + 1 == count:
                self._save(step + 1)
                saved_at = time.monotonic()

    def _save(self, done: int) -> None:
        tensors = {f"{at}.value": each.detach() for at, each in enumerate(self._parameters)}
        for at, state in self._optimiser.state_dict()["state"].items():
            tensors |= {f"{at}.{name}": torch.as_tensor(value) for name, value in state.items()}
        arrays = {name: tensor.cpu().numpy() for name, tensor in tensors.items()}
        write_trained(self._path, "checkpoint", arrays, {"task": self._task, "done": done})

    def _resume(self) -> int:
        arrays, facts = read_trained(self._path, "checkpoint") if self._path.exists() else ({}, {})
        if facts.get("task") != self._task:
            return 0
        state: dict[int, dict[str, torch.Tensor]] = {}
        for key, array in arrays.items():
            at, _, name = key.partition(".")
            if name == "value":
                self._parameters[int(at)].data.copy_(torch.from_numpy(array))
            else:
                state.setdefault(int(at), {})[name] = torch.from_numpy(array.reshape(()) if name == "step" else array)
        self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": state})
        self._report(f"resuming after step {facts['done']:,}")
        return int(facts["done"])
