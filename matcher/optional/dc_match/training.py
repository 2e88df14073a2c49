"""Trains a headline model from labelled pairs or articles, and settles on held-out ones how it is used."""

import math
import random
import zlib
from collections.abc import Callable, Sequence
from dataclasses import asdict
from math import isnan
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from scipy.optimize import minimize
from scipy.special import expit

from matcher.arrays import Array
from matcher.article import Article
from matcher.errors import NewsloomError
from matcher.model import Model
from matcher.neural.checkpoints import Checkpoint
from matcher.neural.devices import Device, or_on_cpu
from matcher.optional.dc_match.network import HeadlineModel, HeadlineNetwork, half_precision, load_pretrained
from matcher.optional.dc_match.recipe import Tuning
from matcher.optional.dc_match.texts import UNSURE, Tagged, opening, tag
from matcher.options import ClusteringOptions
from matcher.scoring.scorer import Scorer
from matcher.text.document import Vectoriser
from matcher.text.profiler import Profiler
from matcher.training.labelled_pairs import vectorise_pairs
from matcher.training.labels import UNKNOWN, Corpus, Target, relation
from matcher.training.rollouts import Rollout
from matcher.training.streams import StreamMaker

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


_HELD_OUT_ONE_IN = 10
_FEWEST_TO_SETTLE = 10  # of each decision
_UNSETTLED_BLEND = (-0.3, 0.3, 0.0)
_RIDGE = 5.0


class Pair(NamedTuple):
    a: Article
    b: Article
    target: Target
    graph: tuple[float, float]  # the graph network's log-odds


class HeadlineTrainer:
    def __init__(
        self, model: Model, profiler: Profiler, scorer: Scorer, tuning: Tuning, report: Callable[[str], None]
    ) -> None:
        self._model, self._profiler, self._scorer, self._tuning, self._report = model, profiler, scorer, tuning, report

    def train(self, corpora: Sequence[Corpus], out: Path, device: Device) -> None:
        fit, held_out = self.pairs(corpora)
        if not {0, 1} <= {value for pair in fit for value in pair.target}:
            raise NewsloomError("too little labelled data: training needs matching and non-matching pairs")

        def tagged(side: Article) -> Tagged:
            return tag(opening(side.title, side.text), side.language, self._profiler)

        examples = [Example(tagged(pair.a), tagged(pair.b), _implied(*pair.target)) for pair in fit]
        checkpoint = out / "headlines.checkpoint"
        trained = or_on_cpu(device, lambda on: fine_tune(examples, self._tuning, checkpoint, on, self._report))
        self.settle(trained, fit, held_out)
        trained.save(out)
        checkpoint.unlink()

    def pairs(self, corpora: Sequence[Corpus]) -> tuple[list[Pair], list[Pair]]:
        parts: tuple[list[Pair], list[Pair]] = [], []
        for corpus in corpora:
            self._report(f"choosing pairs from {corpus.name}")
            for pair in self._given(corpus):
                parts[zlib.crc32(pair.a.id.encode()) % _HELD_OUT_ONE_IN == 0].append(pair)
            most = self._tuning.pairs_from_articles
            for part, own, count in zip(parts, corpus.split(), (most, most // 4), strict=True):
                part += self._retrieved(own, count)
        return parts

    def settle(self, trained: HeadlineModel, fit: Sequence[Pair], held_out: Sequence[Pair]) -> None:
        """Where the encoder says yes when it is asked alone, and how much it counts beside the graph network."""
        self._report(f"validating on {len(held_out):,} pairs")
        odds = trained([(opening(p.a.title, p.a.text), opening(p.b.title, p.b.text)) for p in held_out])
        targets, graph = (np.array([pair[at] for pair in held_out], float).reshape(-1, 2) for at in (2, 3))
        known, languages = ~np.isnan(targets), np.array([pair.a.language for pair in held_out], str)
        blend: dict[str, list[list[float]]] = {}
        for language in sorted({pair.a.language for pair in fit}):
            taught = [{0, 1} <= {pair.target[at] for pair in fit if pair.a.language == language} for at in (0, 1)]
            unsure = known & (np.abs(graph) < UNSURE) & (languages == language)[:, None]
            if any(taught):
                blend[language] = [
                    _blend(*(each[unsure[:, at], at] for each in (graph, odds, targets))) if taught[at] else [0, 0, 0]
                    for at in (0, 1)
                ]
        thresholds = [_threshold(odds[known[:, at], at], targets[known[:, at], at]) for at in (0, 1)]
        trained.facts |= {"thresholds": thresholds, "blend": blend}

    def _given(self, corpus: Corpus) -> list[Pair]:
        scores = self._scorer(vectorise_pairs(corpus.pairs, self._model, self._profiler))
        return [
            Pair(a, b, (UNKNOWN if event is None else event, UNKNOWN if story is None else story), tuple(row[1:]))
            for (a, b, event, story), row in zip(corpus.pairs, scores.tolist(), strict=True)
        ]

    def _retrieved(self, corpus: Corpus, most: int) -> list[Pair]:
        """The pairs that the pipeline would compare and be unsure of: the encoder is asked no others."""
        found = []
        for language in sorted({item.article.language for item in corpus.articles}):
            lexicon = self._model.lexicon(language)
            stream = StreamMaker(language, [], self._profiler, Vectoriser(lexicon), 0).plain(corpus)
            rollout = Rollout(stream, lexicon, self._scorer)
            rollout.run(self._model.matcher.classifiers, ClusteringOptions())
            for (key, other), edge in rollout.edges.items():
                a, b = stream.truth[key], stream.truth[other]
                target = relation(a, b)
                if any(not isnan(value) and abs(odds) < UNSURE for value, odds in zip(target, edge[2:4], strict=True)):
                    found.append(Pair(a.article, b.article, target, (edge.event, edge.story)))
        return random.Random(self._tuning.seed).sample(found, min(most, len(found)))


def _implied(event: float, story: float) -> Target:
    return 0 if story == 0 else event, 1 if event == 1 else story


def _is_enough(targets: Array) -> bool:
    return bool(min(targets.sum(), (1 - targets).sum()) >= _FEWEST_TO_SETTLE)


def _threshold(odds: Array, targets: Array) -> float:
    """For the best mean of the F1s of yes and of no. Decisions count softly, or one pair would decide."""
    if not _is_enough(targets):
        return 0.0
    tried = np.linspace(-3, 3, 61)
    said = expit(3 * (odds - tried[:, None]))
    f1s = (yes @ truth / (yes.sum(1) + truth.sum()) for yes, truth in ((said, targets), (1 - said, 1 - targets)))
    return float(tried[np.argmax(sum(f1s))])


def _blend(graph: Array, encoder: Array, targets: Array) -> list[float]:
    """Logistic regression on top of the graph network's log-odds."""
    if not _is_enough(targets):
        return list(_UNSETTLED_BLEND)
    features = np.stack([graph, encoder, np.ones(len(graph))], 1)

    def loss(weights: Array) -> float:
        odds = graph + features @ weights
        return float((np.logaddexp(0, odds) - targets * odds).sum() + _RIDGE * weights @ weights)

    return list(minimize(loss, np.zeros(3)).x.tolist())
