"""The routes under /api/v1."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response

from newsloom.api.arguments import MAX_PAGE, MAX_QUERY_CHARS, Order, zone
from newsloom.render.atom import articles_feed, search_feed, stories_feed
from newsloom.render.timelines import Format, timeline_as
from newsloom.web import parameters
from newsloom.web.common import KEY_EVENTS, MAX_BODY_BYTES, Body, Filters, Loom, Zone, json_response, moved
from newsloom.web.problems import MEDIA_TYPE
from newsloom.web.proxying import site_of
from newsloom.web.read_limits import LIMITED_POST
from storage.lists import Found, SearchSort
from storage.story_lists import Sort
from storage.views import (
    Article,
    Change,
    Coverage,
    Event,
    Explanation,
    Hit,
    Page,
    Preview,
    Related,
    SearchResult,
    Status,
    Story,
    Timeline,
)
from streams.reports import Match
from streams.sources.records import parse_json
from streams.sources.refusals import UnreadableError

PREFIX = "/api/v1"
MAX_POSTED = 1000
_MEDIA_TYPES = {"atom": "application/atom+xml", "markdown": "text/markdown", "csv": "text/csv"}
_PROBLEM = {"description": "What went wrong.", "content": {MEDIA_TYPE: {"schema": {"type": "object"}}}}
MERGED: dict[int | str, dict[str, Any]] = {307: {"description": "It was merged; `Location` is its heir."}}
_ARTICLE = {
    "type": "object",
    "description": "Needs a title or a text.",
    "properties": {
        name: {"type": "string"}
        for name in ("id", "title", "text", "published_at", "source", "url", "language", "section", "image")
    },
}


def api_router() -> APIRouter:
    return APIRouter(prefix=PREFIX, responses={"4XX": _PROBLEM, 503: _PROBLEM})


router = api_router()
Limit = Annotated[int, Query(ge=1, le=MAX_PAGE)]
ListFormat = Annotated[Literal["json", "atom"], Query(alias="format")]
TimelineFormat = Annotated[Literal["json", Format], Query(alias="format")]
Cards = Annotated[bool, Query(description="False leaves out summaries, pictures, sources and entities.")]
KeyEvents = Annotated[int | None, Query(ge=1, description="Only this many: those that tell it best.")]
MaxMatches = Annotated[int | None, Query(ge=1, description="Count and rank only this many of the newest matches.")]
QueryText = Annotated[str, Query(description='Words, "phrases", AND, OR, NOT, brackets and fields such as title:.')]


@dataclass(frozen=True)
class Refusal:
    origin: str
    reason: str


@dataclass(frozen=True)
class Ingested:
    new: int
    repeated: int
    updated: int
    refused: int
    refusals: list[Refusal]  # the latest hundred
    notes: list[str]  # such as dates that could not be read


def takes(schema: dict[str, Any]) -> dict[str, Any]:
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}}


def _parsed(body: bytes) -> Any:
    try:
        return parse_json(body, MAX_BODY_BYTES)
    except UnreadableError as error:
        raise HTTPException(400, f"the body: {error}") from None


def _object(value: Any, name: str) -> dict[str, Any]:
    """Only a dict may reach the Python API from here: it would take a string for the path of a file."""
    if not isinstance(value, dict):
        raise HTTPException(422, f"{name} must be a JSON object")
    return value


def parsed_object(body: bytes) -> dict[str, Any]:
    return _object(_parsed(body), "the body")


def _may_write(request: Request) -> None:
    request.app.state.access.require_write(request)


WRITING: dict[str, Any] = {"dependencies": [Depends(_may_write)], "openapi_extra": {"security": [{"token": []}]}}


@router.get("/stories", response_model=Page[Story])
def stories(
    request: Request,
    loom: Loom,
    filters: Filters,
    ids: Annotated[list[str] | None, Query(description="Only these, in this order: `12,7,31`.")] = None,
    sort: Annotated[Sort | None, Query(description="By default trending, or the order of `ids`.")] = None,
    keyword: Annotated[str | None, Query(max_length=MAX_QUERY_CHARS)] = None,
    entity: Annotated[str | None, Query(description="Any of its spellings.", max_length=MAX_QUERY_CHARS)] = None,
    fold: Annotated[bool, Query(description="One row for an affair, in the place of its first story.")] = False,
    prefer: Annotated[str, Query(description="Languages to show a folded row in: `pl,en`.", max_length=200)] = "",
    at: Annotated[str | None, Query(description="The list as it stood then.", max_length=40)] = None,
    total: Annotated[bool, Query(description="Also give `total`, the number on all pages.")] = False,
    cards: Cards = True,
    limit: Annotated[int | None, Query(ge=1, le=MAX_PAGE, description="By default 20, or all of `ids`.")] = None,
    form: ListFormat = "json",
) -> Response:
    asked: dict[str, Any] = vars(filters) | {"keyword": keyword, "entity": entity, "fold": fold, "at": at}
    asked |= {"prefer": prefer, "ids": None if ids is None else ",".join(ids)}
    page = loom.stories(sort=sort, total=total, cards=cards, limit=limit, **asked)
    if form == "atom":
        return Response(stories_feed(page, site_of(request), asked), media_type=_MEDIA_TYPES[form])
    return json_response(page)


@router.get("/stories/{story_id}", response_model=Story, responses=MERGED)
def story(request: Request, loom: Loom, story_id: int) -> Response:
    found = loom.story(story_id)
    return json_response(found) if found.id == story_id else moved(request, f"{PREFIX}/stories/{found.id}")


@router.get("/stories/{story_id}/timeline", response_model=Timeline, responses=MERGED)
def timeline(
    request: Request,
    loom: Loom,
    story_id: int,
    key_events: KeyEvents = None,
    linked: Annotated[bool, Query(description="With the events of the linked stories.")] = False,
    order: Order = "oldest",
    hidden: Annotated[bool, Query(description="With the events that editors hid.")] = False,
    timezone: Zone = None,
    form: TimelineFormat = "json",
) -> Response:
    found = loom.timeline(story_id, key_events=key_events, linked=linked, order=order, hidden=hidden, timezone=timezone)
    if found.story.id != story_id:
        return moved(request, f"{PREFIX}/stories/{found.story.id}/timeline")
    return _timeline_response(request, found, form, f"story-{story_id}")


@router.get("/timeline", response_model=Timeline)
def query_timeline(
    request: Request,
    loom: Loom,
    filters: Filters,
    q: QueryText,
    key_events: KeyEvents = None,
    order: Order = "oldest",
    form: TimelineFormat = "json",
) -> Response:
    """The events with a matching article, across stories. By default 40: the key ones or, in a feed, the latest."""
    if form == "atom" and not key_events:
        found = loom.timeline(query=q, **filters.without_cursor())
        dated_last = sorted(found.events, key=lambda event: event.first_at is not None)
        found = replace(found, events=dated_last[-KEY_EVENTS:])
    else:
        found = loom.timeline(query=q, key_events=key_events or KEY_EVENTS, order=order, **filters.without_cursor())
    return _timeline_response(request, found, form, "timeline")


def _timeline_response(request: Request, found: Timeline, form: Literal["json", Format], name: str) -> Response:
    if form == "json":
        return json_response(found)
    headers = {"Content-Disposition": f'attachment; filename="{name}.csv"'} if form == "csv" else None
    query = parameters.asked(request)
    text = timeline_as(
        form, found, site_of(request), query, zone(query.get("timezone") or request.app.state.settings.timezone)
    )
    return Response(text, 200, headers, _MEDIA_TYPES[form])


@router.get("/stories/{story_id}/coverage", response_model=Coverage, responses=MERGED)
def coverage(request: Request, loom: Loom, story_id: int) -> Response:
    """Who reported it, and when; and who did not."""
    found = loom.coverage(story_id)
    if found.story.id != story_id:
        return moved(request, f"{PREFIX}/stories/{found.story.id}/coverage")
    return json_response(found)


@router.get("/stories/{story_id}/related", response_model=Page[Related], responses=MERGED)
def related(request: Request, loom: Loom, story_id: int, limit: Limit = 5) -> Response:
    if (heir := loom.story(story_id, cards=False).id) != story_id:
        return moved(request, f"{PREFIX}/stories/{heir}/related")
    return json_response(Page(loom.related(story_id, limit=limit), None))


@router.get("/events/{event_id}", response_model=Event, responses=MERGED)
def event(request: Request, loom: Loom, event_id: int) -> Response:
    found = loom.event(event_id)
    return json_response(found) if found.id == event_id else moved(request, f"{PREFIX}/events/{found.id}")


@router.get("/articles/{article_id:path}", response_model=Article)
def article(loom: Loom, article_id: str, namespace: str | None = None) -> Response:
    return json_response(loom.article(article_id, namespace=namespace))


@router.get("/explanations/{article_id:path}", response_model=Explanation)
def explanation(loom: Loom, article_id: str, namespace: str | None = None) -> Response:
    """Why an article is where it is."""
    return json_response(loom.explain(article_id, namespace=namespace))


@router.get("/search", response_model=Found[SearchResult])
def search(
    request: Request,
    loom: Loom,
    filters: Filters,
    q: Annotated[str, Query(description="Words that must all occur.")],
    advanced: Annotated[bool, Query(description="`q` is a query, as `articles` takes it.")] = False,
    sort: Annotated[SearchSort | None, Query(description="By default relevance; for a feed, newest.")] = None,
    limit: Limit = 20,
    max_matches: MaxMatches = None,
    cards: Cards = True,
    form: ListFormat = "json",
) -> Response:
    asked: dict[str, Any] = vars(filters) | {"advanced": advanced}
    sort = sort or ("newest" if form == "atom" else "relevance")
    page = loom.search(q, sort=sort, limit=limit, max_matches=max_matches, cards=cards, **asked)
    if form == "atom":
        return Response(search_feed(q, asked, page, site_of(request)), media_type=_MEDIA_TYPES[form])
    return json_response(page)


@router.get("/articles", response_model=Found[Hit])
def articles(
    request: Request,
    loom: Loom,
    filters: Filters,
    q: QueryText,
    sort: SearchSort = "newest",
    limit: Limit = 20,
    max_matches: MaxMatches = None,
    form: ListFormat = "json",
) -> Response:
    page = loom.articles(q, sort=sort, limit=limit, max_matches=max_matches, **vars(filters))
    if form == "atom":
        return Response(articles_feed(q, vars(filters), page, site_of(request)), media_type=_MEDIA_TYPES[form])
    return json_response(page)


@router.get("/sections", response_model=Page[str])
def sections(loom: Loom) -> Response:
    """Those of the latest stories, the commonest first."""
    return json_response(Page(loom.sections(), None))


@router.get("/sources", response_model=Page[str])
def sources(loom: Loom, q: Annotated[str, Query(max_length=MAX_QUERY_CHARS)] = "", limit: Limit = 20) -> Response:
    """The outlets of the latest articles that have `q` in their name, the busiest first."""
    return json_response(Page(loom.sources(q, limit=limit), None))


@router.get("/changes", response_model=Page[Change])
def changes(
    loom: Loom, after: Annotated[int, Query(ge=0)] = 0, cursor: int | None = None, limit: Limit = MAX_PAGE
) -> Response:
    """The change log, from which a client can keep an exact mirror."""
    return json_response(loom.changes(after if cursor is None else cursor, limit=limit))


@router.get("/status", response_model=Status)
def status(loom: Loom) -> Response:
    return json_response(replace(loom.status(), database=""))


@router.post(
    "/articles",
    response_model=Ingested,
    dependencies=WRITING["dependencies"],
    openapi_extra=takes({"oneOf": [_ARTICLE, {"type": "array", "items": _ARTICLE, "maxItems": MAX_POSTED}]})
    | WRITING["openapi_extra"],
)
def post_articles(
    loom: Loom, body: Body, namespace: str | None = None, overwrite: Annotated[bool, Query(alias="replace")] = False
) -> Response:
    """Cluster one article or a list. They are stored when this answers."""
    parsed = _parsed(body)
    records = parsed if isinstance(parsed, list) else [parsed]
    if len(records) > MAX_POSTED:
        raise HTTPException(413, f"send at most {MAX_POSTED} articles at once")
    report = loom.ingest(records, namespace=namespace, replace=overwrite)
    refusals = [Refusal(each.origin, each.reason) for each in report.refusals]
    if records and report.refused == len(records):
        raise HTTPException(422, f"{refusals[0].origin}: {refusals[0].reason}")
    return json_response(Ingested(refusals=refusals, notes=report.notes, **report.counts()))


@router.post(
    "/match",
    response_model=Match,
    dependencies=[LIMITED_POST],
    openapi_extra=takes({"type": "object", "properties": {"a": _ARTICLE, "b": _ARTICLE}, "required": ["a", "b"]}),
)
def match(loom: Loom, body: Body) -> Response:
    """Same event? Same story? Why? Nothing is stored."""
    pair = parsed_object(body)
    return json_response(loom.match(_object(pair.get("a"), "a"), _object(pair.get("b"), "b")))


@router.post("/preview", response_model=Preview, dependencies=[LIMITED_POST], openapi_extra=takes(_ARTICLE))
def preview(loom: Loom, body: Body) -> Response:
    """Which event and story an article would join. Nothing is stored."""
    return json_response(loom.preview(parsed_object(body)))
