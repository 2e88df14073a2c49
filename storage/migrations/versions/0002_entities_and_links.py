"""Entities, and links between stories. It only adds, and rewrites no row."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

KEY = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def _keys(*names: str) -> list[sa.Column[int]]:
    return [sa.Column(name, KEY, primary_key=True, autoincrement=False) for name in names]


def upgrade() -> None:
    op.add_column("contents", sa.Column("mentions", sa.Text()))
    op.add_column("changes", sa.Column("linked_id", sa.BigInteger()))
    op.create_table(
        "spellings",
        *_keys("id"),
        sa.Column("entity", sa.BigInteger(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        *(sa.Column(name, sa.Integer(), nullable=False) for name in ("articles", "person", "organisation", "place")),
        *(sa.Column(name, sa.BigInteger()) for name in ("translation", "full_name", "variant_of", "surname", "sound")),
    )
    op.create_index("spellings_entity", "spellings", ["entity"])
    for name in ("surname", "sound"):
        given = sa.text(f"{name} IS NOT NULL")
        op.create_index(f"spellings_{name}", "spellings", [name], sqlite_where=given, postgresql_where=given)
    op.create_table(
        "mentions",
        *_keys("article", "spelling"),
        sa.Column("vote", sa.Integer(), nullable=False),
        sa.Column("weight", sa.Integer(), nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("mentions_spelling", "mentions", ["spelling", "article"])
    op.create_table(
        "aliases", *_keys("correction", "spelling", "other"), sa.Column("joined", sa.Boolean(), nullable=False)
    )
    op.create_index("aliases_spelling", "aliases", ["spelling"])
    op.create_index("aliases_other", "aliases", ["other"])
    op.create_table("name_pairs", *_keys("chinese", "english", "chinese_story", "english_story"))
    op.create_table(
        "story_links",
        *_keys("chinese", "english"),
        sa.Column("score", sa.Float(), nullable=False),
        sa.Column("reasons", sa.Text(), nullable=False),
        sa.Column("correction", sa.BigInteger()),
    )
    op.create_index("story_links_english", "story_links", ["english"])
    op.execute("INSERT INTO counters (name, value) VALUES ('consumed:entities', 0), ('consumed:links', 0)")
