"""Database failures, in words that hold no password."""

from matcher.errors import NewsloomError


class DatabaseUnavailableError(NewsloomError):
    """The database cannot be reached or used now; the same call may work later."""


class WriteConflictError(DatabaseUnavailableError):
    """Another writer got there first, and the transaction was rolled back."""


class ReadTimeoutError(NewsloomError):
    """A read was stopped, because it reached its time limit or its client left."""
