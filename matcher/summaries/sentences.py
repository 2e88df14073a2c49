"""The sentences of an article that can be quoted alone: whole, and news rather than a site's furniture."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from matcher.lang import any_wording
from matcher.text.display import tidy
from matcher.text.profile import Profile, spanned_text

_BYTES = range(36, 600)  # of a sentence worth quoting; an ideograph is three, and says as much
_MOST_JOINED = 3
_LONGEST_STANDFIRST = 150
_LONGEST_LEAD = 170  # characters, in a text that a feed cut short
_LONGEST_CAPTION = 200
_CAPTIONS_END_BY = 600
_FINISHED = re.compile(r"(?<![.…])(?<!\. )[.。।۔։።] ?[\"'”’»」』）]*$")
_SENTENCE_END = re.compile(r"[.。।۔։።!?！？…]")
_ABBREVIATION = any_wording(lambda wording: wording.abbreviations).pattern
_ABBREVIATED = re.compile(rf"[\s.](?:[^\W\d_]|[A-Z][a-z]|[b-df-hj-np-tv-xz]{{2,3}}|{_ABBREVIATION})\.$|\.\)$")
_NEXT_WORD = re.compile(r",? ([^\W\d_]+)")
_LEFT_OUT = re.compile(r"(?:^|\s)([^\W\d_]{2,4})\Z")
_BULLET = re.compile(r"^(?:[*•·●■◆▶►】]\s*)+")
_INVISIBLE = re.compile(r"[\u200b\ufeff]|\*\*")
_DEBRIS = re.compile(r"[{}|<>\ufffd©]|\( |https?://|\w@\w+\.|\.\.\.|…|_\s|\s_|^[^\w\"'“‘«„「『《(（$€£¿–—-]")
_SPACE_BEFORE_STOP = re.compile(r" (?=[.,](?: |$))|(?<=[，。、：\u3400-\u9fff]) (?=[，。、\u3400-\u9fff])")
_SPEECH_DASH = re.compile(r"(?:^|\s)[-–—] ?")
_PAIRS = dict(zip("(（[【«「《", ")）]】»」》", strict=True))
_DATELINE = any_wording(lambda wording: wording.datelines)
_FURNITURE = any_wording(lambda wording: wording.furniture)
_CAPTION = any_wording(lambda wording: wording.captions)
_RUN_IN = any_wording(lambda wording: wording.run_ins)
_TEASER = any_wording(lambda wording: wording.teasers)
_REFERS_BACK = any_wording(lambda wording: wording.refers_back)


class Quotable(NamedTuple):
    text: str
    numbers: range  # of the profile's sentences that it is made of
    place: int  # from 1, among the article's sentences, quotable or not; headings and captions do not count


def whole_sentences(title: str, body: str, profile: Profile) -> Iterator[Quotable]:
    """In the article's order. A profile may end a sentence at an initial or inside a quotation, so those are joined."""
    spanned, spans = spanned_text(title, body), profile.sentence_spans.tolist()
    news_begins, following, place = _news_begins(spanned), 1, 0
    while (first := following) < len(spans):
        start, following = spans[first][0], first + 1
        # A profile leaves out an agency's name at the start of a sentence, even where it is the subject.
        if name := _LEFT_OUT.search(spanned[spans[first - 1][1] : start]):
            start -= len(name[1])
        for last in range(first, min(first + _MOST_JOINED, len(spans))):
            if "\n" in (piece := spanned[start : (end := spans[last][1])].strip()) and last > first:
                break
            goes_on = _ABBREVIATED.search(piece[-8:]) or _goes_on(spanned, start + len(spanned[start:end].rstrip()))
            if _is_balanced(piece) and not goes_on:
                following = last + 1
                break
        end = spans[following - 1][1]
        piece = spanned[start:end].strip()
        if end <= news_begins or _is_caption(spanned, start, start + len(spanned[start:end].rstrip())):
            continue
        text = whole_sentence(piece)
        place += bool(text or _SENTENCE_END.search(piece[-3:]))
        if text and not (first == 1 and _may_hide_standfirst(piece, body)):
            yield Quotable(text, range(first, following), place)


def whole_sentence(piece: str) -> str | None:
    """The sentence without its markup, dateline or heading. None if it is cut off, a caption, or otherwise no news."""
    text = _BULLET.sub("", tidy(_INVISIBLE.sub("", piece[: 4 * _BYTES.stop])))
    for heading in list(_RUN_IN.finditer(text))[-1:]:
        text = text[heading.end() :]
    for _ in range(2):  # an agency's dateline may follow a site's
        text = text[dateline.end() :] if (dateline := _DATELINE.match(text)) else text
    text = _SPACE_BEFORE_STOP.sub("", text)
    if len(text.encode(errors="replace")) not in _BYTES or not _FINISHED.search(text) or not _is_balanced(text):
        return None
    starts_midway = text.split()[0].islower() and text[0].islower()
    lacks_speaker = _SPEECH_DASH.match(text) and not _SPEECH_DASH.search(text, 2)
    if starts_midway or lacks_speaker or any(each.search(text) for each in (_DEBRIS, _FURNITURE, _CAPTION)):
        return None
    return text


def refers_back(sentence: str) -> bool:
    """Whether it needs the sentence before it."""
    return bool(_REFERS_BACK.match(sentence))


def _may_hide_standfirst(opening: str, body: str) -> bool:
    """If a feed's standfirst lost its line break and runs into a name, nothing shows where it ends."""
    if "\n" in body or "<p" in body or _RUN_IN.search(opening):
        return False
    if _TEASER.search(body[-40:]):
        return len(opening) > _LONGEST_STANDFIRST
    return len(opening) > _LONGEST_LEAD and body[-1].isalnum()


def _goes_on(spanned: str, end: int) -> bool:
    """A word in lower case follows on the same line, so the full stop was an abbreviation's."""
    return bool((word := _NEXT_WORD.match(spanned, end)) and word[1].islower())


def _is_balanced(text: str) -> bool:
    quotes = sum(map(text.count, '"“”„'))
    return quotes % 2 == 0 and all(text.count(opening) == text.count(closing) for opening, closing in _PAIRS.items())


def _news_begins(spanned: str) -> int:
    """What stands above the first paragraph with a dateline is captions and headings."""
    at = spanned.index("\n") + 1
    for line in spanned[at : at + _CAPTIONS_END_BY].split("\n")[:4]:
        if _DATELINE.match(line) and not line[:1].isalnum():
            return at
        at += len(line) + 1
    return 0


def _is_caption(spanned: str, start: int, end: int) -> bool:
    """A credit follows it, or it is part of a short line that is marked as a caption."""
    rest = spanned[end : end + _LONGEST_CAPTION].partition("\n")[0]
    line = spanned[spanned.rfind("\n", 0, start + 1) + 1 : end] + rest
    return bool(_CAPTION.match(rest) or (len(line) <= _LONGEST_CAPTION and _CAPTION.search(line)))
