"""Which older articles the default window takes in beside the last week's."""

from collections import Counter
from collections.abc import Mapping

from storage import window as stored
from storage.database import Connection
from storage.window import Placed

MOST_OLDER = 50_000  # articles of one language


def older_articles(connection: Connection, language: str, week: list[Placed]) -> tuple[list[Placed], set[int]]:
    """Those of the week's stories, then of the stories that these link to; and the keys to remember the choice by.

    A run changes which stories are active, so another run would choose others, and cluster them otherwise. The choice
    therefore stands until an article arrives or the week moves on, which its first article shows.
    """
    if not (originals := [each for each in week if each.clustered]):
        return [], set()
    first = min(originals, key=lambda each: (each.time is None, each.time or 0, each.key)).key
    keys = stored.remembered(connection, language)
    if first not in keys:
        keys = {first, *_of_whole_stories(connection, language, week)}
    older = stored.placed(connection, language, keys - {each.key for each in week})
    return older, keys


def _of_whole_stories(connection: Connection, language: str, week: list[Placed]) -> set[int]:
    recent = Counter(each.story for each in week)
    sizes = stored.cluster_sizes(connection, "story", recent)
    active, room = _that_fit({story: size - recent[story] for story, size in sizes.items()}, MOST_OLDER)
    inside = {each.key for each in [*week, *stored.of_stories(connection, active)] if each.clustered}
    links = {link.other for _, row in stored.stored_scores(connection, sorted(inside)) for link in row.links}
    others = {each.story for each in stored.placed(connection, language, links - inside)} - recent.keys()
    linked, _ = _that_fit(stored.cluster_sizes(connection, "story", others), room)
    inside.update(each.key for each in stored.of_stories(connection, linked) if each.clustered)
    return inside - {each.key for each in week}


def _that_fit(sizes: Mapping[int, int], room: int) -> tuple[list[int], int]:
    """The largest first, since they are the front page; and the room that is left."""
    chosen = []
    for story, size in sorted(sizes.items(), key=lambda pair: (-pair[1], pair[0])):
        if 0 < size <= room:
            chosen.append(story)
            room -= size
    return chosen, room
