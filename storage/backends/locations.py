"""From what the user gave as --db to a URL."""

import re
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from matcher.errors import NewsloomError

_POSTGRES = "postgresql+psycopg"
_KEYWORDS = re.compile(r"(?:\s*\w+\s*=.*\s|\s*)(?:host|hostaddr|dbname|service|user|password)\s*=", re.S)
_SEVERAL_HOSTS = re.compile(r"postgres(?:ql)?(?:\+\w+)?(://(?:[^@/]*@)?[^@/?]*,[^@/?]*(?:/[^@?]*)?(?:\?.*)?)")


def parse_location(location: str | Path) -> URL:
    """A path, a SQLAlchemy URL, or anything that libpq takes."""
    given = str(location)
    if several := _SEVERAL_HOSTS.fullmatch(given):
        return _from_libpq(f"postgresql{several[1]}")
    if _KEYWORDS.match(given):
        return _from_libpq(given)
    if "://" not in given:
        return URL.create("sqlite", database=given)
    try:
        url = make_url(given)
    except (ArgumentError, ValueError):
        url = None
    # With a bare @ in it, the end of the password would be taken for the host, and shown.
    if url is None or "@" in f"{url.host}{url.database if url.host else ''}":
        raise NewsloomError("the database URL cannot be read; percent-encode any @, : or / in its password")
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername=_POSTGRES)
    if url.get_backend_name() != "sqlite":
        raise NewsloomError(f"the database must be SQLite or Postgres, not {url.get_backend_name()}")
    return url.set(drivername="sqlite")


def display_name(url: URL) -> str:
    if url.drivername == "sqlite":
        return str(url.database)
    place = {name: url.query[name] for name in ("host", "port") if name in url.query}
    shown = url.set(drivername="postgresql", query=place).render_as_string(hide_password=True)
    return shown.replace("%2C", ",")


def _from_libpq(given: str) -> URL:
    from psycopg import ProgrammingError
    from psycopg.conninfo import conninfo_to_dict

    try:
        options = {name: str(value) for name, value in conninfo_to_dict(given).items()}
    except ProgrammingError:  # whose message may quote the password
        raise NewsloomError(
            "the database's connection string cannot be read; check its keywords, and quote any value with a space"
        ) from None
    if hosts := options.get("host", "").count(","):
        options.setdefault("target_session_attrs", "read-write")
        # SQLAlchemy wants a number for each host.
        ports = options.get("port", "").split(",")
        options["port"] = ",".join(port or "5432" for port in ports * (hosts + 1 if len(ports) == 1 else 1))
    user, password, name = (options.pop(each, None) for each in ("user", "password", "dbname"))
    return URL.create(_POSTGRES, user, password, database=name, query=options)
