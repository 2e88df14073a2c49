"""One request, with a deadline, a size limit and a check of every address on the way."""

import asyncio
import errno
import os
import socket
import ssl
import threading
from collections.abc import AsyncIterator, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote
from urllib.request import getproxies, proxy_bypass

import aiohttp
import certifi
from aiohttp.abc import AbstractResolver, ResolveResult
from yarl import URL

from matcher.errors import translatable
from streams.feeds.framing import LenientConnector
from streams.feeds.guard import BusyError, FetchError, GoneError, UnknownHostError, addresses_of, retry_after
from streams.sources.refusals import MIB

AT_ONCE = 128
_MAX_REDIRECTS = 8
_MAX_HEADER_BYTES = 2**16
_PERMANENT = (301, 308)
_BUSY = (429, 503)
_HEADERS = {"User-Agent": "newsloom", "Accept": "*/*", "Accept-Encoding": "gzip, br, zstd"}
# aiohttp's own messages quote the URL, which may hold a secret.
_CAUSES: dict[type[Exception], str] = {
    aiohttp.NonHttpUrlClientError: translatable("only http and https links are followed"),
    aiohttp.RedirectClientError: translatable("redirected to an invalid URL"),
    aiohttp.ClientPayloadError: translatable("the answer was cut short or damaged"),
    aiohttp.ServerDisconnectedError: translatable("the server closed the connection without an answer"),
    aiohttp.ClientResponseError: translatable("the answer is not valid HTTP"),
    ValueError: translatable("not a valid URL"),
}

MayBePrivate = Callable[[str], bool]  # asked of each host


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes
    charset: str | None
    url: str  # after all redirects, without a password
    moved_to: str | None  # after the permanent ones; with the password, if the site is the same


def parsed_url(url: str) -> URL:
    """Its escapes stay as written, since a signature may cover them."""
    try:
        parts, written = URL(url.strip()), URL(url.strip(), encoded=True)
        host, target = parts.host, quote(written.raw_path_qs, "%/:?@!$&'()*+,;=[]", errors="surrogateescape")
    except ValueError:
        raise FetchError("not a valid URL") from None
    if parts.scheme not in ("http", "https") or not host:
        raise FetchError("only http and https links are followed")
    return URL(f"{parts.scheme}://{parts.raw_authority}{target}", encoded=True)


def with_password_of(known: str, url: str) -> str:
    """If both are on one site."""
    old, new = parsed_url(known), parsed_url(url)
    return str(new.with_user(old.user).with_password(old.password) if old.origin() == new.origin() else new)


