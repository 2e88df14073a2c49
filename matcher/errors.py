"""The errors that reach users as one line, with no traceback."""


class NewsloomError(Exception):
    """Something the user can put right. The message names the place and the cause."""


class NotFoundError(NewsloomError, LookupError):
    """No article, event or story has the id asked for."""


class BadQueryError(NewsloomError, ValueError):
    """An argument is not one that the call can take."""


class ConflictError(NewsloomError):
    """What was asked contradicts what is stored."""
