"""Watches, alerts and briefings over HTTP: the routes under /api/v1, and the pages."""

import re
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar
from urllib.parse import parse_qs, quote, unquote, urlencode

from fastapi import APIRouter, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, Field, ValidationError

from matcher.errors import BadQueryError, ConflictError, NotFoundError
from newsloom.api.client import Client
from newsloom.api.watches import MAX_NAME_CHARS, zone_name, zone_names
from newsloom.render.blocks import Format
from newsloom.render.briefings import briefing_as, by_source, event_facts, story_facts
from newsloom.render.messages import alerts_feed
from newsloom.render.translation import LANGUAGES, SOURCE_LANGUAGE
from newsloom.web.api import WRITING, Limit, ListFormat, api_router, parsed_object, takes
from newsloom.web.common import Body, Filters, Form, Loom, json_response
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
_NOTICE = "newsloom_notice"  # a cookie that carries a form's result across the redirect
_NOTICE_CHARS = 3500  # browsers drop a longer cookie
_Model = TypeVar("_Model", bound=BaseModel)
if TYPE_CHECKING:
    Language = str
else:
    Language = Literal[LANGUAGES]
Cursor = Annotated[str | None, Query(description="The previous page's `next`.", max_length=200)]
Day = Annotated[str | None, Query(description="By default, that of the newest article.", max_length=40)]
Zone = Annotated[str | None, Query(description="A name such as Asia/Shanghai, or an offset.", max_length=60)]
Covered = Annotated[list[str] | None, Query(description="Only what these watches match.")]
Languages = Annotated[list[str] | None, Query(description="Only articles in these, such as `en,zh`.")]
Headings = Annotated[Language, Query(description="Of the headings, in Markdown and HTML.")]
DocumentFormat = Annotated[Literal["json", Format], Query(alias="format")]

api = api_router()
pages = APIRouter(include_in_schema=False)


class NewWatch(BaseModel, extra="forbid"):
    name: str
    query: str = ""
    on: Literal[Grain, "briefing"] = Field("event", description="`briefing` makes a daily briefing, with no query.")
    watches: list[str] = Field([], description="Those that a daily briefing covers.")
    languages: list[str] = Field([], description="Those that a daily briefing is limited to.")
    notify: list[str] = []
    every: Interval | None = None
    hour: int = DAILY_HOUR
    timezone: str | None = None
    language: Language | None = None
    secret: str | None = None
    dry_run: bool = Field(False, description="Only shows what a watch would have found.")


class WatchChange(BaseModel, extra="forbid"):
    """What is left out stays as it is."""

    name: str | None = None
    query: str | None = None
    on: Grain | None = None
    watches: list[str] | None = None
    languages: list[str] | None = None
    notify: list[str] | None = Field(None, description="Replaces all. A receiver's `id` stands for its address.")
    every: Literal[Interval, "now"] | None = Field(None, description="`now` or null sends each alert at once.")
    hour: int | None = None
    timezone: str | None = None
    language: Language | None = None
    secret: str | None = None


def download(document: str, name: str, form: Format) -> Response:
    """The pages' security policy forbids inline styles, so HTML is for saving too."""
    name += ".md" if form == "markdown" else ".html"
    disposition = f'attachment; filename="{name.encode("ascii", "ignore").decode()}"'
    disposition += "" if name.isascii() else f"; filename*=UTF-8''{quote(name)}"
    return Response(document.encode(errors="replace"), 200, {"Content-Disposition": disposition}, f"text/{form}")


def _validated(model: type[_Model], given: dict[str, Any]) -> _Model:
    try:
        return model.model_validate(given)
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None


def _edit(loom: Client, name: str, given: dict[str, Any]) -> WatchPreview:
    asked = _validated(WatchChange, given).model_dump(exclude_unset=True)
    if "every" in asked:
        asked["every"] = asked["every"] or "now"
    return loom.watches.edit(name, rename=asked.pop("name", None), **asked, guarded=True)


