"""What comes in place of an article: a consent wall, a robot check, an error page, or a provider's placeholder."""

import re
from functools import cache
from typing import Any

from matcher.lang import any_wording, declared
from matcher.text.normalise import fold
from streams.sources.fields import columns_for
from streams.sources.refusals import UnreadableError
from streams.sources.words import overlap, words_of

PLACEHOLDER_FIELD = "text_placeholder"  # keeps what came as the text
_NOTICE_CHARS, _START_CHARS, _LINE_CHARS = 2000, 300, 120
_ON_THE_SUBJECT, _ALL_BUT_A_FEW = 0.34, 0.75
_PLACEHOLDER = any_wording(lambda wording: wording.placeholders)
_PAGE_TITLE = any_wording(lambda wording: wording.page_titles)
_REPORTED = any_wording(lambda wording: wording.reported_speech)
_ADDRESSES_VISITOR = any_wording(lambda wording: wording.addresses_visitor)
_ANY_CUE = any_wording(lambda wording: wording.site_cues)
# Text in ASCII is spared the cues of scripts that have no spaces.
_ASCII_CUE = re.compile("|".join(cue for each in declared() if each.space for cue in each.wording.site_cues))
_HINTS = [hint for each in declared() for hint in each.wording.site_hints]
_HAN = re.compile("[\u3400-\u9fff]")
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”|「[^」]*」')
_SENTENCE = re.compile(r"[^.!?。…\n]+")
_TITLE_PARTS = re.compile(r" [-–—] |[|_]")


def _bare(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", fold(text).lower()))


def _length(text: str) -> float:
    """In words. Two ideographs count as one."""
    return len(_HAN.sub(" ", text).split()) + len(_HAN.findall(text)) / 2


def _has_hint(text: str) -> bool:
    return any(map(text[:_START_CHARS].lower().__contains__, _HINTS))


def _site_share(text: str) -> float:
    """The share of its words that sites' notices use. It is doubled for ideographs: half their pairs are no words."""
    words = words_of(text)
    return len(words & _site_words()) / max(1, len(words)) * (2 if _HAN.search(text) else 1)


def _may_be_a_sites(text: str) -> bool:
    return _length(text) <= 3 or _has_hint(text) or _site_share(text) >= 0.3


def _is_placeholder(text: str) -> bool:
    return len(text) <= _LINE_CHARS and bool(_PLACEHOLDER.fullmatch(_bare(text)))


def _is_notice(text: str) -> bool:
    """Whether it is what a site says to its visitor, with no news before it and little after."""
    if len(text) > _NOTICE_CHARS or not _has_hint(text):
        return False
    said = _QUOTED.sub(" ", fold(text).lower())
    sentences, cue = _SENTENCE.findall(said), _ASCII_CUE if said.isascii() else _ANY_CUE
    if not sentences or _REPORTED.search(said):
        return False
    others = [sentence for sentence in sentences if not cue.search(sentence)]
    if sum(map(len, others)) > 0.6 * len(said) and not (
        _ADDRESSES_VISITOR.search(said) and _length(said) >= 6 and _site_share(said) >= 0.55
    ):
        return False
    news = [sentence for sentence in others if not _may_be_a_sites(sentence)]
    return sentences[0] not in news and sum(map(len, news)) <= 0.3 * len(said)


def _is_page_title(title: str) -> bool:
    """A site's name may stand beside it."""

    def fits(part: str) -> bool:
        # Headlines speak to their readers too, so a cue must be most of it.
        in_cues = sum(map(len, _ANY_CUE.findall(part))) if len(part) <= _LINE_CHARS / 2 else 0
        return in_cues > 0.6 * len(part) or bool(_PAGE_TITLE.fullmatch(part))

    parts = _TITLE_PARTS.split(title) if len(title) <= _LINE_CHARS else []
    others = [part for part in parts if not fits(_bare(part))]
    return len(others) < len(parts) and all(_length(part) <= 3 for part in others)


def is_real_text(text: str, title: str) -> bool:
    """One that shares words with its headline is news about such notices."""
    if not text.strip() or _is_placeholder(text):
        return False
    return not _is_notice(text) or overlap(title, text) >= _ON_THE_SUBJECT


def _is_beside_the_point(text: str, title: str, description: str) -> bool:
    """Tells a placeholder in any wording: one line, with no word of a headline and a description that agree."""
    if len(text) > _LINE_CHARS or not description:
        return False
    return not overlap(text, f"{title} {description}") and overlap(title, description) > 0


def may_be_notice(text: str, article: str) -> bool:
    """A looser test, for what would take the place of an article with which it has nothing in common."""
    is_in_site_words = len(text) <= _NOTICE_CHARS and _has_hint(text) and _site_share(text) >= 0.2
    return is_in_site_words and overlap(text, article) < _ON_THE_SUBJECT / 2


def is_notice_page(title: str, text: str) -> bool:
    """Whether neither the title nor the text is news."""
    if _is_page_title(title) or _is_placeholder(title):
        is_short = len(text) <= _START_CHARS and (_may_be_a_sites(text) or _bare(text) == _bare(title))
        is_short |= len(text) <= _LINE_CHARS and _is_page_title(text.partition(".")[0])
        return is_short or _is_placeholder(text) or _is_notice(text)
    if _length(title) > 6 or not _may_be_a_sites(title):
        return False
    if (
        len(text) <= _NOTICE_CHARS
        and 6 <= _length(text) <= 50
        and text.isascii()
        and _site_share(f"{title} {text}") >= _ALL_BUT_A_FEW
    ):
        return True
    return _is_notice(text) or (not title.strip() and _is_placeholder(text))


def screened(record: dict[str, Any]) -> dict[str, Any]:
    """Refuses a record that is no article. Where only its text is none, its description or nothing is the text."""
    title, text = (str(record.get(name) or "") for name in ("title", "text"))
    if text.strip():
        others = (record[name] for name in columns_for(tuple(record), {})["text"] if name != "text")
        spare = next((each for each in others if isinstance(each, str) and is_real_text(each, title)), "")
        if not is_real_text(text, title) or _is_beside_the_point(text, title, spare):
            record, text = record | {"text": spare, PLACEHOLDER_FIELD: text}, spare or text
    if is_notice_page(title, text):
        raise UnreadableError(f"not an article, but a site's notice or a placeholder: {(title.strip() or text)[:60]!r}")
    return record


@cache
def _site_words() -> set[str]:
    return {word for each in declared() for word in words_of(each.wording.site_words)}
