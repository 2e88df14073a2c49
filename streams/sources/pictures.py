"""Finds the URL of an article's picture. The picture itself is never fetched."""

import html
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any
from urllib.parse import urljoin, urlsplit

from storage.records import IMAGE_FIELD
from streams.sources.fields import plain_name

# Best first, without case, spaces or punctuation.
_USUAL = (
    "image imageurl urltoimage topimage topimg leadimage leadimageurl mainimage featuredimage ogimage socialimage "
    "sharingimage metaimg img imgurl picture pic picurl photo photourl cover coverimage bannerimage images "
    "thumbnail thumbnailurl visual enclosure enclosures 图片 圖片 图片链接 配图 封面 封面图 缩略图"
).split()
_INNER = ("url", "href", "src", "contentUrl")
_MAX_URL_CHARS = 2000
_SMALLEST = 50  # pixels; anything less is a counter, an icon or an emoji
_IMG = re.compile(r"<img\b[^<>]{0,4000}+>", re.I)
_ATTRIBUTE = re.compile(r"""(?<![\w-])([\w-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"'>]++))""")
_MAY_BE_URL = re.compile(r"https?:|/|\S+\.\w{3,4}(?:\?\S*)?$", re.I)
_NOT_OF_THE_NEWS = re.compile(
    r"/(?:[\w-]*[-_])?(?:logo|favicon|spacer|blank|1x1|placeholder)\.\w+$|/pixel(?:\.\w+)?$|/emoji/|/~(?:r|ff)/"
    r"|\.(?:mp[34]|m4[av]|m3u8|mov|ogg|wav|webm|pdf)$",
    re.I,
)


def picture_of(record: dict[str, Any], text: str, page: str | None) -> str | None:
    """The record's own, or else the first in its text. A relative URL is taken from the article's page."""
    names = _picture_names(tuple(record))
    if not names and "<img" not in text:
        return None
    return first_picture([*(record[name] for name in names), *pictures_in(text)], page)


@lru_cache(256)
def _picture_names(names: tuple[str, ...]) -> list[str]:
    plain = {plain_name(name): name for name in names}
    return [*(name for name in names if name == IMAGE_FIELD), *(plain[each] for each in _USUAL if each in plain)]


def pictures_in(markup: str) -> Iterator[dict[str, str]]:
    """The attributes of each `<img>`. One that loads late has a stand-in as its `src`."""
    for tag in _IMG.finditer(markup):
        given = {name.lower(): html.unescape("".join(value)) for name, *value in _ATTRIBUTE.findall(tag[0])}
        yield given | {"url": given.get("data-src") or given.get("data-original") or given.get("src", "")}


def first_picture(candidates: Iterable[Any], page: str | None) -> str | None:
    """Each candidate is a URL, an object with one, or a list of those."""
    for each in candidates:
        if isinstance(each, list):
            found = first_picture(each, page)
        elif isinstance(each, dict):
            found = first_picture(map(each.get, _INNER), page) if _may_be_picture(each) else None
        else:
            found = _web_url(each.strip(), page) if isinstance(each, str) else None
        if found:
            return found
    return None


def _may_be_picture(media: dict[str, Any]) -> bool:
    kind = str(media.get("medium") or media.get("type") or media.get("mime_type") or "image")
    sizes = (str(media.get(side)).removesuffix("px") for side in ("width", "height"))
    is_tiny = any(size.isdecimal() and len(size) < 9 and int(size) < _SMALLEST for size in sizes)
    return not is_tiny and not kind.startswith(("audio", "video", "application", "text", "document"))


def _web_url(written: str, page: str | None) -> str | None:
    """A field such as `photo` may hold a credit, so a relative URL needs a leading slash or a file's suffix."""
    if len(written) > _MAX_URL_CHARS or not written.isprintable() or not _MAY_BE_URL.match(written):
        return None
    try:
        parts = urlsplit(urljoin(page or "https:", written))
    except ValueError:
        return None
    is_public = parts.scheme in ("http", "https") and parts.hostname and "@" not in parts.netloc
    return parts.geturl() if is_public and not _NOT_OF_THE_NEWS.search(parts.path) else None
