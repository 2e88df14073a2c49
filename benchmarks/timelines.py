"""Key events: the turning points of Chinese stories, and ROUGE against journalists' English timelines.

It uses only the public API, so it also runs against an earlier release.
"""

import csv
import json
import lzma
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise
from pathlib import Path
from statistics import mean, mode
from typing import Any

import click
import numpy as np
import Stemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

from benchmarks.corpora import path_of, print_table
from newsloom import Newsloom

Record = dict[str, Any]
Entries = Mapping[str, str]  # a text for each day
_KEY_EVENTS = 10
_LABELS = ("event", "story", "topic")


def read(name: str, split: str) -> list[Record]:
    return [json.loads(line) for line in lzma.decompress(path_of(name, split).read_bytes()).split(b"\n") if line]


def untokenised(record: Record) -> Record:
    """Timeline17 spells brackets as the Penn Treebank does, and ROUGE would count those as words."""
    return record | {"text": record["text"].replace("-LRB-", "(").replace("-RRB-", ")")}


def ingested(folder: str, records: list[Record]) -> Newsloom:
    loom = Newsloom(Path(folder) / "news.db")
    loom.ingest({name: value for name, value in each.items() if name not in _LABELS} for each in records)
    return loom


def turning_point_rows(split: str) -> Iterator[list[object]]:
    """A labelled story stands for the found story that holds most of it, which may stand for others too."""
    points = defaultdict(list)
    with Path(__file__).with_name("turning_points.csv").open(encoding="utf-8") as file:
        for row in (row for row in csv.DictReader(file) if row["split"] == split):
            points[row["story"]].append(tuple(row["event_label_prefixes"].split()))
    gold, shares = {each["id"]: each for each in read("zh-timelines", split)}, []
    with tempfile.TemporaryDirectory() as folder, ingested(folder, list(gold.values())) as loom:
        placed = list(loom.export())
        homes = defaultdict(list)
        for each in placed:
            homes[gold[each["id"]]["story"]].append(each["story_id"])
        home = {story: mode(ids) for story, ids in homes.items()}
        for story, own in points.items():
            found, held = home[story], []
            for count in (_KEY_EVENTS, _KEY_EVENTS * list(home.values()).count(found), None):
                shown = {event.id for event in loom.timeline(found, key_events=count).events}
                inside = [gold[each["id"]] for each in placed if each["event_id"] in shown]
                labels = {each["event"] for each in inside if each["story"] == story}
                held.append(100 * mean(any(label.startswith(point) for label in labels) for point in own))
            shares.append(held)
            yield [story, len(own), loom.story(found).event_count, *map(float, held)]
    yield ["mean", None, None, *np.mean(shares, 0).tolist()]
    yield ["stories with 80% or more", None, None, *(np.array(shares) >= 80).sum(0).tolist()]


def _grams(text: str, size: int) -> Counter[tuple[str, ...]]:
    words = [word for word in re.findall(r"[a-z0-9]+", text.lower()) if word not in ENGLISH_STOP_WORDS]
    stems = Stemmer.Stemmer("english").stemWords(words)
    return Counter(pairwise(stems) if size == 2 else zip(stems))


def aligned_rouge(found: Entries, gold: Entries, size: int) -> float:
    """F1, where each day is compared with the other timeline's nearest, at a weight of 1 / (days apart + 1)."""

    def side(own: Entries, other: Entries) -> float:
        matched = total = 0.0
        for day, text in own.items():
            apart, nearest = min(
                (abs(int((np.datetime64(day) - np.datetime64(each)).astype(int))), each) for each in other
            )
            matched += (_grams(text, size) & _grams(other[nearest], size)).total() / (apart + 1)
            total += _grams(text, size).total()
        return matched / max(total, 1)

    precision, recall = side(found, gold), side(gold, found)
    return 200 * precision * recall / max(precision + recall, 1e-12)


def busiest_days(articles: list[Record], count: int) -> Entries:
    """With the first sentence of each day's most central article. The corpus has a sentence on each line."""
    vectors = TfidfVectorizer(sublinear_tf=True, stop_words="english").fit_transform(each["text"] for each in articles)
    days, entries = np.array([each["published_at"] for each in articles]), {}
    for day, _ in Counter(days.tolist()).most_common(count):
        own = np.flatnonzero(days == day)
        central = own[(vectors[own] @ vectors[own].T).sum(1).argmax()]
        entries[day] = articles[central]["text"].split("\n")[0]
    return entries


def rouge_rows() -> Iterator[list[object]]:
    """Each asks for as many entries as the journalists' timeline has days, within its span."""
    golds: dict[tuple[str, int], dict[str, str]] = defaultdict(dict)
    for each in map(untokenised, read("en-timelines", "gold")):
        golds[each["topic"], each["timeline"]][each["published_at"]] = each["text"]
    scores = defaultdict(list)
    for (topic, _), gold in golds.items():
        span = [untokenised(each) for each in read("en-timelines", "test") if each["topic"] == topic]
        span = [each for each in span if min(gold) <= each["published_at"] <= max(gold)]
        found = {"busiest days": busiest_days(span, len(gold))}
        with tempfile.TemporaryDirectory() as folder, ingested(folder, span) as loom:
            events = loom.timeline(query="language:en", key_events=len(gold)).events
        for name, sentences in (("key events, one sentence", 1), ("key events, whole summary", None)):
            entries: dict[str, str] = defaultdict(str)
            for event in events:
                text = " ".join(each.text for each in event.summary[:sentences]) or event.title
                entries[f"{event.first_at:%Y-%m-%d}"] += f" {text}"
            found[name] = entries
        for name, own in found.items():
            days = 200 * len(own.keys() & gold.keys()) / (len(own) + len(gold))
            scores[name].append([aligned_rouge(own, gold, 1), aligned_rouge(own, gold, 2), days])
    for name, rows in scores.items():
        yield [name, *(f"{each:.2f}" for each in np.mean(rows, 0))]


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(["turning-points", "rouge"]))
@click.option("--split", type=click.Choice(["train", "test"]), default="test", help="Of the turning points.")
def main(parts: tuple[str, ...], split: str) -> None:
    if "turning-points" in parts or not parts:
        shares = ["in ten key events", "in ten for each labelled story", "in all"]
        print_table(["story", "turning points", "events", *shares], turning_point_rows(split))
    if "rouge" in parts or not parts:
        print_table(["timeline", "ROUGE-1", "ROUGE-2", "date F1"], rouge_rows())


if __name__ == "__main__":
    main()
