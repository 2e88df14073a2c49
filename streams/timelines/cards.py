"""Gives stories all that a card needs."""

from collections.abc import Sequence
from dataclasses import replace

from storage.cards import Cards
from storage.database import Connection
from storage.views import Story
from streams.timelines.summariser import Summariser, story_summaries


def with_cards(
    connection: Connection, summariser: Summariser, stories: Sequence[Story], at: int | None = None
) -> list[Story]:
    """Each with its summary, picture, sources and entities, as they stood at `at`."""
    if not stories:
        return []
    summaries = story_summaries(connection, summariser, stories, at)
    cards = Cards(connection, {story.id: story.language for story in stories}, at)
    pictures = cards.pictures({sentence.article.id for own in summaries.values() for sentence in own})
    sources, entities = cards.sources(), cards.entities()
    return [
        replace(
            story,
            summary=tuple(summaries[story.id]),
            image_url=pictures.get(story.id),
            sources=tuple(sources[story.id]),
            entities=tuple(entities[story.id]),
        )
        for story in stories
    ]
