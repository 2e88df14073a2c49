"""Counts in English, such as "kills at least 21" and "700 employees have signed"."""

import re
from collections.abc import Iterator

from matcher.lang.counts import Count

_WORDS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty""".split()
_SCALES = {"k": 10**3, "thousand": 10**3, "m": 10**6, "million": 10**6}
_NUMBER = re.compile(
    r"(?:\b(?:at least|more than|over|nearly|almost|about|around|some|roughly) )?(?<![\w$£€.,:/#-])"
    rf"(?P<number>\d{{1,3}}(?:,\d{{3}})+|\d{{1,9}}(?:\.\d+)?|{'|'.join(_WORDS)})(?P<scale>k|m| thousand| million)?"
    r"(?![\w%/'’-]|[.,:]\d)",
    re.I,
)
_ANYONE = "people|persons?|lives|victims"
_STAFF = "employees|staffers|staff(?: members)?|workers"
_GROUP = (
    rf"(?P<of>{_ANYONE}|{_STAFF}|(?:(?-i:[A-Z])\w+ )?(?:soldiers|troops|civilians|hostages|captives|prisoners|children"
    r"|babies|journalists|police officers|officers|militants|migrants|refugees|protesters|residents|tourists|students"
    r"|patients|passengers|miners|homes)|(?-i:[A-Z])\w+(?:ans|is|ese))"
)
# What may stand between a number and its verb. In "700 of the 770 employees", the first number is the count.
_SUBJECT = (
    rf"(?:(?: (?:out )?of(?: [\w'’]+){{0,3}}? [\d,]+| of)?(?: [\w'’]+){{0,2}}? (?={_STAFF})| )"
    rf"(?:{_GROUP} )?(?:(?:at|of) (?-i:[A-Z])\w+ )?"
    r"(?:(?:are|is|were|was|have|has|had|been|now|still|remain|already|reportedly|confirmed|reported|so far) )*"
)
# Each quantity's words after its number, and before it.
_QUANTITIES = {
    "dead": (
        r"dead|died?|deaths|fatalities|killed(?! (?:the|an?|his|her|their)\b)|lost their lives",
        r"kill(?:s|ed|ing)?|claim(?:s|ed|ing) the lives of"
        r"|(?:death toll|deaths(?= (?:rise|climb|pass|top))|number of (?:deaths|dead|people killed))"
        r"(?: [\w'’-]+){0,8}? "
        r"(?:to|at|now|reache[sd]|hits?|tops?|topped|(?:sur)?pass(?:e[sd])?|exceeds|nears)",
    ),
    "injured": (
        "(?:injured|wounded|hurt)(?! (?:victims|people|soldiers|patients))",
        "injur(?:es|ed|ing)|wound(?:s|ed|ing)",
    ),
    "missing": ("missing|unaccounted for", ""),
    "trapped": ("trapped", "trap(?:s|ped|ping)"),
    "rescued": ("rescued", "rescue[sd]"),
    "evacuated": ("evacuated", "evacuat(?:es|ed|ing)"),
    "displaced": ("displaced|(?:left )?homeless|fled|flee", "displac(?:es|ed|ing)"),
    "arrested": ("arrested|detained|arrests", "arrest(?:s|ed)?|detain(?:s|ed)?"),
    "ill": ("sickened|infected|(?:fell|fallen) ill|(?:confirmed )?(?:cases|infections|illnesses)", "sicken(?:s|ed)"),
    "signatories": (
        "sign(?:ed)?(?! up)|signatories|signatures|threaten(?:ed|ing)? to (?:quit|resign|leave)",
        "signed by",
    ),
    "on strike": ("on strike|(?:went|go) on strike|walk(?:ed)? (?:out|off)", ""),
    "jobs cut": (
        "job cuts|layoffs|laid off",
        r"la(?:ys?|id|ying) off|(?:cut(?:s|ting)?|axe[sd]?)(?=\D*[\d,]+ jobs)",
    ),
    "recalled": ("(?:vehicles|cars) recalled", "recall(?:s|ed|ing)?(?=.* (?:vehicles|cars))"),
    "without power": ("(?:customers |households )?(?:left )?without (?:power|electricity)", ""),
    "flights cancelled": ("flights (?:were |have been )?cancell?ed", r"cancel(?:s|l?ed)?(?=\D*[\d,]+ flights)"),
}
_AFTER = {name: re.compile(rf"{_SUBJECT}(?:{after})\b", re.I) for name, (after, _) in _QUANTITIES.items()}
_BEFORE = {name: re.compile(rf"\b(?:{before}) $", re.I) for name, (_, before) in _QUANTITIES.items() if before}
# An unknown word after the number may be a unit or a part of the whole, as in "killed two days ago".
_OBJECT = re.compile(
    rf"(?: [\w'’]+)??(?: {_GROUP}| jobs| vehicles| cars| flights)\b|\s*(?:$|[,.;:–—-])"
    r"| (?:in|at|as|and|after|near|on|since|amid|across|with|so far)\b",
    re.I,
)
# The number is a part, an increase, a bound, an age or a year.
_NO_COUNT = re.compile(
    r"\b(?:including|includes?|another|additional|further|other|of(?: the)?|up to|as many as|aged?|and|or|first"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|could \w+|would \w+|to kill)(?<!lives of)(?<!, and) $|\w, $",
    re.I,
)
_JOINED = re.compile(r"(?:dead|killed|died|injured|wounded|missing|people|\d)(?:,| and|, and) $", re.I)
_WHOLE = re.compile(r"\d (?:out )?of(?: [\w'’]+){0,3} $")  # what precedes the 770 in "700 of its 770 employees"
_ORDINALS = "second third fourth fifth sixth seventh eighth ninth tenth".split()
_NTH_DEATH = re.compile(
    rf"\b({'|'.join(_ORDINALS)}) (?:(?:person|victim|patient) (?:has )?(?:dies|died|dead)"
    r"|death(?! (?:row|sent|pen|ann|thr)))\b",
    re.I,
)
_YEAR = re.compile(r"(?:19|20)\d\d")
_PAST = re.compile(
    r"\b(?:(?:in|of) (?:19|20)\d\d|(?:years?|decades?|months) (?:ago|after)|last (?:year|month))\b", re.I
)
_TOTAL = re.compile(r"\b(?:toll|so far|in total|since)\b", re.I)
_PLACE = re.compile(r"\b(?:[Ii]n|[Aa]cross) (?:the )?(?:[a-z]+ )?([A-Z]\w+)")
_WHOSE_TOLL = re.compile(r"\b([A-Z]\w+)(?:['’]s)? [Dd]eath(?:s| [Tt]oll)")


def counts(sentence: str) -> Iterator[Count]:
    if _PAST.search(sentence):
        return
    if nth := _NTH_DEATH.search(sentence):
        dead = _ORDINALS.index(nth[1].lower()) + 2
        yield Count("dead", "", dead, str(dead), "", is_total=True)
    for number in _NUMBER.finditer(sentence):
        before, after = sentence[: number.start()], sentence[number.end() :]
        is_part = _WHOLE.search(before) or (_NO_COUNT.search(before) and not _JOINED.search(before))
        if is_part or _YEAR.fullmatch(number[0]):
            continue
        if found := _quantity(before, after):
            digits = number["number"].lower().replace(",", "")
            value = _WORDS.index(digits) + 1 if digits in _WORDS else float(digits)
            value *= _SCALES.get((number["scale"] or "").strip().lower(), 1)
            place = _PLACE.search(re.split("[,;]", after)[0]) or _PLACE.search(before) or _WHOSE_TOLL.search(before)
            where = place[1].lower() if place else ""
            yield Count(*found, round(value), number[0].lower(), where, bool(_TOTAL.search(sentence)))


def _quantity(before: str, after: str) -> tuple[str, str] | None:
    for name, pattern in _AFTER.items():
        if found := pattern.match(after):
            return name, _group(name, found["of"])
    for name, pattern in _BEFORE.items():
        if pattern.search(before) and (found := _OBJECT.match(after)):
            return name, _group(name, found["of"])
    return None


def _group(quantity: str, words: str | None) -> str:
    implied = f"{_ANYONE}|{_STAFF}" if quantity in ("signatories", "on strike", "jobs cut") else _ANYONE
    return "" if not words or re.fullmatch(implied, words, re.I) else words
