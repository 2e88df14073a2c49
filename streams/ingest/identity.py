"""Decides which stored article, if any, an arrival is a version of. docs/input.md gives the rule.

An id that the user gives is taken at its word. A feed's guid and a link are not: they are reused, and they change.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from matcher.article import DAY, Article
from matcher.text.display import headline_of
from storage.database import Connection
from storage.writing import articles
from storage.writing.articles import Identity
from streams.ingest.triage import Incoming
from streams.sources.records import feed_facts, has_id, short_hash
from streams.sources.urls import Address, address_of, canonical_url
from streams.sources.words import overlap, words_of

_RELATED, _NEARLY_ALL = 0.4, 0.9
_NEXT_EDITION = 0.75 * DAY
_TOO_MANY_FOR_CHANCE = 12  # words
_GUID_CHARS = 5  # a shorter one may be a year


def has_weak_id(article: Article) -> bool:
    return bool(feed_facts(article.record) or (article.url and not has_id(article.record)))


def identified(connection: Connection, batch: Sequence[Incoming]) -> list[Incoming]:
    """The batch, with each article under the id that it is stored with, or is to be."""
    weak = [each for each in batch if each.profile and has_weak_id(each.article)]
    if not weak:
        return list(batch)
    known = _Known(connection, weak)
    return [known.identify(each) if each.profile and has_weak_id(each.article) else each for each in batch]


class _Known:
    """The stored articles that a batch may be versions of, and the batch's own as they are identified."""

    def __init__(self, connection: Connection, batch: Sequence[Incoming]) -> None:
        self._by_id: dict[Identity, Article] = {}
        self._versions: dict[Identity, set[str]] = defaultdict(set)
        self._by_feature: dict[object, dict[Identity, None]] = defaultdict(dict)
        headlines = {headline_of(each.article.title, each.article.text, each.profile) for each in batch if each.profile}
        keys = articles.alike(connection, [each.article for each in batch], headlines)
        keys |= {stored.key for stored in articles.find(connection, (each.identity for each in batch)).values()}
        for article, fingerprints in articles.load(connection, keys):
            self._add(article, fingerprints)
        for identity, fingerprint in articles.deleted_versions(connection, {each.fingerprint for each in batch}):
            self._by_feature[fingerprint][identity] = None

    def _add(self, article: Article, fingerprints: set[str]) -> None:
        identity, address = (article.namespace, article.id), address_of(article.url)
        self._by_id[identity] = article
        self._versions[identity] |= fingerprints
        for feature in (*fingerprints, _wording(article), *([address[:3]] if address else [])):
            self._by_feature[feature][identity] = None

    def _having(self, feature: object, new: Article) -> list[Identity]:
        """In the user's namespace, or in the one within it that is named after the feed's site."""
        site = str(feed_facts(new.record).get("site", ""))
        outer = "" if new.namespace == site else new.namespace.removesuffix(f"/{site}")
        namespaces = (new.namespace, outer, f"{outer}/{site}" if outer else site) if site else (new.namespace,)
        return [identity for identity in self._by_feature.get(feature, ()) if identity[0] in namespaces]

    def identify(self, incoming: Incoming) -> Incoming:
        new, holder = incoming.article, self._by_id.get(incoming.identity)
        if incoming.fingerprint in self._versions[incoming.identity]:
            return incoming
        if not (holder and _wording(holder) == _wording(new)):
            if repeat := self._as_repeat(incoming):
                return repeat
            if not (holder and _keeps_its_id(holder, new)):
                incoming = _renamed(incoming, self._other_identity(new, is_taken=holder is not None))
        self._add(incoming.article, {incoming.fingerprint})
        return incoming

    def _as_repeat(self, incoming: Incoming) -> Incoming | None:
        new = incoming.article
        if seen := self._having(incoming.fingerprint, new):
            return _renamed(incoming, seen[0])
        for identity in self._having(_wording(new), new):
            if _is_repeat(self._by_id[identity], new):
                return _renamed(incoming, identity)._replace(fingerprint=min(self._versions[identity]))
        return None

    def _other_identity(self, new: Article, *, is_taken: bool) -> Identity:
        address = address_of(new.url)
        for identity in reversed(self._having(address[:3], new) if address else []):
            if _is_revision(self._by_id[identity], new):
                return identity
        return new.namespace, short_hash(new.id, new.url, new.published_at, _wording(new)) if is_taken else new.id


