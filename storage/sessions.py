"""Sessions that were signed out. They are in the database so that every server refuses them, after a restart too."""

import hashlib
import time

from sqlalchemy import select

from storage.backends.sql import upsert
from storage.database import Database
from storage.schema import ended_sessions


def end(database: Database, cookie: str, expires_at: int) -> None:
    with database.writing() as connection:
        connection.execute(ended_sessions.delete().where(ended_sessions.c.expires_at < int(time.time())))
        upsert(connection, ended_sessions, [{"digest": _digest(cookie), "expires_at": expires_at}])


def has_ended(database: Database, cookie: str) -> bool:
    with database.reading() as connection:
        return connection.scalar(select(ended_sessions).where(ended_sessions.c.digest == _digest(cookie))) is not None


def _digest(cookie: str) -> str:
    return hashlib.sha256(cookie.encode()).hexdigest()
