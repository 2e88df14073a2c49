"""Polls the stored feeds, takes in their articles, and notes how each is doing."""

import logging
import threading
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from itertools import takewhile

from matcher.article import Article
from matcher.errors import ConflictError, NewsloomError
from storage import feeds
from storage.database import Connection, Database
from storage.feed_addresses import public_url
from storage.feeds import Polled
from streams.change_log import Follower
from streams.feeds.client import parsed_url
from streams.feeds.feed_reader import FeedReader, Poll
from streams.feeds.guard import FetchError
from streams.feeds.polling import Poller
from streams.feeds.subscribing import location
from streams.ingest.loop import ingest
from streams.models import Models
from streams.settings import Settings
from streams.sources.records import Reading, short_hash
from streams.sources.refusals import Refusal
from streams.transaction import Writer

log = logging.getLogger(__name__)

_TICK_SECONDS = 0.5
_COLLISION = "its items would replace unrelated articles with the same ids"


class Collector:
    """What a poll has seen is kept in memory alone, so a new one fetches everything again, and loses nothing."""

    def __init__(
        self, database: Database, settings: Settings, stop: threading.Event, say: Callable[[str], None]
    ) -> None:
        self._database, self._settings, self._stop, self._say = database, settings, stop, say
        self._writer = Writer(database, Models(settings))
        self._follower = Follower(database, self._writer.models)
        self._poller = Poller(settings.poll_seconds, say)
        self._readers: dict[Polled, FeedReader] = {}
        self._answered: set[Polled] = set()

    def run(self) -> None:
        with closing(self._poller):
            while not self._stop.is_set():
                self._follow_stored()
                named = {feed.name: feed for feed in self._readers}
                polls = [poll for poll in self._poller.polls(_TICK_SECONDS) if poll.url in named]
                polls = self._taken(polls, named)
                if polls and not self._stop.is_set():
                    with self._database.writing() as connection:
                        feeds.lock(connection)
                        for poll in polls:
                            self._note(connection, named[poll.url], poll)

    def _follow_stored(self) -> None:
        """Any process may have changed them. One that has answered and waits again was added anew."""
        with self._database.reading() as connection:
            stored = feeds.to_poll(connection)
        for feed in list(self._readers):
            if feed not in stored or (stored[feed] and feed in self._answered):
                self._poller.drop(self._readers.pop(feed))
                self._answered.discard(feed)
        for feed in stored.keys() - self._readers.keys():
            self._readers[feed] = self._reader(feed)
            self._poller.follow(self._readers[feed])

    def _reader(self, feed: Polled) -> FeedReader:
        settings, named = self._settings, parsed_url(feed.address).host if feed.trusted else None
        return FeedReader(
            feed.name,
            feed.address,
            lambda host: settings.allow_private or host == named,
            settings,
            Reading.of(settings),
            self._say,
            full_text=feed.full_text,
        )

    def _taken(self, polls: Sequence[Poll], named: dict[str, Polled]) -> list[Poll]:
        """Together, in time order. If that fails, each alone, so that only the feed at fault does."""
        items = [item for poll in sorted(polls, key=lambda poll: poll.url) for item in poll.items]
        items.sort(key=lambda item: getattr(item, "published_at", None) or 0)
        if not (failure := self._failure_of(items)):
            return list(polls)
        if len(polls) > 1:
            return [taken for poll in polls for taken in self._taken([poll], named)]
        (poll,) = polls
        self._readers[named[poll.url]].forget()  # so that the next poll tries the rest again
        sound = [] if failure == _COLLISION else [item for item in items if not self._failure_of([item])]
        return [poll._replace(items=sound, failure=failure)]

    def _failure_of(self, items: Sequence[Article | Refusal]) -> str | None:
        """Ingests them."""
        try:
            self._ingest(items)
        except ConflictError:
            return _COLLISION
        except NewsloomError:
            raise  # the database or the model, which is no feed's fault
        except Exception as error:
            return f"an item cannot be clustered: {type(error).__name__}: {error}"
        return None

    def _ingest(self, items: Sequence[Article | Refusal]) -> None:
        if not items:
            return
        until_stopped = takewhile(lambda _: not self._stop.is_set(), items)
        report = ingest(self._writer, until_stopped, catch_up=self._follower.catch_up)
        if report.new or report.updated or report.refused:
            self._say("feeds: " + ", ".join(f"{number:,} {name}" for name, number in report.counts().items()))

    def _note(self, connection: Connection, feed: Polled, poll: Poll) -> None:
        self._answered.add(feed)
        articles = (item for item in poll.items if isinstance(item, Article))
        feeds.note_items(
            connection, feed.id, {short_hash(a.title or a.text, a.published_at): a.published_at for a in articles}
        )
        if poll.failure:
            log.warning("%s: %s", public_url(feed.name, feed.id), poll.failure)
            feeds.note_failure(connection, feed.id, poll.failure, gone=poll.is_gone)
        else:
            feeds.note_success(connection, feed.id, poll.title)
        if poll.moved_to:
            # A server chose the new host, so the operator's trust does not extend to it.
            trusted = feed.trusted and parsed_url(poll.moved_to).host == parsed_url(feed.address).host
            with suppress(FetchError):  # too long to store
                feeds.move(connection, feed.id, location(poll.moved_to, trusted=trusted))
