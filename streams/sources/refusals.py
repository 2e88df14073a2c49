"""How large input may be, and the ways in which it fails. docs/input.md states the limits."""

from dataclasses import dataclass

from matcher.errors import NewsloomError

MIB = 2**20
MAX_RECORD_BYTES = 8 * MIB  # after decompression
MAX_SKIPPED_CHARS = 128 * MIB  # a record that goes on even longer ends its file, which may be a compression bomb
MAX_NESTING = 64
MAX_ID_CHARS = 300  # two of them, at four bytes a character, still fit a Postgres index entry
MAX_FEED_BYTES = 32 * MIB
MAX_FEEDS = 2000
TOO_LONG = f"longer than the limit of {MAX_RECORD_BYTES // MIB} MiB"
_KEPT_BYTES = 2**19


class UnreadableError(ValueError):
    """A record that cannot become an article. The message is the cause."""


class BrokenFileError(NewsloomError):
    """The rest of a file cannot be read. What came before is good."""


class NoSpaceError(NewsloomError):
    """The temporary folder takes no more, which is no source's fault."""


@dataclass(frozen=True, slots=True)
class Refusal:
    origin: str  # such as "news.jsonl:17"
    reason: str
    content: bytes

    @classmethod
    def of(cls, origin: str, reason: str, content: bytes | str) -> "Refusal":
        """Keeps the start of a record that is too long to keep whole."""
        start = content[:_KEPT_BYTES]
        return cls(origin, reason, start if isinstance(start, bytes) else _as_bytes(start)[:_KEPT_BYTES])


def _as_bytes(text: str) -> bytes:
    try:
        return text.encode(errors="surrogateescape")
    except UnicodeEncodeError:
        return text.encode(errors="backslashreplace")
