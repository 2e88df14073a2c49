"""Trains a matcher: the pair network on what retrieval finds, then the classifiers on what they will be asked."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from matcher.arrays import Array
from matcher.article import LEVELS, Article, Level
from matcher.clusterer import Score
from matcher.clustering.classifiers import Classifiers, at_every_stage
from matcher.errors import NewsloomError
from matcher.metrics import b_cubed, lea, purity
from matcher.model import Matcher, Model
from matcher.neural.devices import choose_device, or_on_cpu
from matcher.neural.gcn import PairNetwork
from matcher.neural.training import Example, PairSet, train_pairs
from matcher.options import ClusteringOptions
from matcher.scoring.loading import load_scorer
from matcher.scoring.variant import Variant
from matcher.text.document import Vectoriser
from matcher.text.lexicon import Lexicon
from matcher.text.profiler import Profiler
from matcher.training.classifiers import balanced_classifier, biased, corpus_weight, cosine_score, starting_classifiers
from matcher.training.labelled_pairs import vectorise_pairs
from matcher.training.labels import UNKNOWN, Corpus
from matcher.training.rollouts import AgglomerativeRollout, Examples, Rollout
from matcher.training.streams import Stream, StreamMaker, dense_streams, slices

_PAIRS_PER_CORPUS = 60_000
_VALIDATION_PAIRS_PER_CORPUS = 15_000
# Added to the logits: weights of features, and a constant. Chosen on the shipped model's train data.
_BIASES: dict[Level, tuple[dict[str, float], float]] = {
    "event": (
        {"articles_a_day": 0.04, "dated": -0.05, "at_night": 0.05, "larger_size": 0.2, "well_known_names_alone": -6},
        -0.28,
    ),
    "story": (
        {
            "articles_a_day": -0.235,
            "dated": 1.1,
            "at_night": -0.15,
            "merging_on_arrival": -0.25,
            "smaller_alone": -0.4,
            "smaller_size": 0.15,
            "larger_size": 0.06,
            "smaller_length": -0.22,
            "embedding_product": 1,
            "share_of_recent_uses": 1.5,
            "own_terms_over_weeks": 1.5,
            "well_known_names_alone": -8.5,
        },
        -0.11,
    ),
}

Rollouts = tuple[Rollout, AgglomerativeRollout]


@dataclass(frozen=True, slots=True)
class Recipe:
    variant: Variant = field(default_factory=Variant)
    epochs: int = 6
    rounds: int = 3
    unsure_days: float = 0
    seed: int = 0
    device: str = "auto"


def split(corpora: Sequence[Corpus]) -> tuple[list[Corpus], list[Corpus]]:
    """Parts to fit and parts to validate on: a quarter of a corpus's clusters, or a dense feed's last slice."""
    parts: tuple[list[Corpus], list[Corpus]] = [], []
    sliced = [slices(corpus) if corpus.dense else [corpus] for corpus in corpora]
    for corpus, own in zip(corpora, sliced, strict=True):
        if corpus.dense and len(own) == 1 and max(map(len, sliced)) > 1:
            parts[0].append(own[0])  # cutting it would make it less dense than it is, and another feed can validate
            continue
        *fit, held_out = own if len(own) > 1 else (part._replace(dense=corpus.dense) for part in corpus.split())
        parts[0].extend(fit)
        parts[1].append(held_out)
    return parts


def describe(stream: Stream, found: dict[Level, list[int]]) -> str:
    """How well a stream was clustered, by the measures that suit it."""
    gold = {level: [item.label(level) for item in stream.truth] for level in stream.levels}
    name, measure = ("LEA", lea) if stream.dense else ("B-cubed", b_cubed)
    figures = [f"{level} {name} {100 * measure(gold[level], found[level]).f1:.1f}" for level in gold]
    if stream.dense and "story" in gold:
        figures.append(f"purity {100 * purity(gold['story'], found['story']):.0f}")
    return ", ".join(figures)


class Trainer:
    def __init__(
        self, model: Model, profiler: Profiler, feed: Sequence[Article], recipe: Recipe, report: Callable[[str], None]
    ) -> None:
        """`model` gives the lexicons, and `feed` the unlabelled articles that crowd the streams."""
        self._model, self._profiler, self._feed, self._recipe, self._report = model, profiler, feed, recipe, report
        self._device = choose_device(recipe.device)
        self._makers: dict[str, StreamMaker] = {}

    def train(self, corpora: Sequence[Corpus]) -> Matcher:
        fit, validation = split(corpora)
        streams = self.streams(fit), self.streams(validation)
        pairs = (
            self.pair_set(fit, streams[0], _PAIRS_PER_CORPUS),
            self.pair_set(validation, streams[1], _VALIDATION_PAIRS_PER_CORPUS),
        )
        network = self.train_network(self._recipe.variant, *pairs)
        del pairs
        weights = {name: tensor.cpu().numpy().copy() for name, tensor in network.state_dict().items()}
        score = load_scorer(network.variant, weights, self._recipe.device)
        return Matcher(network.variant, weights, self.train_classifiers(score, *streams))

    def maker(self, language: str) -> StreamMaker:
        if language not in self._makers:
            feed = [article for article in self._feed if article.language == language]
            tools = self._profiler, Vectoriser(self._model.lexicon(language))
            self._makers[language] = StreamMaker(language, feed, *tools, self._recipe.seed, self._recipe.unsure_days)
        return self._makers[language]

    def streams(self, corpora: Sequence[Corpus]) -> list[Stream]:
        streams: list[Stream] = []
        for corpus in corpora:
            self._report(f"profiling {corpus.name}")
            for language in sorted({item.article.language for item in corpus.articles}):
                maker = self.maker(language)
                rng = random.Random(self._recipe.seed)
                streams += dense_streams(maker, corpus, rng) if corpus.dense else maker.varied(corpus)
        return [stream for stream in streams if len(stream.entries) > 1]

    def rollouts(self, stream: Stream, score: Score) -> Rollouts:
        lexicon = self._lexicon(stream)
        return Rollout(stream, lexicon, score), AgglomerativeRollout(stream, lexicon, score)

    def _lexicon(self, stream: Stream) -> Lexicon:
        lexicon, empty = self._model.lexicon(stream.language), Lexicon.empty()
        if stream.word_vectors:
            return lexicon
        return lexicon._replace(vector_terms=empty.vector_terms, vectors=empty.vectors)

    def examples(self, corpora: Sequence[Corpus], streams: Sequence[Stream]) -> dict[str, list[Example]]:
        """Per corpus: its labelled pairs, and the pairs that retrieval finds in its streams."""
        found = {corpus.name: self._given_pairs(corpus) for corpus in corpora}
        for number, stream in enumerate(streams, 1):
            self._report(f"retrieving pairs: stream {number} of {len(streams)}")
            rollout = Rollout(stream, self._lexicon(stream), cosine_score)
            notes = rollout.run(starting_classifiers(), ClusteringOptions(), pairs=True)
            found[stream.corpus] += notes.pairs
        return found

    def pair_set(self, corpora: Sequence[Corpus], streams: Sequence[Stream], most: int) -> PairSet:
        rng, examples, weights = random.Random(self._recipe.seed), [], []
        dense = {corpus.name: corpus.dense for corpus in corpora}
        for name, found in self.examples(corpora, streams).items():
            if kept := rng.sample(found, min(len(found), most)):
                examples += kept
                weights += [corpus_weight(len(kept), dense=dense[name])] * len(kept)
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
        return or_on_cpu(
            self._device,
            lambda on: train_pairs(variant, fit, validation, epochs=epochs, seed=seed, device=on, report=self._report),
        )

    def train_classifiers(self, score: Score, fit: Sequence[Stream], validation: Sequence[Stream]) -> Classifiers:
        """Each round clusters with the classifiers so far, so they learn from what their own mistakes cause.

        The second round reports on the held-out streams, and from then on they teach too.
        """
        classifiers, rounds = starting_classifiers(), self._recipe.rounds
        rollouts: list[Rollouts] = []
        asked: dict[Level, list[tuple[Stream, Array]]] = defaultdict(list)
        for done in range(1, rounds + 1):
            streams = fit if done < min(2, rounds) else [*fit, *validation]
            for at, stream in enumerate(streams):
                self._report(f"classifiers: round {done} of {rounds}, stream {at + 1} of {len(streams)}")
                if unseen := at == len(rollouts):
                    rollouts.append(self.rollouts(stream, score))
                (online, nightly), examples = rollouts[at], Examples(stream)
                found = online.run(classifiers, ClusteringOptions(), examples=examples).clusters
                found_at_night = nightly.run(classifiers, examples)
                for level, rows in examples.by_level().items():
                    asked[level].append((stream, rows))
                if unseen and at >= len(fit) and stream.view == "plain" and stream.known(range(len(stream.truth))):
                    figures = f"on arrival {describe(stream, found)}; at night {describe(stream, found_at_night)}"
                    self._report(f"validation, {stream.corpus}: {figures}")
            by_level = {level: classifiers["join", level] for level in LEVELS}
            for level, own in asked.items():
                if learned := balanced_classifier(level, own, self._recipe.seed):
                    by_level[level] = biased(learned, *_BIASES[level])
            classifiers = at_every_stage(by_level)
        return classifiers

    def _given_pairs(self, corpus: Corpus) -> list[Example]:
        examples = []
        for pair, (a, b) in zip(corpus.pairs, vectorise_pairs(corpus.pairs, self._model, self._profiler), strict=True):
            event, story = (UNKNOWN if label is None else float(label) for label in (pair.event, pair.story))
            examples.append((a, b, (event, story)))
        return examples
