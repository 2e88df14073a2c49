"""The part of a URL that names an article."""

import re
from urllib.parse import urlsplit

_TRACKING = re.compile(
    r"(?:utm|mc|at|ns|pk|mtm|hsa|itm|wt|share|guce)[_.].*|(?:fb|g|d|ms|y|tw|tt)clid|[gw]braid|_(?:ga|gl|hsenc|hsmi)"
    r"|igshid|mkt_tok|s?cmpid|cmp|ocid|smid|smtyp|ito|ncid|icid|xtor|ref|ref_(?:src|url)|referrer|guccounter|taid"
    r"|spm|scm|chksm|scene|srcid|isappinstalled|wfr|tt_from"
    r"|(?:from|src|source|feed|partner|via)=(?:rss.*|feed|twitter|facebook|timeline|singlemessage|groupmessage)",
    re.I,
)


def canonical_url(url: str) -> str | None:
    """Without its scheme, tracking parameters and anchor. None for a site's front page, or for no URL at all."""
    try:
        parts = urlsplit(url.strip().replace("&amp;", "&"))
    except ValueError:
        return None
    kept = [
        each
        for each in parts.query.split("&")
        if each and not (_TRACKING.fullmatch(each.partition("=")[0]) or _TRACKING.fullmatch(each))
    ]
    # Some sites route by the anchor, and live blogs number their posts in it.
    route = parts.fragment if re.match(r"[!/]|[\w-]*\d", parts.fragment) and "=" not in parts.fragment[:14] else ""
    path = parts.path.rstrip("/")
    if not (path or kept or route) or not (parts.netloc or re.search(r"\..*/|^/", path)):
        return None
    return f"{parts.netloc.lower()}{path}?{'&'.join(sorted(kept))}#{route}"
