"""Stories that are near one, without being part of it."""

from matcher.clustering.centroids import centroid_of, cosine
from matcher.clustering.cluster import Centroid, Cluster
from matcher.text.search_terms import lookup_of
from storage import stories
from storage.archive import StoredArchive
from storage.database import Connection
from storage.explanations import stories_compared_with
from storage.lists import Filters
from storage.matches import latest_matches
from storage.views import Related
from streams.timelines.summariser import Subject, Summariser

_KEYWORDS, _MATCHES = 3, 60
_MIN_COSINE = 0.1


def related(connection: Connection, summariser: Summariser, story_id: int, limit: int) -> list[Related]:
    """From the earlier stories that its articles were scored against, and the latest that use its keywords."""
    story_id = stories.resolve(connection, "story", story_id)
    language = stories.stories_by_id(connection, [story_id])[story_id].language
    archive = StoredArchive(connection, language, summariser.profiler)
    own = archive.clusters("story", [story_id]).get(story_id)
    if own is None:
        return []
    ids = stories_compared_with(connection, story_id)
    (extract,) = summariser.summaries(connection, language, [Subject((own.central,), own.last_arrival)])
    for keyword in extract.keywords[:_KEYWORDS]:
        ids |= {
            row.story_id for row in latest_matches(connection, lookup_of(keyword), Filters(language=language), _MATCHES)
        }
    others = archive.clusters("story", ids - {story_id}).values()
    _, vectoriser = summariser.vectoriser(connection, language)
    alone = archive.entries([cluster.central for cluster in (own, *others) if cluster.centroid is None])
    of_article = {entry.key: centroid_of(vectoriser(entry.profile, None)) for entry in alone}

    def centroid(cluster: Cluster) -> Centroid:
        return cluster.centroid or of_article[cluster.central]

    scored = sorted(((cosine(centroid(own), centroid(other)), other.id) for other in others), reverse=True)
    nearest = {other: value for value, other in scored[:limit] if value >= _MIN_COSINE}
    found = stories.stories_by_id(connection, nearest)
    return [Related(found[other], value) for other, value in nearest.items()]
