"""Joins section_labels.csv to its corpora, and writes fit.jsonl and held-out.jsonl into FOLDER for `train sections`.

The labels are model-labelled, each from the start of one headline of a story.
"""

import csv
import json
import re
import zlib
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import click

from benchmarks.corpora import FEEDS, load
from matcher.article import Article
from matcher.training.sections import Sectioned

LABELS = Path(__file__).with_name("section_labels.csv")
_HELD_OUT_ONE_IN = 8  # stories
_PER_SECTION = 3000  # examples at most, shared evenly among its labels
_SENTENCE = re.compile(r"[^。！？\n]{16,}")


def labelled_parts() -> tuple[list[Sectioned], list[Sectioned]]:
    """A part to fit, and the labelled articles of other stories.

    The first part is filled up with each story's other articles and then its sentences, the more so for rare sections.
    """
    labels: dict[str, dict[str | None, str]] = defaultdict(dict)
    with LABELS.open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            labels[row["corpus"]][row["id"]] = row["section"]
    sizes = Counter(section for sections in labels.values() for section in sections.values())
    fit: list[Sectioned] = []
    held_out: list[Sectioned] = []
    for name, sections in labels.items():
        stories: dict[str, list[Article]] = defaultdict(list)
        for article, _, story in load(name, "all" if name in FEEDS else "train").articles:
            stories[story or str(article.id)].append(article)
        for story, articles in stories.items():
            own = [(each, sections[each.id]) for each in articles if each.id in sections]
            if zlib.crc32(story.encode()) % _HELD_OUT_ONE_IN == 0:
                held_out += own
            elif own:
                article, section = own[0]
                more = [each for each in articles if each.id not in sections]
                more += [replace(article, title=each, text="") for each in _SENTENCE.findall(article.text)]
                fit += own + [(each, section) for each in more[: _PER_SECTION // sizes[section] - 1]]
    return fit, held_out


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, part in zip(("fit", "held-out"), labelled_parts(), strict=True):
        records = ({"title": each.title, "text": each.text, "language": "zh", "section": own} for each, own in part)
        (folder / f"{name}.jsonl").write_text("".join(f"{json.dumps(each)}\n" for each in records), encoding="utf-8")


if __name__ == "__main__":
    main()
