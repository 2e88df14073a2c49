"""The tables. Times are Unix seconds. A change here needs a migration; a test compares the two."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Float,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Sequence,
    Table,
    Text,
    false,
    text,
)

from matcher.article import Level

REVISIONS = tuple(f"{number:04}" for number in range(1, 16))  # every schema version, oldest first
QUICK_REVISIONS = set(REVISIONS[1:])  # they take little time, so whoever opens an older database applies them
LINK_CHANGES = ("story.linked", "story.unlinked")  # the entries of the change log that change no cluster
VERSION_TABLE = "newsloom_version"
FULL_TEXT = "full_text"  # differs between the databases, so only the migration declares it
UNDATED = -(2**62)

metadata = MetaData()
# In SQLite only INTEGER makes the primary key the row id.
Key = BigInteger().with_variant(Integer(), "sqlite")


def _key(name: str) -> Column[Any]:
    return Column(name, Key, primary_key=True, autoincrement=False)


def _index_where_given(column: str, name: str) -> Index:
    given = text(f"{column} IS NOT NULL")
    return Index(name, column, sqlite_where=given, postgresql_where=given)


# Article keys and cluster ids all come from one series, so that none is ever given out twice.
ids = Sequence("ids", metadata=metadata)

counters = Table(
    "counters",
    metadata,
    # "changes", "corrections", "runs", "feeds", "stemmer", "published:TOPIC", "consumed:CONSUMER", and SQLite's "ids"
    Column("name", Text, primary_key=True),
    Column("value", BigInteger, nullable=False),
)

# The outlet's name for each title that its feeds have had; see outlets.py.
outlet_names = Table(
    "outlet_names",
    metadata,
    Column("domain", Text, primary_key=True),
    Column("title", Text, primary_key=True),
    Column("name", Text, nullable=False),
)

# A row per language, which its writers lock.
language_locks = Table(
    "language_locks",
    metadata,
    Column("language", Text, primary_key=True),
    Column("arrivals", BigInteger, nullable=False),
    Column("snapshot", BigInteger, nullable=False),  # the arrivals at the current IDF snapshot, which name it
)

snapshots = Table(
    "snapshots",
    metadata,
    Column("language", Text, primary_key=True),
    Column("version", BigInteger, nullable=False),
    Column("counts", LargeBinary, nullable=False),
)

# Kept narrow, because merges rewrite these rows.
articles = Table(
    "articles",
    metadata,
    _key("key"),
    Column("namespace", Text, nullable=False),
    Column("id", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("arrival", BigInteger, nullable=False),  # of its current version
    Column("ingested_at", BigInteger, nullable=False),
    Column("published_at", BigInteger),
    Column("headline", Text, nullable=False),  # the title, or else the first sentence
    Column("source", Text),  # the name of its outlet; the record keeps its own
    Column("outlet", BigInteger),  # see outlets.py
    Column("url", Text),
    Column("section", Text),  # the publisher's, as given
    Column("listed_section", Text),  # that or a model's, under its name on the list
    Column("section_by", Text),  # publisher, arrival or nightly
    Column("event_id", BigInteger),
    Column("story_id", BigInteger),
    Column("duplicate_of", BigInteger),
    Column("decision", Text),
    Column("event_probability", Float),
    Column("story_probability", Float),
    Column("runner_up", BigInteger),  # an article of the best cluster that it did not join
    Column("runner_up_probability", Float),
    Column("model", Text),  # that made its profile
    Column("snapshot", BigInteger),
    Column("pruned", Boolean, nullable=False, server_default=false()),
    # Pruned of its body in every field. Before this column, pruning emptied only the text.
    Column("stripped", Boolean, nullable=False, server_default=false()),
    Column("date_only", Boolean, nullable=False, server_default=false()),  # published_at is its day's midnight, UTC
    Column("revised_at", BigInteger),  # the date of the latest update that changed its title or text
    Column("image", Text),
    _index_where_given("revised_at", "articles_revised"),
    Index("articles_identity", "id", "namespace", unique=True),
    Index("articles_time", "published_at"),
    Index("articles_ingested", "ingested_at"),
    Index("articles_outlet", "outlet", "story_id"),
    Index("articles_arrival", "arrival"),
    Index("articles_event", "event_id"),
    Index("articles_story", "story_id", "published_at"),
)

contents = Table(
    "contents",
    metadata,
    _key("key"),
    Column("title", Text, nullable=False),
    Column("fields", Text, nullable=False),  # the record as JSON, less a title or text that is stored as read
    Column("profile", LargeBinary),
    Column("text", Text, nullable=False),
    Column("mentions", Text),  # packed; if there are none, the consumer finds them in the text
    Column("feed", Text),  # JSON: the site and host of the feed that brought this version
    info={"wide": True},  # see backends/sql.py
)

# The versions of an article that were seen, so that a replay reverts nothing.
versions = Table(
    "versions",
    metadata,
    _key("key"),
    Column("fingerprint", Text, primary_key=True),
    sqlite_with_rowid=False,
)

# An article's scores against others, packed: a row per pair would be ten times the articles.
pair_scores = Table(
    "pair_scores",
    metadata,
    _key("key"),
    Column("model", Text, nullable=False),
    # A score is stale once either article has a later arrival. The nightly job also marks its window here.
    Column("arrival", BigInteger, nullable=False),
    Column("edges", LargeBinary, nullable=False),
)


def _cluster_columns() -> list[Column[Any]]:
    return [
        _key("id"),
        Column("language", Text, nullable=False),
        Column("merged_into", BigInteger),  # always a live cluster: there are no chains
        Column("central", BigInteger, nullable=False),
        Column("latest", BigInteger, nullable=False),
        Column("last_arrival", BigInteger, nullable=False),
        Column("first_at", BigInteger),
        Column("last_at", BigInteger),
        Column("originals", Integer, nullable=False),
        Column("articles", Integer, nullable=False),  # 0 once merged away or emptied
    ]


events = Table(
    "events",
    metadata,
    *_cluster_columns(),
    Column("story_id", BigInteger, nullable=False),
    Column("centroid", LargeBinary),
    Index("events_story", "story_id"),
    Index("events_heir", "merged_into"),
)

stories = Table(
    "stories",
    metadata,
    *_cluster_columns(),
    Column("events", Integer, nullable=False),
    Column("recency", BigInteger, nullable=False),  # last_at, or UNDATED: an order that an index can give
    Column("section", Text),  # of more than half of its articles
    Column("centroid", LargeBinary),
    Index("stories_time", "recency", "id"),
    Index("stories_size", "articles", "id"),
    Index("stories_arrival", "last_arrival"),
    Index("stories_heir", "merged_into"),
)

CLUSTERS: dict[Level, Table] = {"event": events, "story": stories}
MEMBERSHIP: dict[Level, Column[Any]] = {"event": articles.c.event_id, "story": articles.c.story_id}

changes = Table(
    "changes",
    metadata,
    _key("seq"),  # 1, 2, 3, ... in order of commit, with no gap
    Column("kind", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("article", BigInteger),
    Column("duplicate_of", BigInteger),
    Column("event_id", BigInteger),
    Column("story_id", BigInteger),
    Column("heir_id", BigInteger),
    Column("linked_id", BigInteger),
    Column("arrived", Boolean),  # ingestion placed it, and not a move
)

refusals = Table(
    "refusals",
    metadata,
    Column("digest", Text, primary_key=True),  # of origin and content, so that a replay adds nothing
    Column("refused_at", BigInteger, nullable=False),
    Column("origin", Text, nullable=False),
    Column("reason", Text, nullable=False),
    Column("content", LargeBinary, nullable=False),
)

# What is left of a deleted article, beside the hashes of its versions.
tombstones = Table(
    "tombstones",
    metadata,
    _key("key"),
    Column("namespace", Text, nullable=False),
    Column("id", Text, nullable=False),
    Column("deleted_at", BigInteger, nullable=False),
    # Hashes, by which its updates are known; see streams/ingest/traits.py. Older tombstones have none.
    *(Column(name, Text) for name in ("page", "wording", "traits")),
    Index("tombstones_identity", "namespace", "id", unique=True),
    Index("tombstones_page", "page"),
    Index("tombstones_wording", "wording"),
)

corrections = Table(
    "corrections",
    metadata,
    _key("id"),
    Column("kind", Text, nullable=False),
    Column("level", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("made_at", BigInteger, nullable=False),
    Column("undone_at", BigInteger),
    Column("cluster", BigInteger, nullable=False),  # that it merged into, started, moved to or renamed
    Column("title", Text),
    Column("note", Text),
    Column("subjects", Text, nullable=False),  # JSON: what the editor named
    Column("retired", Text, nullable=False),  # JSON: the ids that undoing restores
    Column("editor", Text),
    Column("superseded_by", BigInteger),  # the correction that merged its cluster away
    Column("undone_by", Text),
    Column("centrals", Text, nullable=False, server_default="{}"),  # JSON: the central articles that it displaced
    Column("seq", BigInteger, nullable=False, server_default="0"),  # the change log's last entry before it
    Column("revision", BigInteger, nullable=False, server_default="0"),  # the highest was made or undone last
    Index("corrections_kind", "kind", "level"),
)

# The articles that each correction in force binds. Clusters come and go, so it is held by articles.
pins = Table(
    "pins",
    metadata,
    _key("correction"),
    _key("article"),
    Column("role", Text, nullable=False),  # a field of CorrectionConstraint
    Column("was_event", BigInteger),
    Column("was_story", BigInteger),
    Column("was_original", BigInteger),
    Column("released_by", BigInteger),  # the later correction that moved the article again
    Index("pins_article", "article"),
    sqlite_with_rowid=False,
)

_RUN_COUNTS = (
    "articles",
    "moved",
    "deferred",
    *(f"{lv}_{kind}" for lv in CLUSTERS for kind in ("merges", "splits", "moves")),
)
runs = Table(
    "runs",
    metadata,
    _key("id"),
    Column("state", Text, nullable=False),
    Column("started_at", BigInteger, nullable=False),
    Column("finished_at", BigInteger),
    Column("since", BigInteger),
    Column("until", BigInteger),
    Column("model", Text, nullable=False),
    *(Column(name, BigInteger, nullable=False, server_default="0") for name in _RUN_COUNTS),
)


feeds = Table(
    "feeds",
    metadata,
    _key("id"),
    Column("name", Text, nullable=False),  # its first URL, without a password; its articles' ids can depend on it
    Column("url", Text, nullable=False),  # where it is now, without a password
    Column("address", Text, nullable=False),  # the same, with the password
    Column("trusted", Boolean, nullable=False),  # the operator named this host, so it may be private
    Column("full_text", Boolean, nullable=False),
    Column("title", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("added_at", BigInteger, nullable=False),
    Column("last_success_at", BigInteger),
    Column("last_error_at", BigInteger),
    Column("last_error", Text),
    Column("last_error_keyed", Text),  # its key and arguments, as JSON
    Column("articles", BigInteger, nullable=False),
)

# What each feed has brought, so that nothing is counted twice.
feed_items = Table(
    "feed_items",
    metadata,
    _key("feed"),
    Column("digest", Text, primary_key=True),
    Column("published_at", BigInteger, nullable=False),  # or else when it was first seen
    Index("feed_items_time", "published_at", "feed"),
    sqlite_with_rowid=False,
)


# The columns are those of matcher.entities.resolution.Spelling.
spellings = Table(
    "spellings",
    metadata,
    _key("id"),
    Column("entity", BigInteger, nullable=False),
    Column("text", Text, nullable=False),
    *(Column(name, Integer, nullable=False) for name in ("articles", "person", "organisation", "place")),
    *(Column(name, BigInteger) for name in ("translation", "full_name", "variant_of", "surname", "sound")),
    *(Column(name, Text, nullable=False, server_default="") for name in ("languages", "written")),
    Index("spellings_entity", "entity"),
    *(_index_where_given(column, f"spellings_{column}") for column in ("surname", "sound")),
)

# The spellings that are looked for in every text of a language, or of all languages if an editor gave them.
known_names = Table(
    "known_names",
    metadata,
    Column("spelling", BigInteger, primary_key=True, autoincrement=False),
    Column("language", Text, primary_key=True),  # empty for an editor's
    Column("kind", Integer, nullable=False),
)

# By article and by spelling, so that neither a merge of stories nor one of entities rewrites them.
mentions = Table(
    "mentions",
    metadata,
    _key("article"),
    _key("spelling"),
    Column("vote", Integer, nullable=False),
    Column("weight", Integer, nullable=False),
    Index("mentions_spelling", "spelling", "article"),
    sqlite_with_rowid=False,
)

# The pairs of spellings that each correction in force joins or parts.
aliases = Table(
    "aliases",
    metadata,
    *map(_key, ("correction", "spelling", "other")),
    Column("joined", Boolean, nullable=False),
    Index("aliases_spelling", "spelling"),
    Index("aliases_other", "other"),
)

# Two spellings that were main names of two linked stories. The first may be a translation of the other.
name_pairs = Table("name_pairs", metadata, *map(_key, ("spelling", "other", "story", "other_story")))

# Two stories in different languages, the smaller id first.
story_links = Table(
    "story_links",
    metadata,
    _key("story"),
    _key("other"),
    Column("score", Float, nullable=False),
    Column("reasons", Text, nullable=False),  # JSON
    Column("correction", BigInteger),  # if an editor made it
    Index("story_links_other", "other"),
)

# One row, once an encoder has been chosen or declined. Every process that links stories follows it.
encoders = Table(
    "encoders",
    metadata,
    Column("id", Text, primary_key=True),  # a hash of its weights; empty if it was turned off
    Column("name", Text, nullable=False),  # on a hub, or the whole path of its folder
)

# Only the articles that stand for their stories have one.
article_vectors = Table(
    "article_vectors",
    metadata,
    _key("key"),
    Column("encoder", Text, nullable=False),
    Column("arrival", BigInteger, nullable=False),  # of the version that was encoded
    Column("vector", LargeBinary, nullable=False),  # float16
)

# A daily briefing is a row here too, of the grain "briefing".
watches = Table(
    "watches",
    metadata,
    _key("id"),  # random, so that no two databases give an alert the same id
    Column("name", Text, nullable=False),
    Column("query", Text, nullable=False),
    Column("grain", Text, nullable=False),
    Column("watches", Text, nullable=False),  # JSON: the names of those that a briefing covers
    Column("every", Text),  # hour or day, if its alerts are gathered
    Column("hour", Integer, nullable=False),
    Column("timezone", Text, nullable=False),
    Column("language", Text, nullable=False),  # of its messages' own words
    Column("secret", Text, nullable=False),
    Column("created_at", BigInteger, nullable=False),
    Column("after_seq", BigInteger, nullable=False),  # the last change and the last article before it was made
    Column("after_key", BigInteger, nullable=False),
    Column("revision", BigInteger, nullable=False, server_default="0"),  # how often it was changed
    Column("paused_at", BigInteger),
    Index("watches_name", "name", unique=True),
)

receivers = Table(
    "receivers",
    metadata,
    _key("id"),
    Column("watch", BigInteger, nullable=False),
    Column("url", Text, nullable=False),
    Column("guarded", Boolean, nullable=False),  # it was given over HTTP
    Column("failures", Integer, nullable=False, server_default="0"),  # since the last success
    Column("retry_at", BigInteger, nullable=False, server_default="0"),
    Column("last_error", Text),
    Column("last_error_keyed", Text),  # its key and arguments, as JSON
    Column("last_sent_at", BigInteger),
    Column("gone_at", BigInteger),  # when it answered that it wants no more
    Column("dropped", BigInteger, nullable=False, server_default="0"),  # items that were given up unsent
    Index("receivers_watch", "watch"),
)

alerts = Table(
    "alerts",
    metadata,
    _key("watch"),
    _key("seq"),  # of the change that raised it
    Column("found_at", BigInteger, nullable=False),
    Column("new_story", Boolean, nullable=False),
    Column("kind", Text, nullable=False, server_default="news"),
    Column("updates", BigInteger),  # the seq of the alert that it reverses or corrects
    Column("article", BigInteger),  # that raised it, until that is deleted
    Column("headline", Text),  # as it was told, since the article may be rewritten
    Index("alerts_seq", "seq", "watch"),
    sqlite_with_rowid=False,
)

# What a watch has told of. Clusters come and go, so an alert is held by its articles.
alert_articles = Table(
    "alert_articles",
    metadata,
    _key("article"),
    _key("watch"),
    Column("seq", BigInteger, nullable=False),
    Index("alert_articles_alert", "seq", "watch"),
    sqlite_with_rowid=False,
)

# A row stays until its receiver has accepted it.
outbox = Table(
    "outbox",
    metadata,
    _key("receiver"),
    _key("item"),  # an alert's seq, or the ordinal of a briefing's day
    Column("due_at", BigInteger, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("accepted", Text),  # JSON: the recipients or parts that have it already
    sqlite_with_rowid=False,
)

# Sessions that were signed out, until their cookies would have expired anyway.
ended_sessions = Table(
    "ended_sessions",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("expires_at", BigInteger, nullable=False),
)
