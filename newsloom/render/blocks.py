"""Users' text and URLs made safe, and short documents of them as plain text, Markdown and HTML."""

import re
from collections.abc import Sequence
from contextlib import suppress
from html import escape
from ipaddress import ip_address
from typing import Literal, NamedTuple
from urllib.parse import quote, urlsplit

Format = Literal["markdown", "html"]
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKUP = re.compile(r"[\\`*_\[\]<>#|~&!]")
_LIST_OR_RULE = re.compile(r"^ *(?:(?=[-+=])|\d+(?=[.)]))")
_CONTROL_IN_MARKDOWN = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029]")
# Styles are inline, since mail readers drop style sheets.
_PAGE = """<!doctype html>
<html lang="{language}">
<head><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>{title}</title></head>
<body style="max-width:42em;margin:1em auto;padding:0 1em;font:16px/1.5 system-ui,sans-serif">
{body}
</body>
</html>
"""
_TAGS = {
    "title": ("h1", "font-size:1.5em"),
    "part": ("h2", "margin-top:1.6em;font-size:1.25em;border-bottom:1px solid #ccc"),
    "headline": ("h3", "margin:1.2em 0 .2em;font-size:1.1em"),
    "subhead": ("h4", "margin:.8em 0 .2em;font-size:1em"),
    "text": ("p", "margin:.3em 0"),
    "cited": ("p", "margin:.3em 0"),
    "item": ("p", "margin:.3em 0"),
    "note": ("p", "margin:.3em 0;color:#666;font-size:.875em"),
}
_WEB_URL = re.compile(r"https?://[^\s/\\]", re.I | re.ASCII)


class Span(NamedTuple):
    text: str
    url: str | None = None
    muted: bool = False  # as a date before an item is


class Block(NamedTuple):
    kind: Literal["title", "part", "headline", "subhead", "text", "cited", "item", "note"]
    spans: Sequence[Span]


def one_line(text: str) -> str:
    return _CONTROL.sub(" ", text)


def escaped(text: str) -> str:
    spaced = re.sub(" {2,}", " ", _CONTROL_IN_MARKDOWN.sub(" ", text))  # four spaces would start a block of code
    return _LIST_OR_RULE.sub(r"\g<0>\\", _MARKUP.sub(r"\\\g<0>", spaced))


def as_text(blocks: Sequence[Block]) -> str:
    """A list of sources loses its links, which would be longer than the news."""
    lines = []
    for kind, spans in blocks:
        words = one_line("".join(span.text for span in spans))
        links = filter(None, (safe_link(span.url) for span in spans))
        lines += [words] if kind in ("text", "note") else ["", words, *links]
    return "\n".join(lines).strip()


def as_markdown(blocks: Sequence[Block]) -> str:
    def written(span: Span) -> str:
        text, link = escaped(one_line(span.text)), safe_link(span.url)
        return f"[{text}]({link})" if link else text

    marks = {kind: "" if tag == "p" else "#" * int(tag[1]) + " " for kind, (tag, _) in _TAGS.items()}
    marks["item"] = "- "
    return "\n\n".join(marks[kind] + "".join(map(written, spans)) for kind, spans in blocks) + "\n"


def as_html(blocks: Sequence[Block], title: str, language: str) -> str:
    def written(span: Span) -> str:
        text, link = escape(one_line(span.text)), safe_link(span.url)
        if span.muted:
            return f'<span style="color:#666">{text}</span>'
        return f'<a href="{escape(link)}" style="color:inherit">{text}</a>' if link else text

    body = []
    for kind, spans in blocks:
        tag, style = _TAGS[kind]
        body.append(f'<{tag} style="{style}">{"".join(map(written, spans))}</{tag}>')
    return _PAGE.format(language=language, title=escape(one_line(title)), body="\n".join(body))


def as_document(form: Format, blocks: Sequence[Block], title: str, language: str) -> str:
    return as_markdown(blocks) if form == "markdown" else as_html(blocks, title, language)


def reachable(link: str, publishers: str | None) -> str | None:
    """A link to one of the pages or, if no other machine could follow it, the publisher's."""
    host = urlsplit(link).hostname or ""
    with suppress(ValueError):
        address = ip_address(host)
        return publishers if address.is_loopback or address.is_unspecified else link
    return publishers if host == "localhost" else link


def safe_link(url: str | None) -> str | None:
    """Only http(s), with nothing in it that HTML, XML or Markdown could take for its own."""
    return quote(url, safe="%/:?#@!$&*+,;=~", errors="replace") if url and _WEB_URL.match(url) else None
