"""Which encoding some bytes are in."""

import codecs
import json
import re

from streams.sources.files import CHUNK

_WIDE = ["utf_8", "utf_16_le", "utf_16_be"]
_LEGACY = ["gb18030", "cp950", "big5hkscs", "cp1252"]  # with more to choose from, short files get guessed wrong
# What is labelled with the name on the left is in practice the larger set on the right.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950", "iso8859-1": "cp1252"}
_DECLARED = re.compile(rb"""<(?:\?xml|meta)[^<>]{0,200}(?:encoding|charset)=["']?([\w-]+)""", re.I)
_LINE_WITH_HIGH_BYTE = re.compile(rb"(?<![^\r\n])[^\r\n\x80-\xff]*+[\x80-\xff][^\r\n]*+")


def codec_name(label: str) -> str | None:
    try:
        b"".decode(label) or "a".encode(label)
    except (LookupError, ValueError):
        return None
    return _SUPERSETS.get(name := codecs.lookup(label).name, name)


def marked_encoding(start: bytes) -> str | None:
    """By a byte order mark."""
    return name if (name := json.detect_encoding(start)) in ("utf-8-sig", "utf-16", "utf-32") else None


def is_wide(start: bytes) -> bool:
    return start[:4096].count(0) > max(3, len(start[:4096]) // 100)


def encoding_of(data: bytes, label: str | None) -> str:
    """UTF-8 with a few bad bytes is still UTF-8. A label counts only for what is not, since labels are often wrong."""
    if is_wide(data):
        sample, candidates = data[: len(data) & ~1], _WIDE
    else:
        as_utf8 = codecs.getincrementaldecoder("utf-8")("surrogateescape").decode(data)
        bad = len(as_utf8) - len(as_utf8.encode(errors="ignore").decode())
        if not as_utf8.isascii() and 3 * bad <= len(as_utf8) - len(as_utf8.encode("ascii", "ignore")):
            return "utf-8"
        declared = _DECLARED.search(data[:4096])
        for name in map(codec_name, filter(None, [label, declared and declared[1].decode()])):
            if name and not name.startswith(("utf", "ascii", "cp1252")):
                return name
        # The library samples its input, and would miss a few such lines among many in ASCII.
        lines = _LINE_WITH_HIGH_BYTE.findall(data)
        # The last line may end in the middle of a character.
        whole = lines if len(data) < CHUNK else lines[:-1] or [lines[0].rstrip(bytes(range(0x30, 0x100))) or lines[0]]
        sample, candidates = b"\n".join(whole), _LEGACY
    from charset_normalizer import from_bytes

    best = from_bytes(sample, cp_isolation=candidates, threshold=0.5, preemptive_behaviour=False).best()
    return "utf-8" if best is None else best.encoding


def _as_hkscs(error: UnicodeError) -> tuple[str | bytes, int]:
    assert isinstance(error, UnicodeDecodeError)
    try:
        return error.object[error.start : error.start + 2].decode("big5hkscs"), error.start + 2
    except UnicodeDecodeError:
        return codecs.lookup_error("surrogateescape")(error)


# Hong Kong's pages say Big5 and use its supplement, which cp950 lacks.
codecs.register_error("newsloom.hkscs", _as_hkscs)


def decoder_for(encoding: str) -> codecs.IncrementalDecoder:
    """Bytes that do not decode become lone surrogates, where the encoding allows."""
    name = codecs.lookup(encoding).name
    errors = "replace" if name.startswith(("utf-16", "utf-32")) else "surrogateescape"
    return codecs.getincrementaldecoder(name)("newsloom.hkscs" if name == "cp950" else errors)
