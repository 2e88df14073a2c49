"""Does `entity:` find the people and companies in the headlines, and is each one entity in all languages?

Each DB holds the test splits of one or more dense corpora, with a linked pair in the same DB. entity_labels.csv is
model-labelled from the headlines. A row is a person or a company, with a column for each corpus. A cell has the
spellings that count, separated by `|`, where `*` stands for any ending. The first is the one asked for, and a given
name in brackets is asked for in a second query.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import click
from sqlalchemy import select

from benchmarks.corpora import DENSE, load, print_table
from matcher.lang.zh.tables import gazetteer
from matcher.text.normalise import fold
from storage import entities
from storage.database import Connection, Database
from storage.schema import contents

TOP = 100
PAIRS = (("en-dense", "zh-dense"), ("en-dense", "pl-dense"), ("fr-dense", "ru-dense"))
LABELS = Path(__file__).with_name("entity_labels.csv")
_LETTER = "[A-Za-zА-я]"


class Result(NamedTuple):
    name: str
    entity: int | None
    headlines: int
    found: int
    found_by_full_name: int
    right_kind: bool


def _pattern(cell: str) -> re.Pattern[str]:
    spellings = re.sub(r"\(.*\) ", "", fold(cell)).split("|")
    patterns = []
    for each in spellings:
        word = re.escape(each.removesuffix("*"))
        # The word comes before the look behind it, which lets the search skip ahead.
        bounded = rf"{word}(?<!{_LETTER}{word})" + (r"\w{0,4}" if each.endswith("*") else "") + f"(?!{_LETTER})"
        patterns.append(word if max(each) > "\u3400" else bounded)
    return re.compile("|".join(patterns))


def _results(connection: Connection, corpus: str, labels: list[dict[str, str]]) -> dict[int, Result]:
    """By row of the labels, for each name that the corpus has in a headline or a text. Empty if the DB lacks it."""
    own = [each.article for each in load(corpus, "test").articles]
    wanted = {each.title for each in own}
    stored = connection.execute(select(contents.c.key, contents.c.title))
    titles = {key: fold(title) for key, title in stored if title in wanted}
    if len(titles) < len(own) / 2:
        return {}
    whole = fold("\n".join(f"{each.title}\n{each.text}" for each in own))
    results = {}
    for row, label in enumerate(labels):
        if not (cell := label[corpus]) or not (pattern := _pattern(cell)).search(whole):
            continue
        keys = {key for key, title in titles.items() if pattern.search(title)}
        first = cell.partition("|")[0]
        names = re.sub(r"\(.*\) ", "", first), re.sub("[()]", "", first)
        named = entities.find_all(connection, names, lambda each: gazetteer().by_id(each).same_as)
        found = [
            len(keys.intersection(connection.scalars(entities.articles_of(named[each])))) if each in named else 0
            for each in names
        ]
        entity = named.get(names[0])
        kind = entity and entities.entities_by_id(connection, [entity])[entity].kind
        results[row] = Result(names[0], entity, len(keys), found[0], found[1], kind == label["kind"])
    return results


def _top(results: dict[int, Result]) -> list[int]:
    return sorted((row for row in results if results[row].headlines), key=lambda row: -results[row].headlines)[:TOP]


def recall_rows(by_corpus: dict[str, dict[int, Result]]) -> Iterator[list[object]]:
    for corpus, results in by_corpus.items():
        top = [results[row] for row in _top(results)]
        total = sum(each.headlines for each in top)
        worst = sorted((each for each in top if each.found < each.headlines), key=lambda e: e.found - e.headlines)
        yield [
            corpus,
            len(top),
            total,
            100 * sum(each.found for each in top) / total,
            100 * sum(each.found_by_full_name for each in top) / total,
            sum(each.right_kind for each in top),
            ", ".join(f"{each.name} {each.found}/{each.headlines}" for each in worst[:8]),
        ]


def pair_row(pair: tuple[str, str], own: dict[int, Result], other: dict[int, Result]) -> list[object]:
    """A name is wrongly joined if its entity also has the name of another row."""
    both = sorted({*_top(own), *_top(other)} & own.keys() & other.keys())
    apart = [own[row].name for row in both if not own[row].entity or own[row].entity != other[row].entity]
    rows = Counter(entity for entity, _ in {(side[row].entity, row) for side in (own, other) for row in side} if entity)
    wrong = [own[row].name for row in both if any(rows[side[row].entity or 0] > 1 for side in (own, other))]
    return [" and ".join(pair), len(both), len(both) - len(apart), len(wrong), ", ".join(apart), ", ".join(wrong)]


@click.command(help=__doc__)
@click.argument("dbs", nargs=-1, required=True, metavar="DB...")
def main(dbs: tuple[str, ...]) -> None:
    with LABELS.open(encoding="utf-8") as file:
        labels = list(csv.DictReader(file))
    by_corpus: dict[str, dict[int, Result]] = {}
    pairs = []
    for db in dbs:
        with closing(Database(db)) as database, database.reading() as connection:
            here = {corpus: found for corpus in DENSE if (found := _results(connection, corpus, labels))}
        by_corpus |= here
        pairs += [pair_row(pair, here[pair[0]], here[pair[1]]) for pair in PAIRS if here.keys() >= set(pair)]
    headings = ["corpus", "names", "headlines", "found, %", "by full name, %", "right kind", "most missed"]
    print_table(headings, recall_rows(by_corpus))
    print_table(["pair", "names in both", "one entity", "wrongly joined", "apart", "wrong"], pairs)


if __name__ == "__main__":
    main()
