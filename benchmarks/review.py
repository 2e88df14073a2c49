"""What the review queue's first items add to LEA, when the gold labels answer them. docs/review.md has the method."""

import shutil
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

import click
import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.corpora import DENSE, load, path_of, print_table
from matcher.arrays import Array
from matcher.article import LEVELS, Level
from matcher.clustering.expected_gain import Proposal, candidates
from matcher.metrics import lea
from newsloom import ConflictError, Newsloom
from storage.database import Database
from storage.export import key_of
from streams.corrections.review import load_graph, parse_id

_MEASURED, _FITTED_ON = ("hant-dense", "fr-dense"), ("hant-dense", "fr-dense", "ru-dense")
_ITEMS, _PAGE = 150, 20


class Gold:
    """An editor who knows the labels, and no more."""

    def __init__(self, db: Path, name: str, split: str) -> None:
        with closing(Database(db)) as database, database.reading() as connection:
            labelled = [each for each in load(name, split).articles if each.is_labelled]
            self._labelled = {key_of(connection, each.article.id, ""): each for each in labelled}

    def look(self, loom: Newsloom) -> None:
        """Notes where the labelled articles are now."""
        rows = {row["id"]: row for row in loom.export()}
        self._members: dict[tuple[Level, int], list[int]] = defaultdict(list)
        self._places = {key: rows[each.article.id] for key, each in self._labelled.items()}
        for key, row in self._places.items():
            for level in LEVELS:
                self._members[level, row[f"{level}_id"]].append(key)

    def scores(self) -> list[float]:
        gold = {level: [each.label(level) for each in self._labelled.values()] for level in LEVELS}
        return [100 * lea(gold[level], [row[f"{level}_id"] for row in self._places.values()]).f1 for level in LEVELS]

    def accepts(self, proposal: Proposal) -> bool | None:
        """Two sides are one if half or more of the pairs across them share a label. None if a side has no label."""
        level, ids, leaving = proposal
        sides: tuple[Counter[str | None], Counter[str | None]] = Counter(), Counter()
        for at, cluster in enumerate(ids):
            for key in self._members[level, cluster]:
                part = key if level == "event" else self._places[key]["event_id"]
                sides[at or part in leaving][self._labelled[key].label(level)] += 1
        if not all(sides):
            return None
        agreeing = sum(count * sides[1][label] for label, count in sides[0].items())
        return (2 * agreeing >= sides[0].total() * sides[1].total()) == (proposal.kind == "merge")


def ingested(folder: Path, name: str, split: str) -> Path:
    if not (db := folder / f"{name}-{split}.db").exists():
        with Newsloom(db) as loom:
            loom.ingest(path_of(name, split))
    return db


def measure(db: Path, name: str, split: str) -> Iterator[list[object]]:
    """A row once 150 items were shown, and one once 150 were answered. The database is corrected."""
    gold, counts = Gold(db, name, split), Counter[str]()
    skipped: list[str] = []
    with Newsloom(db) as loom:
        gold.look(loom)
        before = gold.scores()

        def row(when: str) -> list[object]:
            gold.look(loom)
            after = gold.scores()
            levels = [f"{a:.1f} → {b:.1f}" for a, b in zip(before, after, strict=True)]
            tally = [counts[each] for each in ("accepted", "kept", "skipped")]
            return [name, when, *tally, *levels, f"{(sum(after) - sum(before)) / 2:+.2f}"]

        while page := loom.review(limit=_PAGE, skip=skipped).items:
            gold.look(loom)
            for doubt in page:
                if (accept := gold.accepts(parse_id(doubt.id)[0])) is None:
                    skipped.append(doubt.id)
                else:
                    try:
                        loom.settle(doubt.id, accept=accept)
                    except ConflictError:  # an earlier answer on this page has overtaken it
                        break
                    if accept:
                        gold.look(loom)
                counts["skipped" if accept is None else "accepted" if accept else "kept"] += 1
                if counts.total() == _ITEMS:
                    yield row(f"{_ITEMS} shown")
                if counts["accepted"] + counts["kept"] == _ITEMS:
                    yield row(f"{_ITEMS} answered")
                    return
        yield row("the queue ran out")


def fit(databases: Iterable[tuple[str, Path]]) -> dict[tuple[Level, str], list[float]]:
    """The weights for the chance of a yes."""
    examples: dict[tuple[Level, str], list[tuple[Array, bool]]] = defaultdict(list)
    for name, db in databases:
        gold = Gold(db, name, "train")
        with Newsloom(db) as loom, closing(Database(db)) as database, database.reading() as connection:
            gold.look(loom)
            graph = load_graph(connection)
        for level in LEVELS:
            for kind, (proposals, evidence) in candidates(graph, level).items():
                answered = zip(evidence.features(), map(gold.accepts, proposals), strict=True)
                examples[level, kind] += [(row[:-1], accept) for row, accept in answered if accept is not None]
    models = {
        key: LogisticRegression(C=0.5, max_iter=500).fit(*zip(*own, strict=True)) for key, own in examples.items()
    }
    return {key: np.r_[model.coef_[0], model.intercept_].round(2).tolist() for key, model in models.items()}


@click.command(help=__doc__)
@click.argument("corpora", nargs=-1, type=click.Choice(DENSE))
@click.option("--split", type=click.Choice(["train", "test"]), default="test", show_default=True)
@click.option("--fit", "fitting", is_flag=True, help="Print the ranking's weights, fitted on the train splits.")
@click.option("--keep", type=click.Path(exists=True, path_type=Path), help="A folder for the ingested databases.")
def main(corpora: tuple[str, ...], split: str, fitting: bool, keep: Path | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = keep or Path(scratch)
        if fitting:
            print(fit((name, ingested(folder, name, "train")) for name in corpora or _FITTED_ON))
            return
        copies = {name: Path(scratch) / f"{name}.db" for name in corpora or _MEASURED}
        for name, copy in copies.items():
            shutil.copy(ingested(folder, name, split), copy)
        headings = ["corpus", "after", "accepted", "kept", "skipped", "event LEA", "story LEA", "mean gain"]
        print_table(headings, (row for name, copy in copies.items() for row in measure(copy, name, split)))


if __name__ == "__main__":
    main()
