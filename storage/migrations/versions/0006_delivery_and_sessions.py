"""What a receiver has already accepted, receivers that are gone, and sessions that were signed out."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("outbox", sa.Column("accepted", sa.Text()))
    op.add_column("receivers", sa.Column("gone_at", sa.BigInteger()))
    op.add_column("receivers", sa.Column("dropped", sa.BigInteger(), nullable=False, server_default="0"))
    op.create_table(
        "ended_sessions",
        sa.Column("digest", sa.Text(), primary_key=True),
        sa.Column("expires_at", sa.BigInteger(), nullable=False),
    )
