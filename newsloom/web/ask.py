"""The route and the page that answer a question."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from matcher.search.query import Text
from matcher.search.questions import read_question
from matcher.text.search_terms import Lookup
from newsloom.web.api import Limit, api_router
from newsloom.web.common import Filters, Loom, json_response
from newsloom.web.rendering import render
from storage.ask import Answer
from storage.views import Results

api = api_router()
pages = APIRouter(include_in_schema=False)
_PAGE = 10


@api.get("/ask", response_model=Results[Answer])
def ask(
    loom: Loom, filters: Filters, q: Annotated[str, Query(description="A question, in plain words.")], limit: Limit = 5
) -> Response:
    """Stories, best first, each with the passages that answer."""
    return json_response(loom.ask(q, limit=limit, **vars(filters)))


@pages.get("/ask")
def answers(request: Request, loom: Loom, filters: Filters, q: str = "") -> Response:
    q = q.strip()
    page = loom.ask(q, limit=_PAGE, **vars(filters)) if q else Results([], None, 0)
    marked = Text(Lookup(read_question(q, {answer.story.language for answer in page}).terms))
    return render(request, "search_answers.html", q=q, page=page, query=marked, sections=loom.sections())
