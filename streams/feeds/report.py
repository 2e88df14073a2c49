"""What was done with an OPML list."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class FeedImport:
    added: int = 0
    repeated: int = 0  # stored already
    refusals: list[str] = field(default_factory=list)  # each an address and the reason
