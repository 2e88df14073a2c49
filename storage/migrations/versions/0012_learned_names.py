"""The names that are looked for in every text, and each spelling's languages and accents."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    for column in ("languages", "written"):
        op.add_column("spellings", sa.Column(column, sa.Text(), nullable=False, server_default=""))
    op.create_table(
        "known_names",
        sa.Column("spelling", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("language", sa.Text(), primary_key=True),
        sa.Column("kind", sa.Integer(), nullable=False),
    )
