"""What corrections and the review queue return."""

from dataclasses import dataclass, field
from datetime import datetime

from storage.reading.views import Development, Story


@dataclass(frozen=True, slots=True)
class Correction:
    """`level` is that of `cluster_id` and `from_ids`: moving an article changes events, and moving an event stories."""

    id: int
    kind: str  # merge, split, move, rename, pin, hide, lead, unfold, keep, link, unlink, alias or part
    level: str
    made_at: datetime | None
    undone_at: datetime | None
    cluster_id: int  # that it merged into, started, moved to or renamed; the English story of a link; 0 for spellings
    title: str | None
    note: str | None
    from_ids: list[int] = field(default_factory=list)
    event_ids: list[int] = field(default_factory=list)
    article_ids: list[str] = field(default_factory=list)
    namespace: str = ""
    spellings: list[list[str]] = field(default_factory=list)  # a list for each entity
    editor: str | None = None
    cluster_title: str = ""  # these three are as of now
    from_titles: list[str] = field(default_factory=list)
    member_titles: list[str] = field(default_factory=list)  # of the events or articles named

    def describe(self) -> str:
        if self.spellings:
            more = f"; and {len(self.spellings) - 1:,} more entities" if len(self.spellings) > 1 else ""
            return f"{'join' if self.kind == 'alias' else 'part'} the spellings {_listed(self.spellings[0])}{more}"
        if self.kind in ("link", "unlink"):
            return f"{self.kind} stories {self.from_ids[0]} and {self.cluster_id}"
        target = f"{self.level} {self.cluster_id}"
        sources = f"{self.level} {_listed(self.from_ids)}"
        if self.kind == "rename":
            return f"rename {target} to {self.title!r}"
        if self.kind in ("pin", "hide"):
            return f"{self.kind} {target}"
        if self.kind == "keep":
            return f"keep {target} " + (f"apart from {sources}" if self.from_ids else "whole")
        if self.kind in ("lead", "unfold"):
            return f"{'lead with' if self.kind == 'lead' else 'unfold'} article {self.article_ids[0]} in {target}"
        if self.kind == "merge":
            return f"merge {sources} into {target}"
        moved = f"article {_listed(self.article_ids)}" if self.article_ids else f"event {_listed(self.event_ids)}"
        return f"{self.kind} {moved} from {sources} to {target}"


def _listed(items: list[int] | list[str]) -> str:
    return ", ".join(map(str, items[:3])) + (f" and {len(items) - 3} more" if len(items) > 3 else "")


@dataclass(frozen=True, slots=True)
class Doubt:
    """One story that may be two, or two that may be one."""

    kind: str  # split or merge
    stories: list[Story]
    article_count: int
    links: int  # the pairs of articles across the two sides that the model takes for one story
    staying: list[Development] = field(default_factory=list)  # of a split: each side's events, the largest first
    leaving: list[Development] = field(default_factory=list)
