"""Tells outlets apart, and blanks their names and sections, which sites and aggregators put around a headline."""

import re
import zlib

from matcher.article import Article
from matcher.lang import any_wording
from matcher.lang.base import Labels
from matcher.text.normalise import GAP

_LONGEST_LINE = 400  # of a list of hyperlinks
_LONGEST_LIST = 6000
_LINE = re.compile(r"[^\n]+")
_HOST = re.compile(r"^\w+://([^/?#]+)")
_SUBJECT = any_wording(lambda wording: wording.subject_labels).pattern
_OPENING = re.compile(rf"(?!{_SUBJECT})([^:|丨]{{2,50}}?)(?: ?[:|丨] ?| [-–—] )")
_BRACKETED = re.compile(r"^[(\[【]([^()\[\]【】]{2,50})[)\]】]|[(\[【]([^()\[\]【】]{2,50})[)\]】]\s*$")


def outlet_hashes(article: Article) -> list[int]:
    """One, of its source or else of its URL's host. None if it has neither."""
    name = article.source or "".join(_HOST.findall(article.url or ""))
    return [zlib.crc32(name.casefold().encode(errors="replace"))] if name else []


def _shown(piece: str) -> str:
    return " ".join(piece.replace(GAP, "").split())


def without_outlets(title: str, text: str, labels: Labels) -> tuple[str, str]:
    """Both keep their length."""
    start, end = headline_span(title, text, labels)
    names = []
    if start or end < len(title):
        pieces = labels.separator.split(title[:start].rstrip(": ")) + labels.separator.split(title[end:])
        names = list(map(_shown, pieces))
    headline = title[start:end]
    for found in _BRACKETED.finditer(headline):
        if labels.outlet.fullmatch(name := _shown(found[1] or found[2])):
            headline = headline.replace(found[0], GAP * len(found[0]))
            names.append(name)
    text = _without_link_labels(_shown(headline), names, text, labels)
    for name in filter(labels.outlet.fullmatch, names):
        text = text.replace(name, " ".ljust(len(name), GAP))
    return (GAP * start + headline).ljust(len(title), GAP), text


def headline_span(title: str, text: str, labels: Labels) -> tuple[int, int]:
    separators, start, end = list(labels.separator.finditer(title)), 0, len(title)
    if separators and _is_repeated(title, separators[-1], text):
        end = separators.pop().start()
    elif (opening := _OPENING.match(title)) and labels.outlet.fullmatch(_shown(opening[1])):
        rest = _shown(title[opening.end() :])
        # "Cuts Hit Local Radio - Coast Herald" opens with its headline.
        if len(rest) > len(opening[1]) / 2 and not labels.outlet.fullmatch(rest):
            start = opening.end()
    for separator in reversed(separators):
        headline, segment = _shown(title[start : separator.start()]), _shown(title[separator.end() : end])
        if headline and labels.is_label(headline, separator[0], segment):
            end = separator.start()
    return start, end


def _is_repeated(title: str, separator: re.Match[str], text: str) -> bool:
    """An aggregator's description gives the headline and the outlet again, with no separator between them."""
    headline, label = _shown(title[: separator.start()]), _shown(title[separator.end() :])
    if len(text) > _LONGEST_LIST or len(label) > len(headline) + 20 or label[:8] not in text:
        return False
    return f"{headline} {label}" in map(_shown, text.split("\n"))


def _without_link_labels(headline: str, names: list[str], text: str, labels: Labels) -> str:
    """Where a line is the headline and an outlet, the text lists articles, and each line ends in an outlet."""
    if len(headline) < 6 or len(text) > _LONGEST_LIST or headline[:6] not in text:
        return text
    lines = [line for line in _LINE.finditer(text) if len(line[0]) - line[0].count(GAP) <= _LONGEST_LINE]
    is_prose = any(line.rstrip(f" {GAP}").endswith((".", "。")) for line in text.split("\n"))
    for own in lines:
        if (shown := _shown(own[0])).startswith(headline) and (rest := shown[len(headline) :]):
            label = labels.separator.sub(" ", rest).strip()
            named = label == _shown(" ".join(names)) or label in names
            if named or (not is_prose and labels.link_label.fullmatch(f" {label}")):
                break
    else:
        return text
    chars = list(text)
    for line in lines:
        places = [at for at in range(*line.span()) if text[at] != GAP]
        shown = line[0].replace(GAP, "").rstrip()
        if line is own:
            kept = len(shown) - len(shown.lstrip()) + len(headline)
        elif found := labels.link_label.search(shown):
            kept = found.start()
        else:
            continue
        for at in places[kept:]:
            chars[at] = GAP
    return "".join(chars)
