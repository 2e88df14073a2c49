"""Puts the server together."""

import time
from collections.abc import Awaitable, Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import Depends, FastAPI, Request, Response
from fastapi.responses import PlainTextResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Histogram, ProcessCollector, generate_latest

from matcher.errors import NewsloomError
from newsloom.api.client import Client
from newsloom.web import api, ask, corrections, entities, feeds, pages, reports, review, watches
from newsloom.web.access import Access, sign_in_url, signing_in
from newsloom.web.common import Loom, json_response
from newsloom.web.parameters import refuse_ignored
from newsloom.web.problems import MEDIA_TYPE, Problem, error_response, handle_errors, is_page, problem
from newsloom.web.proxying import Proxied
from newsloom.web.read_limits import LIMITED_GET, ReadLimits
from streams.settings import Settings

_POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'{pictures}; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}
Next = Callable[[Request], Awaitable[Response]]


def create_app(loom: Client, settings: Settings, *, under_run: bool = False) -> FastAPI:
    # The interactive documentation is off, because it loads scripts from another host.
    app = FastAPI(
        title="newsloom",
        version=version("newsloom"),
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        dependencies=[Depends(refuse_ignored), LIMITED_GET],
    )
    access = Access(settings, loom._database, trust_loopback=under_run)
    app.state.loom, app.state.access, app.state.has_brokers = loom, access, bool(settings.brokers)
    app.state.under_run, app.state.zone, app.state.last_form = under_run, settings.zone, corrections.LastForm()
    app.state.settings, app.state.read_limits = settings, ReadLimits(settings.read_seconds)
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    seconds = Histogram("newsloom_http_seconds", "Time to answer", ["route", "status"], registry=registry)

    policy = _POLICY.format(pictures=" https: http:" if settings.show_images else "")
    headers = _HEADERS | {"Content-Security-Policy": policy}

    @app.middleware("http")
    async def guard(request: Request, call_next: Next) -> Response:
        started = time.perf_counter()
        response = await _refusal(request, access) or await call_next(request)
        response.headers.update(headers)
        route = getattr(request.scope.get("route"), "name", "none")
        seconds.labels(route, response.status_code).observe(time.perf_counter() - started)
        return response

    @app.get("/healthz", response_class=PlainTextResponse)
    def healthz(loom: Loom) -> str:
        """200 if the database answers."""
        loom.last_change()
        return "ok\n"

    @app.get("/metrics", response_class=PlainTextResponse)
    def metrics() -> Response:
        return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)

    for router in (api.router, corrections.api, entities.api, pages.router, entities.pages, corrections.pages):
        app.include_router(router)
    for router in (
        ask.api,
        ask.pages,
        reports.api,
        reports.pages,
        review.api,
        review.pages,
        feeds.api,
        feeds.pages,
        watches.api,
        watches.pages,
        signing_in,
    ):
        app.include_router(router)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    handle_errors(app)
    app.add_middleware(Proxied, prefix=settings.path_prefix)
    app.servers = [{"url": settings.site.rstrip("/")}] if settings.base_url else []
    app.openapi = partial(_openapi, app)  # type: ignore[method-assign]
    return app


def _openapi(app: FastAPI) -> dict[str, Any]:
    """Made on the first request for it, since it takes longer than all else that `create_app` does."""
    document = FastAPI.openapi(app)
    document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    return document


async def _refusal(request: Request, access: Access) -> Response | None:
    path = request.scope["path"]
    if not access.allows_host(request.headers.get("host", "")):
        body = Problem("about:blank", "Bad Request", 400, "this server does not answer to that Host")
        return json_response(body, 400, MEDIA_TYPE)
    if path == "/healthz" or path.startswith("/static/"):
        return None
    try:
        await access.identify(request)
    except NewsloomError as error:
        return error_response(request, error)
    if access.may_read(request):
        return None
    if cause := access.proxy_refusal(request):
        return problem(request, 403, cause)
    if path in ("/sign-in", "/sign-out"):
        return None
    if is_page(request):
        return RedirectResponse(sign_in_url(request), 303)
    return problem(request, 401, "send the token as `Authorization: Bearer TOKEN`", {"WWW-Authenticate": "Bearer"})
