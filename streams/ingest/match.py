"""Compares two articles, with no database."""

from itertools import islice
from math import isnan
from pathlib import Path

from matcher.archive import KeyedProfile
from matcher.article import Article
from matcher.clustering.cluster import probability
from matcher.clustering.reposts import is_repost
from matcher.errors import BadQueryError, NewsloomError
from matcher.scoring.drawing import draw_graph
from matcher.text.document_cache import DocumentCache
from streams.models import Models
from streams.reports import Concept, Match
from streams.sources.formats.detection import file_rows
from streams.sources.formats.rows import Row
from streams.sources.records import Reading, to_article
from streams.sources.refusals import Refusal, UnreadableError


def read_article(path: str | Path, reading: Reading) -> Article:
    """From a file of any kind that holds exactly one."""
    rows = list(islice(file_rows(str(path), reading, lambda _: None, else_text=True), 2))
    if rows and isinstance(rows[0], Refusal):
        raise NewsloomError(f"{rows[0].origin}: {rows[0].reason}")
    if len(rows) != 1 or not isinstance(rows[0], Row):
        raise NewsloomError(f"{path}: it must hold one article, and holds {'more' if rows else 'none'}")
    try:
        return to_article(rows[0].record, reading)
    except UnreadableError as error:
        raise NewsloomError(f"{path}: {error}") from None


def match(models: Models, a: Article, b: Article) -> Match:
    if a.language != b.language:
        raise BadQueryError(
            "the articles are in different languages ({language}, {other_language}), which never match",
            language=a.language,
            other_language=b.language,
        )
    documents, by_key = DocumentCache(models.vectoriser(a.language)), {0: a, 1: b}
    first, second = (
        documents.add(KeyedProfile(key, key, each.published_at, models.profiler(each))) for key, each in by_key.items()
    )
    (edge,) = models.scorer.edges(a.language, lambda _: by_key, [(0, 1)], documents)
    concepts = draw_graph((a, first), (b, second), models.profiler, models.trained.matcher.variant.communities)
    return Match(
        same_event=probability(edge.event),
        same_story=probability(edge.story),
        repost=is_repost(first, second) or is_repost(second, first),
        cosine=edge.cosine,
        days_apart=None if first.time is None or second.time is None else abs(first.time - second.time) / 86_400,
        model=models.model_id,
        concepts=[Concept(*concept) for concept in concepts],
        graph_same_event=None if isnan(edge.graph_event) else probability(edge.graph_event),
        graph_same_story=None if isnan(edge.graph_story) else probability(edge.graph_story),
    )
