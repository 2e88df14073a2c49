"""Errors, as the pages word them."""

import re

TITLES = {
    401: ("Please sign in", "请先登录"),
    403: ("You cannot do that here", "无法执行此操作"),
    404: ("There is no such page", "找不到这个页面"),
    409: ("That goes against an earlier change", "与之前的操作冲突"),
    503: ("The news cannot be read just now", "暂时无法读取数据"),
}
_OTHER_TITLE = "That did not work", "操作没有成功"
_CHINESE = {
    "Not Found|Method Not Allowed": "网址可能有误。",
    r"there is no story (\d+)": r"没有编号为 \1 的专题。",
    r"there is no event (\d+)": r"没有编号为 \1 的事件。",
    r"there is no correction (\d+)": r"没有第 \1 号更正。",
    r"there is no article ('.*?').*": r"没有编号为 \1 的报道。",
    r"there is no entity (.*)": r"没有名为 \1 的实体。",
    r"there is no watch (.*)": r"没有名为 \1 的关注。",
    r"the address has no usable value for (\S+)": r"网址中 \1 的值无效。",
    r"\w+ must be an ISO 8601 date.*": "日期无效，请按 2025-03-01 的格式填写。",
    "timezone must be.*": "时区无效，请填写 Asia/Shanghai 或 +08:00 这样的值。",
    ".*cursor.*": "这个翻页链接已失效，请回到第一页。",
    r".* is longer than (\d+) characters": r"输入不能超过 \1 个字符。",
    r"a title must have 1 to (\d+) characters|title must be a string": "标题不能为空，也不能过长。",
    "editing is off.*": "编辑功能未开启。启动服务器时请加上 --token-file，或设置 NEWSLOOM_TOKEN。",
    "sign in, and send.*": "请先登录，再从原页面重新提交。",
    "reload the page, and send.*": "请刷新页面后重新提交。",
    "tick what is to be split off first": "请先勾选要拆分出去的内容。",
    "that would leave nothing in.*": "不能全部拆出，至少要留下一项。",
    "name at least two different.*|name two different.*|the \\w+ is already in.*": "它们已经在一起了。",
    ".* is in another language.*": "两者语言不同，不能合并；可以把它们关联起来。",
    r"this contradicts correction (\d+).*": r"这与第 \1 号更正相反，请先撤销它。",
    r"correction (\d+) .* builds on this one.*": r"第 \1 号更正以它为基础，请先撤销第 \1 号。",
    ".* no longer has any articles": "其中已没有报道。",
    r"this took longer than the server's limit of (\S+) seconds.*": r"查询超过了 \1 秒的时限，请缩小范围。",
    "the server is busy.*": "服务器正忙，请稍后再试。",
    "this request came through a proxy.*": "请求经过了代理。请为服务器设置至少 16 个字符的 NEWSLOOM_TOKEN。",
    "the database or the model cannot be used now.*": "数据库或模型暂时不可用，原因见服务器日志。",
}


def explained(language: str, status: int, detail: str) -> tuple[str, str | None]:
    """A title, and the cause as a sentence; None for a cause that has no Chinese."""
    title = TITLES.get(status, _OTHER_TITLE)[language == "zh"]
    if language != "zh":
        plain = "the address may be mistyped" if detail in ("Not Found", "Method Not Allowed") else detail
        return title, f"{plain[:1].upper()}{plain[1:]}."
    matches = ((re.fullmatch(pattern, detail, re.S), chinese) for pattern, chinese in _CHINESE.items())
    return title, next((found.expand(chinese) for found, chinese in matches if found), None)
