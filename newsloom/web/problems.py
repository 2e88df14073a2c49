"""Errors, as application/problem+json (RFC 9457) for programs and as a page for people."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from matcher.errors import BadQueryError, ConflictError, NewsloomError, NotFoundError, translatable
from newsloom.web.common import json_response
from newsloom.web.rendering import render
from storage.errors import ReadTimeoutError

log = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
_STATUSES: dict[type, int] = {NotFoundError: 404, ConflictError: 409, BadQueryError: 422, ReadTimeoutError: 503}


@dataclass(frozen=True)
class Problem:
    type: str
    title: str
    status: int
    detail: str


def is_page(request: Request) -> bool:
    return not request.scope["path"].startswith(("/api/", "/healthz", "/metrics", "/openapi.json", "/static/"))


def problem(
    request: Request, status: int, cause: Exception | str, headers: Mapping[str, str] | None = None
) -> Response:
    if is_page(request):
        response = render(request, "problem.html", status, status=status, cause=cause)
    else:
        body = Problem("about:blank", HTTPStatus(status).phrase, status, str(cause))
        response = json_response(body, status, MEDIA_TYPE)
    response.headers.update(headers or {})
    return response


def error_response(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        unrouted = is_page(request) and error.detail in ("Not Found", "Method Not Allowed")
        cause = translatable("the address may be mistyped") if unrouted else error.detail
        return problem(request, error.status_code, cause, error.headers)
    if isinstance(error, RequestValidationError):
        if is_page(request):
            name = error.errors()[0]["loc"][-1]
            return problem(request, 422, BadQueryError("the address has no usable value for {name}", name=name))
        return problem(request, 422, "; ".join(f"{each['loc'][-1]}: {each['msg']}" for each in error.errors()))
    if isinstance(error, ClientDisconnect):
        return problem(request, 400, "the body was cut short")
    if status := next((code for kind, code in _STATUSES.items() if isinstance(error, kind)), None):
        return problem(request, status, error)
    # The cause names hosts and paths, which are for the operator.
    log.error("%s", error)
    cause = translatable("the database or the model cannot be used now; the server's log says why")
    return problem(request, 503, cause)


def handle_errors(app: FastAPI) -> None:
    for kind in (HTTPException, RequestValidationError, ClientDisconnect, NewsloomError):
        app.add_exception_handler(kind, error_response)
