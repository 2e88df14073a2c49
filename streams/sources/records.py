"""From a record of named fields to an article."""

import hashlib
import json
import math
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, tzinfo
from typing import Any

from matcher.article import DAY, Article
from matcher.errors import BadQueryError
from matcher.lang import CODES, UNKNOWN
from matcher.lang.detection import LANGUAGE_FIELD, Neighbours, Prior, detect_language, language_by_script
from storage.days import DaySeconds
from storage.records import FEED_FIELD, IMAGE_FIELD, OWN_DIGEST
from storage.redirects import target_of
from streams.settings import Settings
from streams.sources.dates import AmbiguousDateError, BadDateError, Order, iso_date, read_date
from streams.sources.decoding import codec_name
from streams.sources.exports import flattened, stated_zone
from streams.sources.fields import FIELDS, REVISION_NAMES, FieldMap, is_blank, parse_map, plain_name, rename
from streams.sources.pictures import picture_of
from streams.sources.placeholders import PLACEHOLDER_FIELD, screened
from streams.sources.refusals import MAX_ID_CHARS, MAX_NESTING, MAX_RECORD_BYTES, MIB, Refusal, UnreadableError
from streams.sources.urls import canonical_url

EXPORT_FIELDS = ("event_id", "story_id", "duplicate_of")
_IN_EVERY_EXPORT = {"id", *EXPORT_FIELDS}
_EXACT = {name: name for name in FIELDS}
_ROUNDED_BY_A_SPREADSHEET = re.compile(r"\d(?:[.,]\d+)?E\+\d+")
_WHOLE_NUMBER_AS_FLOAT = re.compile(r"\d+\.0")
_MAY_NAME_A_ZONE = re.compile("[A-Za-z]{2}")
_NO_VALUE = frozenset(["nan", "NaN", "NaT", "null", "NULL", "None", "N/A", "n/a", "NA", "<NA>", "#N/A", "\\N", "-"])

Notify = Callable[[str], None]


@dataclass(frozen=True, slots=True)
class Reading:
    """What the user said about the input, and what the whole of it shows."""

    namespace: str = ""
    mapping: FieldMap = field(default_factory=dict)
    timezone: tzinfo = UTC
    date_order: Order | None = None
    encoding: str | None = None
    prior: Prior = field(default_factory=dict)

    @classmethod
    def of(cls, settings: Settings, mapping: FieldMap | None = None, encoding: str | None = None) -> "Reading":
        codec = encoding and codec_name(encoding)
        if encoding and not codec:
            raise BadQueryError(
                "there is no encoding {encoding!r}; try utf-8, utf-16, gb18030, big5 or cp1252", encoding=encoding[:40]
            )
        order = None if settings.date_order == "auto" else settings.date_order
        return cls(settings.namespace, parse_map(mapping or {}), settings.zone, order, codec)


AS_GIVEN = Reading()


def short_hash(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:16]


def text_of(record: dict[str, Any], name: str) -> str:
    value = record.get(name)
    if value is None:
        return ""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise UnreadableError(f"{name} must be text, not {type(value).__name__}")
    return "" if value in _NO_VALUE else str(value)


def has_id(record: dict[str, Any]) -> bool:
    return bool(text_of(record, "id").strip())


def feed_facts(record: dict[str, Any]) -> dict[str, Any]:
    """For an item of a feed: its `site`, its declared `language`, when it was `updated`, and whether it `shares_link`.

    With `names_source`, the source is only the feed's title.
    A feed that was fetched also has the `host` that served it.
    """
    facts = record.get(FEED_FIELD)
    return facts if isinstance(facts, dict) else {}


