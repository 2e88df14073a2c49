"""The words of a question that do not say what it is about. The patterns are of lower case, simplified text."""

import re
from collections.abc import Collection, Sequence

from matcher.lang import DEFAULT, declared, language
from matcher.lang.searching import is_common_word

ASKS_FOR_LATEST = re.compile(
    r"\b(?:(?:this|the past) (?:week|month|morning|evening)|today|tonight|yesterday|latest|lately|recent(?:ly)?"
    r"|right now|what(?:'s| is) new)\b"
    r"|最近|最新|近期|近来|今天|今日|昨天|本周|这一?周|这几天|现在|目前"
)
FILLER = re.compile(
    r"\b(?:happen(?:s|ed|ing)?|news|updates?|tell me|explain)\b"
    r"|(?:发生|出)了?什么事?|是?怎么回事|是真的吗|怎么样|为什么|有?什么|有?哪些|哪[个家里位儿]?|怎[么样]|如何|为何"
    r"|是不是|有没有|是否|多少|请问|新闻|消息|进展|事情|情况|时候|[这那][个家次些]|[吗呢吧啊谁的了是被把]"
)


def stop_words_among(words: Sequence[str], codes: Collection[str]) -> set[str]:
    """Those of the language that has the most of them, since a question is too short to detect its language well."""

    def of(code: str) -> set[str]:
        listed = language(code).stop_words if any(each.code == code for each in declared()) else None
        return {word for word in words if (word in listed if listed else is_common_word(word, code, very=True))}

    return max(map(of, [DEFAULT, *sorted(codes)]), key=len)
