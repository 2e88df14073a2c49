"""Excel workbooks. Every visible sheet that has a header is read."""

import warnings
import zipfile
from datetime import datetime, time
from itertools import chain, islice
from typing import IO, Any

import openpyxl
from openpyxl.utils.escape import unescape

from matcher.errors import NewsloomError
from streams.sources.fields import FieldMap, is_blank
from streams.sources.formats.rows import Row, Rows, as_json
from streams.sources.formats.tables import HEADER_REACH, Header, header_merit, no_header
from streams.sources.records import Notify
from streams.sources.refusals import MAX_RECORD_BYTES, MIB, TOO_LONG, BrokenFileError

_MAX_SHARED_STRINGS = 1024 * MIB  # the one part that is held in memory
_MAX_RATIO = 200  # of compression; real sheets stay under 30


def workbook_rows(content: IO[bytes], name: str, mapping: FieldMap, notify: Notify) -> Rows:
    try:
        _check_parts(content, name)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            book = openpyxl.load_workbook(content, read_only=True, data_only=True, keep_links=False)
        yield from _sheets(book, name, mapping, notify)
    except NewsloomError:
        raise
    except Exception as error:  # openpyxl raises whatever its parsers do
        raise BrokenFileError(
            f"{name}: not a readable workbook: {str(error).strip().splitlines()[:1] or error!r}"
        ) from None


def _check_parts(content: IO[bytes], name: str) -> None:
    parts = zipfile.ZipFile(content).infolist()
    if not any(part.filename.startswith("xl/") for part in parts):
        raise BrokenFileError(f"{name}: a zip file, and not an xlsx workbook; unpack it, or save it as xlsx or CSV")
    for part in parts:
        inflated = part.file_size > max(MAX_RECORD_BYTES, _MAX_RATIO * part.compress_size)
        if inflated or ("sharedStrings" in part.filename and part.file_size > _MAX_SHARED_STRINGS):
            raise BrokenFileError(f"{name}: {part.filename} unpacks to {part.file_size // MIB} MiB, over the limit")


def _cell(value: Any) -> Any:
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return unescape(value) if isinstance(value, str) else as_json(value)


def _sheets(book: Any, name: str, mapping: FieldMap, notify: Notify) -> Rows:
    skipped, read = [], False
    for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
        sheet.reset_dimensions()  # other programs write wrong ones
        rows = (list(map(_cell, cells)) for cells in sheet.iter_rows(values_only=True))
        first = list(islice(rows, HEADER_REACH))
        merits = [header_merit(cells, mapping) for cells in first]
        if not any(merits):
            skipped += [(sheet.title, first)] if not all(map(is_blank, chain(*first))) else []
            continue
        at, read = merits.index(max(merits)), True
        header = Header(first[at] + [None] * 64)  # a cell beside the table is a column without a name
        for number, cells in enumerate(chain(first[at + 1 :], rows), at + 2):
            row = header.row(f"{name}:{sheet.title}:{number}", cells + [None] * (header.width - len(cells)))
            if isinstance(row, Row) and sum(len(cell) for cell in cells if isinstance(cell, str)) > MAX_RECORD_BYTES:
                yield row.refused(TOO_LONG)
            elif row:
                yield row
    if skipped and not read:
        raise NewsloomError(no_header(name, skipped[0][1]))
    for title, _ in skipped:
        notify(f"{name}: skipped the sheet {title!r}, which has no title or text column")
