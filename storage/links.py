"""The stored form of an article's pair scores."""

import struct
from collections.abc import Iterable

from matcher.clustering.cluster import Link
from matcher.errors import refuse_newer

FORMAT = 1
_LINK = struct.Struct("<qfffff")


def pack_links(links: Iterable[Link]) -> bytes:
    return bytes([FORMAT]) + b"".join(_LINK.pack(*link) for link in links)


def unpack_links(data: bytes) -> list[Link]:
    refuse_newer("a row of pair scores", data[0], FORMAT)
    return [Link(*values) for values in _LINK.iter_unpack(data[1:])]
