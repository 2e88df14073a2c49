"""Corrections and deletion under /api/v1."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Query, Response

from matcher.article import Level
from newsloom import ArticleSummary, BadQueryError, Correction, Doubt, Newsloom, Results
from newsloom.web.api import WRITING, Limit, api_router, parsed_object, takes
from newsloom.web.common import Body, Loom, json_response

_INTEGER, _TEXT = {"type": "integer"}, {"type": "string"}
_FIELDS: dict[str, dict[str, Any]] = {
    "kind": {
        "enum": [
            "merge",
            "split",
            "move",
            "rename",
            "pin",
            "hide",
            "lead",
            "unfold",
            "keep",
            "link",
            "unlink",
            "alias",
            "part",
        ]
    },
    "level": {"enum": ["event", "story"], "description": "Of `cluster_id` and `from_ids`; for the first four kinds."},
    "cluster_id": _INTEGER | {"description": "The cluster to split, move to, rename, pin or hide."},
    "from_ids": {"type": "array", "items": _INTEGER, "description": "The clusters to merge."},
    "article_ids": {
        "type": "array",
        "items": _TEXT,
        "description": "What leaves an event; or the one to lead or unfold.",
    },
    "event_ids": {"type": "array", "items": _INTEGER, "description": "What leaves a story."},
    "story_ids": {
        "type": "array",
        "items": _INTEGER,
        "description": "Two to link, unlink or keep apart; one to keep whole.",
    },
    "spellings": {"type": "array", "items": _TEXT, "description": "Those to join (`alias`) or to part."},
    "namespace": _TEXT,
    "title": _TEXT,
    "note": _TEXT,
    "editor": _TEXT,
}

api = api_router()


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
        raise BadQueryError("{name} must be one of {kind}", name=name, kind=", ".join(kind["enum"]))
    return value


def make(loom: Newsloom, asked: dict[str, Any]) -> Correction:
    kind: str = _field(asked, "kind")
    namespace, title, note, editor = (
        None if asked.get(name) is None else _field(asked, name) for name in ("namespace", "title", "note", "editor")
    )
    signed: dict[str, Any] = {"note": note, "editor": editor}
    if kind in ("alias", "part"):
        return loom.alias(*_field(asked, "spellings"), part=kind == "part", **signed)
    if kind in ("link", "unlink", "keep"):
        if len(ids := _field(asked, "story_ids")) not in (2, 1 if kind == "keep" else 2):
            raise BadQueryError("story_ids must be two ids")
        return getattr(loom, kind)(*ids, **signed)
    if kind in ("pin", "hide"):
        return getattr(loom, kind)(_field(asked, "cluster_id"), **signed)
    if kind in ("lead", "unfold"):
        return getattr(loom, kind)(_one(_field(asked, "article_ids")), namespace=namespace, **signed)
    level: Level = _field(asked, "level")
    if kind == "merge":
        return loom.merge(level, _field(asked, "from_ids"), title=title, **signed)
    cluster_id = _field(asked, "cluster_id")
    if kind == "rename":
        return loom.rename(level, cluster_id, _field(asked, "title"), **signed)
    members = _field(asked, "article_ids" if level == "event" else "event_ids")
    if kind == "split" and level == "event":
        return loom.split_event(cluster_id, members, namespace=namespace, **signed)
    if kind == "split":
        return loom.split_story(cluster_id, members, **signed)
    if level == "event":
        return loom.move_article(_one(members), cluster_id, namespace=namespace, **signed)
    return loom.move_event(_one(members), cluster_id, **signed)


def _one(members: list[Any]) -> Any:
    if len(members) > 1:
        raise BadQueryError("name one article or event at a time")
    return members[0]


@api.get("/corrections", response_model=Results[Correction])
def corrections(
    loom: Loom, limit: Limit = 100, cursor: Annotated[str | None, Query(max_length=200)] = None
) -> Response:
    return json_response(loom.corrections(limit=limit, cursor=cursor))


@api.get("/review", response_model=Results[Doubt])
def review(loom: Loom, limit: Limit = 20) -> Response:
    """The stories most likely to be two, and the pairs most likely to be one."""
    return json_response(loom.review(limit=limit))


@api.post(
    "/corrections",
    response_model=Correction,
    status_code=201,
    dependencies=WRITING["dependencies"],
    openapi_extra=takes({"type": "object", "properties": _FIELDS, "required": ["kind"]}) | WRITING["openapi_extra"],
)
def post_correction(loom: Loom, body: Body) -> Response:
    """409 if it reverses an earlier one."""
    return json_response(make(loom, parsed_object(body)), 201)


@api.post("/corrections/{correction_id}/undo", response_model=Correction, **WRITING)
def undo(loom: Loom, correction_id: int) -> Response:
    return json_response(loom.undo(correction_id))


@api.delete("/articles/{article_id:path}", response_model=Deleted, **WRITING)
def delete_article(loom: Loom, article_id: str, namespace: str | None = None) -> Response:
    """Remove an article for good."""
    return json_response(Deleted(article_id, loom.delete(article_id, namespace=namespace)))
