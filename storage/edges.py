"""The stored form of an article's pair scores."""

import struct
from collections.abc import Iterable

from matcher.clustering.cluster import Edge
from matcher.errors import refuse_newer

FORMAT = 1
_EDGE = struct.Struct("<qfffff")


def pack_edges(edges: Iterable[Edge]) -> bytes:
    return bytes([FORMAT]) + b"".join(_EDGE.pack(*edge) for edge in edges)


def unpack_edges(data: bytes) -> list[Edge]:
    refuse_newer("a row of pair scores", data[0], FORMAT)
    return [Edge(*values) for values in _EDGE.iter_unpack(data[1:])]
