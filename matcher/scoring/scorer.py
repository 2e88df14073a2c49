"""Scores pairs in batches, on the CPU or a GPU."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch

from matcher.arrays import Array
from matcher.clustering.reposts import share_only_a_notice
from matcher.errors import NewsloomError
from matcher.scoring.graph import build_graphs
from matcher.scoring.network import Batch, PairNetwork, event_and_story
from matcher.scoring.overall import COSINE
from matcher.scoring.packing import in_order
from matcher.scoring.variant import Variant
from matcher.scoring.words import words_of
from matcher.weighing.document import Document

# A CPU is fastest on what fits its cache, and a GPU on few large transfers.
_CHUNK = {"cpu": 512, "cuda": 16_384}
_NO_MATCH = -12.0


def choose_device(name: str) -> torch.device:
    if name == "cpu" or (name == "auto" and not torch.cuda.is_available()):
        return torch.device("cpu")
    if not torch.cuda.is_available():
        raise NewsloomError("device cuda was asked for, but PyTorch finds no GPU; use --device cpu or auto")
    return torch.device("cuda")


class PairScorer:
    def __init__(self, network: PairNetwork, device: str = "cpu") -> None:
        self.device = choose_device(device)
        self.chunk = _CHUNK[self.device.type]
        self._network = network.to(self.device).eval()

    @classmethod
    def of(cls, variant: Variant, weights: Mapping[str, Array], device: str = "cpu") -> "PairScorer":
        network = PairNetwork(variant)
        network.load_state_dict({name: torch.from_numpy(array) for name, array in weights.items()})
        return cls(network, device)

    def __call__(self, pairs: Sequence[tuple[Document, Document]]) -> Array:
        """A row per pair: cosine, log-odds of same event, log-odds of same story."""
        scores = np.empty((len(pairs), 3), np.float32)
        done = 0
        while done < len(pairs):
            chunk = [in_order(a, b) for a, b in pairs[done : done + self.chunk]]
            try:
                self._score(chunk, scores[done : done + len(chunk)])
            except torch.OutOfMemoryError:
                if len(chunk) == 1:
                    raise NewsloomError("the GPU has no memory left for even one pair; use --device cpu") from None
                self.chunk = len(chunk) // 2
            else:
                done += len(chunk)
        for row in np.flatnonzero(scores[:, 2] > _NO_MATCH).tolist():
            a, b = pairs[row]
            if a.body_length == b.body_length and share_only_a_notice(a, b):
                scores[row, 1:] = _NO_MATCH
        return scores

    @torch.inference_mode()
    def _score(self, pairs: Sequence[tuple[Document, Document]], out: Array) -> None:
        variant = self._network.variant
        graphs = build_graphs(pairs, variant.communities)
        heads = self._network(Batch.of(graphs, words_of(pairs) if variant.siam else None, self.device))
        out[:, 0] = graphs.overall[:, COSINE]
        out[:, 1:] = event_and_story(heads).cpu().numpy()
