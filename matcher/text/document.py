"""A profile with its weights: what retrieval and scoring read."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from matcher.arrays import Array
from matcher.compiled import compiled
from matcher.lookup import directory_of, rows_by_directory, rows_of
from matcher.text import marks as m
from matcher.text.lexicon import DIMENSIONS, Lexicon
from matcher.text.profile import GRAM_TOKENS, Profile
from matcher.text.snapshot import Snapshot

IDF, COUNT, WEIGHT, LEAD_WEIGHT = range(4)
CONCEPTS = 10
LEAD_TOKENS = 50
_TITLE_COUNT = 2.0
_UNSEEN_FREQUENCY = 2.0
_MAX_IDF = 9.0
_COMPOUND_SHARE = 0.7  # a compound repeats its parts' evidence
_MIN_BOILERPLATE_TOKENS = 3
OPENING_TOKENS, CLOSING_TOKENS = 10, 5  # a notice may run into the text with no full stop between
_SHORTEST_TABLE, _NUMBERS_OF_TABLE = 6, 0.2  # tokens, and a share of them
_OBJECT_BYTES = 3000  # a document's arrays and tuples, without their contents


@dataclass(slots=True, eq=False)
class Document:
    profile: Profile
    time: int | None
    stats: Array  # per term: IDF, COUNT, and unit vectors WEIGHT and LEAD_WEIGHT (which fades with position)
    marks: Array  # per term, with doubtful names settled and positions added
    tokens: Array  # as in the profile, less the boilerplate
    sentence_ends: Array
    concepts: Array  # the terms that become vertices of a concept graph
    embedding: Array  # two unit vectors in word-vector space: of the whole text, and of its start
    vector_rows: Array  # per term, its row in `vectors`, or -1
    vectors: Array  # the lexicon's word vectors
    passages: Array  # sorted hashes of the body's sentences, its opening and its close
    is_table: bool  # much of its body is numbers, as in a company's results

    @property
    def terms(self) -> Array:
        return self.profile.terms

    @property
    def nbytes(self) -> int:
        own = self.stats, self.marks, self.tokens, self.sentence_ends, self.concepts, self.embedding, self.vector_rows
        return _OBJECT_BYTES + sum([array.nbytes for array in (*own, self.passages, *self.profile)])

    @property
    def body_length(self) -> int:
        return len(self.tokens) - int(self.sentence_ends[0])

    def without(self, dropped: Array) -> "Document":
        """Weighed again, without the tokens that `dropped` marks."""
        ends = np.append(0, np.cumsum(~dropped))[self.sentence_ends].astype(np.uint16)
        tokens, marks, profile = self.tokens[~dropped], self.marks & m.TERM_MARKS, self.profile
        stats, marks = _tfidf(tokens, ends, marks, self.stats[:, IDF].copy(), np.zeros(len(marks), np.bool_), 1.0)
        if dropped[:GRAM_TOKENS].any():  # the n-grams cannot be told apart by token
            profile = profile._replace(lead_grams=profile.headline_grams)
        return _document(profile, self.time, tokens, ends, stats, marks, self.vector_rows, self.vectors)


def _document(
    profile: Profile,
    time: int | None,
    tokens: Array,
    ends: Array,
    stats: Array,
    marks: Array,
    vector_rows: Array,
    vectors: Array,
) -> Document:
    concepts = _concepts(stats, marks, profile.keywords, profile.keyword_ranks.astype(np.float32))
    embedding, passages = _embedding(stats, vector_rows, vectors), _passages(profile.terms, tokens, ends)
    body = marks[tokens[ends[0] :]]
    is_table = len(body) >= _SHORTEST_TABLE and bool(np.count_nonzero(body & m.NUMBER) >= _NUMBERS_OF_TABLE * len(body))
    derived = concepts, embedding, vector_rows, vectors, passages, is_table
    return Document(profile, time, stats, marks, tokens, ends, *derived)


class Vectoriser:
    """Vectorises profiles by a language's lexicon and one snapshot of live counts."""

    def __init__(self, lexicon: Lexicon, snapshot: Snapshot | None = None) -> None:
        snapshot = snapshot or Snapshot.of()
        self.lexicon = lexicon
        self._boilerplate = snapshot.boilerplate
        self._terms = np.union1d(lexicon.terms, snapshot.terms)
        self._directory = directory_of(self._terms)
        background, live = np.searchsorted(self._terms, lexicon.terms), np.searchsorted(self._terms, snapshot.terms)
        # One more row, at the end, describes every term that was never seen.
        frequencies = np.full(len(self._terms) + 1, _UNSEEN_FREQUENCY)
        frequencies[background] += lexicon.frequencies
        frequencies[live] += snapshot.frequencies
        documents = max(lexicon.documents + snapshot.documents, 1000) + 2 * _UNSEEN_FREQUENCY
        self._idf = np.minimum(np.log(documents / frequencies), _MAX_IDF).astype(np.float32)
        self._is_name = np.ones(len(frequencies), np.bool_)
        self._is_name[background] = lexicon.is_name
        self._vector_rows = np.full(len(frequencies), -1, np.int32)
        self._vector_rows[np.searchsorted(self._terms, lexicon.vector_terms)] = np.arange(len(lexicon.vector_terms))

    def __call__(self, profile: Profile, time: int | None) -> Document:
        rows, tokens, ends, stats, marks = self._vectorised(profile)
        return _document(profile, time, tokens, ends, stats, marks, self._vector_rows[rows], self.lexicon.vectors)

    def weights(self, profile: Profile) -> Array:
        """The document's WEIGHT column alone, which is all that an index needs."""
        *_, stats, _ = self._vectorised(profile)
        return stats[:, WEIGHT]

    def _vectorised(self, profile: Profile) -> tuple[Array, Array, Array, Array, Array]:
        rows = rows_by_directory(profile.terms, self._terms, self._directory)
        tokens, ends = _without_boilerplate(profile.terms, profile.tokens, profile.sentence_ends, self._boilerplate)
        weighed = _tfidf(tokens, ends, profile.marks, self._idf[rows], self._is_name[rows], _COMPOUND_SHARE)
        return rows, tokens, ends, *weighed


