"""The tools over HTTP, with the access rules of the API."""

from http import HTTPStatus
from urllib.parse import urlsplit

from fastapi import Request, Response
from mcp.server.transport_security import TransportSecuritySettings
from starlette.types import ASGIApp, Receive, Scope, Send

from newsloom.agents.tools import create_server
from newsloom.api.client import Client
from newsloom.web.access import Access
from newsloom.web.common import json_response
from newsloom.web.problems import MEDIA_TYPE, Problem
from newsloom.web.proxying import Proxied
from streams.settings import Settings

PATH = "/mcp"


def create_app(loom: Client, settings: Settings, *, allow_edits: bool) -> ASGIApp:
    access = Access(settings, loom._database)
    server = create_server(loom, settings.read_seconds, allow_edits=allow_edits, access=access)
    # The SDK's own check of the host knows nothing of `base_url`, so `guarded` makes that check.
    unchecked = TransportSecuritySettings(enable_dns_rebinding_protection=False)
    app = server.streamable_http_app(streamable_http_path=PATH, json_response=True, transport_security=unchecked)

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        refusal = _refusal(Request(scope), access, settings) if scope["type"] == "http" else None
        await (refusal or app)(scope, receive, send)

    return Proxied(guarded, settings.path_prefix)


def _refusal(request: Request, access: Access, settings: Settings) -> Response | None:
    host, origin = request.headers.get("host", ""), request.headers.get("origin")
    if not access.allows_host(host):
        return _problem(400, "this server does not answer to that Host")
    if origin and origin.partition("://")[2] not in {host, urlsplit(settings.site).netloc}:
        return _problem(403, "this server does not answer to pages of another site")
    if access.may_read(request):
        return None
    if cause := access.proxy_refusal(request):
        return _problem(403, str(cause))
    response = _problem(401, "send the token as `Authorization: Bearer TOKEN`")
    response.headers["WWW-Authenticate"] = "Bearer"
    return response


def _problem(status: int, detail: str) -> Response:
    return json_response(Problem("about:blank", HTTPStatus(status).phrase, status, detail), status, MEDIA_TYPE)
