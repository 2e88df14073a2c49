"""The Siam view: each article's sentences as word vectors, and the encoders that read them."""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from matcher.arrays import Array
from matcher.compiled import compiled
from matcher.scoring.alignment import Pairs
from matcher.scoring.variant import Encoder
from matcher.text.document import Document
from matcher.text.lexicon import DIMENSIONS

ENCODING = 32
SENTENCES = 16
WORDS = 16


def _padding(lengths: Tensor, width: int) -> Tensor:
    return (torch.arange(width, device=lengths.device) >= lengths[:, None])[:, None, :]


def _embed(project: nn.Linear, vectors: Tensor, words: Tensor) -> Tensor:
    """Each distinct word is projected once."""
    return project(vectors).index_select(0, words.flatten()).unflatten(0, words.shape).transpose(1, 2)


class SentenceEncoder(nn.Module):
    def vertex_features(self, sentences: Tensor, vectors: Tensor, words: Tensor, rows: Tensor) -> Tensor:
        """Compares the two sides' mean encodings at each vertex. `sentences` is of `Graphs`; the rest is `Words`."""
        encoded = self(vectors.float() / 16, words)
        belongs = (sentences[..., None] >> torch.arange(SENTENCES, device=rows.device) & 1).float()
        a, b = (
            belongs
            @ encoded.index_select(0, rows.clamp(min=0).flatten()).unflatten(0, rows.shape)
            / belongs.sum(3, keepdim=True).clamp(min=1)
        ).unbind(1)
        return torch.cat([(a - b).abs(), a * b], 2)


class ConvolutionEncoder(SentenceEncoder):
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


class DynamicEncoder(SentenceEncoder):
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


ENCODERS: dict[Encoder, type[SentenceEncoder]] = {"convolution": ConvolutionEncoder, "dcnn": DynamicEncoder}


class Words(NamedTuple):
    vectors: Array  # of the batch's distinct words, after a row of zeros
    words: Array  # (sentences, WORDS) rows of `vectors`
    rows: Array  # (pairs, side, SENTENCES): the row in `words` of each sentence, or -1


def words_of(pairs: Pairs) -> Words:
    by_lexicon: dict[int, list[Document]] = defaultdict(list)
    for document in dict.fromkeys(document for pair in pairs for document in pair):
        by_lexicon[id(document.vectors)].append(document)
    vectors, words, rows, start = [np.zeros((1, DIMENSIONS), np.int8)], [], {}, 0
    for documents in by_lexicon.values():
        own = [_sentences(each.tokens, each.sentence_ends, each.vector_rows) for each in documents]
        for document, sentences in zip(documents, own, strict=True):
            rows[document] = np.where(np.arange(SENTENCES) < len(sentences), start + np.arange(SENTENCES), -1)
            start += len(sentences)
        found = np.concatenate(own)
        used = np.flatnonzero(np.bincount(found[found >= 0]))
        renumbered = np.zeros(len(documents[0].vectors) + 1, np.int64)  # the last is for -1
        renumbered[used] = sum(map(len, vectors)) + np.arange(len(used))
        words.append(renumbered[found])
        vectors.append(documents[0].vectors[used])
    return Words(np.concatenate(vectors), np.concatenate(words), np.array([(rows[a], rows[b]) for a, b in pairs]))


@compiled
def _sentences(tokens: Array, ends: Array, vector_rows: Array) -> Array:
    sentences = np.full((min(len(ends), SENTENCES), WORDS), -1, np.int64)
    start = 0
    for sentence in range(len(sentences)):
        length = 0
        for token in tokens[start : ends[sentence]]:
            if vector_rows[token] >= 0 and length < WORDS:
                sentences[sentence, length] = vector_rows[token]
                length += 1
        start = int(ends[sentence])
    return sentences
