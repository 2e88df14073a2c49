"""Keeps the secrets in a feed's address out of everything that readers see.

Nothing marks a token, so there are two rules. An address is shown with its plain words alone, since hiding too much
costs little. A link that a feed wrote loses only what is surely a token, since taking too much would break it.
"""

import hashlib
import re
from collections.abc import Callable, Collection, Iterator
from urllib.parse import unquote

HIDDEN = "…"
_PASSWORD = re.compile(r"^(\s*[a-z][a-z0-9+.-]*://)[^/?#]*@", re.I)
_URL = re.compile(r"((?:[a-z][a-z0-9+.-]*://[^/?#]*)?)([^?#]*)\??([^#]*)(.*)", re.I | re.S)
_URL_IN_TEXT = re.compile(r"""https?://[^\s"'<>]+""")
_SECRET_NAME = re.compile(r"token|secret|private|auth(?!or)|passw|(?:\b|_|api|access)(?:key|pass|pwd|pin|sig)\b", re.I)
_EXTENSION = re.compile(r"\.(?:xml|rss|atom|rdf|jsonl?|csv|opml|php|aspx?|jsp|s?html?|gz)$")
_SHORT = re.compile(r"\d{0,4}|[a-z]{1,4}\d?|[A-Z]{1,3}")
_WORD = re.compile(r"(?![a-z]*[^aeiouy]{4})[a-z]{2,13}")  # four consonants in a row are rare in words
_LEAST_TOKEN_CHARS = 6


def without_password(url: str) -> str:
    return _PASSWORD.sub(r"\1", url)


def public_url(url: str, feed_id: int | None = None) -> str:
    """For display. If a part is hidden, the feed's id at the end tells it from the others of its site."""
    url = without_password(url).partition("#")[0]
    hidden = hidden_parts(url)
    if not hidden:
        return url
    return _rewritten(url, hidden, lambda start: start + HIDDEN) + (f"#{feed_id}" if feed_id else "")


def hidden_parts(url: str) -> set[str]:
    """The segments of its path and the values of its query that may be secrets."""
    return {part for name, part in _parts(url) if not _is_plain(name, part)}


def tokens_in(*urls: str) -> set[str]:
    """Those of the hidden parts that are named as secrets, or look random."""
    return {
        _EXTENSION.sub("", part)
        for url in urls
        for name, part in _parts(url)
        if len(part) >= _LEAST_TOKEN_CHARS
        and (_is_random(part) or (_SECRET_NAME.search(name) and not _is_folder(name, part)))
    }


def link_without(link: str, parts: Collection[str]) -> str:
    return _rewritten(link, parts, lambda _: None) if parts else link


def field_without(name: str, value: str, tokens: Collection[str]) -> str:
    """The value of a record's field, with no token in it if it is an id or a link, or else in the URLs that it has."""
    decoded = unquote(value)
    if not any(token in decoded for token in tokens):
        return value
    if name == "id":
        return hashlib.sha256(value.encode(errors="replace")).hexdigest()[:16]

    def clean(link: str) -> str:
        holders = {part for _, part in _parts(link) if any(token in part for token in tokens)}
        start, mark, anchor = link_without(link, holders).partition("#")
        return start if any(token in unquote(anchor) for token in tokens) else start + mark + anchor

    return clean(value) if name == "url" else _URL_IN_TEXT.sub(lambda found: clean(found[0]), value)


def _split(url: str) -> tuple[str, list[str], list[str], str]:
    """Its origin, path segments, parameters and anchor. Unlike `urlsplit`, it takes any text."""
    found = _URL.fullmatch(url)
    assert found is not None
    return found[1], found[2].split("/"), found[3].split("&") if found[3] else [], found[4]


def _name_and_value(parameter: str) -> tuple[str, str]:
    """The name comes with its `=`. A bare token has no name, even if it ends in the padding of base64."""
    name, mark, value = parameter.partition("=")
    return (name + mark, value) if value.strip("=") or (mark and _WORD.fullmatch(name)) else ("", parameter)


def _parts(url: str) -> Iterator[tuple[str, str]]:
    """Each segment and value, decoded, with its name. A segment is named by one before it such as `key`."""
    _, segments, parameters, _ = _split(url)
    for before, segment in zip(["", *segments], segments, strict=False):
        yield before if _SECRET_NAME.fullmatch(before) else "", unquote(segment)
    for name, value in map(_name_and_value, parameters):
        yield name or "=", unquote(value)


def _rewritten(url: str, parts: Collection[str], replacement: Callable[[str], str | None]) -> str:
    """`replacement` is given a parameter's name, or nothing for a segment. If it gives None, the part is left out."""

    def joined(separator: str, pairs: list[tuple[str, str]]) -> str:
        pieces = (replacement(name) if unquote(value) in parts else name + value for name, value in pairs)
        return separator.join(piece for piece in pieces if piece is not None)

    origin, segments, parameters, anchor = _split(url)
    path, query = joined("/", [("", each) for each in segments]), joined("&", list(map(_name_and_value, parameters)))
    return f"{origin}{path}{'?' if query else ''}{query}{anchor}"


def _is_plain(name: str, part: str) -> bool:
    """Whether it may be shown. Tokens are commonest in the query, so even a word is hidden there."""
    if _SECRET_NAME.search(name):
        return not part
    return bool(_SHORT.fullmatch(_EXTENSION.sub("", part))) or _is_folder(name, part)


def _is_folder(name: str, part: str) -> bool:
    return not name.endswith("=") and _is_wording(_EXTENSION.sub("", part))


def _is_wording(text: str) -> bool:
    """One or two words, in small letters after the first."""
    words = re.split("[-_]", text[:1].lower() + text[1:])
    return len(words) <= 2 and all(map(_WORD.fullmatch, words)) and not _SECRET_NAME.search(text)


def _is_random(part: str) -> bool:
    """Names such as col12345, web3news and WorldNews are not, and nor is a plain number."""
    for run in re.findall(r"[A-Za-z0-9]{6,}", _EXTENSION.sub("", part)):
        stretches = len(re.findall(r"\d+|\D+", run))
        is_long = len(run) >= 12 and (stretches > 1 or run.isupper() or len(re.findall("[a-z][A-Z]", run)) > 3)
        if is_long or stretches > 3:
            return True
    return False
