"""The stored form of an article's pair scores."""

import struct
from collections.abc import Iterable

from matcher.clustering.cluster import Link
from matcher.errors import NewsloomError

FORMAT = 1
_LINK = struct.Struct("<qfffff")


def pack_links(links: Iterable[Link]) -> bytes:
    return bytes([FORMAT]) + b"".join(_LINK.pack(*link) for link in links)


def unpack_links(data: bytes) -> list[Link]:
    if data[0] != FORMAT:
        raise NewsloomError(f"pair scores have format {data[0]}, and this release reads {FORMAT}: upgrade newsloom")
    return [Link(*values) for values in _LINK.iter_unpack(data[1:])]
