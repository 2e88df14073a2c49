"""RSS, Atom, JSON Feed, and OPML lists of them."""

import html
import io
import re
from collections import Counter, defaultdict
from typing import Any
from urllib.parse import unquote

from storage.feed_addresses import hidden_parts, link_without, tokens_in, without_password
from storage.outlets import domain_of
from storage.records import FEED_FIELD, IMAGE_FIELD
from storage.redirects import target_of
from streams.sources.dates import as_meant_in
from streams.sources.formats.pages import without_markup
from streams.sources.formats.rows import Row, Rows, Subscription
from streams.sources.pictures import first_picture, pictures_in
from streams.sources.placeholders import is_real_text
from streams.sources.records import short_hash
from streams.sources.refusals import MAX_FEEDS, MAX_ID_CHARS, MAX_RECORD_BYTES, TOO_LONG, BrokenFileError
from streams.sources.urls import absolute, address_of, canonical_url, host_of
from streams.sources.words import overlap

Record = dict[str, Any]
_UNIQUE_ANYWHERE = re.compile(r"(?:tag|urn):.*|[0-9a-f-]{32,}", re.I)
_SAME_ITEM = 0.7
_ROOT = re.compile(r"<(?:\w+:)?(rss|feed|RDF|opml)[\s>]")
_COMMENT = re.compile(r"<!--(?:[^-]++|-(?!->))*+(?:-->)?")
_ATTRIBUTE = re.compile(r"""\b(\w++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)')""")
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]")
_MEDIA_PREFIX = re.compile(r"""xmlns:([\w.-]+)\s*=\s*["']https?://search\.yahoo\.com/mrss""")
_IMAGE = re.compile(r"<image>(?:\s*+<(\w++)>(?:<!\[CDATA\[[^\]]{0,2000}+\]\]>|[^<]*+)</\1>){1,8}\s*+</image>")
_FIGURE_CAPTION = re.compile(r"<figcaption\b(?:[^<]++|<(?!/?figcaption))*+", re.I)
_PICTURE = re.compile(r"\bimage\b|\.(?:jpe?g|png|gif|webp|avif)\b", re.I)


def _with_anchor(url: str) -> str | None:
    """The id of a URL that has an anchor which `canonical_url` leaves out."""
    parts, canonical = address_of(url), canonical_url(url)
    return (
        short_hash(*parts[:2], sorted(parts.query), parts.anchor)
        if parts and parts.anchor and (not canonical or canonical.endswith("#"))
        else None
    )


def _guid(record: Record) -> str:
    guid = str(record.get("id", "")).strip()
    if host_of(guid) or len(guid) > MAX_ID_CHARS or not guid.isprintable():
        return _with_anchor(guid) or short_hash(canonical_url(guid) or guid)
    return guid


def _url(record: Record) -> str:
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
    """Each record with the first id that is its alone: guid; URL; title, date and URL; all of those and text.

    With it, whether that id is unique only within the site, and whether other items have its URL.
    """
    guids, urls, editions = ([name(record) for record in records] for name in (_guid, _url, _edition))
    shared_guids, shared_urls, shared_editions = (_shared(records, names) for names in (guids, urls, editions))
    found = []
    for record, guid, url, edition in zip(records, guids, urls, editions, strict=True):
        own, is_local = {name: value for name, value in record.items() if name != "id"}, False
        if guid and guid not in shared_guids:
            is_local = guid == str(record["id"]).strip() and not _UNIQUE_ANYWHERE.fullmatch(guid)
            own = {"id": guid} | own
        elif url in shared_urls:
            own = {"id": short_hash(edition, record.get("text")) if edition in shared_editions else edition} | own
        found.append((own, is_local, url in shared_urls))
    return found


def root_of(head: str) -> str | None:
    """rss, feed, RDF or opml; None for a web page or other XML."""
    found = _ROOT.search(head)
    return found[1] if found and not re.search("<(?:html|body)", head[: found.start()], re.I) else None


def opml_rows(text: str, name: str) -> Rows:
    """By pattern, because exports often leave & unescaped, which stops an XML parser."""
    urls: dict[str, str] = {}
    for outline in re.split(r"<(?=outline\b)", _COMMENT.sub("", text), flags=re.I):
        given = {key.lower(): _unescaped(a or b) for key, a, b in _ATTRIBUTE.findall(outline)}
        if "xmlurl" in given:
            urls.setdefault(without_feed_scheme(given["xmlurl"]), given.get("title") or given.get("text", ""))
    if not 0 < len(urls) <= MAX_FEEDS:
        raise BrokenFileError(
            f"{name}: the list must name from 1 to {MAX_FEEDS:,} feeds by xmlUrl, and has {len(urls):,}"
        )
    yield from (Subscription(name, url, title) for url, title in urls.items() if url)


def without_feed_scheme(url: str) -> str:
    """Subscribe buttons and older readers write feed://host/ and feed:https://host/."""
    return re.sub(r"(?i)^feed://", "http://", re.sub(r"(?i)^feed:(?://)?(?=https?://)", "", url))


