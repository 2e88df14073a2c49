"""Feeds over HTTP: the routes under /api/v1, and the pages. No URL that comes this way is trusted."""

import email
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import RedirectResponse

from matcher.errors import BadQueryError, ConflictError
from newsloom.api.arguments import MAX_PAGE
from newsloom.api.client import Client
from newsloom.render.opml import opml
from newsloom.web.api import WRITING, Limit, api_router, parsed_object, takes
from newsloom.web.common import Body, Form, Loom, json_response
from newsloom.web.rendering import render
from storage.feed_addresses import public_url
from storage.feeds import Feed
from storage.views import Page
from streams.reports import FeedImport

_OPML = "text/x-opml"
_NEW_FEED = {
    "type": "object",
    "properties": {
        "url": {"type": "string", "description": "Of a feed, or of a page that offers one."},
        "full_text": {
            "type": "boolean",
            "description": "If it is left out, a new feed has false, and a stored one stays.",
        },
    },
    "required": ["url"],
}
_REFRESH_SECONDS = 1

api = api_router()
pages = APIRouter(include_in_schema=False)


def _public(feed: Feed) -> Feed:
    return replace(feed, url=public_url(feed.url, feed.id))


def _download(listed: Iterable[Feed]) -> Response:
    return Response(opml(listed), 200, {"Content-Disposition": 'attachment; filename="feeds.opml"'}, _OPML)


@api.get("/feeds", response_model=Page[Feed])
def feeds(loom: Loom, limit: Limit = MAX_PAGE, cursor: Annotated[str | None, Query(max_length=200)] = None) -> Response:
    page = loom.feeds.list(limit=limit, cursor=cursor)
    return json_response(Page(list(map(_public, page)), page.next))


@api.post(
    "/feeds",
    response_model=Feed,
    status_code=201,
    dependencies=WRITING["dependencies"],
    openapi_extra=takes(_NEW_FEED) | WRITING["openapi_extra"],
)
def add_feed(loom: Loom, body: Body) -> Response:
    """422 if the address is not public, or its page offers no feed."""
    asked = parsed_object(body)
    url, full_text = asked.get("url"), asked.get("full_text")
    if not (isinstance(url, str) and "://" in url and isinstance(full_text, bool | None)):
        raise BadQueryError("url must be an http or https URL, and full_text true or false")
    return json_response(_public(loom.feeds.add(url, full_text=full_text, trusted=False)), 201)


@api.delete("/feeds/{feed_id}", response_model=Feed, **WRITING)
def remove_feed(loom: Loom, feed_id: int) -> Response:
    """Its articles stay."""
    return json_response(_public(loom.feeds.remove(feed_id)))


@api.post(
    "/feeds/import",
    response_model=FeedImport,
    dependencies=WRITING["dependencies"],
    openapi_extra={"requestBody": {"required": True, "content": {_OPML: {}}}} | WRITING["openapi_extra"],
)
def import_feeds(loom: Loom, body: Body, full_text: bool = False) -> Response:
    """The body is an OPML list."""
    return json_response(loom.feeds.import_opml(body, full_text=full_text, trusted=False))


@api.get("/feeds/export", response_class=Response, responses={200: {"content": {_OPML: {}}}})
def export_feeds(loom: Loom) -> Response:
    """As OPML, without passwords, and without what may be tokens."""
    return _download(map(_public, loom.feeds.list()))


@dataclass(frozen=True)
class _Counts:
    """What an import did, carried in the address of the pages that follow it."""

    added: int | None = None
    repeated: int | None = None

    def url(self, path: str, **others: int | None) -> str:
        query = {name: value for name, value in (others | vars(self)).items() if value is not None}
        return f"{path}?{urlencode(query)}".removesuffix("?")


_NO_IMPORT = _Counts()
Imported = Annotated[_Counts, Depends()]


def _page(
    request: Request,
    loom: Client,
    *problems: Exception | str,
    code: int = 200,
    typed: str = "",
    imported: _Counts = _NO_IMPORT,
) -> Response:
    listed = sorted(map(_public, loom.feeds.list()), key=lambda feed: feed.state not in ("failing", "gone"))
    return render(request, "feeds.html", code, feeds=listed, problems=problems, typed=typed, imported=imported)


def _to_waiting(is_first: bool, imported: _Counts = _NO_IMPORT) -> Response:
    """A desk's first feed leads to its stories."""
    return RedirectResponse(imported.url("/feeds/waiting", first=1 if is_first else None), 303)


@pages.get("/feeds")
def feeds_page(request: Request, loom: Loom, imported: Imported) -> Response:
    return _page(request, loom, imported=imported)


@pages.get("/feeds/waiting")
def waiting_page(request: Request, loom: Loom, imported: Imported, first: bool = False) -> Response:
    """It loads itself again until the new feeds have been polled."""
    listed = loom.feeds.list().items
    waiting = sum(feed.state == "waiting" for feed in listed)
    if first and any(feed.articles for feed in listed):
        return RedirectResponse("/", 303)
    if not (waiting and request.app.state.under_run):
        return RedirectResponse(imported.url("/feeds"), 303)
    response = render(request, "feeds_waiting.html", waiting=waiting, first=first, imported=imported)
    response.headers["Refresh"] = str(_REFRESH_SECONDS)
    return response


@pages.post("/feeds")
def add_from_page(request: Request, loom: Loom, form: Form) -> Response:
    url, onward = form.get("url", [""])[0], _to_waiting(not loom.last_change())
    try:
        loom.feeds.add(url, full_text="full_text" in form or None, trusted=False)
    except (BadQueryError, ConflictError) as error:
        return _page(request, loom, error, code=422, typed="" if "@" in url else url)
    return onward


@pages.post("/feeds/import")
def import_from_page(request: Request, loom: Loom, body: Body) -> Response:
    heading = f"Content-Type: {request.headers.get('content-type')}\r\n\r\n".encode("latin-1")
    form = {
        part.get_param("name", header="Content-Disposition"): content
        for part in email.message_from_bytes(heading + body).walk()
        if isinstance(content := part.get_payload(decode=True), bytes)
    }
    request.app.state.access.require_editor(request, form.get("key", b"").decode("latin-1"))
    is_first = not loom.last_change()
    try:
        report = loom.feeds.import_opml(form.get("opml", b""), trusted=False)
    except (BadQueryError, ConflictError) as error:
        return _page(request, loom, error, code=422)
    imported = _Counts(report.added, report.repeated)
    if report.refusals:
        return _page(request, loom, *report.refusals, imported=imported)
    return _to_waiting(is_first, imported)


@pages.post("/feeds/export")
def export_from_page(loom: Loom, _: Form) -> Response:
    """An editor gets URLs that another reader can poll."""
    return _download(loom.feeds.list())


@pages.post("/feeds/{feed_id}/remove")
def remove_from_page(loom: Loom, _: Form, feed_id: int) -> Response:
    loom.feeds.remove(feed_id)
    return RedirectResponse("/feeds", 303)
