"""Who may open a SQLite database. It holds the passwords of feeds and mail servers."""

import stat
import threading
from contextlib import suppress
from pathlib import Path

_OWNER_ONLY = 0o600
_SUFFIXES = ("-wal", "-shm", "-journal", "-turn", "-job", "-delivery")
# Closing a file drops all of the process's locks on it, so no thread may connect while another creates it.
_creating = threading.Lock()


def create_privately(database: Path) -> None:
    """SQLite gives its journal the mode of the database. If this fails, connecting says why."""
    with _creating, suppress(OSError):
        database.resolve().touch(_OWNER_ONLY, exist_ok=False)


def mode_of(database: Path) -> int:
    try:
        return database.stat().st_mode & 0o666
    except OSError:
        return _OWNER_ONLY


def restrict(database: Path) -> None:
    """Close a database that everyone may read. A group keeps its access if it may write, or if others had none."""
    mode = mode_of(database)
    if mode & stat.S_IRWXO:
        mode &= 0o660 if mode & stat.S_IWGRP else _OWNER_ONLY
    beside = {Path(f"{base}{suffix}") for base in (database, database.resolve()) for suffix in _SUFFIXES}
    for path in (database.resolve(), *beside):
        with suppress(OSError):  # it is missing, or another user's
            if not path.is_symlink() and (own := mode_of(path)) & ~mode & 0o077:
                path.chmod(own & (mode | _OWNER_ONLY))