def _unescaped(value: str) -> str:
    """Only whole entities: html.unescape would also take the &copy of ?a=1&copy=2."""
    return re.sub(r"&#?\w+;", lambda found: html.unescape(found[0]), value).strip()


def xml_feed_rows(text: str, name: str, fetched_from: str | None) -> Rows:
    import feedparser

    root = _ROOT.search(text)
    assert root is not None
    # All before the root goes, and with it any entity declarations. A stream, because a string may be taken for a path.
    document = io.BytesIO(_with_captions_apart(_NOT_IN_XML.sub("\ufffd", text[root.start() :])).encode())
    try:
        parsed = feedparser.parse(document, sanitize_html=False, resolve_relative_uris=False)
    except (ValueError, LookupError, OverflowError, RecursionError, AssertionError) as error:
        raise BrokenFileError(f"{name}: not a readable feed: {error}") from None
    whole = f"{root[1]}>" in text[-4096:] or not parsed.bozo
    entries = parsed.entries if whole else parsed.entries[: len(re.findall(r"</(?:item|entry)>", text))]
    source, site = _text(parsed.feed.get("title_detail")), parsed.feed.get("link", "")
    own = (link.get("href", "") for link in parsed.feed.get("links", []) if link.get("rel") == "self")
    records = [_entry(entry, parsed.feed.get("language")) for entry in entries]
    yield from _rows(records, name, source, site or source, fetched_from, next(own, ""))
    if not whole:
        raise BrokenFileError(f"{name}: the feed is cut short after {len(entries)} items")


def _with_captions_apart(document: str) -> str:
    """feedparser takes a picture's title and description for the item's, so they get names that it does not know."""
    prefixes = "|".join(map(re.escape, {"media", *_MEDIA_PREFIX.findall(document)[:8]}))
    document = _IMAGE.sub("", document)
    return re.sub(rf"(</?)(?:{prefixes}):(title|description)\b[^<>]*?(/?>)", r"\1caption_\2\3", document)


def _text(detail: Any) -> str:
    if not detail or not detail.get("value"):
        return ""
    return without_markup(detail["value"]) if "html" in (detail.get("type") or "html") else str(detail["value"]).strip()


def _body(details: list[Any], title: str) -> str:
    """The longest, unless that is a notice or only a picture's caption."""

    def merit(detail: Any, text: str) -> tuple[bool, int]:
        uncaptioned, captions = _FIGURE_CAPTION.subn("", detail.get("value") or "")
        return is_real_text(without_markup(uncaptioned) if captions else text, title), len(text)

    return max(((detail, _text(detail)) for detail in details), key=lambda each: merit(*each))[1]


def _has_only_pictures(entry: Any) -> bool:
    if media := entry.get("media_content"):
        return all(map(_is_picture, media))
    return "media_thumbnail" in entry and "media_player" not in entry


def _entry(entry: Any, language: str | None) -> dict[str, Any]:
    urls = [link.get("href") for link in entry.get("links", []) if link.get("rel") == "alternate"]
    summary = entry.get("summary_detail") or {"value": entry.get("summary", "")}
    permalink = entry.get("link", "")
    title = _text(entry.get("title_detail"))
    text = _body([*entry.get("content", []), summary], title)
    if not text and not (title and _has_only_pictures(entry)):  # a video is described there alone
        text = _text({"value": entry.get("caption_description")})
    return {
        "id": entry.get("id"),
        "title": title or _text({"value": entry.get("caption_title")}),
        "text": text,
        "published_at": entry.get("published") or dict.get(entry, "updated") or entry.get("created"),
        "source": entry.get("source", {}).get("title") or _credited(entry),
        "url": next(filter(None, urls), permalink if "://" in permalink else None),
        "section": next((tag["term"] for tag in entry.get("tags", []) if tag.get("term")), None),
        "author": entry.get("author"),
        "language": entry.get("language") or entry.get("title_detail", {}).get("language") or language,
        "updated": dict.get(entry, "updated"),
        IMAGE_FIELD: _pictures(entry, [*entry.get("content", []), summary]),
    }


def _pictures(entry: Any, bodies: list[Any]) -> list[Any]:
    """The candidates, best first. An item often has its picture in several sizes."""

    def width(media: dict[str, str]) -> int:
        return int(found[0]) if (found := re.match("[0-9]{1,6}", media.get("width") or "")) else 0

    media, thumbnails = (
        sorted(entry.get(f"media_{kind}", []), key=width, reverse=True) for kind in ("content", "thumbnail")
    )
    attached = [each for each in (*media, *entry.get("enclosures", [])) if _is_picture(each)]
    unstated = [each for each in media if not each.get("medium") and not each.get("type")]
    inline = (each for body in bodies for each in pictures_in(body.get("value") or ""))
    return [*attached, *thumbnails, *inline, entry.get("image"), *unstated]


