"""Scores pairs with the network itself: in training, on a GPU, and for the Siam view."""

from collections.abc import Mapping

import torch

from matcher.arrays import Array
from matcher.errors import NewsloomError
from matcher.neural.devices import choose_device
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
        self.chunk = _GPU_CHUNK if self.device.type == "cuda" else self.chunk
        self._network = network.to(self.device).eval()

    @classmethod
    def of(cls, variant: Variant, weights: Mapping[str, Array], device: str = "cpu") -> "TorchScorer":
        network = PairNetwork(variant)
        network.load_state_dict({name: torch.from_numpy(array) for name, array in weights.items()})
        return cls(network, device)

    @torch.inference_mode()
    def log_odds(self, graphs: Graphs, pairs: Pairs) -> Array | None:
        try:
            heads = self._network(Batch.of(graphs, words_of(pairs) if self.variant.siam else None, self.device))
        except torch.OutOfMemoryError:
            if len(pairs) == 1:
                raise NewsloomError("the GPU has no memory left for even one pair; use --device cpu") from None
            self.chunk = len(pairs) // 2
            return None
        return event_and_story(heads).cpu().numpy()
