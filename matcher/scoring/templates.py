"""Rules for templated items: one wording, filled in for two subjects. Labelled feeds hold too few to learn from."""

import numpy as np

from matcher.arrays import Array
from matcher.clustering.reposts import recurs
from matcher.lookup import rows_of
from matcher.scoring.overall import OVERALL
from matcher.text import marks as m
from matcher.text.document import COUNT, Document

_SAME_TEXT, _SAME_HEADLINE = 0.5, 0.3
_SHORTEST_FORM, _LONGEST_NAME = 3, 5  # tokens, among them the compounds of a name's parts
_UNUSED = -1


def _marks_of_opening(own: Document, other: Document) -> int:
    """How `other` uses the first word of `own`."""
    term = own.terms[own.tokens[0]]
    at = np.searchsorted(other.terms, term)
    used = at < len(other.terms) and other.terms[at] == term and other.stats[at, COUNT]
    return int(other.marks[at]) if used else _UNUSED


def have_other_subjects(a: Document, b: Document, overall: Array) -> bool:
    """Each opens with a name that the other lacks. One place may turn up far down the other's text."""
    if not (len(a.tokens) and len(b.tokens) and (openings := a.marks[a.tokens[0]] & b.marks[b.tokens[0]]) & m.NAME):
        return False
    least, most = sorted((_marks_of_opening(a, b), _marks_of_opening(b, a)))
    if openings & m.PLACE and overall[OVERALL.headline_grams] > _SAME_HEADLINE:
        return least == _UNUSED and (most == _UNUSED or not most & m.IN_LEAD)
    return most == _UNUSED and bool(overall[OVERALL.word_pairs] > _SAME_TEXT)


def _masked_title(document: Document) -> list[int]:
    """Its terms, with 0 for each number."""
    title = document.tokens[: document.sentence_ends[0]]
    return list(np.where(document.marks[title] & m.NUMBER, 0, document.terms[title]).tolist())


def _same_start(a: list[int], b: list[int]) -> int:
    return next((at for at, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))


def _has_own_name(own: Document, other: Document, start: int, stop: int) -> bool:
    """Whether this part of its headline has a name that `other` lacks, and that its body, if it has one, repeats."""
    title, body = own.tokens[: own.sentence_ends[0]].tolist(), own.tokens[own.sentence_ends[0] :].tolist()
    for at, term in enumerate(title[start:stop], start):
        marks = own.marks[term]
        if body:
            # Words that open both headline and body are a name, whatever the tokeniser made of them.
            is_name = term in body and (marks & (m.NAME | m.MAYBE_NAME) or (at < 2 and title[:2] == body[:2]))
        else:
            is_name = marks & m.NAME and not marks & m.PLACE  # one place may lie in the other
        if is_name and not marks & m.NUMBER and own.terms[term] not in other.terms:
            return True
    return False


def fill_one_template(a: Document, b: Document, overall: Array) -> bool:
    """Two headlines differ by a name and by numbers alone, or two texts are alike but for their headlines' names."""
    first, second = _masked_title(a), _masked_title(b)
    start = _same_start(first, second)
    end = _same_start(first[start:][::-1], second[start:][::-1])
    same_form = start + end >= _SHORTEST_FORM and max(len(first), len(second)) - start - end <= _LONGEST_NAME
    if not same_form and not (a.body_length and b.body_length and overall[OVERALL.word_pairs] > _SAME_TEXT):
        return False
    return _has_own_name(a, b, start, len(first) - end) and _has_own_name(b, a, start, len(second) - end)


def _names_that_it_lacks(other: Document, own: Document) -> Array:
    """The marks of those in the headline of `own`."""
    title = own.tokens[: own.sentence_ends[0]]
    names = title[(own.marks[title] & (m.NAME | m.MAYBE_NAME) != 0) & (own.marks[title] & m.NUMBER == 0)]
    return own.marks[names[~_has(other, own.terms[names])]]


def _has(document: Document, terms: Array) -> Array:
    return rows_of(terms, document.terms) < len(document.terms)


def levels_apart_as_tables(a: Document, b: Document) -> int:
    """For two tables with the same labels, other figures and other names in their headlines: 2, for event and story.

    It is 1 if the names of either are only places, since one outbreak has many case counts. Otherwise it is 0.
    """
    shorter, longer = sorted((a, b), key=lambda each: each.body_length)
    body = shorter.tokens[shorter.sentence_ends[0] :]
    shared, is_number = _has(longer, shorter.terms[body]), shorter.marks[body] & m.NUMBER != 0
    if 2 * shared[is_number].sum() >= is_number.sum() or 2 * shared[~is_number].sum() < (~is_number).sum():
        return 0
    names = _names_that_it_lacks(a, b), _names_that_it_lacks(b, a)
    return min(2 if (each & m.PLACE == 0).any() else min(len(each), 1) for each in names)


def are_worded_alike(overall: Array) -> Array:
    """For each row of features, whether any of these rules could apply to its pair."""
    return (overall[:, OVERALL.word_pairs] > _SAME_TEXT) | (overall[:, OVERALL.headline_grams] > _SAME_HEADLINE)


def are_other_events(a: Document, b: Document, overall: Array) -> bool:
    """Wording that is alike misleads the network, so these rules overrule it."""
    if have_other_subjects(a, b, overall):
        return True
    return bool(overall[OVERALL.headline_grams] > _SAME_HEADLINE) and (recurs(a, b) or fill_one_template(a, b, overall))


def are_other_stories(a: Document, b: Document, overall: Array) -> bool:
    """One text, filled in with other subjects. Places are exempt: one outbreak has many case counts."""
    if overall[OVERALL.word_pairs] <= _SAME_TEXT or not (a.body_length and b.body_length):
        return False
    names = [each.marks[each.tokens[0]] for each in (a, b)]
    if not all(mark & (m.NAME | m.MAYBE_NAME) and not mark & m.PLACE for mark in names):
        return False
    return _marks_of_opening(a, b) == _marks_of_opening(b, a) == _UNUSED
