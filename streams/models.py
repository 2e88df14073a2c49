"""The model and its tools, as the settings choose them. Each loads when first used."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from matcher.article import Article
from matcher.entities.finder import NameFinder
from matcher.errors import NewsloomError
from matcher.lang import DEFAULT
from matcher.model import HEADLINES_FILE, SHIPPED, Model
from matcher.profiled import ProfiledArticle
from matcher.text.document import Vectoriser
from matcher.text.profile import Profile
from matcher.text.profiler import Profiler
from matcher.text.search_terms import index_terms
from matcher.text.snapshot import Snapshot
from streams.settings import Settings

if TYPE_CHECKING:
    from matcher.links.linker import Linker
    from matcher.optional.dc_match.network import HeadlineModel
    from matcher.scoring.edge_scorer import EdgeScorer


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
    def encoder_linker(self) -> "Linker":
        from matcher.links.linker import ENCODER_LINKS_FILE, Linker, load_weights

        own = (self.settings.model or SHIPPED) / ENCODER_LINKS_FILE
        return Linker(None, load_weights(own if own.exists() else SHIPPED / ENCODER_LINKS_FILE))

    @cached_property
    def _find_names(self) -> NameFinder:
        return NameFinder(self.trained.gazetteer)

    def mentions(self, article: Article) -> str:
        """The names in it, packed."""
        return self._find_names(article.language, self.profiler.tokenise(article))

    def prepare(self, article: Article) -> ProfiledArticle:
        return self.prepare_all([article])[0]

    def prepare_all(self, articles: Sequence[Article]) -> list[ProfiledArticle]:
        """It needs no database, so any process can do it.

        Each step takes all the articles before the next begins, so that its tables stay in the CPU's cache.
        """
        tokenised = list(map(self.profiler.tokenise, articles))
        profiles = list(map(self.profiler.profile, articles, tokenised))
        mentions = list(map(self._find_names, (each.language for each in articles), tokenised))
        labelled = list(map(self._with_section, articles, profiles))
        search_terms = [index_terms(each.title, each.text) for each in articles]
        return list(map(ProfiledArticle, labelled, profiles, search_terms, mentions))

    def _with_section(self, article: Article, profile: Profile) -> Article:
        """A section is guessed where the publisher gave none."""
        labeller = None if article.section else self.trained.labeller(article.language)
        section = labeller(article, profile, self.settings.section_confidence) if labeller else None
        return article if section == article.guessed_section else replace(article, guessed_section=section)

    @cached_property
    def scorer(self) -> "EdgeScorer":
        # Imported here, so that a process that only prepares articles does not load FAISS.
        from matcher.scoring.edge_scorer import EdgeScorer
        from matcher.scoring.loading import load_scorer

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
