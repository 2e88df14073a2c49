"""Reads one part of a language's window from a snapshot of the database, and scores its edges."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from matcher.arrays import Array
from matcher.article import DAY
from matcher.clustering.agglomerative import AgglomerativeClustering
from matcher.clustering.cluster import Edge
from matcher.clustering.members import Edges, Members, ScorePairs, distinct_pairs, pair_codes
from matcher.clustering.neighbours import neighbours
from matcher.retrieval.indexes import UNDATED_REACH
from matcher.text.document import Document, take_snapshot
from matcher.text.document_cache import DocumentCache
from matcher.text.snapshot import Snapshot, snapshot_is_due
from storage import window as stored
from storage.archive import StoredArchive, arrivals, current_snapshot
from storage.articles import PlacedArticle
from storage.clusters import pack_edges
from storage.database import Connection
from storage.window import Window
from streams.models import Models
from streams.recluster.parts import Part

MOST_OLDER = 50_000  # articles of one part
MOST_HELD = 250_000  # articles of one part, with the older ones and the context
_VECTORISED_AT_ONCE = 2000
_SCORED_AT_ONCE = 8192
_GONE = 2**62  # as an arrival: later than any score
_COLUMNS = len(Edge._fields) - 1


def _in_time(article: PlacedArticle) -> tuple[bool, int, int]:
    return article.time is None, article.time or 0, article.key


def older_articles(connection: Connection, language: str, part: Part) -> tuple[list[PlacedArticle], set[int]]:
    """The older articles of the week's stories and of their neighbours, and the keys to remember the choice by.

    A run changes which stories are active, so another run would choose others, and cluster them otherwise. The choice
    therefore stands until an article arrives or the week moves on, which its first article shows. A week in
    several parts is cut anew by each run, so there no choice is remembered.
    """
    week = part.articles
    if part.sliced or not (originals := [each for each in week if each.clustered]):
        return [], set()
    if part.stories is not None:
        return list(stored.placed(connection, language, _of_whole_stories(connection, language, part))), set()
    first = min(originals, key=_in_time).key
    keys = stored.remembered(connection, language)
    if first not in keys:
        keys = {first, *_of_whole_stories(connection, language, part)}
    older = stored.placed(connection, language, keys - {each.key for each in week})
    return list(older), keys


def _of_whole_stories(connection: Connection, language: str, part: Part) -> set[int]:
    week = part.articles
    recent = Counter(each.story for each in week)
    sizes = stored.cluster_sizes(connection, "story", recent)
    active, room = _that_fit({story: size - recent[story] for story, size in sizes.items()}, MOST_OLDER)
    inside = {each.key for each in [*week, *stored.of_stories(connection, active)] if each.clustered}
    edges = {edge.other for _, row in stored.stored_scores(connection, sorted(inside)) for edge in row.edges}
    others = {each.story for each in stored.placed(connection, language, edges - inside) if part.owns(each.story)}
    others -= recent.keys()
    neighbouring, _ = _that_fit(stored.cluster_sizes(connection, "story", others), room)
    inside.update(each.key for each in stored.of_stories(connection, neighbouring) if each.clustered)
    return inside - {each.key for each in week}


def _that_fit(sizes: Mapping[int, int], room: int) -> tuple[list[int], int]:
    """The largest first, since they are the front page; and the room that is left."""
    chosen = []
    for story, size in sorted(sizes.items(), key=lambda pair: (-pair[1], pair[0])):
        if 0 < size <= room:
            chosen.append(story)
            room -= size
    return chosen, room


@dataclass(slots=True)
class Refreshed:
    """What was worked out while loading, and the database lacks."""

    profiles: dict[int, tuple[PlacedArticle, bytes]]
    snapshot: Snapshot | None
    scores: dict[int, bytes]  # packed edges
    last_arrival: int  # that the run has seen
    to_remember: set[int]  # see `older_articles`


class LoadedWindow:
    """Holds a part's originals and, as context, those around it and those that they were compared with."""

    def __init__(
        self,
        connection: Connection,
        models: Models,
        language: str,
        window: Window,
        part: Part,
        report: Callable[[str], None],
        *,
        whole_stories: bool,
    ) -> None:
        self._connection, self._models, self.language, self._report = connection, models, language, report
        self._last_arrival = arrivals(connection, language) - 1
        self.part, inside = part, part.articles
        older, self._to_remember = older_articles(connection, language, part) if whole_stories else ([], set())
        self.older = {each.key for each in older if each.clustered}
        self.inside = {each.key for each in inside if each.clustered} | self.older
        self._known, self._usable, self._rewritten = self._stored_edges()
        own = [*inside, *(each for each in older if each.clustered)]
        self._all, self._unread = self._with_context(own, window) if self.inside else ([], {})
        originals = (each for each in self._all if each.original is None)
        self.placed = sorted(originals, key=_in_time)
        self.position = {each.key: at for at, each in enumerate(self.placed)}
        self.scored = self.reused = 0

    def _with_context(self, own: list[PlacedArticle], window: Window) -> tuple[list[PlacedArticle], dict[int, int]]:
        """Also returns the arrivals of the originals that stored edges lead to, but that are not to be read."""
        held, unread = {each.key: each for each in own}, {}
        others = sorted(set(np.unique(self._known[0][:, 1]).tolist()) - held.keys(), reverse=True)
        for each in stored.placed(self._connection, self.language, others):
            if self.part.owns(each.story) and len(held) < MOST_HELD:
                held[each.key] = each
            elif each.clustered:
                unread[each.key] = each.arrival
        if window != Window():
            wider = window.widened(self._models.settings.event_window_days * DAY)
            pages = stored.placed_in(
                self._connection, self.language, wider, UNDATED_REACH, MOST_HELD, self.part.stories
            )
            around = [each for each in next(pages, []) if each.key not in held]
            held.update((each.key, each) for each in around[: max(0, MOST_HELD - len(held))])
        return list(held.values()), unread

    def measure(self, earlier_snapshot: Snapshot | None) -> tuple[AgglomerativeClustering, Refreshed]:
        """`earlier_snapshot` is the one that another part of this run took, if any did."""
        profiles = self._reprofile(self._all)
        unsaved = {key: data for key, (_, data) in profiles.items()}
        archive = StoredArchive(self._connection, self.language, self._models.profiler, unsaved)
        version, snapshot = current_snapshot(self._connection, self.language)
        renewed = None
        if earlier_snapshot:
            snapshot = earlier_snapshot
        elif (profiles and snapshot) or snapshot_is_due(version, self._last_arrival + 1):
            snapshot = renewed = self._new_snapshot(unsaved)
        documents = DocumentCache(self._models.vectoriser(self.language, snapshot))
        sampled = sorted(stored.placed(self._connection, self.language, self.part.sample), key=_in_time)
        sample = Members.of(self._vectorised(archive, documents, sampled)) if sampled else None
        members = Members.of(self._vectorised(archive, documents, self.placed))
        near = neighbours(
            members,
            sorted(self.position[key] for key in self.inside),
            self._models.settings.clustering,
            progress=lambda done: self._report(
                f"{self.language}: found neighbours for {done:,} of {len(self.inside):,}"
            ),
        )
        earlier, earlier_scores, valid, distant = self._earlier_edges()
        outward = np.array([each.key not in self.inside for each in self.placed])[earlier[:, 1]]
        wanted = np.vstack([near, earlier[outward]])
        score = partial(self._score, archive, documents)
        edges = self._edges(distinct_pairs(wanted), earlier[valid], earlier_scores[valid], score)
        used = self._revised(edges, members.lengths)
        clustering = AgglomerativeClustering(
            members,
            Edges(edges.pairs, used.copy()),
            score,
            documents.vectoriser.lexicon,
            self._models.settings.clustering,
            sample,
        )
        self._rewritten.update(key for key, (each, _) in profiles.items() if each.original is not None)
        rows = {
            key: pack_edges([*own, *distant(key)])
            for key, own in self._rows(wanted, edges, earlier[valid], earlier_scores[valid])
        }
        return clustering, Refreshed(profiles, renewed, rows, self._last_arrival, self._to_remember)

    def _new_snapshot(self, unsaved: dict[int, bytes]) -> Snapshot:
        sample = partial(StoredArchive, self._connection, self.language, self._models.profiler)
        if self.part.stories is not None:  # most of the sample is in other parts, which have yet to be profiled again
            keys = {entry.key for entry in sample().snapshot_sample()} - unsaved.keys()
            others = self._reprofile(stored.placed(self._connection, self.language, keys))
            unsaved = unsaved | {key: data for key, (_, data) in others.items()}
        return take_snapshot(entry.profile for entry in sample(unsaved).snapshot_sample())

    def _stored_edges(self) -> tuple[tuple[Array, Array], Array, set[int]]:
        """Pairs of keys with their scores; up to which arrival each score holds; and the rows of another model."""
        pairs, scores, holds, outdated = [np.empty((0, 2), np.int64)], [np.empty((0, _COLUMNS), np.float32)], [], set()
        for key, row in stored.stored_scores(self._connection, sorted(self.inside)):
            if row.model != self._models.model_id:
                outdated.add(key)
            if row.edges:
                pairs.append(np.array([(key, edge.other) for edge in row.edges]))
                scores.append(np.array([edge[1:] for edge in row.edges], np.float32))
                holds += [-1 if key in outdated else row.arrival] * len(row.edges)
        return (np.vstack(pairs), np.vstack(scores)), np.array(holds, np.int64), outdated

    def _earlier_edges(self) -> tuple[Array, Array, Array, Callable[[int], list[Edge]]]:
        """The stored edges by position, their scores, and which of those can be used again.

        The function gives an article's valid edges to those that were not read. They stay in its row, since the next
        run cuts its parts by them.
        """
        keys, scores = self._known
        pairs = np.array([self.position.get(key, -1) for key in keys.ravel().tolist()], np.int64).reshape(-1, 2)
        present = pairs[:, 1] >= 0
        changed = np.array([each.arrival for each in self.placed])[pairs]
        changed[~present, 1] = [self._unread.get(key, _GONE) for key in keys[~present, 1].tolist()]
        valid = changed.max(1) <= self._usable
        self._rewritten.update(keys[~valid, 0].tolist())
        rows_of = defaultdict(list)
        for row in np.flatnonzero(valid & ~present).tolist():
            rows_of[int(keys[row, 0])].append(row)

        def distant(key: int) -> list[Edge]:
            return [Edge(int(keys[row, 1]), *scores[row].tolist()) for row in rows_of.get(key, ())]

        return pairs[present], scores[present], valid[present], distant

    def _reprofile(self, articles: Iterable[PlacedArticle]) -> dict[int, tuple[PlacedArticle, bytes]]:
        stale = {each.key: each for each in articles if each.model != self._models.model_id and not each.pruned}
        profiles = {}
        for key, article in stored.texts(self._connection, self.language, sorted(stale)):
            profiles[key] = stale[key], self._models.profiler(article).to_bytes()
            self._report(f"{self.language}: profiled {len(profiles):,} of {len(stale):,} articles for the new model")
        return profiles

    def _vectorised(
        self, archive: StoredArchive, documents: DocumentCache, placed: list[PlacedArticle]
    ) -> Iterator[Document]:
        for start in range(0, len(placed), _VECTORISED_AT_ONCE):
            self._report(f"{self.language}: read {start:,} of {len(placed):,} articles")
            keys = [each.key for each in placed[start : start + _VECTORISED_AT_ONCE]]
            documents.fetch(archive, keys)
            yield from map(documents.__getitem__, keys)
            documents.trim()

    def _edges(self, pairs: Array, known: Array, known_scores: Array, score: ScorePairs) -> Edges:
        scores = np.full((len(pairs), _COLUMNS), np.nan, np.float32)
        rows, found = _find(pairs, known)
        for kept in (found, found & ~np.isnan(known_scores[:, -1])):  # of a pair's two rows, one may have more
            scores[rows[kept]] = known_scores[kept]
        missing = np.flatnonzero(np.isnan(scores[:, 0]))
        scores[missing, :3] = score(pairs[missing])
        self.reused = len(pairs) - len(missing)
        return Edges(pairs, scores)

    def _revised(self, edges: Edges, lengths: Array) -> Array:
        """The scores to cluster by, once the scorer has seen all of the window's edges together."""
        keys = np.array([each.key for each in self.placed])[edges.pairs]
        used, changed = self._models.scorer.revise(
            self.language,
            partial(stored.texts_by_key, self._connection, self.language, {}),
            keys,
            lengths[edges.pairs],
            edges.scores,
            batches=-(-len(self.inside) // self._models.settings.batch_size),
            report=lambda message: self._report(f"{self.language}: {message}"),
        )
        self._rewritten.update(keys[changed].ravel().tolist())
        return used

    def _score(self, archive: StoredArchive, documents: DocumentCache, pairs: Array) -> Array:
        keys, scores = np.array([each.key for each in self.placed])[pairs], np.empty((len(pairs), 3), np.float32)
        for start in range(0, len(pairs), _SCORED_AT_ONCE):
            self._report(f"{self.language}: scored {start:,} of {len(pairs):,} new pairs")
            chunk = slice(start, start + _SCORED_AT_ONCE)
            documents.fetch(archive, keys[chunk].ravel().tolist())
            scores[chunk] = self._models.scorer([(documents[a], documents[b]) for a, b in keys[chunk].tolist()])
            documents.trim()
        self.scored += len(pairs)
        return scores

    def _rows(self, wanted: Array, edges: Edges, kept: Array, kept_scores: Array) -> Iterator[tuple[int, list[Edge]]]:
        """For each article whose stored row lacks an edge or holds a stale one: all of its edges, if any are left."""
        pairs = np.vstack([kept, wanted])
        scores = np.vstack([kept_scores, np.empty((len(wanted), _COLUMNS), np.float32)])
        places, found_in_edges = _find(edges.pairs, pairs)
        scores[found_in_edges] = edges.scores[places[found_in_edges]]
        _, firsts = np.unique(pairs[:, 0] << 32 | pairs[:, 1], return_index=True)
        for rows in np.split(firsts, np.flatnonzero(np.diff(pairs[firsts, 0])) + 1) if len(firsts) else ():
            key = self.placed[pairs[rows[0], 0]].key
            if key in self._rewritten or rows.max() >= len(kept):
                own = zip(pairs[rows, 1].tolist(), scores[rows].tolist(), strict=True)
                yield key, [Edge(self.placed[other].key, *values) for other, values in own]
        for key in sorted(self._rewritten - {self.placed[at].key for at in np.unique(pairs[:, 0]).tolist()}):
            yield key, []


def _find(pairs: Array, wanted: Array) -> tuple[Array, Array]:
    """The row of `pairs`, which are distinct and sorted, for each wanted pair; and whether it is there."""
    codes, sought = np.append(pair_codes(pairs), 2**62), pair_codes(wanted)
    rows = np.searchsorted(codes, sought)
    return rows, codes[rows] == sought
