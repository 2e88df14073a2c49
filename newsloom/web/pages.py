"""The readers' pages: stories, articles, the status, and a query's results."""

from collections import Counter
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse

from matcher.search.query import QuerySyntaxError
from newsloom.api.arguments import MAX_QUERY_CHARS
from newsloom.api.client import Client
from newsloom.api.health import needing_encoder, status_and_lag
from newsloom.api.stories import in_other_languages
from newsloom.render.timelines import is_bilingual
from newsloom.render.translation import reading_languages
from newsloom.web import charts
from newsloom.web.common import KEY_EVENTS, Filters, Loom, Narrowing, View, moved
from newsloom.web.rendering import render
from storage.lists import SearchSort
from storage.story_lists import Sort
from storage.views import Article
from streams.query_parser import parse

_PAGE = 25
MAX_MATCHES = 10_000
_OTHER_LANGUAGES_IN_A_ROW = 4
_TRENDING_ENTITIES = 12
_CHART_BARS = 60

router = APIRouter(include_in_schema=False)


@router.get("/")
def front(
    request: Request,
    loom: Loom,
    filters: Filters,
    sort: Sort = "trending",
    keyword: str = "",
    entity: str = "",
    fold: bool = False,
    prefer: str = "",
    at: str = "",
    ids: Annotated[list[str] | None, Query()] = None,
) -> Response:
    last_change = loom.last_change()
    prefer = prefer or ",".join(reading_languages(request.headers.get("accept-language", "")))
    asked: dict[str, Any] = vars(filters) | {"keyword": keyword, "entity": entity, "fold": fold, "at": at, "ids": ids}
    page = loom.stories(sort=sort, prefer=prefer, total=True, limit=_PAGE, **asked)
    current = [] if at else page.items  # a sparkline or a link would show what came later
    volumes = loom.volumes(story.id for story in current)
    narrowed = any(vars(filters).values()) or keyword or entity or at or ids
    return render(
        request,
        "front.html",
        page=page,
        volumes=volumes,
        linked=in_other_languages(loom, current, prefer, _OTHER_LANGUAGES_IN_A_ROW),
        needing_encoder=needing_encoder(loom),
        trending=[] if narrowed else loom.entities(sort="trending", limit=_TRENDING_ENTITIES).items,
        sort=sort,
        narrowed=narrowed,
        sections=loom.sections(),
        outlets=loom.sources(filters.source) if filters.source and not page.items else [],
        last_change=last_change,
    )


@router.get("/stories/{story_id}")
def story(request: Request, loom: Loom, story_id: int, view: View, linked: bool = False) -> Response:
    timeline = loom.timeline(story_id, key_events=view.count, linked=linked, order=view.order)
    if timeline.story.id != story_id:
        return moved(request, f"/stories/{timeline.story.id}")
    volume = loom.volumes([story_id], buckets=charts.bar_count(timeline.story, _CHART_BARS)).get(story_id)
    coverage, development = loom.coverage(story_id), timeline.story.latest_development
    shown = {event.id: event for event in timeline.events}
    return render(
        request,
        "story.html",
        story=timeline.story,
        latest=development and (shown.get(development.event_id) or loom.event(development.event_id)),
        timeline=timeline,
        bilingual=is_bilingual(timeline),
        events=timeline.events,
        volume=volume,
        view=view,
        tree=charts.tree(timeline.events[:: -1 if view.order == "newest" else 1]),
        coverage=coverage,
        sources=Counter({each.source: each.article_count for each in coverage.outlets if each.source}).most_common(),
        related=loom.related(story_id),
    )


def url_of_event(loom: Client, event_id: int, **query: object) -> str:
    found = loom.event(event_id)
    whole = {"all": 1} if loom.story(found.story_id, cards=False).event_count > KEY_EVENTS else {}
    return f"/stories/{found.story_id}?{urlencode(whole | query)}".removesuffix("?") + f"#event-{found.id}"


@router.get("/events/{event_id}")
def event(loom: Loom, event_id: int) -> Response:
    return RedirectResponse(url_of_event(loom, event_id), 307)


@router.get("/article")
def article(
    request: Request, loom: Loom, article_id: Annotated[str, Query(alias="id")], namespace: str = ""
) -> Response:
    found, why = loom.article(article_id, namespace=namespace), loom.explain(article_id, namespace=namespace)
    return render(request, "article.html", article=found, why=why, story=loom.story(found.story_id, cards=False))


def _as_record(article: Article) -> dict[str, Any]:
    # An untitled article's headline is its first sentence, which must not be read twice.
    title = "" if article.text.lstrip().startswith(article.title.removesuffix("…")) else article.title
    published_at = article.published_at and article.published_at.isoformat()
    return {"title": title, "text": article.text, "language": article.language, "published_at": published_at}


@router.get("/why")
def why(request: Request, loom: Loom, a: str, b: str, a_namespace: str = "", b_namespace: str = "") -> Response:
    pair = loom.article(a, namespace=a_namespace), loom.article(b, namespace=b_namespace)
    match = loom.match(*map(_as_record, pair))
    return render(request, "why.html", pair=pair, match=match, graph=charts.concept_graph(match.concepts))


@router.get("/status")
def status(request: Request, loom: Loom) -> Response:
    held, lag = status_and_lag(loom, ask_brokers=request.app.state.has_brokers)
    return render(request, "status.html", status=held, refused=loom.refused(limit=50), lag=lag)


@router.get("/search")
def stories(request: Request, loom: Loom, filters: Filters, q: str = "", sort: SearchSort = "relevance") -> Response:
    try:
        page = loom.search(
            q, advanced=True, sort=sort, limit=_PAGE, max_matches=MAX_MATCHES, cards=False, **vars(filters)
        )
    except QuerySyntaxError as error:
        return _malformed(request, loom, filters, error)
    return _results_page(request, loom, "search.html", page=page, sort=sort, query=parse(q))


@router.get("/articles")
def articles(request: Request, loom: Loom, filters: Filters, q: str = "", sort: SearchSort = "newest") -> Response:
    try:
        page = loom.articles(q, sort=sort, limit=_PAGE, max_matches=MAX_MATCHES, **vars(filters))
    except QuerySyntaxError as error:
        return _malformed(request, loom, filters, error)
    return _results_page(request, loom, "search_articles.html", page=page, sort=sort, query=parse(q))


@router.get("/timeline")
def timeline(request: Request, loom: Loom, filters: Filters, view: View, q: str = "") -> Response:
    try:
        found = loom.timeline(query=q, key_events=view.count, order=view.order, **filters.without_cursor())
    except QuerySyntaxError as error:
        return _malformed(request, loom, filters, error)
    return _results_page(request, loom, "search_timeline.html", timeline=found, view=view)


def _malformed(request: Request, loom: Client, filters: Narrowing, error: QuerySyntaxError) -> Response:
    """It is often a pasted headline, so its words are looked for as well."""
    words = error.query if len(error.query) <= MAX_QUERY_CHARS else ""
    page = loom.search(words, limit=_PAGE, max_matches=MAX_MATCHES, cards=False, **vars(filters))
    problem = error if error.query.strip() else None
    return _results_page(request, loom, "search.html", page=page, query=words, problem=problem, plain=True)


def _results_page(request: Request, loom: Client, template: str, **values: Any) -> Response:
    q = request.query_params.get("q", "").strip()
    return render(request, template, q=q, sections=loom.sections(), max_matches=MAX_MATCHES, **values)
