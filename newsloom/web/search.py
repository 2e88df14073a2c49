"""The pages of a query's results: as stories, as articles and as a timeline."""

from typing import Any

from fastapi import APIRouter, Request, Response

from newsloom import Newsloom, QuerySyntaxError
from newsloom.api.arguments import MAX_QUERY_CHARS
from newsloom.web.common import Filters, Loom, Narrowing, View
from newsloom.web.rendering import render
from storage.lists import SearchSort
from streams.query_parser import parse

_PAGE = 25

pages = APIRouter(include_in_schema=False)


@pages.get("/search")
def stories(request: Request, loom: Loom, filters: Filters, q: str = "", sort: SearchSort = "relevance") -> Response:
    try:
        page = loom.search(q, advanced=True, sort=sort, limit=_PAGE, **vars(filters))
    except QuerySyntaxError as error:
        return _malformed(request, loom, filters, error)
    return _render(request, loom, "search.html", page=page, sort=sort, query=parse(q))


@pages.get("/articles")
def articles(request: Request, loom: Loom, filters: Filters, q: str = "", sort: SearchSort = "newest") -> Response:
    try:
        page = loom.articles(q, sort=sort, limit=_PAGE, **vars(filters))
    except QuerySyntaxError as error:
        return _malformed(request, loom, filters, error)
    return _render(request, loom, "search_articles.html", page=page, sort=sort, query=parse(q))


@pages.get("/timeline")
def timeline(request: Request, loom: Loom, filters: Filters, view: View, q: str = "") -> Response:
    try:
        found = loom.timeline(query=q, key_events=view.count, order=view.order, **filters.without_cursor())
    except QuerySyntaxError as error:
        return _malformed(request, loom, filters, error)
    return _render(request, loom, "search_timeline.html", timeline=found, view=view)


def _malformed(request: Request, loom: Newsloom, filters: Narrowing, error: QuerySyntaxError) -> Response:
    """It is often a pasted headline, so its words are looked for as well."""
    words = error.query if len(error.query) <= MAX_QUERY_CHARS else ""
    page, problem = loom.search(words, limit=_PAGE, **vars(filters)), error if error.query.strip() else None
    return _render(request, loom, "search.html", page=page, query=words, problem=problem, plain=True)


def _render(request: Request, loom: Newsloom, template: str, **values: Any) -> Response:
    return render(request, template, q=request.query_params.get("q", "").strip(), sections=loom.sections(), **values)
