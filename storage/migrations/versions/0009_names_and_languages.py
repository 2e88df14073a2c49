"""Links between any two languages, the code's names, failures' keys, outlets, and what 0.1.0 left unrecorded."""

import json
import re
from collections import defaultdict

import sqlalchemy as sa
from alembic import op

from storage.outlets import OutletNames, domain_of, outlet_id, outlet_name, own_domain
from storage.redirects import target_of

revision = "0009"
down_revision = "0008"

_RENAMED = {
    "pair_scores": {"links": "edges"},
    "story_links": {"chinese": "story", "english": "other"},
    "name_pairs": {"chinese": "spelling", "english": "other", "chinese_story": "story", "english_story": "other_story"},
}
_OUTLET_NAMES = ("domain", "title", "name")
_SOURCE_IN_QUERY = re.compile(r'((?:source|来源)[:：])(?:["“「]([^"”」]+)["”」]|([^\s()"]+))')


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
    _join_outlets()


def _join_outlets() -> None:
    """The sections and hosts of one outlet counted as an outlet each."""
    columns = (sa.Column(name, sa.Text(), nullable=False, primary_key=name != "name") for name in _OUTLET_NAMES)
    table = op.create_table("outlet_names", *columns)
    connection, names, targets = op.get_bind(), OutletNames(), defaultdict(set)
    query = sa.text(
        "SELECT articles.key, source, url, outlet, feed FROM articles JOIN contents ON contents.key = articles.key "
        "WHERE outlet IS NOT NULL ORDER BY articles.key"
    ).execution_options(yield_per=1000)
    for _, source, url, _, feed in connection.execute(query):
        if url and (page := target_of(url)) != url:
            targets[source].add(domain_of(outlet_name(None, page) or ""))
        elif domain := _titled_domain(source, url, feed):
            names.add(domain, source)
    searches = {source for source, domains in targets.items() if len(domains) > 1}
    op.bulk_insert(table, [dict(zip(_OUTLET_NAMES, (*key, name), strict=True)) for key, name in names.changed.items()])

    changed, renamed = [], {}
    for key, source, url, outlet, feed in connection.execute(query):
        if (page := url and target_of(url)) != url:
            name = None if source in searches else source  # a search feed's title stands over many outlets' pages
        else:
            name = names.name(domain, source) if (domain := _titled_domain(source, url, feed)) else source
        if (joined := outlet_id(outlet_name(name, page) or "")) != outlet or (name, page) != (source, url):
            changed.append({"key": key, "source": name, "url": page, "outlet": joined})
        if name and name != source:
            renamed[source.casefold()] = name
    if changed:
        connection.execute(
            sa.text("UPDATE articles SET source = :source, url = :url, outlet = :outlet WHERE key = :key"), changed
        )

    def by_outlet(found: re.Match[str]) -> str:
        name = renamed.get((found[2] or found[3]).casefold())
        return f'{found[1]}"{name}"' if name and '"' not in name else found[0]

    # A watch on a feed's title would fall silent.
    for watch, old in connection.execute(sa.text("SELECT id, query FROM watches")).all():
        if (new := _SOURCE_IN_QUERY.sub(by_outlet, old)) != old:
            connection.execute(sa.text("UPDATE watches SET query = :new WHERE id = :id"), {"new": new, "id": watch})


def _titled_domain(source: str | None, url: str | None, feed: str | None) -> str | None:
    """Whether a source was its feed's title is not stored, so it is assumed for an item on the feed's own domain."""
    domain = own_domain(source, url, is_feed_title=True)
    if domain and feed and domain == domain_of(json.loads(feed).get("site") or ""):
        return domain
    return own_domain(source, url, is_feed_title=False)
