"""Fine-tunes an encoder on pairs."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

import torch

from matcher.errors import NewsloomError
from matcher.neural.checkpoints import Checkpoint
from matcher.neural.dc_match import HeadlineNetwork, half_precision, load_pretrained
from matcher.neural.headline_model import HeadlineModel
from matcher.scoring.headline_texts import Tagged
from matcher.training.headline_recipe import Tuning
from matcher.training.labels import Target

_BATCH = 16
_SORTED_AT_ONCE = 30 * _BATCH  # batches of like length waste little on padding
_HEAD_RATE = 2e-3
_WARM_UP = 0.08


class Example(NamedTuple):
    a: Tagged
    b: Tagged
    target: Target


def _batches(examples: Sequence[Example], rng: random.Random) -> list[list[Example]]:
    """Each pair is turned round half of the time."""
    shuffled = [e if rng.random() < 0.5 else Example(e.b, e.a, e.target) for e in rng.sample(examples, len(examples))]
    batches = []
    for start in range(0, len(shuffled), _SORTED_AT_ONCE):
        run = sorted(shuffled[start : start + _SORTED_AT_ONCE], key=lambda each: len(each.a.text) + len(each.b.text))
        batches += [run[at : at + _BATCH] for at in range(0, len(run), _BATCH)]
    return [rng.sample(batch, len(batch)) for batch in rng.sample(batches, len(batches))]


def fine_tune(
    examples: Sequence[Example],
    tuning: Tuning,
    checkpoint_file: Path,
    device: torch.device,
    report: Callable[[str], None],
) -> HeadlineModel:
    torch.manual_seed(tuning.seed)
    tokeniser, encoder = load_pretrained(tuning.encoder)
    if tuning.masked_share and tokeniser.mask_token_id is None:
        raise NewsloomError(f"{tuning.encoder} has no mask token, which DC-Match needs; use --masked-share 0")
    if device.type == "cpu":
        encoder.set_attn_implementation("eager")  # the fused kernel's backward pass is several times slower there
    model = HeadlineModel(
        tokeniser,
        HeadlineNetwork(encoder, tuning.frozen_layers),
        {"length": tuning.length, "tuning": asdict(tuning)},
        device,
    )
    # Dropout takes a third of a CPU's time here, and a few epochs do well without it.
    network, rng = model.network.train(device.type != "cpu"), random.Random(tuning.seed)
    trained = [[each for each in part.parameters() if each.requires_grad] for part in (encoder, network.heads)]
    optimiser = torch.optim.AdamW([{"params": own} for own in trained], fused=True)
    batches = [batch for _ in range(tuning.epochs) for batch in _batches(examples, rng)]
    checkpoint = Checkpoint(checkpoint_file, optimiser, (tuning, examples), report)
    for step in checkpoint.steps(len(batches)):
        share = min((step + 1) / (_WARM_UP * len(batches)), (len(batches) - step) / ((1 - _WARM_UP) * len(batches)), 1)
        for group, rate in zip(optimiser.param_groups, (tuning.rate, _HEAD_RATE), strict=True):
            group["lr"] = rate * share
        targets = torch.tensor([each.target for each in batches[step]], dtype=torch.float32, device=device)
        divided = math.ceil(tuning.masked_share * len(targets))
        with half_precision(device):
            loss = network.loss(
                model.batch([each[:2] for each in batches[step]]), targets, divided, tokeniser.mask_token_id
            )
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_([*trained[0], *trained[1]], 1.0)
        optimiser.step()
        report(f"headlines: step {step + 1:,} of {len(batches):,}, loss {loss.item():.3f}")
    return model
