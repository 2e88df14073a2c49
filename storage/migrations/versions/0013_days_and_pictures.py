"""Whether an article's date has a time of day, when it was last revised, and its picture."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.add_column("articles", sa.Column("date_only", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("articles", sa.Column("revised_at", sa.BigInteger()))
    op.add_column("articles", sa.Column("image", sa.Text()))
    revised = sa.text("revised_at IS NOT NULL")
    op.create_index("articles_revised", "articles", ["revised_at"], sqlite_where=revised, postgresql_where=revised)
    # Until now, midnight UTC stood for a date without a time.
    op.execute("UPDATE articles SET date_only = TRUE WHERE published_at % 86400 = 0")
