"""The model and its tools, as the settings choose them. Each loads when first used."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from matcher.article import Article
from matcher.entities.finder import NameFinder
from matcher.errors import NewsloomError
from matcher.lang import DEFAULT
from matcher.model import HEADLINES_FILE, Model
from matcher.profiled import ProfiledArticle
from matcher.scoring.edge_scorer import EdgeScorer
from matcher.scoring.loading import load_scorer
from matcher.text.document import Vectoriser
from matcher.text.profile import Profile
from matcher.text.profiler import Profiler
from matcher.text.search_terms import index_terms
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
    def model_id(self) -> str:
        """A dictionary and a headline model change the scores, so they are part of the model's name."""
        folder = self.settings.headline_model
        return self.trained.id + _suffix(self.settings.dictionary) + _suffix(folder and folder / HEADLINES_FILE)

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

    def prepare(self, article: Article) -> ProfiledArticle:
        """It needs no database, so any process can do it. A section is guessed where the publisher gave none."""
        profile, mentions = self.read(article)
        labeller = None if article.section else self.trained.labeller(article.language)
        section = labeller(article, profile, self.settings.section_confidence) if labeller else None
        search_terms = index_terms(article.title, article.text)
        return ProfiledArticle(replace(article, guessed_section=section), profile, search_terms, mentions)

    @cached_property
    def scorer(self) -> EdgeScorer:
        graph = load_scorer(self.trained.matcher.variant, self.trained.matcher.weights, self.settings.device)
        if self.headlines is None:
            return EdgeScorer(graph)
        from matcher.optional.dc_match.scorer import HeadlineScorer

        return HeadlineScorer(graph, self.headlines, self.settings.headline_budget)

    def vectoriser(self, language: str, snapshot: Snapshot | None = None) -> Vectoriser:
        return Vectoriser(self.trained.lexicon(language), snapshot)

    def warm_up(self, languages: Iterable[str] = (DEFAULT,), *, preparing: bool = False, scoring: bool = False) -> None:
        """Loads the profiler's kernels and tokenisers now, so that nobody waits for them behind a lock or a queue.

        With `preparing` it also loads the rest of what `prepare` needs, and with `scoring` the scorer.
        """
        for language in languages:
            article = Article("", "Warm up", "Warm up", language)
            profile = self.prepare(article).profile if preparing else self.profiler(article)
            if scoring:
                document = self.vectoriser(language)(profile, None)
                self.scorer([(document, document)])
