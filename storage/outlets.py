"""Who counts as one source."""

import hashlib
from urllib.parse import urlsplit


def outlet_name(source: str | None, url: str | None) -> str | None:
    """The source, or else the URL's host."""
    try:
        return source or urlsplit(url or "").hostname
    except ValueError:
        return None


def outlet_id(name: str) -> int:
    """A positive number, which is quicker to count and smaller to index than the name."""
    folded = name.strip().casefold().removeprefix("www.").encode(errors="replace")
    return int.from_bytes(hashlib.blake2b(folded, digest_size=7).digest()) + 1
