"""Reports over HTTP: the route under /api/v1, and the page."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response

from matcher.errors import BadQueryError
from newsloom.api.client import Client
from newsloom.render.reports import file_name, report_as, report_blocks
from newsloom.render.translation import SOURCE_LANGUAGE
from newsloom.web.api import api_router
from newsloom.web.common import Loom, json_response
from newsloom.web.rendering import render
from newsloom.web.watches import DocumentFormat, Headings, Languages, Zone, download
from storage.reports import Report

api = api_router()
pages = APIRouter(include_in_schema=False)


@dataclass
class Subject:
    q: Annotated[str | None, Query(description="A query, in place of a story.")] = None
    story: int | None = None
    since: Annotated[str | None, Query(description="What began earlier is background.", max_length=40)] = None
    until: Annotated[str | None, Query(description="A date alone includes that whole day.", max_length=40)] = None
    timezone: Zone = None
    languages: Languages = None

    def report(self, loom: Client) -> Report:
        asked: dict[str, Any] = vars(self) | {"languages": self.languages or ()}
        return loom.report(asked.pop("q"), **asked)


Asked = Annotated[Subject, Depends()]


@api.get("/report", response_model=Report)
def report(loom: Loom, asked: Asked, language: Headings = SOURCE_LANGUAGE, form: DocumentFormat = "json") -> Response:
    """One page on a query or a story."""
    made = asked.report(loom)
    return json_response(made) if form == "json" else download(report_as(form, made, language), file_name(made), form)


@pages.get("/report")
def report_page(request: Request, loom: Loom, subject: Asked) -> Response:
    made, problem = None, None
    try:
        made = subject.report(loom) if subject.q or subject.story is not None else None
    except BadQueryError as error:
        problem = error
    return render(request, "report.html", 422 if problem else 200, report=made, problem=problem, blocks=report_blocks)
