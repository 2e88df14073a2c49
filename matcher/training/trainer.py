"""Trains a matcher: the pair network on what retrieval offers, then the classifiers on what they will be asked."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from matcher.arrays import Array
from matcher.article import Article, Level
from matcher.clusterer import Score
from matcher.clustering.classifiers import GROUP, Classifier, Question
from matcher.errors import NewsloomError
from matcher.model import Matcher, Model
from matcher.neural.devices import choose_device
from matcher.neural.gcn import PairNetwork
from matcher.neural.gcn_training import Example, PairSet, train_pairs
from matcher.neural.scorer import TorchScorer
from matcher.options import ClusteringOptions
from matcher.scoring.variant import Variant
from matcher.text.profiler import Profiler
from matcher.tfidf.document import Vectoriser
from matcher.training.agglomerative_rollout import AgglomerativeRollout
from matcher.training.classifiers import (
    BALANCE,
    balanced_classifier,
    cosine_score,
    leaning_when_undated,
    starting_classifiers,
)
from matcher.training.labelled_pairs import vectorise_pairs
from matcher.training.labels import UNKNOWN, Corpus
from matcher.training.rollout import Rollout
from matcher.training.streams import Stream, StreamMaker

_PAIRS_PER_CORPUS = 80_000
_LEANS = (0, 0.25, -0.25, 0.5, -0.5, 0.75, 1)
_NOISE = 0.003

Classifiers = dict[Question, Classifier]


@dataclass(frozen=True, slots=True)
class Recipe:
    variant: Variant = field(default_factory=Variant)
    epochs: int = 6
    rounds: int = 3
    unsure_days: float = 0
    seed: int = 0
    device: str = "auto"


def _main_language(corpus: Corpus) -> str:
    return Counter(item.article.language for item in corpus.articles).most_common(1)[0][0]


class Trainer:
    def __init__(
        self, model: Model, profiler: Profiler, feed: Sequence[Article], recipe: Recipe, report: Callable[[str], None]
    ) -> None:
        """`model` gives the lexicons, and `feed` the unlabelled articles that crowd the streams."""
        self._model, self._profiler, self._feed, self._recipe, self._report = model, profiler, feed, recipe, report
        self._device = choose_device(recipe.device)
        self._makers: dict[str, StreamMaker] = {}

    def train(self, corpora: Sequence[Corpus]) -> Matcher:
        fit, validation = zip(*(corpus.split() for corpus in corpora), strict=True)
        fit_streams = self.streams(fit)
        pairs = self.pair_set(fit, fit_streams), self.pair_set(validation, self.streams(validation))
        network = self.train_network(self._recipe.variant, *pairs)
        del pairs
        return self.finish(network, fit_streams, validation)

    def maker(self, language: str) -> StreamMaker:
        if language not in self._makers:
            feed = [article for article in self._feed if article.language == language]
            vectoriser = Vectoriser(self._model.lexicon(language))
            self._makers[language] = StreamMaker(language, feed, self._profiler, vectoriser, self._recipe.seed)
        return self._makers[language]

    def streams(self, corpora: Sequence[Corpus]) -> list[Stream]:
        streams: list[Stream] = []
        for corpus in corpora:
            self._report(f"profiling {corpus.name}")
            for language in sorted({item.article.language for item in corpus.articles}):
                streams += self.maker(language).varied(corpus)
        return streams

    def rollout(self, stream: Stream, score: Score) -> Rollout:
        return Rollout(stream, self._model.lexicon(stream.language), score, self._recipe.unsure_days)

    def examples(self, corpora: Sequence[Corpus], streams: Sequence[Stream]) -> dict[str, list[Example]]:
        """Per corpus: its labelled pairs, and the pairs that retrieval offers in its streams."""
        found = {corpus.name: self._given_pairs(corpus) for corpus in corpora}
        for number, stream in enumerate(streams, 1):
            self._report(f"retrieving pairs: stream {number} of {len(streams)}")
            notes = self.rollout(stream, cosine_score).run(starting_classifiers(), ClusteringOptions(), pairs=True)
            found[stream.corpus] += notes.pairs
        return found

    def pair_set(self, corpora: Sequence[Corpus], streams: Sequence[Stream]) -> PairSet:
        rng, examples, weights = random.Random(self._recipe.seed), [], []
        for found in filter(None, self.examples(corpora, streams).values()):
            kept = rng.sample(found, min(len(found), _PAIRS_PER_CORPUS))
            examples += kept
            weights += [len(kept) ** -BALANCE] * len(kept)
        labels = {value for _, _, target in examples for value in target}
        if not {0, 1} <= labels:
            raise NewsloomError(
                "too little labelled data: training needs matching and non-matching pairs, "
                "also in the quarter of the clusters that is held out for validation"
            )
        self._report(f"building {len(examples):,} concept graphs")
        return PairSet(examples, weights, self._recipe.variant.communities)

    def train_network(self, variant: Variant, fit: PairSet, validation: PairSet) -> PairNetwork:
        epochs, seed = self._recipe.epochs, self._recipe.seed
        return train_pairs(variant, fit, validation, epochs=epochs, seed=seed, device=self._device, report=self._report)

    def finish(self, network: PairNetwork, streams: Sequence[Stream], validation: Sequence[Corpus]) -> Matcher:
        weights = {name: tensor.cpu().numpy().copy() for name, tensor in network.state_dict().items()}
        scorer = TorchScorer(network, self._recipe.device)
        classifiers = self.online_classifiers(scorer, streams, validation)
        return Matcher(
            network.variant, weights, self.agglomerative_classifiers(scorer, classifiers, streams, validation)
        )

    def online_classifiers(self, score: Score, streams: Sequence[Stream], validation: Sequence[Corpus]) -> Classifiers:
        rollouts = [self.rollout(stream, score) for stream in streams]

        def ask(number: int, classifiers: Classifiers, _: int) -> dict[Question, Array]:
            questions = rollouts[number].run(classifiers, ClusteringOptions(), learn=True).questions
            return {
                question: np.array([(*row, 1) for row in rows], np.float32)
                for question, rows in questions.items()
                if question.endswith("event") or "story" in streams[number].levels
            }

        classifiers = self._rounds("online", starting_classifiers(), streams, ask)
        undated = [self.rollout(stream, score) for stream in self._undated(validation)]
        trials = [
            lambda classifiers, r=each: r.f1(r.run(classifiers, ClusteringOptions()), "event") for each in undated
        ]
        classifiers = self._lean(classifiers, "join_event", trials)
        for (name, level), f1 in self.validate(validation, score, classifiers).items():
            self._report(f"validation: {name}, {level} B-cubed F1 {100 * f1:.1f}")
        return classifiers

    def agglomerative_classifiers(
        self, score: Score, classifiers: Classifiers, streams: Sequence[Stream], validation: Sequence[Corpus]
    ) -> Classifiers:
        streams = [stream for stream in streams if stream.entries]
        rollout_of = cache(lambda number: self.agglomerative_rollout(streams[number], score))

        def ask(number: int, classifiers: Classifiers, seed: int) -> dict[Question, Array]:
            return {GROUP[level]: rows for level, rows in rollout_of(number).examples(classifiers, seed).items()}

        classifiers = self._rounds("agglomerative", classifiers, streams, ask)
        undated = [self.agglomerative_rollout(stream, score) for stream in self._undated(validation)]
        classifiers = self._lean(
            classifiers, "group_event", [lambda classifiers, r=each: r.f1(classifiers)["event"] for each in undated]
        )
        for corpus in (corpus for corpus in validation if corpus.articles):
            for level, f1 in (
                self.agglomerative_rollout(self.maker(_main_language(corpus)).plain(corpus), score)
                .f1(classifiers)
                .items()
            ):
                self._report(f"validation, agglomerative: {corpus.name}, {level} B-cubed F1 {100 * f1:.1f}")
        return classifiers

    def agglomerative_rollout(self, stream: Stream, score: Score) -> AgglomerativeRollout:
        return AgglomerativeRollout(
            stream, Vectoriser(self._model.lexicon(stream.language)), score, self._recipe.unsure_days
        )

    def validate(
        self, corpora: Sequence[Corpus], score: Score, classifiers: dict[Question, Classifier]
    ) -> dict[tuple[str, Level], float]:
        """On each corpus's main language."""
        scores: dict[tuple[str, Level], float] = {}
        for corpus in (corpus for corpus in corpora if corpus.articles):
            rollout = self.rollout(self.maker(_main_language(corpus)).plain(corpus), score)
            notes = rollout.run(classifiers, ClusteringOptions())
            scores |= {(corpus.name, level): rollout.f1(notes, level) for level in corpus.levels()}
        return scores

    def _rounds(
        self,
        name: str,
        classifiers: Classifiers,
        streams: Sequence[Stream],
        ask: Callable[[int, Classifiers, int], dict[Question, Array]],
    ) -> Classifiers:
        """Each round clusters with the classifiers so far, so they learn from what their own mistakes cause."""
        asked: dict[Question, list[tuple[str, Array]]] = defaultdict(list)
        for done in range(self._recipe.rounds):
            for number, stream in enumerate(streams):
                stage = f"{name} classifiers: round {done + 1} of {self._recipe.rounds}"
                self._report(f"{stage}, stream {number + 1} of {len(streams)}")
                for question, rows in ask(number, classifiers, done).items():
                    asked[question].append((stream.corpus, rows))
            classifiers = classifiers | {
                q: classifier
                for q, rows in asked.items()
                if (classifier := balanced_classifier(q, rows, self._recipe.seed))
            }
        return classifiers

    def _undated(self, validation: Sequence[Corpus]) -> list[Stream]:
        sure = [c for c in validation if c.articles and "event" in c.levels()]
        sure = [c for c in sure if not (self._recipe.unsure_days and "story" in c.levels())]
        return [self.maker(_main_language(corpus)).undated(corpus) for corpus in sure]

    def _lean(
        self, classifiers: Classifiers, question: Question, trials: Sequence[Callable[..., float]]
    ) -> Classifiers:
        """Without dates, how readily to join depends on how mixed the training streams were; validation settles it."""
        totals = {lean: sum(f1(leaning_when_undated(classifiers, question, lean)) for f1 in trials) for lean in _LEANS}
        # Validation holds few look-alike events, so it flatters leaning: take the least that does about as well.
        best = next(each for each in _LEANS if totals[each] >= max(totals.values()) - _NOISE * len(trials))
        self._report(f"undated events, {question}: leaning by {best:+.2f}")
        return leaning_when_undated(classifiers, question, best)

    def _given_pairs(self, corpus: Corpus) -> list[Example]:
        examples = []
        for pair, (a, b) in zip(corpus.pairs, vectorise_pairs(corpus.pairs, self._model, self._profiler), strict=True):
            event, story = (UNKNOWN if label is None else float(label) for label in (pair.event, pair.story))
            examples.append((a, b, (event, story)))
        return examples
