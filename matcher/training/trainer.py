"""Trains a matcher: the pair network on what retrieval offers, then the judges on what they will be asked."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from matcher.arrays import Array
from matcher.article import Article, Level
from matcher.clusterer import Score
from matcher.clustering.judges import QUESTIONS, Judge, Question
from matcher.errors import NewsloomError
from matcher.model import Matcher, Model
from matcher.options import ClusteringOptions
from matcher.scoring.network import PairNetwork
from matcher.scoring.scorer import PairScorer, choose_device
from matcher.scoring.variant import Variant
from matcher.text.profiler import Profiler
from matcher.training.given import weigh_pairs
from matcher.training.judges import MIN_EXAMPLES, cosine_score, leaning_when_undated, starting_judges, train_judge
from matcher.training.labels import UNKNOWN, Corpus
from matcher.training.pairs import Example, PairSet, train_pairs
from matcher.training.rehearsal import Rehearsal
from matcher.training.streams import Stream, StreamMaker
from matcher.weighing.document import Weigher

_PAIRS_PER_CORPUS = 80_000
_LEANS = (0, 0.25, -0.25, 0.5, -0.5, 0.75, 1)
_NOISE = 0.003
_BALANCE = 0.6  # 0 would weigh examples alike, and 1 corpora alike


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
            weights += [len(kept) ** -_BALANCE] * len(kept)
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
        """Each round rehearses with the judges so far, so they learn from the states that their own mistakes cause."""
        weights = {name: tensor.cpu().numpy().copy() for name, tensor in network.state_dict().items()}
        scorer = PairScorer(network, self._recipe.device)
        rehearsals = [self.rehearsal(stream, scorer) for stream in streams]
        judges = starting_judges()
        asked: dict[Question, list[tuple[str, Array]]] = defaultdict(list)
        for round_number in range(1, self._recipe.rounds + 1):
            for number, rehearsal in enumerate(rehearsals, 1):
                self._report(
                    f"judges: round {round_number} of {self._recipe.rounds}, stream {number} of {len(streams)}"
                )
                for question, rows in rehearsal.run(judges, ClusteringOptions(), learn=True).questions.items():
                    if question.endswith("event") or "story" in rehearsal.stream.levels:
                        asked[question].append((rehearsal.stream.corpus, np.array(rows, np.float32)))
            judges |= {question: judge for question in QUESTIONS if (judge := self._judge(question, asked[question]))}
        judges = self._lean(validation, scorer, judges)
        for (name, level), f1 in self.validate(validation, scorer, judges).items():
            self._report(f"validation: {name}, {level} B-cubed F1 {100 * f1:.1f}")
        return Matcher(network.variant, weights, judges)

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

    def _lean(self, validation: Sequence[Corpus], score: Score, judges: dict[Question, Judge]) -> dict[Question, Judge]:
        """Without dates, how readily to join depends on how mixed the training streams were; validation settles it."""
        sure = [c for c in validation if c.articles and "event" in c.levels()]
        sure = [c for c in sure if not (self._recipe.unsure_days and "story" in c.levels())]
        rehearsals = [self.rehearsal(self.maker(_main_language(c)).undated(c), score) for c in sure]

        def total_f1(log_odds: float) -> float:
            leaning = leaning_when_undated(judges, log_odds)
            return sum(each.f1(each.run(leaning, ClusteringOptions()), "event") for each in rehearsals)

        # Validation holds few look-alike events, so it flatters leaning: take the least that does about as well.
        totals = {log_odds: total_f1(log_odds) for log_odds in _LEANS}
        best = next(each for each in _LEANS if totals[each] >= max(totals.values()) - _NOISE * len(rehearsals))
        self._report(f"undated events: leaning by {best:+.2f}")
        return leaning_when_undated(judges, best)

    def _judge(self, question: Question, asked: list[tuple[str, Array]]) -> Judge | None:
        sizes: Counter[str] = Counter()
        for corpus, rows in asked:
            sizes[corpus] += len(rows)
        if sizes.total() < MIN_EXAMPLES:
            return None
        examples = np.concatenate([rows for _, rows in asked])
        if not (examples[:, -2 if question.endswith("event") else -1] > 0.5).any():
            return None
        weights = np.concatenate([np.full(len(rows), sizes[corpus] ** -_BALANCE) for corpus, rows in asked])
        return train_judge(question, examples, weights, self._recipe.seed)

    def _given_pairs(self, corpus: Corpus) -> list[Example]:
        examples = []
        for pair, (a, b) in zip(corpus.pairs, weigh_pairs(corpus.pairs, self._model, self._profiler), strict=True):
            event, story = (UNKNOWN if label is None else float(label) for label in (pair.event, pair.story))
            examples.append((a, b, (event, story)))
        return examples
