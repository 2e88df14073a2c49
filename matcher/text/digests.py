"""Recognises a digest, an item that covers several unrelated stories, by how it announces itself.

A false digest is lost to its story, so a cue that a summary of one story could carry too needs a second one.
"""

from matcher.lang import language
from matcher.text.normalise import plain_line

_TITLE_CHARS = 300


def reads_as_digest(title: str, text: str, code: str) -> bool:
    headline = title[:_TITLE_CHARS] or text[:_TITLE_CHARS].partition("\n")[0]
    return language(code).is_digest(plain_line(headline, code), text)
