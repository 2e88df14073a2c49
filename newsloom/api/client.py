"""The Python API, which the command line and the server are built on. It checks arguments, and passes the call on."""

import dataclasses
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Self, get_args

from matcher.article import Article as ArticleRecord
from matcher.article import Level
from matcher.entities.mentions import KINDS, Kind, folded
from matcher.errors import BadQueryError, NotFoundError
from matcher.search.query import Node, all_words, entity_names
from newsloom import lazy
from newsloom.api import arguments
from newsloom.api.arguments import MAX_PAGE, Order
from newsloom.api.feeds import Feeds
from newsloom.api.watches import Watches
from storage import changes, corrections, coverage, deadlines, entities, status, stories
from storage import export as articles
from storage import review as correction_log
from storage.database import Connection, Database
from storage.entities import EntitySort
from storage.lists import MAX_INTEGER, Filters, SearchSort
from storage.review import Correction, Doubt
from storage.sections import sections_in_use
from storage.stories import Sort
from storage.views import (
    Article,
    ArticleSummary,
    Change,
    Coverage,
    Entity,
    EntityProfile,
    Event,
    Explanation,
    Hit,
    Link,
    Page,
    Preview,
    Related,
    Results,
    SearchResult,
    Status,
    StoredRefusal,
    Story,
    Timeline,
)
from streams.corrections.labels import labelled_pairs
from streams.corrections.signature import signature
from streams.recluster.report import ReclusterReport
from streams.reports import Calibration, Evaluation, IngestReport, Match, PublishReport
from streams.settings import Settings
from streams.sources.records import Reading, to_article
from streams.sources.refusals import UnreadableError
from streams.times import When, seconds

Sources = str | PathLike[str] | Mapping[str, Any] | Iterable[Mapping[str, Any]]
Progress = Callable[[IngestReport], None]


