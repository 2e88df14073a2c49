"""A story's timeline in each of its text formats, and the words for its dates, languages and coverage."""

import io
from collections.abc import Iterator
from datetime import UTC, date, datetime, tzinfo
from typing import Any, Literal

from matcher.errors import translatable
from newsloom.render.atom import Asked, timeline_feed
from newsloom.render.blocks import escaped, safe_link
from newsloom.render.tables import write_csv
from newsloom.render.translation import SOURCE_LANGUAGE, language_name, translate
from storage.days import CalendarDay
from storage.views import ArticleSummary, Event, Timeline

UNNAMED = translatable("(no source)")
_UNITS = (
    (86_400, translatable("{} d")),
    (3600, translatable("{} h")),
    (60, translatable("{} min")),
    (1, translatable("{} s")),
)
Format = Literal["markdown", "csv", "atom"]


def date_alone(moment: datetime) -> date | None:
    return moment.date() if isinstance(moment, CalendarDay) else None


def local(moment: datetime | None, zone: tzinfo) -> datetime | None:
    return moment and moment.astimezone(zone)


def _when(moment: datetime | None, zone: tzinfo) -> str:
    if moment is None:
        return "Undated"
    return str(date_alone(moment) or f"{moment.astimezone(zone):%Y-%m-%d %H:%M} {zone}")


def _cell(moment: datetime | None, zone: tzinfo) -> datetime | str | None:
    return str(day) if moment and (day := date_alone(moment)) else local(moment, zone)


def is_bilingual(timeline: Timeline) -> bool:
    return bool(timeline.links) and any(each.language != timeline.story.language for each in timeline.events)


def language_mark(timeline: Timeline, event: Event) -> str:
    return f"({event.language}) " if is_bilingual(timeline) else ""


def delay(seconds: int | None, language: str = SOURCE_LANGUAGE, *, sole: bool = True) -> str:
    """How long after the first report an outlet came, in its two largest units. `sole`: one outlet was first."""
    if seconds is None:
        return "–"
    if not seconds:
        return translate(language, "first") if sole else translate(language, "tie")
    parts = []
    for size, unit in [each for each in _UNITS if each[0] <= seconds][: 2 if seconds >= 3600 else 1]:
        number, seconds = divmod(seconds, size)
        parts += [translate(language, unit).format(number)] if number else []
    return f"+{' '.join(parts)}"


def _linked(label: str, article: ArticleSummary) -> str:
    link = safe_link(article.url)
    return f"[{escaped(label)}]({link})" if link else escaped(label)


def timeline_markdown(timeline: Timeline, zone: tzinfo = UTC) -> str:
    lines = [f"# {escaped(timeline.story.title)}"]
    if timeline.first_language and is_bilingual(timeline):
        lines += ["", f"First reported in {language_name(SOURCE_LANGUAGE, timeline.first_language)}."]
    for event in timeline.events:
        lines += ["", f"## {_when(event.first_at, zone)}: {language_mark(timeline, event)}{escaped(event.title)}", ""]
        for sentence in event.summary:
            credit = f" ({_linked(sentence.article.source, sentence.article)})" if sentence.article.source else ""
            lines += [f"> {escaped(sentence.text)}{credit}", ""]
        if event.keywords:
            lines += [f"Keywords: {escaped(', '.join(event.keywords))}", ""]
        for article in event.articles:
            notes = [escaped(article.source or ""), f"reposts: {len(article.reposts)}" if article.reposts else ""]
            lines.append(", ".join(filter(None, [f"- {_linked(article.title, article)}", *notes])))
    return "\n".join([*lines, ""])


def timeline_rows(timeline: Timeline, zone: tzinfo = UTC) -> Iterator[dict[str, Any]]:
    for event in timeline.events:
        first = event.first_report
        yield {
            "event_id": event.id,
            "parent_id": event.parent_id,
            "first_at": _cell(event.first_at, zone),
            "last_at": _cell(event.last_at, zone),
            "title": event.title,
            "summary": " ".join(sentence.text for sentence in event.summary),
            "keywords": ", ".join(event.keywords),
            "article_count": event.article_count,
            "source_count": event.source_count,
            "first_source": event.first_source,
            "first_url": first and first.url,
        } | ({"language": event.language, "story_id": event.story_id} if is_bilingual(timeline) else {})


def timeline_as(form: Format, timeline: Timeline, site: str, asked: Asked, zone: tzinfo) -> str:
    if form == "csv":
        table = io.StringIO()
        write_csv(timeline_rows(timeline, zone), table)
        return table.getvalue()
    return timeline_markdown(timeline, zone) if form == "markdown" else timeline_feed(timeline, site, asked)
