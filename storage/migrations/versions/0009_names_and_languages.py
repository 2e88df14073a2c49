"""Links between any two languages, the code's names, failures' keys, and what the first release left unrecorded."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

_RENAMED = {
    "pair_scores": {"links": "edges"},
    "story_links": {"chinese": "story", "english": "other"},
    "name_pairs": {"chinese": "spelling", "english": "other", "chinese_story": "story", "english_story": "other_story"},
}


def upgrade() -> None:
    op.drop_index("story_links_english")
    for table, columns in _RENAMED.items():
        for old, new in columns.items():
            op.alter_column(table, old, new_column_name=new)
    op.execute("UPDATE story_links SET story = other, other = story WHERE story > other")
    op.create_index("story_links_other", "story_links", ["other"])

    op.rename_table("lanes", "language_locks")
    if op.get_bind().dialect.name == "postgresql":
        op.execute("ALTER INDEX lanes_pkey RENAME TO language_locks_pkey")

    for table in ("feeds", "receivers"):
        op.add_column(table, sa.Column("last_error_keyed", sa.Text()))

    # Release 0.1.0 wrote "corrected" over the model's decision, which follows from the probabilities that it kept.
    op.execute(
        "UPDATE articles SET decision = CASE WHEN event_probability > 0.5 THEN 'joined_event' "
        "WHEN story_probability > 0.5 THEN 'joined_story' ELSE 'new_story' END WHERE decision = 'corrected'"
    )
    # It did not record its stemmer either. No stemmer has the number 0, so the search index is made again.
    op.execute("INSERT INTO counters (name, value) VALUES ('stemmer', 0) ON CONFLICT DO NOTHING")
