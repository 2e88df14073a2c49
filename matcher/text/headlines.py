"""What a headline's wording says of it: whether it states a fact, reports a milestone or overtakes another."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import zip_longest

from matcher.lang import DEFAULT, any_wording, declared, language
from matcher.lang.corrections import LABELS, NEGATING_PARTS, NEGATIONS
from matcher.sections.names import SECTIONS, listed_section
from matcher.text.outlets import headline_span
from matcher.text.search_terms import IDEOGRAPHS, lookup_of

_COMPARED = 100
_MAYBE_LABELLED = r" - \S+(?: \S+)?$"  # a speaker, or else a section or an outlet that `without_outlet` does not know
# Each is a sign of bait, comment or a running blog.
_NOT_A_FACT = [
    *map(re.compile, (r"[?？]", r"[!！]|…|\.\.\.", r"[!！?？].*[!！?？]", _MAYBE_LABELLED)),
    *(re.compile(pattern, re.I) for each in declared() for pattern in each.wording.bait),
    any_wording(lambda wording: wording.live_blogs, re.I),
]
_MILESTONE = any_wording(lambda wording: (*wording.milestones, *wording.reversals, *wording.successes), re.I)
_PROSPECT = any_wording(lambda wording: wording.prospects, re.I)
_REVERSAL = any_wording(lambda wording: wording.reversals, re.I)
_SUCCESS = any_wording(lambda wording: wording.successes, re.I)
_TOLL = any_wording(lambda wording: wording.tolls, re.I)
_OUTLET = any_wording(lambda wording: wording.outlets)
_DASH = re.compile(r" +[-–—]+ +|——")
_FIGURE = re.compile(r"(?<![\d.,:-])(?!(?:19|20)\d\d)\d{1,9}(?:,\d{3}){0,2}(?![\d-])")
_LABEL = f"(?:{'|'.join(LABELS)})"
# Punctuation sets a label apart, so "Correction officers strike" has none.
_CORRECTION = re.compile(
    rf"(?:^|[-–—|:(\[（【] ?){_LABEL}(?: ?\d)?(?: ?[-–—:：|丨/,，)\]）】]|$)",
    re.I,
)
_NEGATION = re.compile(rf"\b(?:{'|'.join(NEGATIONS)})\b(?![-.])|{'|'.join(NEGATING_PARTS)}", re.I)
_NEGATING_WORDS = frozenset(NEGATIONS)
_MIN_SHARE_CORRECTED = 0.5
_SAME_START = 2  # characters; this spares most headlines of a large story the slower checks
_MOST_REWORDED = 2  # terms, as when "will" becomes "won't"
_MIN_SHARE_SAME_MATTER = 0.25
_MIN_SHARE_REVERSED = 0.4
_LAST_WORD = 3  # headlines
_ROOT = 4  # letters; they stand in for a stem in any language, and most shorter words say nothing of the subject


def without_outlet(headline: str, code: str) -> str:
    """The headline without the outlet or section that a site put before or after it.

    A dash also sets off who said it, so what follows one goes only if it is recognised as an outlet.
    """
    labels = language(code).labels()
    start, end = headline_span(headline, "", labels)
    if headline.count("«", 0, end) > headline.count("»", 0, end):  # it closes a quotation, and separates nothing
        end = headline.find("»", end) + 1 or len(headline)
    separators = list(labels.separator.finditer(headline, end))
    for separator, following in zip_longest(separators, separators[1:]):
        until = following.start() if following else len(headline)
        label = headline[separator.end() : until]
        if not _DASH.fullmatch(separator[0]) or _OUTLET.search(label) or listed_section(label) in SECTIONS:
            break
        end = until
    return headline[start:end].strip() or headline


def bait(headline: str) -> int:
    """0 for a plain statement."""
    return sum(bool(pattern.search(headline)) for pattern in _NOT_A_FACT)


def is_milestone(headline: str) -> bool:
    return bool(_MILESTONE.search(headline))


def is_reversal(headline: str) -> bool:
    """Whether it tells of what failed or was undone."""
    return bool(_REVERSAL.search(headline))


def is_prospect(text: str) -> bool:
    """Whether it tells of what has yet to happen."""
    return bool(_PROSPECT.search(text))


def shared_words(headline: str, other: str) -> int:
    return len(_roots(headline) & _roots(other))


def negations(text: str) -> int:
    """Counted without `_NEGATION`, which is much slower."""
    lower = text.lower()
    words = lower.replace(",", " ").rstrip(".!").split()
    return sum(map(_NEGATING_WORDS.__contains__, words)) + sum(map(lower.count, NEGATING_PARTS))


def is_correction(headline: str) -> bool:
    return bool(_CORRECTION.search(headline))


def corrected(headline: str, headlines: Sequence[str]) -> str:
    """The one of `headlines`, which are in order of time, that corrects or overtakes this one; or else itself."""
    if len(headlines) < 2:
        return headline
    found = _correction(headline, headlines)
    return found if found != headline else _overtaken(headline, headlines)


def _overtaken(headline: str, headlines: Sequence[str]) -> str:
    """A later plain headline on the same matter that raises its toll, reverses it, or tells what it only expected.

    Wording is weak evidence, but a false alarm only puts one of the story's newer headlines in an older one's place.
    """
    place = next((at for at, each in enumerate(headlines) if headline in each), len(headlines))
    least = max(2, int(_MIN_SHARE_SAME_MATTER * len(_roots(headline))))
    later = [each for each in headlines[place + 1 :] if headline not in each][-_COMPARED:]
    if toll := _toll(headline):  # two tolls are on one matter with fewer words in common
        higher = (each for each in reversed(later) if _toll(each) > toll and not bait(each))
        if found := next((each for each in higher if shared_words(headline, each) > least / 2), None):
            return found
    is_lone = len(headlines) == 2
    later = [each for each in later if shared_words(headline, each) >= least and not bait(each)]
    # Reports of the old state trickle in for a while, so the latest few decide, and not the very last.
    if any(_contradicts(each, headline) for each in later[-_LAST_WORD:]):
        opposed = [each for each in later if _contradicts(each, headline)]
        facts = [each for each in opposed if not is_prospect(each)] or opposed
    elif not (is_prospect(headline) and (facts := [each for each in later if not is_prospect(each)])):
        return headline
    elif is_lone and not negations(headline) and 2 * shared_words(headline, facts[0]) <= len(_roots(facts[0])):
        return headline  # a story's only sequel shows nothing if it is mostly on something else
    most = max(shared_words(headline, each) for each in facts)
    nearest = [each for each in reversed(facts) if shared_words(headline, each) >= most - 1]
    return nearest[best_first(nearest)[0]]


def _contradicts(later: str, headline: str) -> bool:
    """One denies what the other asserts; or the later tells of a failure, or of success after one."""
    if (_denied(later) - _denied(headline)) & _roots(headline) or (_denied(headline) - _denied(later)) & _roots(later):
        return True
    if _REVERSAL.search(headline):
        return bool(_SUCCESS.search(later) and not _REVERSAL.search(later))
    # What is called off may be something else, unless the headline counted on it or has much the same words.
    is_close = shared_words(later, headline) >= _MIN_SHARE_REVERSED * len(_roots(headline))
    at_stake = is_close or is_prospect(headline) or _SUCCESS.search(headline)
    return bool(at_stake and _REVERSAL.search(later)) and not negations(later)


def _denied(headline: str) -> set[str]:
    """The roots that come just after a negation."""
    following = (headline[each.end() :].split() for each in _NEGATION.finditer(headline)) if negations(headline) else ()
    return {root for words in following if words for root in _roots(_negated(words))}


def _negated(words: Sequence[str]) -> str:
    return words[0][:2] if IDEOGRAPHS.match(words[0]) else next((each for each in words[:2] if _roots(each)), "")


@lru_cache(20_000)
def _roots(headline: str) -> frozenset[str]:
    words = {each.word.lower() or each.tokens for each in lookup_of(headline).phrases} - language(DEFAULT).stop_words
    return frozenset(word[:_ROOT] for word in words if len(word) >= _ROOT or " " in word)


def _toll(headline: str) -> int:
    """The figure nearest to a word for the dead, or 0."""
    word = _TOLL.search(headline)
    figures = [(abs(each.start() - word.start()), each[0]) for each in _FIGURE.finditer(headline)] if word else []
    return int(min(figures)[1].replace(",", "")) if figures else 0


def _correction(headline: str, headlines: Sequence[str]) -> str:
    """A correction says so and has much the same words, or comes later and differs by a negation."""
    own, negated = _claim(headline), negations(headline)
    for other in filter(is_correction, reversed(headlines)):
        if len(own & (theirs := _claim(other))) >= max(1, _MIN_SHARE_CORRECTED * min(len(own), len(theirs))):
            return other
    is_later = False
    for other in (each for each in headlines if headline[:_SAME_START] in each):
        if negations(other) == negated:
            is_later = is_later or headline in other
        elif len(own & (theirs := _claim(other))) > _MOST_REWORDED >= len(own ^ theirs):
            return other if is_later else headline
    return headline


def _claim(headline: str) -> set[str]:
    return set(lookup_of(_NEGATION.sub("", _CORRECTION.sub(" ", headline))).terms)


def best_first(headlines: Sequence[str]) -> list[int]:
    """The positions of the first hundred, starting with the plain one that has most in common with the others."""
    terms = [lookup_of(each).terms for each in headlines[:_COMPARED]]
    uses = Counter(term for own in terms for term in own)

    def merit(at: int) -> float:
        shared = sum(uses[term] - 1 for term in terms[at]) / (1 + len(terms[at])) ** 0.5
        return float((1 + shared) * 0.5 ** bait(headlines[at]))

    return sorted(range(len(terms)), key=merit, reverse=True)
