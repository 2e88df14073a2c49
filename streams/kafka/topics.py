"""The topics, and what they are created with."""

import re
import zlib
from typing import Any, NamedTuple

from streams.settings import SettingError
from streams.sources.records import MAX_RECORD_BYTES

MAX_MESSAGE_BYTES = MAX_RECORD_BYTES + 2 * 2**20  # a record with its profile, or a record a little over the limit
# Widely published languages, so that these share a partition only when there are too few.
_COMMON_LANGUAGES = "zh en es fr de ru pt ar ja it pl ko".split()


class Topics(NamedTuple):
    articles: str
    profiles: str
    changes: str
    dead_letters: str

    @classmethod
    def named(cls, prefix: str) -> "Topics":
        if not re.fullmatch(r"[A-Za-z0-9._-]{1,200}", prefix):
            raise SettingError(f"topic_prefix may hold only letters, digits, '.', '_' and '-', not {prefix!r}")
        return cls(*(f"{prefix}.{name.replace('_', '-')}" for name in cls._fields))

    def layouts(self, partitions: int) -> dict[str, dict[str, Any]]:
        return {
            topic: {
                "num_partitions": partitions if topic in (self.articles, self.profiles) else 1,
                "configs": {"max.message.bytes": str(MAX_MESSAGE_BYTES)},
            }
            for topic in self
        }


def partition_for(language: str) -> int:
    """Of the profiles topic, modulo its partitions. One worker owns each, so a language is placed in order."""
    return _COMMON_LANGUAGES.index(language) if language in _COMMON_LANGUAGES else zlib.crc32(language.encode())
