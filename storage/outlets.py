"""Who counts as one source."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache
from math import inf
from urllib.parse import urlsplit

from matcher.article import DAY
from storage.backends.sql import AnyRow


def outlet_name(source: str | None, url: str | None) -> str | None:
    """The source, or else the URL's host."""
    try:
        return source or urlsplit(url or "").hostname
    except ValueError:
        return None


@lru_cache(4096)
def outlet_id(name: str) -> int:
    """A positive number, which is quicker to count and smaller to index than the name."""
    folded = name.strip().casefold().removeprefix("www.").encode(errors="replace")
    return int.from_bytes(hashlib.blake2b(folded, digest_size=7).digest()) + 1


def sole_first(rows: Sequence[AnyRow]) -> str | None:
    """The outlet of the first of these articles, which are in order of time, unless another may have been as early.

    Midnight UTC stands for a date with no time of day, which cannot be told from any time on that day.
    """
    first = rows[0]
    for row in (row for row in rows if row.outlet != first.outlet):
        if first.published_at is None or row.published_at == first.published_at:
            return None
        if first.published_at % DAY == 0 and (row.published_at or inf) < first.published_at + DAY:
            return None
    return outlet_name(first.source, first.url)
