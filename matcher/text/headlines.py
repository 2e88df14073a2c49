"""What a headline's wording says of it: whether it states a fact, reports a milestone or corrects another."""

import re
from collections import Counter
from collections.abc import Sequence

from matcher.lang import any_wording, declared, language
from matcher.lang.corrections import LABELS, NEGATING_PARTS, NEGATIONS
from matcher.text.outlets import headline_span
from matcher.text.search_terms import lookup_of

_COMPARED = 100
# Each is a sign of bait, comment or a running blog.
_NOT_A_FACT = [
    *map(re.compile, (r"[?？]", r"[!！]|…|\.\.\.", r"[!！?？].*[!！?？]")),
    *(re.compile(pattern, re.I) for each in declared() for pattern in each.wording.bait),
    any_wording(lambda wording: wording.live_blogs, re.I),
]
_MILESTONE = any_wording(lambda wording: wording.milestones, re.I)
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


def without_outlet(headline: str, code: str) -> str:
    """The headline without the outlet or section that a site put before or after it."""
    start, end = headline_span(headline, "", language(code).labels())
    return headline[start:end].strip() or headline


def bait(headline: str) -> int:
    """0 for a plain statement."""
    return sum(bool(pattern.search(headline)) for pattern in _NOT_A_FACT)


def is_milestone(headline: str) -> bool:
    return bool(_MILESTONE.search(headline))


def negations(text: str) -> int:
    """Counted without `_NEGATION`, which is much slower."""
    lower = text.lower()
    words = lower.replace(",", " ").rstrip(".!").split()
    return sum(map(_NEGATING_WORDS.__contains__, words)) + sum(map(lower.count, NEGATING_PARTS))


def is_correction(headline: str) -> bool:
    return bool(_CORRECTION.search(headline))


def corrected(headline: str, headlines: Sequence[str]) -> str:
    """The one of `headlines`, which are in order of time, that corrects this one; or else itself.

    A correction says so and has much the same words, or comes later and differs by a negation.
    """
    if len(headlines) < 2:
        return headline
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
