"""Joins the names that linked stories write in two alphabets."""

from collections import Counter
from collections.abc import Collection

from matcher.entities.resolution import Resolver, Spelling
from matcher.entities.variants import transliterated
from storage import mentions
from storage.database import Connection
from streams.entities.registry import EntityRegistry

_ARTICLES, _NAMES = 16, 12  # of a story


def learn_from_links(connection: Connection, resolver: Resolver, linked: Collection[tuple[int, int]]) -> None:
    """`linked` has pairs of stories' ids. Hold the lock on the entities' cursor."""
    keys = mentions.latest_of_stories(connection, {story for pair in linked for story in pair}, _ARTICLES)
    in_article = mentions.names_in(connection, [key for own in keys.values() for key in own])

    def main_names(story: int) -> list[Spelling]:
        named = [each for key in keys[story] for each in in_article[key]]
        weights = Counter[int]()
        for spelling, weight in named:
            weights[spelling.entity] += weight
        main = dict(weights.most_common(_NAMES))
        return list({each.id: each for each, _ in named if each.entity in main and each.text}.values())

    learned = {}
    for pair in sorted(linked):
        first, second = map(main_names, pair)
        shared = {each.entity for each in first} & {each.entity for each in second}
        first, second = ([each for each in side if each.entity not in shared] for side in (first, second))
        for own, others in ((first, second), (second, first)):
            for spelling in own:
                found = [each for each in others if transliterated(spelling.as_name(), each.as_name())]
                if len({each.entity for each in found}) == 1 and not spelling.translation:
                    learned[spelling.id] = found[0].id
    registry = EntityRegistry(connection, resolver)
    registry.open(learned)
    for spelling_id, translation in learned.items():
        registry.translate(spelling_id, translation)
    registry.save()