class Newsloom:
    """A database of clustered news. Keywords are settings (see docs/usage.md). Threads may share one.

    A correction binds streaming and `recluster` until it is undone. One that contradicts another raises ConflictError.
    """

    def __init__(self, db: str | PathLike[str] | None = None, **settings: Any) -> None:
        self._settings = Settings.load(db=db if db is None or isinstance(db, str) else Path(db), **settings)
        self._database = Database(self._settings.db)
        self._busy = threading.RLock()  # the writer's caches serve one thread at a time
        self.feeds = Feeds(self._database, self._settings)
        self.watches = Watches(self, self._database, self._settings)
        self.alerts, self.briefing = self.watches.alerts, self.watches.briefing

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def ingest(
        self,
        *sources: Sources,
        namespace: str | None = None,
        map: Mapping[str, str] | None = None,
        encoding: str | None = None,
        full_text: bool = False,
        watch: bool | threading.Event = False,
        replace: bool = False,
        progress: Progress | None = None,
    ) -> IngestReport:
        """Cluster articles from files, folders, URLs or dicts; see docs/input.md.

        `map` is from a field to its column. `watch` polls for ever or, given an event, until that is set.
        `progress` is called with the counts after each batch.
        """
        source = self._source(sources, namespace, map, encoding, full_text, watch)
        with ExitStack() as stack:
            prefetcher = None
            if source.is_large and (os.cpu_count() or 1) > 1:  # started first, so that it loads while this process does
                prefetcher = stack.enter_context(closing(lazy.prefetch.Prefetcher(self._settings)))
            self._database.prepare()
            with self._busy:
                return lazy.loop.ingest(
                    self._writer,
                    source,
                    replace=replace,
                    progress=progress,
                    prefetcher=prefetcher,
                    catch_up=self._follower.catch_up,
                )

    def publish(
        self,
        *sources: Sources,
        namespace: str | None = None,
        map: Mapping[str, str] | None = None,
        encoding: str | None = None,
        full_text: bool = False,
        watch: bool | threading.Event = False,
        rate: float | None = None,
        replace: bool = False,
        progress: Callable[[PublishReport], None] | None = None,
    ) -> PublishReport:
        """Send what `ingest` takes to Kafka, at most `rate` articles a second, and wait until the brokers have them."""
        source = self._source(sources, namespace, map, encoding, full_text, watch)
        return lazy.publishing.publish(self._settings, source, rate, replace, progress)

    def run(self, stop: threading.Event | None = None, *, progress: Callable[[str], None] = lambda _: None) -> None:
        """Poll feeds, serve the page, send alerts and re-cluster nightly, until `stop` is set. Failures are logged."""
        lazy.parts.run(self, self._database, self._settings, stop or threading.Event(), progress)

    def lag(self, *, timeout: float = 10) -> dict[str, int]:
        """For each Kafka topic that the workers read, how many messages wait. `timeout` is for each request."""
        with closing(lazy.brokers.Brokers(self._settings, timeout)) as brokers:
            return brokers.lag()

    def recluster(
        self,
        *,
        since: When = None,
        until: When = None,
        all: bool = False,
        dry_run: bool = False,
        force: bool = False,
        sections: bool = False,
        progress: Callable[[str], None] = lambda _: None,
    ) -> ReclusterReport:
        """Cluster a window again, all at once; by default the last week of article time, and its stories.

        Raises ConflictError if another run is under way, or if this one would move too much and is not forced.
        """
        first, last = seconds("since", since), seconds("until", until, end=True)
        bounded = first is not None or last is not None
        if all and bounded:
            raise BadQueryError("all cannot go with since or until")
        if first is not None and last is not None and first > last:
            raise BadQueryError("since is after until")
        # With a writer of its own, so that other threads can go on ingesting through this object.
        writer = lazy.transaction.Writer(self._database, lazy.models.Models(self._settings))
        job = lazy.job.Job(
            writer, lazy.job.Window(first, last) if all or bounded else None, progress, sections=sections
        )
        if dry_run:
            return job.dry_run()
        report = job.run(force=force)
        progress("bringing entities and links up to date")
        lazy.follower.Follower(self._database, writer.models).catch_up()
        return report

    def rebuild_entities(self) -> None:
        """Work out entities and links again, from the articles and the corrections."""
        with self._writing():
            self._follower.rebuild()

    def migrate(self, *, progress: Callable[[str], None] = lambda _: None) -> tuple[str | None, str]:
        """Create or upgrade the schema and the search index. Returns the schema's version before and after."""
        return self._database.migrate(progress)

    def match(self, a: Mapping[str, Any] | Path | str, b: Mapping[str, Any] | Path | str) -> Match:
        """Compare two articles, each a dict or the path of a file. The database is not used."""
        first, second = self._article(a), self._article(b)
        with deadlines.shielded_by(self._busy):
            return lazy.match.match(self._models, first, second)

    def preview(self, article: Mapping[str, Any] | Path | str) -> Preview:
        """Which event and story an article, given as a dict or the path of a file, would join. Nothing is stored."""
        given = self._article(article)
        with deadlines.shielded_by(self._busy):
            return lazy.preview.preview(self._writer, given)

    def evaluate(
        self,
        file: str | Path,
        *,
        level: Level | None = None,
        recluster: bool = False,
        map: Mapping[str, str] | None = None,
        encoding: str | None = None,
        progress: Progress | None = None,
    ) -> list[Evaluation]:
        """Score on labelled articles or pairs. The database is not used. `level` is for the CNSE/CNSS layout."""
        corpus = lazy.labelled.read_corpus(file, level, Reading.of(self._settings, map, encoding))
        with self._busy:
            return lazy.evaluation.evaluate(self._models, corpus, progress, recluster=recluster)

    def calibrate(
        self,
        file: str | Path,
        *,
        level: Level | None = None,
        map: Mapping[str, str] | None = None,
        encoding: str | None = None,
        progress: Callable[[str], None] = lambda _: None,
    ) -> list[Calibration]:
        """Find the breadth settings that suit a labelled sample best, for one level or for all that it has."""
        corpus = lazy.labelled.read_corpus(file, level, Reading.of(self._settings, map, encoding))
        levels = [each for each in corpus.levels() if level in (None, each)]
        with self._busy:
            return lazy.calibration.calibrate(self._models, corpus, levels, progress)

    def stories(
        self,
        *,
        sort: Sort = "trending",
        since: When = None,
        until: When = None,
        language: str | None = None,
        source: str | None = None,
        section: str | None = None,
        timezone: str | None = None,
        keyword: str | None = None,
        entity: str | None = None,
        fold: bool = False,
        at: When = None,
        total: bool = False,
        limit: int = 20,
        cursor: str | None = None,
    ) -> Page[Story]:
        """Trending counts distinct sources in the 24 hours up to `at`, by default the newest article's time.

        With `at`, the stories are as they stood then: nothing published later shows in a title, a count or the order.
        `entity` is any of its spellings. With `fold`, a story that is linked to an earlier one of the list is left out.
        With `timezone`, dates are days in that zone, and a story must have news in them. `total` gives `Results`.
        """
        sort = arguments.one_of("sort", sort, get_args(Sort))
        filters, moment = (
            arguments.filters(since, until, language, source, section, timezone),
            seconds("at", at, end=True),
        )
        keyword, limit = keyword and arguments.short("keyword", keyword), arguments.within("limit", limit)
        with self._database.reading() as connection:
            named = (self._entity(connection, entity) or 0) if entity else None
            return stories.list_stories(
                connection, sort, filters, keyword, moment, limit, cursor, entity=named, fold=fold, total=total
            )

    def entities(
        self,
        text: str = "",
        *,
        kind: Kind | None = None,
        sort: EntitySort = "size",
        limit: int = 20,
        cursor: str | None = None,
    ) -> Results[Entity]:
        """The most mentioned, or those that rose most in the newest day. `text` is part of a spelling."""
        sort, kind = (
            arguments.one_of("sort", sort, get_args(EntitySort)),
            kind and arguments.one_of("kind", kind, KINDS),
        )
        text, limit = folded(arguments.short("the text", text)), arguments.within("limit", limit)
        with self._database.reading() as connection:
            exact = self._entity(connection, text) if text else None
            return entities.list_entities(connection, text, exact, kind, sort, limit, cursor)

    def entity(self, name: str) -> EntityProfile:
        """By any of its spellings. `stories(entity=name)` lists its stories."""
        with self._database.reading() as connection:
            found = self._entity(connection, name)
            if found is None or not (profile := entities.profile(connection, found)).entity.spellings:
                raise NotFoundError("there is no entity {name!r}", name=name)
            return profile

    def links(self, story_id: int) -> list[Link]:
        """The stories of the other language that are the same affair, the best link first."""
        with self._database.reading() as connection:
            return stories.links_of(connection, stories.resolve(connection, "story", story_id))

    def story(self, story_id: int) -> Story:
        """Here and wherever an id is taken, that of a cluster that was merged away gives its heir."""
        with self._database.reading() as connection:
            story_id = stories.resolve(connection, "story", story_id)
            return stories.stories_by_id(connection, [story_id])[story_id]

    def sections(self) -> list[str]:
        """Those of the latest stories, the commonest first."""
        with self._database.reading() as connection:
            return sections_in_use(connection)

    def timeline(
        self,
        story_id: int | None = None,
        *,
        query: str | None = None,
        since: When = None,
        until: When = None,
        language: str | None = None,
        source: str | None = None,
        section: str | None = None,
        timezone: str | None = None,
        key_events: int | None = None,
        linked: bool = False,
        order: Order = "oldest",
        hidden: bool = False,
    ) -> Timeline:
        """The events of a story, or those with an article that matches a query, in order.

        `key_events` keeps the ones that tell it best. `linked` adds the other language's events to a story's, and
        `hidden` those that editors hid.
        """
        filters = arguments.filters(since, until, language, source, section, timezone)
        if (story_id is None) == (query is None) or (query is None and filters != Filters()):
            raise BadQueryError("give either a story's id, or a query and any filters")
        count = (
            None if key_events is None else arguments.within("key_events", key_events, most=lazy.timeline.MAX_EVENTS)
        )
        with self._database.reading() as connection:
            if story_id is not None:
                told = lazy.timeline.timeline(
                    connection, self._summariser, story_id, count, linked=linked, hidden=hidden
                )
            else:
                search = self._search(connection, lazy.query_parser.parse(query or ""), filters)
                told = lazy.timeline.query_timeline(connection, self._summariser, query or "", search, count)
        newest_first = arguments.one_of("order", order, get_args(Order)) == "newest"
        return dataclasses.replace(told, events=told.events[::-1]) if newest_first else told

    def sources(self, text: str = "", *, limit: int = 20) -> list[str]:
        """The outlets of the latest articles that have `text` in their name, the busiest first."""
        with self._database.reading() as connection:
            return coverage.sources_named(
                connection, arguments.short("the text", text), arguments.within("limit", limit)
            )

    def coverage(self, story_id: int) -> Coverage:
        """Who had a story first, what each outlet published and how much later, and which outlets are silent."""
        with self._database.reading() as connection:
            return coverage.coverage(connection, story_id)

    def event(self, event_id: int) -> Event:
        with self._database.reading() as connection:
            return lazy.timeline.event(connection, self._summariser, event_id)

    def related(self, story_id: int, *, limit: int = 5) -> list[Related]:
        with self._database.reading() as connection:
            return lazy.related.related(connection, self._summariser, story_id, arguments.within("limit", limit))

    def volumes(self, story_ids: Iterable[int], *, buckets: int = 24) -> dict[int, list[int]]:
        """For each dated story, its articles counted in equal stretches from its first to its last."""
        with self._database.reading() as connection:
            return stories.volumes(connection, list(story_ids), arguments.within("buckets", buckets))

    def search(
        self,
        text: str,
        *,
        since: When = None,
        until: When = None,
        language: str | None = None,
        source: str | None = None,
        section: str | None = None,
        timezone: str | None = None,
        advanced: bool = False,
        sort: SearchSort = "relevance",
        limit: int = 20,
        cursor: str | None = None,
    ) -> Results[SearchResult]:
        """The stories with articles that hold every word of `text` or, if `advanced`, match it as a query."""
        query = lazy.query_parser.parse(text) if advanced else all_words(arguments.short("the search text", text))
        filters, limit = (
            arguments.filters(since, until, language, source, section, timezone),
            arguments.within("limit", limit),
        )
        with self._database.reading() as connection:
            return self._search(connection, query, filters).stories(arguments.search_sort(sort), limit, cursor)

    def articles(
        self,
        query: str,
        *,
        since: When = None,
        until: When = None,
        language: str | None = None,
        source: str | None = None,
        section: str | None = None,
        timezone: str | None = None,
        sort: SearchSort = "newest",
        limit: int = 20,
        cursor: str | None = None,
    ) -> Results[Hit]:
        """The articles that match a query; see docs/search.md. `limit` has no ceiling."""
        parsed, filters = (
            lazy.query_parser.parse(query),
            arguments.filters(since, until, language, source, section, timezone),
        )
        sort, limit = arguments.search_sort(sort), arguments.positive("limit", limit)
        with self._database.reading() as connection:
            return self._search(connection, parsed, filters).articles(sort, limit, cursor)

    def article(self, article_id: str, *, namespace: str | None = None) -> Article:
        with self._database.reading() as connection:
            return articles.article(connection, str(article_id), self._namespace(namespace))

    def explain(self, article_id: str, *, namespace: str | None = None) -> Explanation:
        with self._database.reading() as connection:
            return lazy.explanations.explain(connection, str(article_id), self._namespace(namespace))

    def changes(self, after: int = 0, *, limit: int = MAX_PAGE) -> Page[Change]:
        """The change log after this sequence number. `next` is None when there is no more for now."""
        after, limit = arguments.within("after", after, 0, MAX_INTEGER), arguments.within("limit", limit)
        with self._database.reading() as connection:
            found = changes.changes_after(connection, after, limit + 1)
        return Page(found[:limit], str(found[limit - 1].seq) if len(found) > limit else None)

    def last_change(self) -> int:
        with self._database.reading() as connection:
            return changes.last_seq(connection)

    def export(self) -> Iterator[dict[str, Any]]:
        """Every article as read, with its place and its story's links. A namespace, if set, narrows it."""
        with self._database.reading() as connection:
            yield from articles.export(connection, self._settings.namespace or None)

    def status(self) -> Status:
        with self._database.reading() as connection:
            return status.status(connection, self._database)

    def refused(self, *, limit: int = 100) -> list[StoredRefusal]:
        """The latest records that could not be taken, each with its origin and the reason."""
        with self._database.reading() as connection:
            return status.refused(connection, arguments.within("limit", limit))

    def corrections(self, *, limit: int = 100, cursor: str | None = None) -> Results[Correction]:
        """The latest first, those that were undone included."""
        with self._database.reading() as connection:
            return correction_log.list_corrections(connection, arguments.within("limit", limit), cursor)

    def correction(self, correction_id: int) -> Correction:
        with self._database.reading() as connection:
            return correction_log.correction(connection, correction_id)

    def correction_pairs(self) -> Iterator[dict[str, Any]]:
        """The corrections in force, as labelled pairs that `train`, `calibrate` and `evaluate` read."""
        with self._database.reading() as connection:
            yield from labelled_pairs(connection)

    def merge(
        self,
        level: Level,
        ids: Iterable[int],
        *,
        title: str | None = None,
        note: str | None = None,
        editor: str | None = None,
    ) -> Correction:
        """Make one event, or one story, of several. The largest keeps its id and, unless one is given, its title."""
        with self._corrector(note, editor) as corrector:
            return corrector.merge(arguments.level(level), list(ids), title)

    def split_event(
        self,
        event_id: int,
        article_ids: Iterable[str],
        *,
        namespace: str | None = None,
        note: str | None = None,
        editor: str | None = None,
    ) -> Correction:
        """Take these articles out, into a new event of the same story."""
        if isinstance(article_ids, str):
            raise BadQueryError("article_ids must be a list of ids")
        with self._corrector(note, editor) as corrector:
            return corrector.move_articles(
                list(map(str, article_ids)), self._namespace(namespace), None, out_of=event_id
            )

    def split_story(
        self, story_id: int, event_ids: Iterable[int], *, note: str | None = None, editor: str | None = None
    ) -> Correction:
        """Take these events out, into a new story."""
        with self._corrector(note, editor) as corrector:
            return corrector.move_events(list(event_ids), None, out_of=story_id)

    def move_article(
        self,
        article_id: str,
        event_id: int,
        *,
        namespace: str | None = None,
        note: str | None = None,
        editor: str | None = None,
    ) -> Correction:
        with self._corrector(note, editor) as corrector:
            return corrector.move_articles([str(article_id)], self._namespace(namespace), event_id)

    def move_event(
        self, event_id: int, story_id: int, *, note: str | None = None, editor: str | None = None
    ) -> Correction:
        with self._corrector(note, editor) as corrector:
            return corrector.move_events([event_id], story_id)

    def rename(
        self, level: Level, cluster_id: int, title: str, *, note: str | None = None, editor: str | None = None
    ) -> Correction:
        with self._corrector(note, editor) as corrector:
            return corrector.rename(arguments.level(level), cluster_id, title)

    def pin(self, event_id: int, *, note: str | None = None, editor: str | None = None) -> Correction:
        """Always count it among the key events."""
        with self._corrector(note, editor) as corrector:
            return corrector.pin(event_id)

    def hide(self, event_id: int, *, note: str | None = None, editor: str | None = None) -> Correction:
        """Leave it out of timelines and briefings. Its articles stay."""
        with self._corrector(note, editor) as corrector:
            return corrector.hide(event_id)

    def lead(
        self, article_id: str, *, namespace: str | None = None, note: str | None = None, editor: str | None = None
    ) -> Correction:
        """Let this article give its event the title and the summary."""
        with self._corrector(note, editor) as corrector:
            return corrector.lead(str(article_id), self._namespace(namespace))

    def unfold(
        self, article_id: str, *, namespace: str | None = None, note: str | None = None, editor: str | None = None
    ) -> Correction:
        """Say that it is no repost. It stays in its event."""
        with self._corrector(note, editor) as corrector:
            return corrector.unfold(str(article_id), self._namespace(namespace))

    def keep(
        self, story_id: int, apart_from: int | None = None, *, note: str | None = None, editor: str | None = None
    ) -> Correction:
        """Say that a story is rightly one, or that two are rightly two."""
        with self._corrector(note, editor) as corrector:
            return corrector.keep(story_id, apart_from)

    def review(self, *, limit: int = 20) -> Results[Doubt]:
        """The stories most likely to be two, and the pairs most likely to be one, the largest first."""
        with self._database.reading() as connection:
            return lazy.review.doubts(connection, arguments.within("limit", limit))

    def link(self, story_id: int, other_id: int, *, note: str | None = None, editor: str | None = None) -> Correction:
        """Say that a Chinese story and an English one are the same affair. The latest word on a pair counts."""
        with self._correcting(), self._database.writing() as connection:
            return lazy.world.link(connection, [story_id, other_id], linked=True, signature=signature(note, editor))

    def unlink(self, story_id: int, other_id: int, *, note: str | None = None, editor: str | None = None) -> Correction:
        with self._correcting(), self._database.writing() as connection:
            return lazy.world.link(connection, [story_id, other_id], linked=False, signature=signature(note, editor))

    def alias(
        self,
        *spellings: str,
        file: str | PathLike[str] | None = None,
        part: bool = False,
        note: str | None = None,
        editor: str | None = None,
    ) -> Correction:
        """Make these spellings one entity or, with `part`, different ones. A CSV `file` has a row for each entity."""
        if bool(spellings) == (file is not None):
            raise BadQueryError("give either spellings or a file")
        rows = [list(spellings)] if file is None else lazy.world.read_aliases(Path(file))
        with self._correcting(), self._database.writing() as connection:
            return lazy.world.alias(
                connection, self._follower.resolver, rows, joined=not part, signature=signature(note, editor)
            )

    def undo(self, correction_id: int) -> Correction:
        with self._database.reading() as connection:
            kind = corrections.correction_row(connection, correction_id).kind
        if kind in lazy.world.KINDS:
            with self._correcting(), self._database.writing() as connection:
                return lazy.world.undo(connection, self._follower.resolver, correction_id)
        with self._correcting() as writer, writer.transaction() as transaction:
            return lazy.undo.undo(transaction, correction_id)

    def delete(self, article_id: str, *, namespace: str | None = None) -> list[ArticleSummary]:
        """Remove an article for good. Returns its reposts, which stay."""
        with self._writing() as writer:
            return lazy.retention.delete(writer, str(article_id), self._namespace(namespace), self._follower.catch_up)

    def prune(self, before: When, *, progress: Callable[[str], None] = lambda _: None) -> int:
        """Drop the bodies, profiles and scores of the articles published before then. Returns how many."""
        if (moment := seconds("before", before)) is None:
            raise BadQueryError("before must be a date or time")
        with self._writing() as writer:
            return lazy.retention.prune(writer, moment, progress, self._follower.catch_up)

    @cached_property
    def _models(self) -> "lazy.models.Models":
        return lazy.models.Models(self._settings)

    @cached_property
    def _writer(self) -> "lazy.transaction.Writer":
        return lazy.transaction.Writer(self._database, self._models)

    @cached_property
    def _follower(self) -> "lazy.follower.Follower":
        return lazy.follower.Follower(self._database, self._models)

    @cached_property
    def _summariser(self) -> "lazy.summariser.Summariser":
        return lazy.summariser.Summariser(self._settings)

    @contextmanager
    def _writing(self) -> Iterator["lazy.transaction.Writer"]:
        self.last_change()  # a mistyped path should be reported, not created
        with self._busy:
            yield self._writer

    @contextmanager
    def _correcting(self) -> Iterator["lazy.transaction.Writer"]:
        with self._writing() as writer:
            yield writer
            self._follower.catch_up()

    @contextmanager
    def _corrector(self, note: str | None, editor: str | None) -> Iterator["lazy.corrector.Corrector"]:
        with self._correcting() as writer, writer.transaction() as transaction:
            yield lazy.corrector.Corrector(transaction, signature(note, editor))

    def _search(self, connection: Connection, query: Node, filters: Filters) -> "lazy.search.Search":
        named = entities.find_all(connection, entity_names(query), self._same_as)
        return lazy.search.Search(connection, query, named, filters)

    def _entity(self, connection: Connection, name: str) -> int | None:
        return entities.find_all(connection, [arguments.short("the name", name)], self._same_as).get(name)

    def _same_as(self, spelling: int) -> int:
        return self._models.trained.gazetteer.by_id(spelling).same_as

    def _namespace(self, given: str | None) -> str:
        return self._settings.namespace if given is None else given

    @property
    def _reading(self) -> Reading:
        return Reading.of(self._settings)

    def _source(
        self,
        sources: Iterable[Sources],
        namespace: str | None,
        mapping: Mapping[str, str] | None,
        encoding: str | None,
        full_text: bool,
        watch: bool | threading.Event,
    ) -> "lazy.source.Source":
        settings = dataclasses.replace(self._settings, namespace=self._namespace(namespace))
        stop = watch if isinstance(watch, threading.Event) else threading.Event() if watch else None
        return lazy.source.Source(
            sources, settings, Reading.of(settings, mapping, encoding), full_text=full_text, watch=stop
        )

    def _article(self, given: Mapping[str, Any] | Path | str) -> ArticleRecord:
        if not isinstance(given, Mapping):
            return lazy.match.read_article(given, self._reading)
        try:
            return to_article(dict(given), self._reading)
        except UnreadableError as error:
            raise BadQueryError("cannot use the article: {error}", error=error) from None
