"""What an ingestion did."""

from dataclasses import dataclass, field

from streams.sources.records import Refusal

_KEPT_REFUSALS = 20


@dataclass(slots=True)
class IngestReport:
    new: int = 0
    repeated: int = 0
    updated: int = 0
    refused: int = 0
    refusals: list[Refusal] = field(default_factory=list)  # the first few; the database has them all
    share_read: float | None = None  # of the input, where its size is known

    def add(self, other: "IngestReport") -> None:
        self.new += other.new
        self.repeated += other.repeated
        self.updated += other.updated
        self.refused += other.refused
        self.refusals += other.refusals[: _KEPT_REFUSALS - len(self.refusals)]