def _add(loom: Client, given: dict[str, Any]) -> WatchPreview:
    asked = _validated(NewWatch, given)
    if asked.query if asked.on == BRIEFING else asked.watches or asked.languages:
        raise BadQueryError("a watch takes a query, and a daily briefing takes watches")
    if asked.on == BRIEFING:
        if asked.dry_run:
            raise BadQueryError("a daily briefing has no preview")
        return loom.watches.add_briefing(**asked.model_dump(exclude={"query", "on", "every", "dry_run"}), guarded=True)
    return loom.watches.add(**asked.model_dump(exclude={"watches", "languages"}), guarded=True)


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
    added = _add(loom, parsed_object(body))
    return json_response(added, 201 if added.watch.created_at else 200)


@api.patch(
    "/watches/{name:path}",
    response_model=WatchPreview,
    dependencies=WRITING["dependencies"],
    openapi_extra=takes(WatchChange.model_json_schema()) | WRITING["openapi_extra"],
)
def patch_watch(loom: Loom, name: str, body: Body) -> Response:
    """It keeps its alerts, its unsent messages and its secret."""
    return json_response(_edit(loom, name, parsed_object(body)))


@api.post("/watches/{name:path}/pause", response_model=Watch, **WRITING)
def pause_watch(loom: Loom, name: str) -> Response:
    """It raises and sends nothing until it is resumed."""
    return json_response(loom.watches.pause(name))


@api.post("/watches/{name:path}/resume", response_model=Watch, **WRITING)
def resume_watch(loom: Loom, name: str) -> Response:
    return json_response(loom.watches.resume(name))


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
    watch: Covered = None,
    languages: Languages = None,
    limit: Limit = BRIEFING_STORIES,
    language: Headings = SOURCE_LANGUAGE,
    form: DocumentFormat = "json",
) -> Response:
    made = loom.briefing(
        date, timezone=timezone, watches=filter(None, watch or ()), languages=languages or (), limit=limit
    )
    if form == "json":
        return json_response(made)
    return download(briefing_as(form, made, language), f"briefing-{made.date}", form)


def _form_page(request: Request, loom: Client, template: str, typed: dict[str, Any], **values: Any) -> Response:
    values = {
        "problem": None,
        "preview": None,
        "watches": loom.watches.list(),
        "zones": zone_names(),
        "daily_hour": DAILY_HOUR,
    } | values
    return render(request, template, 422 if values["problem"] else 200, typed=typed, by_source=by_source, **values)


def _to_watch(name: str, **notice: Any) -> Response:
    """A redirect, so that a reload sends no form again."""
    response = RedirectResponse(f"/watch?{urlencode({'name': name})}", 303)
    if notice := {key: value for key, value in notice.items() if value is not None}:
        text = quote(urlencode(notice, doseq=True), safe="")[:_NOTICE_CHARS]
        response.set_cookie(_NOTICE, text, max_age=60, httponly=True, samesite="strict")
    return response


def _submit(request: Request, loom: Client, form: Form, watch: Watch | None) -> Response:
    """Saves a new or changed watch, unless a preview was asked for or its query is in doubt."""
    typed: dict[str, Any] = {name: values[0] for name, values in form.items() if name != "key"}
    typed |= {name: form.get(name, []) for name in ("watches", "keep")}
    typed["query"] = typed.get("suggestion") or typed.get("query", "")
    is_daily = (watch.on if watch else typed.get("on")) == BRIEFING
    fields = ("watches",) if is_daily else ("query", "on", "every")
    given = {name: typed[name] for name in (*fields, "hour", "timezone", "language") if name in typed}
    given |= {"name": typed.get("name", ""), "notify": typed["keep"] + " ".join(form.get("notify", [])).split()}
    shown: dict[str, Any] = {"watch": watch}
    try:
        if not is_daily:
            shown["preview"] = preview = _add(loom, given | {"notify": [], "dry_run": True})
            is_seen = typed["query"] in (typed.get("previewed"), watch and watch.query)
        if is_daily or not (typed.keys() & {"preview", "suggestion"} or (preview.suggestion and not is_seen)):
            if watch:
                saved = _edit(loom, watch.name, given if is_daily else {"every": None} | given)
            else:
                saved = _add(loom, given | {"on": BRIEFING} if is_daily else given)
            return _to_watch(saved.watch.name, secret=saved.secret)
    except (BadQueryError, ConflictError, NotFoundError) as error:
        shown["problem"] = error
    return _form_page(request, loom, "watch_edit.html" if watch else "watches.html", typed, **shown)


