"""Checks on what callers pass to the API."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, tzinfo
from typing import Literal, TypeVar, get_args

from matcher.article import LEVELS, Level
from matcher.errors import BadQueryError
from storage.lists import MAX_INTEGER, Filters, SearchSort
from streams.settings import SettingError, Settings, zone_named
from streams.times import When, seconds

Choice = TypeVar("Choice", bound=str)
Order = Literal["oldest", "newest"]
Languages = str | Sequence[str] | None  # "en", "en,zh" or ["en", "zh"]
MAX_PAGE = 1000
MAX_QUERY_CHARS = 200


def filters(
    since: When, until: When, language: Languages, source: str | None, section: str | None, timezone: str | None
) -> Filters:
    local = zone(timezone) if timezone else None
    span = seconds("since", since, zone=local or UTC), seconds("until", until, end=True, zone=local or UTC)
    return Filters(*span, ",".join(codes("language", language)) or None, source, section, local)


def readers_zone(timezone: str | None, settings: Settings) -> str | None:
    """The zone that was asked for, or else the setting's if that was changed."""
    return timezone or (None if settings.zone is UTC else settings.timezone)


def codes(name: str, given: Languages) -> list[str]:
    return short(name, given if isinstance(given, str) else ",".join(given or ())).lower().replace(",", " ").split()


def ids(given: str | Iterable[int | str]) -> list[int]:
    """From numbers, or from texts with commas between them."""
    written = (given if isinstance(given, str) else ",".join(map(str, given))).replace(",", " ").split()
    if wrong := [each for each in written if not re.fullmatch("[0-9]{1,19}", each)]:
        raise BadQueryError("ids must be whole numbers with commas between, not {text!r}", text=wrong[0][:40])
    if len(written) > MAX_PAGE:
        raise BadQueryError("give at most {most} ids at once", most=MAX_PAGE)
    return list(map(int, written))


def zone(name: str) -> tzinfo:
    try:
        return zone_named(name)
    except SettingError as error:
        raise BadQueryError(error.key, **error.arguments) from None


def within(name: str, value: int, least: int = 1, most: int = MAX_PAGE) -> int:
    if not least <= value <= most:
        raise BadQueryError(
            "{name} must be from {least} to {most}, not {value}", name=name, least=least, most=most, value=value
        )
    return value


def positive(name: str, value: int) -> int:
    """A value too large for SQL is cut to the largest that fits, which still covers every row."""
    if value < 1:
        raise BadQueryError("{name} must be 1 or more, not {value}", name=name, value=value)
    return min(value, MAX_INTEGER - 1)


def short(name: str, text: str) -> str:
    if len(text) > MAX_QUERY_CHARS:
        raise BadQueryError("{name} is longer than {most} characters", name=name, most=MAX_QUERY_CHARS)
    return text


def one_of(name: str, value: Choice, choices: Sequence[Choice]) -> Choice:
    if value not in choices:
        raise BadQueryError(
            "{name} must be one of {choices}, not {value!r}", name=name, choices=", ".join(choices), value=value
        )
    return value


def search_sort(sort: SearchSort) -> SearchSort:
    return one_of("sort", sort, get_args(SearchSort))


def level(level: Level) -> Level:
    if level not in LEVELS:
        raise BadQueryError("level must be event or story, not {level!r}", level=level)
    return level
