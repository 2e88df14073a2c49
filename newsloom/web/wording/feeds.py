"""The Chinese of the pages for feeds."""

import re

CHINESE = {
    "Feeds": "订阅源",
    "No feeds yet": "还没有订阅源",
    "The address of a news site or of a feed": "新闻网站或订阅源的网址",
    "Replace teasers with the full articles": "抓取全文，替换摘要",
    "Add the feed": "添加订阅源",
    "Remove": "移除",
    "Sign in to add feeds": "登录后添加订阅源",
    "Not added:": "未能添加：",
    "This server does not poll them. That is done by": "本服务器不抓取订阅源。抓取请运行",
    "{:,.1f} articles a day": "每日 {:,.1f} 篇",
    "{:,} so far": "累计 {:,} 篇",
    "Last success": "最近成功",
    "Last error": "最近错误",
    "Not polled yet": "尚未抓取",
    "Working": "正常",
    "Failing": "出错",
    "Gone": "已下线",
    "From another reader": "从其他阅读器导入",
    "OPML file": "OPML 文件",
    "Import": "导入",
    "Export as OPML": "导出为 OPML",
    "Reading the articles…": "正在读取报道…",
    "Feeds still to read: {:,}": "尚待读取的订阅源：{:,} 个",
    "The very first run also compiles, for a minute.": "首次运行还需要编译，约一分钟。",
    "Do not wait": "不再等待",
}

_CAUSES = {
    r"the server answered (\d+)": r"服务器返回 \1",
    r"no answer within (\S+) seconds": r"\1 秒内没有响应",
    r"cannot find the host (\S+): .*": r"找不到主机 \1",
    r"(\S+) is not a public address; .*": r"\1 不是公网地址；启动时加上 --allow-private 才会访问",
    "Connection refused": "连接被拒绝",
    "this is a web page, and it offers no feed": "这是网页，上面没有找到订阅源",
    "this is a web page, and not a feed": "这是网页，不是订阅源",
    "this is neither a feed nor a web page": "这既不是订阅源，也不是网页",
    "this is a list of feeds: .*": "这是订阅源列表，请保存为文件后导入",
    r"its feed (\S+) cannot be had: ": r"无法获取它的订阅源 \1：",
    "cannot add the feed: ": "",
    "only http and https links are followed": "只支持 http 和 https 网址",
    "a part of this address is hidden; .*": "这个网址有一部分已隐藏；完整网址见 newsloom feeds list",
    "not a valid URL": "网址无效",
    "the list: not OPML": "这不是 OPML 文件",
}


def cause(language: str, english: str) -> str:
    """Why a feed fails. The rarer causes stay in English."""
    if language == "zh":
        for pattern, chinese in _CAUSES.items():
            english = re.sub(rf"(?<!\S){pattern}", chinese, english)
    return english
