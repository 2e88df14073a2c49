"""Scores pairs with the network itself: in training, on a GPU, and for the Siam view."""

from collections.abc import Mapping
from functools import partial

import torch

from matcher.arrays import Array
from matcher.neural.devices import CPU, Device, choose_device, is_out_of_memory, or_on_cpu
from matcher.neural.gcn import Batch, PairNetwork, event_and_story
from matcher.neural.siam_input import words_of
from matcher.scoring.graph import Graphs
from matcher.scoring.scorer import Pairs, Scorer
from matcher.scoring.variant import Variant

_GPU_CHUNK = 16_384  # few large transfers


class TorchScorer(Scorer):
    def __init__(self, network: PairNetwork, device: str = "cpu") -> None:
        super().__init__(network.variant)
        self.device = choose_device(device)
        self.chunk = self.chunk if self.device == CPU else _GPU_CHUNK
        self._network = network.eval()

    @classmethod
    def of(cls, variant: Variant, weights: Mapping[str, Array], device: str = "cpu") -> "TorchScorer":
        network = PairNetwork(variant)
        network.load_state_dict({name: torch.from_numpy(array) for name, array in weights.items()})
        return cls(network, device)

    def log_odds(self, graphs: Graphs, pairs: Pairs) -> Array | None:
        return or_on_cpu(self.device, partial(self._log_odds, graphs, pairs))

    @torch.no_grad()
    def _log_odds(self, graphs: Graphs, pairs: Pairs, device: Device) -> Array | None:
        """On the GPU for as long as a chunk of the CPU's size fits there."""
        try:
            heads = self._network.to(device)(Batch.of(graphs, words_of(pairs) if self.variant.siam else None, device))
            if device != self.device:
                self.device, self.chunk = device, Scorer.chunk
            return event_and_story(heads).cpu().numpy()
        except RuntimeError as error:
            if device == CPU or len(pairs) <= Scorer.chunk or not is_out_of_memory(error):
                raise
            self.chunk = max(len(pairs) // 2, Scorer.chunk)
            return None
