"""The sentence encoder that a database uses, and its vectors of articles."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    key = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
    op.create_table(
        "encoders", sa.Column("id", sa.Text(), primary_key=True), sa.Column("name", sa.Text(), nullable=False)
    )
    op.create_table(
        "article_vectors",
        sa.Column("key", key, primary_key=True, autoincrement=False),
        sa.Column("encoder", sa.Text(), nullable=False),
        sa.Column("arrival", sa.BigInteger(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
    )
