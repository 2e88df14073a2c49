"""Trains a matcher: the pair network on what retrieval offers, then the judges on what they will be asked."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from matcher.arrays import Array
from matcher.article import Article, Level
from matcher.clusterer import Score
from matcher.clustering.judges import GROUP, Judge, Question
from matcher.errors import NewsloomError
from matcher.model import Matcher, Model
from matcher.options import ClusteringOptions
from matcher.scoring.network import PairNetwork
from matcher.scoring.torch_scorer import TorchScorer, choose_device
from matcher.scoring.variant import Variant
from matcher.text.profiler import Profiler
from matcher.training.given import weigh_pairs
from matcher.training.hindsight import Review
from matcher.training.judges import BALANCE, balanced_judge, cosine_score, leaning_when_undated, starting_judges
from matcher.training.labels import UNKNOWN, Corpus
from matcher.training.pairs import Example, PairSet, train_pairs
from matcher.training.rehearsal import Rehearsal
from matcher.training.streams import Stream, StreamMaker
from matcher.weighing.document import Weigher

_PAIRS_PER_CORPUS = 80_000
_LEANS = (0, 0.25, -0.25, 0.5, -0.5, 0.75, 1)
_NOISE = 0.003

Judges = dict[Question, Judge]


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
            weigher = Weigher(self._model.lexicon(language))
            self._makers[language] = StreamMaker(language, feed, self._profiler, weigher, self._recipe.seed)
        return self._makers[language]

    def streams(self, corpora: Sequence[Corpus]) -> list[Stream]:
        streams: list[Stream] = []
        for corpus in corpora:
            self._report(f"profiling {corpus.name}")
            for language in sorted({item.article.language for item in corpus.articles}):
                streams += self.maker(language).varied(corpus)
        return streams

    def rehearsal(self, stream: Stream, score: Score) -> Rehearsal:
        return Rehearsal(stream, self._model.lexicon(stream.language), score, self._recipe.unsure_days)

    def examples(self, corpora: Sequence[Corpus], streams: Sequence[Stream]) -> dict[str, list[Example]]:
        """Per corpus: its labelled pairs, and the pairs that retrieval offers in its streams."""
        found = {corpus.name: self._given_pairs(corpus) for corpus in corpora}
        for number, stream in enumerate(streams, 1):
            self._report(f"retrieving pairs: stream {number} of {len(streams)}")
            notes = self.rehearsal(stream, cosine_score).run(starting_judges(), ClusteringOptions(), pairs=True)
            found[stream.corpus] += notes.pairs
        return found

    def pair_set(self, corpora: Sequence[Corpus], streams: Sequence[Stream]) -> PairSet:
        rng, examples, weights = random.Random(self._recipe.seed), [], []
        for found in filter(None, self.examples(corpora, streams).values()):
            kept = rng.sample(found, min(len(found), _PAIRS_PER_CORPUS))
            examples += kept
            weights += [len(kept) ** -BALANCE] * len(kept)
        verdicts = {value for _, _, target in examples for value in target}
        if not {0, 1} <= verdicts:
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
        judges = self.streaming_judges(scorer, streams, validation)
        return Matcher(network.variant, weights, self.hindsight_judges(scorer, judges, streams, validation))

    def streaming_judges(self, score: Score, streams: Sequence[Stream], validation: Sequence[Corpus]) -> Judges:
        rehearsals = [self.rehearsal(stream, score) for stream in streams]

        def ask(number: int, judges: Judges, _: int) -> dict[Question, Array]:
            questions = rehearsals[number].run(judges, ClusteringOptions(), learn=True).questions
            return {
                question: np.array([(*row, 1) for row in rows], np.float32)
                for question, rows in questions.items()
                if question.endswith("event") or "story" in streams[number].levels
            }

        judges = self._rounds("streaming", starting_judges(), streams, ask)
        undated = [self.rehearsal(stream, score) for stream in self._undated(validation)]
        trials = [lambda judges, r=each: r.f1(r.run(judges, ClusteringOptions()), "event") for each in undated]
        judges = self._lean(judges, "join_event", trials)
        for (name, level), f1 in self.validate(validation, score, judges).items():
            self._report(f"validation: {name}, {level} B-cubed F1 {100 * f1:.1f}")
        return judges

    def hindsight_judges(
        self, score: Score, judges: Judges, streams: Sequence[Stream], validation: Sequence[Corpus]
    ) -> Judges:
        streams = [stream for stream in streams if stream.entries]
        review_of = cache(lambda number: self.review(streams[number], score))

        def ask(number: int, judges: Judges, seed: int) -> dict[Question, Array]:
            return {GROUP[level]: rows for level, rows in review_of(number).examples(judges, seed).items()}

        judges = self._rounds("hindsight", judges, streams, ask)
        undated = [self.review(stream, score) for stream in self._undated(validation)]
        judges = self._lean(judges, "group_event", [lambda judges, r=each: r.f1(judges)["event"] for each in undated])
        for corpus in (corpus for corpus in validation if corpus.articles):
            for level, f1 in self.review(self.maker(_main_language(corpus)).plain(corpus), score).f1(judges).items():
                self._report(f"validation with hindsight: {corpus.name}, {level} B-cubed F1 {100 * f1:.1f}")
        return judges

    def review(self, stream: Stream, score: Score) -> Review:
        return Review(stream, Weigher(self._model.lexicon(stream.language)), score, self._recipe.unsure_days)

    def validate(
        self, corpora: Sequence[Corpus], score: Score, judges: dict[Question, Judge]
    ) -> dict[tuple[str, Level], float]:
        """On each corpus's main language."""
        scores: dict[tuple[str, Level], float] = {}
        for corpus in (corpus for corpus in corpora if corpus.articles):
            rehearsal = self.rehearsal(self.maker(_main_language(corpus)).plain(corpus), score)
            notes = rehearsal.run(judges, ClusteringOptions())
            scores |= {(corpus.name, level): rehearsal.f1(notes, level) for level in corpus.levels()}
        return scores

    def _rounds(
        self,
        name: str,
        judges: Judges,
        streams: Sequence[Stream],
        ask: Callable[[int, Judges, int], dict[Question, Array]],
    ) -> Judges:
        """Each round clusters with the judges so far, so they learn from the states that their own mistakes cause."""
        asked: dict[Question, list[tuple[str, Array]]] = defaultdict(list)
        for done in range(self._recipe.rounds):
            for number, stream in enumerate(streams):
                self._report(
                    f"{name} judges: round {done + 1} of {self._recipe.rounds}, stream {number + 1} of {len(streams)}"
                )
                for question, rows in ask(number, judges, done).items():
                    asked[question].append((stream.corpus, rows))
            judges = judges | {
                q: judge for q, rows in asked.items() if (judge := balanced_judge(q, rows, self._recipe.seed))
            }
        return judges

    def _undated(self, validation: Sequence[Corpus]) -> list[Stream]:
        sure = [c for c in validation if c.articles and "event" in c.levels()]
        sure = [c for c in sure if not (self._recipe.unsure_days and "story" in c.levels())]
        return [self.maker(_main_language(corpus)).undated(corpus) for corpus in sure]

    def _lean(self, judges: Judges, question: Question, trials: Sequence[Callable[..., float]]) -> Judges:
        """Without dates, how readily to join depends on how mixed the training streams were; validation settles it."""
        totals = {lean: sum(f1(leaning_when_undated(judges, question, lean)) for f1 in trials) for lean in _LEANS}
        # Validation holds few look-alike events, so it flatters leaning: take the least that does about as well.
        best = next(each for each in _LEANS if totals[each] >= max(totals.values()) - _NOISE * len(trials))
        self._report(f"undated events, {question}: leaning by {best:+.2f}")
        return leaning_when_undated(judges, question, best)

    def _given_pairs(self, corpus: Corpus) -> list[Example]:
        examples = []
        for pair, (a, b) in zip(corpus.pairs, weigh_pairs(corpus.pairs, self._model, self._profiler), strict=True):
            event, story = (UNKNOWN if label is None else float(label) for label in (pair.event, pair.story))
            examples.append((a, b, (event, story)))
        return examples
