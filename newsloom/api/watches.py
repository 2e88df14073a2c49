"""`Newsloom.watches`. Finding and sending alerts is slow to import, and lives in `alerting`."""

import builtins
import datetime
import json
import re
import threading
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, get_args

from matcher.errors import BadQueryError
from newsloom.api import arguments
from newsloom.render.translation import LANGUAGES, SOURCE_LANGUAGE, language_name
from storage import watches
from storage.backends.sql import storable
from storage.database import Database
from storage.views import Page
from storage.watches import (
    BRIEFING,
    BRIEFING_STORIES,
    DAILY_HOUR,
    Alert,
    Briefing,
    DeliveryReport,
    Grain,
    Interval,
    Watch,
    WatchPreview,
)
from streams.settings import Settings

if TYPE_CHECKING:
    from newsloom.api.alerting import Alerting


MAX_NAME_CHARS = 100
MAX_RECEIVERS = 20
_MAX_COVERED = 50
_WORD = re.compile(r"\w++(?![:：])")  # a word of a query, unless it names a field
Texts = str | Iterable[str]


class Watches:
    """Saved queries, and daily briefings; see docs/alerts.md."""

    def __init__(self, database: Database, settings: Settings, same_as: Callable[[int], int]) -> None:
        self._database, self._settings, self._same_as = database, settings, same_as

    def add(
        self,
        name: str,
        query: str,
        *,
        notify: Texts = (),
        on: Grain = "event",
        every: Interval | None = None,
        hour: int = DAILY_HOUR,
        timezone: str | None = None,
        language: str | None = None,
        secret: str | None = None,
        guarded: bool = False,
    ) -> WatchPreview:
        """It starts with the next arrival. Returns what it would have found last week.

        `language` is that of the messages' own words, and `secret` signs webhooks.
        `guarded` is for URLs that come from strangers: they must be public.
        """
        from streams.query_parser import parse

        parse(query := query.strip())
        columns = {
            "query": storable(query),
            "grain": arguments.one_of("on", on, get_args(Grain)),
            "watches": "[]",
            "every": None if every is None else arguments.one_of("every", every, get_args(Interval)),
        }
        language = wording_language(language, name + "".join(_WORD.findall(query)[:1]))
        return self._add(name, columns, notify, hour, timezone, language, secret, guarded)

    def add_briefing(
        self,
        name: str,
        *,
        notify: Texts,
        watches: Texts = (),
        hour: int = DAILY_HOUR,
        timezone: str | None = None,
        language: str | None = None,
        secret: str | None = None,
        guarded: bool = False,
    ) -> WatchPreview:
        """Each day at this hour, send the day before's briefing. It is listed, tested and removed as a watch is."""
        if not (urls := _listed("notify", notify, MAX_RECEIVERS)):
            raise BadQueryError("a daily briefing needs an address to notify")
        covered = json.dumps(_listed("watches", watches, _MAX_COVERED))
        columns = {"query": "", "grain": BRIEFING, "watches": covered, "every": "day"}
        return self._add(name, columns, urls, hour, timezone, wording_language(language, name), secret, guarded)

    def list(self) -> builtins.list[Watch]:
        from streams.alerts import watchlist

        with self._database.reading() as connection:
            return watchlist.watch_views(connection, watches.all_watches(connection))

    def get(self, name: str) -> Watch:
        from streams.alerts import watchlist

        with self._database.reading() as connection:
            return watchlist.watch_views(connection, [watches.named(connection, name)])[0]

    def remove(self, name: str) -> Watch:
        """With its alerts, sent or not."""
        watch = self.get(name)
        with self._database.writing() as connection:
            watches.remove(connection, name)
        return watch

    def preview(self, name: str) -> WatchPreview:
        """What it would have found in the week up to the newest article."""
        return self._alerting.preview(name)

    def test(self, name: str) -> DeliveryReport:
        """Send each of its receivers one message now, marked as a test."""
        return self._alerting.test(name)

    def alerts(
        self, watch: str | None = None, *, deliver: bool = False, limit: int = 100, cursor: str | None = None
    ) -> Page[Alert]:
        """The latest first. With `deliver`, first find and send those that are due."""
        limit = arguments.within("limit", limit)
        if deliver:
            self.deliver()
        return self._alerting.page(watch, limit, cursor)

    def deliver(self) -> DeliveryReport:
        """Find alerts, and send the alerts and daily briefings that are due. What fails stays for the next call."""
        return self._alerting.deliver()

    def keep_delivering(self, stop: threading.Event) -> None:
        """Deliver every second until `stop` is set. A receiver that fails is tried less and less often."""
        self._alerting.keep_delivering(stop)

    def briefing(
        self,
        date: datetime.date | str | None = None,
        *,
        timezone: str | None = None,
        watches: Texts = (),
        limit: int = BRIEFING_STORIES,
    ) -> Briefing:
        """A day's news, by default that of the newest article. `limit` is of new stories, and of continuing ones."""
        names, limit = _listed("watches", watches, _MAX_COVERED), arguments.within("limit", limit)
        return self._alerting.briefing(_day(date), self._timezone(timezone), names, limit)

    def send_briefing(
        self, briefing: Briefing, notify: Texts, *, language: str | None = None, secret: str | None = None
    ) -> DeliveryReport:
        """Now, and once."""
        from streams.alerts import watchlist

        urls = _listed("notify", notify, MAX_RECEIVERS)
        watchlist.check_receivers(self._settings, urls, secret, guarded=False)
        return self._alerting.send(briefing, urls, wording_language(language, "".join(briefing.watches)), secret)

    def _add(
        self,
        name: str,
        columns: dict[str, Any],
        notify: Texts,
        hour: int,
        timezone: str | None,
        language: str,
        secret: str | None,
        guarded: bool,
    ) -> WatchPreview:
        from streams.alerts import watchlist

        name, urls = name.strip(), _listed("notify", notify, MAX_RECEIVERS)
        if not (0 < len(name) <= MAX_NAME_CHARS and name.replace("\u3000", " ").isprintable()):
            raise BadQueryError("the name must be one line of 1 to {most} characters", most=MAX_NAME_CHARS)
        when = {"hour": arguments.within("hour", hour, 0, 23), "timezone": self._timezone(timezone)}
        watchlist.check_receivers(self._settings, urls, secret, guarded=guarded)
        columns = columns | when | {"name": name, "language": language}
        shown = watchlist.add(self._database, columns, urls, secret, guarded=guarded)
        return replace(self.preview(name), secret=shown)

    def _timezone(self, given: str | None) -> str:
        arguments.zone(name := given or self._settings.timezone)
        return name

    @cached_property
    def _alerting(self) -> "Alerting":
        from newsloom.api.alerting import Alerting

        return Alerting(self._database, self._settings, self._same_as)


