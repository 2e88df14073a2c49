"""Finds, stores and rewrites articles, with their profiles."""

import hashlib
import json
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Table, func, or_, select, union, update

from matcher.archive import KeyedProfile
from matcher.article import Article
from matcher.lang.detection import LANGUAGE_FIELD
from matcher.profiled import Identity, ProfiledArticle
from matcher.text.display import headline_of
from matcher.text.profile import Profile, is_outdated
from storage.backends import fulltext
from storage.backends.sql import among, insert_all, insert_into, storable, upsert
from storage.bounds import trim_refusals
from storage.outlets import OutletNames, outlet_id, outlet_name, own_domain
from storage.records import FEED_FIELD, pack_fields, unpack_fields
from storage.schema import articles, contents, outlet_names, refusals, tombstones, versions
from storage.sections import section_columns

MakeProfile = Callable[[Article], Profile]
Fingerprints = Mapping[Identity, set[str]]  # of the versions that each article has had

PLACED = select(
    *articles.c["key", "language", "arrival", "published_at", "event_id", "story_id", "duplicate_of", "model", "pruned"]
)
_RECENT_KEYS = 10_000
_LATEST_OF_A_KIND = 20
_TEXTS = select(*contents.c["key", "title", "text"], *articles.c["language", "source", "url"]).join(
    articles, articles.c.key == contents.c.key
)


class PlacedArticle(NamedTuple):
    """Where a stored article is: in its language's stream, and in the clusters."""

    key: int
    language: str
    arrival: int
    time: int | None
    event: int
    story: int
    original: int | None  # the article that it is a repost of
    model: str
    pruned: bool

    @property
    def clustered(self) -> bool:
        """A repost follows its original, and a pruned article stays where it is."""
        return self.original is None and not self.pruned


class Tombstone(NamedTuple):
    identity: Identity
    deleted_at: int
    traits: str | None  # packed
    fingerprints: set[str]


def _by_namespace(identities: Iterable[Identity]) -> dict[str, set[str]]:
    wanted = defaultdict(set)
    for namespace, article_id in identities:
        wanted[namespace].add(article_id)
    return wanted


def find(connection: Connection, identities: Iterable[Identity]) -> dict[Identity, PlacedArticle]:
    found = {}
    for namespace, ids in _by_namespace(identities).items():
        own = articles.c.namespace == namespace, among(connection, articles.c.id, ids)
        for *place, article_id in connection.execute(PLACED.add_columns(articles.c.id).where(*own)):
            found[namespace, article_id] = PlacedArticle(*place)
    return found


def stored_versions(connection: Connection, identities: Iterable[Identity]) -> Fingerprints:
    return _versions(connection, articles, identities)


def deleted_versions(connection: Connection, identities: Iterable[Identity]) -> Fingerprints:
    return _versions(connection, tombstones, identities)


def _versions(connection: Connection, table: Table, identities: Iterable[Identity]) -> Fingerprints:
    found = defaultdict(set)
    query = select(table.c.id, versions.c.fingerprint).join(versions, versions.c.key == table.c.key)
    for namespace, ids in _by_namespace(identities).items():
        own = table.c.namespace == namespace, among(connection, table.c.id, ids)
        for article_id, fingerprint in connection.execute(query.where(*own)):
            found[namespace, article_id].add(fingerprint)
    return dict(found)


def tombstones_alike(
    connection: Connection,
    identities: Collection[Identity],
    fingerprints: Collection[str],
    pages: Collection[str],
    wordings: Collection[str],
) -> list[Tombstone]:
    """Those with any of these, in any namespace, in order of first arrival."""
    with_version = select(versions.c.key).where(
        versions.c.key.in_(select(tombstones.c.key)),  # or SQLite may read every version
        among(connection, versions.c.fingerprint, fingerprints),
    )
    wanted = {"id": {article_id for _, article_id in identities}, "page": pages, "wording": wordings}
    others = (select(tombstones.c.key).where(among(connection, tombstones.c[name], wanted[name])) for name in wanted)
    query = select(tombstones).where(tombstones.c.key.in_(union(with_version, *others)))
    rows = connection.execute(query.order_by(tombstones.c.key)).all()
    seen = _fingerprints(connection, [row.key for row in rows])
    return [Tombstone((row.namespace, row.id), row.deleted_at, row.traits, seen[row.key]) for row in rows]


