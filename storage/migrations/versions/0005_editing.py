"""Editors' names, corrections that refine others, runners-up, and the stricter rule for a story's section."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("articles", sa.Column("runner_up", sa.BigInteger()))
    op.add_column("articles", sa.Column("runner_up_probability", sa.Float()))
    op.add_column("corrections", sa.Column("editor", sa.Text()))
    op.add_column("corrections", sa.Column("superseded_by", sa.BigInteger()))
    op.add_column("pins", sa.Column("released_by", sa.BigInteger()))
    op.execute(
        "UPDATE stories SET section = NULL WHERE section IS NOT NULL AND articles > 1 AND articles >= 2 * "
        "(SELECT count(*) FROM articles WHERE story_id = stories.id AND listed_section = stories.section)"
    )
    # Science was listed as technology.
    op.execute("UPDATE articles SET listed_section = 'science' WHERE section IN ('science', 'Science', '科学')")
    op.execute(
        "UPDATE stories SET section = 'science' WHERE section = 'technology' AND articles < 2 * "
        "(SELECT count(*) FROM articles WHERE story_id = stories.id AND listed_section = 'science')"
    )
