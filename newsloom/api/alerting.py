"""The work behind `Newsloom.watches`: finding alerts, reading them, briefings, and sending both."""

import json
import secrets
import threading
from collections.abc import Callable, Sequence
from datetime import date
from functools import cached_property
from time import time
from typing import TYPE_CHECKING

from matcher.search.query import Node, Or, entity_names
from newsloom.render.messages import alerts_message, briefing_message, catch_up_message, report_message, sample_message
from storage import alerts, entities, watches
from storage.backends.sql import AnyRow
from storage.database import Connection, Database
from storage.matches import Named
from storage.reports import Report
from storage.views import Page, moment
from storage.watches import BRIEFING, BRIEFING_STORIES, Alert, Briefing, DeliveryReport, Watch, WatchPreview
from streams.alerts import listing
from streams.alerts.consumer import AlertConsumer
from streams.alerts.delivery import Delivery, send_now
from streams.alerts.message import Message
from streams.alerts.queries import parsed, with_or
from streams.alerts.receivers import new_secret
from streams.alerts.schedule import next_briefing_day
from streams.alerts.watchlist import watch_views
from streams.settings import Settings, zone_named

if TYPE_CHECKING:
    from streams.change_log import Follower
    from streams.timelines.summariser import Summariser

_PREVIEWED = 10
_CAUGHT_UP = 50  # alerts that a catch-up message lists


def _report(failures: list[str | None]) -> DeliveryReport:
    return DeliveryReport(failures.count(None), 0, list(filter(None, failures)))


class Alerting:
    def __init__(self, database: Database, settings: Settings, same_as: Callable[[int], int]) -> None:
        self._database, self._settings, self._same_as = database, settings, same_as
        self._site = settings.site
        self._delivery = Delivery(database, settings, self._compose)

    def page(self, name: str | None, limit: int, cursor: str | None) -> Page[Alert]:
        with self._database.reading() as connection:
            only = watches.named(connection, name) if name else None
            raised, following = alerts.page(connection, only.id if only else None, limit, cursor)
            saved = {only.id: only} if only else watches.queries(connection)
            return Page(listing.stored(connection, saved, raised, self._site), following)

    def preview(self, watch: Watch) -> WatchPreview:
        """It need not have been saved."""
        if watch.on == BRIEFING:
            return WatchPreview(watch, None, None, 0, [])
        with self._database.reading() as connection:
            until, named = alerts.newest_time(connection, int(time())), self._named(connection, parsed(watch.query))
            found = listing.would_have_found(connection, watch, named, until, _PREVIEWED, self._site)
        return WatchPreview(watch, moment(until - listing.WEEK), moment(until), *found, suggestion=with_or(watch.query))

    def briefing(
        self, day: date | None, timezone: str, names: list[str], languages: list[str], limit: int = BRIEFING_STORIES
    ) -> Briefing:
        from streams.timelines.briefing import Day

        zone = zone_named(timezone)
        with self._database.reading() as connection:
            trees = tuple(parsed(watch.query) for watch in watches.covered(connection, names))
            query = Or(trees) if trees else None
            day = day or alerts.newest_day(connection, int(time()), zone)
            news = Day(connection, day, zone, query, self._named(connection, query) if query else {}, languages)
            new, continuing = (news.part(self._summariser, limit, self._site, new=each) for each in (True, False))
        return Briefing(
            day.isoformat(), timezone, names, new.total, continuing.total, new.stories, continuing.stories, languages
        )

    def deliver(self) -> DeliveryReport:
        self._finder()()
        return self._delivery.once()

    def keep_delivering(self, stop: threading.Event) -> None:
        self._delivery.keep_up(self._finder(), stop)

    def test(self, name: str) -> DeliveryReport:
        with self._database.reading() as connection:
            watch = watches.named(connection, name)
            receivers = watches.receivers_of(connection, [watch.id])[watch.id]
            (view,) = watch_views(connection, [watch])
        message_id = f"test-{secrets.token_hex(8)}"
        if watch.grain == BRIEFING:
            message = self._daily(message_id, watch, next_briefing_day(watch, int(time())) - 1)
            message = message._replace(payload=message.payload | {"test": True})
        else:
            message = sample_message(message_id, watch.name, self.preview(view).alerts, watch.language)
        failures = send_now(self._settings, [(each.url, each.guarded) for each in receivers], message, watch.secret)
        reached = [each for each, failure in zip(receivers, failures, strict=True) if not failure]
        if mended := [each.id for each in reached if each.last_error or each.dropped]:
            with self._database.writing() as connection:
                alerts.note_mended(connection, mended)
        return _report(failures)

    def send(self, made: Briefing | Report, urls: list[str], language: str, secret: str | None) -> DeliveryReport:
        if isinstance(made, Report):
            message = report_message(f"report-{secrets.token_hex(8)}", made, language)
        else:
            message = briefing_message(f"briefing-{secrets.token_hex(8)}", None, made, language)
        return _report(send_now(self._settings, [(url, False) for url in urls], message, secret or new_secret()))

    def _finder(self) -> Callable[[], None]:
        consumer = AlertConsumer(self._database, self._same_as)

        def find() -> None:
            if not consumer.catch_up():
                self._follower.catch_up()
                consumer.catch_up()

        return find

    def _compose(self, watch: AnyRow, items: Sequence[int]) -> Message | None:
        if watch.grain == BRIEFING:
            return self._daily(f"{watch.id:x}-{date.fromordinal(items[0])}", watch, items[0])
        with self._database.reading() as connection:
            raised = alerts.of_watch(connection, watch.id, items)
            found = listing.stored(connection, {watch.id: watch}, raised[-_CAUGHT_UP:], self._site)
        if found and found[0].kind == "late":
            return catch_up_message(found, len(raised) if len(raised) > _CAUGHT_UP else len(found), watch.language)
        return alerts_message(found, watch.language) if found else None

    def _daily(self, message_id: str, watch: AnyRow, day: int) -> Message:
        briefing = self.briefing(
            date.fromordinal(day), watch.timezone, json.loads(watch.watches), watches.languages_of(watch)
        )
        return briefing_message(message_id, watch.name, briefing, watch.language)

    def _named(self, connection: Connection, query: Node) -> Named:
        return entities.find_all(connection, entity_names(query), self._same_as)

    @cached_property
    def _follower(self) -> "Follower":
        """With models of its own, since another thread may be ingesting."""
        from streams.change_log import Follower
        from streams.models import Models

        return Follower(self._database, Models(self._settings))

    @cached_property
    def _summariser(self) -> "Summariser":
        from streams.timelines.summariser import Summariser

        return Summariser(self._settings)
