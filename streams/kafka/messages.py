"""Message formats. docs/operations.md describes the public ones; the framed ones pass only between workers."""

import base64
import json
import struct
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta
from typing import Any, NamedTuple

from matcher.article import Article
from matcher.errors import refuse_newer
from matcher.profiled import ProfiledArticle
from matcher.text.profile import Profile, is_outdated
from storage.status import EXPIRED
from streams.kafka.brokers import Brokers, Outgoing, Topics, partition_for
from streams.sources.records import Reading, build_article, fingerprint, parse_json
from streams.sources.refusals import Refusal, UnreadableError

FORMAT = 1
NAMESPACE_HEADER = "namespace"
TIMEZONE_HEADER = "timezone"
REPLACE_HEADER = "replace"
REFUSED_HEADER = "newsloom-refused"
_MAGIC = b"newsloom"
_FRAME = struct.Struct("<8sHI")
_EXCERPT_BYTES = 300
_REGISTRY_HEADER = 5  # a zero, and the schema's id in four bytes
_AVRO = (b"Obj\x01", b"\xc3\x01")  # a container, and a single object
_CONNECT_DATE = "org.apache.kafka.connect.data.Date"
_ADVICE = "which newsloom does not read; have the producer send JSON"


def unwrapped(value: bytes) -> bytes:
    if value.startswith(_AVRO):
        raise UnreadableError(f"it is Avro, {_ADVICE}")
    if value.startswith(b"\0\0") and len(value) > _REGISTRY_HEADER:
        schema, value = int.from_bytes(value[1:_REGISTRY_HEADER]), value[_REGISTRY_HEADER:]
        if not value.lstrip().startswith(b"{"):
            raise UnreadableError(f"it is Avro or Protobuf, with schema {schema} of a Schema Registry, {_ADVICE}")
    if b'"payload"' in value:
        found = parse_json(value)
        if isinstance(found, dict) and found.keys() == {"schema", "payload"}:
            return _payload(found["schema"], found["payload"])
    return value


def _payload(schema: Any, payload: Any) -> bytes:
    """A connector that reads lines gives each as one string."""
    with suppress(LookupError, TypeError, AttributeError, OverflowError):
        for field in schema["fields"]:
            if field.get("name") == _CONNECT_DATE and payload.get(name := field["field"]) is not None:
                payload[name] = (date(1970, 1, 1) + timedelta(days=payload[name])).isoformat()
    return (payload if isinstance(payload, str) else json.dumps(payload, ensure_ascii=False)).encode(
        errors="backslashreplace"
    )


class Received(NamedTuple):
    topic: str
    partition: int
    offset: int
    timestamp: int
    value: bytes
    headers: dict[str, bytes]
    expired: int = 0  # if not 0, this is no message: so many offsets from here were removed before they were read

    @property
    def origin(self) -> str:
        return f"{self.topic}[{self.partition}]@{self.offset}"

    @property
    def asks_to_replace(self) -> bool:
        return (self.headers.get(REPLACE_HEADER) or b"").strip().lower() in (b"true", b"1", b"yes")

    def gap(self) -> Refusal:
        return Refusal(f"{self.origin}-{self.offset + self.expired - 1}", EXPIRED, str(self.expired).encode())


def _frame(header: dict[str, Any], *parts: bytes) -> bytes:
    described = json.dumps(header | {"parts": list(map(len, parts))}).encode()
    return b"".join([_FRAME.pack(_MAGIC, FORMAT, len(described)), described, *parts])


def _unframe(value: bytes) -> tuple[dict[str, Any], list[bytes]]:
    if not value.startswith(_MAGIC) or len(value) < _FRAME.size:
        raise UnreadableError("not a message from a newsloom worker")
    _, version, length = _FRAME.unpack_from(value)
    refuse_newer("another worker's message", version, FORMAT)
    start = _FRAME.size + length
    header, parts = json.loads(value[_FRAME.size : start]), []
    for size in header["parts"]:
        parts.append(value[start : start + size])
        start += size
    if start != len(value):
        raise UnreadableError(f"the frame has {len(value):,} bytes, and its header says {start:,}")
    return header, parts


