"""Makes a long, dense stream out of the feeds."""

import json
import random
import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count, islice
from pathlib import Path
from typing import Any

import numpy as np
import rjieba

from benchmarks.corpora import feed_articles, load
from matcher.article import DAY, Article

START = 1_735_689_600  # 2025-01-01
PER_DAY = 50_000
REPOST_SHARE = 0.2
COMMON = 300  # words of each language, which stay as they are
BAND = 400  # a word changes places with one of so many of like frequency
_PLANTED = ("zh-events", "zh-timelines", "en-roundups", "en-leads")
_EVENTS_PLANTED = 250  # of each corpus


def _pieces(article: Article) -> list[tuple[str, str]]:
    """Each with its kind; a word is only ever swapped for one of its kind."""
    text = f"{article.title}\0{article.text}"
    if article.language == "zh":
        return [(word, f"zh {tag}" if word.isalnum() and len(word) > 1 else "") for word, tag in rjieba.tag(text)]
    words = re.findall(r"\w+|\W+", text)
    return [(each, f"en {each.isdigit()} {each.istitle()} {each.isupper()}" * each.isalnum()) for each in words]


def _originals(rng: random.Random, only: str) -> Iterator[tuple[str, str, str]]:
    """The feeds over and over, the languages interleaved. In each pass all but the commonest words change places
    with others of their kind and about their frequency, so that its events are as coherent as real ones, and new."""
    articles = feed_articles(only)
    by_language = {language: [each for each in articles if each.language == language] for language in ("zh", "en")}
    placed = [(at / len(own), each) for own in by_language.values() for at, each in enumerate(own)]
    number: dict[tuple[str, str], int] = {}
    texts = [
        (each.language, np.array([number.setdefault(piece, len(number)) for piece in _pieces(each)]))
        for _, each in sorted(placed, key=lambda pair: pair[0])
    ]
    pieces, words = list(number), np.array([word for word, _ in number], object)
    kinds, ranks = defaultdict(list), Counter[str]()
    for at in np.argsort(-np.bincount(np.concatenate([text for _, text in texts])), kind="stable").tolist():
        if kind := pieces[at][1]:
            ranks[kind[:2]] += 1
            if ranks[kind[:2]] > COMMON:
                kinds[kind].append(at)
    bands = [own[start : start + BAND] for own in kinds.values() for start in range(0, len(own), BAND)]
    while True:
        for language, text in texts:
            title, _, body = "".join(words[text]).partition("\0")
            yield language, title, body
        for band in bands:
            words[band] = words[rng.sample(band, len(band))]


def stream(only: str = "") -> Iterator[dict[str, Any]]:
    """Endless, and in one language or both.

    A repost copies one of the last 5,000 originals, from another source and with a line added.
    """
    rng = random.Random(0)
    originals, recent = _originals(rng, only), deque[tuple[str, str, str]](maxlen=5000)
    for at in count():
        source = f"outlet {rng.randrange(500)}"
        if recent and rng.random() < REPOST_SHARE:
            language, title, text = rng.choice(recent)
            text += "\n（完）" if language == "zh" else "\nAdvertisement"
        else:
            recent.append(next(originals))
            language, title, text = recent[-1]
        yield {"id": at, "title": title, "text": text, "source": source, "published_at": START + at * DAY // PER_DAY}


def write(path: Path, records: Iterable[dict[str, Any]]) -> Path:
    with path.open("w", encoding="utf-8") as out:
        out.writelines(f"{json.dumps(record, ensure_ascii=False)}\n" for record in records)
    return path


def planted_pairs() -> Iterator[tuple[Article, Article]]:
    """Two real articles of one labelled event: one to hide in the stream, and one to look for it with."""
    for name in _PLANTED:
        events = defaultdict(list)
        for item in load(name, "test").articles:
            events[item.event].append(replace(item.article, id=f"{name} {item.article.id}"))
        yield from islice(
            ((own[0], own[-1]) for label, own in events.items() if label and len(own) > 1), _EVENTS_PLANTED
        )
