"""Decides which stored or deleted article, if any, a new record is a version of. docs/input.md gives the rule.

An id that the user gives is taken at its word. A feed's guid and a URL are not: they are reused, and they change.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from matcher.article import DAY, Article
from matcher.profiled import Identity, ProfiledArticle
from matcher.text.display import headline_of
from storage import articles
from storage.database import Connection
from storage.redirects import is_redirect
from streams.ingest.traits import Traits, wording_of
from streams.sources.records import feed_facts, has_id, short_hash, text_of
from streams.sources.urls import Address, canonical_url
from streams.sources.words import words_of

_RELATED, _NEARLY_ALL = 0.4, 0.9
_NEXT_EDITION = 0.75 * DAY
_TOO_MANY_FOR_CHANCE = 12  # words


def has_weak_id(article: Article) -> bool:
    return bool(feed_facts(article.record) or (article.url and not has_id(article.record)))


def identified(connection: Connection, batch: Sequence[ProfiledArticle]) -> list[ProfiledArticle]:
    """The batch, with each article under the id that it is stored with, or is to be."""
    weak = {at: each for at, each in enumerate(batch) if has_weak_id(each.article)}
    if not weak:
        return list(batch)
    traits = {at: Traits.of(each.article) for at, each in weak.items()}
    known = _Known(connection, list(weak.values()), list(traits.values()))
    return [known.identify(each, traits[at]) if at in weak else each for at, each in enumerate(batch)]


class _Known:
    """The stored and deleted articles that a batch may be versions of, and the batch's own as they are identified."""

    def __init__(self, connection: Connection, batch: Sequence[ProfiledArticle], traits: Sequence[Traits]) -> None:
        self._by_id: dict[Identity, Traits] = {}
        self._versions: dict[Identity, set[str]] = defaultdict(set)
        self._by_feature: dict[object, dict[Identity, None]] = defaultdict(dict)
        self._deleted_at: dict[Identity, int] = {}  # of those that left no traits
        headlines = {headline_of(each.article.title, each.article.text, each.profile) for each in batch}
        fingerprints = {each.fingerprint for each in batch}
        names = {each.identity for each in batch}
        names |= {_name_within_site(each.article, own) for each, own in zip(batch, traits, strict=True) if own.site}
        pages, wordings = {each.page for each in traits if each.page}, {each.wording for each in traits}
        for gone in articles.tombstones_alike(connection, names, fingerprints, pages, wordings):
            self._add(gone.identity, Traits.unpacked(gone.traits) if gone.traits else None, gone.fingerprints)
            if not gone.traits:
                self._deleted_at[gone.identity] = gone.deleted_at
        keys = articles.alike(connection, [each.article for each in batch], headlines, fingerprints)
        keys |= {stored.key for stored in articles.find(connection, names).values()}
        for article, seen in articles.load(connection, keys):
            self._add((article.namespace, article.id), Traits.of(article), seen)

    def _add(self, identity: Identity, traits: Traits | None, fingerprints: set[str]) -> None:
        self._versions[identity] |= fingerprints
        if traits:
            self._by_id[identity] = traits
        for feature in (*fingerprints, *([traits.wording, ("page", traits.page)] if traits else [])):
            self._by_feature[feature][identity] = None

    def _having(self, feature: object, new: Article) -> list[Identity]:
        """In the user's namespace, or in the one within it that is named after the feed's site."""
        site = str(feed_facts(new.record).get("site", ""))
        outer = "" if new.namespace == site else new.namespace.removesuffix(f"/{site}")
        namespaces = (new.namespace, outer, f"{outer}/{site}" if outer else site) if site else (new.namespace,)
        return [identity for identity in self._by_feature.get(feature, ()) if identity[0] in namespaces]

    def identify(self, profiled: ProfiledArticle, new: Traits) -> ProfiledArticle:
        article, name = profiled.article, profiled.identity
        if profiled.fingerprint in self._versions[name]:
            return profiled
        holder = self._by_id.get(name)
        if holder and not _may_update(name, holder, new):
            if holder.wording == new.wording:
                return self._repeating(profiled, name)
            name = _name_within_site(article, new)
            holder = self._by_id.get(name)
        is_taken = bool(self._versions[name])
        if holder and not _may_update(name, holder, new):
            holder = None
        if not (holder and holder.wording == new.wording):
            if repeat := self._as_repeat(profiled, new):
                return repeat
            if name in self._deleted_at and not _is_later_edition(self._deleted_at[name], new, article):
                return _renamed(profiled, name)
            if not (holder and _keeps_its_id(holder, new, article)):
                fresh = short_hash(name[1], article.url, article.published_at, wording_of(article))
                name = self._revised(new, article) or (name[0], fresh if is_taken else name[1])
        self._add(name, new, {profiled.fingerprint})
        return _renamed(profiled, name)

    def _repeating(self, profiled: ProfiledArticle, identity: Identity) -> ProfiledArticle:
        return _renamed(profiled, identity)._replace(fingerprint=min(self._versions[identity]))

    def _as_repeat(self, profiled: ProfiledArticle, new: Traits) -> ProfiledArticle | None:
        if seen := self._having(profiled.fingerprint, profiled.article):
            return _renamed(profiled, seen[0])
        for identity in self._having(new.wording, profiled.article):
            if _is_repeat(self._by_id[identity], new, profiled.article):
                return self._repeating(profiled, identity)
        return None

    def _revised(self, new: Traits, article: Article) -> Identity | None:
        if new.page and not feed_facts(article.record).get("shares_link"):
            for identity in reversed(self._having(("page", new.page), article)):
                if _is_revision(self._by_id[identity], new) and _may_update(identity, self._by_id[identity], new):
                    return identity
        return None