def article_message(topics: Topics, article: Article, may_replace: bool = False) -> Outgoing:
    """Keyed by id, so that an article's versions stay in order."""
    headers = [
        (TIMEZONE_HEADER, b"UTC"),
        *([(NAMESPACE_HEADER, article.namespace.encode())] if article.namespace else []),
        *([(REPLACE_HEADER, b"true")] if may_replace else []),
    ]
    return Outgoing(topics.articles, _content(article), article.id.encode(), headers)


def _content(article: Article) -> bytes:
    return json.dumps(article.record, ensure_ascii=False).encode(errors="backslashreplace")


def profiled_message(topics: Topics, profiled: ProfiledArticle) -> Outgoing:
    article = profiled.article
    header = {"namespace": article.namespace, "section": article.guessed_section, "mentions": profiled.mentions}
    flags = {"replace": True} if profiled.may_replace else {}
    value = _frame(header | flags, _content(article), profiled.profile.to_bytes(), profiled.search_terms.encode())
    return Outgoing(topics.profiles, value, partition=partition_for(article.language))


def _letter(refusal: Refusal) -> bytes:
    content = base64.b64encode(refusal.content).decode()
    return json.dumps(
        {"format": FORMAT, "origin": refusal.origin, "reason": refusal.reason, "content": content}
    ).encode()


def dead_letter(topics: Topics, refusal: Refusal) -> Outgoing:
    return Outgoing(topics.dead_letters, _letter(refusal))


def refusal_note(topics: Topics, refusal: Refusal) -> Outgoing:
    """Has a placing worker store the refusal."""
    note = _frame({"origin": refusal.origin, "reason": refusal.reason}, refusal.content)
    return Outgoing(topics.profiles, note, partition=0)


def relayed_refusal(topics: Topics, refusal: Refusal) -> Outgoing:
    """A dead letter for a worker to pass on, from a publisher that may write only to the articles topic."""
    return Outgoing(
        topics.articles, _letter(refusal), refusal.origin.encode(errors="replace"), [(REFUSED_HEADER, b"1")]
    )


def send_refusals(brokers: Brokers, refusals: Sequence[Refusal], *forms: Callable[[Topics, Refusal], Outgoing]) -> None:
    """Sends each refusal in each form. Where a topic's limit is too low for its content, only the start is sent."""
    wanted = [(form, refusal) for refusal in refusals for form in forms]
    too_large = [wanted[at] for at in brokers.send_what_fits([form(brokers.topics, each) for form, each in wanted])]
    brokers.send(form(brokers.topics, replace(each, content=each.content[:_EXCERPT_BYTES])) for form, each in too_large)


def read_relayed(value: bytes) -> Refusal:
    try:
        letter = json.loads(value)
        return Refusal.of(str(letter["origin"]), str(letter["reason"]), base64.b64decode(letter["content"]))
    except (ValueError, LookupError, TypeError, RecursionError):
        raise UnreadableError(f"it has the header {REFUSED_HEADER}, and is no dead letter") from None


def read_profiled(value: bytes, prepare: Callable[[Article], ProfiledArticle]) -> ProfiledArticle | Refusal:
    """An article whose profile is from another version of the profiler is prepared again."""
    try:
        header, parts = _unframe(value)
        if "reason" in header:
            return Refusal(header["origin"], header["reason"], parts[0])
        record, profile, search_terms = parts
        article, profiled = build_article(json.loads(record), Reading(header["namespace"])), None
        if not is_outdated(profile):
            labelled = replace(article, guessed_section=header["section"])
            profiled = ProfiledArticle(labelled, Profile.from_bytes(profile), search_terms.decode(), header["mentions"])
    except (ValueError, LookupError, TypeError, AttributeError, struct.error) as error:
        raise UnreadableError(f"not a frame that this version of newsloom reads ({error}): publish it again") from None
    profiled = profiled or prepare(article)
    return profiled._replace(fingerprint=fingerprint(article.record), may_replace=bool(header.get("replace")))
