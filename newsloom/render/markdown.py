"""A timeline as Markdown."""

import re
from datetime import UTC, tzinfo

from newsloom import ArticleSummary, Timeline
from newsloom.render.languages import LANGUAGES, is_bilingual, language_mark
from newsloom.render.links import safe_link
from newsloom.render.times import date_alone

_MARKUP = re.compile(r"[\\`*_\[\]<>#|~&!]")
_LIST_OR_RULE = re.compile(r"^ *(?:(?=[-+=])|\d+(?=[.)]))")
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029]")


def escaped(text: str) -> str:
    spaced = re.sub(" {2,}", " ", _CONTROL.sub(" ", text))  # four spaces would start a block of code
    return _LIST_OR_RULE.sub(r"\g<0>\\", _MARKUP.sub(r"\\\g<0>", spaced))


def linked(label: str, article: ArticleSummary) -> str:
    link = safe_link(article.url)
    return f"[{escaped(label)}]({link})" if link else escaped(label)


def timeline_markdown(timeline: Timeline, zone: tzinfo = UTC) -> str:
    lines = [f"# {escaped(timeline.story.title)}"]
    if timeline.first_language and is_bilingual(timeline):
        lines += ["", f"First reported in {LANGUAGES[timeline.first_language]}."]
    for event in timeline.events:
        when = (
            date_alone(event.first_at, zone) or f"{event.first_at:%Y-%m-%d %H:%M} UTC" if event.first_at else "Undated"
        )
        lines += ["", f"## {when}: {language_mark(timeline, event)}{escaped(event.title)}", ""]
        for sentence in event.summary:
            credit = f" ({linked(sentence.article.source, sentence.article)})" if sentence.article.source else ""
            lines += [f"> {escaped(sentence.text)}{credit}", ""]
        if event.keywords:
            lines += [f"Keywords: {escaped(', '.join(event.keywords))}", ""]
        for article in event.articles:
            notes = [escaped(article.source or ""), f"reposts: {len(article.reposts)}" if article.reposts else ""]
            lines.append(", ".join(filter(None, [f"- {linked(article.title, article)}", *notes])))
    return "\n".join([*lines, ""])
