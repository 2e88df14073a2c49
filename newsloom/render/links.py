"""Which of the URLs that articles carry may become links."""

import re
from urllib.parse import quote

_WEB_ADDRESS = re.compile(r"https?://[^\s/\\]", re.I | re.ASCII)


def safe_link(url: str | None) -> str | None:
    """Only http(s), with nothing in it that HTML, XML or Markdown could take for its own."""
    return quote(url, safe="%/:?#@!$&*+,;=~", errors="replace") if url and _WEB_ADDRESS.match(url) else None
