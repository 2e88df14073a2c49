"""What well-known programs write under names and in shapes of their own."""

import re
from datetime import UTC, tzinfo
from functools import lru_cache
from typing import Any

from streams.sources.fields import FieldMap, columns_for, is_blank, plain_name
from streams.sources.formats.pages import without_markup
from streams.sources.urls import canonical_url

# Where a record with no source names its outlet, best first: trafilatura, Media Cloud, feed readers, news-please,
# GDELT and NewsData.
_OUTLET_NAMES = ("sourcehostname", "medianame", "feedtitle", "sourcedomain", "sourcecommonname", "sourceid")
_HOST_NAMES = ("domain", "hostname", "mediaurl")  # other tables use these for other things
_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)+")
_LINK_NAMES = ("canonicalurl", "documentidentifier", "sourceurl")


@lru_cache(256)
def _columns(names: tuple[str, ...], wanted: tuple[str, ...]) -> list[str]:
    return [name for each in wanted for name in names if plain_name(name) == each]


def _texts(record: dict[str, Any], columns: list[str]) -> list[str]:
    return [value for column in columns if isinstance(value := record.get(column), str) and not is_blank(value)]


def _inside(value: Any, name: str) -> Any:
    first = value[0] if isinstance(value, list) and value else value
    return first.get(name) if isinstance(first, dict) else None


def _is_link(text: str) -> bool:
    return text.startswith(("http://", "https://")) and canonical_url(text) is not None


def flattened(record: dict[str, Any], mapping: FieldMap) -> dict[str, Any]:
    """The record, with a `text`, a `url` and a `source` where it has them only in such a form."""
    names, found = tuple(record), dict[str, Any]()
    usual = columns_for(names, {})
    url, source = (any(not is_blank(record[name]) for name in usual.get(field, ())) for field in ("url", "source"))
    # Google Reader's layout, which FreshRSS, Inoreader and Feedly keep.
    bodies = {
        name: body for name in ("content", "summary") if isinstance(body := _inside(record.get(name), "content"), str)
    }
    if bodies and "text" not in mapping and "text" not in record:
        record = {name: value for name, value in record.items() if name not in bodies}
        found["text"] = max(map(without_markup, bodies.values()), key=len)
    if not url and "url" not in mapping:
        links = [_inside(record.get(name), "href") for name in ("canonical", "alternate")]
        links += filter(_is_link, _texts(record, _columns(names, _LINK_NAMES)))
        if "source" not in mapping and isinstance(given := record.get("source"), str) and _is_link(given):
            links, source, found["source"] = [given], False, None
        if link := next(filter(None, links), None):
            found["url"] = link
    if not source and "source" not in mapping:
        outlets = [_inside(record.get(name), "title") for name in ("origin", "feed")]
        outlets += [name for name in _texts(record, _columns(names, _OUTLET_NAMES)) if not name.isdigit()]
        outlets += filter(_HOST.fullmatch, _texts(record, _columns(names, _HOST_NAMES)))
        if outlet := next(filter(None, outlets), None):
            found["source"] = outlet
    return record | found if found else record


def stated_zone(record: dict[str, Any]) -> tzinfo | None:
    """NewsData gives the zone of its times in a field of its own."""
    return UTC if record.get("pubDateTZ") == "UTC" else None
