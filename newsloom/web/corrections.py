"""Corrections and deletion over HTTP: the routes under /api/v1, and the editors' pages."""

import threading
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Annotated, Any, Literal
from urllib.parse import unquote, urlencode

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.responses import RedirectResponse

from matcher.article import Level
from matcher.errors import BadQueryError
from matcher.search.query import QuerySyntaxError
from newsloom.api.arguments import MAX_QUERY_CHARS
from newsloom.api.client import Client
from newsloom.web.access import EDITOR_COOKIE, require_signed_in
from newsloom.web.api import WRITING, Limit, api_router, parsed_object, takes
from newsloom.web.common import Body, Form, Loom, json_response
from newsloom.web.pages import url_of_event
from newsloom.web.rendering import render
from storage.correction_log import Correction, StaleError, changed_by
from storage.views import Article, ArticleSummary, Event, Results, Story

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
            "unpin",
            "unhide",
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
    "cluster_id": _INTEGER | {"description": "The cluster to split, move to, rename, pin, hide, unpin or unhide."},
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
    "seen": _INTEGER | {"description": "The highest `revision` that you read. 409 if the clusters changed after it."},
}
_PAGE, _LISTED, _CHOICES, _PREVIEWED = 50, 30, 15, 5
Start = Annotated[int, Query(ge=0)]
Find = Annotated[str, Query(max_length=MAX_QUERY_CHARS)]
Action = Literal["merge-story", "link-story", "move-event", "merge-event", "move-article"]
_FOR_EDITORS = [Depends(require_signed_in)]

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
        if name == "title":  # a form leaves an empty one out
            raise BadQueryError("title must be a string")
        noun = "whole number" if wanted is int else "string"
        raise BadQueryError(f"{name} must be " + (f"a list of one {noun} or more" if "items" in kind else f"a {noun}"))
    if "enum" in kind and value not in kind["enum"]:
        raise BadQueryError("{name} must be one of {choices}", name=name, choices=", ".join(kind["enum"]))
    return value


def _make(loom: Client, asked: dict[str, Any]) -> Correction:
    with loom.unchanged_since(None if asked.get("seen") is None else _field(asked, "seen")):
        return _correct(loom, asked)


def _correct(loom: Client, asked: dict[str, Any]) -> Correction:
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
    if kind in ("unpin", "unhide"):
        return getattr(loom, kind)(_field(asked, "cluster_id"), editor=editor)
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


@api.post(
    "/corrections",
    response_model=Correction,
    status_code=201,
    dependencies=WRITING["dependencies"],
    openapi_extra=takes({"type": "object", "properties": _FIELDS, "required": ["kind"]}) | WRITING["openapi_extra"],
)
def post_correction(loom: Loom, body: Body) -> Response:
    """409 if it reverses an earlier one."""
    return json_response(_make(loom, parsed_object(body)), 201)


@api.post("/corrections/{correction_id}/undo", response_model=Correction, **WRITING)
def undo(loom: Loom, correction_id: int, editor: str | None = None) -> Response:
    return json_response(loom.undo(correction_id, editor=editor))


@api.delete("/articles/{article_id:path}", response_model=Deleted, **WRITING)
def delete_article(loom: Loom, article_id: str, namespace: str | None = None) -> Response:
    """Remove an article for good."""
    return json_response(Deleted(article_id, loom.delete(article_id, namespace=namespace)))


