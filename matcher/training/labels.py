"""Labelled data, and what labels imply of a pair."""

import zlib
from typing import NamedTuple

from matcher.article import DAY, LEVELS, Article, Level

UNKNOWN = float("nan")
_VALIDATION_ONE_IN = 4
_LONGEST_EVENT_DAYS = 5
_OFTEN = 0.65

Target = tuple[float, float]  # same event, same story; see `relation`


class Labelled(NamedTuple):
    """With neither label, an article is taken to match no labelled one."""

    article: Article
    event: str | None = None
    story: str | None = None

    @property
    def is_labelled(self) -> bool:
        return self.event is not None or self.story is not None

    def label(self, level: Level) -> str | None:
        return self.event if level == "event" else self.story


class LabelledPair(NamedTuple):
    a: Article
    b: Article
    event: bool | None
    story: bool | None

    def label(self, level: Level) -> bool | None:
        return self.event if level == "event" else self.story


class Corpus(NamedTuple):
    """One file's content. Labels mean something within their corpus only."""

    name: str
    articles: list[Labelled]
    pairs: list[LabelledPair]
    dense: bool = False  # a real feed, in which an article without a label may match any other

    def levels(self) -> list[Level]:
        items: list[Labelled | LabelledPair] = [*self.articles, *self.pairs]
        return [level for level in LEVELS if any(item.label(level) is not None for item in items)]

    def split(self) -> tuple["Corpus", "Corpus"]:
        """A part to fit and a quarter to validate on. The cut follows the label, so it is alike in all corpora."""
        parts = Corpus(self.name, [], []), Corpus(self.name, [], [])
        for item in self.articles:
            parts[_is_held_out(item.story or item.event or item.article.id)].articles.append(item)
        for pair in self.pairs:
            parts[_is_held_out(pair.a.id)].pairs.append(pair)
        return parts


def _is_held_out(label: str) -> bool:
    return zlib.crc32(label.encode(errors="replace")) % _VALIDATION_ONE_IN == 0


def relation(a: Labelled, b: Labelled, unsure_days: float = 0, shown_undated: bool = False) -> Target:
    """Same event and same story, each a probability or UNKNOWN. What follows from the other level is left UNKNOWN.

    Within one story, two event labels at most `unsure_days` apart are not taken to be different events.
    Shown without dates, those of one day count as probably the same: leaving them out, and keeping the far-apart
    ones as negatives, would teach that a large event is never joined.
    Two unlabelled articles are different events if their true dates lie far apart. Shown with other dates, they
    are real examples of one subject with different happenings.
    """
    first, second = a.article.published_at, b.article.published_at
    days = None if first is None or second is None else abs(first - second) / DAY
    labelled = a.is_labelled, b.is_labelled
    if not any(labelled):
        return 0 if days is not None and days > _LONGEST_EVENT_DAYS else UNKNOWN, UNKNOWN
    if not all(labelled):
        return UNKNOWN, 0
    story = UNKNOWN if a.story is None or b.story is None else float(a.story == b.story)
    if story == 0 or a.event is None or b.event is None:
        return UNKNOWN, story
    if story == 1 and a.event != b.event and days is not None and days < unsure_days:
        return _OFTEN if shown_undated and days <= 1 else UNKNOWN, story
    return float(a.event == b.event), story
