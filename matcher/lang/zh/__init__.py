"""Chinese."""

import re
from pathlib import Path
from types import MappingProxyType

from matcher.lang.base import Analyser, Labels, Language, MonthAndDay
from matcher.lang.zh.wording import WORDING

_MONTH_AND_DAY = re.compile(r"(\d\d?)月(\d\d?)[日号]")


class Rules(Language):
    names = ("Chinese", "中文")
    space = ""
    stop_words = frozenset(
        """是 有 说 称 到 要 会 能 来 去 让 人 年 月 日 时 大 小 好 做 看 想 没 多 新 出 起 为 号 分 点
        一 个 可 无 表示 进行 没有 可以 记者 目前 认为 一个 相关 可能 成为 需要 介绍 报道 消息 近日 日前 据悉
        包括 有关 方面""".split()
    )
    wording = WORDING
    zone_hours = MappingProxyType({"CST": 8})
    lead_tokens = 120  # Chinese articles come whole, where English ones are often a headline and a sentence
    name_finder = "matcher.lang.zh.names:ChineseNames"
    glossed_in = "en"
    parser = "zh_core_web_sm"
    parsed_chars = 250

    def analyser(self, dictionary: Path | None = None) -> Analyser:
        from matcher.lang.zh.tokeniser import analyser

        return analyser(dictionary)

    def labels(self) -> Labels:
        from matcher.lang.zh.headlines import LABELS

        return LABELS

    def is_digest(self, headline: str, text: str) -> bool:
        from matcher.lang.zh.headlines import is_digest

        return is_digest(headline)

    def days_mentioned(self, text: str) -> set[MonthAndDay]:
        return {(int(month), int(day)) for month, day in _MONTH_AND_DAY.findall(text)} if "月" in text else set()
