"""Watches, and their alerts. It only adds."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

KEY = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def _keys(*names: str) -> list[sa.Column[int]]:
    return [sa.Column(name, KEY, primary_key=True, autoincrement=False) for name in names]


def upgrade() -> None:
    op.add_column("changes", sa.Column("arrived", sa.Boolean()))
    op.create_table(
        "watches",
        *_keys("id"),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("name", "query", "grain", "watches")),
        sa.Column("every", sa.Text()),
        sa.Column("hour", sa.Integer(), nullable=False),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("timezone", "language", "secret")),
        *(sa.Column(name, sa.BigInteger(), nullable=False) for name in ("created_at", "after_seq", "after_key")),
    )
    op.create_index("watches_name", "watches", ["name"], unique=True)
    op.create_table(
        "receivers",
        *_keys("id"),
        sa.Column("watch", sa.BigInteger(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("guarded", sa.Boolean(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False, server_default="0"),
        sa.Column("retry_at", sa.BigInteger(), nullable=False, server_default="0"),
        sa.Column("last_error", sa.Text()),
        sa.Column("last_sent_at", sa.BigInteger()),
    )
    op.create_index("receivers_watch", "receivers", ["watch"])
    op.create_table(
        "alerts",
        *_keys("watch", "seq"),
        sa.Column("found_at", sa.BigInteger(), nullable=False),
        sa.Column("new_story", sa.Boolean(), nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("alerts_seq", "alerts", ["seq", "watch"])
    op.create_table(
        "alert_articles",
        *_keys("article", "watch"),
        sa.Column("seq", sa.BigInteger(), nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("alert_articles_alert", "alert_articles", ["seq", "watch"])
    op.create_table(
        "outbox",
        *_keys("receiver", "item"),
        sa.Column("due_at", sa.BigInteger(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sqlite_with_rowid=False,
    )
    op.execute("INSERT INTO counters (name, value) VALUES ('consumed:alerts', 0)")
