"""Pieces of an article, as a reader is shown them."""

import html
import re

from matcher.text.profile import Profile, spanned_text

MAX_HEADLINE_CHARS = 200
_ENTITY = re.compile(r"&#?\w{2,8};")
_TAG = re.compile(r"</?[a-z][a-z0-9]*(?:\s[^<>]*=[^<>]*)?\s?/?>")


def tidy(piece: str) -> str:
    """A piece of a body on one line, without its markup."""
    return " ".join(html.unescape(_TAG.sub("", piece)).split())


def headline_of(title: str, text: str, profile: Profile) -> str:
    """The title, or else the first sentence."""
    headline = " ".join(_ENTITY.sub(lambda found: html.unescape(found[0]), title[: 8 * MAX_HEADLINE_CHARS]).split())
    if not headline:
        start, end = profile.sentence_spans[1] if len(profile.sentence_spans) > 1 else (0, 4 * MAX_HEADLINE_CHARS)
        headline = tidy(spanned_text(title, text)[start:end])
    return headline if len(headline) <= MAX_HEADLINE_CHARS else headline[: MAX_HEADLINE_CHARS - 1] + "…"


def keywords_of(title: str, text: str, profile: Profile) -> dict[int, str]:
    """Each keyword's hash and its first spelling in the article, best first."""
    spanned, hashes = spanned_text(title, text), profile.terms[profile.keywords].tolist()
    return {term: tidy(spanned[start:end]) for term, (start, end) in zip(hashes, profile.keyword_spans, strict=True)}


def shared_keywords(a: tuple[str, str, Profile], b: tuple[str, str, Profile], limit: int = 8) -> list[str]:
    """Keywords of either article that the other uses too; first those that rank high in both."""
    of_a, of_b = keywords_of(*a), keywords_of(*b)
    shared = set(a[2].terms.tolist()) & set(b[2].terms.tolist())
    merit = dict.fromkeys([term for term in (*of_a, *of_b) if term in shared], 0.0)
    for keywords in (of_a, of_b):
        for position, term in enumerate(keywords):
            if term in merit:
                merit[term] += 1 / (position + 3)
    spelled = of_b | of_a
    return [spelled[term] for term in sorted(merit, key=lambda term: -merit[term])[:limit]]
