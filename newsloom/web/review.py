"""The review queue over HTTP: its routes under /api/v1, and its page."""

from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse

from matcher.errors import BadQueryError
from newsloom.web.access import cookie_options
from newsloom.web.api import WRITING, Limit, api_router, parsed_object, takes
from newsloom.web.common import Body, Form, Loom, json_response
from newsloom.web.corrections import editor_of
from newsloom.web.rendering import render
from storage.correction_log import Correction, StaleError
from storage.review import Doubt
from storage.views import Results

_PAGE, _MOST_SHOWN = 20, 1000
_SKIPPED, _COOKIE_CHARS = "newsloom_skipped", 3800  # browsers drop a cookie of over 4,096 bytes
_ANSWER = {"accept": {"type": "boolean"}, "note": {"type": "string"}, "editor": {"type": "string"}}

api = api_router()
pages = APIRouter(include_in_schema=False)


@api.get("/review", response_model=Results[Doubt])
def review(
    loom: Loom,
    limit: Limit = _PAGE,
    cursor: Annotated[str | None, Query(max_length=200)] = None,
    skip: Annotated[list[str] | None, Query(description="The id of a doubt to leave out.")] = None,
) -> Response:
    """The merges and splits most worth asking about, the greatest expected gain first."""
    return json_response(loom.review(limit=limit, cursor=cursor, skip=skip or ()))


@api.post(
    "/review/{doubt_id}",
    response_model=Correction,
    status_code=201,
    dependencies=WRITING["dependencies"],
    openapi_extra=takes({"type": "object", "properties": _ANSWER, "required": ["accept"]}) | WRITING["openapi_extra"],
)
def settle(loom: Loom, doubt_id: str, body: Body) -> Response:
    """Make the merge or split, or else keep the clusters. 409 if they were corrected after the doubt was listed."""
    accept, note, editor = map(parsed_object(body).get, _ANSWER)
    if not isinstance(accept, bool) or not all(isinstance(each, str | None) for each in (note, editor)):
        raise BadQueryError("accept must be true or false, and note and editor must be strings")
    return json_response(loom.settle(doubt_id, accept=accept, note=note, editor=editor), 201)


def _skipped(request: Request) -> list[str]:
    return list(filter(None, request.cookies.get(_SKIPPED, "").split("_")))


@pages.get("/review")
def review_page(request: Request, loom: Loom, limit: Limit = _PAGE) -> Response:
    skipped = _skipped(request)
    page = loom.review(limit=limit, skip=skipped)
    more = min(limit + _PAGE, _MOST_SHOWN) if page.next and limit < _MOST_SHOWN else None
    return render(request, "review.html", page=page, limit=limit, more=more, skipped=len(skipped))


@pages.post("/review")
def answer_from_page(
    request: Request,
    loom: Loom,
    form: Form,
    answer: Literal["yes", "no", "skip", "unskip"],
    limit: Limit = _PAGE,
    position: int = 1,
) -> Response:
    """It leads back to the same place in the queue. What is skipped is kept in this browser alone."""
    from streams.corrections.review import doubt_id, parse_id

    asked, back, skipped = form.get("doubt", [""])[0], {"limit": limit}, _skipped(request)
    if answer == "unskip":
        skipped = []
    elif answer == "skip":
        proposal, _ = parse_id(asked)
        # A skip covers every split of its cluster, so a short id will do.
        skipped.append(doubt_id(proposal._replace(leaving=proposal.leaving[:1]), 0))
    else:
        try:
            back["made"] = loom.settle(asked, accept=answer == "yes", editor=editor_of(request)).id
        except StaleError as error:
            return render(request, "stale.html", 409, error=error, from_review=True)
    while len(cookie := "_".join(skipped)) > _COOKIE_CHARS:
        del skipped[0]
    response = RedirectResponse(f"/review?{urlencode(back)}" + (f"#doubt-{position}" if position > 1 else ""), 303)
    response.set_cookie(_SKIPPED, cookie, **cookie_options(request))
    return response
