"""Timelines, and single events."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from statistics import mode
from typing import NamedTuple

from matcher.article import DAY
from matcher.summaries.extractive import EventSummary
from matcher.summaries.key_events import Candidate, cosines, grow_tree, key_events, leading_each_day
from matcher.text.headlines import shared_words
from storage import entities, events, stories
from storage.backends.sql import AnyRow
from storage.corrections import Marks, marks, titles
from storage.database import Connection
from storage.days import CalendarDay
from storage.export import summary, summary_fields
from storage.links import affair_of
from storage.outlets import outlet_name
from storage.search import Search
from storage.starts import in_time, sole_first
from storage.titles import event_title
from storage.views import ArticleSummary, Event, Original, Sentence, Story, Timeline, moment
from streams.query_parser import parse
from streams.timelines.focus import Focus, focus_of
from streams.timelines.summariser import MOST_READ, Subject, Summariser

_ARTICLES_READ = 3
_ENTITIES = 10
_LINKED_SHOWN = 5  # stories of one language
_WEIGHED = 200  # of a larger story's events, only the most reported of each day are read to choose the key ones
MAX_EVENTS = 2000  # the tree compares every two

Choose = Callable[[Sequence[Candidate], int, Collection[int]], list[int]]


class _Told(NamedTuple):
    event: Event
    candidate: Candidate


def timeline(
    connection: Connection,
    summariser: Summariser,
    story_id: int,
    count: int | None,
    *,
    linked: bool = False,
    hidden: bool = False,
) -> Timeline:
    """With `linked`, the events of its affair in all languages: each story has its own tree, and its own key events."""
    story_id = stories.resolve(connection, "story", story_id)
    story = stories.stories_by_id(connection, [story_id])[story_id]
    links = stories.links_of(connection, story_id) if story.linked_story_ids else []
    others, marked = _rest_of_affair(connection, story) if links else [], marks(connection)
    shown: list[Event] = []
    hidden_count = 0
    for each in (story, *(others if linked else ())):
        rows = events.events_of(connection, each.id)
        visible = _visible(rows, marked)
        hidden_count += (len(rows) - len(visible)) * (each is story)
        told = _chosen(connection, summariser, rows if hidden else visible, marked, count, key_events)
        shown += _as_tree(told, max((event.branch + 1 for event in shown), default=0))
    shown.sort(key=lambda event: (event.first_at is None, event.first_at))
    named = entities.of_story(connection, story_id, _ENTITIES)
    return Timeline(story, shown, named, links, _first_language(story, others), hidden_count)


def query_timeline(
    connection: Connection, summariser: Summariser, title: str, search: Search, count: int | None
) -> Timeline:
    """The events that have a matching article, whatever their stories. `title` is the query as it was written."""
    marked, focus = marks(connection), focus_of(connection, parse(title), search)
    rows = _visible(events.events_holding(connection, search.found), marked)
    about = rows
    if focus and count:
        about = focus.most_about(rows, count, {each for each, own in marked.items() if own.pinned})
    shown = [each.event for each in _chosen(connection, summariser, about, marked, count, leading_each_day, focus)]
    times = [at for row in rows for at in (row.first_at, row.last_at) if at is not None]
    span = moment(min(times, default=None)), moment(max(times, default=None))
    latest, language = (shown[-1].title, mode(event.language for event in shown)) if shown else ("", "")
    return Timeline(Story(0, title, latest, language, *span, len(rows), sum(row.articles for row in rows), None), shown)


def event(connection: Connection, summariser: Summariser, event_id: int) -> Event:
    row = events.event_row(connection, stories.resolve(connection, "event", event_id))
    if not row.articles:
        return Event(row.id, row.story_id, "", None, None, 0, 0, None, [], [], [], language=row.language)
    return _told(connection, summariser, [row], marks(connection))[0].event


def _rest_of_affair(connection: Connection, story: Story) -> list[Story]:
    by_language = defaultdict(list)
    for each, language in affair_of(connection, story.id, story.language).items():
        by_language[language].append(each)
    ids = [each for own in by_language.values() for each in own[:_LINKED_SHOWN]]
    found = stories.stories_by_id(connection, ids)
    return [found[each] for each in ids]


def _visible(rows: Sequence[AnyRow], marked: Mapping[int, Marks]) -> list[AnyRow]:
    return [row for row in rows if not marked.get(row.id, Marks()).hidden]


def _chosen(
    connection: Connection,
    summariser: Summariser,
    rows: Sequence[AnyRow],
    marked: Mapping[int, Marks],
    count: int | None,
    choose: Choose,
    focus: Focus | None = None,
) -> list[_Told]:
    """In order of time, the undated last."""
    count, pinned = count or MAX_EVENTS, {each for each, own in marked.items() if own.pinned}
    if len(rows) > (most := min(max(_WEIGHED, 10 * count), MAX_EVENTS)):
        rows = sorted(_by_turns(rows), key=lambda row: row.id not in pinned)[:most]
    told = _told(connection, summariser, sorted(rows, key=in_time), marked, focus)
    if len(told) <= count:
        return told
    kept = [at for at, each in enumerate(told) if each.event.pinned]
    return [told[at] for at in choose([each.candidate for each in told], count, kept)]


def _by_turns(rows: Sequence[AnyRow]) -> list[AnyRow]:
    """The most reported first, where a day's second event counts for half, its third for a third, and so on."""
    taken, weights = Counter[int | None](), {}
    for row in sorted(rows, key=lambda row: (-row.originals, row.id)):
        taken[day := row.first_at and row.first_at // DAY] += 1
        weights[row.id] = row.originals / taken[day], day
    return sorted(rows, key=lambda row: (-weights[row.id][0], -taken[weights[row.id][1]], row.id))


def _first_language(story: Story, others: Sequence[Story]) -> str | None:
    """A date with no time of day cannot be told from any other time that day."""
    starts = sorted((each.first_at, each.language) for each in (story, *others) if each.first_at)
    if not story.first_at or not (later := [at for at, language in starts if language != starts[0][1]]):
        return None
    first, language = starts[0]
    return (
        None if first == later[0] or (first.date() == later[0].date() and isinstance(first, CalendarDay)) else language
    )


def _as_tree(told: Sequence[_Told], first_branch: int) -> list[Event]:
    alike = cosines([each.candidate.summary.vector for each in told])
    tree = grow_tree(alike, [each.candidate.time for each in told])
    return [
        replace(each.event, parent_id=None if parent is None else told[parent].event.id, branch=first_branch + branch)
        for each, (parent, branch) in zip(told, tree, strict=True)
    ]


def _told(
    connection: Connection,
    summariser: Summariser,
    rows: Sequence[AnyRow],
    marked: Mapping[int, Marks],
    focus: Focus | None = None,
) -> list[_Told]:
    members = events.members_of(connection, [row.id for row in rows])
    given, told = titles(connection, "event", members), {}
    for language in {row.language for row in rows}:
        own = [(row, members[row.id], marked.get(row.id, Marks())) for row in rows if row.language == language]
        titled = [_titled(*each, focus) for each in own]
        extracts = summariser.summaries(connection, language, [subject for _, subject in titled])
        for each, (title, subject), extract in zip(own, titled, extracts, strict=True):
            told[each[0].id] = _event(*each, given.get(each[0].id) or title, subject, extract, focus)
    return [told[row.id] for row in rows]


def _titled(row: AnyRow, members: Sequence[AnyRow], marked: Marks, focus: Focus | None) -> tuple[str, Subject]:
    """The event's title, and what to summarise under it. An editor's lead article is summarised alone."""
    headlines, central = {each.key: each.headline for each in members}, row.central
    read = originals = [each.key for each in members if each.duplicate_of is None]
    if focus and marked.lead not in headlines:
        read = focus.best_articles(row)
        if about := focus.in_headline[row.id]:
            headlines, central = {key: own for key, own in headlines.items() if key in about}, read[0]
    title = event_title(headlines, central, marked.lead, row.language)
    lead = min(read or [central], key=lambda key: (title not in headlines.get(key, ""), key != central))
    others = [key for key in read if key != lead]
    if not focus:
        others.sort(key=lambda key: -shared_words(title, headlines[key]))
    keys = (marked.lead,) if marked.lead is not None and marked.lead in originals else (lead, *others)[:MOST_READ]
    published, pruned = {each.key: each.published_at for each in members}, sum(each.pruned for each in members)
    query, times = focus.query if focus else None, tuple(map(published.get, keys))
    return title, Subject(keys, row.last_arrival, pruned, query, times, _ARTICLES_READ)


def _event(
    row: AnyRow,
    members: list[AnyRow],
    marked: Marks,
    title: str,
    subject: Subject,
    extract: EventSummary,
    focus: Focus | None,
) -> _Told:
    by_key = {member.key: member for member in members}
    originals = sorted(
        (each for each in members if each.duplicate_of is None), key=lambda each: each.key != marked.lead
    )
    reposts: dict[int, list[ArticleSummary]] = defaultdict(list)
    for member in members:
        if member.duplicate_of is not None:
            reposts[member.duplicate_of].append(summary(member))
    [(section, agreeing)] = Counter(member.listed_section for member in members).most_common(1)
    shown = Event(
        id=row.id,
        section=section if 2 * agreeing > len(members) else None,
        story_id=row.story_id,
        language=row.language,
        title=title,
        first_at=moment(row.first_at),
        last_at=moment(row.last_at),
        article_count=row.articles,
        source_count=len({member.outlet for member in members if outlet_name(member.source, member.url)}),
        first_report=summary(members[0]),
        first_source=sole_first(members),
        summary=[Sentence(text, summary(by_key[subject.keys[at]])) for text, at in extract.sentences],
        keywords=extract.keywords,
        articles=[Original(*summary_fields(each), reposts[each.key]) for each in originals],
        pinned=marked.pinned,
        hidden=marked.hidden,
        has_chosen_lead=marked.lead in by_key,
    )
    reports = [each for each in originals if focus and each.key in focus.in_headline[row.id]] or originals
    sources = len({each.outlet for each in reports})
    return _Told(shown, Candidate(row.first_at, sources, [each.headline for each in reports], extract))
