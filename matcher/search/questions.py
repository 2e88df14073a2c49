"""Reads a question as terms, and scores articles, sentences and stories against them."""

import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from matcher.article import DAY
from matcher.lang.questions import ASKS_FOR_LATEST, FILLER, stop_words_among
from matcher.text.normalise import GAP, plain, unsegmented
from matcher.text.search_terms import IDEOGRAPHS, Entry, Lookup, Phrase, clauses, lookup_of, phrase_of, without_variants

_K1, _B = 1.2, 0.5
TITLE_WEIGHT = 3
_NAME_WORDS, _NAME_IDEOGRAPHS = 3, 7
_WORD = re.compile(r"[^\W_]+")
_COMPOUND = re.compile(r"\w+(?:-\w+)+")  # a term of its own, since a by-election is not just any election
# A story's score is this norm of its articles' scores, so 32 equal articles count as one that is twice as good.
_NORM = 5
_UNRELATED_COSINE = 0.3
_AGREEMENT = 0.5  # how much the lesser of the two kinds of evidence adds to the greater
_HALF_LIFE = 7 * DAY
_OLD_WEIGHT, _OLD_WEIGHT_IF_LATEST = 0.9, 0.4


class Question(NamedTuple):
    terms: tuple[Phrase, ...]  # words, and pairs of ideographs
    names: dict[str, frozenset[Phrase]]  # the stretches that might name an entity, each with its terms
    asks_for_latest: bool


def read_question(text: str, codes: Collection[str]) -> Question:
    """`codes` are the languages that it is likely to be in."""
    folded = without_variants(plain(text))
    lower, kept = folded.lower(), list(text if len(text) == len(folded) else folded)
    for found in (*ASKS_FOR_LATEST.finditer(lower), *FILLER.finditer(lower)):
        kept[found.start() : found.end()] = "," * len(found[0])
    subject = "".join(kept)
    compounds = (phrase for each in _COMPOUND.findall(subject) for phrase in phrase_of(each, quoted=False).phrases)
    phrases = (*lookup_of(subject).phrases, *dict.fromkeys(compounds))
    stop_words = stop_words_among([each.word for each in phrases if each.word], codes)
    terms = tuple(each for each in phrases if each.acronyms or each.word not in stop_words)
    # A lone ideograph is mostly what is left between two fillers.
    terms = tuple(each for each in terms if not IDEOGRAPHS.fullmatch(each.tokens)) or terms
    names = {name: frozenset(lookup_of(name).phrases).intersection(terms) for name in _stretches(text)}
    return Question(terms, {name: own for name, own in names.items() if own}, bool(ASKS_FOR_LATEST.search(lower)))


def _stretches(text: str) -> Iterable[str]:
    words = _WORD.findall(IDEOGRAPHS.sub(" ", text))
    for length in range(1, _NAME_WORDS + 1):
        yield from (" ".join(words[at : at + length]) for at in range(len(words) - length + 1))
    for run in IDEOGRAPHS.findall(unsegmented(plain(text)).replace(GAP, "")):
        for length in range(2, _NAME_IDEOGRAPHS + 1):
            yield from (run[at : at + length] for at in range(len(run) - length + 1))


def entities_of_terms(question: Question, named: Mapping[str, int]) -> dict[Phrase, int]:
    """The entity that each term is part of. The longest name decides, so York is not taken out of New York."""
    found: dict[Phrase, int] = {}
    for name in sorted(named, key=len, reverse=True):
        if question.names[name].isdisjoint(found):
            found |= dict.fromkeys(question.names[name], named[name])
    return found


def idf(having: float, total: int) -> float:
    return math.log(1 + (max(total - having, 0) + 0.5) / (having + 0.5))


def frequency(term: Phrase, entry: Entry, code: str) -> int:
    """How often an entry has a term in any of its forms. One in the title counts several times."""
    forms, *conditions = clauses(Lookup((term,)), (code,))
    if not all(any(f" {run} " in column for run in each for column in entry) for each in conditions):
        return 0
    title, body = (max(column.count(f" {run} ") for run in forms) for column in entry)
    return TITLE_WEIGHT * title + body


def bm25(frequencies: Mapping[Phrase, int], weights: Mapping[Phrase, float], relative_length: float = 1) -> float:
    """As a share of the most that any text could score, so that it can be compared with a cosine."""
    saturation = _K1 * (1 - _B + _B * relative_length)
    score = sum(weights[term] * count / (count + saturation) for term, count in frequencies.items())
    return score / (sum(weights.values()) or 1)


def similarity(cosine: float) -> float:
    return max(0, cosine - _UNRELATED_COSINE) / (1 - _UNRELATED_COSINE)


def fused(by_words: float, by_vectors: float) -> float:
    """Either is enough, since not every article has a vector, and one in another language has few of the words."""
    return max(by_words, by_vectors) + _AGREEMENT * min(by_words, by_vectors)


def pooled(scores: Sequence[float]) -> float:
    return sum(each**_NORM for each in scores) ** (1 / _NORM)


def freshness(question: Question, age_seconds: float) -> float:
    least = _OLD_WEIGHT_IF_LATEST if question.asks_for_latest else _OLD_WEIGHT
    return least + (1 - least) * 0.5 ** (age_seconds / _HALF_LIFE)
