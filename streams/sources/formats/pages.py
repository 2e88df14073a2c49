"""One article to a file: plain text, or a web page."""

import html
import re
import warnings
from typing import Any

from storage.records import IMAGE_FIELD
from streams.sources.pictures import first_picture

_MAX_TITLE_CHARS = 200
_UNSEEN = re.compile(r"<(script|style)\b[^<>]*>(?:[^<]++|<(?!/\1))*+(?:</\1>)?|<!--(?:[^-]++|-(?!->))*+(?:-->)?", re.I)
_BREAK = re.compile(r"</?(?:p|div|br|li|tr|h[1-6]|blockquote|figcaption)\b[^<>]*>", re.I)
_TAG = re.compile(r"</?[a-z][a-z0-9:]*(?:\s[^<>]*)?/?>", re.I)
_PUBLISHED = (
    "//meta[(@property|@name)='article:published_time' or @itemprop='datePublished']/@content",
    "//meta[@name='pubdate' or @name='publishdate' or @name='PubDate' or @name='date' or @name='DC.date']/@content",
    "(//article//time | //time)[1]/@datetime",
)
_PICTURES = (
    "//meta[(@property|@name)='og:image']/@content",
    "//meta[(@property|@name)='twitter:image']/@content",
    "//article//img[not(@width < 50)]/@src",
)
_PUBLISHED_IN_SCRIPT = re.compile(r'"datePublished"\s*:\s*"([^"]{8,40})"')


def text_record(text: str) -> dict[str, Any]:
    """The first line is the title, unless it is long or its sentence goes on in the next."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").strip()
    first, _, rest = text.partition("\n")
    if len(first) > _MAX_TITLE_CHARS or (rest[:1].islower() and not first.startswith("#")):
        return {"text": text}
    return {"title": re.sub(r"^#+ ", "", first).strip(), "text": rest.strip()}


def without_markup(fragment: str) -> str:
    """The text of a piece of HTML, with a line to each paragraph."""
    shown = _UNSEEN.sub("", fragment)
    paragraphs = _BREAK.split(shown) if _BREAK.search(shown) else shown.split("\n")
    return "\n".join(filter(None, (" ".join(html.unescape(_TAG.sub("", each)).split()) for each in paragraphs)))


def page_record(page: str, url: str | None = None) -> dict[str, Any]:
    """The article on a page, without menus and comments. Only a date that the page declares is taken."""
    with warnings.catch_warnings(action="ignore"):  # of a missing SOCKS library
        import trafilatura

    tree = trafilatura.load_html(page if "<html" in page[:5000].lower() else f"<html><body>{page}</body></html>")
    if tree is None:
        return {}
    in_script = _PUBLISHED_IN_SCRIPT.findall(page)
    dates = [*tree.xpath(_PUBLISHED[0]), *in_script, *(found for path in _PUBLISHED[1:] for found in tree.xpath(path))]
    facts = trafilatura.extract_metadata(tree, extensive=False)
    source = tree.xpath("//meta[@property='og:site_name']/@content")
    picture = first_picture((str(found) for path in _PICTURES for found in tree.xpath(path)), facts.url or url)
    text = trafilatura.extract(tree, include_comments=False) or ""
    title = facts.title or ""
    record = {
        "title": title,
        "text": text.removeprefix(title).strip() if title else text,
        "published_at": dates and str(dates[0]),
        "source": source and str(source[0]),
        "url": facts.url,
        IMAGE_FIELD: picture,
    }
    return {name: value for name, value in record.items() if value}
