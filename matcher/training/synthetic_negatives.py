"""Synthetic negatives: an article's wording with other names and numbers in it, as a template would give."""

import random
import re
from collections.abc import Sequence
from dataclasses import replace

from matcher.article import Article
from matcher.text import marks as m
from matcher.text.profile import spanned_text
from matcher.text.profiler import Profiler
from matcher.tfidf.document import LEAD_WEIGHT, Vectoriser

_MIN_CHANGED_WEIGHT = 0.15  # with less, the negative would still be about the same subject
_NAMED = m.NAME | m.TOPICAL


class NegativeMaker:
    def __init__(
        self, articles: Sequence[Article], profiler: Profiler, vectoriser: Vectoriser, rng: random.Random
    ) -> None:
        self._profiler, self._vectoriser, self._rng = profiler, vectoriser, rng
        self._names: dict[int, list[str]] = {0: [], m.PLACE: []}
        for article in rng.sample(list(articles), min(len(articles), 500)):
            profile, text = profiler(article), spanned_text(article.title, article.text)
            for term, (start, end) in zip(profile.keywords, profile.keyword_spans, strict=True):
                if profile.marks[term] & m.NAME:
                    self._names[profile.marks[term] & m.PLACE].append(text[start:end])

    def __call__(self, article: Article) -> Article | None:
        """None for an article whose subject does not lie in its names."""
        document = self._vectoriser(self._profiler(article), None)
        names = [term for term, mark in enumerate(document.marks.tolist()) if mark & _NAMED == _NAMED]
        weight = document.stats[:, LEAD_WEIGHT] ** 2
        leading = [term for term in names if document.marks[term] & m.IN_HEADLINE]
        # An article that opens with a place is about that place, however common its name.
        opens_with_place = len(leading) and document.marks[document.tokens[0]] & m.PLACE
        if opens_with_place and self._rng.random() < 0.5:
            changed = [term for term in names if document.marks[term] & m.PLACE]
        else:
            changed = [term for term in names if term in leading or self._rng.random() < 0.7]
        if not (leading and self._names[0] and (opens_with_place or weight[changed].sum() >= _MIN_CHANGED_WEIGHT)):
            return None
        stand_ins = {
            term: self._rng.choice(self._names[document.marks[term] & m.PLACE] or self._names[0]) for term in changed
        }

        text, pieces, done = spanned_text(article.title.replace("\n", " "), article.text), [], 0
        spans = self._profiler.token_spans(article).tolist()
        for term, (start, end) in zip(document.profile.tokens.tolist(), spans, strict=True):
            if term in stand_ins:
                pieces += [text[done:start], stand_ins[term].upper() if text[start:end].isupper() else stand_ins[term]]
                done = end
        title, _, body = re.sub(r"\d[\d,.]*\d|\d", self._other_number, "".join([*pieces, text[done:]])).partition("\n")
        return replace(article, id=f"negative of {article.id}", title=title, text=body)

    def _other_number(self, number: re.Match[str]) -> str:
        """Years and days of the month often stay, as they do between two items of one day."""
        if re.fullmatch(r"(19|20)\d\d|[12]?\d", number[0]) and self._rng.random() < 0.6:
            return number[0]
        return re.sub(r"\d", lambda _: self._rng.choice("123456789"), number[0])
