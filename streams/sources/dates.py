"""Dates as publishers, exports and spreadsheets write them."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from typing import Literal

from matcher.errors import NewsloomError
from matcher.lang import UNKNOWN, language
from storage.days import DaySeconds
from streams.sources.local_dates import in_any_language, offset_in_country

Order = Literal["dmy", "mdy", "ymd"]

_EARLIEST_YEAR = 1600  # programs write year 1 for no date
_FAR_FUTURE = timedelta(days=30)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
# Where the clocks of Unix, spreadsheets, SQL Server and Windows start, in any zone, stands for no date.
_ZEROS = [
    datetime(*day, tzinfo=UTC)
    for day in ((1970, 1, 1), (1900, 1, 1), (1899, 12, 31), (1899, 12, 30), (1753, 1, 1), (1601, 1, 1))
]
_ZERO_REACH = timedelta(hours=14)
_ZERO_YEAR = re.compile(r"(?<![\d:.+])(?<!\d -)00\d\d(?!\d)|\b0?1 Jan 1 ")  # the parser would make 2001 of year 1
_NUMBER = re.compile(r"\d{1,19}(?:\.\d+)?")
_DIGITS_IN_A_ROW = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(\d\d)?(\d\d)?(\d\d)?")
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?!\d) ?[日号號]?")
_YEAR_ELSEWHERE = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?([1-9]\d{3}|\d\d)(?!\d)")
_WEEKDAY = re.compile(
    r"\(?(?:(?:星期|周|週|礼拜|禮拜)[一二三四五六日天]"
    r"|\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b)\)?[.,]?",
    re.I,
)
_ANY_WEEKDAY = re.compile(r"^[^\W\d]{1,10}\.?, (?=\d\d?\.? (?:[^\W\d]{3}|\w\w?月))")  # as in "Mo, 25 Jun"
_HAN_NUMBER = re.compile(r"[〇○零一二三四五六七八九十]+(?= ?[年月日号號])")
_HAN_DIGITS = str.maketrans("〇○零一二三四五六七八九", "000123456789")
_DAY_THEN_MONTH = re.compile(r"(\d\d?)日?[ -](\d\d?) ?月,?[ -](\d{4})年?")
_MONTH_THEN_DAY = re.compile(r"(\d\d?) ?月 ?(\d\d?)日?(?:,? (\d\d?:\S+(?: \S+)?))?,? (\d{4})(?!\d)")
_TIME_OF_DAY = re.compile(
    r"(?P<before>凌晨|早上|上午|中午|下午|晚上)? ?(?P<hour>\d\d?)"
    r"(?:[:.h时時点點](?:(?P<minute>\d\d?)(?:[:.分](?:(?P<second>\d\d?)(?:秒|[.,]\d+)?)?)?)?)?"
    r" ?(?:(?P<after>[ap])\.?m\.?)?",
    re.I,
)
_OFFSET = re.compile(
    r"(?P<start>.*\d:\d\d(?:[.,]\d+)?(?: ?[ap]m)?) ?(?:GMT|UTC)? ?([+-])(\d\d?):?(\d\d)?"
    r"(?: \(.*\)| [A-Z]+)?(?P<year> \d{4})?",
    re.I,
)
_ZONE_NAME = re.compile(r"(?<![A-Za-z])(?:Z|UTC?|MSK|MES?Z|WIB|WITA|(?!OCT|SEPT|SAT|AT\b)[A-Z]{1,3}T)\b|\(?北京时间\)?")
_HOURS_OF: dict[str, float] = {
    **{"Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3},
    **{"WET": 0, "WEST": 1, "MET": 1, "MEZ": 1, "MEST": 2, "MESZ": 2},
    **{"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
    **{"北京时间": 8, "HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13},
    **{"WAT": 1, "CAT": 2, "SAST": 2, "EAT": 3, "TRT": 3, "PKT": 5, "NPT": 5.75, "ICT": 7, "WIB": 7, "WITA": 8},
    **{"MYT": 8, "PHT": 8, "AWST": 8, "ACST": 9.5, "ACDT": 10.5, "BRT": -3, "ART": -3, "AKST": -9, "AKDT": -8},
}
_ZONE_OF = {"ET": "America/New_York", "CT": "America/Chicago", "MT": "America/Denver", "PT": "America/Los_Angeles"}


class BadDateError(ValueError):
    """The message completes "the date ... "."""


class AmbiguousDateError(NewsloomError):
    """Only the user knows whether the day or the month comes first."""


def read_date(text: str, zone: tzinfo = UTC, order: Order | None = None, *, code: str = UNKNOWN) -> int:
    """Unix seconds. `zone` is for a time that names none; `code` is the language, which tells whose CST is meant.

    A date alone gives `DaySeconds`. So does midnight in no zone, which is how tables and data frames write a date.
    """
    try:
        moment = _moment(text.strip(), zone, order, code)
        date_only = not moment.tzinfo and moment.time() == time()
        moment = (moment if moment.tzinfo else moment.replace(tzinfo=UTC if date_only else zone)).astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        raise BadDateError("cannot be read") from None
    if moment.year < _EARLIEST_YEAR:
        raise BadDateError("cannot be read")
    if moment.year <= 1970 and any(abs(moment - zero) <= _ZERO_REACH for zero in _ZEROS):
        raise BadDateError("stands for no date")
    if moment > datetime.now(UTC) + _FAR_FUTURE:
        raise BadDateError("is far in the future")
    return (DaySeconds if date_only else int)(moment.timestamp())


def as_meant_in(text: str, tag: str) -> str:
    """Without the zone's or the month's name, where a feed's language tag, such as en-IN, tells what it means."""
    if (found := _ZONE_NAME.search(text)) and not _OFFSET.fullmatch(_tidy(text)):
        offset = offset_in_country(found[0], tag, guess=found[0] not in _HOURS_OF)
        if offset is not None and not text[found.end() :].strip():
            text = text[: found.start()] + datetime.now(timezone(offset)).strftime("%z")
    try:
        read_date(text)
    except BadDateError:
        with suppress(BadDateError):
            read_date(text, code=tag[:2].lower())
            return _moment(text.strip(), UTC, None, tag[:2].lower()).isoformat()
    except AmbiguousDateError:
        pass
    return text


