"""Gives columns and tables the names that the code uses."""

from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.alter_column("pair_scores", "links", new_column_name="edges")
