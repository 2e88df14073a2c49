"""What well-known programs write under names and in shapes of their own."""

import re
from datetime import UTC, tzinfo
from functools import lru_cache
from typing import Any

from streams.sources.fields import FieldMap, columns_for, is_blank, plain_name
from streams.sources.formats.pages import without_markup
from streams.sources.urls import canonical_url, host_of

# Where a record with no source names its outlet, best first.
_OUTLET_NAMES = (
    "sourcehostname",  # trafilatura
    "medianame",  # Media Cloud
    "feedtitle",  # Tiny Tiny RSS
    "outletname",  # GDELT
    "metasitename",  # newspaper
    "namesource",  # NewsCatcher
    "sourcedomain",  # news-please
    "sourcecommonname",  # GDELT
    "sourceid",  # NewsData
)
_HOST_NAMES = ("domain", "hostname", "mediaurl", "canonicaldomain", "cleanurl")  # other tables have other things there
_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)+")
_URL_NAMES = ("canonicalurl", "documentidentifier", "sourceurl")
_TEXT_NAMES = ("textcontent", "rawtext", "desc")  # Media Cloud, trafilatura, GDELT


@lru_cache(256)
def _columns(names: tuple[str, ...], wanted: tuple[str, ...]) -> list[str]:
    return [name for each in wanted for name in names if plain_name(name) == each]


def _texts(record: dict[str, Any], columns: list[str]) -> list[str]:
    return [value for column in columns if isinstance(value := record.get(column), str) and not is_blank(value)]


def _inside(value: Any, name: str) -> Any:
    first = value[0] if isinstance(value, list) and value else value
    return first.get(name) if isinstance(first, dict) else None


def _is_url(text: str) -> bool:
    return text.startswith(("http://", "https://")) and canonical_url(text) is not None


def flattened(record: dict[str, Any], mapping: FieldMap) -> dict[str, Any]:
    """The record, with a `text`, a `url` and a `source` where it has them only in such a form."""
    names, found = tuple(record), dict[str, Any]()
    usual = columns_for(names, {})
    urls, outlets = (
        [record[name] for name in usual.get(field, ()) if not is_blank(record[name])] for field in ("url", "source")
    )
    # Google Reader's layout, which FreshRSS, Inoreader and Feedly keep.
    bodies = {
        name: body for name in ("content", "summary") if isinstance(body := _inside(record.get(name), "content"), str)
    }
    if bodies and "text" not in mapping and "text" not in record:
        record = {name: value for name, value in record.items() if name not in bodies}
        found["text"] = max(map(without_markup, bodies.values()), key=len)
    elif "text" not in usual and "text" not in mapping and (texts := _texts(record, _columns(names, _TEXT_NAMES))):
        found["text"] = texts[0]
    # trafilatura's `source` is the page's URL.
    given = None if mapping.keys() & {"url", "source"} else record.get("source")
    if isinstance(given, str) and _is_url(given) and urls in ([], [given]):
        outlets, found["source"] = outlets[1:], None
        found |= {} if urls else {"url": given}
    elif not urls and "url" not in mapping and (url := _url(record)):
        found["url"] = url
    if not outlets and "source" not in mapping and (outlet := _outlet(record)):
        found["source"] = outlet
    return record | found if found else record


def _url(record: dict[str, Any]) -> Any:
    urls = [_inside(record.get(name), "href") for name in ("canonical", "alternate")]
    urls += filter(_is_url, _texts(record, _columns(tuple(record), _URL_NAMES)))
    return next(filter(None, urls), None)


def _outlet(record: dict[str, Any]) -> Any:
    names = tuple(record)
    outlets = [_inside(record.get(name), "title") for name in ("origin", "feed")]
    outlets += [name for name in _texts(record, _columns(names, _OUTLET_NAMES)) if not name.isdigit()]
    outlets += filter(_HOST.fullmatch, _texts(record, _columns(names, _HOST_NAMES)))
    # GDELT's CSV, and a feed with no title, have only a URL.
    site = record.get("URL") if "MobileURL" in record else _inside(record.get("origin"), "htmlUrl")
    return next(filter(None, outlets), None) or (isinstance(site, str) and host_of(site))


def stated_zone(record: dict[str, Any]) -> tzinfo | None:
    """NewsData gives the zone of its times in a field of its own."""
    return UTC if record.get("pubDateTZ") == "UTC" else None
