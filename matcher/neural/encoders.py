"""Sentence encoders for the Siam view. Both read word vectors, and sentences as rows of them; row 0 is padding."""

import math

import torch
from torch import Tensor, nn

from matcher.tfidf.lexicon import DIMENSIONS

ENCODING = 32


def _padding(lengths: Tensor, width: int) -> Tensor:
    return (torch.arange(width, device=lengths.device) >= lengths[:, None])[:, None, :]


def _embed(project: nn.Linear, vectors: Tensor, words: Tensor) -> Tensor:
    """Each distinct word is projected once."""
    return project(vectors).index_select(0, words.flatten()).unflatten(0, words.shape).transpose(1, 2)


class ConvolutionEncoder(nn.Module):
    """A convolution three words wide and max pooling, over word vectors projected to fewer dimensions."""

    ROWS = 24

    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Linear(DIMENSIONS, self.ROWS, bias=False)
        self.convolution = nn.Conv1d(self.ROWS, ENCODING, 3, padding=1)

    def forward(self, vectors: Tensor, words: Tensor) -> Tensor:
        maps = self.convolution(_embed(self.project, vectors, words))
        return maps.masked_fill(words[:, None, :] == 0, 0).max(2).values.relu()


def k_max_pool(maps: Tensor, lengths: Tensor, k: Tensor) -> Tensor:
    """The `k[i]` largest of each row's first `lengths[i]` values, in their order, then zeros."""
    width = int(k.max())
    unwanted = _padding(torch.minimum(k, lengths), width)
    with torch.no_grad():
        best = maps.masked_fill(_padding(lengths, maps.shape[2]), -math.inf).topk(width).indices
        in_order = best.masked_fill(unwanted, maps.shape[2] - 1).sort().values
    return maps.gather(2, in_order).masked_fill(unwanted, 0)


class DynamicEncoder(nn.Module):
    """The DCNN of Kalchbrenner et al., with two layers, over word vectors projected to a few rows."""

    ROWS, MAPS, TOP = 8, 2, 4

    def __init__(self) -> None:
        super().__init__()
        channels = self.ROWS * self.MAPS
        self.project = nn.Linear(DIMENSIONS, self.ROWS, bias=False)
        # Wide convolutions, with a group per row; a channel is (row, feature map).
        self.first = nn.Conv1d(self.ROWS, channels, 3, padding=2, groups=self.ROWS, bias=False)
        self.second = nn.Conv1d(channels, channels, 3, padding=2, groups=self.ROWS, bias=False)
        self.first_bias = nn.Parameter(torch.zeros(channels, 1))
        self.second_bias = nn.Parameter(torch.zeros(channels // 2, 1))

    def forward(self, vectors: Tensor, words: Tensor) -> Tensor:
        lengths = (words > 0).sum(1)
        k = torch.ceil(lengths / 2).long().clamp(min=self.TOP)
        maps = k_max_pool(self.first(_embed(self.project, vectors, words)), lengths + 2, k)
        maps = self.second((maps + self.first_bias).tanh().masked_fill(_padding(k, maps.shape[2]), 0))
        folded = maps.view(len(maps), self.ROWS // 2, 2, self.MAPS, -1).sum(2).flatten(1, 2)
        return (k_max_pool(folded, k + 2, torch.full_like(k, self.TOP)) + self.second_bias).tanh().flatten(1)
