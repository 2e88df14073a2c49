"""Watches, alerts and briefings over HTTP: the routes under /api/v1, and the pages."""

from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Annotated, Any, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, Field, ValidationError

from matcher.errors import BadQueryError, ConflictError
from newsloom.api.client import Client
from newsloom.api.watches import MAX_NAME_CHARS
from newsloom.render.briefings import Format, briefing_as, by_source, story_facts
from newsloom.render.messages import alerts_feed
from newsloom.render.translation import LANGUAGES, SOURCE_LANGUAGE
from newsloom.web.api import WRITING, Limit, ListFormat, api_router, parsed_object, takes
from newsloom.web.common import Body, Form, Loom, json_response
from newsloom.web.proxying import site_of
from newsloom.web.rendering import render
from storage.views import Page
from storage.watches import (
    BRIEFING,
    BRIEFING_STORIES,
    DAILY_HOUR,
    Alert,
    Briefing,
    DeliveryReport,
    Grain,
    Interval,
    Watch,
    WatchPreview,
)

_PAGE = 30
if TYPE_CHECKING:
    Language = str
else:
    Language = Literal[LANGUAGES]
Cursor = Annotated[str | None, Query(description="The previous page's `next`.", max_length=200)]
Day = Annotated[str | None, Query(description="By default, that of the newest article.", max_length=40)]
Zone = Annotated[str | None, Query(description="A name such as Asia/Shanghai, or an offset.", max_length=60)]
Covered = Annotated[tuple[str, ...], Query(description="Only what these watches match.")]

api = api_router()
pages = APIRouter(include_in_schema=False)


class NewWatch(BaseModel, extra="forbid"):
    name: str
    query: str = ""
    on: Literal[Grain, "briefing"] = Field("event", description="`briefing` makes a daily briefing, with no query.")
    watches: list[str] = Field([], description="Those that a daily briefing covers.")
    notify: list[str] = []
    every: Interval | None = None
    hour: int = DAILY_HOUR
    timezone: str | None = None
    language: Language | None = None
    secret: str | None = None


def _add(loom: Client, given: dict[str, Any]) -> WatchPreview:
    try:
        asked = NewWatch.model_validate(given)
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None
    if asked.query if asked.on == BRIEFING else asked.watches:
        raise BadQueryError("a watch takes a query, and a daily briefing takes watches")
    if asked.on == BRIEFING:
        return loom.watches.add_briefing(**asked.model_dump(exclude={"query", "on", "every"}), guarded=True)
    return loom.watches.add(**asked.model_dump(exclude={"watches"}), guarded=True)


@api.get("/watches", response_model=Page[Watch])
def watches(loom: Loom) -> Response:
    return json_response(Page(loom.watches.list(), None))


@api.post(
    "/watches",
    response_model=WatchPreview,
    status_code=201,
    dependencies=WRITING["dependencies"],
    openapi_extra=takes(NewWatch.model_json_schema()) | WRITING["openapi_extra"],
)
def post_watch(loom: Loom, body: Body) -> Response:
    """Answers with what it would have found last week. 409 if the name is taken."""
    return json_response(_add(loom, parsed_object(body)), 201)


@api.post("/watches/{name:path}/test", response_model=DeliveryReport, **WRITING)
def test_watch(loom: Loom, name: str) -> Response:
    """Sends each of its receivers a test message."""
    return json_response(loom.watches.test(name))


@api.get("/watches/{name:path}", response_model=WatchPreview)
def watch(loom: Loom, name: str) -> Response:
    """With what it would have found last week."""
    return json_response(loom.watches.preview(name))


@api.delete("/watches/{name:path}", response_model=Watch, **WRITING)
def delete_watch(loom: Loom, name: str) -> Response:
    return json_response(loom.watches.remove(name))


@api.get("/alerts", response_model=Page[Alert])
def alerts(
    request: Request,
    loom: Loom,
    watch: Annotated[str | None, Query(max_length=MAX_NAME_CHARS)] = None,
    limit: Limit = 100,
    cursor: Cursor = None,
    form: ListFormat = "json",
) -> Response:
    page = loom.alerts(watch, limit=limit, cursor=cursor)
    if form == "atom":
        return Response(alerts_feed(watch, page, site_of(request)), media_type="application/atom+xml")
    return json_response(page)


