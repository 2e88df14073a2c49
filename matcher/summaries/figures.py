"""How a story's figures moved: the counts in its sentences, joined into series that are each one quantity."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from matcher.article import DAY
from matcher.lang import language
from matcher.lang.counts import Count, count_reader
from matcher.text.search_terms import terms_within

_LONGEST_SENTENCE = 330  # in bytes, since an ideograph is three and says as much
_STEP = 4  # the most that a count grows by between two reports, as a factor
_SMALL = 12  # up to here, any growth is plausible
_SHARED_IN_EVENT, _SHARED_ACROSS = 0.2, 0.34  # of the shorter context's terms
_SILENCE = 3 * DAY  # after which only a running total carries a series on
_MOST_STRAYS = 0.15  # of a story's counts; with more, it tells of several incidents


class Reading(NamedTuple):
    """An article of the story."""

    event: int
    time: int
    outlet: int | str
    sentences: Sequence[str]  # its headline first


class Mention(NamedTuple):
    article: int  # a position among the readings
    sentence: str
    stated: Count
    terms: frozenset[str]  # of the sentence and its headline


class Series(NamedTuple):
    support: int  # how many articles state one of its values
    steps: list[Mention]  # the first report of each value


def series_in(readings: Sequence[Reading], code: str) -> list[Series]:
    """Those with two values or more. `readings` are in order of time."""
    by_quantity = defaultdict(list)
    # Articles that have only a date are in no order within their day, and counts mostly rise.
    for mention in sorted(_mentions(readings, code), key=lambda each: (readings[each.article].time, each.stated.value)):
        by_quantity[mention.stated.quantity, mention.stated.of.casefold()].append(mention)
    found = []
    for mentions in by_quantity.values():
        chains = [
            Series(len({m.article for m in each}), _steps(each, readings))
            for each in _chains(mentions, readings)
            if _is_attested(each)
        ]
        # Two series under one name would read as one, so only the best supported is told.
        found += sorted((each for each in chains if len(each.steps) > 1), key=lambda each: -each.support)[:1]
    return found


def content_terms(text: str, code: str) -> frozenset[str]:
    """The starts of its words, which stand in for stems, and its pairs of ideographs."""
    terms = terms_within(re.sub(r"[\W\d_]+", " ", text.lower()))
    return frozenset(term[:5] for term in terms if len(term) > 1 and term not in language(code).stop_words)


def overlap(a: frozenset[str], b: frozenset[str]) -> float:
    return len(a & b) / max(1, min(len(a), len(b)))


def _mentions(readings: Sequence[Reading], code: str) -> Iterable[Mention]:
    if not (read := count_reader(code)):
        return
    for at, reading in enumerate(readings):
        for sentence in reading.sentences:
            counts = list(read(sentence)) if len(sentence.encode()) <= _LONGEST_SENTENCE else []
            uses = Counter((count.quantity, count.of) for count in counts)
            # A sentence with two counts of one kind compares two things, and either may be the story's.
            for count in (count for count in counts if uses[count.quantity, count.of] == 1):
                terms, headline = content_terms(sentence, code), content_terms(reading.sentences[0], code)
                # A live blog's headline says nothing of most of its sentences.
                yield Mention(at, sentence, count, terms | headline if len(terms & headline) > 1 else terms)


def _chains(mentions: Sequence[Mention], readings: Sequence[Reading]) -> list[list[Mention]]:
    """Each mention joins the longest chain that it can carry on."""
    highest, strays = 0, 0
    for mention in mentions:
        strays += 2 * mention.stated.value < highest
        highest = max(highest, mention.stated.value)
    crowded = strays > _MOST_STRAYS * len(mentions)
    chains: list[list[Mention]] = []
    for mention in mentions:
        fitting = (chain for chain in chains if _carries_on(mention, chain, readings, crowded=crowded))
        if chain := max(fitting, key=len, default=None):
            chain.append(mention)
        else:
            chains.append([mention])
    return chains


def _carries_on(mention: Mention, chain: Sequence[Mention], readings: Sequence[Reading], *, crowded: bool) -> bool:
    count, reading, top = mention.stated, readings[mention.article], max(each.stated.value for each in chain)
    if not top / 2 <= count.value <= max(_STEP * top, _SMALL):
        return False
    sides = {each.stated.place for each in chain if each.stated.is_total} - {""}
    if count.is_total and count.place and sides and count.place not in sides:
        return False
    for other in chain:
        theirs = readings[other.article]
        shared = overlap(mention.terms, other.terms)
        totals, same_event = count.is_total and other.stated.is_total, reading.event == theirs.event
        if crowded:
            # The events of a war share their words, and its sides are told apart by place alone.
            fits = count.place == other.stated.place and shared >= (_SHARED_IN_EVENT if totals else _SHARED_ACROSS)
            fits = fits and (totals or same_event) and count.value <= max(2 * top, _SMALL)
        else:
            # An event can hold two incidents, whose reports then name different places.
            elsewhere = len({count.place, other.stated.place} - {""}) > 1
            fits = shared >= (_SHARED_IN_EVENT if (same_event or totals) and not elsewhere else _SHARED_ACROSS)
        if fits and (count.is_total or reading.time - theirs.time <= _SILENCE):
            return True
    return False


def _is_attested(chain: Sequence[Mention]) -> bool:
    """Two articles alone must give running totals or be worded much alike, since no third one bears them out."""
    first, last = chain[0], chain[-1]
    are_totals = first.stated.is_total and last.stated.is_total
    return are_totals or len({each.article for each in chain}) > 2 or overlap(first.terms, last.terms) >= _SHARED_ACROSS


def _steps(chain: Sequence[Mention], readings: Sequence[Reading]) -> list[Mention]:
    """A lower value is mostly a late copy of an old one. It is a step if two outlets give it, and none goes back."""
    steps: list[Mention] = []
    for at, mention in enumerate(chain):
        value = mention.stated.value
        if steps and (value == steps[-1].stated.value or mention.article == steps[-1].article):
            continue
        if steps and value < steps[-1].stated.value:
            later = chain[at:]
            outlets = {readings[each.article].outlet for each in later if each.stated.value == value}
            is_rounded = value % 10 == 0
            if len(outlets) < 2 or is_rounded or any(each.stated.value >= steps[-1].stated.value for each in later):
                continue
        steps.append(mention)
    return steps
