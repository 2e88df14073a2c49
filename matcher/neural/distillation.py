"""Distils a sentence encoder into word vectors, whose weighted sum then stands in for it at next to no cost."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from scipy import sparse
from sklearn.linear_model import Ridge
from torch import Tensor
from torch.nn.functional import cross_entropy, embedding_bag, normalize

from matcher.arrays import Array
from matcher.neural.devices import Device
from matcher.optional.dc_match.network import half_precision, load_pretrained
from matcher.text.lexicon import DIMENSIONS

_TOKENS, _ENCODED_AT_ONCE = 64, 32
_RIDGE, _RIDGE_STEPS = 0.4, 20
_NEARBY, _NEIGHBOURS, _SAME_NEWS = 3000, 3, 0.6  # articles; of each; the teacher's cosine
_BATCH, _RATE, _TEMPERATURE = 512, 0.005, 0.12


@torch.inference_mode()
def encode(name: str, texts: Sequence[str], device: Device, report: Callable[[str], None]) -> Array:
    """The mean of each text's token states, at unit length."""
    tokeniser, encoder = load_pretrained(name)
    if device.type == "cpu":
        encoder.set_attn_implementation("eager")  # quicker on short texts
    encoder.to(device).eval()
    encoded = np.empty((len(texts), encoder.config.hidden_size), np.float32)
    by_length = np.argsort(list(map(len, texts)))
    for start in range(0, len(texts), _ENCODED_AT_ONCE):
        report(f"the teacher has read {start:,} of {len(texts):,} articles")
        rows = by_length[start : start + _ENCODED_AT_ONCE]
        batch = tokeniser([texts[row] for row in rows], truncation=True, max_length=_TOKENS, padding=True)
        inputs = {key: torch.tensor(values, device=device) for key, values in batch.items()}
        with half_precision(device):
            states = encoder(**inputs).last_hidden_state.float()
        encoded[rows] = normalize((states * inputs["attention_mask"][..., None]).sum(1), dim=1).cpu().numpy()
    return encoded


def _summed(vectors: Tensor, weights: sparse.csr_array) -> Tensor:
    words, starts = (torch.from_numpy(each).long() for each in (weights.indices, weights.indptr[:-1]))
    shares = torch.from_numpy(weights.data)
    return normalize(embedding_bag(words, vectors, starts, mode="sum", sparse=True, per_sample_weights=shares), dim=1)


def _same_news(encoded: Array) -> Array:
    """Pairs of articles, near in time, that the teacher finds very alike."""
    pairs = []
    for start in range(0, len(encoded), _NEARBY):
        part = torch.from_numpy(encoded[start : start + _NEARBY])
        cosines, others = (part @ part.T).fill_diagonal_(0).topk(min(_NEIGHBOURS, len(part)))
        rows, columns = (cosines > _SAME_NEWS).nonzero().T
        pairs.append(start + torch.stack([rows, others[rows, columns]], 1).numpy())
    return np.concatenate(pairs)


def distil(weights: sparse.csr_array, encoded: Array, report: Callable[[str], None]) -> Array:
    """From each article's word weights and its encoding, in order of time.

    A regression on the teacher's principal components finds themes. Telling reports of the same news from others then
    sharpens the vectors for events.
    """
    report("fitting word vectors")
    centred = encoded - encoded.mean(0)
    components = (centred @ np.linalg.eigh(centred.T @ centred)[1][:, ::-1])[:, :DIMENSIONS]
    components = np.pad(components, ((0, 0), (0, DIMENSIONS - components.shape[1])))
    ridge = Ridge(_RIDGE, fit_intercept=False, solver="lsqr", max_iter=_RIDGE_STEPS).fit(weights, components).coef_.T
    vectors = torch.tensor(0.1 * ridge / ridge.std(), dtype=torch.float32).contiguous().requires_grad_()
    optimiser, pairs = (
        torch.optim.SparseAdam([vectors], _RATE),
        np.random.default_rng(0).permutation(_same_news(encoded)),
    )
    for start in range(0, len(pairs), _BATCH):
        first, second = (_summed(vectors, weights[rows]) for rows in pairs[start : start + _BATCH].T)
        odds, own = first @ second.T / _TEMPERATURE, torch.arange(len(first))
        optimiser.zero_grad()
        (cross_entropy(odds, own) + cross_entropy(odds.T, own)).backward()
        optimiser.step()
    return vectors.detach().numpy()