def _renamed(incoming: Incoming, identity: Identity) -> Incoming:
    if identity == incoming.identity:
        return incoming
    article = incoming.article
    record = article.record | {"id": identity[1]}
    return incoming._replace(article=replace(article, namespace=identity[0], id=identity[1], record=record))


def _wording(article: Article) -> tuple[str, str]:
    return " ".join(article.title.split()), " ".join(article.text.split())


def _overlap(old: Article, new: Article) -> float:
    return overlap(f"{old.title} {old.text}", f"{new.title} {new.text}")


def _apart(old: Article, new: Article) -> int:
    return abs(new.published_at - old.published_at) if new.published_at and old.published_at else 0


def _keeps_its_id(old: Article, new: Article) -> bool:
    """Whether `new` is a version of the article that has its id."""
    was, now = address_of(old.url), address_of(new.url)
    if was and now and not was.is_same_page(now):
        return _has_moved(old, new, was, now)
    # A forecast or a bulletin is worded much like the one before, on a page that shows the latest.
    may_be_next = not (now and now.is_permalink) and _apart(old, new) > 0
    same_title = bool(new.title) and old.title == new.title
    if has_id(new.record):
        guid_is_link = new.id == short_hash(canonical_url(new.url or ""))
        if not (guid_is_link and may_be_next and same_title and _apart(old, new) >= _NEXT_EDITION):
            return True
    if old.published_at == new.published_at and ((same_title and new.published_at) or not (old.text and new.text)):
        return True
    return _overlap(old, new) >= (_NEARLY_ALL if may_be_next else _RELATED)


def _has_moved(old: Article, new: Article, was: Address, now: Address) -> bool:
    """For one id with two links. A rewritten headline changes the slug, and leaves the number."""
    if len(new.id) >= _GUID_CHARS and any(map(str.isdigit, new.id)) and new.id in was.path and new.id in now.path:
        return True
    if was.has_another_number_than(now):
        return False
    return _overlap(old, new) >= (_NEARLY_ALL if _apart(old, new) >= _NEXT_EDITION else _RELATED)


def _is_repeat(old: Article, new: Article) -> bool:
    """For one with another id, and the same title and text."""
    was, now = address_of(old.url), address_of(new.url)
    if old.source != new.source:
        return False
    if was and now and not (was.may_be_same_page(now) and (was.host == now.host or new.source)):
        return False
    if old.published_at == new.published_at:
        return bool((was and now) or new.source)
    if feed_facts(new.record).get("shares_link") or (was is None) != (now is None):
        return False
    return bool(now and now.is_permalink) or len(words_of(new.text)) >= _TOO_MANY_FOR_CHANCE


def _is_revision(old: Article, new: Article) -> bool:
    """For one with another id. In doubt it is not, since a second article loses nothing."""
    was, now = address_of(old.url), address_of(new.url)
    if not (was and now and was.is_same_page(now)) or old.source != new.source:
        return False
    if feed_facts(new.record).get("shares_link"):
        return False
    same_date = new.published_at is not None and old.published_at == new.published_at
    same_title, same_text = (bool(a) and a == b for a, b in zip(_wording(old), _wording(new), strict=True))
    if now.is_permalink and same_title and _apart(old, new) < _NEXT_EDITION and _overlap(old, new) >= _NEARLY_ALL:
        return True
    enough = (same_date or same_text) if now.is_permalink else (same_date and same_title)
    return enough and _overlap(old, new) >= _RELATED
