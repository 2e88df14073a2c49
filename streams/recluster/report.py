"""What a run did, or would do."""

from dataclasses import dataclass, field, fields
from datetime import datetime
from itertools import product
from typing import TYPE_CHECKING, Literal, get_args

from matcher.article import LEVELS, Level
from storage import export
from storage.database import Connection
from storage.titles import cluster_titles
from storage.views import ArticleSummary, Run

if TYPE_CHECKING:
    from streams.recluster.plan import Plan

_EXAMPLES = 3
Kind = Literal["merge", "split", "move"]


@dataclass(frozen=True, slots=True)
class ReclusterExample:
    kind: Kind
    level: Level
    from_id: int
    to_id: int | None  # None for a split, whose new id is issued when it is applied
    article_count: int
    article: ArticleSummary  # one that goes
    other: ArticleSummary  # one that it joins or, in a split, leaves
    from_title: str = ""  # before the run
    to_title: str | None = None


@dataclass(frozen=True, slots=True)
class SectionReport:
    """The accuracies are on the publishers' labels that were held out; None if too few had one to learn from."""

    language: str
    articles: int
    labelled: int
    held_out: int = 0
    accuracy: float | None = None
    arrival_accuracy: float | None = None
    svm_accuracy: float | None = None
    relabelled: int = 0

    def describe(self, dry_run: bool) -> str:
        if self.accuracy is None or self.arrival_accuracy is None:
            return "too few have a publisher's section; it takes 50, with 10 each in two sections"
        scores = f"TensorGCN {self.accuracy:.1%}, arrival model {self.arrival_accuracy:.1%}"
        changed = f"{self.relabelled:,} {'would be ' * dry_run}relabelled"
        outcome = changed if self.accuracy > self.arrival_accuracy else "labels kept"
        return f"on {self.held_out:,} held out, {scores}, linear SVM {self.svm_accuracy:.1%}; {outcome}"


@dataclass(slots=True)
class ReclusterReport:
    """A part of a cluster that goes to another old one is a move, and one that starts a new cluster a split."""

    since: datetime | None
    until: datetime | None
    dry_run: bool
    articles: int = 0
    moved: int = 0  # the articles whose event or story gets another id
    deferred: int = 0  # articles left for the next run, because their clusters changed meanwhile
    event_merges: int = 0
    event_splits: int = 0
    event_moves: int = 0
    story_merges: int = 0
    story_splits: int = 0
    story_moves: int = 0
    reprofiled: int = 0
    pairs_scored: int = 0
    pairs_reused: int = 0
    examples: list[ReclusterExample] = field(default_factory=list)
    sections: list[SectionReport] = field(default_factory=list)
    older: int = 0  # the articles from before `since` that the default window took in with their stories

    def counts(self) -> dict[str, int]:
        recorded = {each.name for each in fields(Run) if each.type is int}
        return {each.name: getattr(self, each.name) for each in fields(self) if each.name in recorded}

    def add(self, connection: Connection, plan: "Plan", inside: set[int], older: set[int]) -> None:
        for at, key in enumerate(plan.keys):
            if key in inside:
                self.articles += plan.weights[at]
                self.older += plan.weights[at] * (key in older)
                if any(plan.old[level][at] != plan.new[level].ids[at] for level in LEVELS):
                    self.moved += plan.weights[at]
        for level in LEVELS:
            for kind, changes in _changes(plan, level).items():
                setattr(self, f"{level}_{kind}s", getattr(self, f"{level}_{kind}s") + len(changes))
                for size, old, new, *pair in sorted(changes, reverse=True)[:_EXAMPLES]:
                    goes, other = map(export.summaries(connection, pair).__getitem__, pair)
                    to_id, titles = new if new > 0 else None, cluster_titles(connection, level, [old, new])
                    self.examples.append(
                        ReclusterExample(kind, level, old, to_id, size, goes, other, titles[old], titles.get(new))
                    )

    def keep_largest_examples(self, start: int) -> None:
        """Of those from `start` on, which several parts of one language gave."""
        largest = sorted(self.examples[start:], key=lambda each: -each.article_count)
        self.examples[start:] = [
            example
            for wanted in product(LEVELS, get_args(Kind))
            for example in [each for each in largest if (each.level, each.kind) == wanted][:_EXAMPLES]
        ]


def _changes(plan: "Plan", level: Level) -> dict[Kind, list[tuple[int, ...]]]:
    """Each is a size, the two ids, and the keys of two articles that show it."""
    changes: dict[Kind, list[tuple[int, ...]]] = {"merge": [], "split": [], "move": []}
    parts, heirs = plan.parts(level), plan.new[level].heirs
    for old, own in parts.items():
        for new, positions in own.items():
            if new != old:
                kind: Kind = "merge" if new == heirs[old] else "move" if new > 0 else "split"
                others = parts[new][new] if new > 0 else own[heirs[old]]
                pair = (plan.keys[each[len(each) // 2]] for each in (positions, others))
                changes[kind].append((sum(plan.weights[at] for at in positions), old, new, *pair))
    return changes
