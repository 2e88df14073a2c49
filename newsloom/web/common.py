"""What the routes share: the database, filters, bodies, forms and JSON."""

from dataclasses import dataclass
from typing import Annotated, Any
from urllib.parse import parse_qs

from fastapi import Depends, HTTPException, Query, Request, Response
from fastapi.responses import RedirectResponse

from matcher.errors import BadQueryError
from newsloom.api.arguments import Order, codes
from newsloom.api.client import Client
from streams.serialising import to_json

KEY_EVENTS = 40
MAX_BODY_BYTES = 16 * 2**20
_TIME = "An ISO 8601 date or time; in `timezone` unless it has a zone."
_ZONE = "The reader's: dates are days in it, and a story must have news between `since` and `until`."


async def _loom(request: Request) -> Client:
    loom: Client = request.app.state.loom
    return loom


async def read_body(request: Request, limit: int) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise HTTPException(413, f"the body is larger than {limit:,} bytes")
    return bytes(body)


async def _body(request: Request) -> bytes:
    return await read_body(request, MAX_BODY_BYTES)


Zone = Annotated[str | None, Query(description=_ZONE, max_length=60)]


@dataclass
class Narrowing:
    since: str | None
    until: str | None
    language: str | None
    source: str | None
    section: str | None
    timezone: str | None
    cursor: str | None

    def without_cursor(self) -> dict[str, Any]:
        """For a result that has no pages."""
        if self.cursor:
            raise BadQueryError("cursor is not one that this list gave")
        return {name: value for name, value in vars(self).items() if name != "cursor"}


async def _narrowing(
    since: Annotated[str | None, Query(description=_TIME, max_length=40)] = None,
    until: Annotated[str | None, Query(description=_TIME, max_length=40)] = None,
    language: Annotated[list[str] | None, Query(description="One or several: `en,zh`.")] = None,
    source: Annotated[str | None, Query(description="A source's name, or else a URL's host.", max_length=200)] = None,
    section: Annotated[str | None, Query(description="Of most of the story's articles.", max_length=60)] = None,
    timezone: Zone = None,
    cursor: Annotated[str | None, Query(description="The previous page's `next`.", max_length=200)] = None,
) -> Narrowing:
    return Narrowing(since, until, ",".join(codes("language", language)) or None, source, section, timezone, cursor)


@dataclass
class TimelineView:
    """How much of a timeline a page shows, and in which order. Its exports get the same."""

    events: Annotated[int, Query(ge=0, description="0 for all.")] = KEY_EVENTS
    all: bool = False
    order: Order = "oldest"

    @property
    def count(self) -> int | None:
        return None if self.all or not self.events else self.events


View = Annotated[TimelineView, Depends()]
Loom = Annotated[Client, Depends(_loom)]
Body = Annotated[bytes, Depends(_body)]
Filters = Annotated[Narrowing, Depends(_narrowing)]


def json_response(value: Any, status: int = 200, media_type: str = "application/json") -> Response:
    return Response(to_json(value), status, media_type=media_type)


def moved(request: Request, path: str) -> Response:
    """307 and not 301, because a merge can be undone."""
    query = request.scope["query_string"].decode("latin-1")
    return RedirectResponse(f"{path}?{query}" if query else path, 307)


async def _form(request: Request, body: Body) -> dict[str, list[str]]:
    """A form that an editor sent from one of the pages."""
    form = parse_qs(body.decode("latin-1"))
    request.app.state.access.require_editor(request, form.get("key", [""])[0])
    return form


Form = Annotated[dict[str, list[str]], Depends(_form)]
