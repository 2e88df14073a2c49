"""Recognises a digest, an item that covers several unrelated stories, by how it announces itself.

A false digest is lost to its story, so a cue that a summary of one story could carry too needs a second one.
"""

import re

from matcher.text.normalise import GAP, plain_title

_TITLE_CHARS, _OPENING_CHARS = 300, 250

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

_ZH_END = r"(?=[|丨:】\]【 \d(]|$)"
_ZH_EDITION = re.compile(
    r"早知道(?=[|丨:】\]]|$)|新闻联播》?(?:要闻|主要内容)|读懂世界$"
    rf"|(?:早参|早新闻|[财新][经闻]早餐|[8八]点见|早[78七八]点|[早晚]间新闻){_ZH_END}"
    rf"|(?:要闻|新闻|热点|资讯|大事|公告)(?:汇总|集锦|速览|一览|回顾|简报|摘要|精选|盘点){_ZH_END}"
    rf"|(?:今日|每日|一周|本周|[早午晚]间)(?:国[内际]|财经|科技)?(?:要闻|大事|简讯|简报){_ZH_END}"
    rf"|(?:^|[【\[|丨\d日]|财经|新闻|科技|每日|今日)[早午晚晨]报{_ZH_END}"
)
# Newspapers have these in their names too.
_ZH_COLUMN = re.compile(r"(?:[早午晚晨周]报|早读|夜读|早安\w{0,2}|要闻|速览) ?[|丨:】\]]|[|丨] ?\w{0,6}[早午晚晨周]报$")
_ZH_ONE_STORY = re.compile(r"疫情|地震|台风|战[事况争]|冲突|局势|事故|峰会|两会|世界杯|[奥亚]运")
_ZH_SECTION = re.compile(r"_.*|(?<=.{10})- ?\w{2,8}$")
_ZH_LABEL = re.compile(r"^[^|丨:】\];]{0,14}(?=[|丨:】\]])")


def reads_as_digest(title: str, text: str, language: str) -> bool:
    if language not in ("en", "zh"):
        return False
    title = _plain(title[:_TITLE_CHARS] or text[:_TITLE_CHARS].partition("\n")[0], language)
    return _is_chinese_digest(title) if language == "zh" else _is_english_digest(title, _plain(text[:_OPENING_CHARS]))


def _plain(piece: str, language: str = "en") -> str:
    # A NUL is stored as U+FFFD, and the stored text must give the same answer.
    return plain_title(piece.replace("\0", " "), language).replace(GAP, "").strip().lower()


def _is_english_digest(title: str, opening: str) -> bool:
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


def _is_chinese_digest(title: str) -> bool:
    title = _ZH_SECTION.sub("", title)
    label = _ZH_LABEL.match(title)
    if label and _ZH_ONE_STORY.search(label[0]):
        return False
    items = sum(len(item) >= 4 for item in title.split(";"))
    if items > 1 and _ZH_COLUMN.search(title):
        return True
    edition = _ZH_EDITION.search(title)
    return items > 2 or bool(edition and not _ZH_ONE_STORY.search(title[: edition.start()][-8:]))
