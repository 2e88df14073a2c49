"""Alerts and briefings, as receivers and feed readers get them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

from newsloom.render.atom import Entry, feed
from newsloom.render.blocks import Block, Span, as_html, as_text, one_line, reachable
from newsloom.render.briefings import briefing_blocks, briefing_title, sources_note
from newsloom.render.reports import report_blocks, report_title
from newsloom.render.translation import count, translate
from storage.reports import Report
from storage.watches import Alert, Briefing, BriefingStory
from streams.alerts.message import Message, fingerprint
from streams.serialising import plain


def _message(message_id: str, payload: dict[str, Any], subject: str, blocks: list[Block], language: str) -> Message:
    text = as_text([block for block in blocks if block.kind != "title"])
    paragraphs = {fingerprint(each): each for each in text.split("\n\n")}
    return Message(message_id, payload, one_line(subject), paragraphs, as_html(blocks, subject, language))


def _status(alert: Alert, language: str) -> str:
    if alert.updates:
        return translate(language, "Update to an earlier alert")
    return translate(language, "New story") if alert.story_status == "new" else translate(language, "Continuing story")


def _link(alert: Alert) -> str | None:
    return reachable(alert.link, next((each.url for each in alert.articles if each.url), None))


def _payload(alert: Alert) -> dict[str, Any]:
    return {**plain(alert), "link": _link(alert)}


def _blocks(alert: Alert, language: str) -> Iterator[Block]:
    yield Block("headline", [Span(alert.title, _link(alert))])
    yield Block("note", [Span(f"{_status(alert, language)} · {count(alert.article_count, 'article', language)}")])
    if alert.passage != alert.title:
        yield Block("text", [Span(alert.passage)])
    yield from sources_note(alert.articles, language)


def alerts_message(alerts: Sequence[Alert], language: str) -> Message:
    """Of one watch. A webhook is given one alert at a time."""
    first = alerts[0]
    subject = f"[{first.watch}] {first.title if len(alerts) == 1 else count(len(alerts), 'alert', language)}"
    if len(alerts) == 1 and first.updates:
        subject = f"[{first.watch}] {translate(language, 'Update: {}').format(first.title)}"
    return _listing(first.id, _payload(first), subject, alerts, language)


def catch_up_message(alerts: Sequence[Alert], total: int, language: str) -> Message:
    """For all that arrived late, of which `alerts` are the latest. A webhook gets the last one's fields too."""
    last, words = alerts[-1], translate(language, "Catching up: {} that arrived late")
    subject = f"[{last.watch}] {words.format(count(total, 'alert', language))}"
    if total > len(alerts):
        subject += f" · {translate(language, 'Not shown: {}.').format(count(total - len(alerts), 'alert', language))}"
    payload = _payload(last) | {"catch_up": {"total": total, "alerts": list(map(_payload, alerts))}}
    return _listing(last.id, payload, subject, alerts, language)


def _listing(message_id: str, payload: dict[str, Any], subject: str, alerts: Sequence[Alert], language: str) -> Message:
    blocks = {alert.id: list(_blocks(alert, language)) for alert in alerts}
    html = as_html([block for own in blocks.values() for block in own], subject, language)
    return Message(message_id, payload, one_line(subject), {key: as_text(own) for key, own in blocks.items()}, html)


def _sent(story: BriefingStory) -> dict[str, Any]:
    events = [{**plain(each), "link": reachable(each.link, each.url)} for each in story.events]
    return {**plain(story), "link": reachable(story.link, story.events[0].url), "events": events}


def briefing_message(message_id: str, name: str | None, briefing: Briefing, language: str) -> Message:
    parts = {part: list(map(_sent, getattr(briefing, part))) for part in ("new", "continuing")}
    payload = {"id": message_id, "watch": name, "briefing": plain(briefing) | parts}
    return _message(
        message_id, payload, briefing_title(briefing, language), briefing_blocks(briefing, language), language
    )


def report_message(message_id: str, report: Report, language: str) -> Message:
    payload = {"id": message_id, "report": report}
    return _message(message_id, payload, report_title(report, language), report_blocks(report, language), language)


def sample_message(message_id: str, name: str, alerts: Sequence[Alert], language: str) -> Message:
    """To test a receiver: the latest alert that the watch would have raised, if there is one."""
    subject = f"[{name}] {translate(language, 'A test from newsloom')}"
    blocks = [Block("text", [Span(subject)]), *(block for alert in alerts[:1] for block in _blocks(alert, language))]
    empty: dict[str, Any] = {"id": message_id, "watch": name, "story_id": None, "articles": []}
    payload = _payload(replace(alerts[0], id=message_id)) if alerts else empty
    return _message(message_id, payload | {"test": True}, subject, blocks, language)


def alerts_feed(watch: str | None, alerts: Iterable[Alert], site: str) -> str:
    entries = [
        Entry(
            f"events/{each.event_id}",
            each.title,
            each.found_at,
            " · ".join([_status(each, each.language), each.passage, *each.sources]),
            f"urn:newsloom:alert:{each.id}",
        )
        for each in alerts
    ]
    return feed(site, f"watch?{urlencode({'name': watch})}" if watch else "watches", watch or "Alerts", entries)
