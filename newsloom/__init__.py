"""Sorts news in any language into events and stories.

    import newsloom

    with newsloom.Newsloom("news.db") as loom:
        loom.ingest("articles.jsonl")
        for story in loom.stories():
            print(story.title, [event.title for event in loom.timeline(story.id).events])

The names in `__all__` are the whole public Python API.
"""

import newsloom.shadowing  # noqa: F401  (first, since the imports below are the ones that would fail)
from matcher.errors import BadQueryError, ConflictError, NewsloomError, NotFoundError
from matcher.metrics import Agreement
from matcher.search.query import QuerySyntaxError
from newsloom.api.clustering import Clustering, EventRow, Label, StoryRow, cluster
from newsloom.api.running import Newsloom
from storage.ask import Answer
from storage.correction_log import Correction
from storage.feeds import Feed
from storage.reports import Figure, FigureRow, Report, ReportEvent
from storage.review import Doubt
from storage.views import (
    Article,
    ArticleSummary,
    Change,
    Comparison,
    Coverage,
    DayCount,
    Development,
    Entity,
    EntityProfile,
    Event,
    Explanation,
    Headline,
    Hit,
    LanguageStatus,
    Link,
    Original,
    OutletCoverage,
    Page,
    Preview,
    Related,
    Results,
    Run,
    RunnerUp,
    SearchResult,
    Sentence,
    SilentOutlet,
    Spelling,
    Status,
    StoredRefusal,
    Story,
    Timeline,
    Trouble,
)
from storage.watches import Alert, Briefing, BriefingEvent, BriefingStory, DeliveryReport, Receiver, Watch, WatchPreview
from streams.recluster.report import ReclusterExample, ReclusterReport, SectionReport
from streams.reports import Calibration, Concept, Evaluation, FeedImport, IngestReport, Match, PublishReport
from streams.sources.refusals import Refusal

__all__ = [
    "Agreement",
    "Alert",
    "Answer",
    "Article",
    "ArticleSummary",
    "BadQueryError",
    "Briefing",
    "BriefingEvent",
    "BriefingStory",
    "Calibration",
    "Change",
    "Clustering",
    "Comparison",
    "Concept",
    "ConflictError",
    "Correction",
    "Coverage",
    "DayCount",
    "DeliveryReport",
    "Development",
    "Doubt",
    "Entity",
    "EntityProfile",
    "Evaluation",
    "Event",
    "EventRow",
    "Explanation",
    "Feed",
    "FeedImport",
    "Figure",
    "FigureRow",
    "Headline",
    "Hit",
    "IngestReport",
    "Label",
    "LanguageStatus",
    "Link",
    "Match",
    "Newsloom",
    "NewsloomError",
    "NotFoundError",
    "Original",
    "OutletCoverage",
    "Page",
    "Preview",
    "PublishReport",
    "QuerySyntaxError",
    "Receiver",
    "ReclusterExample",
    "ReclusterReport",
    "Refusal",
    "Related",
    "Report",
    "ReportEvent",
    "Results",
    "Run",
    "RunnerUp",
    "SearchResult",
    "SectionReport",
    "Sentence",
    "SilentOutlet",
    "Spelling",
    "Status",
    "StoredRefusal",
    "Story",
    "StoryRow",
    "Timeline",
    "Trouble",
    "Watch",
    "WatchPreview",
    "cluster",
]
