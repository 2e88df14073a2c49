"""Life behind a proxy. Routes and templates know nothing of a path prefix: it is taken off and put on here."""

import re

from fastapi import Request
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Users' text cannot match, since its quotes are escaped.
_OWN_ADDRESS = re.compile(r'( (?:href|src|action|formaction)=")(?=/)')


class Proxied:
    """A proxy may pass the prefix on or strip it. HEAD is answered as GET, and the server leaves the body out."""

    def __init__(self, app: ASGIApp, prefix: str) -> None:
        self._app, self._prefix = app, prefix

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_prefix(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if headers.get("location", "").startswith("/"):
                    headers["location"] = self._prefix + headers["location"]
            await send(message)

        if scope["type"] == "http":
            path, method = scope["path"], scope["method"]
            if f"{path}/".startswith(f"{self._prefix}/"):
                path = path.removeprefix(self._prefix) or "/"
            scope = {**scope, "path": path, "method": "GET" if method == "HEAD" else method}
        await self._app(scope, receive, with_prefix)


def prefixed(request: Request, html: str) -> str:
    prefix = request.app.state.settings.path_prefix
    return _OWN_ADDRESS.sub(rf"\g<1>{prefix}", html) if prefix else html


def site_of(request: Request) -> str:
    """Where the reader reaches the pages, with a closing slash."""
    settings = request.app.state.settings
    return str(settings.site if settings.base_url else request.base_url)


def is_https(request: Request) -> bool:
    """A false header would only keep its sender's own cookie from plain HTTP."""
    forwarded = request.headers.get("x-forwarded-proto", "")
    return any(each.lower().startswith("https") for each in (site_of(request), forwarded))