def alike(
    connection: Connection, wanted: Collection[Article], headlines: Collection[str], fingerprints: Collection[str]
) -> set[int]:
    """The keys of those with one of these headlines or URLs, among the latest and those of the same dates.

    Where many share a URL, it gives those that have had one of these versions, and the latest few of the others.
    """
    dates = {each.published_at for each in wanted if each.published_at is not None}
    headlines = set(map(storable, headlines))
    same = or_(
        among(connection, articles.c.headline, headlines),
        among(connection, articles.c.url, {storable(each.url) for each in wanted if each.url}),
    )
    latest = connection.scalar(select(func.max(articles.c.key))) or 0
    places = among(connection, articles.c.published_at, dates), articles.c.key > latest - _RECENT_KEYS
    columns = articles.c["key", "url", "headline", "published_at"]
    rows = connection.execute(union(*(select(*columns).where(place, same) for place in places))).all()
    keys, ranks = set(), Counter[object]()
    for key, url, headline, date in sorted(map(tuple, rows), reverse=True):
        kinds: list[object] = [url]
        if headline in headlines:
            kinds += [(url, headline), (url, headline, date)] if date in dates else [(url, headline)]
        ranks.update(kinds)
        if any(ranks[kind] <= _LATEST_OF_A_KIND for kind in kinds):
            keys.add(key)
    others = _fingerprints(connection, {row.key for row in rows} - keys)
    return keys | {key for key, seen in others.items() if any(each in fingerprints for each in seen)}


def _fingerprints(connection: Connection, keys: Collection[int]) -> dict[int, set[str]]:
    seen = defaultdict(set)
    if keys:
        for key, fingerprint in connection.execute(select(versions).where(among(connection, versions.c.key, keys))):
            seen[key].add(fingerprint)
    return seen


def load(connection: Connection, keys: Collection[int]) -> list[tuple[Article, set[str]]]:
    """Each with the fingerprints of its versions, in order of first arrival."""
    if not keys:
        return []
    seen, found = _fingerprints(connection, keys), []
    names = ("id", "language", "published_at", "date_only", "revised_at", "source", "url", "namespace")
    query = select(articles.c.key, *contents.c["title", "text", "fields", "feed"], *articles.c[names])
    query = query.join(contents, contents.c.key == articles.c.key).where(among(connection, articles.c.key, keys))
    for key, title, text, fields, feed, *row in map(list, connection.execute(query.order_by(articles.c.key))):
        record = unpack_fields(fields, title, text) | ({FEED_FIELD: json.loads(feed)} if feed else {})
        columns = dict(zip(names, row, strict=True))
        if columns["source"] and isinstance(record.get("source"), str):  # the column has its outlet's name
            columns["source"] = record["source"].strip()
        found.append((Article(title=title, text=text, record=record, **columns), seen[key]))
    return found


def newest_time(connection: Connection, now: int) -> int:
    return connection.scalar(select(func.max(articles.c.published_at)).where(articles.c.published_at <= now)) or 0


def current_profiles(connection: Connection, stored: Mapping[int, bytes], profiler: MakeProfile) -> dict[int, Profile]:
    """By key. An older profiler's is made again from the stored text, each time, until `recluster` replaces it."""
    found = {key: Profile.from_bytes(data) for key, data in stored.items() if not is_outdated(data)}
    if outdated := stored.keys() - found.keys():
        for row in connection.execute(_TEXTS.where(among(connection, contents.c.key, outdated))):
            found[row.key] = profiler(Article("", row.title, row.text, row.language, source=row.source, url=row.url))
    return found


def profiles(connection: Connection, keys: Collection[int], profiler: MakeProfile) -> dict[int, Profile]:
    rows = connection.execute(select(contents.c.key, contents.c.profile).where(among(connection, contents.c.key, keys)))
    return current_profiles(connection, {key: profile for key, profile in rows if profile}, profiler)