def iso_date(text: str, seconds: int) -> str:
    """The text itself where any reader of ISO 8601 would take it for this moment; else the day, or the time in UTC."""
    moment = datetime.fromtimestamp(seconds, UTC)
    try:
        as_written = datetime.fromisoformat(text).replace(microsecond=0)
        if text[4:5] == "-" and (as_written if as_written.tzinfo else as_written.replace(tzinfo=UTC)) == moment:
            return text
    except ValueError:
        pass
    return moment.date().isoformat() if isinstance(seconds, DaySeconds) else moment.isoformat().replace("+00:00", "Z")


def is_time_of_day(text: str) -> bool:
    return ":" in text and bool(_TIME_OF_DAY.fullmatch(_without_zone(_tidy(text), UTC, UNKNOWN)[0]))


class OrderEvidence:
    """Settles over a whole file whether 01/02/2024 is in January or in February."""

    def __init__(self) -> None:
        self._ruled_out: dict[Order, str] = {}
        self._doubtful: str | None = None
        self._firsts: set[str] = set()
        self._lasts: set[str] = set()
        self._dotted = True

    def see(self, text: str, origin: str) -> bool:
        """Returns whether this date depends on the order."""
        found = _YEAR_ELSEWHERE.match(_tidy(text))
        if not found or not (readings := _readings(found)):
            return False
        where = f"{origin} has {text.strip()[:40]!r}"
        for order in ("dmy", "mdy", "ymd"):
            if order not in readings:
                self._ruled_out.setdefault(order, where)
        if len(set(readings.values())) > 1:
            self._doubtful = self._doubtful or where
        self._firsts.add(found[1])
        self._lasts.add(found[4])
        self._dotted &= found[2] == "."
        return True

    def settle(self) -> Order | None:
        if self._doubtful is None and not self._ruled_out:
            return None
        possible: list[Order] = [order for order in ("dmy", "mdy", "ymd") if order not in self._ruled_out]
        if len(possible) > 1 and "ymd" in possible and len(self._firsts) > len(self._lasts):
            possible.remove("ymd")  # the year is what changes least
        if not possible and self._doubtful:
            raise AmbiguousDateError(
                f"the dates disagree on whether the day comes first: {self._ruled_out['mdy']}, and "
                f"{self._ruled_out['dmy']}. Say which is meant, with --date-order dmy or --date-order mdy"
            )
        if len(possible) > 1 and self._doubtful and not (self._dotted and possible == ["dmy", "mdy"]):
            raise AmbiguousDateError(f"{self._doubtful}, and no other date shows its order: {_ask(possible)}")
        return possible[0] if possible else None


def _ask(orders: list[Order]) -> str:
    return "give " + " or ".join(f"--date-order {order}" for order in orders)


def _tidy(text: str) -> str:
    """Without its weekday, and with a Chinese date in figures, year first."""
    text = " ".join(_WEEKDAY.sub(" ", _ANY_WEEKDAY.sub("", unicodedata.normalize("NFKC", text[:100]))).split())
    if "月" not in text:
        return text
    text = _HAN_NUMBER.sub(_in_figures, text)
    if found := _DAY_THEN_MONTH.match(text):
        return found.expand(r"\3年\2月\1日") + text[found.end() :]
    if found := _MONTH_THEN_DAY.match(text):
        return found.expand(r"\4年\1月\2日 \3").strip() + text[found.end() :]
    return text


def _in_figures(number: re.Match[str]) -> str:
    tens, ten, ones = number[0].translate(_HAN_DIGITS).partition("十")
    return (tens or "1") + (ones or "0") if ten else tens


