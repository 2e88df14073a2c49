"""Links between stories, as readers see them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence

from sqlalchemy import ColumnElement, Connection, or_, select

from storage.backends.sql import AnyRow, among
from storage.schema import stories, story_links

_ENDS = story_links.c.chinese, story_links.c.english


def links_by_story(connection: Connection, ids: Collection[int] | None = None) -> dict[int, dict[int, AnyRow]]:
    """For these stories or for all, each linked story and the link, the best first."""
    zh, en = stories.alias(), stories.alias()
    # The consumer may be a moment behind a merge.
    query = select(story_links).join(zh, zh.c.id == _ENDS[0]).join(en, en.c.id == _ENDS[1])
    query = query.where(zh.c.articles > 0, en.c.articles > 0).order_by(story_links.c.score.desc(), *_ENDS)
    if ids is not None:
        query = query.where(or_(*(among(connection, end, ids) for end in _ENDS)))
    found: dict[int, dict[int, AnyRow]] = defaultdict(dict)
    for row in connection.execute(query):
        found[row.chinese][row.english] = found[row.english][row.chinese] = row
    return found


def folded_away(
    connection: Connection,
    conditions: Sequence[ColumnElement[bool]],
    ranks: Callable[[Collection[int]], Mapping[int, tuple[int, ...]]],
) -> set[int]:
    """The stories of a list that are linked to one that it shows earlier. `ranks` are higher for the earlier."""
    listed = select(stories.c.id).where(*conditions).correlate(None)
    partners = defaultdict(set)
    for chinese, english in connection.execute(select(*_ENDS).where(*(end.in_(listed) for end in _ENDS))):
        partners[chinese].add(english)
        partners[english].add(chinese)
    rank = ranks(partners)
    hidden: set[int] = set()
    for story in sorted(rank, key=rank.__getitem__, reverse=True):
        if story not in hidden:
            hidden |= partners[story]
    return hidden
