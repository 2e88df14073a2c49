"""The choices that set one pair network apart from another."""

from dataclasses import dataclass
from typing import Literal

Encoder = Literal["convolution", "dcnn"]


@dataclass(frozen=True, slots=True)
class Variant:
    sim: bool = True  # the view of term similarities per vertex
    siam: Encoder | None = None  # the view of encoded sentences per vertex
    layers: int = 2  # graph convolutions per view
    communities: bool = False  # concepts are communities of keywords, not single ones
    overall: bool = True  # whole-article features, time among them
