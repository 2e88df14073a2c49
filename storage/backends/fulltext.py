"""The full-text index. See matcher/text/search_terms.py for what an entry holds.

SQLite has it in FTS5, with positions. In Postgres a GIN index on the distinct terms shortlists, and the entry's
sequence of tokens decides on a phrase. A tsvector's own positions would not do: it keeps only 256 for each term, and
none past 16,383.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Select,
    Text,
    and_,
    cast,
    column,
    false,
    func,
    literal,
    literal_column,
    not_,
    or_,
    select,
    table,
    text,
)
from sqlalchemy.dialects.postgresql import ARRAY, TSQUERY

from matcher.lang import DEFAULT
from matcher.search import query
from matcher.search.query import And, Node, Not, Or, leaves
from matcher.text.search_terms import IDEOGRAPHS, Entry, clauses, entry_of, index_terms, language_tag, terms_within
from storage.backends.sql import among, integers, is_postgres
from storage.schema import FULL_TEXT, articles, contents, language_locks

BLOCK = 8192  # Postgres also indexes each key's block, so that a search can ask for recent articles only
_MOST_BLOCKS_LISTED = 128
_FIRST_REACH = 2  # in blocks
_MANY = 100
# Room for `merge_pending` to do its work elsewhere, and a quicker compression where the server has it.
_FOR_MANY = (
    "SELECT set_config(name, wanted, true) FROM pg_settings "
    "JOIN (VALUES ('gin_pending_list_limit', '32MB'), ('default_toast_compression', 'lz4')) AS own (name, wanted) "
    "USING (name) WHERE enumvals IS NULL OR wanted = ANY(enumvals)"
)
_FOR_SEARCH = "enable_seqscan=off", "jit=off", "work_mem='32MB'", "random_page_cost=1.1", "parallel_tuple_cost=0.01"
_POSTGRES = table(FULL_TEXT, column("key", BigInteger), column("terms"), column("title", Text), column("body", Text))
_SQLITE = table(FULL_TEXT, column("rowid", BigInteger), column(FULL_TEXT))


def add(connection: Connection, terms: Mapping[int, str]) -> None:
    """By key, the `index_terms` of stored articles. Each is stemmed in its stored language, as `remove` will."""
    entries = _entries(connection, terms)
    if not is_postgres(connection):
        _for_each(connection, "(rowid, title, body) VALUES (?, ?, ?)", [(key, *each) for key, each in entries.items()])
        return
    if len(terms) >= _MANY:
        connection.exec_driver_sql(_FOR_MANY)
    into = "(key, title, body, terms) VALUES (%s, %s, %s, array_to_tsvector(string_to_array(%s, ' ')))"
    _for_each(connection, into, [(key, *each, " ".join(each.distinct_terms())) for key, each in entries.items()])


def remove(connection: Connection, keys: Collection[int]) -> None:
    """Call it while the indexed text is still stored: FTS5 must be told again what it indexed."""
    if is_postgres(connection):
        connection.execute(text(f"DELETE FROM {FULL_TEXT} WHERE key = ANY(:keys)"), {"keys": list(keys)})
        return
    stored = select(contents.c.key, contents.c.title, contents.c.text).where(among(connection, contents.c.key, keys))
    entries = _entries(connection, {key: index_terms(title, body) for key, title, body in connection.execute(stored)})
    into = f"({FULL_TEXT}, rowid, title, body) VALUES ('delete', ?, ?, ?)"
    _for_each(connection, into, [(key, *each) for key, each in entries.items()])


def _entries(connection: Connection, terms: Mapping[int, str]) -> dict[int, Entry]:
    """In order of key, since FTS5 starts a new segment whenever the keys go back."""
    stored = select(articles.c.key, articles.c.language).where(among(connection, articles.c.key, terms))
    rows = connection.execute(stored.order_by(articles.c.key)) if terms else ()
    return {key: entry_of(terms[key], language) for key, language in rows}


def clear(connection: Connection) -> None:
    all_of_fts5 = f"INSERT INTO {FULL_TEXT} ({FULL_TEXT}) VALUES ('delete-all')"
    connection.exec_driver_sql(f"DELETE FROM {FULL_TEXT}" if is_postgres(connection) else all_of_fts5)


def merge_seldom(connection: Connection) -> None:
    """FTS5 rewrites its segments four at a time by default, which is a third of the cost of indexing."""
    for option in () if is_postgres(connection) else ("'automerge', 16", "'crisismerge', 32"):
        connection.exec_driver_sql(f"INSERT INTO {FULL_TEXT} ({FULL_TEXT}, rank) VALUES ({option})")


def merge_pending(connection: Connection) -> None:
    """For Postgres. It is most of the cost of storing Chinese, and would otherwise fall to a writer, under its lock."""
    connection.exec_driver_sql(f"SELECT gin_clean_pending_list('{FULL_TEXT}_terms')")


def _for_each(connection: Connection, into: str, rows: list[tuple[int | str, ...]]) -> None:
    if rows:
        connection.exec_driver_sql(f"INSERT INTO {FULL_TEXT} {into}", rows)


def prefer_index(connection: Connection) -> None:
    """Until the transaction ends. Postgres takes unpacking every tsvector for cheap, and a look-up by key for dear."""
    if is_postgres(connection):
        connection.exec_driver_sql("; ".join(f"SET LOCAL {each}" for each in _FOR_SEARCH))


def is_words(node: Node) -> bool:
    """Whether the index alone can answer it."""
    return all(isinstance(leaf, query.Text) and leaf.lookup.phrases for leaf, _ in leaves(node))


def index_of(connection: Connection) -> "Index":
    prefer_index(connection)
    languages = tuple(sorted({DEFAULT, *connection.scalars(select(language_locks.c.language))}))
    return (_Gin if is_postgres(connection) else _Fts5)(connection, languages)


class Index(ABC):
    """Answers the queries that are `is_words`, in the languages that the database has."""

    def __init__(self, connection: Connection, languages: tuple[str, ...]) -> None:
        self._connection, self._languages = connection, languages
        self.to_note: Node | None = None  # words that `among` will be asked about, for the keys that `latest` gives
        self._noted: dict[int, bool] = {}

    @abstractmethod
    def articles(self) -> Select[int]:
        """The keys of all articles, for `holds` to narrow."""

    @abstractmethod
    def holds(self, words: Node, keys: range | None = None) -> ColumnElement[bool]:
        """A condition that may stand under OR and NOT. It need only be right for these keys."""

    @abstractmethod
    def latest(
        self, words: Node, conditions: Sequence[ColumnElement[bool]], limit: int, keys: range | None = None
    ) -> list[int]:
        """The highest keys that match and meet conditions on `articles`, without reading the other matches."""

    @abstractmethod
    def among(self, words: Node, keys: Collection[int]) -> ColumnElement[bool]:
        """As `holds`, for these few keys, and as a condition on `articles` alone."""


class _Fts5(Index):
    def articles(self) -> Select[int]:
        return select(articles.c.key)

    def holds(self, words: Node, keys: range | None = None) -> ColumnElement[bool]:
        return articles.c.key.in_(self._rows(words, keys).correlate(None))

    def latest(
        self, words: Node, conditions: Sequence[ColumnElement[bool]], limit: int, keys: range | None = None
    ) -> list[int]:
        rows = self._rows(words, keys)
        if conditions:  # adding 0 keeps the planner from starting a search of the index for each article
            rows = rows.join(articles, articles.c.key == _SQLITE.c.rowid + 0).where(*conditions)
        return list(self._connection.scalars(rows.order_by(_SQLITE.c.rowid.desc()).limit(limit)).all())

    def among(self, words: Node, keys: Collection[int]) -> ColumnElement[bool]:
        return self.holds(words, range(min(keys, default=0), max(keys, default=0) + 1))

    def _rows(self, words: Node, keys: range | None) -> Select[int]:
        rows = select(_SQLITE.c.rowid).where(_SQLITE.c[FULL_TEXT].bool_op("MATCH")(self._expression(words)))
        return rows if keys is None else rows.where(_SQLITE.c.rowid.between(keys.start, keys.stop - 1))

    def _expression(self, node: Node) -> str:
        match node:
            case query.Text(lookup, in_title):
                scope = "title:" if in_title else ""
                each = (" OR ".join(f'{scope}"{run}"' for run in runs) for runs in clauses(lookup, self._languages))
                return _joined(" AND ", (f"({either})" for either in each))
            case Or(parts):
                return _joined(" OR ", map(self._expression, parts))
        # FTS5's NOT needs something to take away from.
        parts = node.parts if isinstance(node, And) else (node,)
        wanted = [self._expression(part) for part in parts if not isinstance(part, Not)]
        everything = _joined(" OR ", (f'"{language_tag(each)}"' for each in self._languages))
        found = _joined(" AND ", wanted) if wanted else everything
        excluded = [self._expression(part.part) for part in parts if isinstance(part, Not)]
        return f"({found} NOT {_joined(' OR ', excluded)})" if excluded else found


class _Gin(Index):
    def articles(self) -> Select[int]:
        return select(articles.c.key).join(_POSTGRES, _POSTGRES.c.key == articles.c.key)

    def holds(self, words: Node, keys: range | None = None) -> ColumnElement[bool]:
        """For a few keys it is quicker to read their entries than the index."""
        if keys is not None:
            return self._in_sequence(words)
        parts = words.parts if isinstance(words, And) else (words,)
        doubtful = [self._in_sequence(part) for part in parts if not self._terms_tell(part)]
        shortlist = self._tsquery(words)
        return and_(*([_POSTGRES.c.terms.bool_op("@@")(cast(shortlist, TSQUERY))] if shortlist else []), *doubtful)

    def latest(
        self, words: Node, conditions: Sequence[ColumnElement[bool]], limit: int, keys: range | None = None
    ) -> list[int]:
        """A GIN index gives matches in no order, so a common word would fetch them all. It looks back in steps."""
        keys = range(last_key(self._connection) + 1) if keys is None else keys
        found: list[int] = []
        first, end = keys.start // BLOCK, (keys.stop - 1) // BLOCK + 1
        rows = (self.articles() if conditions else select(_POSTGRES.c.key)).where(self.holds(words), *conditions)
        rows = rows.add_columns((self._in_sequence(self.to_note) if self.to_note else false()).label("noted"))
        reach = _FIRST_REACH
        while end > first and len(found) < limit:
            blocks = range(max(end - reach, first), end)
            step = rows.where(_in_blocks(blocks)).cte().prefix_with("MATERIALIZED")
            best = select(step).order_by(step.c.key.desc()).limit(limit - len(found)).subquery()
            own, noted = self._connection.execute(select(*map(func.json_agg, best.c))).one()
            found += sorted(own or (), reverse=True)
            if own and self.to_note:
                self._noted.update(zip(own, noted, strict=True))
            end, searched = blocks.start, keys.stop - blocks.start * BLOCK
            # As many keys further as it should take at the rate so far, but not in ever smaller steps, and not so far
            # that a rate which is wrong has many times the matches read.
            needed = searched * (limit - len(found)) // (len(found) + 1)
            reach = 1 + min(max(needed, searched // 8), 16 * searched) // BLOCK
        return found

    def among(self, words: Node, keys: Collection[int]) -> ColumnElement[bool]:
        """Reading the entries a second time would double the cost of a search."""
        noted = self._noted if words == self.to_note else {}
        holding = [key for key in keys if noted.get(key)]
        if unread := [key for key in keys if key not in noted]:
            rows = select(_POSTGRES.c.key).where(among(self._connection, _POSTGRES.c.key, unread))
            holding += self._connection.scalars(rows.where(self._in_sequence(words)))
        return articles.c.key.in_(select(func.unnest(integers(holding))))  # unlike ANY, this is always hashed

    def _terms_tell(self, node: Node) -> bool:
        """Whether it asks for nothing longer than a word or a pair of ideographs, and anywhere in the article."""
        texts = [leaf for leaf, _ in leaves(node) if isinstance(leaf, query.Text)]
        runs = (run for leaf in texts for each in clauses(leaf.lookup, self._languages) for run in each)
        short = (" " not in run or (len(run) == 3 and IDEOGRAPHS.fullmatch(run[::2])) for run in runs)
        return not any(leaf.in_title for leaf in texts) and all(short)

    def _tsquery(self, node: Node) -> str | None:
        """What all matches satisfy, if anything. The index answers NOT only within one tsquery."""
        match node:
            case query.Text(lookup):
                return _joined(
                    " & ", (_joined(" | ", map(_run_query, each)) for each in clauses(lookup, self._languages))
                )
            case And(parts) | Or(parts):
                known = list(filter(None, map(self._tsquery, parts)))
                if isinstance(node, And):
                    return _joined(" & ", known) if known else None
                return _joined(" | ", known) if len(known) == len(parts) else None
            case Not(part) if self._terms_tell(part):
                return f"!{self._tsquery(part)}"
        return None

    def _in_sequence(self, node: Node) -> ColumnElement[bool]:
        if isinstance(node, And | Or):
            return (and_ if isinstance(node, And) else or_)(*map(self._in_sequence, node.parts))
        if isinstance(node, Not):
            return not_(self._in_sequence(node.part))
        assert isinstance(node, query.Text)
        columns = [_POSTGRES.c.title] if node.in_title else [_POSTGRES.c.title, _POSTGRES.c.body]

        def has_any(runs: Sequence[str]) -> ColumnElement[bool]:
            # LIKE would start a comparison at every space, and takes several times as long.
            return or_(*(func.strpos(own, f" {run} ") > 0 for own in columns for run in runs))

        return and_(*map(has_any, clauses(node.lookup, self._languages)))


def last_key(connection: Connection) -> int:
    return connection.scalar(select(func.max(articles.c.key))) or 0


def _run_query(run: str) -> str:
    """A lone ideograph is the start of a term."""
    terms = [f"'{term}'" for term in dict.fromkeys(terms_within(run))]
    return _joined(" & ", terms or [f"'{run[0]}':*"])


def _joined(operator: str, parts: Iterable[str]) -> str:
    """Without needless brackets, since FTS5's parser has a short stack."""
    listed = list(parts)
    return listed[0] if len(listed) == 1 else f"({operator.join(listed)})"


def _in_blocks(blocks: range) -> ColumnElement[bool]:
    """Neither form can use the primary key, which would have the planner read and test every row."""
    if len(blocks) > _MOST_BLOCKS_LISTED:
        return literal_column(f"{FULL_TEXT}.key / {BLOCK}").between(blocks.start, blocks.stop - 1)
    return literal_column(f"ARRAY[{FULL_TEXT}.key / {BLOCK}]").bool_op("&&")(literal(list(blocks), ARRAY(BigInteger)))