def _too_deep(value: Any, allowed: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    children = value.values() if isinstance(value, dict) else value
    return allowed == 0 or any(_too_deep(child, allowed - 1) for child in children)


def named(record: Any, mapping: FieldMap) -> tuple[dict[str, Any], dict[str, str]]:
    """What `rename` gives, for anything that a file or a message may hold."""
    if not isinstance(record, dict):
        raise UnreadableError(f"expected an object with a title or a text, found {type(record).__name__}")
    if _too_deep(record, MAX_NESTING):
        raise UnreadableError(f"nested more than {MAX_NESTING} deep")
    if not mapping and record.keys() >= _IN_EVERY_EXPORT:
        mapping = _EXACT  # its fields were chosen when it was first read
    renamed, used = rename(flattened(record, mapping), mapping)
    if not text_of(renamed, "title").strip() and not text_of(renamed, "text").strip():
        raise UnreadableError("it has neither a title nor a text")
    return renamed, used


def to_article(record: Any, reading: Reading = AS_GIVEN, notify: Notify = lambda _: None) -> Article:
    return build_article(named(record, reading.mapping)[0], reading, notify)


def build_article(record: dict[str, Any], reading: Reading, notify: Notify = lambda _: None) -> Article:
    """From a record that is `named`. The article's own record needs no options to be read alike again."""
    record, exported_from = _without_export_fields(record)
    title, text, namespace = text_of(record, "title"), text_of(record, "text"), reading.namespace or exported_from
    source, url, section = (text_of(record, name).strip() or None for name in ("source", "url", "section"))
    given_id = text_of(record, "id").strip()
    if _WHOLE_NUMBER_AS_FLOAT.fullmatch(given_id):
        record["id"] = given_id = given_id.removesuffix(".0")
    if _ROUNDED_BY_A_SPREADSHEET.fullmatch(given_id):
        notify(f"a spreadsheet has rounded the id to {given_id}, so it is not used")
        record["own_id"], given_id = record.pop("id"), ""
    if any(len(name) > MAX_ID_CHARS or not name.isprintable() for name in (given_id, namespace)):
        raise UnreadableError(f"id and namespace must be at most {MAX_ID_CHARS} printable characters")
    if not (language := _stated_language(record) or _language_code(text_of(record, LANGUAGE_FIELD))):
        language = detect_language(title, text, _declared_language(record), reading.prior)
        if reading.prior and language not in CODES:  # those are told as well alone
            record[LANGUAGE_FIELD] = language
    published_at = _settle_date(record, reading, notify)
    if not given_id:
        canonical = url and canonical_url(url)
        written = text_of(record, PLACEHOLDER_FIELD) or text
        given_id = (
            short_hash(canonical) if canonical else short_hash(_words(title), _words(written), source, published_at)
        )
    url = url and target_of(url)  # only now, since stored ids were made from the URL as given
    date_only, seconds = isinstance(published_at, DaySeconds), published_at and int(published_at)
    facts = language, seconds, source, url, section, namespace, record
    return Article(given_id, title, text, *facts, date_only=date_only, image=picture_of(record, text, url))


def stated_revision(article: Article) -> int | None:
    """When its record or its feed says that it was last changed. A day without a time counts as its noon, UTC."""
    own = (value for name, value in article.record.items() if plain_name(name) in REVISION_NAMES)
    for written in (*own, feed_facts(article.record).get("updated")):
        with suppress(BadDateError, AmbiguousDateError):
            seconds = read_date(str(written), code=article.language)
            return seconds + DAY // 2 * isinstance(seconds, DaySeconds)
    return None


def add_neighbour(neighbours: Neighbours, record: dict[str, Any]) -> None:
    """For a record that is `named`. One that states its language says nothing of those that do not."""
    if not _stated_language(record):
        neighbours.add(text_of(record, "title"), text_of(record, "text"), _declared_language(record))


def _stated_language(record: dict[str, Any]) -> str | None:
    return _language_code(text_of(record, "language"))


def _declared_language(record: dict[str, Any]) -> str | None:
    return _language_code(str(feed_facts(record).get("language")))


def _language_code(tag: str) -> str | None:
    code = tag.strip().lower().replace("_", "-").partition("-")[0]
    return code if re.fullmatch("(?!cn|tw|hk|us)[a-z]{2}", code) else None


def _words(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _without_export_fields(record: dict[str, Any]) -> tuple[dict[str, Any], str]:
    """Also gives the namespace that an export names. Another program's fields of those names are kept."""
    if not record.keys() >= set(EXPORT_FIELDS):
        ours = (*EXPORT_FIELDS, "linked_story_ids")
        return {f"own_{name}" if name in ours else name: value for name, value in record.items()}, ""
    own = {name: value for name, value in record.items() if name not in (*EXPORT_FIELDS, "id_namespace")}
    if own.get("section_by") in ("arrival", "nightly"):  # a model's guess must not become the publisher's word
        own = {name: value for name, value in own.items() if name not in ("section", "section_by")}
    if (detected := own.pop("detected_as", None)) and detected == own.get("language"):  # else someone corrected it
        del own["language"]
        own = {"language" if name == "given_language" else name: value for name, value in own.items()}
    if own.get("image_by") == "newsloom":
        own = {IMAGE_FIELD if name == "image" else name: value for name, value in own.items() if name != "image_by"}
    if _has_our_digest(record):
        del own["digest"]
        own.pop("linked_story_ids", None)
        own = {name.removeprefix("own_") if OWN_DIGEST.fullmatch(name) else name: own[name] for name in own}
    return own, text_of(record, "id_namespace")


def _has_our_digest(export: dict[str, Any]) -> bool:
    """Whether `digest` is the flag that an export adds. One that stands before all our fields is the record's own."""
    order = [name for name in export if name in ("digest", *EXPORT_FIELDS)]
    return str(export.get("digest")).lower() in ("true", "false") and order != ["digest", *EXPORT_FIELDS]


def _settle_date(record: dict[str, Any], reading: Reading, notify: Notify) -> int | None:
    written = text_of(record, "published_at")
    if is_blank(written):
        return None
    language = _stated_language(record) or UNKNOWN
    if language == UNKNOWN and _MAY_NAME_A_ZONE.search(written):
        # The date is part of the id and the fingerprint, so the other items must have no say in it.
        language = language_by_script(text_of(record, "title"), text_of(record, "text"), _declared_language(record))
    try:
        seconds = read_date(written, stated_zone(record) or reading.timezone, reading.date_order, code=language)
    except AmbiguousDateError as error:
        raise UnreadableError(str(error)) from None
    except BadDateError as error:
        notify(f"the date {written[:60]!r} {error}, so the article is kept as undated")
        record |= {"published_at": None, "own_published_at": record["published_at"]}
        return None
    record["published_at"] = iso_date(written, seconds)
    return seconds


def fingerprint(record: dict[str, Any]) -> str:
    """Names a version. It is the same whichever format carried the record, and with the id that an export adds."""
    if PLACEHOLDER_FIELD in record:
        record = record | {"text": record[PLACEHOLDER_FIELD], PLACEHOLDER_FIELD: None}
    cells = {
        name: value.replace("\r\n", "\n")
        if isinstance(value, str)
        else json.dumps(value, ensure_ascii=False, default=str)
        for name, value in record.items()
        if name not in ("id", FEED_FIELD, IMAGE_FIELD, LANGUAGE_FIELD) and not is_blank(value)
    }
    if "url" in cells:
        cells["url"] = canonical_url(cells["url"]) or cells["url"]
    joined = "\0".join(f"{name}\0{cells[name]}" for name in sorted(cells))
    return hashlib.sha256(joined.encode(errors="surrogatepass")).hexdigest()[:16]


def _finite(number: str) -> float | str:
    """One too large for a float stays text, or it would be written back as Infinity, which is not JSON."""
    return float(number) if math.isfinite(float(number)) else number


# NaN is how pandas and Python write a missing value.
_DECODER = json.JSONDecoder(parse_constant=lambda _: None, parse_float=_finite, strict=False)


def parse_json(content: bytes | str, limit: int = MAX_RECORD_BYTES) -> Any:
    if len(content) > limit:
        raise UnreadableError(f"longer than the limit of {limit // MIB} MiB")
    if not content.strip():
        raise UnreadableError("it is empty")
    try:
        return _DECODER.decode(content.decode("utf-8-sig") if isinstance(content, bytes) else content)
    except UnicodeDecodeError as error:
        raise UnreadableError(f"not UTF-8 at byte {error.start + 1}") from None
    except json.JSONDecodeError as error:
        raise UnreadableError(f"not valid JSON at column {error.colno}: {error.msg}") from None
    except (RecursionError, ValueError):
        raise UnreadableError("JSON nested too deep, or with a number too long to read") from None


def read_message(
    content: bytes, origin: str, reading: Reading = AS_GIVEN, notify: Notify = lambda _: None
) -> Article | Refusal:
    """One JSON object, from Kafka or from a program."""
    try:
        record = screened(named(parse_json(content), reading.mapping)[0])
        return build_article(record, reading, lambda note: notify(f"{origin}: {note}"))
    except UnreadableError as error:
        return Refusal.of(origin, str(error), content)