def _moment(text: str, zone: tzinfo, order: Order | None, code: str) -> datetime:
    if _NUMBER.fullmatch(text):
        return _of_number(text)
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        rest, named = _without_zone(_tidy(text), zone, code)
    if not named and (unknown := _ZONE_NAME.search(rest)) and ":" in rest[: unknown.start()]:
        # In a zone that stays ambiguous, only the day is known.
        day = _local_moment(rest[: unknown.start()] + rest[unknown.end() :], order, code).date()
        return datetime.combine(day, time())
    return _local_moment(rest, order, code).replace(tzinfo=named)


def _local_moment(rest: str, order: Order | None, code: str) -> datetime:
    if found := _YEAR_FIRST.match(rest):
        day = date(*map(int, found.groups()))
    elif found := _YEAR_ELSEWHERE.match(rest):
        day = _day_in_order(found, order)
    else:
        try:
            return _in_words(rest)
        except ValueError:
            return in_any_language(rest, code)
    return datetime.combine(day, time(*_time(rest[found.end() :])))


def _of_number(text: str) -> datetime:
    number = float(text)
    if found := _DIGITS_IN_A_ROW.fullmatch(text.removesuffix(".0")):
        try:
            year, month, day, hour, minute, second = (int(part or 0) for part in found.groups())
            return datetime(year, month, day, hour, minute, second)
        except ValueError:
            pass
    if 10_000 <= number < 100_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    if number < 1e8:
        raise ValueError(text)
    while number >= 1e11:  # milliseconds, microseconds or nanoseconds
        number /= 1000
    return datetime.fromtimestamp(number, UTC)


def _without_zone(text: str, zone: tzinfo, code: str) -> tuple[str, tzinfo | None]:
    if found := _OFFSET.fullmatch(text):
        offset = timedelta(hours=int(found[3]), minutes=int(found[4] or 0))
        return found["start"] + (found["year"] or ""), timezone(offset if found[2] == "+" else -offset)
    if not (found := _ZONE_NAME.search(text)):
        return text, None
    name, rest = found[0].strip("()"), " ".join(f"{text[: found.start()]} {text[found.end() :]}".split())
    if name in _ZONE_OF:
        from zoneinfo import ZoneInfo

        return rest, ZoneInfo(_ZONE_OF[name])
    for month in (1, 7):  # the reader's own zone knows best what IST or CST means
        if (local := datetime(2020, month, 1, tzinfo=zone)).tzname() == name:
            return rest, timezone(local.utcoffset() or timedelta())
    if name not in _HOURS_OF:
        return text, None
    return rest, timezone(timedelta(hours=language(code).zone_hours.get(name, _HOURS_OF[name])))


def _readings(found: re.Match[str]) -> dict[Order, date]:
    first, second, last = int(found[1]), int(found[3]), int(found[4])
    tried: dict[Order, tuple[int, int, int]] = {"dmy": (last, second, first), "mdy": (last, first, second)}
    if len(found[4]) == 2 and len(found[1]) == 2:
        tried["ymd"] = first, second, last
    readings = {}
    for order, (year, month, day) in tried.items():
        if year < 100:
            year += 2000 if 2000 + year <= date.today().year + 1 else 1900
        try:
            readings[order] = date(year, month, day)
        except ValueError:
            continue
    return readings


def _day_in_order(found: re.Match[str], order: Order | None) -> date:
    readings = _readings(found)
    if order is None and found[2] == "." and "ymd" not in readings:
        order = "dmy"
    if order in readings:
        return readings[order]
    if len(set(readings.values())) > 1:
        raise AmbiguousDateError(f"the date {found[0]!r} can be read in several ways: {_ask(list(readings))}")
    if not readings:
        raise ValueError(found[0])
    return next(iter(readings.values()))


def _time(text: str) -> tuple[int, int, int]:
    text = text.strip(" ,-T_").removeprefix("at ")
    if not text:
        return 0, 0, 0
    found = _TIME_OF_DAY.fullmatch(text)
    if not found:
        raise ValueError(text)
    hour, half = int(found["hour"]), (found["after"] or found["before"] or "").lower()
    if half and hour <= 12 and not (half == "中午" and hour > 10):
        hour = hour % 12 + (12 if half in ("p", "中午", "下午", "晚上") else 0)
    return hour, int(found["minute"] or 0), int(found["second"] or 0)


def _in_words(text: str) -> datetime:
    """With the month's English name. The parser fills in what is missing, so it is asked twice."""
    from dateutil import parser

    def no_other_zone(name: str | None, offset: int | None) -> None:
        if name or offset:
            raise ValueError(text)

    if not re.search("[a-z]{3}", text, re.I) or _ZERO_YEAR.search(text):
        raise ValueError(text)
    text = re.sub(r"\b([ap])\.m\.", r"\1m", text, flags=re.I)
    first, second = (
        parser.parse(text, default=default, dayfirst=True, tzinfos=no_other_zone)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
    )
    if first != second:
        raise ValueError(text)
    return first
