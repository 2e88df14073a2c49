"""Articles by id, and the export of all."""

import re
from collections.abc import Collection, Iterator
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, select

from matcher.errors import NotFoundError
from matcher.text.digests import reads_as_digest
from storage.backends.sql import AnyRow, among, storable
from storage.links import links_by_story
from storage.outlets import outlet_name
from storage.records import OWN_DIGEST, unpack_fields
from storage.schema import articles, contents
from storage.sections import PUBLISHER
from storage.views import Article, ArticleSummary, moment

SUMMARY = tuple(articles.c["id", "namespace", "headline", "published_at", "date_only", "source", "url", "ingested_at"])
WHOLE = select(articles, contents.c.title, contents.c.text, contents.c.profile).join(
    contents, contents.c.key == articles.c.key
)
_EXPORT_CHUNK = 500


def summary_fields(row: AnyRow) -> tuple[str, str, str, datetime | None, str | None, str | None, datetime | None]:
    source, published_at = outlet_name(row.source, row.url), moment(row.published_at, row.date_only)
    return row.id, row.namespace, row.headline, published_at, source, row.url, moment(row.ingested_at)


def summary(row: AnyRow) -> ArticleSummary:
    return ArticleSummary(*summary_fields(row))


def key_of(connection: Connection, article_id: str, namespace: str) -> int:
    query = select(articles.c.namespace, articles.c.key).where(articles.c.id == storable(article_id))
    keys: dict[str, int] = {own: key for own, key in connection.execute(query)}  # noqa: C416
    if storable(namespace) not in keys:
        missing = NotFoundError("there is no article {id!r}", id=article_id)
        if namespace:
            missing = NotFoundError("there is no article {id!r} in namespace {name!r}", id=article_id, name=namespace)
        if keys:
            others = " or ".join(map(repr, sorted(keys)[:5]))
            raise NotFoundError("{error}; try the namespace {others}", error=missing, others=others)
        raise missing
    return keys[storable(namespace)]


def article(connection: Connection, article_id: str, namespace: str) -> Article:
    row = connection.execute(WHOLE.where(articles.c.key == key_of(connection, article_id, namespace))).one()
    original = row.duplicate_of and connection.scalar(select(articles.c.id).where(articles.c.key == row.duplicate_of))
    section: tuple[str | None, str | None] = (
        (row.section, PUBLISHER) if row.section else (row.listed_section, row.section_by)
    )
    place = row.event_id, row.story_id, original
    return Article(
        *summary_fields(row), row.text, row.language, *section, *place, row.pruned, row.image, moment(row.revised_at)
    )


def summaries(connection: Connection, keys: Collection[int]) -> dict[int, ArticleSummary]:
    rows = connection.execute(select(*SUMMARY, articles.c.key).where(among(connection, articles.c.key, keys)))
    return {row.key: summary(row) for row in rows}


def as_record(connection: Connection, key: int) -> dict[str, Any]:
    """All that matching reads of an article, under an id that is unique across namespaces."""
    row = connection.execute(WHOLE.where(articles.c.key == key)).one()
    facts = {"title": row.title, "text": row.text, "language": row.language, "published_at": moment(row.published_at)}
    return {"id": str(key), **facts}


def _language_fields(record: dict[str, Any], language: str) -> dict[str, Any]:
    """`detected_as` keeps a guess from becoming the publisher's word when the export is read."""
    given = record.get("language")
    if re.split("[-_]", str(given).strip().lower())[0] == language:
        return {}
    return {"language": language, "detected_as": language} | ({} if given in (None, "") else {"given_language": given})


def export(connection: Connection, namespace: str | None = None) -> Iterator[dict[str, Any]]:
    """Each article's own fields, the id, language and picture that it lacked, and its place; in order of arrival."""
    originals = articles.alias()
    query = (
        select(articles.c.id, articles.c.namespace, articles.c.event_id, articles.c.story_id, originals.c.id)
        .add_columns(articles.c.section, articles.c.listed_section, articles.c.section_by)
        .add_columns(articles.c.image, articles.c.language, contents.c.fields, contents.c.title, contents.c.text)
        .join(contents, contents.c.key == articles.c.key)
        .outerjoin(originals, originals.c.key == articles.c.duplicate_of)
        .order_by(articles.c.key)
    )
    if namespace is not None:
        query = query.where(articles.c.namespace == namespace)
    linked = links_by_story(connection)
    for row in connection.execute(query.execution_options(yield_per=_EXPORT_CHUNK)):
        article_id, own_namespace, event, story, original, given, section, section_by, image, language, *stored = row
        # A record's own `digest` makes way for newsloom's, and gets its name back when the export is read.
        record = {
            f"own_{name}" if OWN_DIGEST.fullmatch(name) else name: value
            for name, value in unpack_fields(*stored).items()
        }
        if record.get("id") in (None, ""):
            record = {"id": None} | record | {"id": article_id}
        if section and not given:
            record |= {"section": section, "section_by": section_by}
        record |= _language_fields(record, language)
        if image and record.get("image") in (None, ""):
            record |= {"image": image, "image_by": "newsloom"}
        if own_namespace and namespace is None:
            record["id_namespace"] = own_namespace
        digest = reads_as_digest(row.title, row.text, language)
        place = {"event_id": event, "story_id": story, "duplicate_of": original}
        yield record | place | {"digest": digest, "linked_story_ids": list(linked.get(story, ()))}
