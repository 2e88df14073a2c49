"""The graph network that scores a pair, and the scorer that runs it: in training, on a GPU, and for the Siam view."""

import warnings
from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor, nn

from matcher.arrays import Array
from matcher.neural.devices import CPU, Device, choose_device, is_out_of_memory, or_on_cpu
from matcher.scoring.alignment import Pairs
from matcher.scoring.graph import VERTEX, Graphs
from matcher.scoring.overall import OVERALL
from matcher.scoring.scorer import Scorer
from matcher.scoring.variant import Variant

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", message=".*torch.jit.script.*")
    from torch_geometric.nn import DenseGCNConv

WIDTH = 32
_HEAD_WIDTH = 64
_GPU_CHUNK = 16_384  # few large transfers


class Batch(NamedTuple):
    vertices: Tensor
    edges: Tensor
    sizes: Tensor
    overall: Tensor
    sentences: Tensor
    words: tuple[Tensor, ...]  # for the Siam view alone

    @classmethod
    def of(cls, graphs: Graphs, pairs: Pairs, variant: Variant, device: torch.device) -> "Batch":
        vertices, edges, sizes, overall, sentences = (torch.from_numpy(array).to(device) for array in graphs[:5])
        words: tuple[Tensor, ...] = ()
        if variant.siam:
            from matcher.optional.siam import words_of

            words = tuple(torch.from_numpy(array).to(device) for array in words_of(pairs))
        return cls(vertices.float(), edges.float(), sizes, overall, sentences, words)


class GraphView(nn.Module):
    """Vertex features to one vector per graph.

    Concept graphs are nearly complete, so convolutions blur them; what each vertex says alone is pooled too.
    """

    def __init__(self, features: int, layers: int) -> None:
        super().__init__()
        self.vertex = nn.Linear(features, WIDTH)
        self.convolutions = nn.ModuleList(DenseGCNConv(WIDTH, WIDTH) for _ in range(layers))
        self.size = WIDTH * (3 if layers else 2)

    def forward(self, vertices: Tensor, edges: Tensor, sizes: Tensor) -> Tensor:
        present = (torch.arange(vertices.shape[1], device=sizes.device) < sizes[:, None]).to(vertices.dtype)
        mean = (present / sizes[:, None])[:, None, :]
        states = self.vertex(vertices).relu() * present[..., None]
        pooled = [(mean @ states)[:, 0], states.amax(1)]
        if self.convolutions:
            looped = edges + torch.eye(edges.shape[1], device=edges.device)
            for convolution in self.convolutions:
                states = convolution(states, looped, add_loop=False).relu()
            pooled.append((mean @ states)[:, 0])
        return torch.cat(pooled, 1)


class PairNetwork(nn.Module):
    """Gives the log-odds of same story, and of same event given that: an event never outscores its story."""

    centre: Tensor
    spread: Tensor

    def __init__(self, variant: Variant) -> None:
        super().__init__()
        self.variant = variant
        self.sim = GraphView(len(VERTEX), variant.layers) if variant.sim else None
        self.siam: GraphView | None = None
        if variant.siam:
            from matcher.optional.siam import ENCODERS, ENCODING

            self.siam = GraphView(2 * ENCODING, variant.layers)
            self.encoder = ENCODERS[variant.siam]()
        self.register_buffer("centre", torch.zeros(len(OVERALL)))
        self.register_buffer("spread", torch.ones(len(OVERALL)))
        inputs = sum(view.size for view in (self.sim, self.siam) if view) + variant.overall * len(OVERALL)
        self.head = nn.Sequential(nn.Linear(inputs, _HEAD_WIDTH), nn.ReLU(), nn.Dropout(0.1))
        self.output = nn.Linear(_HEAD_WIDTH, 2)

    def forward(self, batch: Batch) -> Tensor:
        parts = []
        if self.sim:
            parts.append(self.sim(batch.vertices, batch.edges, batch.sizes))
        if self.siam:
            parts.append(
                self.siam(self.encoder.vertex_features(batch.sentences, *batch.words), batch.edges, batch.sizes)
            )
        if self.variant.overall:
            parts.append((batch.overall - self.centre) / self.spread)
        return self.output(self.head(torch.cat(parts, 1)))


def event_and_story(heads: Tensor) -> Tensor:
    """The network's two outputs as the log-odds of same event and of same story."""
    story, given = heads.unbind(-1)
    return torch.stack([-torch.stack([-story, -given, -story - given]).logsumexp(0), story], -1)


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
            heads = self._network.to(device)(Batch.of(graphs, pairs, self.variant, device))
            if device != self.device:
                self.device, self.chunk = device, Scorer.chunk
            return event_and_story(heads).cpu().numpy()
        except RuntimeError as error:
            if device == CPU or len(pairs) <= Scorer.chunk or not is_out_of_memory(error):
                raise
            self.chunk = max(len(pairs) // 2, Scorer.chunk)
            return None
