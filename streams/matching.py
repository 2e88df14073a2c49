"""Compares two articles, with no database."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from matcher.article import Article
from matcher.errors import BadQueryError, NewsloomError
from streams.sources.files import opened
from streams.sources.records import MAX_RECORD_BYTES, UnreadableError, parse_json, to_article

if TYPE_CHECKING:
    from streams.pipeline.engine import Engine


@dataclass(frozen=True, slots=True)
class Concept:
    """A vertex of the pair's concept graph."""

    name: str
    similarity: float  # TF-IDF cosine of the two articles' sentences on it
    sentences_a: list[str]
    sentences_b: list[str]
    edges: list[float]  # its weight to each concept of the match, in their order


@dataclass(frozen=True, slots=True)
class Match:
    same_event: float
    same_story: float
    repost: bool
    cosine: float
    days_apart: float | None
    model: str
    concepts: list[Concept]


def read_article(path: str | Path) -> Article:
    """One JSON object, or plain text whose first line is the title if more lines follow."""
    with opened(str(path)) as (_, content):
        data = content.read(MAX_RECORD_BYTES + 1)
    try:
        if data.lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"{"):
            return to_article(parse_json(data))
        title, _, text = data.decode("utf-8-sig").strip().partition("\n")
        return to_article(
            {"title": title, "text": text} if text and len(title) <= 200 else {"text": f"{title}\n{text}"}
        )
    except (UnreadableError, UnicodeDecodeError) as error:
        raise NewsloomError(f"{path}: {error}") from None


def match(engine: "Engine", a: Article, b: Article) -> Match:
    from matcher.clustering.cluster import probability
    from matcher.clustering.reposts import is_repost
    from matcher.scoring.drawing import draw_graph

    if a.language != b.language:
        raise BadQueryError(f"the articles are in different languages ({a.language}, {b.language}), which never match")
    weigher = engine.weigher(a.language)
    first, second = (weigher(engine.profiler(article), article.published_at) for article in (a, b))
    cosine, event, story = engine.scorer([(first, second)])[0].tolist()
    concepts = draw_graph((a, first), (b, second), engine.profiler, engine.model.matcher.variant.communities)
    return Match(
        same_event=probability(event),
        same_story=probability(story),
        repost=is_repost(first, second),
        cosine=cosine,
        days_apart=None if first.time is None or second.time is None else abs(first.time - second.time) / 86_400,
        model=engine.model_id,
        concepts=[Concept(*concept) for concept in concepts],
    )
