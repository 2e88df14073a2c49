"""The optional sentence encoder, which puts the texts of all languages in one space."""

import hashlib
import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from matcher.arrays import Array
from matcher.errors import NewsloomError
from matcher.neural.devices import CPU, Device, choose_device, or_on_cpu

_TOKENS = 48  # a headline and the start of a lead; the time grows with the length
_BATCH_ON_CPU, _BATCH_ON_GPU = 32, 512


class Encoder:
    """Any sentence-transformers model, from a hub or a folder. Code that comes with it is never run.

    Threads may share one. Its `id` names the weights, so vectors with different ids must never be compared.
    """

    def __init__(self, name: str, device: str = "auto") -> None:
        self.name, self._device, self._busy = name, choose_device(device), threading.Lock()
        self._model = _load(name)
        hashed = hashlib.sha256(f"{_TOKENS} tokens".encode())
        for weights in self._model.parameters():
            hashed.update(weights.detach().contiguous().numpy())
        self.id = hashed.hexdigest()[:12]

    def encode(self, texts: Sequence[str]) -> Array:
        """A float32 row of length 1 for each text, of which only the first 48 tokens are read."""

        def work(device: Device) -> Array:
            size = _BATCH_ON_CPU if device == CPU else _BATCH_ON_GPU
            rows = self._model.encode(
                list(texts), batch_size=size, device=str(device), normalize_embeddings=True, show_progress_bar=False
            )
            return np.asarray(rows, np.float32)

        with self._busy:
            return or_on_cpu(self._device, work)


def _load(name: str) -> Any:
    try:
        import transformers
        from sentence_transformers import SentenceTransformer
    except ImportError:
        raise NewsloomError('the encoder is an optional extra: in a clone, run pip install ".[encoder]"') from None
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        model = SentenceTransformer(name, device="cpu", trust_remote_code=False)
    except Exception as error:  # the hub's client, the tokeniser and the weights' readers each have their own errors
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise NewsloomError("cannot load the encoder {name}: {cause}", name=name, cause=cause) from None
    if hasattr(model[0], "auto_model"):  # a table of static vectors has no limit to set
        model.max_seq_length = min(model.max_seq_length, _TOKENS)
    return model.to(torch.float32)
