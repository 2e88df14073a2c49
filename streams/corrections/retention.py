"""Deletes articles, and prunes old ones down to their headlines."""

from collections.abc import Callable
from dataclasses import replace
from itertools import groupby

from matcher.article import Article
from storage import articles, bounds, clusters, export, retention
from storage.changes import LogEntry
from storage.retention import scrub
from storage.views import ArticleSummary
from streams.corrections.bodies import marks_of, without_body
from streams.ingest.traits import Traits
from streams.transaction import Writer

_PRUNED_AT_ONCE = 200
_SCRUB_SECONDS_AFTER_DELETE = 10


def delete(writer: Writer, article_id: str, namespace: str, catch_up: Callable[[], None]) -> list[ArticleSummary]:
    """Returns its reposts, which are other publishers' articles and stay."""
    with writer.transaction() as transaction:
        connection = transaction.connection
        while (language := export.article(connection, article_id, namespace).language) not in transaction.locked:
            transaction.lock([language])
        key = export.key_of(connection, article_id, namespace)
        event, story, _ = clusters.with_reposts(connection, [key])[key]
        reposts = dict(articles.detach(connection, key))
        ((article, _),) = articles.load(connection, [key])
        traits = Traits.of(article)
        retention.erase(connection, key, page=traits.page, wording=traits.wording, traits=traits.packed())
        retention.empty_refusals(connection, article.id, marks_of(article))
        transaction.entries.append(LogEntry("article.deleted", language, key))
        transaction.entries += [
            LogEntry("article.placed", language, *repost, event, story) for repost in reposts.items()
        ]
        transaction.resummarise(language, {key, *reposts}, {"event": {event}, "story": {story}})
        remaining = list(export.summaries(connection, reposts).values())
    catch_up()  # first, so that names that only it had are scrubbed too
    scrub(writer.database, _SCRUB_SECONDS_AFTER_DELETE)
    return remaining


def prune(writer: Writer, before: int, report: Callable[[str], None], catch_up: Callable[[], None]) -> int:
    """A pruned article is profiled as its headline alone, so whatever reads profiles works on. Returns how many."""
    with writer.database.reading() as connection:
        old = retention.prunable(connection, before)
    done = 0
    for start in range(0, len(old), _PRUNED_AT_ONCE):
        for language, own in groupby(old[start : start + _PRUNED_AT_ONCE], lambda each: each[0]):
            writer.models.warm_up([language])
            done += _prune(writer, language, [key for _, key in own], before)
        report(f"pruned {done:,} of {len(old):,} articles")
    with writer.database.writing() as connection:
        bounds.drop_refusals(connection, before)
        bounds.trim(connection)
    catch_up()
    scrub(writer.database)
    return done


def _prune(writer: Writer, language: str, keys: list[int], before: int) -> int:
    with writer.transaction() as transaction:
        transaction.lock([language])
        headlines, stripped = retention.headlines(transaction.connection, language, keys, before), {}
        for key, (whole, _) in zip(headlines, articles.load(transaction.connection, headlines), strict=True):
            bare = Article(whole.id, whole.title, "" if whole.title.strip() else headlines[key], language)
            record = without_body(whole) | ({"text": bare.text} if "text" in whole.record else {})
            stripped[key] = (
                replace(bare, record=record),
                writer.models.profiler(replace(bare, source=whole.source, url=whole.url)),
            )
        if keys := list(stripped):
            retention.strip(transaction.connection, stripped)
            retention.drop_event_centroids(transaction.connection, keys, before)
            transaction.entries += [LogEntry("article.pruned", language, key) for key in keys]
            transaction.resummarise(language, keys, {})
    return len(keys)
