"""English headlines: how outlets label them, and how a digest announces itself."""

import re

from matcher.lang import language
from matcher.lang.base import Labels
from matcher.text.normalise import plain_line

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

_OPENING_CHARS = 250
_DAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|today|tonight|this week)"
_DATE = r"(?:(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d|\d\d?\W)"
_HOUR = r"(?:morning|midday|lunchtime|afternoon|evening|\d\d?:\d\d)"
_DESK = r"(?:news|world|business|markets?|tech|politics|science)"
_ROUNDUP = r"(?:briefing|brief|digest|round-?up|rundown|bulletin|headlines|wrap|catch-?up)"
_SEGMENTS = re.compile(r": |\s[-–—|]\s?|[–—|]| ?\(")
# The whole of a title's first or last segment, so that "Ukraine morning briefing" is none.
_EDITION = re.compile(
    rf"(?:[\w ]{{1,25}}'s? |the |your )?(?:{_DAY} )?(?:"
    rf"(?:{_HOUR}|nightly|daily|weekend|weekly) (?:{_DESK} )?{_ROUNDUP}|{_HOUR} (?:\w+ )?(?:report|newsletter)"
    rf"|(?:{_DESK} ){{1,2}}(?:digest|round-?up|rundown|in brief)|news (?:briefing|briefs|bulletin|summary|wrap|quiz)"
    rf"|what's news|top (?:{_DESK} )?(?:stories|headlines|news)|(?:day|week) in (?:review|news|pictures|photos)"
    r"|(?<= )papers|(?:news)?paper (?:review|headlines)|front pages|what the papers say"
    r"|(?:photos|pictures|headlines|news|stories) of the (?:day|week)|(?<='s )best (?:photos|pictures)"
    rf")(?:,? (?:for |on )?(?:{_DAY}|{_DATE}).{{0,20}})?\)?"
)
# At a title's end, these may as well name an outlet or its section.
_LIKE_AN_OUTLET = ("news", "stories", "headlines", "bulletin", "digest", "report", "papers")
_HEADLINES_OF_THE_DAY = re.compile(rf"(?:the |your )?{_DAY}(?:'s)? (?:headlines|news)")
_BRIEFING_OF_THE_DAY = re.compile(rf"(?:the |your )?{_DAY}(?:'s)? {_ROUNDUP}")
_SEVERAL = re.compile(
    r"(?:and|&|plus) (?:more|other) (?:top |big )?(?:\w+ )?(?:headlines|stories|news)(?:$| [-–—|] )"
    r"|and more [\w ]{0,16}opinion$"
    r"|things (?:to|you need to|you should) know (?:to start your day|before the [\w ]*(?:opens|bell)"
    rf"|(?:for |on )?(?:{_DAY}|this morning)(?!')|for {_DATE})"
    r"|stories you (?:may have |might have )?missed|news full (?:broadcast|episode)"
    rf"|round-?up: {_DESK}\b[\w ]{{0,8}}$"
)
_COLUMN = re.compile(rf"\b(?:{_ROUNDUP}|newsletter|(?:news|politics) live|{_DAY}'s [\w ]*report)$")
_ONE_STORY = re.compile(r"\b(?:live \w+|war|crisis|conflict|trial|election|summit|storm|hurricane|cup|day \d+)\b")
_MORE_FOLLOWS = re.compile(r"(?:plus|also)\b")
_OPENING = re.compile(
    r"^also in today's newsletter\b.* and "
    r"|newsletter brings you[^.]{0,40} (?:stories|headlines|developments)|latest [\w ]{0,20}headlines from"
    r"|here's the latest at the end of|the news in \w+ minutes"
    r"|(?:here are|these are) (?:today's|the day's) top (?:stories|headlines)"
)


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
    small = language("en").stop_words.intersection(_WORD.findall(segment.lower())) - {"the", "of", "and", "s"}
    return words <= 2 or (bool(is_name) and words <= 5 and not small)


LABELS = Labels(
    separator=re.compile(r" +(?:--?|[–—·•»]|::|//) +| *\| *"),
    is_label=_is_label,
    outlet=re.compile(rf"(?:{_NAME_WORD} (?:{_JOINER} )?){{1,4}}{_OUTLET_WORD}|[\w.-]+\.(?:com|org|net|co\.uk)"),
    link_label=re.compile(rf"(?: +{_NAME_WORD}(?: {_JOINER}){{0,2}}){{0,5}} +{_NAME_WORD}(?<![.)])$"),
)


def is_digest(title: str, text: str) -> bool:
    opening = plain_line(text[:_OPENING_CHARS])
    segments = [segment.strip() for segment in _SEGMENTS.split(title)]
    label, items = segments[0], title.count("; ") + 1
    if _ONE_STORY.search(label) and len(segments) > 1 and len(label) < 40:
        return False
    if _EDITION.fullmatch(label) or _HEADLINES_OF_THE_DAY.fullmatch(label):
        return True
    if _EDITION.fullmatch(segments[-1]) and not segments[-1].endswith(_LIKE_AN_OUTLET):
        return True
    if _BRIEFING_OF_THE_DAY.fullmatch(label):
        # With one subject after the colon, it may be an explainer.
        listed = items > 1 or (", " in title and " and " in title) or title.count(", ") > 1
        return len(segments) == 1 or listed or bool(_MORE_FOLLOWS.match(opening))
    if len(segments) > 1 and _COLUMN.search(label) and items > (1 if label.endswith("live") else 2):
        return True
    return bool(_SEVERAL.search(title) or _OPENING.search(opening))
