"""What a headline's wording says of it: whether it states a fact, and whether it reports a milestone."""

import re
from collections import Counter
from collections.abc import Sequence

from matcher.lang import any_wording, declared, language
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


def without_outlet(headline: str, code: str) -> str:
    """The headline without the outlet or section that a site put before or after it."""
    start, end = headline_span(headline, "", language(code).labels())
    return headline[start:end].strip() or headline


def bait(headline: str) -> int:
    """0 for a plain statement."""
    return sum(bool(pattern.search(headline)) for pattern in _NOT_A_FACT)


def is_milestone(headline: str) -> bool:
    return bool(_MILESTONE.search(headline))


def best_first(headlines: Sequence[str]) -> list[int]:
    """The positions of the first hundred, starting with the plain one that has most in common with the others."""
    terms = [lookup_of(each).terms for each in headlines[:_COMPARED]]
    uses = Counter(term for own in terms for term in own)

    def merit(at: int) -> float:
        shared = sum(uses[term] - 1 for term in terms[at]) / (1 + len(terms[at])) ** 0.5
        return float((1 + shared) * 0.5 ** bait(headlines[at]))

    return sorted(range(len(terms)), key=merit, reverse=True)
