"""Trains the judges, and gives the plain rules that the first rehearsals start from."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch

from matcher.arrays import Array
from matcher.clustering.evidence import JOIN_EVIDENCE, MERGE_EVIDENCE
from matcher.clustering.judges import Judge, Question
from matcher.hindsight.evidence import GROUP_EVIDENCE
from matcher.scoring.scorer import Pairs
from matcher.training.loss import match_loss
from matcher.weighing.document import WEIGHT

BALANCE = 0.6  # 0 would weigh examples alike, and 1 corpora alike
_MIN_EXAMPLES = 200  # with fewer, the rule stays
_MEMBERS, _UNITS = 4, 24
_STEPS, _BATCH = 1500, 512


def _rule(evidence: Sequence[str], feature: str, threshold: float) -> Judge:
    """The judge whose verdict is one feature less a threshold."""
    lean = np.zeros(len(evidence) + 1, np.float32)
    lean[evidence.index(feature)], lean[-1] = 1, -threshold
    return Judge(np.zeros((len(evidence), 1), "f4"), np.zeros(1, "f4"), np.zeros((1, 1), "f4"), np.zeros(1, "f4"), lean)


def leaning_when_undated(judges: dict[Question, Judge], question: Question, log_odds: float) -> dict[Question, Judge]:
    """The same judges, with this added to one's verdict wherever a date is missing."""
    lean = judges[question].lean.copy()
    evidence = JOIN_EVIDENCE if question.startswith("join") else GROUP_EVIDENCE
    lean[[evidence.index("dated"), -1]] += -log_odds, log_odds
    return judges | {question: judges[question]._replace(lean=lean)}


def starting_judges() -> dict[Question, Judge]:
    return {
        "join_event": _rule(JOIN_EVIDENCE, "mean event link", 0),
        "join_story": _rule(JOIN_EVIDENCE, "best story link", 0.5),
        "merge_event": _rule(MERGE_EVIDENCE, "weaker verdict", 2.5),
        "merge_story": _rule(MERGE_EVIDENCE, "weaker verdict", 2.5),
        "group_event": _rule(GROUP_EVIDENCE, "mean event link", 0),
        "group_story": _rule(GROUP_EVIDENCE, "mean story link", 0.5),
    }


def cosine_score(pairs: Pairs) -> Array:
    """Stands in for the pair network until there is one."""
    scores = np.zeros((len(pairs), 3), np.float32)
    for row, (a, b) in enumerate(pairs):
        _, in_a, in_b = np.intersect1d(a.terms, b.terms, assume_unique=True, return_indices=True)
        cosine = a.stats[in_a, WEIGHT] @ b.stats[in_b, WEIGHT]
        scores[row] = cosine, 20 * (cosine - 0.3), 20 * (cosine - 0.2)
    return scores


def balanced_judge(question: Question, asked: Sequence[tuple[str, Array]], seed: int) -> Judge | None:
    """From each corpus's examples, which end with their weight. None if they are too few to learn from."""
    totals: dict[str, float] = defaultdict(float)
    for corpus, rows in asked:
        totals[corpus] += float(rows[:, -1].sum())
    examples = np.concatenate([rows[:, :-1] for _, rows in asked])
    if len(examples) < _MIN_EXAMPLES or not (examples[:, -2 if question.endswith("event") else -1] > 0.5).any():
        return None
    weights = np.concatenate([rows[:, -1].astype(float) * totals[corpus] ** -BALANCE for corpus, rows in asked])
    return train_judge(question, examples, weights, seed)


def train_judge(question: Question, examples: Array, weights: Array, seed: int) -> Judge:
    """Each example is evidence, then its two targets. A few networks are trained apart and averaged into one."""
    generator = torch.Generator().manual_seed(seed)
    evidence, targets = torch.from_numpy(examples).float().tensor_split([-2], 1)
    centre, spread = evidence.mean(0), evidence.std(0).clamp(min=0.05)
    evidence = (evidence - centre) / spread
    hidden = torch.randn(_MEMBERS, len(centre), _UNITS, generator=generator) / len(centre) ** 0.5
    output = torch.randn(_MEMBERS, _UNITS, 2, generator=generator) / _UNITS
    hidden_bias, output_bias = torch.zeros(_MEMBERS, 1, _UNITS), torch.zeros(_MEMBERS, 1, 2)
    parameters = [tensor.requires_grad_() for tensor in (hidden, hidden_bias, output, output_bias)]
    optimiser = torch.optim.AdamW(parameters, weight_decay=0.3)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, _STEPS, pct_start=0.1)
    draws = np.random.default_rng(seed).choice(len(weights), (_STEPS, _BATCH), p=weights / weights.sum())
    for rows in torch.from_numpy(draws):
        heads = (evidence[rows] @ hidden + hidden_bias).relu() @ output + output_bias
        optimiser.zero_grad()
        match_loss(heads, targets[rows], torch.ones(_BATCH)).backward()
        optimiser.step()
        schedule.step()
    with torch.no_grad():
        joined = hidden.permute(1, 0, 2).flatten(1) / spread[:, None]
        outputs = 2 if question.endswith("event") else 1
        arrays = (
            joined,
            hidden_bias.flatten() - centre @ joined,
            output.flatten(0, 1).T[:outputs] / _MEMBERS,
            output_bias.mean((0, 1))[:outputs],
            torch.zeros(len(centre) + 1),
        )
    return Judge(*(np.ascontiguousarray(array.numpy()) for array in arrays))
