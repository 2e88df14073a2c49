"""Sorts Chinese and English news into events and stories.

    import newsloom

    with newsloom.Newsloom("news.db") as loom:
        loom.ingest("articles.jsonl")
        for story in loom.stories():
            print(story.title, [event.title for event in loom.timeline(story.id).events])

The names in `__all__` are the whole public Python API.
"""

from matcher.errors import BadQueryError, ConflictError, NewsloomError, NotFoundError
from matcher.metrics import Agreement
from matcher.search.problems import QuerySyntaxError
from newsloom.api import Newsloom
from storage.reading.views import (
    Article,
    ArticleSummary,
    Change,
    Comparison,
    Correction,
    DayCount,
    Entity,
    EntityProfile,
    Event,
    Explanation,
    Hit,
    LanguageStatus,
    Link,
    Original,
    Page,
    Preview,
    Related,
    Results,
    Run,
    SearchResult,
    Sentence,
    Spelling,
    Status,
    StoredRefusal,
    Story,
    Timeline,
)
from streams.recluster.report import ReclusterExample, ReclusterReport, SectionReport
from streams.report import IngestReport, PublishReport
from streams.results import Calibration, Concept, Evaluation, Match
from streams.sources.refusals import Refusal

__all__ = [
    "Agreement",
    "Article",
    "ArticleSummary",
    "BadQueryError",
    "Calibration",
    "Change",
    "Comparison",
    "Concept",
    "ConflictError",
    "Correction",
    "DayCount",
    "Entity",
    "EntityProfile",
    "Evaluation",
    "Event",
    "Explanation",
    "Hit",
    "IngestReport",
    "LanguageStatus",
    "Link",
    "Match",
    "Newsloom",
    "NewsloomError",
    "NotFoundError",
    "Original",
    "Page",
    "Preview",
    "PublishReport",
    "QuerySyntaxError",
    "ReclusterExample",
    "ReclusterReport",
    "Refusal",
    "Related",
    "Results",
    "Run",
    "SearchResult",
    "SectionReport",
    "Sentence",
    "Spelling",
    "Status",
    "StoredRefusal",
    "Story",
    "Timeline",
]
