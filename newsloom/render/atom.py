"""Atom feeds (RFC 4287). Every text is of type "text", so readers show it as it is."""

import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode
from xml.etree import ElementTree

from storage.views import Hit, SearchResult, Story, Timeline

_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_NEVER = datetime(1970, 1, 1, tzinfo=UTC)
_SELECTING = (
    "q",
    "advanced",
    "since",
    "until",
    "language",
    "source",
    "section",
    "ids",
    "keyword",
    "entity",
    "at",
    "fold",
    "prefer",
    "timezone",
)

Asked = Mapping[str, Any]  # the arguments of a list


class Entry(NamedTuple):
    path: str
    title: str
    updated: datetime | None
    summary: str
    id: str = ""  # if it is not the URL of its page


def stories_feed(stories: Iterable[Story], site: str, asked: Asked) -> str:
    entries = [
        Entry(
            f"stories/{each.id}",
            each.title,
            each.last_at,
            " ".join(sentence.text for sentence in each.summary)
            or f"Events: {each.event_count}. Articles: {each.article_count}.",
        )
        for each in stories
    ]
    return feed(site, _page_path("", asked), "Top stories", entries)


def timeline_feed(timeline: Timeline, site: str, asked: Asked) -> str:
    entries = [
        Entry(f"events/{each.id}", each.title, each.last_at, " ".join(sentence.text for sentence in each.summary))
        for each in sorted(timeline.events, key=lambda event: event.first_at or _NEVER)[::-1]
    ]
    story = timeline.story
    path = f"stories/{story.id}" if story.id else _page_path("timeline", {"q": story.title, **asked})
    return feed(site, path, story.title, entries)


def search_feed(text: str, asked: Asked, results: Iterable[SearchResult], site: str) -> str:
    """An entry is as new as the story's latest match."""
    entries = [
        Entry(f"stories/{each.story.id}", each.story.title, max(map(_time, each.hits)), each.hits[0].excerpt)
        for each in results
    ]
    return feed(site, _page_path("search", {"q": text, **asked}), f"Search: {text}", entries)


def articles_feed(query: str, asked: Asked, hits: Iterable[Hit], site: str) -> str:
    entries = [
        Entry(f"article?{urlencode({'id': hit.id, 'namespace': hit.namespace})}", hit.title, _time(hit), hit.excerpt)
        for hit in hits
    ]
    return feed(site, _page_path("articles", {"q": query, **asked}), f"Search: {query}", entries)


def _time(hit: Hit) -> datetime:
    return hit.published_at or hit.ingested_at or _NEVER


def _page_path(page: str, asked: Asked) -> str:
    """It is the feed's id too, so two feeds that select differently have different ones."""
    chosen = {name: asked[name] for name in _SELECTING if asked.get(name)}
    return f"{page}?{urlencode(chosen, errors='replace', quote_via=quote)}".removesuffix("?")


def feed(site: str, path: str, title: str, entries: list[Entry]) -> str:
    """`site` ends in a slash."""

    def describe(element: ElementTree.Element, entry: Entry) -> None:
        texts = {
            "id": entry.id or site + entry.path,
            "title": entry.title,
            "updated": (entry.updated or _NEVER).isoformat(),
        }
        for name, text in (texts | ({"summary": entry.summary} if entry.summary else {})).items():
            ElementTree.SubElement(element, name).text = _NOT_IN_XML.sub(" ", text)
        ElementTree.SubElement(element, "link", href=site + entry.path)

    root = ElementTree.Element("feed", xmlns="http://www.w3.org/2005/Atom")
    describe(root, Entry(path, title, max((entry.updated or _NEVER for entry in entries), default=None), ""))
    ElementTree.SubElement(ElementTree.SubElement(root, "author"), "name").text = "newsloom"
    for entry in entries:
        describe(ElementTree.SubElement(root, "entry"), entry)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'
