"""Tells a file's format, by its content first and its name second, and reads it."""

import re
from collections.abc import Callable
from typing import IO, Any

from matcher.errors import NewsloomError
from streams.sources.files import DAMAGE, display_name, opened, seekable, suffix_of
from streams.sources.formats import feeds, pages
from streams.sources.formats.delimited import best_layout, delimited_rows
from streams.sources.formats.json_text import json_rows
from streams.sources.formats.rows import Row, Rows
from streams.sources.formats.tables import no_columns
from streams.sources.records import Notify, Reading
from streams.sources.refusals import MAX_FEED_BYTES, MAX_RECORD_BYTES, BrokenFileError, Refusal
from streams.sources.text import Text

_UNREAD = {
    b"\xd0\xcf\x11\xe0": "an old or encrypted Office file; save it as xlsx or CSV",
    b"%PDF": "a PDF; save its text",
    b"SQLite format": "a database; to use it, give it as --db",
    b"\x28\xb5\x2f\xfd": "compressed with zstd; unpack it, or use gzip, xz or bz2",
    b"7z\xbc\xaf": "a 7z archive; unpack it",
    b"Rar!": "a RAR archive; unpack it",
}
_JSON = re.compile(r'\s*(?:\{\s*(?:["}]|$)|\[\s*(?:[{\]]|$))')
_HTML = re.compile(r"\s*<(?:!doctype html|html|head|body|article|meta|h1)|\s*<[!?][\s\S]{0,2000}<html", re.I)
_UTF8 = (None, "utf-8", "utf-8-sig")


def file_rows(file: str, reading: Reading, notify: Notify, *, else_text: bool = False) -> Rows:
    with opened(file) as content:
        yield from read_rows(content, display_name(file), suffix_of(file), reading, notify, else_text=else_text)


def read_rows(
    content: IO[bytes],
    name: str,
    suffix: str,
    reading: Reading,
    notify: Notify,
    *,
    label: str | None = None,
    base: str | None = None,
    else_text: bool = False,
) -> Rows:
    """`label` is the encoding that a server named, and `base` the URL after any redirects.

    With `else_text`, what has no known form is one plain article.
    """
    try:
        start: bytes = content.peek(300)  # type: ignore[attr-defined]
        if start.startswith(b"PK\x03\x04"):
            from streams.sources.formats.workbooks import workbook_rows

            with seekable(content) as copy:
                yield from workbook_rows(copy, name, reading.mapping, notify)
        elif start.startswith(b"PAR1\x15"):
            from streams.sources.formats.parquet import parquet_rows

            with seekable(content) as copy:
                yield from parquet_rows(copy, name)
        elif what := next((what for magic, what in _UNREAD.items() if start.startswith(magic)), None):
            raise BrokenFileError(f"{name}: this is {what}")
        elif start[257:262] == b"ustar":
            raise BrokenFileError(f"{name}: this is a tar archive; unpack it, and give the folder")
        else:
            text = Text(content, name, reading.encoding, label, base)
            yield from _text_rows(text, suffix, reading, else_text or suffix in ("txt", "md"))
            if text.encoding not in (*_UTF8, reading.encoding):
                notify(f"{name}: read as {text.encoding}; if that is wrong, give --encoding")
    except DAMAGE as error:
        raise BrokenFileError(f"{name}: damaged or cut short: {error}") from None
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        # A parser's bug on one file must not end the others.
        raise BrokenFileError(f"{name}: cannot be read: {type(error).__name__}: {error}") from error


def _text_rows(text: Text, suffix: str, reading: Reading, else_text: bool) -> Rows:
    head, name = text.head, text.name
    if not head.strip():
        return
    if _JSON.match(head) or suffix in ("jsonl", "ndjson", "json"):
        yield from json_rows(text, reading.mapping, named_lines=suffix in ("jsonl", "ndjson"))
    elif head.lstrip().startswith("<") and (root := feeds.root_of(head)):
        whole = text.whole(MAX_FEED_BYTES)
        yield from feeds.opml_rows(whole, name) if root == "opml" else feeds.xml_feed_rows(whole, name, text.base)
    elif suffix in ("html", "htm", "xhtml") or _HTML.match(head):
        yield _single(text, pages.page_record)
    elif head.lstrip().startswith("<?xml") or suffix in ("xml", "rss", "atom", "opml"):
        raise BrokenFileError(f"{name}: not RSS, Atom or OPML")
    elif (layout := best_layout(head, reading.mapping)).merit > (else_text and not reading.mapping):
        yield from delimited_rows(text, layout)
    elif else_text:
        yield _single(text, pages.text_record)
    elif re.search(r'^\{".*\}\s*$', head[:50_000], re.M):  # JSON Lines whose first line is bad
        yield from json_rows(text, reading.mapping, named_lines=True)
    else:
        raise NewsloomError(no_columns(name, layout.cells))


def _single(text: Text, read: Callable[[str], dict[str, Any]]) -> Row | Refusal:
    whole = text.whole(MAX_RECORD_BYTES)
    fault = text.fault_in(whole)
    return Refusal.of(text.name, fault, whole) if fault else Row(text.name, read(whole), has_own_names=False)
