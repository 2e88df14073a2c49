"""Mends the two faults of Content-Length that browsers and feed readers forgive, and aiohttp does not."""

import re
from functools import partial
from typing import Any

import aiohttp
from aiohttp.client_proto import ResponseHandler

_LONGEST_HEAD = 2**18
_END_OF_HEAD = re.compile(rb"\n\r?\n")
_INTERIM = re.compile(rb"HTTP/\S+ +1\d\d")
_LENGTH = re.compile(rb"^content-length:([^\n]*)\n", re.I | re.M)
_CHUNKED = re.compile(rb"^transfer-encoding:", re.I | re.M)


class _Handler(ResponseHandler):
    """A length that is repeated is stated once, and bytes past it are dropped. A connection has one request."""

    _head: bytes | None = b""  # None once the body has begun
    _left: int | None = None

    def data_received(self, data: bytes) -> None:
        if self._parser is not None and data:
            data = self._mended(data)
            if not data:
                return
        super().data_received(data)

    def _mended(self, data: bytes) -> bytes:
        ready = b""
        while self._head is not None:
            held, data = self._head + data, b""
            if end := _END_OF_HEAD.search(held):
                head, data = held[: end.end()], held[end.end() :]
                self._head = b"" if _INTERIM.match(head) else None
                ready += head if self._head is not None else self._with_one_length(head)
            elif len(held) > _LONGEST_HEAD or not b"HTTP/".startswith(held[:5]):
                self._head, data = None, held  # for the parser to refuse
            else:
                self._head = held
                return ready
        if self._left is not None:
            data = data[: self._left]
            self._left -= len(data)
        return ready + data

    def _with_one_length(self, head: bytes) -> bytes:
        """Lengths that disagree stay, so that the answer is refused."""
        lengths = {each.strip() for line in _LENGTH.findall(head) for each in line.split(b",")}
        if len(lengths) != 1 or _CHUNKED.search(head) or not re.fullmatch(rb"\d{1,18}", length := min(lengths)):
            return head
        self._left = int(length)
        return _LENGTH.sub(b"", head).replace(b"\n", b"\nContent-Length: %s\r\n" % length, 1)


class LenientConnector(aiohttp.TCPConnector):
    def __init__(self, **options: Any) -> None:
        super().__init__(force_close=True, **options)
        handler: type[ResponseHandler] = _Handler
        self._factory = partial(handler, loop=self._loop)
