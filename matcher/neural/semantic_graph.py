"""Which words of a text an LSTM, trained on the labels, finds alike."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize
from torch.nn.utils.rnn import pad_sequence

from matcher.arrays import Array

THRESHOLD = 0.9
_WIDTH, _LENGTH, _BATCH = 64, 100, 64
_EPOCHS, _LEAST_STEPS = 4, 60


class _Reader(nn.Module):
    def __init__(self, words: int, sections: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(words, _WIDTH)
        nn.init.normal_(self.embedding.weight, std=0.1)
        self.lstm = nn.LSTM(_WIDTH, _WIDTH, batch_first=True)
        self.output = nn.Linear(_WIDTH, sections)

    def forward(self, texts: Sequence[Array]) -> tuple[Tensor, Tensor]:
        """The tokens' states, and the log-odds of each section."""
        device = self.output.weight.device
        rows = [torch.from_numpy(np.append(text[:_LENGTH], -1)) for text in texts]
        padded = pad_sequence(rows, batch_first=True, padding_value=-1).to(device)
        states, present = self.lstm(self.embedding(padded.clamp(min=0)))[0], (padded >= 0)[..., None]
        return states, self.output((states * present).sum(1) / present.sum(1).clamp(min=1))


def alike_pairs(states: Array, text: Array) -> Array:
    """Rows of two words whose unit states have a cosine above the threshold."""
    return text[np.argwhere(np.triu(states @ states.T > THRESHOLD, 1))]


def semantic_pairs(
    texts: Sequence[Array], words: int, fit: Array, labels: Array, device: torch.device, report: Callable[[str], None]
) -> Iterator[Array]:
    """For each text in turn. Only the labels of `fit` are read."""
    reader, rng = _Reader(words, int(labels.max()) + 1).to(device), np.random.default_rng(0)
    optimiser = torch.optim.Adam(reader.parameters(), 0.01, fused=True)
    lengths, count = np.array([len(texts[at]) for at in fit]), -(-len(fit) // _BATCH)
    epochs = max(_EPOCHS, _LEAST_STEPS // count)
    for epoch in range(epochs):
        report(f"training the LSTM: epoch {epoch + 1} of {epochs}")
        batches = np.array_split(fit[np.argsort(lengths * rng.uniform(0.7, 1.3, len(fit)))], count)
        for number in rng.permutation(count):
            odds = reader([texts[at] for at in batches[number]])[1]
            optimiser.zero_grad()
            cross_entropy(odds, torch.from_numpy(labels[batches[number]]).to(device)).backward()
            optimiser.step()
    for start in range(0, len(texts), _BATCH):
        chunk = [text[:_LENGTH] for text in texts[start : start + _BATCH]]
        with torch.inference_mode():
            states = normalize(reader(chunk)[0], dim=2).cpu().numpy()
        yield from (alike_pairs(own[: len(text)], text) for own, text in zip(states, chunk, strict=True))
