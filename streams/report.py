"""What was done with a source."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING

from streams.sources.refusals import Refusal

if TYPE_CHECKING:
    from streams.sources.source import Source

_KEPT = 100


@dataclass(slots=True)
class Report:
    refused: int = 0
    refusals: list[Refusal] = field(default_factory=list)  # the latest hundred; the database gets them all
    noted: int = 0
    notes: list[str] = field(default_factory=list)  # the latest hundred: the columns used, dates left unread, ...
    read: int = 0  # records; those of files are all read before the first is clustered
    share_done: float | None = None  # of the input, where its size is known

    def refuse(self, refusals: Sequence[Refusal], count: int | None = None) -> None:
        self.refused += len(refusals) if count is None else count
        self.refusals = [*self.refusals, *refusals][-_KEPT:]

    def follow(self, source: "Source") -> None:
        self.read, self.share_done = source.read, source.share_done
        while source.notes:
            self.noted += 1
            self.notes = [*self.notes[1 - _KEPT :], source.notes.popleft()]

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
        self.refuse(other.refusals, other.refused)


@dataclass(slots=True)
class PublishReport(Report):
    published: int = 0
