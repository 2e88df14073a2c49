"""Errors in the reader's language."""

from matcher.errors import KeyedText, NewsloomError
from newsloom.render.translation import SOURCE_LANGUAGE, term, translate

# An error's arguments are shown as they are, unless they have one of these names.
_WORDS = ("level", "what")
_CAUSES = ("cause", "error", "failure")


def worded(language: str, error: Exception | str) -> str:
    """What has no translation stays in English."""
    if language == SOURCE_LANGUAGE:
        return str(error)
    if isinstance(error, NewsloomError | KeyedText) and error.arguments:
        return _filled(language, error.key, error.arguments)
    return translate(language, str(error))  # a text without arguments is its own key


def _filled(language: str, key: str, arguments: dict[str, object]) -> str:
    words = {name: term(language, "word", str(arguments[name])) for name in _WORDS if name in arguments}
    causes = {
        name: worded(language, value)
        for name, value in arguments.items()
        if name in _CAUSES and isinstance(value, Exception | str)
    }
    return translate(language, key).format_map(arguments | words | causes)
