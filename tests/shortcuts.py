"""Work that each of a thousand new databases would repeat, done once for each process of tests.

The commands that tests start in other processes take none of these shortcuts.
"""

import sqlite3

from sqlalchemy import Engine, event, inspect
from sqlalchemy.util import LRUCache

from storage import migrations

_upgrade = migrations.upgrade
_migration_statements = {}  # by dialect


def _upgrade_by_replay(connection):
    """An empty database gets the very statements that Alembic sent to the first. Any other goes through Alembic."""
    if inspect(connection).get_table_names():
        _upgrade(connection)
    elif statements := _migration_statements.get(connection.dialect.name):
        for statement in statements:
            connection.exec_driver_sql(*statement)
    else:
        sent = []

        def record(_connection, _cursor, statement, parameters, *_):
            if not statement.lstrip().startswith(("SELECT", "PRAGMA main.", "PRAGMA temp.")):
                sent.append((statement, parameters))

        event.listen(connection, "after_cursor_execute", record)
        _upgrade(connection)
        event.remove(connection, "after_cursor_execute", record)
        _migration_statements[connection.dialect.name] = sent


class _CompiledStatements(LRUCache):
    """SQLAlchemy's key starts with the engine's own dialect object, so each engine would compile everything again."""

    def get(self, key, default=None):
        return super().get((key[0].name, *key[1:]), default)

    def __setitem__(self, key, compiled):
        super().__setitem__((key[0].name, *key[1:]), compiled)


def _skip_syncing(connection, _):
    if isinstance(connection, sqlite3.Connection):
        connection.execute("PRAGMA synchronous = OFF")


def take():
    migrations.upgrade = _upgrade_by_replay
    compiled = _CompiledStatements(5000)
    event.listen(Engine, "engine_connect", lambda connection: connection.execution_options(compiled_cache=compiled))
    event.listen(Engine, "connect", _skip_syncing)