@compiled
def _passage_hash(terms: Array, words: Array) -> int:
    value = 0
    for word in words:
        value = (value * 1_000_003 + terms[word]) & 0xFFFFFFFF
    return value


@compiled
def sentence_hashes(terms: Array, tokens: Array, sentence_ends: Array) -> Array:
    """A hash per sentence, and 0 for the title and for sentences too short to tell apart."""
    hashes = np.zeros(len(sentence_ends), np.uint32)
    for sentence in range(1, len(sentence_ends)):
        words = tokens[sentence_ends[sentence - 1] : sentence_ends[sentence]]
        if len(words) >= _MIN_BOILERPLATE_TOKENS:
            hashes[sentence] = _passage_hash(terms, words)
    return hashes


@compiled
def _passages(terms: Array, tokens: Array, ends: Array) -> Array:
    body, hashes = tokens[ends[0] :], np.zeros(len(ends) + 1, np.uint32)
    hashes[:-1] = sentence_hashes(terms, tokens, ends)
    if len(body) >= OPENING_TOKENS:
        hashes[0] = _passage_hash(terms, body[:OPENING_TOKENS])
    if len(body) >= CLOSING_TOKENS:
        hashes[-1] = _passage_hash(terms, body[-CLOSING_TOKENS:])
    hashes = hashes[hashes != 0]
    hashes.sort()
    return hashes


@compiled
def _without_boilerplate(terms: Array, tokens: Array, ends: Array, boilerplate: Array) -> tuple[Array, Array]:
    """Boilerplate sentences become empty, so that sentence numbers still match the profile's."""
    rows = rows_of(sentence_hashes(terms, tokens, ends), boilerplate)
    kept, kept_ends = np.empty_like(tokens), np.empty_like(ends)
    count = start = 0
    for sentence in range(len(ends)):
        if rows[sentence] == len(boilerplate):
            for i in range(start, ends[sentence]):
                kept[count] = tokens[i]
                count += 1
        kept_ends[sentence] = count
        start = int(ends[sentence])
    return (kept[:count], kept_ends) if count else (tokens, ends)


