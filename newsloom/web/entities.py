"""Entities and links over HTTP: the routes under /api/v1, and the pages."""

from datetime import timedelta
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from matcher.entities.mentions import Kind
from newsloom.api.arguments import MAX_QUERY_CHARS
from newsloom.web.api import MERGED, PREFIX, Limit, api_router
from newsloom.web.common import Loom, json_response, moved
from newsloom.web.rendering import render
from storage.entities import EntitySort
from storage.views import DayCount, Entity, EntityProfile, Link, Page, Results

_PAGE, _STORIES = 50, 20
_CHART_DAYS = 120
Cursor = Annotated[str | None, Query(description="The previous page's `next`.", max_length=200)]
Text = Annotated[str, Query(description="Part of a spelling.", max_length=MAX_QUERY_CHARS)]

api = api_router()
pages = APIRouter(include_in_schema=False)


@api.get("/entities", response_model=Results[Entity])
def entities(
    loom: Loom,
    q: Text = "",
    kind: Kind | None = None,
    sort: EntitySort = "size",
    limit: Limit = 20,
    cursor: Cursor = None,
) -> Response:
    return json_response(loom.entities(q, kind=kind, sort=sort, limit=limit, cursor=cursor))


@api.get("/entities/{name:path}", response_model=EntityProfile)
def entity(loom: Loom, name: str) -> Response:
    """By any of its spellings. `stories?entity=` lists its stories."""
    return json_response(loom.entity(name))


@api.get("/stories/{story_id}/links", response_model=Page[Link], responses=MERGED)
def links(request: Request, loom: Loom, story_id: int) -> Response:
    """The same affair in other languages."""
    if (heir := loom.story(story_id).id) != story_id:
        return moved(request, f"{PREFIX}/stories/{heir}/links")
    return json_response(Page(loom.links(story_id), None))


@pages.get("/entities")
def entities_page(
    request: Request, loom: Loom, name: Text = "", kind: Kind | None = None, cursor: Cursor = None
) -> Response:
    return render(request, "entities.html", page=loom.entities(name, kind=kind, limit=_PAGE, cursor=cursor), kind=kind)


def _every_day(volume: list[DayCount]) -> list[DayCount]:
    counts = {each.day: each.article_count for each in volume if each.day}
    if not counts:
        return []
    last = max(counts)
    days = [last - timedelta(back) for back in range(min((last - min(counts)).days, _CHART_DAYS), -1, -1)]
    return [DayCount(day, counts.get(day, 0)) for day in days]


@pages.get("/entity")
def entity_page(request: Request, loom: Loom, name: str) -> Response:
    profile = loom.entity(name)
    latest = loom.stories(entity=name, sort="latest", cards=False, limit=_PAGE)
    languages = sorted({each.language for each in profile.entity.spellings} | {story.language for story in latest})
    stories = {
        each: loom.stories(entity=name, language=each, sort="latest", total=True, cards=False, limit=_STORIES)
        for each in languages
    }
    return render(request, "entity.html", profile=profile, days=_every_day(profile.volume), stories=stories)
