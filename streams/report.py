"""What was done with a source."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields

from streams.sources.records import Refusal

_KEPT_REFUSALS = 20


@dataclass(slots=True)
class Report:
    refused: int = 0
    refusals: list[Refusal] = field(default_factory=list)  # the first few; the database gets them all
    share_read: float | None = None  # of the input, where its size is known

    def refuse(self, refusals: Sequence[Refusal]) -> None:
        self.refused += len(refusals)
        self.refusals += refusals[: _KEPT_REFUSALS - len(self.refusals)]

    def counts(self) -> dict[str, int]:
        names = [each.name for each in fields(self)[len(fields(Report)) :]]
        return {name: getattr(self, name) for name in (*names, "refused")}


@dataclass(slots=True)
class IngestReport(Report):
    new: int = 0
    repeated: int = 0
    updated: int = 0

    def add(self, other: "IngestReport") -> None:
        self.new += other.new
        self.repeated += other.repeated
        self.updated += other.updated
        self.refuse(other.refusals)


@dataclass(slots=True)
class PublishReport(Report):
    published: int = 0