@compiled
def _tfidf(
    tokens: Array, ends: Array, profile_marks: Array, idf: Array, is_name: Array, compound_share: float
) -> tuple[Array, Array]:
    stats = np.zeros((len(idf), 4), np.float32)
    marks = profile_marks.copy()
    headline_end = 0
    for end in ends:
        if headline_end == 0:
            headline_end = min(int(end), LEAD_TOKENS)
    for i in range(len(tokens)):
        term = tokens[i]
        stats[term, COUNT] += 1
        stats[term, WEIGHT] += _TITLE_COUNT if i < ends[0] else 1.0
        stats[term, LEAD_WEIGHT] += 1 / (1 + (i / 30) ** 2)
        marks[term] |= (m.IN_HEADLINE if i < headline_end else 0) | (m.IN_LEAD if i < LEAD_TOKENS else 0)
    for term in range(len(idf)):
        compound = marks[term] & (m.NAME | m.MAYBE_NAME) and not marks[term] & m.TOPICAL
        stats[term, IDF] = idf[term] * (compound_share if compound else 1.0)
        if marks[term] & m.MAYBE_NAME and is_name[term]:
            marks[term] |= m.NAME
        if stats[term, COUNT]:
            stats[term, WEIGHT] = (1 + np.log(stats[term, WEIGHT])) * stats[term, IDF]
            stats[term, LEAD_WEIGHT] = np.log1p(2 * stats[term, LEAD_WEIGHT]) * stats[term, IDF]
    _make_unit(stats[:, WEIGHT])
    _make_unit(stats[:, LEAD_WEIGHT])
    return stats, marks


@compiled
def _make_unit(vector: Array) -> None:
    squares = 1e-18
    for value in vector:
        squares += value * value
    for i in range(len(vector)):
        vector[i] /= np.sqrt(squares)


@compiled
def _concepts(stats: Array, marks: Array, keywords: Array, ranks: Array) -> Array:
    """TextRank keywords and names, preferring the rare and the early."""
    merit = np.zeros(len(marks), np.float32)
    for term in range(len(marks)):
        if marks[term] & m.NAME and marks[term] & m.TOPICAL:
            merit[term] = 0.7
    for i in range(len(keywords)):
        merit[keywords[i]] += np.sqrt(ranks[i])
    for term in range(len(marks)):
        merit[term] *= stats[term, WEIGHT] + stats[term, LEAD_WEIGHT]
    chosen = np.empty(CONCEPTS, np.uint16)
    count = 0
    while count < CONCEPTS and len(merit) and merit[np.argmax(merit)] > 0:
        chosen[count] = np.argmax(merit)
        merit[chosen[count]] = 0
        count += 1
    return chosen[:count]


@compiled
def _embedding(stats: Array, vector_rows: Array, vectors: Array) -> Array:
    embedding = np.zeros((2, DIMENSIONS), np.float32)
    for term in range(len(vector_rows)):
        if vector_rows[term] >= 0:
            vector, weight, lead_weight = vectors[vector_rows[term]], stats[term, WEIGHT], stats[term, LEAD_WEIGHT]
            for i in range(DIMENSIONS):
                embedding[0, i] += weight * np.float32(vector[i])
                embedding[1, i] += lead_weight * np.float32(vector[i])
    _make_unit(embedding[0])
    _make_unit(embedding[1])
    return embedding


def take_snapshot(sample: Iterable[Profile]) -> Snapshot:
    terms, sentences = [], []
    for profile in sample:
        terms.append(profile.terms.copy())
        sentences.append(np.unique(sentence_hashes(profile.terms, profile.tokens, profile.sentence_ends)))
    return Snapshot.of(terms, sentences)
