"""Sentence encoders for the Siam view. Both read (sentences, words, dimensions) and the true lengths."""

import math

import torch
from torch import Tensor, nn

from matcher.weighing.lexicon import DIMENSIONS

ENCODING = 32


def _padding(lengths: Tensor, width: int) -> Tensor:
    return (torch.arange(width, device=lengths.device) >= lengths[:, None])[:, None, :]


class ConvolutionEncoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.convolution = nn.Conv1d(DIMENSIONS, ENCODING, 3, padding=1)

    def forward(self, words: Tensor, lengths: Tensor) -> Tensor:
        maps = self.convolution(words.transpose(1, 2)).relu()
        return maps.masked_fill(_padding(lengths, maps.shape[2]), 0).amax(2)


def k_max_pool(maps: Tensor, lengths: Tensor, k: Tensor) -> Tensor:
    """The `k[i]` largest of each row's first `lengths[i]` values, in their order, then zeros."""
    width = int(k.max())
    best = maps.masked_fill(_padding(lengths, maps.shape[2]), -math.inf).topk(width).indices
    unwanted = _padding(torch.minimum(k, lengths), width)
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

    def forward(self, words: Tensor, lengths: Tensor) -> Tensor:
        k = torch.ceil(lengths / 2).long().clamp(min=self.TOP)
        maps = k_max_pool(self.first(self.project(words).transpose(1, 2)), lengths + 2, k)
        maps = self.second((maps + self.first_bias).tanh().masked_fill(_padding(k, maps.shape[2]), 0))
        folded = maps.view(len(maps), self.ROWS // 2, 2, self.MAPS, -1).sum(2).flatten(1, 2)
        return (k_max_pool(folded, k + 2, torch.full_like(k, self.TOP)) + self.second_bias).tanh().flatten(1)
