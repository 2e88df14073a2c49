"""RSS, Atom, JSON Feed, and OPML lists of them."""

import html
import io
import re
from collections import Counter
from typing import Any
from urllib.parse import urljoin, urlsplit

from streams.sources.formats.pages import without_markup
from streams.sources.formats.rows import Row, Rows, Subscription
from streams.sources.limits import MAX_FEEDS, MAX_ID_CHARS, MAX_RECORD_BYTES, TOO_LONG
from streams.sources.records import short_hash
from streams.sources.refusals import BrokenFileError
from streams.sources.urls import canonical_url

_ROOT = re.compile(r"<(?:\w+:)?(rss|feed|RDF|opml)[\s>]")
_COMMENT = re.compile(r"<!--(?:[^-]++|-(?!->))*+(?:-->)?")
_FEED_ADDRESS = re.compile(r"""\bxmlurl\s*=\s*(?:"([^"]*)"|'([^']*)')""", re.I)
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]")
_UNIQUE_ANYWHERE = re.compile(r"(?:tag|urn):.*|[0-9a-f-]{32,}", re.I)


def root_of(head: str) -> str | None:
    """rss, feed, RDF or opml; None for a web page or other XML."""
    found = _ROOT.search(head)
    return found[1] if found and not re.search("<(?:html|body)", head[: found.start()], re.I) else None


def opml_rows(text: str, name: str) -> Rows:
    """By pattern, because exports often leave & unescaped, which stops an XML parser."""
    addresses = (a or b for a, b in _FEED_ADDRESS.findall(_COMMENT.sub("", text)))
    urls = dict.fromkeys(re.sub(r"&#?\w+;", lambda found: html.unescape(found[0]), each).strip() for each in addresses)
    if not 0 < len(urls) <= MAX_FEEDS:
        raise BrokenFileError(
            f"{name}: the list must name from 1 to {MAX_FEEDS:,} feeds by xmlUrl, and has {len(urls):,}"
        )
    yield from (Subscription(name, url) for url in urls if url)


def xml_feed_rows(text: str, name: str) -> Rows:
    import feedparser

    root = _ROOT.search(text)
    assert root is not None
    # All before the root goes, and with it any entity declarations. A stream, because a string may be taken for a path.
    document = io.BytesIO(_NOT_IN_XML.sub("\ufffd", text[root.start() :]).encode())
    try:
        parsed = feedparser.parse(document, sanitize_html=False, resolve_relative_uris=False)
    except (ValueError, LookupError, OverflowError, RecursionError, AssertionError) as error:
        raise BrokenFileError(f"{name}: not a readable feed: {error}") from None
    whole = f"{root[1]}>" in text[-4096:] or not parsed.bozo
    entries = parsed.entries if whole else parsed.entries[: len(re.findall(r"</(?:item|entry)>", text))]
    source, site = _text(parsed.feed.get("title_detail")), parsed.feed.get("link", "")
    yield from _rows([_entry(entry, source) for entry in entries], name, site or source)
    if not whole:
        raise BrokenFileError(f"{name}: the feed is cut short after {len(entries)} items")


def _text(detail: Any) -> str:
    if not detail or not detail.get("value"):
        return ""
    return without_markup(detail["value"]) if "html" in (detail.get("type") or "html") else str(detail["value"]).strip()


def _entry(entry: Any, source: str) -> dict[str, Any]:
    links = [link.get("href") for link in entry.get("links", []) if link.get("rel") == "alternate"]
    summary = entry.get("summary_detail") or {"value": entry.get("summary", "")}
    permalink = entry.get("link", "")
    return {
        "id": entry.get("id"),
        "title": _text(entry.get("title_detail")),
        "text": max([*map(_text, entry.get("content", [])), _text(summary)], key=len),
        "published_at": entry.get("published") or dict.get(entry, "updated") or entry.get("created"),
        "source": entry.get("source", {}).get("title") or source,
        "url": next(filter(None, links), permalink if "://" in permalink else None),
        "section": next((tag["term"] for tag in entry.get("tags", []) if tag.get("term")), None),
        "author": entry.get("author"),
    }


def is_json_feed(value: Any) -> bool:
    return (
        isinstance(value, dict) and "jsonfeed.org" in str(value.get("version")) and isinstance(value.get("items"), list)
    )


def json_feed_rows(feed: dict[str, Any], name: str) -> Rows:
    def entry(item: dict[str, Any]) -> dict[str, Any]:
        tags = item.get("tags")
        return {
            "id": item.get("id"),
            "title": item.get("title"),
            "text": item.get("content_text")
            or without_markup(str(item.get("content_html") or ""))
            or item.get("summary"),
            "published_at": item.get("date_published") or item.get("date_modified"),
            "source": feed.get("title"),
            "url": item.get("url") or item.get("external_url"),
            "section": tags[0] if isinstance(tags, list) and tags else None,
        }

    records = [entry(item if isinstance(item, dict) else {}) for item in feed["items"]]
    return _rows(records, name, str(feed.get("home_page_url") or feed.get("title") or ""))


def _host(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None


def _rows(records: list[dict[str, Any]], name: str, site: str) -> Rows:
    """An item is named by its own id; where that is no use, by its link; and where that is shared, by its content."""
    base = next((each for each in (name, site) if _host(each)), "")
    records = [{field: value for field, value in record.items() if value not in (None, "")} for record in records]
    for record in records:
        if isinstance(url := record.get("url"), str) and url.startswith(("/", ".")):
            record["url"] = urljoin(base, url) if _host(f"http:{url}") or not url.startswith("//") else url
    distinct = {(field, str(each.get(field)), str(each.get("title"))) for each in records for field in ("id", "url")}
    titles = Counter((field, value) for field, value, _ in distinct)
    for number, record in enumerate(records, 1):
        guid, namespace = str(record.pop("id", "")).strip(), ""
        if guid and titles["id", guid] <= 2:
            if _host(guid) or len(guid) > MAX_ID_CHARS or not guid.isprintable():
                guid = short_hash(canonical_url(guid) or guid)
            elif not _UNIQUE_ANYWHERE.fullmatch(guid):
                namespace = _host(site) or _host(name) or short_hash(site)
            record = {"id": guid} | record
        elif "url" in record and titles["url", str(record["url"])] > 2:
            record = {"id": short_hash(record.get("title"), record.get("published_at"), record["url"])} | record
        row = Row(f"{name}, item {number}", record, namespace, has_own_names=False)
        yield row if sum(len(str(value)) for value in record.values()) <= MAX_RECORD_BYTES else row.refused(TOO_LONG)
