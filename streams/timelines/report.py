"""One page on a story or a query: the gist, the developments, how the figures moved, and who reported it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime, tzinfo
from itertools import islice, zip_longest
from typing import NamedTuple

from matcher.lang.counts import count_reader
from matcher.search.matching import spans
from matcher.search.query import Node, Or, all_words, entity_names
from matcher.summaries.figures import Reading, content_terms, overlap, series_in
from matcher.summaries.key_events import Candidate, key_events
from matcher.summaries.sentences import whole_sentences
from matcher.text.headlines import bait, without_outlet
from storage import alerts, deadlines
from storage.articles import current_profiles
from storage.backends.fulltext import prefer_index
from storage.backends.sql import AnyRow
from storage.corrections import marks, titles
from storage.database import Connection
from storage.days import moment, published_in
from storage.events import texts_of
from storage.export import summary
from storage.links import affair_of
from storage.matches import Named
from storage.outlets import outlet_name
from storage.reports import Figure, FigureRow, Report, ReportEvent
from storage.starts import first_reports, from_start, sole_first, time_of
from storage.views import Sentence, Story
from streams.settings import zone_named
from streams.timelines.news import central, grouped, leads, news_among, reach, revised, revised_after
from streams.timelines.summariser import Summariser

MAX_ARTICLES = 5000
_EVENTS_WEIGHED = 30
_READ_FOR_FIGURES = 1500
_ON_HEADLINE = 0.35  # the overlap at which a sentence tells what its headline does
_LARGE = 20  # articles
_SENTENCES_READ = 6
_SOURCES_LISTED = 6
_TOLD_BY_HEADLINE = 3  # so many of the most reported events are in the gist even if they have no sentence for it
_SAME_HEADLINE, _SAME_NEWS, _SAME_SENTENCE = 0.6, 0.55, 0.3  # the overlaps at which one repeats another


class Scope(NamedTuple):
    since: int | None
    until: int | None
    timezone: str
    languages: Sequence[str]


class _Size(NamedTuple):
    gist: int
    new: int
    earlier: int
    figures: int
    rows: int


# A report takes the first of these at which it fits its page.
_SIZES = [
    _Size(*each)
    for each in (
        *((5, 10, 3, 3, 5), (5, 8, 3, 3, 4), (4, 8, 2, 2, 4), (4, 7, 2, 2, 3), (3, 6, 2, 2, 3), (3, 5, 2, 1, 3)),
        *((2, 4, 1, 1, 3), (1, 3, 1, 1, 2), (1, 1, 0, 0, 0)),
    )
]


class _Told(NamedTuple):
    event: ReportEvent
    candidate: Candidate
    sentences: list[Sentence]
    pinned: bool


class Reporter:
    def __init__(self, connection: Connection, summariser: Summariser, scope: Scope) -> None:
        self._connection, self._summariser, self._scope = connection, summariser, scope
        self._zone: tzinfo = zone_named(scope.timezone)
        self._query: Node | None = None
        self._words: Node | None = None  # the query, with the names of its entities as words
        self._capped = False
        prefer_index(connection)

    def on_story(self, story: Story, fits: Callable[[Report], bool]) -> Report:
        """It is told in one language, and its linked stories count among those who reported it."""
        stories = [story.id, *affair_of(self._connection, story.id, story.language)]
        news = self._read(self._scope.since, None, {}, stories)
        rows = self._with_background(news, {}, stories)
        languages = [*self._scope.languages, story.language]
        code = next((each for each in languages if any(row.language == each for row in rows)), None)
        own = [row for row in rows if row.story == story.id or story.language != row.language == code]
        return self._report(story.title, story.id, news, [row for row in own if row.language == code], fits)

    def on_query(self, title: str, query: Node, named: Named, fits: Callable[[Report], bool]) -> Report:
        """Articles that name it only in passing are counted, and are told only if there are no others."""
        self._query, self._words = query, Or((query, *map(all_words, entity_names(query))))
        news = self._read(self._scope.since, query, named, None)
        rows = self._with_background(news, named, list({row.story for row in news}))
        events = Counter(row.event for row in rows if self._mentions(row.headline))
        sizes = Counter(row.event for row in rows)
        told = [row for row in rows if 3 * events[row.event] >= sizes[row.event]]
        keys = {row.key for row in news}
        return self._report(title, None, news, told if any(row.key in keys for row in told) else rows, fits)

    def _read(self, since: int | None, query: Node | None, named: Named, stories: list[int] | None) -> list[AnyRow]:
        _, until, _, languages = self._scope
        rows = alerts.published(
            self._connection,
            *(since, until, query, named, self._zone),
            languages=languages,
            stories=stories,
            newest=MAX_ARTICLES,
        )
        self._capped |= since == self._scope.since and len(rows) == MAX_ARTICLES
        return news_among(self._connection, rows)

    def _with_background(self, news: list[AnyRow], named: Named, stories: list[int]) -> list[AnyRow]:
        if self._scope.since is None or not stories:
            return news
        rows = {row.key: row for row in (*self._read(None, self._query, named, stories), *news)}
        return sorted(rows.values(), key=lambda row: (row.time, row.key))

    def _report(
        self, title: str, story: int | None, news: list[AnyRow], rows: list[AnyRow], fits: Callable[[Report], bool]
    ) -> Report:
        keys, events = {row.key for row in news}, grouped("event", rows)
        starts = self._starts(events)
        new = [own for own in events if self._is_in_span(starts[own[0].event])]
        earlier = [own for own in events if not self._is_in_span(starts[own[0].event])]
        # The gist also draws on what the span added to earlier events.
        current = grouped("event", (row for row in rows if row.key in keys))
        told, background, reported = (self._told(each, starts, keys) for each in (new, earlier, current))
        figures = self._figures(rows, keys)
        sources = Counter(name for row in news if (name := outlet_name(row.source, row.url)))
        first = self._opening([row for row in rows if row.key in keys] if story is None else news)
        report = Report(
            *(title, story, moment(self._scope.since), moment(self._scope.until), self._scope.timezone),
            *([], [], []),
            event_count=len({row.event for row in news}),
            article_count=len(news),
            capped=self._capped,
            source_count=len({row.outlet for row in news} - {None}),
            sources=dict(sources.most_common(_SOURCES_LISTED)),
            languages=dict(Counter(row.language for row in news).most_common()),
            first_report=summary(first[0]) if first else None,
            first_source=sole_first(first) if first else None,
        )
        for size in _SIZES:
            report = replace(
                report,
                gist=_gist(reported, size.gist),
                developments=[each.event for each in (*_key(background, size.earlier), *_key(told, size.new))],
                figures=[replace(each, rows=_spread(each.rows, size.rows)) for each in figures[: size.figures]],
            )
            if fits(report):
                break
        return report

    def _is_in_span(self, at: datetime) -> bool:
        return self._scope.since is None or at.astimezone(self._zone).timestamp() >= self._scope.since

    def _starts(self, events: list[list[AnyRow]]) -> dict[int, datetime]:
        """An undated event is as old as its arrival."""
        known = published_in(None, self._scope.until, self._zone)
        firsts = first_reports(self._connection, [own[0].event for own in events], *known)
        times = {own[0].event: own[0].time for own in events} | {each: time_of(row) for each, row in firsts.items()}
        return {event: at for event, seconds in times.items() if (at := moment(seconds))}

    def _opening(self, news: list[AnyRow]) -> list[AnyRow]:
        """The reports of the span's first event that was widely taken up, the first one first."""
        starts = self._starts(events := grouped("event", news))
        new = [own for own in events if self._is_in_span(starts[own[0].event])]
        wide = [own for own in new if 3 * reach(own) >= reach(new[0])]
        return from_start(min(wide, key=lambda own: starts[own[0].event])) if wide else []

    def _told(self, events: list[list[AnyRow]], starts: dict[int, datetime], in_span: set[int]) -> list[_Told]:
        """The most reported of them, in order of time. One whose headline repeats a larger one's is left out."""
        marked, until = marks(self._connection), self._scope.until
        pinned = {event for event, own in marked.items() if own.pinned}
        kept: list[tuple[list[AnyRow], list[AnyRow]]] = []
        seen: list[frozenset[str]] = []
        for rows in sorted(events, key=lambda own: own[0].event not in pinned)[:_EVENTS_WEIGHED]:
            # The first reports of a large event often only say what is about to happen.
            originals = central(rows[len(rows) // 2 :] if len(rows) >= _LARGE else rows, until, self._zone)
            originals.sort(key=lambda row: not self._mentions(row.headline))
            terms = content_terms(originals[0].headline, rows[0].language)
            is_minor = kept and (bait(originals[0].headline) and reach(rows) == 1 < reach(events[0]))
            if rows[0].event in pinned or not (is_minor or any(overlap(terms, each) > _SAME_HEADLINE for each in seen)):
                kept.append((rows, originals))
                seen.append(terms)
        extracts = leads(
            self._connection, self._summariser, [originals for _, originals in kept], self._words, self._tells
        )
        given, told = titles(self._connection, "event", extracts), []
        for rows, originals in kept:
            lead = originals[0]
            (quoted, extract), start = extracts[lead.event], starts[lead.event]
            event = ReportEvent(
                id=lead.event,
                story_id=lead.story,
                title=given.get(lead.event) or without_outlet(lead.headline, lead.language),
                language=lead.language,
                first_at=start,
                is_new=self._is_in_span(start),
                source_count=len({row.outlet for row in rows} - {None}),
                article_count=sum(row.key in in_span for row in rows),
                article=summary(lead),
                revised_at=revised(lead) if revised_after(lead, until, self._zone) else None,
            )
            sentences = [] if event.revised_at else [Sentence(text, summary(quoted)) for text, _ in extract.sentences]
            candidate = Candidate(
                int(start.timestamp()), reach(rows), [row.headline for row in rows if not row.duplicate_of], extract
            )
            told.append(_Told(event, candidate, sentences, lead.event in pinned))
        return sorted(told, key=lambda each: each.candidate.time or 0)

    def _tells(self, sentence: str, row: AnyRow) -> bool:
        """Whether it can stand without its headline, which a teaser's sentence often needs."""
        shared = overlap(content_terms(sentence, row.language), content_terms(row.headline, row.language))
        return shared >= _ON_HEADLINE and self._mentions(sentence) >= self._mentions(row.headline)

    def _mentions(self, text: str) -> bool:
        return bool(self._words and spans(self._words, text))

    def _figures(self, rows: list[AnyRow], in_span: set[int]) -> list[Figure]:
        """The best supported first. Each has moved within the span, and starts at its last value before it."""
        usable = [
            row
            for row in rows
            if row.duplicate_of is None and row.published_at is not None and count_reader(row.language)
            if not revised_after(row, self._scope.until, self._zone)
        ][-_READ_FOR_FIGURES:]
        found = [each for own in grouped("story", usable) if len(own) > 1 for each in self._series(own, in_span)]
        return [figure for _, figure in sorted(found, key=lambda each: -each[0])]

    def _series(self, rows: list[AnyRow], in_span: set[int]) -> Iterator[tuple[int, Figure]]:
        deadlines.check()
        rows = sorted(rows, key=lambda row: row.revised_at or row.time)
        texts = texts_of(self._connection, [row.key for row in rows])
        stored = {key: each.profile for key, each in texts.items()}
        profiles, code = current_profiles(self._connection, stored, self._summariser.profiler), rows[0].language
        readings = []
        for row in rows:
            body = whole_sentences(texts[row.key].title, texts[row.key].text, profiles[row.key])
            sentences = [without_outlet(row.headline, code), *(each.text for each in islice(body, _SENTENCES_READ))]
            readings.append(Reading(row.event, row.revised_at or row.time, row.outlet or -row.key, sentences))
        for support, steps in series_in(readings, code):
            before = sum(rows[step.article].key not in in_span for step in steps)
            shown = [(step.stated, step.sentence, rows[step.article]) for step in steps[max(0, before - 1) :]]
            if len(shown) > 1:
                moved = [
                    FigureRow(count.value, count.written, revised(row) or moment(time_of(row)), text, summary(row))
                    for count, text, row in shown
                ]
                yield support, Figure(shown[0][0].quantity, shown[0][0].of, rows[0].story, code, moved)


def _key(told: list[_Told], count: int) -> list[_Told]:
    """They are chosen among the most reported, since a lone report in a busy story is mostly comment."""
    least = min(sorted((each.candidate.sources for each in told), reverse=True)[: count + count // 2], default=0)
    told = [each for each in told if each.pinned or each.candidate.sources >= least]
    if len(told) <= count or not count:
        return told[:count]
    pinned = [at for at, each in enumerate(told) if each.pinned][:count]
    return [told[at] for at in key_events([each.candidate for each in told], count, pinned)]


def _gist(told: list[_Told], count: int) -> list[Sentence]:
    """A sentence from each of the most reported events, then their second ones, in order of time."""
    ranked = sorted(enumerate(told), key=lambda each: (-each[1].candidate.sources, -each[0]))
    chosen: list[tuple[int, frozenset[str], Sentence]] = []

    def add(at: int, sentence: Sentence, most_overlap: float) -> bool:
        terms = content_terms(sentence.text, told[at].event.language)
        if fits := len(chosen) < count and all(overlap(terms, other) <= most_overlap for _, other, _ in chosen):
            chosen.append((at, terms, sentence))
        return fits

    further = []
    for place, (at, (event, _, sentences, _)) in enumerate(ranked):
        # The events of one story share its names, so only a close likeness is a repeat.
        if sentences and add(at, sentences[0], _SAME_NEWS):
            further.append([(at, each) for each in sentences[1:]])
        elif place < _TOLD_BY_HEADLINE and not event.revised_at and not (place and bait(event.title)):
            add(at, Sentence(event.title, event.article), _SAME_NEWS)
    for at, sentence in (each for turn in zip_longest(*further) for each in turn if each):
        add(at, sentence, _SAME_SENTENCE)
    return [sentence for *_, sentence in sorted(chosen, key=lambda each: each[0])]


def _spread(rows: list[FigureRow], count: int) -> list[FigureRow]:
    """The first, the last, and others evenly between."""
    return rows if len(rows) <= count else [rows[round(at * (len(rows) - 1) / (count - 1))] for at in range(count)]
