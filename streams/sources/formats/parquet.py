"""Parquet."""

from typing import IO

import pyarrow
import pyarrow.parquet

from streams.sources.formats.rows import Row, Rows, as_json
from streams.sources.refusals import MAX_RECORD_BYTES, TOO_LONG, BrokenFileError

_ROWS_AT_ONCE = 64


def parquet_rows(content: IO[bytes], name: str) -> Rows:
    number = 0
    try:
        file = pyarrow.parquet.ParquetFile(
            content, buffer_size=2**20, pre_buffer=False, coerce_int96_timestamp_unit="us"
        )
        for batch in file.iter_batches(_ROWS_AT_ONCE, use_threads=False):
            for record in batch.cast(_in_microseconds(batch.schema), safe=False).to_pylist():
                number += 1
                row = Row(f"{name}:{number}", as_json(record))
                size = sum(len(value) for value in row.record.values() if isinstance(value, str))
                yield row if size <= MAX_RECORD_BYTES else row.refused(TOO_LONG)
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise BrokenFileError(f"{name}: not readable as Parquet after row {number}: {error}") from None


def _in_microseconds(schema: pyarrow.Schema) -> pyarrow.Schema:
    """Python's times hold no nanoseconds."""
    return pyarrow.schema(
        each.with_type(pyarrow.timestamp("us", each.type.tz)) if pyarrow.types.is_timestamp(each.type) else each
        for each in schema
    )
