"""The names of months and time zones in each language and country, from CLDR and the zone database."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cache, lru_cache
from zoneinfo import ZoneInfo, available_timezones

import regex

_CLOCK = re.compile(r"(?<![\d.])(\d\d?)(?::| ?h ?|\.)(\d\d)(?::(\d\d))?(?![\d.]\d|\d)(?: ?([ap])\.? ?m\b)?", re.I)
_TOKEN = regex.compile(r"\d+|[\p{L}\p{M}]+")


def _plain(name: str) -> str:
    """Without the accents that feeds often leave out."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.casefold()))


@cache
def _languages() -> frozenset[str]:
    from babel.localedata import locale_identifiers

    return frozenset(each for each in locale_identifiers() if len(each) == 2)


@cache
def _names(code: str) -> tuple[dict[str, int], set[str]]:
    """A language's months by name, and its words for p.m."""
    from babel import Locale

    locale, months = Locale(code), dict[str, set[int]]()
    for context in ("format", "stand-alone"):
        for width in ("wide", "abbreviated"):
            for number, name in locale.months[context][width].items():
                word = max(_TOKEN.findall(_plain(name)), key=len)
                for form in (word, word[:3]):
                    months.setdefault(form, set()).add(number)
    afternoon = locale.day_periods["format"]["abbreviated"].get("pm", "")
    sure = {word: min(numbers) for word, numbers in months.items() if len(numbers) == 1 and len(word) > 2}
    return sure, {_plain(afternoon).strip(".")}


def in_any_language(text: str, code: str) -> datetime:
    """A date with its month's name. If the language `code` lacks that name, all those that have it must agree."""
    clock = _CLOCK.search(text)
    tokens = _TOKEN.findall(_plain(text.replace(clock[0], " ") if clock else text))
    numbers = sorted(filter(str.isdecimal, tokens), key=len)
    if len(numbers) != 2 or len(numbers[0]) > 2 or len(numbers[1]) != 4:
        raise ValueError(text)
    at = tokens.index(numbers[0])
    # The words after the day come first, since a weekday before it may be spelled like a month.
    near = [word for word in (*tokens[at + 1 : at + 3], *tokens[:at][-1:]) if not word.isdecimal()]

    def readings(word: str, codes: frozenset[str]) -> Iterator[datetime]:
        for months, afternoon in map(_names, codes):
            if word in months:
                hour, minute, second = (int(part or 0) for part in clock.groups()[:3]) if clock else (0, 0, 0)
                half = clock and (clock[4] or "p" * bool(afternoon.intersection(tokens))).lower()
                hour = hour % 12 + 12 * (half == "p") if half and hour <= 12 else hour
                yield datetime(int(numbers[1]), months[word], int(numbers[0]), hour, minute, second)

    for word in near:
        found = set(readings(word, _languages() & {code})) or set(readings(word, _languages()))
        if len(found) == 1:
            return found.pop()
        if found:
            break
    raise ValueError(text)


@lru_cache(256)
def offset_in_country(name: str, tag: str, *, guess: bool) -> timedelta | None:
    """What a zone's abbreviation means in the country of a tag such as en-IN; with `guess`, also of a bare language."""
    from babel.core import get_global

    code, *parts = re.split("[-_]", tag)
    if guess:
        parts += get_global("likely_subtags").get(code.lower(), "").split("_")[1:]
    country = next((part.upper() for part in parts if len(part) == 2), "")
    zones = available_timezones().intersection(get_global("territory_zones").get(country, ())) if country else ()
    seasons = (datetime(2020, month, 1, tzinfo=ZoneInfo(zone)) for zone in zones for month in (1, 7))
    offsets = {each.utcoffset() for each in seasons if each.tzname() == name}
    return offsets.pop() if len(offsets) == 1 else None
