"""Links between stories, as readers see them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence

from sqlalchemy import ColumnElement, Connection, or_, select

from storage.backends.sql import AnyRow, among
from storage.schema import stories, story_links

_ENDS = story_links.c.chinese, story_links.c.english
_ZH, _EN = stories.alias(), stories.alias()
_LINKS = (
    select(story_links)
    .join(_ZH, _ZH.c.id == _ENDS[0])
    .join(_EN, _EN.c.id == _ENDS[1])
    .where(_ZH.c.articles > 0, _EN.c.articles > 0)  # the consumer may be a moment behind a merge
    .order_by(story_links.c.score.desc(), *_ENDS)
)


def links_by_story(connection: Connection, ids: Collection[int] | None = None) -> dict[int, dict[int, AnyRow]]:
    """For these stories or for all, each linked story and the link, the best first."""
    query = _LINKS if ids is None else _LINKS.where(or_(*(among(connection, end, ids) for end in _ENDS)))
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
