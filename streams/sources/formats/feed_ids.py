"""Names the items of one feed. streams/ingest/identity.py then compares them with what is stored."""

import re
from collections import defaultdict
from typing import Any

from streams.sources.limits import MAX_ID_CHARS
from streams.sources.records import short_hash
from streams.sources.urls import address_of, canonical_url, host_of
from streams.sources.words import overlap

Record = dict[str, Any]
_UNIQUE_ANYWHERE = re.compile(r"(?:tag|urn):.*|[0-9a-f-]{32,}", re.I)
_SAME_ITEM = 0.7


def _with_anchor(url: str) -> str | None:
    """The id of a URL that has an anchor which `canonical_url` leaves out."""
    address, canonical = address_of(url), canonical_url(url)
    return (
        short_hash(*address[:2], sorted(address.query), address.anchor)
        if address and address.anchor and (not canonical or canonical.endswith("#"))
        else None
    )


def _guid(record: Record) -> str:
    guid = str(record.get("id", "")).strip()
    if host_of(guid) or len(guid) > MAX_ID_CHARS or not guid.isprintable():
        return _with_anchor(guid) or short_hash(canonical_url(guid) or guid)
    return guid


def _link(record: Record) -> str:
    return canonical_url(str(record.get("url", ""))) or ""


def _edition(record: Record) -> str:
    return short_hash(record.get("title"), record.get("published_at"), record.get("url"))


def _are_one_item(records: list[Record]) -> bool:
    """Feeds list an item twice, or leave its last version in."""
    texts = {f"{each.get('title')} {each.get('text', '')}" for each in records}
    if len(texts) != 2:
        return len(texts) == 1 and len({str(each.get("published_at")) for each in records}) <= 2
    first, *others = (address_of(str(each.get("url", ""))) for each in records)
    return bool(first and first.is_permalink and set(others) == {first} and overlap(*texts) >= _SAME_ITEM)


def _shared(records: list[Record], names: list[str]) -> set[str]:
    """The names that different items have."""
    holders = defaultdict(list)
    for name, record in zip(names, records, strict=True):
        holders[name].append(record)
    return {name for name, held in holders.items() if name and len(held) > 1 and not _are_one_item(held)}


def named_items(records: list[Record]) -> list[tuple[Record, bool, bool]]:
    """Each record with the first id that is its alone: guid; link; title, date and link; all of those and text.

    With it, whether that id is unique only within the site, and whether other items have its link.
    """
    guids, links, editions = ([name(record) for record in records] for name in (_guid, _link, _edition))
    shared_guids, shared_links, shared_editions = (_shared(records, names) for names in (guids, links, editions))
    found = []
    for record, guid, link, edition in zip(records, guids, links, editions, strict=True):
        own, is_local = {name: value for name, value in record.items() if name != "id"}, False
        if guid and guid not in shared_guids:
            is_local = guid == str(record["id"]).strip() and not _UNIQUE_ANYWHERE.fullmatch(guid)
            own = {"id": guid} | own
        elif link in shared_links:
            own = {"id": short_hash(edition, record.get("text")) if edition in shared_editions else edition} | own
        found.append((own, is_local, link in shared_links))
    return found
