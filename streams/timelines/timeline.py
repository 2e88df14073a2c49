"""Timelines, and single events."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from matcher.summaries.extractive import EventSummary
from matcher.summaries.trees import cosines, grow_tree
from storage.backends.sql import AnyRow
from storage.database import Connection
from storage.reading import events, stories
from storage.reading.articles import summary, summary_fields
from storage.reading.corrections import titles
from storage.reading.views import ArticleSummary, Event, Original, Sentence, Timeline, moment
from streams.timelines.summariser import Subject, Summariser

_ARTICLES_READ = 3
MAX_EVENTS = 2000  # the tree compares every two


def timeline(connection: Connection, summariser: Summariser, story_id: int, key_events: int | None) -> Timeline:
    story_id = stories.resolve(connection, "story", story_id)
    story = stories.stories_by_id(connection, [story_id])[story_id]
    rows = _key_events(connection, events.events_of(connection, story_id), key_events or MAX_EVENTS)
    shown, summaries = _summarised(connection, summariser, story.language, rows)
    tree = grow_tree(cosines([each.vector for each in summaries]), [row.first_at for row in rows])
    return Timeline(
        story,
        [
            replace(event, parent_id=None if parent is None else shown[parent].id, branch=branch)
            for event, (parent, branch) in zip(shown, tree, strict=True)
        ],
    )


def event(connection: Connection, summariser: Summariser, event_id: int) -> Event:
    row = events.event_row(connection, stories.resolve(connection, "event", event_id))
    if not row.articles:
        return Event(row.id, row.story_id, "", None, None, 0, 0, None, [], [], [])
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
