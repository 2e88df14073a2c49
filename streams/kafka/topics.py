"""The topics, and what they are created with."""

import re
from typing import Any, NamedTuple

from streams.settings import SettingError
from streams.sources.records import MAX_RECORD_BYTES

MAX_MESSAGE_BYTES = MAX_RECORD_BYTES + 2 * 2**20  # a record with its profile, or a record a little over the limit
_PARTITION_OF = {"zh": 0, "en": 1}
_SHORT_LIVED = {"retention.ms": "600000", "segment.ms": "600000"}


class Topics(NamedTuple):
    articles: str
    profiles: str
    pairs: str
    scores: str
    changes: str
    dead_letters: str

    @classmethod
    def named(cls, prefix: str) -> "Topics":
        if not re.fullmatch(r"[A-Za-z0-9._-]{1,200}", prefix):
            raise SettingError(f"topic_prefix may hold only letters, digits, '.', '_' and '-', not {prefix!r}")
        return cls(*(f"{prefix}.{name.replace('_', '-')}" for name in cls._fields))

    def layouts(self, partitions: int) -> dict[str, dict[str, Any]]:
        counts = {self.articles: partitions, self.pairs: partitions, self.profiles: len(_PARTITION_OF) + 1}
        return {
            topic: {
                "num_partitions": counts.get(topic, 1),
                "configs": {"max.message.bytes": str(MAX_MESSAGE_BYTES)}
                | (_SHORT_LIVED if topic in (self.pairs, self.scores) else {}),
            }
            for topic in self
        }


def partition_for(language: str | None) -> int:
    """Of the profiles topic. One worker owns each partition, which is what makes placing serial per language."""
    return _PARTITION_OF.get(language or "", len(_PARTITION_OF))
