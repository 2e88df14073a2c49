"""`Newsloom.watches`. Finding and sending alerts is slow to import, and lives in `alerting`."""

import builtins
import datetime
import json
import re
import threading
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, Literal, get_args
from zoneinfo import available_timezones

from matcher.errors import BadQueryError
from newsloom.api import arguments
from newsloom.render.translation import LANGUAGES, SOURCE_LANGUAGE, language_name
from storage import watches
from storage.backends.sql import storable
from storage.database import Database
from storage.reports import Report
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
        dry_run: bool = False,
    ) -> WatchPreview:
        """It starts with the next arrival. Returns what it would have found last week.

        `language` is that of the messages' own words, and `secret` signs webhooks.
        `guarded` is for URLs that come from strangers: they must be public. With `dry_run`, nothing is saved.
        """
        language = wording_language(language, name + "".join(_WORD.findall(query)[:1]))
        timezone = timezone or self._settings.timezone
        columns = _columns(name=name, query=query, on=on, every=every, hour=hour, timezone=timezone, language=language)
        return self._add({"every": None, "watches": "[]"} | columns, notify, secret, guarded, dry_run)

    def add_briefing(
        self,
        name: str,
        *,
        notify: Texts,
        watches: Texts = (),
        languages: Texts = (),
        hour: int = DAILY_HOUR,
        timezone: str | None = None,
        language: str | None = None,
        secret: str | None = None,
        guarded: bool = False,
    ) -> WatchPreview:
        """Each day at this hour, send the day before's briefing. It is listed, tested and removed as a watch is."""
        if not (urls := _listed("notify", notify, MAX_RECEIVERS)):
            raise BadQueryError("a daily briefing needs an address to notify")
        language, timezone = wording_language(language, name), timezone or self._settings.timezone
        columns = _columns(
            name=name, watches=watches, languages=languages, hour=hour, timezone=timezone, language=language
        )
        return self._add(columns | {"grain": BRIEFING, "every": "day"}, urls, secret, guarded, dry_run=False)

    def edit(
        self,
        name: str,
        /,
        *,
        rename: str | None = None,
        query: str | None = None,
        notify: Texts | None = None,
        on: Grain | None = None,
        every: Literal[Interval, "now"] | None = None,
        watches: Texts | None = None,
        languages: Texts | None = None,
        hour: int | None = None,
        timezone: str | None = None,
        language: str | None = None,
        secret: str | None = None,
        guarded: bool = False,
    ) -> WatchPreview:
        """Changes what is given, and keeps the watch's alerts, its unsent messages and its secret.

        `notify` replaces all addresses, and a receiver's `id` stands for its address. `every="now"` ends gathering.
        """
        from streams.alerts import watchlist

        watch, urls = self.get(name), None if notify is None else _listed("notify", notify, MAX_RECEIVERS)
        of_watch: dict[str, Any] = {"query": query, "on": on, "every": every}
        of_briefing: dict[str, Any] = {"watches": watches, "languages": languages}
        own, foreign = (of_briefing, of_watch) if watch.on == BRIEFING else (of_watch, of_briefing)
        if any(each is not None for each in foreign.values()):
            raise BadQueryError("a watch takes a query, and a daily briefing takes watches")
        if watch.on == BRIEFING and urls == []:
            raise BadQueryError("a daily briefing needs an address to notify")
        columns = _columns(name=rename, hour=hour, timezone=timezone, language=language, **own)
        kept = [each.id for each in watch.receivers]
        watchlist.check_receivers(self._settings, urls or [], secret, guarded=guarded, kept=kept)
        shown = watchlist.edit(
            self._database, name, columns | ({"secret": secret} if secret else {}), urls, guarded=guarded
        )
        return replace(self.preview(columns.get("name", name)), secret=shown)

    def pause(self, name: str) -> Watch:
        """It raises and sends nothing until it is resumed. Its unsent alerts wait."""
        from streams.alerts import watchlist

        watchlist.pause(self._database, name)
        return self.get(name)

    def resume(self, name: str) -> Watch:
        """It goes on with the next arrival, or with the next day's briefing."""
        from streams.alerts import watchlist

        watchlist.resume(self._database, name)
        return self.get(name)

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
        return self._alerting.preview(self.get(name))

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
        languages: Texts = (),
        limit: int = BRIEFING_STORIES,
    ) -> Briefing:
        """A day's news, by default that of the newest article. `limit` is of new stories, and of continuing ones.

        With `languages`, only articles in those are read, and an affair is shown in the first that it has.
        """
        names, limit = _listed("watches", watches, _MAX_COVERED), arguments.within("limit", limit)
        return self._alerting.briefing(
            _day(date), zone_name(timezone or self._settings.timezone), names, language_codes(languages), limit
        )

    def send_briefing(
        self, briefing: Briefing, notify: Texts, *, language: str | None = None, secret: str | None = None
    ) -> DeliveryReport:
        """Now, and once."""
        return self._send(briefing, notify, wording_language(language, "".join(briefing.watches)), secret)

    def send_report(
        self, report: Report, notify: Texts, *, language: str | None = None, secret: str | None = None
    ) -> DeliveryReport:
        """Now, and once."""
        return self._send(report, notify, wording_language(language, report.title), secret)

    def _send(self, made: Briefing | Report, notify: Texts, language: str, secret: str | None) -> DeliveryReport:
        from streams.alerts import watchlist

        urls = _listed("notify", notify, MAX_RECEIVERS)
        watchlist.check_receivers(self._settings, urls, secret, guarded=False)
        return self._alerting.send(made, urls, language, secret)

    def _add(
        self, columns: dict[str, Any], notify: Texts, secret: str | None, guarded: bool, dry_run: bool
    ) -> WatchPreview:
        from streams.alerts import watchlist

        urls = _listed("notify", notify, MAX_RECEIVERS)
        watchlist.check_receivers(self._settings, urls, secret, guarded=guarded)
        if dry_run:
            same = {name: columns[name] for name in ("name", "query", "every", "hour", "timezone", "language")}
            unsaved = Watch(**same, on=columns["grain"], watches=[], created_at=None, alert_count=0, receivers=[])
            return self._alerting.preview(unsaved)
        shown = watchlist.add(self._database, columns, urls, secret, guarded=guarded)
        return replace(self.preview(columns["name"]), secret=shown)

    @cached_property
    def _alerting(self) -> "Alerting":
        from newsloom.api.alerting import Alerting

        return Alerting(self._database, self._settings, self._same_as)


