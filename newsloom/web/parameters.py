"""Refuses the query parameters that a route would ignore."""

from collections.abc import Iterator
from typing import Any, get_args, get_origin

from fastapi import Request
from fastapi.dependencies.models import Dependant
from starlette.datastructures import QueryParams

from matcher.errors import BadQueryError

_FILTERS = frozenset(["since", "until", "language", "source", "section", "keyword", "entity", "at", "ids"])
_COMMA_LISTS = ("language", "ids")


def _declared(dependant: Dependant) -> Iterator[tuple[str, bool]]:
    """Each parameter's name, and whether it takes several values."""
    for each in dependant.query_params:
        kind: Any = each.field_info.annotation
        yield each.alias, any(get_origin(part) is list for part in (kind, *get_args(kind)))
    for each_dependency in dependant.dependencies:
        yield from _declared(each_dependency)


def taken(request: Request) -> dict[str, bool]:
    dependant = getattr(request.scope.get("route"), "dependant", None)
    return dict(_declared(dependant)) if dependant else {}


async def refuse_ignored(request: Request) -> None:
    """Other sites add parameters of their own to the address of a page, so there only filters are refused.

    In the API, a name that starts with an underscore is the client's own, such as one that defeats a cache.
    """
    if not request.query_params:
        return
    known, is_api = taken(request), request.scope["path"].startswith("/api/")
    for name in request.query_params:
        values = set(request.query_params.getlist(name)) - {""}
        if name in known and len(values) > 1 and not known[name]:
            raise BadQueryError("{name} takes one value, and was given several", name=name)
        if name not in known and values and (name in _FILTERS or (is_api and not name.startswith("_"))):
            raise BadQueryError(
                "this address does not take {name}; it takes: {known}", name=name[:40], known=", ".join(known) or "–"
            )


def asked(request: Request) -> QueryParams:
    """The query, with each list's values joined by commas, so that links and forms can pass it on whole."""
    given = request.query_params
    lists = {name: ",".join(filter(None, given.getlist(name))) for name in _COMMA_LISTS if name in given}
    return QueryParams([*((name, value) for name, value in given.multi_items() if name not in lists), *lists.items()])
