"""Are each language's 50 most mentioned entities real, of the right kind, and joined with the other language's name?

DB holds the test splits of en-dense and zh-dense: `python -m benchmarks.links --db DB` makes it. entity_labels.csv is
model-labelled. It has a name, its kind (or none), and its usual name in the other language.
"""

import csv
import re
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import permutations
from pathlib import Path

import click
from sqlalchemy import func, select

from benchmarks.corpora import BILINGUAL, load, print_table
from matcher.entities.mentions import key_of
from newsloom import Entity, Newsloom, NotFoundError
from storage.database import Database
from storage.entities import entities_by_id
from storage.schema import articles, mentions, spellings

TOP = 50
LABELS = Path(__file__).with_name("entity_labels.csv")


def most_mentioned(db: str, language: str) -> list[tuple[str, Entity]]:
    """Of those that `entities` lists, each under its commonest spelling in that language's script."""
    count = func.count(mentions.c.article.distinct())
    named = mentions.join(spellings, spellings.c.id == mentions.c.spelling)
    query = select(spellings.c.entity).select_from(named.join(articles, articles.c.key == mentions.c.article))
    query = query.where(articles.c.language == language).group_by(spellings.c.entity)
    with closing(Database(db)) as database, database.reading() as connection:
        ids = connection.scalars(query.order_by(count.desc(), spellings.c.entity).limit(4 * TOP)).all()
        found = entities_by_id(connection, ids)
    listed = [found[each] for each in ids if found[each].kind][:TOP]
    return [(next((s.text for s in each.spellings if s.language == language), each.name), each) for each in listed]


def _are_one(loom: Newsloom, entity: Entity, other: str) -> bool:
    """The other name must have been found in articles, not merely be in the gazetteer."""
    with suppress(NotFoundError):
        return loom.entity(other).entity == entity and any(
            key_of(s.text) == key_of(other) and s.article_count for s in entity.spellings
        )
    return False


def rows(db: str) -> Iterator[list[object]]:
    with LABELS.open(encoding="utf-8") as file:
        labels = {key_of(name): (kind, other) for name, kind, other in csv.reader(file)}
    texts = {name[:2]: "\n".join(f"{a.title}\n{a.text}" for a, *_ in load(name, "test").articles) for name in BILINGUAL}
    for language, other_language in permutations(sorted(texts)):
        top = most_mentioned(db, language)
        if unlabelled := [f"{name} ({entity.kind})" for name, entity in top if key_of(name) not in labels]:
            raise click.ClickException(f"add these to {LABELS.name}: {', '.join(unlabelled)}")
        wrong = [name for name, entity in top if labels[key_of(name)][0] != entity.kind]
        both = [
            (name, entity, other)
            for name, entity in top
            if (other := labels[key_of(name)][1])
            and re.search(rf"(?<![A-Za-z]){re.escape(other)}(?![a-z])", texts[other_language])
        ]
        with Newsloom(db) as loom:
            apart = [name for name, entity, other in both if not _are_one(loom, entity, other)]
        joined = f"{len(both) - len(apart)} of {len(both)}"
        yield [language, f"{len(top) - len(wrong)} of {len(top)}", ", ".join(wrong), joined, ", ".join(apart)]


@click.command(help=__doc__)
@click.argument("db")
def main(db: str) -> None:
    print_table(["language", "real, of the right kind", "wrong", "one entity in both languages", "apart"], rows(db))


if __name__ == "__main__":
    main()
