"""What can be wrong with a query, in both languages."""

from typing import Literal

from matcher.errors import BadQueryError

Problem = Literal[
    "term", "quote", "unclosed", "unopened", "minus", "field", "date", "empty", "wildcard", "long", "deep", "many"
]
_FIELDS = "title, source, section, language, entity, since, until"
_WORDING: dict[Problem, tuple[str, str]] = {
    "term": ("a word or a phrase is missing", "缺少词语或短语"),
    "quote": ("this quotation mark is never closed", "引号没有闭合"),
    "unclosed": ("this bracket is never closed", "括号没有闭合"),
    "unopened": ("this bracket was never opened", "右括号没有对应的左括号"),
    "minus": ("a minus must touch the word that it excludes", "减号须紧贴要排除的词"),
    "field": (f"this is not a field ({_FIELDS}); put text in quotes", f"没有这个字段（{_FIELDS}）；普通文字请加引号"),
    "date": ("this is not an ISO 8601 date or time, such as 2025-03-01", "日期或时间须写成 2025-03-01 的形式"),
    "empty": ("there is no word here to search for", "这里没有可搜索的词"),
    "wildcard": ("there are no wildcards; a word finds its other forms", "不支持通配符；英文单词会自动匹配其词形变化"),
    "long": ("a query may have {:,} characters at most", "查询最多 {:,} 个字符"),
    "deep": ("a query may be nested {} deep at most", "查询最多嵌套 {} 层"),
    "many": ("a query may have {} words and phrases at most", "查询最多 {} 个词语或短语"),
}
_SHOWN = 30  # characters on either side of the place


class QuerySyntaxError(BadQueryError):
    """A query is malformed. `position` is an offset into it."""

    def __init__(self, problem: Problem, query: str, position: int, limit: int = 0) -> None:
        super().__init__(problem, query, position, limit)
        self.problem, self.query, self.position, self._limit = problem, query, position, limit

    def __str__(self) -> str:
        return self.message("en")

    def message(self, language: str) -> str:
        at, (english, chinese) = self.position, _WORDING[self.problem]
        marked = f"{self.query[max(0, at - _SHOWN) : at]}▶{self.query[at : at + _SHOWN]}"
        place = "…" * (at > _SHOWN) + marked + "…" * (at + _SHOWN < len(self.query))
        place = "".join(char if char.isprintable() else " " for char in place)
        if language == "zh":
            return f"查询的第 {at + 1} 个字符处有误：{chinese.format(self._limit)}：{place}"
        return f"in the query, at character {at + 1}: {english.format(self._limit)}: {place}"
