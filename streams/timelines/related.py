"""Stories that are near one, without being part of it."""

from matcher.clustering.centroids import cosine, summarise
from matcher.text.search_terms import lookup_of
from storage import stories
from storage.archive import StoredArchive
from storage.clusters import recount
from storage.database import Connection
from storage.explanations import stories_compared_with
from storage.lists import Filters
from storage.matches import latest_matches
from storage.views import Related
from streams.timelines.summariser import Subject, Summariser

_KEYWORDS, _MATCHES = 3, 60
_READ_OF_OWN, _READ_OF_OTHERS = 100, 12  # a story's latest originals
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
    # A stored centroid depends on when its articles came, and on whether a correction has since worked it out again.
    # These depend on the articles alone, so that undoing a correction restores the list.
    read = recount(connection, "story", ids - {story_id}, _READ_OF_OTHERS)
    latest = {story.id: keys for story, keys in read + recount(connection, "story", [story_id], _READ_OF_OWN) if keys}
    _, vectoriser = summariser.vectoriser(connection, language)
    entries = archive.entries([key for keys in latest.values() for key in keys])
    documents = {entry.key: vectoriser(entry.profile, None) for entry in entries}
    centroids = {story: summarise({key: documents[key] for key in keys})[0] for story, keys in latest.items()}
    centroid = centroids.pop(story_id)
    scored = sorted(((cosine(centroid, other), story) for story, other in centroids.items()), reverse=True)
    nearest = {other: value for value, other in scored[:limit] if value >= _MIN_COSINE}
    found = stories.stories_by_id(connection, nearest)
    return [Related(found[other], value) for other, value in nearest.items()]
