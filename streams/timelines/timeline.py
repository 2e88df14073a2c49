"""Timelines, and single events."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import time
from itertools import zip_longest

from matcher.article import DAY
from matcher.summaries.extractive import EventSummary
from matcher.summaries.trees import cosines, grow_tree
from storage.backends.sql import AnyRow
from storage.database import Connection
from storage.reading import entities, events, stories
from storage.reading.articles import summary, summary_fields
from storage.reading.corrections import titles
from storage.reading.search import Search
from storage.reading.views import ArticleSummary, Event, Original, Sentence, Story, Timeline, moment
from streams.timelines.summariser import Subject, Summariser

_ARTICLES_READ = 3
_ENTITIES = 10
_LINKED_SHOWN = 5
MAX_EVENTS = 2000  # the tree compares every two


def timeline(
    connection: Connection, summariser: Summariser, story_id: int, key_events: int | None, *, linked: bool = False
) -> Timeline:
    """With `linked`, the linked stories' events too: each story has its own tree, and its own key events."""
    story_id = stories.resolve(connection, "story", story_id)
    story, links = stories.stories_by_id(connection, [story_id])[story_id], stories.links_of(connection, story_id)
    others = [each.story for each in links]
    shown: list[Event] = []
    for each in (story, *others[: _LINKED_SHOWN * linked]):
        branches = max((event.branch + 1 for event in shown), default=0)
        own = _tree(connection, summariser, each, key_events or MAX_EVENTS)
        shown += [replace(event, branch=event.branch + branches) for event in own] if branches else own
    shown.sort(key=lambda event: (event.first_at is None, event.first_at))
    named = entities.of_story(connection, story_id, _ENTITIES)
    return Timeline(story, shown, named, links, _first_language(story, others))


def query_timeline(
    connection: Connection, summariser: Summariser, title: str, search: Search, count: int | None
) -> Timeline:
    """The events that have a matching article, whatever their stories."""
    rows = events.events_holding(connection, search.found)
    by_language = defaultdict(list)
    for row in _leading_each_day(rows, count or MAX_EVENTS):
        by_language[row.language].append(row)
    shown = [each for name, own in by_language.items() for each in _summarised(connection, summariser, name, own)[0]]
    shown.sort(key=lambda event: (event.first_at is None, event.first_at, event.id))
    times = [at for row in rows for at in (row.first_at, row.last_at) if at is not None]
    span = moment(min(times, default=None)), moment(max(times, default=None))
    latest, language = (
        shown[-1].title if shown else "",
        max(by_language, key=lambda name: len(by_language[name]), default=""),
    )
    return Timeline(Story(0, title, latest, language, *span, len(rows), sum(row.articles for row in rows), None), shown)


def _leading_each_day(rows: Sequence[AnyRow], count: int) -> list[AnyRow]:
    """The most reported event of each day, the busiest days first; then each day's second, and so on."""
    days = defaultdict(list)
    for row in sorted(rows, key=lambda row: (-row.sources, -row.originals, row.id)):
        days[row.first_at and row.first_at // DAY].append(row)
    busiest = sorted(days.values(), key=lambda own: -sum(row.sources for row in own))
    return [row for round_ in zip_longest(*busiest) for row in round_ if row is not None][:count]


def _first_language(story: Story, others: Sequence[Story]) -> str | None:
    """Midnight stands for a date with no time of day, which cannot be told from any other time that day."""
    own, other = story.first_at, min((each.first_at for each in others if each.first_at), default=None)
    if not own or not other or own == other or (own.date() == other.date() and min(own, other).time() == time()):
        return None
    return story.language if own < other else others[0].language


def _tree(connection: Connection, summariser: Summariser, story: Story, count: int) -> list[Event]:
    rows = _key_events(connection, events.events_of(connection, story.id), count)
    shown, summaries = _summarised(connection, summariser, story.language, rows)
    tree = grow_tree(cosines([each.vector for each in summaries]), [row.first_at for row in rows])
    return [
        replace(event, parent_id=None if parent is None else shown[parent].id, branch=branch)
        for event, (parent, branch) in zip(shown, tree, strict=True)
    ]


def event(connection: Connection, summariser: Summariser, event_id: int) -> Event:
    row = events.event_row(connection, stories.resolve(connection, "event", event_id))
    if not row.articles:
        return Event(row.id, row.story_id, "", None, None, 0, 0, None, [], [], [], language=row.language)
    return _summarised(connection, summariser, row.language, [row])[0][0]


def _key_events(connection: Connection, rows: list[AnyRow], count: int) -> list[AnyRow]:
    """The first, the last, and those that most outlets reported; of equals, those spread over the whole story."""
    if len(rows) <= count:
        return rows
    outlets = events.outlet_counts(connection, rows[0].story_id)
    ends = (0, len(rows) - 1) if count > 2 else ()

    def importance(at: int) -> tuple[bool, int, int, int]:
        return at in ends, outlets[rows[at].id], rows[at].originals, at & -at

    return [rows[at] for at in sorted(sorted(range(len(rows)), key=importance, reverse=True)[:count])]


def _summarised(
    connection: Connection, summariser: Summariser, language: str, rows: Sequence[AnyRow]
) -> tuple[list[Event], list[EventSummary]]:
    members = events.members_of(connection, [row.id for row in rows])
    subjects = []
    for row in rows:
        others = [each.key for each in members[row.id] if each.duplicate_of is None and each.key != row.central]
        spread = others[:: max(1, len(others) // (_ARTICLES_READ - 1))]
        pruned = sum(each.pruned for each in members[row.id])
        subjects.append(Subject((row.central, *spread[: _ARTICLES_READ - 1]), row.last_arrival, pruned))
    summaries = summariser.summaries(connection, language, subjects)
    shown, given = (
        map(_event, rows, (members[row.id] for row in rows), subjects, summaries),
        titles(connection, "event", members),
    )
    return [replace(each, title=given[each.id]) if each.id in given else each for each in shown], summaries


def _event(row: AnyRow, members: list[AnyRow], subject: Subject, extract: EventSummary) -> Event:
    by_key = {member.key: member for member in members}
    reposts: dict[int, list[ArticleSummary]] = defaultdict(list)
    for member in members:
        if member.duplicate_of is not None:
            reposts[member.duplicate_of].append(summary(member))
    sections = Counter(sorted(member.listed_section for member in members if member.listed_section))
    return Event(
        id=row.id,
        section=sections.most_common(1)[0][0] if sections else None,
        story_id=row.story_id,
        language=row.language,
        title=by_key[row.central].headline,
        first_at=moment(row.first_at),
        last_at=moment(row.last_at),
        article_count=row.articles,
        source_count=len({member.outlet for member in members}),
        first_report=summary(members[0]),
        summary=[Sentence(text, summary(by_key[subject.keys[at]])) for text, at in extract.sentences],
        keywords=extract.keywords,
        articles=[Original(*summary_fields(each), reposts[each.key]) for each in members if each.duplicate_of is None],
    )