@api.post("/alerts/deliver", response_model=DeliveryReport, **WRITING)
def deliver(loom: Loom) -> Response:
    """Finds alerts, and sends those that are due."""
    return json_response(loom.watches.deliver())


@api.get("/briefing", response_model=Briefing)
def briefing(
    loom: Loom,
    date: Day = None,
    timezone: Zone = None,
    watch: Covered = (),
    limit: Limit = BRIEFING_STORIES,
    language: Annotated[Language, Query(description="Of the headings, in Markdown and HTML.")] = SOURCE_LANGUAGE,
    form: Annotated[Literal["json", Format], Query(alias="format")] = "json",
) -> Response:
    made = loom.briefing(date, timezone=timezone, watches=filter(None, watch), limit=limit)
    if form == "json":
        return json_response(made)
    # The pages' security policy forbids inline styles, so HTML is for saving.
    headers = {"Content-Disposition": f'attachment; filename="briefing-{made.date}.html"'} if form == "html" else None
    return Response(briefing_as(form, made, language), 200, headers, f"text/{form}")


def _list_page(request: Request, loom: Client, typed: dict[str, Any], error: Exception | None = None) -> Response:
    values = {"watches": loom.watches.list(), "typed": {"hour": DAILY_HOUR} | typed, "problem": error}
    return render(request, "watches.html", 422 if error else 200, **values)


def _watch_page(
    request: Request,
    loom: Client,
    name: str,
    cursor: str | None = None,
    secret: str | None = None,
    tested: DeliveryReport | None = None,
) -> Response:
    page = loom.alerts(name, limit=_PAGE, cursor=cursor)
    preview = None if page.items else loom.watches.preview(name)
    values = {"watch": loom.watches.get(name), "page": page, "preview": preview, "secret": secret, "tested": tested}
    return render(request, "watch.html", by_source=by_source, **values)


@pages.get("/watches")
def watches_page(request: Request, loom: Loom, query: str = "") -> Response:
    return _list_page(request, loom, {"query": query, "name": query[:MAX_NAME_CHARS]})


@pages.post("/watches")
def add_from_page(request: Request, loom: Loom, form: Form) -> Response:
    typed: dict[str, Any] = {name: values[0] for name, values in form.items() if name not in ("key", "notify")}
    typed["watches"] = form.get("watches", [])
    try:
        added = _add(loom, typed | {"notify": " ".join(form.get("notify", [])).split()})
    except (BadQueryError, ConflictError) as error:
        return _list_page(request, loom, typed, error)
    if added.secret:
        return _watch_page(request, loom, added.watch.name, secret=added.secret)
    return RedirectResponse(f"/watch?{urlencode({'name': added.watch.name})}", 303)


@pages.get("/watch")
def watch_page(request: Request, loom: Loom, name: str, cursor: Cursor = None) -> Response:
    return _watch_page(request, loom, name, cursor)


@pages.post("/watch/test")
def test_from_page(request: Request, loom: Loom, _: Form, name: str) -> Response:
    return _watch_page(request, loom, name, tested=loom.watches.test(name))


@pages.post("/watch/remove")
def remove_from_page(loom: Loom, _: Form, name: str) -> Response:
    loom.watches.remove(name)
    return RedirectResponse("/watches", 303)


@pages.get("/briefing")
def briefing_page(
    request: Request,
    loom: Loom,
    date: Day = None,
    timezone: Zone = None,
    watch: Covered = (),
    limit: Limit = BRIEFING_STORIES,
) -> Response:
    made = loom.briefing(date, timezone=timezone, watches=filter(None, watch), limit=limit)

    def url_of_day(path: str, days: int = 0, **more: Any) -> str:
        day = datetime.fromisoformat(made.date).date() + timedelta(days)
        return f"{path}?" + urlencode(
            {"date": day, "timezone": made.timezone, "watch": made.watches, "limit": limit} | more, True
        )

    names = [each.name for each in loom.watches.list() if each.on != BRIEFING]
    helpers = {"url_of_day": url_of_day, "by_source": by_source, "story_facts": story_facts}
    return render(request, "briefing.html", briefing=made, names=names, limit=limit, **helpers)
