"""Who undid a correction, what undoing it restores, and the order in which corrections were made and undone."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.add_column("corrections", sa.Column("undone_by", sa.Text()))
    op.add_column("corrections", sa.Column("centrals", sa.Text(), nullable=False, server_default="{}"))
    op.add_column("corrections", sa.Column("seq", sa.BigInteger(), nullable=False, server_default="0"))
    op.add_column("corrections", sa.Column("revision", sa.BigInteger(), nullable=False, server_default="0"))
