"""A trained headline model: a Hugging Face folder, and beside it one file of our own."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch

from matcher.arrays import Array
from matcher.files import read_trained, write_trained
from matcher.model import HEADLINES_FILE
from matcher.neural.dc_match import Batch, HeadlineNetwork, half_precision, load_pretrained
from matcher.neural.devices import or_on_cpu
from matcher.scoring.headline_texts import Tagged
from matcher.scoring.second_opinion import blended

_AT_ONCE = 32


class HeadlineModel:
    def __init__(self, tokeniser: Any, network: HeadlineNetwork, facts: dict[str, Any], device: torch.device) -> None:
        """`facts` has the length in tokens and, once it is trained, what validation settled."""
        self.tokeniser, self.network, self.facts, self.device = tokeniser, network.to(device), facts, device

    @classmethod
    def load(cls, folder: Path, device: torch.device) -> "HeadlineModel":
        heads, facts = read_trained(folder / HEADLINES_FILE, "headlines")
        tokeniser, encoder = load_pretrained(str(folder))
        network = HeadlineNetwork(encoder, facts["tuning"]["frozen_layers"])
        network.heads.load_state_dict({name: torch.from_numpy(array) for name, array in heads.items()})
        return or_on_cpu(device, partial(cls, tokeniser, network, facts))

    def save(self, folder: Path) -> None:
        self.tokeniser.save_pretrained(folder)
        self.network.encoder.save_pretrained(folder)
        heads = {name: tensor.cpu().numpy() for name, tensor in self.network.heads.state_dict().items()}
        write_trained(folder / HEADLINES_FILE, "headlines", heads, self.facts)

    def batch(self, pairs: Sequence[tuple[Tagged, Tagged]]) -> Batch:
        return Batch.of(self.tokeniser, pairs, self.facts["length"], self.device)

    def alone(self, pairs: Sequence[tuple[str, str]]) -> Array:
        """Its own log-odds, shifted so that 0 divides yes from no as validation found best."""
        return self(pairs) - np.array(self.facts["thresholds"], np.float32)

    def reconsider(self, pairs: Sequence[tuple[str, str]], graph: Array, language: str) -> Array:
        return blended(graph, self(pairs), np.array(self.facts["blend"][language], np.float32))

    def knows(self, language: str) -> bool:
        """It is asked only in the languages that it was trained on."""
        return language in self.facts["blend"]

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> Array:
        """A row per pair, whichever way round it is given: log-odds of same event and of same story."""
        return or_on_cpu(self.device, partial(self._log_odds, pairs))

    @torch.no_grad()
    def _log_odds(self, pairs: Sequence[tuple[str, str]], device: torch.device) -> Array:
        if device != self.device:
            self.network, self.device = self.network.to(device), device
        self.network.eval()
        odds = np.empty((len(pairs), 2), np.float32)
        by_length = sorted(range(len(pairs)), key=lambda row: sum(map(len, pairs[row])))
        for start in range(0, len(pairs), _AT_ONCE):
            rows = by_length[start : start + _AT_ONCE]
            ordered = [(Tagged(min(pairs[row]), []), Tagged(max(pairs[row]), [])) for row in rows]
            with half_precision(self.device):
                odds[rows] = self.network(self.batch(ordered))[0].cpu().numpy()
        return odds
