"""A form that an editor sent from one of the pages."""

from typing import Annotated
from urllib.parse import parse_qs

from fastapi import Depends, Request

from newsloom.web.common import Body


async def _form(request: Request, body: Body) -> dict[str, list[str]]:
    form = parse_qs(body.decode("latin-1"))
    request.app.state.access.require_editor(request, form.get("key", [""])[0])
    return form


Form = Annotated[dict[str, list[str]], Depends(_form)]
