"""One list of sections, and publishers' usual names for them."""

import re
import unicodedata

_USUAL = {
    "politics": "political, government, elections, us politics, uk politics, 政治, 时政, 時政, 政务",
    "world": "international, foreign, global, 国际, 國際, 环球",
    "society": "crime, local, 社会, 社會, 法治, 民生",
    "finance": "business, economy, economics, markets, money, stocks, companies, "
    "财经, 財經, 经济, 金融, 股票, 证券, 商业",
    "property": "realty, real estate, housing, 房产, 房地产, 楼市",
    "technology": "tech, sci tech, science technology, science and technology, 科技, 数码, it",
    "science": "科学, 科學",
    "environment": "climate, 环境, 環境, 环保",
    "sport": "sports, football, soccer, basketball, tennis, cricket, 体育, 體育, 足球, 篮球",
    "entertainment": "showbiz, celebrity, film, movies, music, tv, 娱乐, 娛樂",
    "culture": "arts, books, 文化",
    "games": "game, gaming, 游戏, 遊戲",
    "education": "schools, 教育",
    "health": "medicine, 健康, 医疗",
    "lifestyle": "life and style, lifeandstyle, 生活",
    "opinion": "comment, editorial, 评论, 观点",
}
SECTIONS = tuple(_USUAL)
_SECTION_OF = {name: section for section, names in _USUAL.items() for name in (section, *names.split(", "))}
_SAYS_NOTHING = frozenset(["", "news", "general", "uncategorized", "uncategorised", "top stories", "新闻", "未分类"])
_MAX_CHARS = 60


def listed_section(given: str | None) -> str | None:
    """The list's name for a section. One that is not on the list keeps its own, in lower case."""
    name = " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", (given or "")[:_MAX_CHARS]).lower()))
    if name in _SAYS_NOTHING:
        return None
    return _SECTION_OF.get(name) or _SECTION_OF.get(re.sub("( news|新闻|频道)$", "", name), name)


def sections_meant(given: str) -> list[str]:
    """By a filter. Technology takes in science, as it did before science had a section."""
    section = listed_section(given) or ""
    return [section, "science"] if section == "technology" else [section]
