"""What each of many stories is about: its keywords, and how alike the largest are."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.summaries.extractive import EventSummary
from matcher.summaries.key_events import cosines
from storage import links, vectors
from storage.database import Database
from storage.views import Story
from streams.timelines.summariser import Subject, Summariser
from streams.vectors import Vectors

_ARTICLES_READ = 4
_COMPARED = 300


class Overview(NamedTuple):
    keywords: dict[int, list[str]]  # by story
    cosines: Array  # between every two of the first stories


def overview(database: Database, summariser: Summariser, stories: Sequence[Story], device: str) -> Overview:
    """Stories are compared by the encoder's vectors if the database has one, and else by their terms and links."""
    by_language, summaries = defaultdict(list), dict[int, EventSummary]()
    with database.reading() as connection:
        rows = links.live_stories(connection, [story.id for story in stories])
        samples = links.samples(connection, rows, _ARTICLES_READ)
        for row in rows:
            by_language[row.language].append(row)
        for language, own in by_language.items():
            subjects = [Subject(tuple(samples[row.id]), row.last_arrival) for row in own]
            made = summariser.summaries(connection, language, subjects)
            summaries |= {row.id: summary for row, summary in zip(own, made, strict=True)}
        encoded = Vectors.of(database, vectors.chosen_encoder(connection), device)
    compared = stories[:_COMPARED]
    if encoded:
        chosen = {story.id: samples[story.id] for story in compared}
        encoded.fill([key for keys in chosen.values() for key in keys])
        with database.reading() as connection:
            centroids = np.stack(list(encoded.centroids(connection, chosen).values()))
        centroids /= np.linalg.norm(centroids, axis=1, keepdims=True).clip(1e-9)
        alike = centroids @ centroids.T
    else:
        linked = [[other.id in story.linked_story_ids for other in compared] for story in compared]
        alike = np.maximum(cosines([summaries[story.id].vector for story in compared]), 0.8 * np.array(linked))
    return Overview({story: summary.keywords for story, summary in summaries.items()}, alike)
