"""The errors that reach users as one line, with no traceback."""

from typing import Self


class KeyedText(str):
    """English text that remembers its key and arguments, so that it is a string in JSON and a page can translate it."""

    key: str
    arguments: dict[str, object]

    def __new__(cls, key: str, english: str | None = None, /, **arguments: object) -> Self:
        text = super().__new__(cls, english or (key.format(**arguments) if arguments else key))
        text.key, text.arguments = key, arguments
        return text


class NewsloomError(Exception):
    """Something the user can put right. The message names the place and the cause.

    With `arguments`, the message is a template for `str.format`. It is also the key of the error's translations.
    """

    def __init__(self, key: str = "", /, **arguments: object) -> None:
        super().__init__(key.format(**arguments) if arguments else key)
        self.key, self.arguments = key, arguments

    def keyed_text(self) -> KeyedText:
        return KeyedText(self.key, str(self), **self.arguments)


class NotFoundError(NewsloomError, LookupError):
    """No article, event or story has the id asked for."""


class BadQueryError(NewsloomError, ValueError):
    """An argument is not one that the call can take."""


class ConflictError(NewsloomError):
    """What was asked contradicts what is stored."""


def translatable(english: str) -> str:
    """Marks a text for the catalogues, where it is written in one place and translated in another."""
    return english


def refuse_newer(what: str, version: int, known: int) -> None:
    """Readers take every older format."""
    if version > known:
        raise NewsloomError(f"{what} has format {version}, and this release reads up to {known}: upgrade newsloom")
