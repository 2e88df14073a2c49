"""The names that two stories share, and what a link teaches about names."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from matcher.entities.resolution import Resolver, Spelling
from matcher.lang.zh.names import FOREIGN

_COMPARED = 8


class Name(NamedTuple):
    """An entity in a story, by its commonest spelling there."""

    spelling: Spelling
    weight: float  # a story's have length 1
    share: float  # of its articles


def shared_names(resolver: Resolver, chinese: Sequence[Name], english: Sequence[Name]) -> list[tuple[Name, Name]]:
    """As one entity, or else by their sound. The weightiest first."""
    by_entity = {each.spelling.entity: each for each in english}
    shared = [(each, by_entity[each.spelling.entity]) for each in chinese if each.spelling.entity in by_entity]
    shared += [(own, other) for own, other, _ in transliterations(resolver, chinese, english)]
    return sorted(shared, key=lambda pair: -pair[0].weight * pair[1].weight)


def _unpaired(chinese: Sequence[Name], english: Sequence[Name]) -> tuple[list[Name], list[Name]]:
    common = {each.spelling.entity for each in chinese} & {each.spelling.entity for each in english}
    own, others = (
        [each for each in side[:_COMPARED] if each.spelling.entity not in common] for side in (chinese, english)
    )
    return [each for each in own if not each.spelling.translation and not each.spelling.text.isascii()], others


def transliterations(
    resolver: Resolver, chinese: Sequence[Name], english: Sequence[Name]
) -> Iterator[tuple[Name, Name, int]]:
    """Each Chinese name that sounds like exactly one English one, and the id of the spelling that it sounds like."""
    unpaired, others = _unpaired(chinese, english)
    for own in unpaired:
        text, found = own.spelling.text, []
        foreign, pinyin = FOREIGN.issuperset(text), resolver.gazetteer.pinyin(text)
        romanised = {"".join(pinyin), "".join(pinyin[:-1]) if len(pinyin) > 2 and text[-1] in "省市县镇" else ""}
        for other in others:
            latin, kinds = other.spelling.text, {own.spelling.kind, other.spelling.kind} - {0}
            short = resolver.short_form(latin) if other.spelling.surname and "·" not in text else None
            if latin.lower().replace(" ", "") in romanised:
                found.append((other, other.spelling.id))
            elif foreign and len(kinds) < 2 and resolver.sound_alike(text, short or latin):
                found.append((other, (short and other.spelling.surname) or other.spelling.id))
        if len(found) == 1:
            yield own, *found[0]


def companions(chinese: Sequence[Name], english: Sequence[Name]) -> Iterator[tuple[int, int]]:
    """Pairs that may be one name, if they keep turning up together: each side's only main name of its kind."""
    sides = [[each.spelling for each in side if each.share >= 0.5] for side in _unpaired(chinese, english)]
    for kind in {each.kind for each in sides[0]} - {0}:
        own, other = ([each.id for each in side if each.kind == kind] for side in sides)
        if len(own) == len(other) == 1:
            yield own[0], other[0]
