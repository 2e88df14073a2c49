"""Where an article would go, without storing it."""

from matcher.archive import Entry
from matcher.article import Article
from matcher.clustering.cluster import Placement
from storage.reading import stories
from storage.reading.archive import StoredArchive, arrivals
from storage.reading.explanations import comparisons
from storage.reading.views import Preview
from streams.second_opinions import reconsider
from streams.transaction import Writer

_NO_KEY = 0  # ids start at 1


def preview(writer: Writer, article: Article) -> Preview:
    profile, scorer = writer.models.profiler(article), writer.models.scorer
    with writer.database.reading() as connection:
        archive = StoredArchive(connection, article.language)
        clusterer = writer.caught_up(connection, article.language)
        entries = [Entry(_NO_KEY, arrivals(connection, article.language), article.published_at, profile)]
        try:
            found = clusterer.retriever.retrieve(archive, entries, remember=False)
            links = clusterer.score(entries, found, scorer)
            links = reconsider(writer.models, connection, clusterer.documents, {_NO_KEY: article}, links)
            placed = clusterer.decide(archive, entries, found, links, [_NO_KEY]).steps[0]
        except BaseException:
            writer.caches.clear()  # a shard may be half loaded
            raise
        clusterer.documents.trim()
        assert isinstance(placed, Placement)
        return Preview(
            decision=placed.decision,
            event_id=placed.event or None,
            story=stories.stories_by_id(connection, [placed.story]).get(placed.story),
            event_probability=placed.event_probability,
            story_probability=placed.story_probability,
            comparisons=comparisons(connection, (article.title, article.text, profile), links[0], placed.original),
        )
