"""The feeds that `run` polls. It only adds."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

KEY = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "feeds",
        sa.Column("id", KEY, primary_key=True, autoincrement=False),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("name", "url", "address", "title", "state")),
        *(sa.Column(name, sa.Boolean(), nullable=False) for name in ("trusted", "full_text")),
        *(sa.Column(name, sa.BigInteger(), nullable=False) for name in ("added_at", "articles")),
        *(sa.Column(name, sa.BigInteger()) for name in ("last_success_at", "last_error_at")),
        sa.Column("last_error", sa.Text()),
    )
    op.create_table(
        "feed_items",
        sa.Column("feed", KEY, primary_key=True, autoincrement=False),
        sa.Column("digest", sa.Text(), primary_key=True),
        sa.Column("published_at", sa.BigInteger(), nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("feed_items_time", "feed_items", ["published_at", "feed"])
    op.execute("INSERT INTO counters (name, value) VALUES ('feeds', 0)")
