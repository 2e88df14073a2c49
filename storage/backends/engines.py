"""From what the user gave as --db to an engine, and what each new connection needs."""

import re
import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import ArgumentError

from matcher.errors import NewsloomError
from storage.backends.permissions import create_privately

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


BUSY_SECONDS = 300
_LEAST_SQLITE = (3, 35)  # for RETURNING
_CANCEL_SECONDS = 5
_READ_ONLY = "25006"
_POSTGRES_DEFAULTS = {
    "connect_timeout": 10,
    "application_name": "newsloom",
    "client_encoding": "utf8",
    # A server that vanishes sends no reset. Without these, the wait for it would take hours.
    "keepalives_idle": 30,
    "keepalives_interval": 10,
    "keepalives_count": 3,
    "tcp_user_timeout": 60_000,
}


def make_engine(url: URL) -> Engine:
    return _sqlite(url) if url.drivername == "sqlite" else _postgres(url)


def interrupt(driver: Any) -> None:
    """Stop the statement that a driver's connection is running, from another thread."""
    if isinstance(driver, sqlite3.Connection):
        with suppress(sqlite3.Error):
            driver.interrupt()
        return
    from psycopg import Error

    with suppress(Error):  # if the server is gone, so is the statement
        driver.cancel_safe(timeout=_CANCEL_SECONDS)


def _postgres(url: URL) -> Engine:
    arguments = {name: value for name, value in _POSTGRES_DEFAULTS.items() if name not in url.query}
    try:
        engine = create_engine(url, connect_args=arguments, pool_pre_ping=True, hide_parameters=True)
    except ArgumentError:
        raise NewsloomError("the database's ports must be numbers, one for all hosts or one for each") from None
    event.listen(engine, "connect", _prepare_only_without_a_pooler, insert=True)
    event.listen(engine, "handle_error", _leave_a_demoted_server)
    return engine


def _prepare_only_without_a_pooler(connection: Any, _: Any) -> None:
    """Behind one, the next transaction may not find a prepared statement. It gives itself away by a made-up pid."""
    if connection.execute("SELECT pg_backend_pid()").fetchone()[0] != connection.info.backend_pid:
        connection.prepare_threshold = None
    connection.rollback()


def _leave_a_demoted_server(context: ExceptionContext) -> None:
    """The pool is emptied, so that the next attempt looks for the primary."""
    if getattr(context.original_exception, "sqlstate", None) == _READ_ONLY:
        context.is_disconnect = True


def _sqlite(url: URL) -> Engine:
    if url.database in (None, "", ":memory:"):
        raise NewsloomError("SQLite needs a file: give --db a path")
    if sqlite3.sqlite_version_info < _LEAST_SQLITE:
        found, least = (".".join(map(str, each)) for each in (sqlite3.sqlite_version_info, _LEAST_SQLITE))
        raise NewsloomError(f"this Python has SQLite {found}, and newsloom needs {least}: use a newer one, or Postgres")
    file = Path(str(url.database)).absolute()
    # With no isolation level the driver leaves BEGIN to us, so that writers can ask for the lock at once.
    engine = create_engine(url, connect_args={"timeout": BUSY_SECONDS, "isolation_level": None}, hide_parameters=True)
    event.listen(engine, "do_connect", lambda *_: create_privately(file))
    event.listen(engine, "connect", _tune_sqlite)
    return engine


def _tune_sqlite(connection: sqlite3.Connection, _: Any) -> None:
    connection.execute("PRAGMA cache_size = -65536")
    connection.execute("PRAGMA secure_delete = ON")  # so that deleted text is gone from the file
    connection.execute("PRAGMA wal_autocheckpoint = 32000")  # pages; an index page is then copied once for many writes
