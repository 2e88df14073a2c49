"""On the unlabelled feeds: the largest clusters, and whether templated items about different subjects stay apart.

The patterns only pick out items to count. The product knows none of them.
"""

import re
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from benchmarks.corpora import FEEDS, path_of, print_table
from matcher.article import LEVELS
from newsloom import Newsloom

_PLACES = (
    "北京|上海|天津|重庆|河北|山西|辽宁|吉林|黑龙江|江苏|浙江|安徽|福建|江西|山东|河南|"
    "湖北|湖南|广东|海南|四川|贵州|云南|陕西|甘肃|内蒙古|香港|澳门|台湾"
)
# For each feed, a kind of item, and a pattern whose group is a headline's subject.
_TEMPLATES = {
    "zh-feed": ("case counts, by province", rf"^({_PLACES}).{{0,12}}新增.*(?:例|宗)"),
    "zh-portal": ("market reports, by market", r"^(A股|港股|美股)(?:收评|午评|收盘|开盘)"),
    "en-feed": ("company results, by ticker", r"<([A-Z]+)(?:\.[A-Z]+)?> .*(?:QTR|YEAR).* (?:NET|LOSS)$"),
}


def measure(feed: str, records: list[dict[str, Any]]) -> list[object]:
    name, pattern = _TEMPLATES[feed]
    items = [(record, found[1]) for record in records if (found := re.search(pattern, record["title"]))]
    largest, mixed = [], []
    for level in LEVELS:
        largest.append(f"{max(Counter(record[f'{level}_id'] for record in records).values()) / len(records):.1%}")
        subjects = defaultdict(list)
        for record, subject in items:
            subjects[record[f"{level}_id"]].append(subject)
        mixed.append(sum(len(each) - max(Counter(each).values()) for each in subjects.values()))
    return [feed, *largest, f"{len(items):,} {name}", *mixed]


def row(feed: str) -> list[object]:
    with tempfile.TemporaryDirectory() as folder, Newsloom(Path(folder) / "feed.db") as loom:
        loom.ingest(path_of(feed))
        return measure(feed, list(loom.export()))


if __name__ == "__main__":
    headings = ["feed", "largest event", "largest story", "templated items", "in another's event", "in another's story"]
    print_table(headings, map(row, FEEDS))
