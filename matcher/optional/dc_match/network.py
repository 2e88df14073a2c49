"""The cross-encoder with DC-Match's three losses (Zou et al., 2022), and the folder that a trained one is kept in."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, logsigmoid

from matcher.arrays import Array
from matcher.errors import NewsloomError
from matcher.files import read_trained, write_trained
from matcher.model import HEADLINES_FILE
from matcher.neural.devices import or_on_cpu
from matcher.optional.dc_match.texts import Tagged, blended

_OVERLAPS = 4
_AT_ONCE = 32


def load_pretrained(name: str) -> tuple[Any, Any]:
    """A tokeniser and an encoder, from a Hugging Face name or a folder. Code and pickles in it are never run."""
    try:
        import transformers
    except ImportError:
        raise NewsloomError(
            'headline matching is an optional extra: in a clone, run pip install ".[headlines]"'
        ) from None
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        tokeniser = transformers.AutoTokenizer.from_pretrained(name)
        return tokeniser, transformers.AutoModel.from_pretrained(name, use_safetensors=True, dtype=torch.float32)
    except (OSError, ValueError) as error:
        raise NewsloomError(f"cannot load the encoder {name}: {str(error).splitlines()[0]}") from None


def half_precision(device: torch.device) -> torch.autocast:
    """bfloat16, where the hardware has it; elsewhere it would be emulated, and slower."""
    native = torch.cuda.is_bf16_supported(False) if device.type == "cuda" else torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=native)


class Batch(NamedTuple):
    inputs: dict[str, Tensor]
    sides: Tensor  # (pairs, 2, tokens): which tokens are the first text's, and which the second's
    keywords: Tensor  # (pairs, tokens)
    shared: Tensor  # (pairs, tokens): which occur in the other text too

    @classmethod
    def of(cls, tokeniser: Any, pairs: Sequence[tuple[Tagged, Tagged]], length: int, device: torch.device) -> "Batch":
        texts = ([side.text for side in sides] for sides in zip(*pairs, strict=True))
        encoded = tokeniser(*texts, truncation=True, max_length=length, padding=True, return_offsets_mapping=True)
        sides, keywords, shared = [], [], []
        for row, (pair, offsets) in enumerate(zip(pairs, encoded.pop("offset_mapping"), strict=True)):
            spans = list(zip(encoded.sequence_ids(row), offsets, strict=True))
            sides.append([[owner == side for owner, _ in spans] for side in (0, 1)])
            keywords.append([owner is not None and pair[owner].has_keyword_in(*span) for owner, span in spans])
            shared.append([owner is not None and pair[owner].shares(span, pair[1 - owner]) for owner, span in spans])
        inputs = {name: torch.tensor(values, device=device) for name, values in encoded.items()}
        return cls(inputs, *(torch.tensor(each, device=device) for each in (sides, keywords, shared)))

    @property
    def intents(self) -> Tensor:
        return self.sides.any(1) & ~self.keywords

    def masked(self, count: int, mask_id: int) -> "Batch":
        """The first pairs with their intents masked, and then again with their keywords masked."""
        inputs = {name: values[:count].repeat(2, 1) for name, values in self.inputs.items()}
        hidden = torch.cat([self.intents[:count], self.keywords[:count]])
        inputs["input_ids"][hidden] = mask_id
        keywords, shared = (each[:count].repeat(2, 1) for each in (self.keywords, self.shared))
        return Batch(inputs, self.sides[:count].repeat(2, 1, 1) & ~hidden[:, None], keywords, shared & ~hidden)


def _mean(states: Tensor, chosen: Tensor) -> Tensor:
    weights = chosen.to(states.dtype)
    return (weights / weights.sum(-1, keepdim=True).clamp(min=1)) @ states


def layers_of(encoder: Any) -> Sequence[nn.Module]:
    stack = next((each for each in encoder.modules() if isinstance(each, nn.ModuleList)), None)
    if stack is None:
        raise NewsloomError(f"{type(encoder).__name__} is not an encoder with a stack of layers")
    return list(stack)


class HeadlineNetwork(nn.Module):
    """Gives the log-odds of same event and of same story.

    A small encoder is slow to learn that two tokens are the same, and in news that is most of the evidence. So it is
    told: at its first trained layer, and by the share of each text, under learned weights, that the other has too.
    """

    def __init__(self, encoder: Any, frozen_layers: int) -> None:
        super().__init__()
        width, layers = encoder.config.hidden_size, layers_of(encoder)
        self.encoder = encoder
        self.heads = nn.ModuleDict(
            {
                "match": nn.Linear(3 * width, 2),
                "keyword": nn.Linear(width, 1),
                "shared": nn.Embedding(2, width),
                "importance": nn.Linear(width, _OVERLAPS),
                "overlap": nn.Linear(2 * _OVERLAPS, 2, bias=False),
            }
        )
        nn.init.normal_(self.heads["shared"].weight, std=0.1)  # type: ignore[arg-type]
        nn.init.constant_(self.heads["overlap"].weight, 1 / (2 * _OVERLAPS))  # type: ignore[arg-type]
        frozen = layers[:-1][:frozen_layers]
        unused = [module for name in ("embeddings", "pooler") if (module := getattr(encoder, name, None)) is not None]
        for module in (encoder.get_input_embeddings(), *unused, *frozen):
            module.requires_grad_(False)
        self._told_layer = layers[len(frozen)].register_forward_pre_hook

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The log-odds, and the tokens' states."""
        told = self.heads["shared"](batch.shared.long())
        with self._told_layer(lambda _, given: (given[0] + told, *given[1:])):
            states = self.encoder(**batch.inputs).last_hidden_state
        # A sentence encoder already knows how two means differ, which a first token would have to learn.
        a, b = _mean(states, batch.sides).unbind(1)
        by_embedding = self.heads["match"](torch.cat([states[:, 0], 4 * (a - b).abs(), a * b], 1))
        weights = batch.sides[..., None] * self.heads["importance"](states).float().sigmoid()[:, None]
        shares = (weights * batch.shared[:, None, :, None]).sum(2) / (weights.sum(2) + 0.1)
        overlap = self.heads["overlap"](8 * (shares.sort(1).values.flatten(1) + 0.01).sqrt() - 5)
        return by_embedding.float() + overlap.float(), states

    def loss(self, batch: Batch, targets: Tensor, divided: int, mask_id: int) -> Tensor:
        """With `divided` at 0 this is plain fine-tuning; otherwise that many pairs also get the two masked passes."""
        odds, states = self(batch)
        total = match_loss(odds, targets)
        if divided:
            kinds = torch.stack([batch.keywords, batch.intents], 1)
            total = total + keyword_loss(self.heads["keyword"](_mean(states, kinds))[..., 0].float())
            of_keywords, of_intents = self(batch.masked(divided, mask_id))[0].chunk(2)
            total = total + agreement_loss(odds[:divided], of_keywords, of_intents, targets[:divided])
        return total


def _known_mean(losses: Tensor, targets: Tensor) -> Tensor:
    known = ~targets.isnan()
    return (losses * known).sum() / known.sum().clamp(min=1)


def match_loss(odds: Tensor, targets: Tensor) -> Tensor:
    """Cross-entropy at each level whose target is not NaN."""
    return _known_mean(binary_cross_entropy_with_logits(odds, targets.nan_to_num(), reduction="none"), targets)


def keyword_loss(odds: Tensor) -> Tensor:
    """From the log-odds of "keyword" for each pair's pooled keywords and pooled intents."""
    return -(logsigmoid(odds[:, 0]) + logsigmoid(-odds[:, 1])).mean()


def agreement_loss(odds: Tensor, of_keywords: Tensor, of_intents: Tensor, targets: Tensor) -> Tensor:
    """The mean of KL(P, Q) and KL(Q, P), where Q says that keywords and intents both match."""
    combined = -torch.stack([-of_keywords, -of_intents, -of_keywords - of_intents]).logsumexp(0)
    return _known_mean((odds.sigmoid() - combined.sigmoid()) * (odds - combined) / 2, targets)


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