def _with_filters(query: str, filters: Filters) -> str:
    """A last day that has passed is left out, since the watch would never raise an alert."""
    until = filters.until if (filters.until or "") >= datetime.now(UTC).date().isoformat() else None
    fields = {"source": filters.source, "section": filters.section, "since": filters.since, "until": until}
    values = {name: value.replace('"', " ") for name, value in fields.items() if value}
    parts = [
        f"{name}:{value}" if re.fullmatch(r"\w[\w-]*", value) else f'{name}:"{value}"' for name, value in values.items()
    ]
    if codes := filters.language:
        parts.append(f"language:({codes.replace(',', ' OR ')})" if "," in codes else f"language:{codes}")
    return " ".join([f"({query})", *parts] if query and parts else [query, *parts]).strip()


@pages.get("/watches")
def watches_page(request: Request, loom: Loom, filters: Filters, query: str = "") -> Response:
    whole = _with_filters(query.strip(), filters)
    typed = {
        "query": whole,
        "name": " ".join((query or whole).split())[:MAX_NAME_CHARS],
        "timezone": filters.timezone or "",
    }
    try:
        preview = loom.watches.add(typed["name"], whole, dry_run=True) if whole else None
    except BadQueryError as error:
        return _form_page(request, loom, "watches.html", typed, problem=error)
    return _form_page(request, loom, "watches.html", typed, preview=preview)


@pages.post("/watches")
def add_from_page(request: Request, loom: Loom, form: Form) -> Response:
    return _submit(request, loom, form, None)


@pages.get("/watch")
def watch_page(request: Request, loom: Loom, name: str, cursor: Cursor = None) -> Response:
    page = loom.alerts(name, limit=_PAGE, cursor=cursor)
    values = {
        "watch": loom.watches.get(name),
        "page": page,
        "preview": None if page.items else loom.watches.preview(name),
    }
    notice = parse_qs(unquote(request.cookies.get(_NOTICE, "")))
    response = render(request, "watch.html", by_source=by_source, notice=notice, **values)
    if notice:
        response.delete_cookie(_NOTICE)
    return response


@pages.get("/watch/edit")
def edit_page(request: Request, loom: Loom, name: str) -> Response:
    watch = loom.watches.get(name)
    typed = asdict(watch) | {"keep": [each.id for each in watch.receivers]}
    return _form_page(request, loom, "watch_edit.html", typed, watch=watch)


@pages.post("/watch/edit")
def edit_from_page(request: Request, loom: Loom, form: Form, name: str) -> Response:
    return _submit(request, loom, form, loom.watches.get(name))


@pages.post("/watch/pause")
def pause_from_page(loom: Loom, _: Form, name: str) -> Response:
    return _to_watch(loom.watches.pause(name).name)


@pages.post("/watch/resume")
def resume_from_page(loom: Loom, _: Form, name: str) -> Response:
    return _to_watch(loom.watches.resume(name).name)


@pages.post("/watch/test")
def test_from_page(loom: Loom, _: Form, name: str) -> Response:
    report = loom.watches.test(name)
    return _to_watch(name, sent=report.sent, failures=report.failures)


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
    watch: Covered = None,
    languages: Languages = None,
    limit: Limit = BRIEFING_STORIES,
) -> Response:
    problem = None
    try:
        timezone = timezone and zone_name(timezone)
    except BadQueryError as error:
        problem, timezone = error, None
    made = loom.briefing(
        date, timezone=timezone, watches=filter(None, watch or ()), languages=languages or (), limit=limit
    )

    def url_of_day(path: str, days: int = 0, **more: Any) -> str:
        day = datetime.fromisoformat(made.date).date() + timedelta(days)
        return f"{path}?" + urlencode(
            {"date": day, "timezone": made.timezone, "watch": made.watches, "languages": made.languages, "limit": limit}
            | more,
            True,
        )

    names = [each.name for each in loom.watches.list() if each.on != BRIEFING]
    helpers = {"url_of_day": url_of_day, "by_source": by_source, "story_facts": story_facts, "event_facts": event_facts}
    values = {"briefing": made, "names": names, "limit": limit, "problem": problem, "zones": zone_names()}
    return render(request, "briefing.html", 422 if problem else 200, **values, **helpers)
