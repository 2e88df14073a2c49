"""A message, and how it is cut into parts that a chat service takes."""

import hashlib
import textwrap
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

_SUBJECT_CHARS = 100


class Message(NamedTuple):
    id: str
    payload: Any  # for a webhook
    subject: str
    paragraphs: dict[str, str]  # for a chat; each key stays the same when the message is composed again
    html: str


class Part(NamedTuple):
    keys: list[str]  # of the pieces that it holds
    text: str


def fingerprint(text: str) -> str:
    """The outbox keeps these, since it must hold no article's text."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def short_subject(message: Message) -> str:
    """Each part repeats it."""
    subject = message.subject
    return subject if len(subject) <= _SUBJECT_CHARS else f"{subject[: _SUBJECT_CHARS - 1]}…"


def parts(message: Message, accepted: set[str], room: int, size: Callable[[str], int]) -> Iterator[Part]:
    """What is not accepted yet, in texts whose `size` is at most `room`. A paragraph that fits in one stays whole."""
    pieces = {
        f"{key}/{number}": piece
        for key, paragraph in message.paragraphs.items()
        for number, piece in enumerate(_cut(paragraph, room, size))
    }
    return _packed({key: piece for key, piece in pieces.items() if key not in accepted}, "\n\n", room, size)


def _cut(paragraph: str, room: int, size: Callable[[str], int]) -> list[str]:
    lines = []
    for line in paragraph.split("\n"):
        widest = max(map(size, line), default=1)
        lines += [line] if size(line) <= room else textwrap.wrap(line, room // widest, break_on_hyphens=False)
    return [part.text for part in _packed({str(at): line for at, line in enumerate(lines)}, "\n", room, size)]


def _packed(pieces: dict[str, str], between: str, room: int, size: Callable[[str], int]) -> Iterator[Part]:
    part = None
    for key, piece in pieces.items():
        if part and size(longer := part.text + between + piece) <= room:
            part = Part([*part.keys, key], longer)
            continue
        if part:
            yield part
        part = Part([key], piece)
    if part:
        yield part
