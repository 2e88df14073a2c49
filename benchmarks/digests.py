"""How well digests are recognised, among the labelled articles of the dense corpora."""

from collections.abc import Iterator

import click

from benchmarks.corpora import load, print_table
from matcher.text.digests import reads_as_digest


def rows(splits: tuple[str, ...]) -> Iterator[list[object]]:
    for name in ("en-dense", "zh-dense"):
        for split in splits:
            verdicts = [
                (bool(article.record.get("digest")), reads_as_digest(article.title, article.text, article.language))
                for article in (item.article for item in load(name, split).articles)
                if article.record.get("digest") or article.record.get("story")
            ]
            gold, found = map(sum, zip(*verdicts, strict=True))
            right = verdicts.count((True, True))
            precision, recall = (100 * right / total if total else None for total in (found, gold))
            yield [name, split, len(verdicts), gold, found, precision, recall]


@click.command(help=__doc__)
@click.option("--split", "splits", type=click.Choice(["train", "test"]), multiple=True, default=["train", "test"])
def main(splits: tuple[str, ...]) -> None:
    print_table(["corpus", "split", "labelled", "digests", "found", "precision", "recall"], rows(splits))


if __name__ == "__main__":
    main()
