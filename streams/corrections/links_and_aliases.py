"""Editors' corrections of links between stories, and of the spellings of entities."""

import csv
import io
from collections.abc import Iterable, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from matcher.entities.mentions import MAX_NAME_CHARS, folded, key_of, spelling_id
from matcher.entities.resolution import Alias, Resolver
from matcher.errors import BadQueryError, NewsloomError
from storage import changes, correction_log, corrections, mentions, stories
from storage.correction_log import Correction
from storage.database import Connection
from storage.links import languages_of, live_stories
from streams.corrections.signature import Signature
from streams.entities.registry import EntityRegistry

KINDS = ("link", "unlink", "alias", "part")
MAX_SPELLINGS = 50  # of one entity, in one correction
MAX_ENTITIES = 20_000
_HEADINGS = frozenset(
    "name names alias aliases entity spelling spellings zh en chinese english 名称 名字 别名 中文 英文 实体".split()
)


def link(connection: Connection, ids: Sequence[int], *, linked: bool, signature: Signature) -> Correction:
    """The link consumer applies it, when it reads that the two stories were updated."""
    rows = live_stories(connection, [stories.resolve(connection, "story", each) for each in ids])
    if len({row.language for row in rows}) != 2:
        raise BadQueryError("name two stories in different languages; two of one language can be merged")
    # The correction is the same whichever story the editor named first.
    story, other = sorted(rows, key=lambda row: row.language)
    made = _record(connection, "link" if linked else "unlink", "story", story.id, signature, from_ids=[other.id])
    _touch(connection, made)
    return made


def alias(
    connection: Connection, resolver: Resolver, given: Iterable[Sequence[str]], *, joined: bool, signature: Signature
) -> Correction:
    """Each row's spellings are one entity, or else all different ones."""
    rows = [_spellings(row) for row in given]
    if not 0 < len(rows) <= MAX_ENTITIES:
        raise BadQueryError("give the spellings of 1 to {max_entities:,} entities", max_entities=MAX_ENTITIES)
    changes.cursor(connection, "entities", lock=True)
    made = _record(connection, "alias" if joined else "part", "entity", 0, signature, spellings=rows)
    ids = [list(map(spelling_id, row)) for row in rows]
    pairs = (pair for row in ids for pair in ([(row[0], each) for each in row[1:]] if joined else combinations(row, 2)))
    mentions.save_aliases(connection, made.id, (Alias(*pair, joined) for pair in pairs))
    registry = EntityRegistry(connection, resolver)
    registry.open(each for row in ids for each in row)
    registry.regroup([registry.name(text).id for row in rows for text in row])
    registry.save()
    return made


def undo(connection: Connection, resolver: Resolver, correction_id: int, editor: str | None) -> Correction:
    changes.cursor(connection, "entities", lock=True)
    corrections.refuse_undone(corrections.correction_row(connection, correction_id))
    corrections.mark_undone(connection, correction_id, editor)
    made = correction_log.correction(connection, correction_id)
    if made.level == "story":
        _touch(connection, made)
    else:
        registry, named = EntityRegistry(connection, resolver), mentions.drop_aliases(connection, correction_id)
        registry.open(named)
        registry.regroup(named)
        registry.forget_unused(named)
        registry.save()
    return made


def read_aliases(path: Path) -> list[list[str]]:
    """A CSV with a row for each entity and a spelling in each cell. A row of headings is skipped."""
    try:
        data = path.read_bytes()
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = str(from_bytes(data, cp_isolation=["gb18030", "big5", "utf_16", "cp1252"]).best() or "")
        rows = [[cell.strip() for cell in row if cell.strip()] for row in csv.reader(io.StringIO(text, newline=""))]
    except (OSError, csv.Error) as error:
        raise NewsloomError(f"cannot read {path}: {error}") from None
    if rows and all(cell.lower().rstrip("0123456789_ ") in _HEADINGS for cell in rows[0]):
        rows[0] = []
    for number, row in enumerate(rows, 1):
        try:
            rows[number - 1] = _spellings(row) if row else []
        except BadQueryError as error:
            raise BadQueryError("{path}, row {number}: {error}", path=path, number=number, error=error) from None
    return [row for row in rows if row]


def _spellings(row: Sequence[str]) -> list[str]:
    names = [] if isinstance(row, str) else list(map(folded, row))
    if not all(key_of(name) and len(name) <= MAX_NAME_CHARS for name in names):
        raise BadQueryError("a spelling must have 1 to {max_name_chars} characters", max_name_chars=MAX_NAME_CHARS)
    distinct = list({spelling_id(name): name for name in names}.values())
    if not 2 <= len(distinct) <= MAX_SPELLINGS:
        raise BadQueryError(
            "give 2 to {max_spellings} spellings that differ in more than case or traditional forms",
            max_spellings=MAX_SPELLINGS,
        )
    return distinct


def _record(
    connection: Connection, kind: str, level: str, cluster: int, signature: Signature, **subjects: Any
) -> Correction:
    facts = {"kind": kind, "level": level, "language": "", "cluster": cluster, **signature}
    return correction_log.correction(connection, corrections.record(connection, facts, subjects, [], {}))


def _touch(connection: Connection, made: Correction) -> None:
    """Logs both stories of a link as updated, so that the link consumer judges them again."""
    ids = [stories.resolve(connection, "story", each) for each in (made.from_ids[0], made.cluster_id)]
    language = languages_of(connection, ids)
    changes.append(connection, [changes.LogEntry.about("story", "updated", language[each], each) for each in ids])
