"""Templates. Everything put into one is escaped."""

import re
from contextlib import suppress
from functools import partial
from itertools import chain, pairwise
from typing import Any
from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from matcher.errors import NotFoundError
from matcher.lang import CODES
from matcher.search.matching import spans
from matcher.search.query import Node, all_words
from matcher.text.display import tidy
from matcher.text.normalise import is_hard_wrapped
from newsloom.render.blocks import safe_link
from newsloom.render.decisions import percent, reason
from newsloom.render.errors import worded
from newsloom.render.timelines import date_alone, delay
from newsloom.render.translation import SOURCE_LANGUAGE, count, language_name, preferred_language, term, translate
from newsloom.render.troubles import describe, encoder_hint
from newsloom.web import parameters
from newsloom.web.charts import dots
from newsloom.web.proxying import prefixed
from storage.correction_log import Correction


def _highlights(text: str, query: Node | str) -> list[tuple[str, bool]]:
    """The text in pieces, each with whether it matches a query, or plain words."""
    query = all_words(query) if isinstance(query, str) else query
    cuts = [0, *chain.from_iterable(spans(query, text)), len(text)]
    return [(text[start:end], at % 2 == 1) for at, (start, end) in enumerate(pairwise(cuts))]


def _paragraphs(text: str) -> list[str]:
    breaks = r"\n\s+" if text.isascii() and is_hard_wrapped(text) else r"\n|\u3000\u3000|</p>|<br ?/?>"
    return [paragraph for piece in re.split(breaks, text) if (paragraph := tidy(piece))]


def _own_name(code: str) -> str:
    """What a language calls itself."""
    from babel import Locale

    return Locale.parse(code).get_language_name() or code


def _link(request: Request, path: str, **changes: Any) -> str:
    """`path` with the request's own query, changed as given, and back at the first page unless a cursor is."""
    known = parameters.taken(request)
    query = {name: value for name, value in parameters.asked(request).items() if name in known} | {"cursor": None}
    query |= changes
    return f"{path}?{urlencode({name: value for name, value in query.items() if value})}".removesuffix("?")


_TEMPLATES = Environment(
    loader=PackageLoader("newsloom.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals |= {
    "date_alone": date_alone,
    "percent": percent,
    "reason": reason,
    "describe": describe,
    "encoder_hint": encoder_hint,
    "source_language": SOURCE_LANGUAGE,
}
_TEMPLATES.globals |= {"delay": delay, "dots": dots, "article_languages": CODES, "own_name": _own_name}
_TEMPLATES.filters |= {"safe_link": safe_link, "highlights": _highlights, "paragraphs": _paragraphs}


def _made(request: Request) -> Correction | None:
    """The correction that led to this page, which offers to undo it."""
    if re.fullmatch("[0-9]{1,15}", number := request.query_params.get("made", "")):
        with suppress(NotFoundError):
            return request.app.state.loom.correction(int(number))
    return None


def render(request: Request, template: str, code: int = 200, /, **values: Any) -> Response:
    ui = preferred_language(request.headers.get("accept-language", ""))
    helpers = {"t": partial(translate, ui), "n": partial(count, language=ui), "term": partial(term, ui)}
    helpers |= {"language_name": partial(language_name, ui), "worded": partial(worded, ui)}
    values |= {"link": partial(_link, request)}
    access = request.app.state.access
    values |= {"editable": access.editable(request), "form_key": access.form_key(request)}
    values |= {"under_run": request.app.state.under_run, "has_token": access.has_token}
    values |= {"show_images": request.app.state.settings.show_images, "made": None if code >= 400 else _made(request)}
    html = _TEMPLATES.get_template(template).render(ui=ui, asked=parameters.asked(request), **helpers, **values)
    return HTMLResponse(prefixed(request, html).encode(errors="replace"), code, {"Vary": "Accept-Language"})
