"""Errors in the reader's language."""

import re
from functools import cache
from string import Formatter

from matcher.errors import NewsloomError, translatable
from newsloom.render.translation import SOURCE_LANGUAGE, term, translate

# An error's arguments are shown as they are, unless they have one of these names.
_WORDS = ("level", "what")
_CAUSES = ("cause", "error", "failure")

# A feed's failure is stored as finished English text, with no key. These keys are tried on such text in turn.
UNKEYED = (
    translatable("the server answered {status}"),
    translatable("no answer within {seconds} seconds"),
    translatable("cannot find the host {host}: {reason}"),
    translatable("{host} is not a public address; --allow-private follows such links"),
    translatable("Connection refused"),
    translatable("this is a web page, and it offers no feed"),
    translatable("this is a web page, and not a feed"),
    translatable("this is neither a feed nor a web page"),
    translatable("this is a list of feeds: {advice}"),
    translatable("its feed {url} cannot be had: {cause}"),
    translatable("only http and https links are followed"),
    translatable("a part of this address is hidden; `newsloom feeds list` shows all of it"),
    translatable("not a valid URL"),
    translatable("there is no article '{article_id}'{advice}"),
    translatable("this took longer than the server's limit of {seconds} seconds: {advice}"),
)


def worded(language: str, error: Exception | str) -> str:
    """What has no translation stays in English."""
    if language == SOURCE_LANGUAGE:
        return str(error)
    if isinstance(error, NewsloomError) and error.arguments:
        return _filled(language, error.key, error.arguments)
    text = str(error)
    if (translated := translate(language, text)) != text:
        return translated
    # The text may begin with the file or URL that it is about.
    place, colon, rest = text.partition(": ")
    for start, cause in (("", text), (place + colon, rest)):
        for key in UNKEYED:
            if found := _pattern(key).fullmatch(cause):
                return start + _filled(language, key, found.groupdict())
    return text


def _filled(language: str, key: str, arguments: dict[str, object]) -> str:
    words = {name: term(language, "word", str(arguments[name])) for name in _WORDS if name in arguments}
    causes = {
        name: worded(language, value)
        for name, value in arguments.items()
        if name in _CAUSES and isinstance(value, Exception | str)
    }
    return translate(language, key).format_map(arguments | words | causes)


@cache
def _pattern(key: str) -> re.Pattern[str]:
    """A host or a URL has no spaces, which tells it from the place before it."""
    parts = (
        re.escape(text) + (f"(?P<{name}>{'[^ ]+' if name in ('host', 'url') else '.*?'})" if name else "")
        for text, name, _, _ in Formatter().parse(key)
    )
    return re.compile("".join(parts), re.S)
