"""Trains one classifier."""

import numpy as np
import torch

from matcher.arrays import Array
from matcher.article import Level
from matcher.clustering.classifiers import Classifier
from matcher.neural.loss import match_loss

_MEMBERS, _UNITS = 8, 40
_FEWEST_STEPS, _MOST_STEPS, _BATCH = 500, 6000, 512
_DECAY = 0.15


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
    draws = np.random.default_rng(seed).choice(len(weights), (steps, _BATCH), p=weights / weights.sum())
    for rows in torch.from_numpy(draws):
        heads = (features[rows] @ hidden + hidden_bias).relu() @ output + output_bias
        optimiser.zero_grad()
        match_loss(heads, targets[rows], torch.ones(_BATCH)).backward()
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
