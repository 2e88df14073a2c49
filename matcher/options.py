"""What a user may tune in clustering."""

from dataclasses import dataclass, replace

from matcher.article import DAY, Level

_CAUTION = 0.2  # log-odds


@dataclass(frozen=True, slots=True)
class ClusteringOptions:
    event_window_days: int = 7
    story_window_days: int = 730
    event_breadth: float = 0.0  # log-odds added to every join and merge
    story_breadth: float = 0.0

    def breadth(self, level: Level) -> float:
        return self.event_breadth if level == "event" else self.story_breadth

    def broadened(self, level: Level, breadth: float) -> "ClusteringOptions":
        return replace(self, event_breadth=breadth) if level == "event" else replace(self, story_breadth=breadth)

    def cautious(self) -> "ClusteringOptions":
        """For a language of which no word's frequency is known, where common words look like evidence."""
        return replace(self, event_breadth=self.event_breadth - _CAUTION, story_breadth=self.story_breadth - _CAUTION)

    def in_window(self, level: Level, a: int | None, b: int | None) -> bool:
        days = self.event_window_days if level == "event" else self.story_window_days
        return a is None or b is None or abs(a // DAY - b // DAY) <= days
