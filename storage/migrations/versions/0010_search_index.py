"""A search index with positions, a column for titles, and each language's own stems."""

from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    if op.get_bind().dialect.name == "postgresql":
        # The table stays, and with it the rights that were granted on it.
        op.execute("TRUNCATE full_text")
        op.execute("ALTER TABLE full_text ADD title text NOT NULL, ADD body text NOT NULL")
        # A phrase is decided by these, so it is the tsvector that leaves a row which is too long.
        op.execute("ALTER TABLE full_text ALTER title SET STORAGE MAIN, ALTER body SET STORAGE MAIN")
    else:
        op.execute("DROP TABLE full_text")
        # It keeps each column's length, which BM25 needs.
        op.execute(
            "CREATE VIRTUAL TABLE full_text USING fts5 "
            "(title, body, content='', tokenize=\"ascii tokenchars '|^~@+#$.'\")"
        )
    # No stemmer has the number 0, so the index is filled again, with progress, before this transaction ends.
    op.execute("UPDATE counters SET value = 0 WHERE name = 'stemmer'")
