"""How an encoder is fine-tuned."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Tuning:
    encoder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    epochs: int = 2
    length: int = 96  # tokens, of both texts together
    frozen_layers: int = 6  # the embeddings are always frozen
    masked_share: float = 0.25  # of each batch, for the two masked passes; 0 is plain fine-tuning
    rate: float = 1e-4
    pairs_from_articles: int = 4000  # at most, of each file
    seed: int = 0
