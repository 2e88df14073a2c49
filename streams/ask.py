"""Answers a question with stories and their passages, by BM25, entities and any stored vectors."""

import heapq
import logging
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import islice
from statistics import mean
from typing import NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.search import questions
from matcher.search.query import Text
from matcher.search.questions import TITLE_WEIGHT
from matcher.summaries.figures import content_terms, overlap
from matcher.summaries.sentences import refers_back, whole_sentences
from matcher.text.headlines import without_outlet
from matcher.text.profile import Profile
from matcher.text.search_terms import Lookup, Phrase, entry_of, index_terms
from storage import ask, deadlines, entities, links, lists, vectors
from storage.ask import Answer
from storage.backends.sql import AnyRow
from storage.database import Connection, Database
from storage.export import summary
from storage.lists import Filters
from storage.stories import stories_by_id
from storage.views import Results, Sentence
from streams.vectors import EncoderUnavailableError, load_encoder

log = logging.getLogger(__name__)

_BY_WORDS, _BY_VECTORS = 200, 50  # articles that are read in full
_SHARE_OF_BEST = 0.3  # that a story must score, to be listed
_MENTION_FREQUENCY = 2  # of a term, in an article that has its entity in another spelling
_CHARS_SCORED = 6000  # of an article
_PASSAGES = 3
_ARTICLES_QUOTED = 6
_SENTENCES_READ = 40
_MOST_OVERLAP = 0.6
_DEPENDENT_WEIGHT = 0.5  # of a sentence that needs the one before it


class QuestionVector(NamedTuple):
    encoder: str
    values: Array


def encode_question(database: Database, text: str, device: str) -> QuestionVector | None:
    """None if the database has no encoder, or this process cannot load the one that made its vectors."""
    with database.reading() as connection:
        chosen = vectors.chosen_encoder(connection)
    if not (chosen and chosen.id):
        return None
    try:
        encoder = load_encoder(chosen, device)
    except EncoderUnavailableError as error:
        log.warning("answering by words and names alone: %s", error)
        return None
    return QuestionVector(encoder.id, encoder.encode([text])[0])


