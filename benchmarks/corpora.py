"""The real corpora, and what the benchmarks do to them."""

import os
import random
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from matcher.article import Article, Level
from matcher.training.labels import Corpus
from matcher.training.streams import crowd
from streams.sources.labelled import read_corpus

DATA = Path(os.environ.get("CORPORA", Path(__file__).parents[2] / "shared" / "data"))
LABELLED: dict[str, Level] = {
    "zh-events": "event",
    "en-roundups": "event",
    "en-leads": "event",
    "en-lookalikes": "event",
    "zh-timelines": "story",
    "en-shootings": "story",
    "en-stories": "story",
}
TRAINED_ON = [name for name in LABELLED if name != "zh-events"]
CROWDED = ("zh-events", "zh-timelines", "en-roundups", "en-shootings")
FEEDS = ("zh-feed", "zh-portal", "en-feed")
BILINGUAL = ("en-dense", "zh-dense")  # of the same days, with labels that link their stories
DENSE = (*BILINGUAL, "hant-dense", "pl-dense", "fr-dense", "ru-dense")
AGGREGATED = ("zh-google", "en-google")


def path_of(name: str, split: str = "all") -> Path:
    return DATA / name / f"{split}.jsonl.xz"


@cache
def load(name: str, split: str = "all") -> Corpus:
    return read_corpus(path_of(name, split))._replace(name=name)


def feed_articles(language: str = "") -> list[Article]:
    return [item.article for name in FEEDS if name.startswith(language) for item in load(name).articles]


def crowded(corpus: Corpus) -> Corpus:
    """With three feed articles for each labelled one, re-dated to the same days."""
    shown = [(item, item.article) for item in corpus.articles]
    mixed = crowd(shown, feed_articles(corpus.name[:2]), 3, random.Random(0))
    return corpus._replace(articles=[item._replace(article=article) for item, article in mixed])


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, row by row as they are measured."""
    print("\n| " + " | ".join(headings) + " |\n|" + "---|" * len(headings))
    for row in rows:
        cells = ("" if cell is None else f"{cell:,.1f}" if isinstance(cell, float) else str(cell) for cell in row)
        print("| " + " | ".join(cells) + " |", flush=True)
