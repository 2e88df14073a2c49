"""How English outlets label their headlines."""

import re

from matcher.lang.detection import english_stop_words
from matcher.text.outlets import Labels

_NAME_WORD = r"(?=\S*[A-Z]|\S+\.[a-z]{2}|\d)[^\s,:;?!\"“”]++"
_JOINER = r"(?:of|the|and|for|on|in|de|la|du|am|&|\+)"
_NAME = re.compile(rf"{_NAME_WORD}(?:,? (?:{_JOINER} ){{0,2}}{_NAME_WORD}){{0,7}}")
_OUTLET_WORD = (
    r"(?:News|Times|Post|Journal|Tribune|Herald|Chronicle|Gazette|Observer|Courier|Telegraph|Guardian|Dispatch"
    r"|Examiner|Ledger|Mercury|Sentinel|Inquirer|Enquirer|Advertiser|Daily|Weekly|Magazine|Online|Radio|Press|TV|NEWS"
    r"|ABC|BBC|CBS|CNN|NBC|FOX|\.(?:com|org|net|co\.uk))(?![a-z])"
)
_HAS_OUTLET_WORD = re.compile(_OUTLET_WORD)
# What tells one filled-in template from the next: "Results - Week 12", "Dividend declared - Quillon Ltd".
_PARTICULAR = re.compile(r"(?<!\S)\d[\d.,:/-]*(?:st|nd|rd|th)?(?!\S)|\b(?:Inc|Corp|Ltd|Limited|LLC|plc|Plc|PLC)\b")
_WORD = re.compile(r"[^\W\d_]+")
_TAGLINE = re.compile(r"\b(?:breaking|latest|local|world) (?:\w+ )?(?:news|headlines)|\bnews(?:,| and| &) ", re.I)


def _is_label(headline: str, separator: str, segment: str) -> bool:
    """A name, a section, a tagline or a word such as "video". After a dash, a clause is part of the headline."""
    words, before = segment.count(" ") + 1, headline.count(" ") + 1
    is_name = _NAME.fullmatch(segment)
    if is_name and _HAS_OUTLET_WORD.search(segment):
        return before >= 2
    if before < 3 or _PARTICULAR.search(segment) or segment.endswith(("?", "...", "…")):
        return False
    if words <= 16 and _TAGLINE.search(segment):
        return True
    if separator.strip()[0] not in "-–—":
        return words < before or (words <= 6 and bool(is_name))
    if headline.isupper() and segment.isupper():
        return False
    if any(word.islower() and len(word) > 4 for word in headline.split()):
        return bool(is_name) or words <= 2
    # In title case, capitals say nothing: only a clause's small words tell it from a name.
    small = english_stop_words().intersection(_WORD.findall(segment.lower())) - {"the", "of", "and", "s"}
    return words <= 2 or (bool(is_name) and words <= 5 and not small)


LABELS = Labels(
    separator=re.compile(r" +(?:--?|[–—·•»]|::|//) +| *\| *"),
    is_label=_is_label,
    outlet=re.compile(rf"(?:{_NAME_WORD} (?:{_JOINER} )?){{1,4}}{_OUTLET_WORD}|[\w.-]+\.(?:com|org|net|co\.uk)"),
    link_label=re.compile(rf"(?: +{_NAME_WORD}(?: {_JOINER}){{0,2}}){{0,5}} +{_NAME_WORD}(?<![.)])$"),
)
