"""The part of a URL that names an article."""

import re
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from storage.redirects import target_of

# Stored ids and fingerprints are made without these, so the list cannot change. Add to _SHARING.
_TRACKING = re.compile(
    r"(?:utm|mc|at|ns|pk|mtm|hsa|itm|wt|share|guce)[_.].*|(?:fb|g|d|ms|y|tw|tt)clid|[gw]braid|_(?:ga|gl|hsenc|hsmi)"
    r"|igshid|mkt_tok|s?cmpid|cmp|ocid|smid|smtyp|ito|ncid|icid|xtor|ref|ref_(?:src|url)|referrer|guccounter|taid"
    r"|spm|scm|chksm|scene|srcid|isappinstalled|wfr|tt_from"
    r"|(?:from|src|source|feed|partner|via)=(?:rss.*|feed|twitter|facebook|timeline|singlemessage|groupmessage)",
    re.I,
)
_SHARING = re.compile(
    r".*(?:share|token|ticket|session|sessid|campaign|scene).*|from|src|source|via|for|si|igsh|reflink|mod|amp"
    r"|(?:click|enter)(?:time|id)|timestamp|(?:export|pass)?key|uin|devicetype|nettype|version|wx_header|app",
    re.I,
)
_MIRROR = re.compile(r"^(?:www|m|wap|mobile|amp)\.")
_ARTICLE_PATH = re.compile(r"\d|[-_][^/]*[-_]")  # a number or a slug
_NUMBER_AT_END = re.compile(r"/[a-z]{0,3}(\d+)(?:\.\w+)?$")
_NUMBER_PARAMETER = re.compile(r"(?:a|article|news|doc|item|story|post|content)?_?id|p", re.I)
_STARTS_WITH_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)*\.(?!php|html?|[aj]spx?)[a-z]{2,}/", re.I)


class Address(NamedTuple):
    host: str
    path: str
    query: frozenset[str]  # without what share buttons add
    anchor: str

    @property
    def is_permalink(self) -> bool:
        """Whether it looks like one article's, and not like a page that shows the latest."""
        return bool(_ARTICLE_PATH.search(self.path) or _ARTICLE_PATH.search("/".join(self.query)))

    def is_same_page(self, other: "Address") -> bool:
        return self[:3] == other[:3] and (self.anchor == other.anchor or not (self.anchor and other.anchor))

    def may_be_same_page(self, other: "Address") -> bool:
        """Whatever the host, and with parameters of unknown meaning."""
        if self.path != other.path or self.has_another_number_than(other):
            return False
        return not self._disagreeing_parameters(other) or bool(_ARTICLE_PATH.search(self.path))

    def has_another_number_than(self, other: "Address") -> bool:
        """As /news/41.html and /news/42.html have, or ?id=41 and ?id=42."""
        ours, theirs = (_NUMBER_AT_END.search(each.path) for each in (self, other))
        in_path = ours and theirs and ours[1] != theirs[1]
        return bool(in_path) or any(map(_NUMBER_PARAMETER.fullmatch, self._disagreeing_parameters(other)))

    def _disagreeing_parameters(self, other: "Address") -> set[str]:
        ours, theirs = self.query - other.query, other.query - self.query
        return {each.partition("=")[0] for each in ours} & {each.partition("=")[0] for each in theirs}


def _untracked(query: str) -> list[str]:
    return [
        each
        for each in query.split("&")
        if each and not (_TRACKING.fullmatch(each.partition("=")[0]) or _TRACKING.fullmatch(each))
    ]


def canonical_url(url: str) -> str | None:
    """Without its scheme, tracking parameters and anchor. None for a site's front page, or for no URL at all."""
    try:
        parts = urlsplit(url.strip().replace("&amp;", "&"))
    except ValueError:
        return None
    kept = _untracked(parts.query)
    # Some sites route by the anchor, and live blogs number their posts in it.
    route = parts.fragment if re.match(r"[!/]|[\w-]*\d", parts.fragment) and "=" not in parts.fragment[:14] else ""
    path = parts.path.rstrip("/")
    if not (path or kept or route) or not (parts.netloc or re.search(r"\..*/|^/", path)):
        return None
    return f"{parts.netloc.lower()}{path}?{'&'.join(sorted(kept))}#{route}"


def host_of(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None


def address_of(url: str | None) -> Address | None:
    """None for what is no absolute URL."""
    if not url or not (host := host_of(url := target_of(url.strip().replace("&amp;", "&")))):
        return None
    parts = urlsplit(url)
    query = frozenset(each for each in _untracked(parts.query) if not _SHARING.fullmatch(each.partition("=")[0]))
    anchor = "" if "=" in parts.fragment else parts.fragment
    return Address(_MIRROR.sub("", host), parts.path.rstrip("/"), query, anchor)


def absolute(url: str, base: str) -> str:
    """One that only lacks its scheme, as news.example/a does, stays as it is."""
    try:
        return url if urlsplit(url).scheme or _STARTS_WITH_HOST.match(url) else urljoin(base, url)
    except ValueError:
        return url