def _renamed(profiled: ProfiledArticle, identity: Identity) -> ProfiledArticle:
    if identity == profiled.identity:
        return profiled
    article = profiled.article
    record = article.record | {"id": identity[1]}
    return profiled._replace(article=replace(article, namespace=identity[0], id=identity[1], record=record))


def _name_within_site(article: Article, traits: Traits) -> Identity:
    """For an item whose own name is held by another site's article."""
    return article.namespace, short_hash(article.id, traits.site, traits.host)


def _is_one_site(first: str, second: str) -> bool:
    """Whether one host is the other, or is under it."""
    first, second = (f".{host.removeprefix('www.')}" for host in (first, second))
    return first.endswith(second) or second.endswith(first)


def _may_update(name: Identity, old: Traits, new: Traits) -> bool:
    """A feed updates only its own site's articles. It can claim any site, so where it is served from counts too."""
    if not new.site:
        return True
    url_hosts = [old.address.host] if old.address else []
    if old.site:  # the sections of one site may have a host each, and give URLs on the host above them
        sites = [old.site, *(host for host in url_hosts if _is_one_site(host, old.site))]
    else:  # it came in the user's own records, or from a feed whose site is not known
        sites = [name[0].rpartition("/")[2], *url_hosts]
    claims, is_served_by = (any(_is_one_site(host, site) for site in sites) for host in (new.site, new.host))
    if claims and (is_served_by or old.host == new.host):
        return True
    return not old.site and old.source == new.source and old.overlap(new) >= _RELATED


def _is_named_by_url(article: Article) -> bool:
    return article.id == short_hash(canonical_url(text_of(article.record, "url")))


def _is_later_edition(deleted_at: int, new: Traits, article: Article) -> bool:
    """Than a deleted article of which only the id is known."""
    return _is_named_by_url(article) and not new.is_permalink and (new.published_at or 0) > deleted_at


def _keeps_its_id(old: Traits, new: Traits, article: Article) -> bool:
    """Whether `new` is a version of the article that has its id."""
    was, now, apart = old.address, new.address, old.seconds_from(new)
    if was and now and not was.is_same_page(now):
        return _has_moved(old, new, was, now)
    # A forecast or a bulletin is worded much like the one before, on a page that shows the latest.
    may_be_next = not new.is_permalink and apart > 0
    same_title = bool(new.title) and old.title == new.title
    if has_id(article.record) and not (
        _is_named_by_url(article) and may_be_next and same_title and apart >= _NEXT_EDITION
    ):
        return True
    if old.published_at == new.published_at and ((same_title and new.published_at) or not (old.text and new.text)):
        return True
    return old.overlap(new) >= (_NEARLY_ALL if may_be_next else _RELATED)


def _has_moved(old: Traits, new: Traits, was: Address, now: Address) -> bool:
    """For one id with two URLs. A rewritten headline changes the slug, and leaves the number."""
    if old.link_holds_id and new.link_holds_id:
        return True
    if was.has_another_number_than(now):
        return False
    return old.overlap(new) >= (_NEARLY_ALL if old.seconds_from(new) >= _NEXT_EDITION else _RELATED)


def _is_one_outlet(old: Traits, new: Traits) -> bool:
    """The feeds of one site have a title each, and may list the same page."""
    same_page = old.address and new.address and new.is_permalink and old.address.is_same_page(new.address)
    return old.source == new.source or bool(same_page and old.site and old.site == new.site)


def _is_repeat(old: Traits, new: Traits, article: Article) -> bool:
    """For one with another id, and the same title and text."""
    was, now = old.address, new.address
    if not _is_one_outlet(old, new):
        return False
    if old.site and new.published_at and old.published_at == new.published_at and is_redirect(article.url):
        return True
    if was and now and not (was.may_be_same_page(now) and (was.host == now.host or new.source)):
        return False
    if old.published_at == new.published_at:
        return bool((was and now) or new.source)
    if feed_facts(article.record).get("shares_link") or (was is None) != (now is None):
        return False
    return new.is_permalink or len(words_of(article.text)) >= _TOO_MANY_FOR_CHANCE


def _is_revision(old: Traits, new: Traits) -> bool:
    """For one with another id. In doubt it is not, since a second article loses nothing."""
    if not (old.address and new.address and old.address.is_same_page(new.address)) or not _is_one_outlet(old, new):
        return False
    same_date = new.published_at is not None and old.published_at == new.published_at
    same_title, same_text = bool(new.title) and old.title == new.title, bool(new.text) and old.text == new.text
    if new.is_permalink and same_title and old.seconds_from(new) < _NEXT_EDITION and old.overlap(new) >= _NEARLY_ALL:
        return True
    enough = (same_date or same_text) if new.is_permalink else (same_date and same_title)
    return enough and old.overlap(new) >= _RELATED
