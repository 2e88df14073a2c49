"""The review queue: the merges and splits that are most worth an editor's time."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection

import numpy as np

from matcher.article import DAY, LEVELS, Level
from matcher.clustering.expected_gain import Graph, Proposal, Ranked, ranked
from matcher.clustering.members import Edges, pair_codes
from matcher.errors import BadQueryError
from storage import corrections, events, lists, review, stories, window
from storage.database import Connection
from storage.export import summary
from storage.review import Doubt
from storage.titles import cluster_titles
from storage.views import ArticleSummary, Development, Results, moment

_ACTIVE_DAYS, _MOST_ARTICLES = 7, 30_000
_NUMBER = "[0-9]{1,18}"
# The level, the clusters, the revision of the corrections, and what leaves. Two clusters are merged, and one is split.
_ID = re.compile(rf"(event|story)-({_NUMBER}(?:\.{_NUMBER})?)-({_NUMBER})(?:-({_NUMBER}(?:\.{_NUMBER})*))?")


def doubt_id(proposal: Proposal, revision: int) -> str:
    clusters, leaving = (".".join(map(str, each)) for each in (proposal.clusters, proposal.leaving))
    return f"{proposal.level}-{clusters}-{revision}-{leaving}".removesuffix("-")


def parse_id(given: str) -> tuple[Proposal, int]:
    """What was proposed, and at which revision of the corrections."""
    if found := _ID.fullmatch(given):
        clusters, leaving = (tuple(map(int, found[at].split("."))) if found[at] else () for at in (2, 4))
        if len(set(clusters)) == len(clusters) == (1 if leaving else 2):
            return Proposal("event" if found[1] == "event" else "story", clusters, leaving), int(found[3])
    raise BadQueryError("{id!r} is not the id of a doubt in the review queue", id=given[:60])


def load_graph(connection: Connection) -> Graph:
    """The originals of the last week's stories, with their stored scores."""
    newest = window.newest_time(connection) or 0
    rows = review.latest_originals(connection, newest - _ACTIVE_DAYS * DAY, _MOST_ARTICLES)
    keys, event_ids, story_ids = np.array([row[:3] for row in rows], np.int64).reshape(-1, 3).T
    ages = np.array([0 if row.published_at is None else max(newest - row.published_at, 0) / DAY for row in rows])
    scored = [(key, *edge[:4]) for key, own in window.stored_scores(connection, keys.tolist()) for edge in own.edges]
    table = np.array(scored, float).reshape(-1, 5)
    table = table[np.isin(table[:, 1], keys)]
    pairs = np.searchsorted(keys, table[:, :2])
    once = np.unique(pair_codes(pairs), return_index=True)[1]
    return Graph(keys, event_ids, story_ids, ages, Edges(pairs[once], table[once, 2:]))


def doubts(connection: Connection, limit: int, cursor: str | None, skip: Collection[str]) -> Results[Doubt]:
    """A cluster is in one doubt at a time, since an answer changes what else is worth asking about it."""
    skipped = {(each.level, each.clusters) for each, _ in map(parse_id, skip)}
    start = max(lists.decode(cursor, "review", 1)[0], 0) if cursor else 0
    revision, graph = corrections.revision(connection), load_graph(connection)
    story_of = dict(zip(graph.events.tolist(), graph.stories.tolist(), strict=True))
    is_settled, found = _settled(connection, story_of), []
    taken: set[tuple[Level, int]] = set()
    for each in ranked(graph):
        level, ids, _ = each.proposal
        touched = {(level, cluster) for cluster in ids}
        if level == "event" and story_of[ids[0]] != story_of[ids[-1]]:
            touched.add(("story", story_of[ids[-1]]))  # the merge may empty that story
        if taken.isdisjoint(touched) and (level, ids) not in skipped and not is_settled(each.proposal):
            taken |= touched
            found.append(each)
    shown = [_doubt(connection, each, revision, story_of) for each in found[start : start + limit]]
    return Results(shown, f"review_{start + limit}" if start + limit < len(found) else None, len(found))


def _settled(connection: Connection, story_of: dict[int, int]) -> Callable[[Proposal], bool]:
    """Whether a correction in force says no to a proposal."""
    story_ids = set(story_of.values())
    parted = corrections.cannot_links(connection, story_ids)
    apart = {(level, frozenset(pair)) for level in LEVELS for pair in parted[level].pairs}
    constraints, places = corrections.constraints(connection, story_ids)
    together = defaultdict(list)
    for each in constraints:
        if each.named and (each.beside or not each.left):
            parts = {key if each.level == "event" else places[key].event for key in (*each.named, *each.beside)}
            together[each.level, places[each.named[0]].cluster(each.level)].append(parts)

    def is_settled(proposal: Proposal) -> bool:
        level, ids, leaving = proposal
        if leaving:
            return any(0 < len(parts.intersection(leaving)) < len(parts) for parts in together[level, ids[0]])
        own_stories = frozenset(story_of[each] for each in ids) if level == "event" else frozenset(ids)
        return (level, frozenset(ids)) in apart or (len(own_stories) == 2 and ("story", own_stories) in apart)

    return is_settled


def _doubt(connection: Connection, found: Ranked, revision: int, story_of: dict[int, int]) -> Doubt:
    level, ids, leaving = proposal = found.proposal
    story_ids = list(dict.fromkeys(story_of[each] for each in ids)) if level == "event" else ids
    known = stories.stories_by_id(connection, story_ids)
    own_stories = [known[each] for each in story_ids]
    articles: tuple[list[ArticleSummary], list[ArticleSummary]] = [], []
    if level == "story":
        kind, count = str(proposal.kind), sum(each.article_count for each in own_stories)
        rows = sorted(events.events_of(connection, ids[0]), key=lambda row: -row.articles) if leaving else []
        gone = leaving
    else:
        kind, gone = "split_event" if leaving else "merge_events", ids[1:]
        rows = [events.event_row(connection, each) for each in ids]
        count = sum(row.articles for row in rows)
        for event_id, members in events.members_of(connection, ids).items():
            for row in members:
                if row.duplicate_of is None:
                    articles[event_id in gone or row.key in leaving].append(summary(row))
    titles = cluster_titles(connection, "event", [row.id for row in rows])
    sides: tuple[list[Development], list[Development]] = [], []
    for row in rows:
        sides[row.id in gone].append(Development(row.id, titles[row.id], moment(row.first_at)))
    gain = round(found.gain, 3)
    return Doubt(doubt_id(proposal, revision), kind, gain, own_stories, count, found.matching_pairs, *sides, *articles)
