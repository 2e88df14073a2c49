"""Cuts one language's window into parts that fit in memory. No two share a story, so their plans cannot conflict."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.clustering.features import HOPELESS_EDGE
from matcher.clustering.partition import partition
from matcher.retrieval.indexes import UNDATED_REACH
from matcher.text.recent import WINDOW
from storage import window as stored
from storage.articles import PlacedArticle
from storage.database import Connection
from storage.window import Window

MOST_IN_A_PART = 150_000  # of the window's articles
MOST_TO_PARTITION = 5_000_000  # articles whose stories are in one graph; a larger window is first cut by story id
_SAMPLE = 4 * WINDOW  # originals
_EDGES_OF_AN_ARTICLE = 3
_READ_AT_ONCE = 2000


class Part(NamedTuple):
    articles: list[PlacedArticle]  # of the window
    stories: set[int] | None = None  # the only ones that it may read and change; None if it is the only part
    sample: Sequence[int] = ()  # keys of originals from all the parts, evenly spread
    sliced: bool = False  # its one story is too large for a part
    fixed: bool = False  # an earlier slice has the story's plan, so this one only renews profiles and scores

    def owns(self, story: int) -> bool:
        return self.stories is None or story in self.stories


def parts(connection: Connection, language: str, window: Window, report: Callable[[str], None]) -> Iterator[Part]:
    pages = partial(stored.placed_in, connection, language, window, UNDATED_REACH, MOST_IN_A_PART)
    if stored.story_after(connection, language, window, UNDATED_REACH, 0, MOST_IN_A_PART) is None:
        yield from map(Part, pages())
        return
    first: int | None = 0
    while first is not None:
        last = stored.story_after(connection, language, window, UNDATED_REACH, first, MOST_TO_PARTITION)
        ids = range(first, 2**62 if last is None else last + 1)
        groups, sample = _connected(connection, pages(ids), ids, lambda done: report(f"{language}: {done}"))
        for stories, size in groups:
            owned = set(stories.tolist())
            for number, page in enumerate(pages(owned)):
                yield Part(page, set() if number else owned, sample, sliced=size > MOST_IN_A_PART, fixed=number > 0)
        first = None if last is None else ids.stop


def _connected(
    connection: Connection, pages: Iterator[list[PlacedArticle]], ids: range, report: Callable[[str], None]
) -> tuple[list[tuple[Array, int]], list[int]]:
    """Each part's stories and size, and the sample. Stories outside the window go where edges to them start."""
    counts, edges, read = [np.empty((0, 2), np.int64)], [np.empty((0, 3))], 0
    originals = [np.empty(0, np.int64)]
    for page in pages:
        originals.append(np.array([each.key for each in page if each.clustered], np.int64))
        report(f"read the edges of {read:,} articles, to cut the window into parts")
        read += len(page)
        counts.append(np.array(list(Counter(each.story for each in page).items())))
        for start in range(0, len(page), _READ_AT_ONCE):
            edges.append(_strongest_edges(connection, page[start : start + _READ_AT_ONCE], ids))
    counted, found = np.vstack(counts), np.vstack(edges)
    ends = found[np.argsort(-found[:, 2], kind="stable"), :2].astype(np.int64)
    del counts, edges, found
    stories = np.union1d(counted[:, 0], ends)
    sizes = np.bincount(stories.searchsorted(counted[:, 0]), counted[:, 1], len(stories)).astype(np.int64)
    groups = partition(sizes, stories.searchsorted(ends), MOST_IN_A_PART)
    keys = np.concatenate(originals)
    return [(stories[group], int(sizes[group].sum())) for group in groups], keys[:: 1 + len(keys) // _SAMPLE].tolist()


def _strongest_edges(connection: Connection, articles: list[PlacedArticle], ids: range) -> Array:
    """Rows of an article's story, another story, and the log-odds that they are one."""
    own = {each.key: each.story for each in articles if each.clustered}
    hopeful = {
        key: [(odds, edge.other) for edge in row.edges if (odds := max(edge.event, edge.story)) > HOPELESS_EDGE]
        for key, row in stored.stored_scores(connection, sorted(own))
    }
    story_of = own | stored.stories_of(connection, {key for row in hopeful.values() for _, key in row} - own.keys())
    rows = []
    for key, row in sorted(hopeful.items()):
        best = {story_of[other]: odds for odds, other in sorted(row) if story_of.get(other, -1) in ids}
        best.pop(own[key], None)
        rows += [(own[key], story, best[story]) for story in nlargest(_EDGES_OF_AN_ARTICLE, best, best.__getitem__)]
    return np.array(rows, np.float64).reshape(-1, 3)
