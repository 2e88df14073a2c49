"""The model and its tools, as the settings choose them. Each loads when first used."""

import hashlib
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from matcher.article import Article
from matcher.entities.finder import NameFinder
from matcher.errors import NewsloomError
from matcher.model import HEADLINES_FILE, Model
from matcher.scoring.scorer import Scorer, load_scorer
from matcher.text.document import Vectoriser
from matcher.text.profile import Profile
from matcher.text.profiler import Profiler
from matcher.text.snapshot import Snapshot
from streams.settings import Settings

if TYPE_CHECKING:
    from matcher.optional.dc_match.network import HeadlineModel


def _suffix(file: Path | None) -> str:
    return f"+{hashlib.sha256(file.read_bytes()).hexdigest()[:8]}" if file else ""


class Models:
    def __init__(self, settings: Settings) -> None:
        if settings.dictionary and not settings.dictionary.is_file():
            raise NewsloomError(f"the dictionary {settings.dictionary}: no such file")
        self.settings = settings
        self.trained = Model(settings.model)
        self.profiler = Profiler(settings.dictionary)
        if settings.headline_model and not (settings.headline_model / HEADLINES_FILE).is_file():
            raise NewsloomError(
                f"{settings.headline_model} holds no headline model; `newsloom train headlines` makes one"
            )
        if settings.device == "cuda":
            _ = self.scorer  # so that a missing GPU is reported before any work

    @cached_property
    def graph_model_id(self) -> str:
        """A dictionary changes profiles, and so scores: it is part of the model's name."""
        return self.trained.id + _suffix(self.settings.dictionary)

    @cached_property
    def model_id(self) -> str:
        folder = self.settings.headline_model
        return self.graph_model_id + _suffix(folder and folder / HEADLINES_FILE)

    @cached_property
    def headlines(self) -> "HeadlineModel | None":
        if self.settings.headline_model is None:
            return None
        from matcher.neural.devices import choose_device
        from matcher.optional.dc_match.network import HeadlineModel

        return HeadlineModel.load(self.settings.headline_model, choose_device(self.settings.device))

    @cached_property
    def _find_names(self) -> NameFinder:
        return NameFinder(self.trained.gazetteer)

    def read(self, article: Article) -> tuple[Profile, str]:
        """Its profile and its packed mentions, from one pass of the tokeniser."""
        tokenised = self.profiler.tokenise(article)
        return self.profiler.profile(article, tokenised), self._find_names(article.language, tokenised)

    def asks_headlines(self, language: str) -> bool:
        return self.headlines is not None and self.headlines.knows(language)

    @cached_property
    def scorer(self) -> Scorer:
        return load_scorer(self.trained.matcher.variant, self.trained.matcher.weights, self.settings.device)

    def vectoriser(self, language: str, snapshot: Snapshot | None = None) -> Vectoriser:
        return Vectoriser(self.trained.lexicon(language), snapshot)
