"""Streams from a real feed that is labelled in whole or in part. Only these hold different stories on one theme."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from matcher.article import DAY
from matcher.text import marks as m
from matcher.training.labels import Corpus, Labelled
from matcher.training.streams import Stream, StreamMaker

_GAP_DAYS = 3
_MOST_LABELLED = 12_000
_THINNED = (0.5, 0.15)
_SEARCHES, _FOUND = 20, range(4, 40)


def slices(corpus: Corpus) -> list[Corpus]:
    """The stretches of a feed between its gaps, the latest few. Labels say nothing across them."""
    items = sorted(corpus.articles, key=lambda item: item.article.published_at or 0)
    times = [item.article.published_at or 0 for item in items]
    cuts = [at for at, (before, after) in enumerate(pairwise(times), 1) if after - before > _GAP_DAYS * DAY]
    kept: list[Corpus] = []
    labelled = 0
    for start, end in reversed(list(pairwise([0, *cuts, len(items)]))):
        labelled += sum(item.is_labelled for item in items[start:end])
        if labelled > _MOST_LABELLED and len(kept) > 1:
            break
        kept.insert(0, corpus._replace(articles=items[start:end], pairs=[]))
    return kept


def dense_streams(maker: StreamMaker, corpus: Corpus, rng: random.Random) -> Iterator[Stream]:
    """One slice as it is; as a reader of fewer outlets would get it; and as searches for one name would."""

    def stream(view: str, items: Sequence[Labelled]) -> Stream:
        return maker.stream(corpus, view, [(item, item.article) for item in items])

    whole = maker.plain(corpus)
    yield whole
    labelled = [item for item in whole.truth if item.is_labelled]
    if len(labelled) < len(whole.truth):
        yield stream("thinned", labelled)
    for share in _THINNED:
        yield stream("thinned", [item for item in labelled if rng.random() < share])
    users = defaultdict(list)
    for item, entry in zip(whole.truth, whole.entries, strict=True):
        if item.is_labelled:
            opening = set(entry.profile.tokens[:30].tolist())
            for term in sorted(term for term in opening if entry.profile.marks[term] & m.NAME):
                users[int(entry.profile.terms[term])].append(item)
    found = [items for items in users.values() if len(items) in _FOUND]
    for items in rng.choices(found, list(map(len, found)), k=_SEARCHES) if found else ():
        yield stream("search", items)
