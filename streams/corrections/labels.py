"""Corrections as labelled pairs and articles, in the form that training and calibration read."""

import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from matcher.article import Level
from storage import corrections, export
from storage.database import Connection

_PER_RELATION = 20  # so that one merge of two large stories does not outweigh all the rest
_PER_SIDE = 100


def labelled_pairs(connection: Connection) -> Iterator[dict[str, Any]]:
    for number, level in corrections.binding(connection):
        roles, parts = defaultdict(list), defaultdict(list)
        for pin in corrections.pins_of(connection, number):
            if pin.duplicate_of is None and not pin.pruned:
                roles[pin.role].append(pin.article)
                if pin.role != "left":
                    parts[pin.was_event if level == "event" else pin.was_story].append(pin.article)
        # Bystanders that a later correction took to the other side are left out.
        constraints, places = corrections.constraints(connection, only=number)
        if not constraints:
            continue
        together, apart = constraints[0].sides({key: place.cluster(level) for key, place in places.items()})
        joined = [[key for key in part if key in together] for part in parts.values()]
        relations = [(a, b, 1) for a, b in combinations(joined, 2)]
        relations.append((roles["named"], [key for key in roles["left"] if key in apart], 0))
        for first, second, same in relations:
            count = len(first) * len(second)
            for cell in random.Random(number).sample(range(count), min(count, _PER_RELATION)):
                a, b = (
                    export.as_record(connection, key)
                    for key in (first[cell // len(second)], second[cell % len(second)])
                )
                yield {"a": a, "b": b, f"same_{level}": same, "correction": number}


def labelled_articles(connection: Connection, level: Level) -> Iterator[dict[str, Any]]:
    """The articles that this level's corrections bind, each labelled with the cluster that it is now in."""
    places: dict[int, corrections.Place] = {}
    for number, own in corrections.binding(connection):
        pins = [pin for pin in corrections.pins_of(connection, number) if pin.duplicate_of is None and not pin.pruned]
        where = corrections.constraints(connection, only=number)[1]
        for role in ("named", "beside", "left") if own == level else ():
            keys = [pin.article for pin in pins if pin.role == role]
            places |= {key: where[key] for key in random.Random(number).sample(keys, min(len(keys), _PER_SIDE))}
    for key in sorted(places):
        yield export.as_record(connection, key) | {level: str(places[key].cluster(level))}