def _columns(**given: Any) -> dict[str, Any]:
    """Checks the fields of a watch that are not None, and gives them as they are stored."""
    checks: dict[str, tuple[str, Callable[[Any], Any]]] = {
        "name": ("name", _name),
        "query": ("query", _query),
        "on": ("grain", lambda on: arguments.one_of("on", on, get_args(Grain))),
        "every": ("every", lambda each: None if each == "now" else arguments.one_of("every", each, get_args(Interval))),
        "watches": ("watches", lambda names: json.dumps(_listed("watches", names, _MAX_COVERED))),
        "languages": ("query", lambda codes: " ".join(language_codes(codes))),
        "hour": ("hour", lambda hour: arguments.within("hour", hour, 0, 23)),
        "timezone": ("timezone", zone_name),
        "language": ("language", lambda code: arguments.one_of("language", code, LANGUAGES)),
    }
    return {column: check(given[name]) for name, (column, check) in checks.items() if given.get(name) is not None}


def _name(given: str) -> str:
    if not (0 < len(name := given.strip()) <= MAX_NAME_CHARS and name.replace("\u3000", " ").isprintable()):
        raise BadQueryError("the name must be one line of 1 to {most} characters", most=MAX_NAME_CHARS)
    return name


def _query(given: str) -> str:
    from streams.query_parser import parse

    parse(query := given.strip())
    return storable(query)


@cache
def zone_names() -> list[str]:
    return ["UTC", *sorted(name for name in available_timezones() if "/" in name and not name.startswith("Etc/"))]


def zone_name(given: str) -> str:
    """A zone may also be given by its city alone, in any case."""
    try:
        arguments.zone(given := given.strip())
    except BadQueryError:
        ending = f"/{given.replace(' ', '_').lower()}"
        if found := next((name for name in zone_names() if f"/{name.lower()}".endswith(ending)), None):
            return found
        raise
    return given


def _listed(name: str, given: Texts, most: int) -> list[str]:
    texts = list(dict.fromkeys(each.strip() for each in ([given] if isinstance(given, str) else given)))
    if len(texts) > most:
        raise BadQueryError("{name} takes {most} at most", name=name, most=most)
    return texts


def language_codes(given: Texts) -> list[str]:
    """Each text may hold several, separated by commas."""
    codes = list(dict.fromkeys(arguments.codes("languages", given if isinstance(given, str) else list(given))))
    if wrong := [code for code in codes if not re.fullmatch("[a-z]{2,3}", code)]:
        raise BadQueryError("languages must be codes such as en or zh, not {text!r}", text=wrong[0][:40])
    return codes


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