def save(
    connection: Connection,
    saved: Sequence[tuple[ProfiledArticle, KeyedProfile]],
    placements: Sequence[dict[str, Any]] = (),
) -> None:
    """Write new articles or new versions. Without `placements`, each stays where it is."""
    now = int(time.time())
    rows = []
    texts: list[dict[str, Any]] = []
    sources = _outlets_named(connection, [profiled.article for profiled, _ in saved])
    for at, (profiled, entry) in enumerate(saved):
        article = profiled.article
        stored = {"title": storable(article.title), "text": storable(article.text)}
        record = {name: value for name, value in article.record.items() if name != LANGUAGE_FIELD}
        labels = {"source": sources[at], "url": article.url, "section": article.section, "image": article.image}
        rows.append(
            {
                "key": entry.key,
                "namespace": article.namespace,
                "id": article.id,
                "language": article.language,
                "arrival": entry.arrival,
                "ingested_at": now,
                "pruned": False,
                "stripped": False,
                "published_at": article.published_at,
                "date_only": article.date_only,
                "revised_at": article.revised_at,
                "headline": headline_of(stored["title"], stored["text"], entry.profile),
                "outlet": outlet_id(outlet) if (outlet := outlet_name(sources[at], article.url)) else None,
                **{name: value and storable(value) for name, value in labels.items()},
                **section_columns(article),
                **(placements[at] if placements else {}),
            }
        )
        texts.append(
            {
                "key": entry.key,
                "fields": pack_fields(record, stored),
                "profile": entry.profile.to_bytes(),
                "mentions": profiled.mentions,
                "feed": _packed_feed(article.record.get(FEED_FIELD)),
                **stored,
            }
        )
    fulltext.remove(connection, [entry.key for _, entry in saved])
    upsert(connection, articles, rows)
    upsert(connection, contents, texts)
    fulltext.add(connection, {entry.key: profiled.search_terms for profiled, entry in saved})


def _outlets_named(connection: Connection, batch: Sequence[Article]) -> list[str | None]:
    """Each article's source, or its outlet's name if the source names a section's feed."""
    titles = {}
    for at, article in enumerate(batch):
        facts = article.record.get(FEED_FIELD)
        is_feed_title = isinstance(facts, dict) and bool(facts.get("names_source"))
        if domain := own_domain(article.source, article.url, is_feed_title=is_feed_title):
            titles[at] = domain, storable(article.source or "")
    if not titles:
        return [article.source for article in batch]
    domains = among(connection, outlet_names.c.domain, {domain for domain, _ in titles.values()})
    names = OutletNames(connection.execute(select(outlet_names).where(domains).order_by(outlet_names.c.title)))
    for each in titles.values():
        names.add(*each)
    if names.changed:
        rows = [
            {"domain": domain, "title": title, "name": name} for (domain, title), name in sorted(names.changed.items())
        ]
        upsert(connection, outlet_names, rows)
    for old, new in names.renamed.items():
        named = update(articles).where(articles.c.outlet == outlet_id(old), articles.c.source == old)
        connection.execute(named.values(source=new, outlet=outlet_id(new)))
    return [names.name(*titles[at]) if at in titles else article.source for at, article in enumerate(batch)]


def _packed_feed(facts: object) -> str | None:
    return json.dumps({name: facts.get(name) for name in ("site", "host")}) if isinstance(facts, dict) else None


def save_fingerprints(connection: Connection, seen: Iterable[tuple[int, str]]) -> None:
    insert_all(connection, versions, [{"key": key, "fingerprint": fingerprint} for key, fingerprint in seen])


def detach(connection: Connection, key: int) -> list[tuple[int, int | None]]:
    """Take an article out of its event. Its first repost becomes the original; returns each repost's new one."""
    event = select(articles.c.event_id).where(articles.c.key == key).scalar_subquery()
    copies = select(articles.c.key).where(articles.c.event_id == event, articles.c.duplicate_of == key)
    reposts = connection.scalars(copies.order_by(articles.c.key)).all()
    connection.execute(update(articles).where(articles.c.key == key).values(event_id=None, story_id=None))
    if not reposts:
        return []
    first, *others = reposts
    connection.execute(update(articles).where(articles.c.key == first).values(duplicate_of=None))
    connection.execute(update(articles).where(among(connection, articles.c.key, others)).values(duplicate_of=first))
    return [(first, None), *((other, first) for other in others)]


def refusal_origin(article_id: str) -> str:
    """Of an update that was refused."""
    return f"article {article_id}"


def save_refusals(connection: Connection, refused: Iterable[tuple[str, str, bytes]]) -> None:
    """Each is an origin, a reason and the record's content."""
    rows = [
        {
            "digest": hashlib.sha256(storable(origin).encode() + b"\0" + content).hexdigest()[:32],
            "refused_at": int(time.time()),
            "origin": storable(origin),
            "reason": storable(reason),
            "content": content,
        }
        for origin, reason, content in refused
    ]
    if rows:
        connection.execute(insert_into(connection, refusals).on_conflict_do_nothing(), rows)
        trim_refusals(connection)
