"""The model and its tools, as the settings choose them. Each loads when first used."""

import hashlib
from functools import cached_property
from typing import TYPE_CHECKING

from matcher.clusterer import Clusterer
from matcher.errors import NewsloomError
from matcher.model import Model
from matcher.text.profiler import Profiler
from matcher.weighing.document import Weigher
from matcher.weighing.snapshot import Snapshot
from streams.settings import Settings

if TYPE_CHECKING:
    from matcher.scoring.scorer import PairScorer


class Engine:
    def __init__(self, settings: Settings) -> None:
        if settings.dictionary and not settings.dictionary.is_file():
            raise NewsloomError(f"the dictionary {settings.dictionary}: no such file")
        self.settings = settings
        self.model = Model(settings.model)
        self.profiler = Profiler(settings.dictionary)
        if settings.device == "cuda":
            _ = self.scorer  # so that a missing GPU is reported before any work

    @cached_property
    def model_id(self) -> str:
        """A dictionary changes profiles, and so scores: it is part of the model's name."""
        dictionary = self.settings.dictionary
        return self.model.id + (f"+{hashlib.sha256(dictionary.read_bytes()).hexdigest()[:8]}" if dictionary else "")

    @cached_property
    def scorer(self) -> "PairScorer":
        from matcher.scoring.scorer import PairScorer

        return PairScorer.of(self.model.matcher.variant, self.model.matcher.weights, self.settings.device)

    def weigher(self, language: str, snapshot: Snapshot | None = None) -> Weigher:
        return Weigher(self.model.lexicon(language), snapshot)

    def clusterer(self, language: str, snapshot: Snapshot | None) -> Clusterer:
        return Clusterer(self.weigher(language, snapshot), self.model.matcher.judges, self.settings.clustering)