def _is_picture(media: Any) -> bool:
    return bool(_PICTURE.search(str(media.get("medium") or media.get("type") or media.get("url") or media.get("href"))))


def _credited(entry: Any) -> str | None:
    """Search engines name the outlet in an element of their own, such as News:Source. Dublin Core's is for a URL."""
    names = (value for key, value in entry.items() if key.endswith("_source") and key != "dc_source")
    return next((name.strip() for name in names if isinstance(name, str) and "://" not in name), None)


def is_json_feed(value: Any) -> bool:
    return (
        isinstance(value, dict) and "jsonfeed.org" in str(value.get("version")) and isinstance(value.get("items"), list)
    )


def json_feed_rows(feed: dict[str, Any], name: str, fetched_from: str | None) -> Rows:
    def entry(item: dict[str, Any]) -> dict[str, Any]:
        tags = item.get("tags")
        return {
            "id": item.get("id"),
            "title": item.get("title"),
            "text": item.get("content_text")
            or without_markup(str(item.get("content_html") or ""))
            or item.get("summary"),
            "published_at": item.get("date_published") or item.get("date_modified"),
            "source": None,
            "url": item.get("url") or item.get("external_url"),
            "section": tags[0] if isinstance(tags, list) and tags else None,
            "language": item.get("language") or feed.get("language"),
            "updated": item.get("date_modified"),
            IMAGE_FIELD: [item.get("image"), item.get("banner_image"), *pictures_in(str(item.get("content_html")))],
        }

    records = [entry(item if isinstance(item, dict) else {}) for item in feed["items"]]
    site = str(feed.get("home_page_url") or feed.get("title") or "")
    return _rows(records, name, feed.get("title"), site, fetched_from, str(feed.get("feed_url") or ""))


def _secrets(base: str, site: str) -> set[str]:
    """What a relative URL must not inherit. A folder of the site's own page is public, unless it is a token."""
    folders = set() if site.partition("?")[0] == base.partition("?")[0] else set(unquote(site).split("/"))
    return hidden_parts(base) - (folders - tokens_in(base))


def _with_outlets(records: list[Record], title: Any, site: str) -> list[bool]:
    """Gives the feed's title as the source to its own items that name none, and says which those are.

    An item is another outlet's if the site redirects to it, or if the feed's links go to many domains.
    """
    own = domain_of(site)
    urls = [str(record.get("url") or "") for record in records]
    domains = [domain_of(host_of(target_of(url)) or site) for url in urls]
    counts = Counter(domains)
    is_aggregator = 2 * counts[own] < len(urls) and 2 * max(counts.values()) <= len(urls)
    titled = []
    for record, url, domain in zip(records, urls, domains, strict=True):
        is_foreign = domain != own and (is_aggregator or domain_of(host_of(url) or "") == own)
        titled.append(not record["source"] and not is_foreign)
        if titled[-1]:
            record["source"] = title
    return titled


def _rows(
    records: list[dict[str, Any]], name: str, title: Any, site: str, fetched_from: str | None, own_url: str
) -> Rows:
    """`fetched_from` is None for a feed in a file. `own_url` is where the feed says that it is."""
    base = next((each for each in (fetched_from or own_url, name, site) if host_of(each)), "")
    secrets = _secrets(base, site)
    namespace = host_of(site) or host_of(name) or short_hash(site)
    titled = _with_outlets(records, title, namespace)
    records = [{field: value for field, value in record.items() if value not in (None, "")} for record in records]
    public_urls = {}
    for record in records:
        if isinstance(written := record.get("url"), str):
            record["url"] = url = absolute(written, base)
            inherited = {each for each in secrets if each not in re.split("[/?&=#]", unquote(written))}
            public_urls[url] = url if url == written else without_password(link_without(url, inherited))
    for number, (record, is_local, shares_url) in enumerate(named_items(records), 1):
        language, updated, pictures = (record.pop(field, None) for field in ("language", "updated", IMAGE_FIELD))
        if language and isinstance(record.get("published_at"), str):
            record["published_at"] = as_meant_in(record["published_at"], str(language))
        record[FEED_FIELD] = {
            "site": namespace,
            "host": host_of(name),
            "language": language,
            "updated": updated,
            "shares_link": shares_url,
            "names_source": titled[number - 1],
        }
        if isinstance(full := record.get("url"), str) and full != public_urls[full]:
            record["url"] = public_urls[full]
            if fetched_from:
                record[FEED_FIELD]["link"] = full  # for FeedReader, which takes it out again
        # A relative URL is taken from the item's public address, and so inherits no token from the feed's.
        if picture := first_picture(pictures, str(record.get("url", ""))):
            record[IMAGE_FIELD] = picture
        row = Row(f"{name}, item {number}", record, namespace if is_local else "", has_own_names=False)
        yield row if sum(len(str(value)) for value in record.values()) <= MAX_RECORD_BYTES else row.refused(TOO_LONG)
