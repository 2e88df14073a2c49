"""Corrections and deletion over HTTP: the routes under /api/v1, and the page's forms."""

from dataclasses import dataclass
from typing import Annotated, Any
from urllib.parse import parse_qs, urlencode

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.responses import RedirectResponse

from matcher.article import Level
from newsloom import ArticleSummary, BadQueryError, Correction, Newsloom, Page
from newsloom.web.api import WRITING, Limit, api_router, parsed_object, takes
from newsloom.web.common import Body, Loom, json_response
from newsloom.web.rendering import render

_PAGE = 50
_INTEGER, _TEXT = {"type": "integer"}, {"type": "string"}
_FIELDS: dict[str, dict[str, Any]] = {
    "kind": {"enum": ["merge", "split", "move", "rename", "link", "unlink", "alias", "part"]},
    "level": {"enum": ["event", "story"], "description": "Of `cluster_id` and `from_ids`; for the first four kinds."},
    "cluster_id": _INTEGER | {"description": "The cluster to split, move to or rename."},
    "from_ids": {"type": "array", "items": _INTEGER, "description": "The clusters to merge."},
    "article_ids": {"type": "array", "items": _TEXT, "description": "What leaves an event."},
    "event_ids": {"type": "array", "items": _INTEGER, "description": "What leaves a story."},
    "story_ids": {"type": "array", "items": _INTEGER, "description": "The two stories to link or unlink."},
    "spellings": {"type": "array", "items": _TEXT, "description": "Those to join (`alias`) or to part."},
    "namespace": _TEXT,
    "title": _TEXT,
    "note": _TEXT,
}

api = api_router()
pages = APIRouter(include_in_schema=False)


@dataclass(frozen=True)
class Deleted:
    deleted: str
    reposts: list[ArticleSummary]  # they stay


def _field(asked: dict[str, Any], name: str) -> Any:
    value, kind = asked.get(name), _FIELDS[name]
    items = value if kind.get("type") == "array" else [value]
    wanted = int if kind.get("items", kind).get("type") == "integer" else str
    if not isinstance(items, list) or not items or any(type(item) is not wanted for item in items):
        noun = "whole number" if wanted is int else "string"
        raise BadQueryError(f"{name} must be " + (f"a list of one {noun} or more" if "items" in kind else f"a {noun}"))
    if "enum" in kind and value not in kind["enum"]:
        raise BadQueryError(f"{name} must be one of {', '.join(kind['enum'])}")
    return value


def _make(loom: Newsloom, asked: dict[str, Any]) -> Correction:
    kind: str = _field(asked, "kind")
    note, namespace = (None if asked.get(name) is None else _field(asked, name) for name in ("note", "namespace"))
    if kind in ("alias", "part"):
        return loom.alias(*_field(asked, "spellings"), part=kind == "part", note=note)
    if kind in ("link", "unlink"):
        if len(ids := _field(asked, "story_ids")) != 2:
            raise BadQueryError("story_ids must be two ids")
        return (loom.link if kind == "link" else loom.unlink)(ids[0], ids[1], note=note)
    level: Level = _field(asked, "level")
    if kind == "merge":
        return loom.merge(level, _field(asked, "from_ids"), note=note)
    cluster_id = _field(asked, "cluster_id")
    if kind == "rename":
        return loom.rename(level, cluster_id, _field(asked, "title"), note=note)
    members = _field(asked, "article_ids" if level == "event" else "event_ids")
    if kind == "split" and level == "event":
        return loom.split_event(cluster_id, members, namespace=namespace, note=note)
    if kind == "split":
        return loom.split_story(cluster_id, members, note=note)
    if len(members) > 1:
        raise BadQueryError("move one article or event at a time")
    if level == "event":
        return loom.move_article(members[0], cluster_id, namespace=namespace, note=note)
    return loom.move_event(members[0], cluster_id, note=note)


@api.get("/corrections", response_model=Page[Correction])
def corrections(
    loom: Loom, limit: Limit = 100, cursor: Annotated[str | None, Query(max_length=200)] = None
) -> Response:
    return json_response(loom.corrections(limit=limit, cursor=cursor))


@api.post(
    "/corrections",
    response_model=Correction,
    status_code=201,
    dependencies=WRITING["dependencies"],
    openapi_extra=takes({"type": "object", "properties": _FIELDS, "required": ["kind"]}) | WRITING["openapi_extra"],
)
def post_correction(loom: Loom, body: Body) -> Response:
    """409 if it contradicts an earlier one."""
    return json_response(_make(loom, parsed_object(body)), 201)


@api.post("/corrections/{correction_id}/undo", response_model=Correction, **WRITING)
def undo(loom: Loom, correction_id: int) -> Response:
    return json_response(loom.undo(correction_id))


@api.delete("/articles/{article_id:path}", response_model=Deleted, **WRITING)
def delete_article(loom: Loom, article_id: str, namespace: str | None = None) -> Response:
    """Remove an article for good."""
    return json_response(Deleted(article_id, loom.delete(article_id, namespace=namespace)))


async def _form(request: Request, body: Body) -> dict[str, list[str]]:
    form = parse_qs(body.decode("latin-1"))
    request.app.state.access.require_editor(request, form.get("key", [""])[0])
    return form


Form = Annotated[dict[str, list[str]], Depends(_form)]


def _from_form(form: dict[str, list[str]]) -> dict[str, Any]:
    """An article is sent as its namespace, a tab and its id; neither can hold a tab."""
    asked: dict[str, Any] = {name: values[0] for name, values in form.items()}
    try:
        asked |= {
            name: list(map(int, form[name]))
            for name in ("from_ids", "event_ids", "story_ids", "cluster_id")
            if name in form
        }
    except ValueError:
        raise HTTPException(422, "an id must be a whole number") from None
    asked["spellings"] = form.get("spellings")
    asked["cluster_id"] = asked.get("cluster_id", [None])[0]
    named = [value.partition("\t") for value in form.get("article", [])]
    if len({namespace for namespace, _, _ in named}) > 1:
        raise HTTPException(422, "choose articles of one namespace at a time")
    return asked | ({"namespace": named[0][0], "article_ids": [each for _, _, each in named]} if named else {})


@pages.get("/corrections")
def corrections_page(request: Request, loom: Loom, cursor: str | None = None) -> Response:
    return render(request, "corrections.html", page=loom.corrections(limit=_PAGE, cursor=cursor))


@pages.post("/corrections")
def correct_from_page(loom: Loom, form: Form) -> Response:
    made = _make(loom, _from_form(form))
    if made.spellings:
        return RedirectResponse(f"/entity?{urlencode({'name': made.spellings[0][0]})}", 303)
    return RedirectResponse(f"/{'events' if made.level == 'event' else 'stories'}/{made.cluster_id}", 303)


@pages.post("/corrections/{correction_id}/undo")
def undo_from_page(loom: Loom, _: Form, correction_id: int) -> Response:
    loom.undo(correction_id)
    return RedirectResponse("/corrections", 303)


@pages.get("/stories/{story_id}/edit")
def edit_page(request: Request, loom: Loom, story_id: int) -> Response:
    if request.app.state.access.form_key(request) is None:
        return RedirectResponse(f"/sign-in?{urlencode({'next': f'/stories/{story_id}/edit'})}", 303)
    timeline = loom.timeline(story_id)
    return render(
        request,
        "edit.html",
        story=timeline.story,
        events=timeline.events,
        links=timeline.links,
        related=loom.related(story_id),
    )
