"""Corrections as editors read them: who, when and what, by title."""

import json

from sqlalchemy import Connection, func, select

from matcher.article import Level
from storage.backends.sql import AnyRow, among
from storage.reading import cursors
from storage.reading.corrections import correction_row
from storage.reading.editing_views import Correction
from storage.reading.stories import cluster_titles
from storage.reading.views import Results, moment
from storage.schema import articles, corrections


def _view(connection: Connection, row: AnyRow) -> Correction:
    """Titles are looked up and never stored, so that a deleted article's words go with it."""
    subjects = json.loads(row.subjects)

    def titled(level: Level, ids: list[int]) -> list[str]:
        found = cluster_titles(connection, level, ids) if ids else {}
        return [found.get(each, "") for each in ids]

    members = titled("event", subjects.get("event_ids", []))
    if ids := subjects.get("article_ids"):
        own = articles.c.namespace == subjects["namespace"], among(connection, articles.c.id, ids)
        found = {
            each.id: each.headline for each in connection.execute(select(*articles.c["id", "headline"]).where(*own))
        }
        members = [found.get(each, "") for each in ids]
    title, *sources = titled(row.level, [row.cluster, *subjects.get("from_ids", [])]) if row.cluster else [""]
    facts = row.id, row.kind, row.level, moment(row.made_at), moment(row.undone_at), row.cluster, row.title, row.note
    return Correction(
        *facts, editor=row.editor, cluster_title=title, from_titles=sources, member_titles=members, **subjects
    )


def correction(connection: Connection, correction_id: int) -> Correction:
    return _view(connection, correction_row(connection, correction_id))


def list_corrections(connection: Connection, limit: int, cursor: str | None) -> Results[Correction]:
    """The latest first."""
    query = select(corrections).order_by(corrections.c.id.desc()).limit(limit + 1)
    if cursor:
        query = query.where(corrections.c.id < cursors.decode(cursor, "corrections", 1)[0])
    page, following = cursors.cut(connection.execute(query).all(), limit, "corrections", lambda row: [row.id])
    total = connection.execute(select(func.count()).select_from(corrections)).scalar_one()
    return Results([_view(connection, row) for row in page], following, total)
