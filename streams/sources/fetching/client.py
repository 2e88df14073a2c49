"""One GET, with a deadline, a size limit and a check of every address on the way."""

import socket
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from email.message import Message
from email.utils import parsedate_to_datetime
from http.client import HTTPException
from typing import NamedTuple
from urllib.parse import unquote, urljoin

from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import HTTPError
from urllib3.util import Url, make_headers, parse_url

from streams.sources.fetching.guard import FetchError, addresses_of
from streams.sources.limits import MIB

_MAX_REDIRECTS = 8
_REDIRECTS = (301, 302, 303, 307, 308)
_HEADERS = {"User-Agent": "newsloom", "Accept": "*/*", "Accept-Encoding": "gzip"}


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes

    @property
    def charset(self) -> str | None:
        parsed = Message()
        parsed["Content-Type"] = self.headers.get("Content-Type", "")
        return parsed.get_content_charset()


def parsed_url(url: str) -> Url:
    try:
        parts = parse_url(url.strip())
    except HTTPError:
        raise FetchError("not a valid URL") from None
    if parts.scheme not in ("http", "https") or not parts.host:
        raise FetchError("only http and https links are followed")
    return parts


def shown_url(url: str) -> str:
    """Without a password."""
    with suppress(FetchError):
        if (parts := parsed_url(url)).auth:
            return parts._replace(auth=None).url
    return url


def fetch(
    url: str,
    may_be_private: Callable[[str], bool],
    *,
    seconds: float,
    limit: int,
    headers: Mapping[str, str] | None = None,
) -> Response:
    """Gives a 200 or a 304; anything else is a FetchError. `may_be_private` is asked of each host."""
    deadline = time.monotonic() + seconds
    for _ in range(_MAX_REDIRECTS + 1):
        try:
            response = _get(parsed_url(url), may_be_private, deadline, limit, headers or {})
        except (OSError, HTTPError, HTTPException, ValueError) as error:
            late = time.monotonic() >= deadline - 0.05
            raise FetchError(f"no answer within {seconds:g} seconds" if late else _cause(error)) from None
        if response.status in (200, 304):
            return response
        if response.status not in _REDIRECTS or "Location" not in response.headers:
            raise FetchError(
                f"the server answered {response.status}", _retry_after(response.headers.get("Retry-After", ""))
            )
        try:
            url = urljoin(url, response.headers["Location"])
        except ValueError:
            raise FetchError("redirected to an invalid URL") from None
    raise FetchError(f"more than {_MAX_REDIRECTS} redirects")


def _cause(error: BaseException) -> str:
    inner = error.__cause__ or error
    return getattr(inner, "strerror", None) or str(inner) or type(inner).__name__


def _retry_after(value: str) -> float | None:
    with suppress(ValueError, TypeError, OverflowError):
        return float(value) if value.isdigit() else parsedate_to_datetime(value).timestamp() - time.time()
    return None


def _connect(url: Url, may_be_private: Callable[[str], bool], deadline: float) -> HTTPConnection:
    host, port = str(url.host).strip("[]"), url.port or (443 if url.scheme == "https" else 80)
    addresses = addresses_of(host, port, allow_private=may_be_private(str(url.host)))
    for left, address in zip(range(len(addresses), 0, -1), addresses, strict=True):
        timeout = max(0.01, (deadline - time.monotonic()) / min(left, 2))
        secure = url.scheme == "https"
        connection = (
            HTTPSConnection(address, port, timeout=timeout, server_hostname=host)
            if secure
            else HTTPConnection(address, port, timeout=timeout)
        )
        try:
            connection.connect()
            break
        except (OSError, HTTPError):
            connection.close()
            if left == 1:
                raise
    connection.timeout = max(0.01, deadline - time.monotonic())
    return connection


def _get(
    url: Url, may_be_private: Callable[[str], bool], deadline: float, limit: int, headers: Mapping[str, str]
) -> Response:
    with closing(_connect(url, may_be_private, deadline)) as connection:
        # A time-out per read would let a server that drips bytes go on for ever.
        watchdog = threading.Timer(deadline - time.monotonic(), _cut, [connection.sock])
        watchdog.daemon = True
        watchdog.start()
        try:
            own = {"Host": f"{url.host}:{url.port}" if url.port else str(url.host)}
            own |= make_headers(basic_auth=unquote(url.auth)) if url.auth else {}
            connection.request("GET", url.request_uri, headers={**_HEADERS, **own, **headers}, preload_content=False)
            with closing(connection.getresponse()) as answer:
                body = answer.read(limit + 1, decode_content=True) if answer.status == 200 else b""
                if len(body) > limit:
                    raise FetchError(f"larger than the limit of {limit // MIB} MiB")
                if time.monotonic() >= deadline or (answer.status == 200 and answer.length_remaining):
                    raise OSError("the answer was cut short")
                return Response(answer.status, answer.headers, body)
        finally:
            watchdog.cancel()


def _cut(connection: socket.socket) -> None:
    with suppress(OSError):
        socket.socket.shutdown(connection, socket.SHUT_RDWR)
