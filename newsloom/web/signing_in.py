"""Signing in and out."""

import re
import time
from typing import Annotated, Any
from urllib.parse import parse_qs, quote, urlencode

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.responses import RedirectResponse

from newsloom import NewsloomError
from newsloom.web.access import COOKIE, EDITOR_COOKIE, SESSION_SECONDS
from newsloom.web.common import read_body
from newsloom.web.problems import error_response
from newsloom.web.proxying import is_https
from newsloom.web.rendering import render
from streams.corrections.signature import MAX_EDITOR_CHARS

_FORM_BYTES = 4096
_LOCAL_PATH = re.compile(r"/(?![/\\])[!-~]*")

pages = APIRouter(include_in_schema=False)


def require_signed_in(request: Request) -> None:
    """For a page that only editors use."""
    access = request.app.state.access
    access.require_editable(request)
    if access.form_key(request) is None:
        raise HTTPException(303, "sign in first", {"Location": sign_in_address(request)})


def sign_in_address(request: Request) -> str:
    wanted = f"{request.scope['path']}?{request.scope['query_string'].decode('latin-1')}".removesuffix("?")
    return f"/sign-in?{urlencode({'next': wanted})}"


@pages.get("/sign-in")
def sign_in_form(request: Request) -> Response:
    return render(request, "sign_in.html", wrong=False)


@pages.post("/sign-in")
async def sign_in(request: Request, wanted: Annotated[str, Query(alias="next")] = "/") -> Response:
    form, access = parse_qs((await read_body(request, _FORM_BYTES)).decode("latin-1")), request.app.state.access
    if not access.is_token(request, form.get("token", [""])[0].strip()):
        return render(request, "sign_in.html", 401, wrong=True)
    response = RedirectResponse(wanted if _LOCAL_PATH.fullmatch(wanted) else "/", 303)
    cookies = {
        COOKIE: access.session(int(time.time()) + SESSION_SECONDS),
        EDITOR_COOKIE: quote(form.get("editor", [""])[0][:MAX_EDITOR_CHARS], safe=""),
    }
    for name, value in cookies.items():
        response.set_cookie(name, value, SESSION_SECONDS if value else 0, **_cookie_options(request))
    return response


@pages.post("/sign-out")
def sign_out(request: Request) -> Response:
    response: Response = RedirectResponse("/", 303)
    try:
        request.app.state.access.end_session(request)
    except NewsloomError as error:  # the browser should still forget its cookie
        response = error_response(request, error)
    for name in (COOKIE, EDITOR_COOKIE):
        response.delete_cookie(name, **_cookie_options(request))
    return response


def _cookie_options(request: Request) -> dict[str, Any]:
    path = request.app.state.settings.path_prefix or "/"
    return {"path": path, "httponly": True, "samesite": "lax", "secure": is_https(request)}
