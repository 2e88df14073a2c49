"""Makes a long, dense stream out of the feeds."""

import random
import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np
import rjieba

from benchmarks.corpora import feed_articles
from matcher.article import DAY, Article

START = 1_735_689_600  # 2025-01-01
PER_DAY = 50_000
REPOST_SHARE = 0.2
_COMMON = 300  # words of each language, which stay as they are
_BAND = 400


def _pieces(article: Article) -> list[tuple[str, str]]:
    """Each with its kind; a word is only ever swapped for one of its kind."""
    text = f"{article.title}\0{article.text}"
    if article.language == "zh":
        return [(word, f"zh {tag}" if word.isalnum() and len(word) > 1 else "") for word, tag in rjieba.tag(text)]
    words = re.findall(r"\w+|\W+", text)
    return [(each, f"en {each.isdigit()} {each.istitle()} {each.isupper()}" * each.isalnum()) for each in words]


def _originals(rng: random.Random) -> Iterator[tuple[str, str, str]]:
    """The feeds over and over, the languages interleaved. In each pass all but the commonest words change places
    with others of their kind and about their frequency, so that its events are as coherent as real ones, and new."""
    articles = feed_articles()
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
            if ranks[kind[:2]] > _COMMON:
                kinds[kind].append(at)
    bands = [own[start : start + _BAND] for own in kinds.values() for start in range(0, len(own), _BAND)]
    while True:
        for language, text in texts:
            title, _, body = "".join(words[text]).partition("\0")
            yield language, title, body
        for band in bands:
            words[band] = words[rng.sample(band, len(band))]


def stream() -> Iterator[dict[str, Any]]:
    """Endless. A repost copies one of the last 5,000 originals, from another source and with a line added."""
    rng = random.Random(0)
    originals, recent = _originals(rng), deque[tuple[str, str, str]](maxlen=5000)
    for at in count():
        source = f"outlet {rng.randrange(500)}"
        if recent and rng.random() < REPOST_SHARE:
            language, title, text = rng.choice(recent)
            text += "\n（完）" if language == "zh" else "\nAdvertisement"
        else:
            recent.append(next(originals))
            language, title, text = recent[-1]
        yield {"id": at, "title": title, "text": text, "source": source, "published_at": START + at * DAY // PER_DAY}
