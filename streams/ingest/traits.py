"""All that tells one article from another, as hashes, so that it can outlive a deleted article's text."""

import json
import re
import zlib
from dataclasses import dataclass, fields
from functools import cached_property

from matcher.article import Article
from streams.sources.records import feed_facts, short_hash
from streams.sources.urls import Address, address_of
from streams.sources.words import words_of

_GUID_CHARS = 5  # a shorter one may be a year
_NUMBER_AT_END = re.compile(r"/[a-z]{0,3}(\d+)(?:\.\w+)?$")
_DIGITS_AS_LETTERS = str.maketrans("0123456789", "ghijklmnop")


def wording_of(article: Article) -> tuple[str, str]:
    return " ".join(article.title.split()), " ".join(article.text.split())


@dataclass
class Traits:
    """What is empty in the article is empty here."""

    title: str
    text: str
    source: str
    published_at: int | None
    address: Address | None  # masked
    is_permalink: bool
    link_holds_id: bool
    site: str  # that its feed says it belongs to; empty if no feed is known to have brought it
    host: str  # that the feed was fetched from; for a file, its site
    _plain: str = ""  # never packed

    @classmethod
    def of(cls, article: Article) -> "Traits":
        title, text = wording_of(article)
        address, feed = address_of(article.url), feed_facts(article.record)
        is_number = len(article.id) >= _GUID_CHARS and any(map(str.isdigit, article.id))
        return cls(
            _hashed(title),
            _hashed(text),
            _hashed(article.source or ""),
            article.published_at,
            address and _masked(address),
            bool(address and address.is_permalink),
            bool(address and is_number and article.id in address.path),
            str(feed.get("site") or ""),
            str(feed.get("host") or feed.get("site") or ""),
            f"{article.title} {article.text}",
        )

    @cached_property
    def words(self) -> frozenset[int]:
        """Sixteen bits of each, in no order: enough to compare two texts, and too little to give one back."""
        return frozenset(zlib.crc32(word.encode(errors="replace")) & 0xFFFF for word in words_of(self._plain))

    @property
    def wording(self) -> str:
        return f"{self.title} {self.text}"

    @cached_property
    def page(self) -> str | None:
        return self.address and short_hash(*self.address[:2], sorted(self.address.query))

    def overlap(self, other: "Traits") -> float:
        """The share of the shorter text's words that the other has too."""
        return len(self.words & other.words) / max(1, min(len(self.words), len(other.words)))

    def seconds_from(self, other: "Traits") -> int:
        return abs(self.published_at - other.published_at) if self.published_at and other.published_at else 0

    def packed(self) -> str:
        names = (*(field.name for field in fields(self) if field.name != "_plain"), "words")
        return json.dumps({name: getattr(self, name) for name in names}, default=sorted, separators=(",", ":"))

    @classmethod
    def unpacked(cls, packed: str) -> "Traits":
        values = json.loads(packed)
        if values["address"]:
            host, path, query, anchor = values["address"]
            values["address"] = Address(host, path, frozenset(query), anchor)
        words = frozenset(values.pop("words"))
        traits = cls(**values)
        traits.words = words
        return traits


def _hashed(text: str) -> str:
    return text and short_hash(text).translate(_DIGITS_AS_LETTERS)


def _masked(address: Address) -> Address:
    """A slug repeats the headline. Two masked addresses compare as the real ones do."""
    path = _hashed(address.path)
    if number := _NUMBER_AT_END.search(address.path):
        path += f"/{number[1]}"
    elif address._replace(query=frozenset()).is_permalink:
        path += "-a-slug"
    # A parameter with no value may be a slug too.
    query = (f"{each.partition('=')[0] if '=' in each else _hashed(each)}={_hashed(each)}" for each in address.query)
    return Address(address.host, path, frozenset(query), _hashed(address.anchor))
