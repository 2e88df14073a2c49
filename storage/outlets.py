"""Who counts as one outlet, whichever of its feeds or hosts an article came through."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import Any
from urllib.parse import urlsplit

from anyascii import anyascii
from rapidfuzz import fuzz

from matcher.sections.names import SECTIONS, listed_section

# Hosts that many publishers share, and that the public suffix list does not name.
_PLATFORMS = frozenset(
    """beehiiv.com bsky.app facebook.com feedburner.com ghost.io github.com go.com google.com livejournal.com medium.com
    qq.com reddit.com substack.com t.me tumblr.com twitter.com weibo.com wordpress.com x.com youtube.com""".split()
)
_HOST = re.compile(r"[a-z0-9-]+(?:\.[a-z0-9-]+)*\.[a-z][a-z0-9-]+")
_SEPARATOR = re.compile(
    r"\s+[-–—>»/·•]\s+|\s*(?:::|[|｜丨：]|:\s)\s*|(?<=[^\0-\u2e7f])[-–—_·]+|[-–—_·]+(?=[^\0-\u2e7f])"
)
_LONGEST_TITLE = 200
_ALIKE = 75  # of 100


@cache
def _extractor() -> Any:
    from tldextract import TLDExtract

    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)  # its own list, offline


@lru_cache(4096)
def domain_of(host: str) -> str:
    """herald.co.uk, for sport.herald.co.uk. On a platform, each host is a domain."""
    host = host.removeprefix("www.")
    if host.count(".") < 2 or not _HOST.fullmatch(host):
        return host
    domain: str = _extractor()(host).top_domain_under_public_suffix or ".".join(host.split(".")[-2:])
    return host if domain in _PLATFORMS else domain


def outlet_name(source: str | None, url: str | None) -> str | None:
    """The source, or else the URL's host."""
    try:
        return source or urlsplit(url or "").hostname
    except ValueError:
        return None


@lru_cache(4096)
def outlet_id(name: str) -> int:
    """A positive number, which is quicker to count and smaller to index than the name."""
    folded = domain_of(name.strip().casefold()).encode(errors="replace")
    return int.from_bytes(hashlib.blake2b(folded, digest_size=7).digest()) + 1


def own_domain(source: str | None, url: str | None, *, is_feed_title: bool) -> str | None:
    """The URL's domain, if the source may be the name of one of its sections. Any other is taken at its word."""
    host = outlet_name(None, url) if source and len(source) <= _LONGEST_TITLE else None
    if not (source and host and (is_feed_title or _SEPARATOR.search(source)) and _HOST.fullmatch(host)):
        return None
    domain = domain_of(host)
    if domain in _PLATFORMS or not (is_feed_title or any(_is_named_after(domain, each) for each in _parts(source))):
        return None
    return domain


class OutletNames:
    """Finds the outlet's name in the titles of a domain's feeds: Coast Herald, in "Sport | Coast Herald"."""

    def __init__(self, known: Iterable[Sequence[str]] = ()) -> None:
        """`known` has rows of domain, title and name."""
        self._names: dict[str, dict[str, str]] = {}
        self.changed: dict[tuple[str, str], str] = {}
        self.renamed: dict[str, str] = {}
        for domain, title, name in known:
            self._names.setdefault(domain, {})[title] = name

    def add(self, domain: str, title: str) -> None:
        known = self._names.setdefault(domain, {})
        if title not in known:
            known[title] = self.changed[domain, title] = self._chosen(domain, title, known)

    def name(self, domain: str, title: str) -> str:
        return self._names[domain][title]

    def _chosen(self, domain: str, title: str, known: dict[str, str]) -> str:
        parts = _parts(title)
        branded = [_without_section(part, domain) for part in _SEPARATOR.split(title) if _is_named_after(domain, part)]
        if branded or not parts:
            name = next((each for each in known.values() if _is_named_after(domain, each)), None)
            if not name and not parts:
                name = next(iter(known.values()), None)
            if name and (name != domain or not branded):
                return name
            return self._rename(domain, domain, branded[0]) if branded else domain
        # Nothing in the title is like the domain, so the name is what it has in common with another feed's.
        for other, name in known.items():
            if shared := next((part for part in parts if part in _parts(other)), None):
                return self._rename(domain, name, shared) if len(_parts(name)) > 1 else name
        return parts[0] if len(parts) == 1 else title

    def _rename(self, domain: str, old: str, new: str) -> str:
        for title, name in self._names[domain].items():
            if name == old:
                self._names[domain][title] = self.changed[domain, title] = self.renamed[old] = new
        return new


def _parts(title: str) -> list[str]:
    """Those that are not the name of a section."""
    parts = (part.strip() for part in _SEPARATOR.split(title))
    return [part for part in parts if listed_section(part) not in (None, *SECTIONS)]


def _is_named_after(domain: str, name: str) -> bool:
    label = domain.partition(".")[0].replace("-", "")
    words = re.findall("[a-z0-9]+", anyascii(name).lower())
    letters, initials = "".join(words), "".join(word[0] for word in words if word != "the")
    if label in words or (len(initials) > 2 and label.startswith(initials)):
        return True
    if min(len(label), len(letters)) < 5:
        return len(letters) > 2 and label.startswith(letters)
    return (
        label in letters
        or (letters in label and 2 * len(letters) >= len(label))
        or fuzz.ratio(label, letters) >= _ALIKE
    )


def _without_section(name: str, domain: str) -> str:
    rest, _, last = name.rpartition(" ")
    is_section = listed_section(last) in SECTIONS and anyascii(last).lower() not in domain
    return rest if is_section and _is_named_after(domain, rest) else name