def _listed(name: str, given: Texts, most: int) -> list[str]:
    texts = list(dict.fromkeys(each.strip() for each in ([given] if isinstance(given, str) else given)))
    if len(texts) > most:
        raise BadQueryError("{name} takes {most} at most", name=name, most=most)
    return texts


def wording_language(given: str | None, words: str) -> str:
    """The language of a message's own words: the one given, or else the one in whose script `words` are written."""
    if given:
        return arguments.one_of("language", given, LANGUAGES)
    scripts = _scripts(words) - {"LATIN"}  # which too many languages share
    # A language's name for itself shows its script.
    return next((code for code in LANGUAGES if scripts & _scripts(language_name(code, code))), SOURCE_LANGUAGE)


def _scripts(text: str) -> set[str]:
    """The Unicode name of a letter starts with its script."""
    return {unicodedata.name(letter, "").partition(" ")[0] for letter in text if letter.isalpha()}


def _day(given: datetime.date | str | None) -> datetime.date | None:
    if not given:
        return None
    try:
        day = datetime.date.fromisoformat(given) if isinstance(given, str) else given
    except ValueError:
        day = datetime.date.min
    if not 1 < day.year < 9999:
        raise BadQueryError("date must be an ISO 8601 date, such as 2025-03-01, not {text!r}", text=str(given)[:40])
    return datetime.date(day.year, day.month, day.day)
