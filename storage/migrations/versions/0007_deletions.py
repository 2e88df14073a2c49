"""The feed that an article came by, the traits of deleted articles, and which articles are wholly pruned."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("contents", sa.Column("feed", sa.Text()))
    op.add_column("articles", sa.Column("stripped", sa.Boolean(), nullable=False, server_default=sa.false()))
    for name in ("page", "wording", "traits"):
        op.add_column("tombstones", sa.Column(name, sa.Text()))
    for name in ("page", "wording"):
        op.create_index(f"tombstones_{name}", "tombstones", [name])
