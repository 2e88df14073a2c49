"""Compares two articles, with no database."""

from itertools import islice
from pathlib import Path

import numpy as np

from matcher.article import Article
from matcher.clustering.cluster import probability
from matcher.clustering.reposts import is_repost
from matcher.errors import BadQueryError, NewsloomError
from matcher.optional.dc_match.texts import doubts, most_doubted, opening
from matcher.scoring.drawing import draw_graph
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
    vectoriser = models.vectoriser(a.language)
    first, second = (vectoriser(models.profiler(article), article.published_at) for article in (a, b))
    scores, before = models.scorer([(first, second)]), None
    lengths = np.array([(len(first.tokens), len(second.tokens))])
    if len(most_doubted(doubts(lengths, scores[:, 1:]), 1)) and models.headlines and models.headlines.knows(a.language):
        before = list(map(probability, scores[0, 1:].tolist()))
        scores[:, 1:] = models.headlines.reconsider(
            [(opening(a.title, a.text), opening(b.title, b.text))], scores[:, 1:], a.language
        )
    cosine, event, story = scores[0].tolist()
    concepts = draw_graph((a, first), (b, second), models.profiler, models.trained.matcher.variant.communities)
    return Match(
        same_event=probability(event),
        same_story=probability(story),
        repost=is_repost(first, second),
        cosine=cosine,
        days_apart=None if first.time is None or second.time is None else abs(first.time - second.time) / 86_400,
        model=models.model_id,
        concepts=[Concept(*concept) for concept in concepts],
        graph_same_event=before[0] if before else None,
        graph_same_story=before[1] if before else None,
    )