class Ranking:
    """The index shortlists articles, which are then scored in full, and their scores pooled by story."""

    def __init__(
        self,
        connection: Connection,
        text: str,
        vector: QuestionVector | None,
        filters: Filters,
        same_as: Callable[[int], int],
    ) -> None:
        self._connection, self._size = connection, ask.archive_size(connection)
        self._question = questions.read_question(text, links.languages_in_use(connection))
        named = entities.find_all(connection, self._question.names, same_as)
        self._entities = questions.entities_of_terms(self._question, named)
        self._weights: dict[Phrase, float] = {}
        shortlist = self._shortlist(filters)
        self._by_vectors = self._nearest(vector, filters) if vector else {}
        self._rows = ask.candidates(connection, {*shortlist, *self._by_vectors})
        self._by_words = self._bm25()
        self._members: dict[int, list[int]] = defaultdict(list)
        for key in sorted(self._rows, key=lambda key: (self._score([key]), key), reverse=True):
            self._members[self._rows[key].story_id].append(key)

    def page(self, limit: int, cursor: str | None) -> Results[Answer]:
        times = {story: max(self._rows[key].time for key in keys) for story, keys in self._members.items()}
        newest = max(times.values(), default=0)
        scores = {
            story: self._score(keys) * questions.freshness(self._question, newest - times[story])
            for story, keys in self._members.items()
        }
        least = _SHARE_OF_BEST * max(scores.values(), default=0)
        ranked = sorted(((round(1e6 * each), story) for story, each in scores.items() if each > least), reverse=True)
        after = tuple(lists.decode(cursor, "ask", 2)) if cursor else None
        page, following = lists.cut([each for each in ranked if not after or each < after], limit, "ask", tuple)
        stories = stories_by_id(self._connection, [story for _, story in page])
        answers = [Answer(stories[story], round(scores[story], 3), self._passages(story)) for _, story in page]
        return Results(answers, following, len(ranked))

    def _shortlist(self, filters: Filters) -> list[int]:
        """By BM25 as far as postings tell, which is without counts or lengths. It also sets the terms' weights."""
        found: dict[int, dict[Phrase, int]] = defaultdict(dict)
        for term in self._question.terms:
            postings = self._postings(term, filters)
            in_titles = ask.with_words(self._connection, Text(Lookup((term,)), in_title=True), filters)
            for keys, frequency in zip((*postings, in_titles), (1, _MENTION_FREQUENCY, TITLE_WEIGHT), strict=True):
                for key in keys:
                    found[key][term] = frequency
            everywhere = postings if not filters.on_articles() else self._postings(term, Filters())
            self._weights[term] = questions.idf(max(map(self._document_frequency, everywhere)), self._size)
        return heapq.nlargest(_BY_WORDS, found, lambda key: (questions.bm25(found[key], self._weights), key))

    def _postings(self, term: Phrase, filters: Filters) -> tuple[list[int], list[int]]:
        """Of the word, and of the entity that it is part of."""
        entity = self._entities.get(term)
        naming = [] if entity is None else ask.with_entity(self._connection, entity, filters)
        return ask.with_words(self._connection, Text(Lookup((term,))), filters), naming

    def _document_frequency(self, keys: Sequence[int]) -> float:
        """Postings that were cut short are taken to go on as densely."""
        return len(keys) if len(keys) < ask.MOST_POSTINGS else len(keys) * self._size / (self._size - min(keys) + 1)

    def _nearest(self, vector: QuestionVector, filters: Filters) -> dict[int, float]:
        if not (rows := ask.latest_vectors(self._connection, vector.encoder, filters)):
            return {}
        stored = np.frombuffer(b"".join(row.vector for row in rows), "<f2").reshape(len(rows), -1)
        cosines = stored.astype(np.float32) @ vector.values
        return {rows[at].key: questions.similarity(float(cosines[at])) for at in np.argsort(-cosines)[:_BY_VECTORS]}

    def _bm25(self) -> dict[int, float]:
        naming = set(map(tuple, entities.mentioned(self._connection, self._rows, set(self._entities.values()))))
        frequencies, lengths, by_language = {}, {}, defaultdict(list)
        for key, row in self._rows.items():
            frequencies[key] = {
                term: count or _MENTION_FREQUENCY * ((key, self._entities.get(term)) in naming)
                for term, count in self._frequencies(row.title, row.text, row.language).items()
            }
            lengths[key] = len(row.title) + min(len(row.text), _CHARS_SCORED)
            by_language[row.language].append(lengths[key])
        usual = {code: mean(own) or 1 for code, own in by_language.items()}
        return {
            key: questions.bm25(frequencies[key], self._weights, lengths[key] / usual[row.language])
            for key, row in self._rows.items()
        }

    def _frequencies(self, title: str, text: str, code: str) -> dict[Phrase, int]:
        deadlines.check()
        entry = entry_of(index_terms(title, text[:_CHARS_SCORED]), code)
        return {term: questions.frequency(term, entry, code) for term in self._weights}

    def _score(self, keys: Collection[int]) -> float:
        """An article and its reposts count once."""

        def pooled(scores: Mapping[int, float]) -> float:
            best: dict[int, float] = defaultdict(float)
            for key in keys:
                original = self._rows[key].duplicate_of or key
                best[original] = max(best[original], scores.get(key, 0))
            return questions.pooled(list(best.values()))

        return questions.fused(pooled(self._by_words), pooled(self._by_vectors))

    def _passages(self, story: int) -> list[Sentence]:
        """The best sentence of each of its best articles, unless an earlier one says much the same."""
        chosen: list[tuple[Sentence, frozenset[str]]] = []
        for row in (self._rows[key] for key in self._members[story][:_ARTICLES_QUOTED]):
            text = self._best_sentence(row)
            if not text and chosen:
                continue
            text = text or without_outlet(row.headline, row.language)
            terms = content_terms(text, row.language)
            if all(overlap(terms, other) <= _MOST_OVERLAP for _, other in chosen):
                chosen.append((Sentence(text, summary(row)), terms))
            if len(chosen) == _PASSAGES:
                break
        return [sentence for sentence, _ in chosen]

    def _best_sentence(self, row: AnyRow) -> str:
        """Of equals the earliest, since news puts its point first. Empty if none has a term, nor has the headline."""
        whole = whole_sentences(row.title, row.text, Profile.from_bytes(row.profile)) if row.profile else ()
        scores = {
            each.text: questions.bm25(self._frequencies("", each.text, row.language), self._weights)
            * (_DEPENDENT_WEIGHT if refers_back(each.text) else 1)
            for each in islice(whole, _SENTENCES_READ)
        }
        if any(scores.values()):
            return max(scores, key=scores.__getitem__)
        headline = without_outlet(row.headline, row.language)
        return headline if any(self._frequencies(headline, "", row.language).values()) else ""