@dataclass
class LastForm:
    """So that a form that is sent twice makes one correction."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    asked: dict[str, Any] | None = None
    made: Correction | None = None


def _from_form(form: dict[str, list[str]]) -> dict[str, Any]:
    """An article is sent as its namespace, a tab and its id; neither can hold a tab."""
    asked: dict[str, Any] = {name: values[0] for name, values in form.items()}
    try:
        asked |= {
            name: list(map(int, form[name]))
            for name in ("from_ids", "event_ids", "story_ids", "cluster_id", "seen")
            if name in form
        }
    except ValueError:
        raise HTTPException(422, "an id must be a whole number") from None
    asked["spellings"] = form.get("spellings")
    asked |= {name: asked.get(name, [None])[0] for name in ("cluster_id", "seen")}
    asked["title"] = form.get("own_title", form.get("title", [None]))[0]
    named = [value.partition("\t") for value in form.get("article", [])]
    if len({namespace for namespace, _, _ in named}) > 1:
        raise HTTPException(422, "choose articles of one namespace at a time")
    return asked | ({"namespace": named[0][0], "article_ids": [each for _, _, each in named]} if named else {})


def _shown_at(loom: Client, made: Correction) -> str:
    if made.spellings:
        return f"/entity?{urlencode({'name': made.spellings[0][0], 'made': made.id})}"
    if made.level == "event":
        return url_of_event(loom, made.cluster_id, made=made.id).partition("#")[0]
    return f"/stories/{made.cluster_id}?made={made.id}"


def editor_of(request: Request) -> str | None:
    return " ".join(unquote(request.cookies.get(EDITOR_COOKIE, "")).split()) or None


def _stale(request: Request, error: StaleError) -> Response:
    return render(request, "stale.html", 409, error=error, from_review=False)


@pages.post("/corrections")
def correct_from_page(request: Request, loom: Loom, form: Form) -> Response:
    asked = _from_form(form) | {"editor": editor_of(request)}
    if asked.get("kind") == "split" and not (asked.get("event_ids") or asked.get("article_ids")):
        raise HTTPException(422, "tick what is to be split off first")
    last: LastForm = request.app.state.last_form
    with last.lock:
        made = last.made
        if made is None or asked != last.asked or made.revision != loom.revision():
            try:
                made = _make(loom, asked)
            except StaleError as error:
                return _stale(request, error)
        last.asked, last.made = asked, made
    return RedirectResponse(_shown_at(loom, made), 303)


@pages.post("/corrections/{correction_id}/undo")
def undo_from_page(request: Request, loom: Loom, form: Form, correction_id: int) -> Response:
    seen, editor = _from_form(form)["seen"], editor_of(request)
    with loom.unchanged_since(seen):
        made = loom.correction(correction_id)
        if made.undone_at and made.undone_by != editor:
            return _stale(request, changed_by(made))
        try:
            made = made if made.undone_at else loom.undo(correction_id, editor=editor)
        except StaleError as error:
            return _stale(request, error)
    back = {"review": f"/review?made={made.id}", "shown": _shown_at(loom, made)}
    return RedirectResponse(back.get(form.get("back", [""])[0], "/corrections"), 303)


@pages.get("/corrections")
def corrections_page(request: Request, loom: Loom, cursor: str | None = None) -> Response:
    return render(request, "corrections.html", seen=loom.revision(), page=loom.corrections(limit=_PAGE, cursor=cursor))


@pages.get("/stories/{story_id}/edit", dependencies=_FOR_EDITORS)
def edit_page(request: Request, loom: Loom, story_id: int, find: Find = "", start: Start = 0) -> Response:
    """Hidden and pinned events come first, since no other page lists them."""
    seen, timeline = loom.revision(), loom.timeline(story_id, hidden=True)
    events = [
        each
        for each in timeline.events
        if _holds(each.title, find) or any(_holds(own.title, find) for own in each.articles)
    ]
    events.sort(key=lambda each: (not each.hidden, not each.pinned))
    listing = {"listed": events, "start": start, "most": _LISTED, "find": find}
    return render(request, "edit.html", seen=seen, story=timeline.story, links=timeline.links, **listing)


@pages.get("/events/{event_id}/edit", dependencies=_FOR_EDITORS)
def edit_event_page(request: Request, loom: Loom, event_id: int, find: Find = "", start: Start = 0) -> Response:
    seen, event = loom.revision(), loom.event(event_id)
    reports = [each for each in event.articles if any(_holds(own.title, find) for own in (each, *each.reposts))]
    listing = {"listed": reports, "start": start, "most": _LISTED, "find": find}
    return render(
        request, "edit_event.html", seen=seen, event=event, story=loom.story(event.story_id, cards=False), **listing
    )


def _holds(title: str, words: str) -> bool:
    return all(word in title.casefold() for word in words.casefold().split())


@pages.get("/choose", dependencies=_FOR_EDITORS)
def choose_page(
    request: Request,
    loom: Loom,
    action: Action,
    cluster_id: Annotated[int, Query(alias="id")] = 0,
    article: str = "",
    namespace: str = "",
    find: Find = "",
    to: int | None = None,
) -> Response:
    """First the other side is chosen, and then both are shown."""
    seen = loom.revision()
    own: Story | Event | Article
    if action == "move-article":
        own = loom.article(article, namespace=namespace)
    else:
        own = loom.story(cluster_id) if action.endswith("story") else loom.event(cluster_id)
    to_event = action in ("merge-event", "move-article")
    if to is None:
        choices = _events_for(loom, own, find) if to_event else _stories_for(loom, own, find, action == "link-story")
        return render(request, "choose.html", action=action, own=own, choices=choices, find=find, seen=seen)
    other = loom.event(to) if to_event else loom.story(to)
    return render(
        request, "confirm.html", action=action, seen=seen, sides=[(each, _parts(loom, each)) for each in (own, other)]
    )


def _parts(loom: Client, side: Story | Event | Article) -> list[str]:
    if isinstance(side, Story):
        return [each.title for each in loom.timeline(side.id, key_events=_PREVIEWED).events]
    return [each.title for each in side.articles[:_PREVIEWED]] if isinstance(side, Event) else [side.text[:300]]


def _stories_for(loom: Client, own: Story | Event | Article, find: str, other_language: bool) -> list[Story]:
    story_id = own.id if isinstance(own, Story) else own.story_id
    languages = [own.language]
    if other_language:
        languages = [each.language for each in loom.status().languages if each.language != own.language]
    if find.strip():
        found = [each.story for code in languages for each in loom.search(find, language=code, limit=_CHOICES)]
    elif other_language:
        names = [each.name for each in loom.timeline(story_id, key_events=1).entities[:3]]
        lists = [
            loom.stories(entity=name, language=code, sort="size", cards=False, limit=_PREVIEWED)
            for name in names
            for code in languages
        ]
        found = list({each.id: each for page in lists for each in page}.values())
    else:
        found = [each.story for each in loom.related(story_id, limit=_CHOICES)]
    return [each for each in found if each.id != story_id]


def _events_for(loom: Client, own: Story | Event | Article, find: str) -> list[Event]:
    """Without words to find: those that it was compared with, and the nearest in its own and related stories."""
    assert not isinstance(own, Story)
    found: list[Event] = []
    if find.strip():
        with suppress(QuerySyntaxError):
            found = loom.timeline(query=find, language=own.language, key_events=_CHOICES).events
    elif report := own.first_report if isinstance(own, Event) else own:
        compared = loom.explain(report.id, namespace=report.namespace).comparisons
        found = [loom.event(each) for each in list(dict.fromkeys(each.event_id for each in compared))[:_PREVIEWED]]
        found += sorted(loom.timeline(own.story_id).events, key=lambda each: _apart(each, report))[: _PREVIEWED + 1]
        for related in loom.related(own.story_id, limit=_PREVIEWED):
            found += sorted(
                loom.timeline(related.story.id, key_events=_CHOICES).events, key=lambda each: _apart(each, report)
            )[:1]
    own_id = own.id if isinstance(own, Event) else own.event_id
    return list({each.id: each for each in found if each.id != own_id}.values())


def _apart(event: Event, report: ArticleSummary) -> timedelta:
    return abs(event.first_at - report.published_at) if event.first_at and report.published_at else timedelta.max
