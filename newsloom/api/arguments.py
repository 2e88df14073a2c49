"""Checks on what callers pass to the API."""

from collections.abc import Sequence
from datetime import UTC, tzinfo
from typing import Literal, TypeVar, get_args

from matcher.article import LEVELS, Level
from matcher.errors import BadQueryError
from storage.lists import MAX_INTEGER, Filters, SearchSort
from streams.settings import SettingError, zone_named
from streams.times import When, seconds

Choice = TypeVar("Choice", bound=str)
Order = Literal["oldest", "newest"]
MAX_PAGE = 1000
MAX_QUERY_CHARS = 200


def filters(
    since: When, until: When, language: str | None, source: str | None, section: str | None, timezone: str | None
) -> Filters:
    def span(zone: tzinfo) -> tuple[int | None, int | None]:
        return seconds("since", since, zone=zone), seconds("until", until, end=True, zone=zone)

    if not timezone or not (since or until):
        return Filters(*span(UTC), language, source, section)
    return Filters(*span(zone(timezone)), language, source, section, dates=span(UTC))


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