def fetch(
    url: str, may_be_private: MayBePrivate, *, seconds: float, limit: int, headers: Mapping[str, str] | None = None
) -> Response:
    """Gives a 200, a 203 (from a proxy or a cache) or a 304; anything else is a FetchError."""

    async def get() -> Response:
        async with _request("GET", url, may_be_private, seconds, headers=headers) as answer:
            hops = [*answer.history, answer]
            moves = len(list(takewhile(lambda hop: hop.status in _PERMANENT, answer.history)))
            if answer.status not in (200, 203, 304):
                raise _refusal(answer, GoneError if hops[moves].status == 410 else FetchError)
            body = bytearray()
            async for chunk in answer.content.iter_any():
                body += chunk
                if len(body) > limit:
                    raise FetchError("larger than the limit of {size} MiB", size=limit // MIB)
            moved_to = with_password_of(url, str(hops[moves].url)) if hops[moves].url != hops[0].url else None
            final = str(parsed_url(str(answer.url)))
            return Response(answer.status, answer.headers, bytes(body), answer.charset, final, moved_to)

    return asyncio.run_coroutine_threadsafe(get(), _event_loop(os.getpid())).result()


def post(url: str, body: bytes, headers: Mapping[str, str], *, allow_private: bool, seconds: float) -> None:
    """Anything but a 2xx is a FetchError. So is a redirect, which would lose the body or give it to another."""

    async def send() -> None:
        options = {"data": body, "headers": headers, "allow_redirects": False}
        async with _request("POST", url, lambda _: allow_private, seconds, **options) as answer:
            if answer.status // 100 != 2:
                raise _refusal(answer, GoneError if answer.status == 410 else FetchError)

    asyncio.run_coroutine_threadsafe(send(), _event_loop(os.getpid())).result()


@cache
def _event_loop(_process: int) -> asyncio.AbstractEventLoop:
    """In a thread of its own, since a caller's may already run one, as a notebook's does."""
    loop = asyncio.new_event_loop()
    loop.set_default_executor(ThreadPoolExecutor(AT_ONCE))  # so that a name that is slow to resolve holds up no other
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop


@cache
def _tls(trusted: ssl.DefaultVerifyPaths) -> ssl.SSLContext:
    """With certifi's roots where the system has none, as in a slim image or python.org's build for macOS."""
    context = ssl.create_default_context()
    if not (context.cert_store_stats()["x509"] or (trusted.capath and any(Path(trusted.capath).glob("*.0")))):
        context.load_verify_locations(certifi.where())
    return context


class _Guard(AbstractResolver):
    """Checks each hop's host, and then gives the connector those very addresses."""

    def __init__(self, may_be_private: MayBePrivate) -> None:
        self._may_be_private = may_be_private
        self._checked: dict[str, list[str]] = {}

    async def check(self, request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType) -> aiohttp.ClientResponse:
        request.url = parsed_url(str(request.url))  # a redirect may name it in raw UTF-8
        request.headers["Host"] = str(request.url.host_port_subcomponent)
        proxy, allow_private = _proxy_for(request.url), self._may_be_private(str(request.url.host))
        # A name that only the proxy knows cannot be checked, so it passes only where any address would.
        with suppress(*([UnknownHostError] if proxy and allow_private else [])):
            await self._look_up(request.url, allow_private=allow_private)
        if proxy:
            await self._look_up(proxy, allow_private=True)
            request.update_proxy(proxy, None, None)
        return await send(request)

    async def resolve(self, host: str, port: int = 0, family: int = socket.AF_UNSPEC) -> list[ResolveResult]:
        families = {
            each: socket.AF_INET6 if ":" in each else socket.AF_INET for each in self._checked[host.rstrip(".")]
        }
        return [
            ResolveResult(hostname=host, host=address, port=port, family=kind, proto=0, flags=socket.AI_NUMERICHOST)
            for address, kind in families.items()
        ]

    async def close(self) -> None:
        """It holds nothing."""

    async def _look_up(self, url: URL, *, allow_private: bool) -> None:
        host = str(url.raw_host)
        found = await asyncio.to_thread(addresses_of, host, url.port or 0, allow_private=allow_private)
        self._checked[host.rstrip(".")] = found


def _proxy_for(url: URL) -> URL | None:
    """aiohttp's `trust_env` would also send the passwords in ~/.netrc to wherever a stranger's link leads."""
    proxy = getproxies().get(url.scheme)
    if not proxy or proxy_bypass(f"{url.raw_host}:{url.port}"):
        return None
    try:
        return parsed_url(proxy if "://" in proxy else f"http://{proxy}")
    except FetchError:
        raise FetchError("{scheme}_PROXY must be an http or https URL", scheme=url.scheme.upper()) from None


@asynccontextmanager
async def _request(
    method: str, url: str, may_be_private: MayBePrivate, seconds: float, **options: Any
) -> AsyncIterator[aiohttp.ClientResponse]:
    guard, parts = _Guard(may_be_private), parsed_url(url)
    session = aiohttp.ClientSession(
        connector=LenientConnector(resolver=guard, use_dns_cache=False, ssl=_tls(ssl.get_default_verify_paths())),
        middlewares=[guard.check],
        cookie_jar=aiohttp.CookieJar(unsafe=True, quote_cookie=False),  # "unsafe" takes those of hosts given by number
        headers=_HEADERS,
        timeout=aiohttp.ClientTimeout(total=seconds, ceil_threshold=seconds + 1),
        max_field_size=_MAX_HEADER_BYTES,
        requote_redirect_url=False,
    )
    try:
        async with session, session.request(method, parts, max_redirects=_MAX_REDIRECTS + 1, **options) as answer:
            yield answer
    except TimeoutError:
        raise FetchError("no answer within {seconds:g} seconds", seconds=seconds) from None
    except (aiohttp.ClientError, OSError, ValueError) as error:
        raise _failure(error) from None


def _failure(error: Exception) -> FetchError:
    if isinstance(error, aiohttp.ClientHttpProxyError):
        return FetchError("the proxy answered {status}", status=error.status)
    if isinstance(error, aiohttp.ClientSSLError):
        return FetchError("TLS failed: {reason}", reason=str(error.__cause__))
    if isinstance(error, aiohttp.TooManyRedirects):
        return FetchError("more than {most} redirects", most=_MAX_REDIRECTS)
    if isinstance(error, OSError) and error.errno:
        is_refused = error.errno == errno.ECONNREFUSED
        cause = FetchError("Connection refused") if is_refused else FetchError(os.strerror(error.errno))
        is_proxy = isinstance(error, aiohttp.ClientProxyConnectionError)
        return FetchError("the proxy: {cause}", cause=cause) if is_proxy else cause
    key = next((key for kind, key in _CAUSES.items() if isinstance(error, kind)), None)
    return FetchError(key) if key else FetchError("the connection failed")


def _refusal(answer: aiohttp.ClientResponse, kind: type[FetchError]) -> FetchError:
    kind = BusyError if answer.status in _BUSY else kind
    return kind(translatable("the server answered {status}"), retry_after(answer.headers), status=answer.status)
