"""Watches that are edited and paused, and alerts that keep their headline, update another, or came late."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.add_column("watches", sa.Column("revision", sa.BigInteger(), nullable=False, server_default="0"))
    op.add_column("watches", sa.Column("paused_at", sa.BigInteger()))
    op.add_column("alerts", sa.Column("kind", sa.Text(), nullable=False, server_default="news"))
    op.add_column("alerts", sa.Column("updates", sa.BigInteger()))
    op.add_column("alerts", sa.Column("article", sa.BigInteger()))
    op.add_column("alerts", sa.Column("headline", sa.Text()))
    op.execute(
        "UPDATE alerts SET article = (SELECT MIN(held.article) FROM alert_articles held"
        " JOIN articles ON articles.key = held.article WHERE held.seq = alerts.seq AND held.watch = alerts.watch)"
    )
    op.execute("UPDATE alerts SET headline = (SELECT headline FROM articles WHERE articles.key = alerts.article)")
