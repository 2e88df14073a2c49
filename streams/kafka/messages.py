"""Message formats. docs/operations.md describes the public ones; the framed ones pass only between workers."""

import base64
import json
import struct
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.article import Article
from matcher.errors import refuse_newer
from matcher.text.profile import Profile, is_outdated
from streams.ingest.prepare import Prepared
from streams.ingest.triage import Incoming
from streams.kafka.brokers import Outgoing
from streams.kafka.topics import Topics, partition_for
from streams.sources.records import Reading, build_article
from streams.sources.refusals import Refusal, UnreadableError

FORMAT = 1
NAMESPACE_HEADER = "namespace"
TIMEZONE_HEADER = "timezone"
REFUSED_HEADER = "newsloom-refused"
_MAGIC = b"newsloom"
_FRAME = struct.Struct("<8sHI")


class Received(NamedTuple):
    topic: str
    partition: int
    offset: int
    key: bytes | None
    value: bytes
    headers: dict[str, bytes]

    @property
    def origin(self) -> str:
        return f"{self.topic}[{self.partition}]@{self.offset}"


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
    return header, parts


def article_message(topics: Topics, article: Article) -> Outgoing:
    """Keyed by id, so that an article's versions stay in order."""
    headers = [
        (TIMEZONE_HEADER, b"UTC"),
        *([(NAMESPACE_HEADER, article.namespace.encode())] if article.namespace else []),
    ]
    return Outgoing(topics.articles, _content(article), article.id.encode(), headers)


def _content(article: Article) -> bytes:
    return json.dumps(article.record, ensure_ascii=False).encode(errors="backslashreplace")


def profiled_message(topics: Topics, article: Article, prepared: Prepared) -> Outgoing:
    header = {"namespace": article.namespace, "section": prepared.section, "mentions": prepared.mentions}
    value = _frame(header, _content(article), prepared.profile.to_bytes(), prepared.search_terms.encode())
    return Outgoing(topics.profiles, value, partition=partition_for(article.language))


def _letter(refusal: Refusal) -> bytes:
    content = base64.b64encode(refusal.content).decode()
    return json.dumps(
        {"format": FORMAT, "origin": refusal.origin, "reason": refusal.reason, "content": content}
    ).encode()


def refusal_messages(topics: Topics, refusal: Refusal) -> list[Outgoing]:
    """The dead letter, and the note that has a placing worker store the refusal."""
    note = _frame({"origin": refusal.origin, "reason": refusal.reason}, refusal.content)
    return [
        Outgoing(topics.dead_letters, _letter(refusal)),
        Outgoing(topics.profiles, note, partition=partition_for(None)),
    ]


def relayed_refusal(topics: Topics, refusal: Refusal) -> Outgoing:
    """A dead letter for a worker to pass on, from a publisher that may write only to the articles topic."""
    return Outgoing(
        topics.articles, _letter(refusal), refusal.origin.encode(errors="replace"), [(REFUSED_HEADER, b"1")]
    )


def read_relayed(value: bytes) -> Refusal:
    try:
        letter = json.loads(value)
        return Refusal.of(str(letter["origin"]), str(letter["reason"]), base64.b64decode(letter["content"]))
    except (ValueError, LookupError, TypeError, RecursionError):
        raise UnreadableError(f"it has the header {REFUSED_HEADER}, and is no dead letter") from None


def read_profiled(value: bytes) -> Incoming | Refusal:
    """What an earlier release profiled comes without its profile, to be prepared again."""
    try:
        header, parts = _unframe(value)
        if "reason" in header:
            return Refusal(header["origin"], header["reason"], parts[0])
        article = build_article(json.loads(parts[0]), Reading(header["namespace"]))
        if len(parts) < 3 or is_outdated(parts[1]):
            return Incoming.of(article)
        prepared = Prepared(Profile.from_bytes(parts[1]), parts[2].decode(), header["section"], header.get("mentions"))
        return Incoming.of(article).completed(prepared)
    except (ValueError, LookupError, TypeError, AttributeError, struct.error) as error:
        raise UnreadableError(str(error)) from None


class PairRequest(NamedTuple):
    """Pairs to score. They are vectorised again where they are scored, which is cheaper than sending the weights."""

    model: str
    language: str
    snapshot: int
    articles: Sequence[tuple[Profile, int | None]]  # with their times
    pairs: Sequence[Sequence[int]]  # positions in `articles`

    def to_bytes(self) -> bytes:
        header = self._asdict() | {"articles": [time for _, time in self.articles]}
        return _frame(header, *(profile.to_bytes() for profile, _ in self.articles))

    @classmethod
    def from_bytes(cls, value: bytes) -> "PairRequest":
        header, parts = _unframe(value)
        articles = list(zip(map(Profile.from_bytes, parts), header["articles"], strict=True))
        return cls(header["model"], header["language"], header["snapshot"], articles, header["pairs"])


def scores_to_bytes(scores: Array | None) -> bytes:
    """None declines the request."""
    return _frame({}) if scores is None else _frame({}, scores.astype("<f4").tobytes())


def scores_from_bytes(value: bytes) -> Array | None:
    _, parts = _unframe(value)
    return np.frombuffer(parts[0], "<f4").reshape(-1, 3) if parts else None
