"""From a record of named fields to an article."""

import hashlib
import json
import math
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from matcher.article import Article
from matcher.text.language import detect_language

EXPORT_FIELDS = ("event_id", "story_id", "duplicate_of")
MAX_ID_CHARS = 300  # two of them, at four bytes a character, still fit a Postgres index entry
MAX_RECORD_BYTES = 8 * 2**20
MAX_NESTING = 64
_KEPT_BYTES = 2**19


class UnreadableError(ValueError):
    """A record that cannot become an article. The message is the cause."""


@dataclass(frozen=True, slots=True)
class Refusal:
    origin: str  # such as "news.jsonl:17"
    reason: str
    content: bytes

    @classmethod
    def of(cls, origin: str, reason: str, content: bytes) -> "Refusal":
        """Keeps the start of a record that is too long to keep whole."""
        return cls(origin, reason, content[:_KEPT_BYTES])


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:16]


def _text(record: dict[str, Any], name: str) -> str:
    value = record.get(name)
    if value is None:
        return ""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise UnreadableError(f"{name} must be text, not {type(value).__name__}")
    return str(value)


def _time(value: str) -> int | None:
    if not value.strip():
        return None
    try:
        moment = datetime.fromisoformat(value.strip())
        return int((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).astimezone(UTC).timestamp())
    except (ValueError, OverflowError):
        raise UnreadableError(f"published_at is not an ISO 8601 date: {value[:60]!r}") from None


def _too_deep(value: Any, allowed: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    children = value.values() if isinstance(value, dict) else value
    return allowed == 0 or any(_too_deep(child, allowed - 1) for child in children)


def to_article(record: Any, namespace: str = "") -> Article:
    if not isinstance(record, dict):
        raise UnreadableError(f"expected an object with a title or a text, found {type(record).__name__}")
    if _too_deep(record, MAX_NESTING):
        raise UnreadableError(f"nested more than {MAX_NESTING} deep")
    title, text = _text(record, "title"), _text(record, "text")
    if not title.strip() and not text.strip():
        raise UnreadableError("it has neither a title nor a text")
    source, url, section = (_text(record, name).strip() or None for name in ("source", "url", "section"))
    published_at = _time(_text(record, "published_at"))
    given_id = _text(record, "id").strip()
    if any(len(name) > MAX_ID_CHARS or not name.isprintable() for name in (given_id, namespace)):
        raise UnreadableError(f"id and namespace must be at most {MAX_ID_CHARS} printable characters")
    language = _text(record, "language").strip().lower().replace("_", "-").partition("-")[0]
    return Article(
        id=given_id or (digest(url) if url else digest(title, text, source, published_at)),
        title=title,
        text=text,
        language=language
        if len(language) == 2 and language.isascii() and language.isalpha()
        else detect_language(title, text),
        published_at=published_at,
        source=source,
        url=url,
        section=section,
        namespace=namespace,
        record={name: value for name, value in record.items() if name not in EXPORT_FIELDS},
    )


def _finite(number: str) -> float | str:
    """One too large for a float stays text, or it would be written back as Infinity, which is not JSON."""
    return float(number) if math.isfinite(float(number)) else number


def parse_json(content: bytes, limit: int = MAX_RECORD_BYTES) -> Any:
    if len(content) > limit:
        raise UnreadableError(f"longer than the limit of {limit // 2**20} MiB")
    if not content.strip():
        raise UnreadableError("it is empty")
    try:
        # NaN is how pandas and Python write a missing value.
        return json.loads(content.decode("utf-8-sig"), parse_constant=lambda _: None, parse_float=_finite, strict=False)
    except UnicodeDecodeError as error:
        raise UnreadableError(f"not UTF-8 at byte {error.start + 1}") from None
    except json.JSONDecodeError as error:
        raise UnreadableError(f"not valid JSON at column {error.colno}: {error.msg}") from None
    except (RecursionError, ValueError):
        raise UnreadableError("JSON nested too deep, or with a number too long to read") from None


def read_message(content: bytes, origin: str, namespace: str = "") -> Article | Refusal:
    """One JSON object, from a line or a message."""
    try:
        return to_article(parse_json(content), namespace)
    except UnreadableError as error:
        return Refusal.of(origin, str(error), content)
