"""Trains the pair network and the classifiers."""

import copy
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from matcher.arrays import Array
from matcher.article import Level
from matcher.clustering.classifiers import Classifier
from matcher.neural.gcn import Batch, PairNetwork, event_and_story
from matcher.scoring.alignment import in_order
from matcher.scoring.graph import Graphs
from matcher.scoring.scorer import graph_builder
from matcher.scoring.variant import Variant
from matcher.text.document import Document
from matcher.training.labels import Target

Example = tuple[Document, Document, Target]
_BATCH = 256
_BUILD_CHUNK = 4096
_PEAK_RATE = 0.005
_MEMBERS, _UNITS = 8, 40
_FEWEST_STEPS, _MOST_STEPS, _CLASSIFIER_BATCH = 500, 6000, 512
_DECAY = 0.15


def match_loss(heads: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
    """Cross-entropy at each level whose target is known (not NaN), so either kind of corpus can teach."""
    odds = event_and_story(heads)
    losses = binary_cross_entropy_with_logits(odds, targets.nan_to_num().expand_as(odds), reduction="none")
    return ((losses * ~targets.isnan()).sum(-1) * weights).sum() / weights.sum()


class PairSet:
    """Examples with their graphs, which are built once and kept at half precision."""

    def __init__(self, examples: Sequence[Example], weights: Sequence[float], communities: bool) -> None:
        self.pairs = [in_order(a, b) for a, b, _ in examples]
        self.targets = torch.tensor([target for _, _, target in examples], dtype=torch.float32)
        self.weights = torch.tensor(weights, dtype=torch.float32)
        chunks = []
        for start in range(0, len(self.pairs), _BUILD_CHUNK):
            built = graph_builder(communities)(self.pairs[start : start + _BUILD_CHUNK])
            chunks.append(built._replace(vertices=built.vertices.astype("f2"), edges=built.edges.astype("f2")))
        self.graphs = Graphs(*map(np.concatenate, zip(*chunks, strict=True)))

    def __len__(self) -> int:
        return len(self.pairs)

    def batches(self, order: Array, variant: Variant, device: torch.device) -> Iterator[tuple[Batch, Array]]:
        for start in range(0, len(order), _BATCH):
            rows = order[start : start + _BATCH]
            pairs = [self.pairs[row] for row in rows]
            yield Batch.of(Graphs(*(array[rows] for array in self.graphs)), pairs, variant, device), rows


@torch.no_grad()
def predict(network: PairNetwork, examples: PairSet, device: torch.device) -> torch.Tensor:
    batches = examples.batches(np.arange(len(examples)), network.variant, device)
    return torch.cat([network.eval()(batch) for batch, _ in batches]).cpu()


def train_pairs(
    variant: Variant,
    fit: PairSet,
    validation: PairSet,
    *,
    epochs: int,
    seed: int,
    device: torch.device,
    report: Callable[[str], None],
) -> PairNetwork:
    """The epoch with the lowest validation loss, calibrated on the validation pairs."""
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    network = PairNetwork(variant)
    network.centre.copy_(torch.from_numpy(fit.graphs.overall.mean(0)))
    network.spread.copy_(torch.from_numpy(fit.graphs.overall.std(0)).clamp(min=0.05))
    network.to(device)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    steps = epochs * -(-len(fit) // _BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _PEAK_RATE, steps + 20, pct_start=0.15)
    best_loss, best = float("inf"), network
    for epoch in range(1, epochs + 1):
        network.train()
        for batch, rows in fit.batches(rng.permutation(len(fit)), variant, device):
            optimiser.zero_grad()
            match_loss(network(batch), fit.targets[rows].to(device), fit.weights[rows].to(device)).backward()
            optimiser.step()
            schedule.step()
        loss = float(match_loss(predict(network, validation, device), validation.targets, validation.weights))
        report(f"pair network: epoch {epoch} of {epochs}, validation loss {loss:.4f}")
        if loss < best_loss:
            best_loss, best = loss, copy.deepcopy(network)
    _calibrate(best.cpu(), validation)
    return best.eval()


def _calibrate(network: PairNetwork, validation: PairSet) -> None:
    """Platt scaling of both outputs, folded into the last layer."""
    heads = predict(network, validation, torch.device("cpu"))
    scale, shift = torch.ones(2, requires_grad=True), torch.zeros(2, requires_grad=True)
    optimiser = torch.optim.Adam([scale, shift], 0.02)
    for _ in range(150):
        optimiser.zero_grad()
        prior = ((scale - 1) ** 2 + shift**2).sum() / len(validation)  # so that a few pairs cannot move it far
        (match_loss(heads * scale + shift, validation.targets, validation.weights) + prior).backward()
        optimiser.step()
    with torch.no_grad():
        network.output.weight.mul_(scale[:, None])
        network.output.bias.mul_(scale).add_(shift)


def train_classifier(level: Level, examples: Array, weights: Array, seed: int) -> Classifier:
    """Each example is features, then its two targets. A few networks are trained apart and averaged into one."""
    generator = torch.Generator().manual_seed(seed)
    features, targets = torch.from_numpy(examples).float().tensor_split([-2], 1)
    centre, spread = features.mean(0), features.std(0).clamp(min=0.05)
    ceiling, features = features.amax(0), (features - centre) / spread
    hidden = torch.randn(_MEMBERS, len(centre), _UNITS, generator=generator) / len(centre) ** 0.5
    output = torch.randn(_MEMBERS, _UNITS, 2, generator=generator) / _UNITS
    hidden_bias, output_bias = torch.zeros(_MEMBERS, 1, _UNITS), torch.zeros(_MEMBERS, 1, 2)
    parameters = [tensor.requires_grad_() for tensor in (hidden, hidden_bias, output, output_bias)]
    optimiser = torch.optim.AdamW(parameters, weight_decay=_DECAY, fused=True)
    steps = min(max(len(examples) // 20, _FEWEST_STEPS), _MOST_STEPS)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, steps, pct_start=0.1)
    draws = np.random.default_rng(seed).choice(len(weights), (steps, _CLASSIFIER_BATCH), p=weights / weights.sum())
    for rows in torch.from_numpy(draws):
        heads = (features[rows] @ hidden + hidden_bias).relu() @ output + output_bias
        optimiser.zero_grad()
        match_loss(heads, targets[rows], torch.ones(_CLASSIFIER_BATCH)).backward()
        optimiser.step()
        schedule.step()
    with torch.no_grad():
        joined = hidden.permute(1, 0, 2).flatten(1) / spread[:, None]
        outputs = 2 if level == "event" else 1
        arrays = (
            joined,
            hidden_bias.flatten() - centre @ joined,
            output.flatten(0, 1).T[:outputs] / _MEMBERS,
            output_bias.mean((0, 1))[:outputs],
            torch.zeros(len(centre) + 1),
            ceiling,
        )
    return Classifier(*(np.ascontiguousarray(array.numpy()) for array in arrays))
