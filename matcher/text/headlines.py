"""What a headline's wording says of it: whether it states a fact, and whether it reports a milestone."""

import re
from collections import Counter
from collections.abc import Sequence

from matcher.lang.en import outlets as en
from matcher.lang.zh import outlets as zh
from matcher.text.outlets import headline_span
from matcher.text.search_terms import lookup_of

_COMPARED = 100
# Each is a sign of bait, comment or a running blog.
_NOT_A_FACT = [
    re.compile(pattern)
    for pattern in (
        r"[?？]",
        r"[!！]|…|\.\.\.",
        r"[!！?？].*[!！?？]",
        r"刚刚|突发|重磅|震惊|惊人|惊现|竟然?|居然|太[^，,]{1,4}了|炸锅|怒[斥怼批]|打脸|网友|内幕|真相|揭秘|起底|速看|快看|来了|最新(?:情况|消息|进展)",
        r"[快热锐时网]评|评论|观察|解读|盘点|背后|为何|为什么|如何|什么|怎[么样]|这[些样么个]|一图|组图|直击|探访|实探|对话|亲历|讲述|专家|律师[：:称]",
        r"(?i)^(?:why|how|what|who|here['’]s|this|these|watch|video|photos?|opinion|analysis|explainer|review)\b",
        r"(?i)\b(?:you|your|we|my|shocking|stunning|slams?|takeaways|need to know|in pictures|explained)\b",
        r"(?i)\blive(?: updates?\b| blog\b|:|$)|as it happened|\blatest:|\bpodcast\b"
        r"|实时更新|持续更新|滚动|直播[丨｜|：]",
    )
]
_MILESTONE = re.compile(
    r"宣判|判决|判处|被判|获刑|裁定|开庭|起诉|公诉|立案|被捕|逮捕|抓获|落网|刑拘|被查|问责|处罚|被罚|执行|通报|宣布|官宣|正式|达成|签署|通过|批准"
    r"|生效|当选|辞职|辞去|去世|逝世|死亡|遇难|爆炸|发生|爆发|登陆|发现|成立|终止|结束|恢复|破产|上市|制裁"
    r"|\b(?:sentenced|convicted|acquitted|guilty|verdict|charged|indicted|arrested|sues|fined|executed|announces?|declares?"
    r"|agrees?|signs|passes|approves?|elected|wins|resigns|sacked|dies|dead|killed|confirms?|launch(?:es|ed)|ends|bankruptcy)\b",
    re.I,
)


def without_outlet(headline: str, language: str) -> str:
    """Less the outlet or section that a site put before or after it."""
    start, end = headline_span(headline, "", (zh if language == "zh" else en).LABELS)
    return headline[start:end].strip() or headline


def bait(headline: str) -> int:
    """0 for a plain statement."""
    return sum(bool(pattern.search(headline)) for pattern in _NOT_A_FACT)


def is_milestone(headline: str) -> bool:
    return bool(_MILESTONE.search(headline))


def best_first(headlines: Sequence[str]) -> list[int]:
    """The positions of the first hundred, starting with the plain one that has most in common with the others."""
    terms = [lookup_of(each).terms for each in headlines[:_COMPARED]]
    uses = Counter(term for own in terms for term in own)

    def merit(at: int) -> float:
        shared = sum(uses[term] - 1 for term in terms[at]) / (1 + len(terms[at])) ** 0.5
        return float((1 + shared) * 0.5 ** bait(headlines[at]))

    return sorted(range(len(terms)), key=merit, reverse=True)
