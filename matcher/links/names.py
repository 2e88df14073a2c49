"""The names that two stories share, and what a link teaches about names."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from matcher.entities.resolution import Resolver, Spelling
from matcher.links import glosses

_COMPARED = 8


class Name(NamedTuple):
    """An entity in a story, by its commonest spelling there."""

    spelling: Spelling
    weight: float  # the weights of one story's names form a vector of length 1
    share: float  # of its articles


def shared_names(resolver: Resolver, glossed: Sequence[Name], target: Sequence[Name]) -> list[tuple[Name, Name]]:
    """As one entity, or else by their sound. The weightiest first."""
    by_entity = {each.spelling.entity: each for each in target}
    shared = [(each, by_entity[each.spelling.entity]) for each in glossed if each.spelling.entity in by_entity]
    shared += [(own, other) for own, other, _ in transliterations(resolver, glossed, target)]
    return sorted(shared, key=lambda pair: -pair[0].weight * pair[1].weight)


def _unpaired(glossed: Sequence[Name], target: Sequence[Name]) -> tuple[list[Name], list[Name]]:
    common = {each.spelling.entity for each in glossed} & {each.spelling.entity for each in target}
    own, others = (
        [each for each in side[:_COMPARED] if each.spelling.entity not in common] for side in (glossed, target)
    )
    return [each for each in own if not each.spelling.translation and not each.spelling.text.isascii()], others


def transliterations(
    resolver: Resolver, glossed: Sequence[Name], target: Sequence[Name]
) -> Iterator[tuple[Name, Name, int]]:
    """Each glossed name that sounds like exactly one target name, and the id of the spelling that it sounds like."""
    unpaired, others = _unpaired(glossed, target)
    transliterated = glosses().transliterated
    for own in unpaired:
        found = [(each, heard) for each in others if (heard := transliterated(resolver, own.spelling, each.spelling))]
        if len(found) == 1:
            yield own, *found[0]


def companions(glossed: Sequence[Name], target: Sequence[Name]) -> Iterator[tuple[int, int]]:
    """Pairs that may be one name, if they keep turning up together: each side's only main name of its kind."""
    sides = [[each.spelling for each in side if each.share >= 0.5] for side in _unpaired(glossed, target)]
    for kind in {each.kind for each in sides[0]} - {0}:
        own, other = ([each.id for each in side if each.kind == kind] for side in sides)
        if len(own) == len(other) == 1:
            yield own[0], other[0]
