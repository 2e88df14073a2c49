"""Reads the page's URL out of a search engine's or a click counter's, without asking any server."""

import re
from urllib.parse import SplitResult, unquote, urlsplit

_REDIRECTING = re.compile(
    r"/(?:\w*click|redir\w*|url|link|go|goto|out|away|exit|track|jump|rd|r|l)(?:\.\w+)?(?:/|$)", re.I
)
_TARGET_PARAMETER = re.compile(r"(?:target|dest|destination|redir|redirect)?_?(?:ur[li]|to)?|u|q|r|link|goto", re.I)
_TARGET_IN_PATH = re.compile(r"[/=](https?(?::|%3a)%2f%2f[^/]+)", re.I)
_SLUG = re.compile(r"\d{4}|[-_][^/]*[-_]")
_MOST_REDIRECTS = 3


def _split(url: str) -> SplitResult | None:
    """None for what is no URL of a page."""
    try:
        parts = urlsplit(url.replace("&amp;", "&"))
    except ValueError:
        return None
    return (
        parts
        if parts.scheme in ("http", "https") and parts.hostname and (parts.path.strip("/") or parts.query)
        else None
    )


def is_redirect(url: str | None) -> bool:
    """Whether it looks like a click counter's, whose parameters may change at each poll."""
    parts = _split(url or "")
    return bool(parts and _REDIRECTING.search(parts.path) and not _SLUG.search(parts.path))


def target_of(url: str) -> str:
    """Where a redirecting URL says that it leads. Any other is given back."""
    for _ in range(_MOST_REDIRECTS):
        if "http" not in url[4:].lower() or not (parts := _split(url)):
            break
        targets = _TARGET_IN_PATH.findall(parts.path)
        # An article's own URL may name the page that the reader came from.
        if _REDIRECTING.search(parts.path) or not _SLUG.search(parts.path):
            parameters = (each.partition("=") for each in parts.query.split("&"))
            targets += [value for name, _, value in parameters if _TARGET_PARAMETER.fullmatch(name)]
        if not (page := next(filter(_split, map(unquote, targets)), None)):
            break
        url = page
    return url
