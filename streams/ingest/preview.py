"""Where an article would go, without storing it."""

from functools import partial

from matcher.archive import KeyedProfile
from matcher.article import Article
from matcher.clustering.cluster import Placement
from matcher.text.profile import is_digest
from storage import stories
from storage.archive import StoredArchive, arrivals
from storage.explanations import comparisons
from storage.views import Preview
from storage.window import texts_by_key
from streams.transaction import Writer

_NO_KEY = 0  # ids start at 1


def preview(writer: Writer, article: Article) -> Preview:
    models, profile = writer.models, writer.models.profiler(article)
    with writer.database.reading() as connection:
        archive = StoredArchive(connection, article.language, models.profiler)
        clusterer = writer.caught_up(connection, article.language)
        entry = KeyedProfile(_NO_KEY, arrivals(connection, article.language), article.published_at, profile)
        texts = partial(texts_by_key, connection, article.language, {_NO_KEY: article})
        score = partial(models.scorer.edges, article.language, texts)
        try:
            outcome = clusterer.cluster(archive, [entry], [_NO_KEY], score, remember=False)
        except BaseException:
            writer.caches.clear()  # a shard may be half loaded
            raise
        placed, edges = outcome.steps[0], outcome.edges.get(_NO_KEY, [])
        assert isinstance(placed, Placement)
        return Preview(
            decision=placed.decision,
            event_id=placed.event or None,
            story=stories.stories_by_id(connection, [placed.story]).get(placed.story),
            event_probability=placed.event_probability,
            story_probability=placed.story_probability,
            comparisons=comparisons(connection, (article.title, article.text, profile), edges, placed.original),
            digest=is_digest(profile),
        )
