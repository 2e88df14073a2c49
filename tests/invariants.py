"""What must hold of any database, whatever was done to it."""

from collections import Counter, defaultdict
from contextlib import closing

from sqlalchemy import select

from storage import schema
from storage.database import Database


def mirror(changes, article=lambda change: change.article):
    """Each article's event, story and original, from the change log alone."""
    event_of, story_of, original_of = {}, {}, {}
    for change in changes:
        if change.kind == "article.placed":
            event_of[article(change)], original_of[article(change)] = change.event_id, change.duplicate_of
            story_of[change.event_id] = change.story_id
        elif change.kind == "article.deleted":
            del event_of[article(change)]
        elif change.kind == "event.moved":
            story_of[change.event_id] = change.story_id
        elif change.kind == "event.merged":
            event_of = {key: change.heir_id if event == change.event_id else event for key, event in event_of.items()}
        elif change.kind == "story.merged":
            story_of = {key: change.heir_id if story == change.story_id else story for key, story in story_of.items()}
    return {key: (event, story_of[event], original_of[key]) for key, event in event_of.items()}


def redirects(changes, level):
    """Each id that was merged away and its heir, from the change log alone."""
    heirs = {}
    for change in changes:
        own = getattr(change, f"{level}_id")
        if change.kind == f"{level}.merged":
            heirs = {old: change.heir_id if heir == own else heir for old, heir in heirs.items()} | {
                own: change.heir_id
            }
        elif change.kind == f"{level}.restored":
            del heirs[own]
    return heirs


def logged_links(changes):
    """Each story and a story that it is linked to, from the change log alone."""
    links = set()
    for change in changes:
        if change.kind == "story.linked":
            assert (change.story_id, change.linked_id) not in links
            links.add((change.story_id, change.linked_id))
        elif change.kind == "story.unlinked":
            links.remove((change.story_id, change.linked_id))
    return links


def check(db):
    """Returns the articles' rows."""
    with closing(Database(db)) as database, database.reading() as connection:
        articles, events, stories = (
            {row[0]: row for row in connection.execute(select(table))}
            for table in (schema.articles, schema.events, schema.stories)
        )
        changes = connection.execute(select(schema.changes).order_by(schema.changes.c.seq)).all()
        links = {tuple(row[:2]) for row in connection.execute(select(schema.story_links))}
    assert all(a < b and stories[a].language != stories[b].language for a, b in links)
    assert all(each.language == stories[each.story_id].language for each in changes if each.linked_id)
    assert logged_links(changes) == links | {link[::-1] for link in links}
    assert [change.seq for change in changes] == list(range(1, len(changes) + 1))
    assert mirror(changes) == {key: (a.event_id, a.story_id, a.duplicate_of) for key, a in articles.items()}
    for article in articles.values():
        assert events[article.event_id].story_id == article.story_id
        if article.duplicate_of is not None:
            original = articles[article.duplicate_of]
            assert (original.event_id, original.duplicate_of) == (article.event_id, None)
    for clusters, field in ((events, "event_id"), (stories, "story_id")):
        merged = {cluster.id: cluster.merged_into for cluster in clusters.values() if cluster.merged_into is not None}
        assert redirects(changes, field.removesuffix("_id")) == merged
        assert {getattr(change, field) for change in changes} - {None} <= clusters.keys()
        members = defaultdict(list)
        for article in articles.values():
            members[getattr(article, field)].append(article)
        assert members.keys() <= clusters.keys()
        for cluster in clusters.values():
            own = members[cluster.id]
            originals = {article.key for article in own if article.duplicate_of is None}
            assert (cluster.articles, cluster.originals) == (len(own), len(originals))
            if cluster.merged_into is not None:
                assert not own
                assert clusters[cluster.merged_into].merged_into is None
            if own:
                times = [article.published_at for article in own if article.published_at is not None]
                assert (cluster.first_at, cluster.last_at) == (min(times, default=None), max(times, default=None))
                assert {cluster.central, cluster.latest} <= originals
                [(section, agreeing)] = Counter(article.listed_section for article in own).most_common(1)
                assert field == "event_id" or cluster.section == (section if 2 * agreeing > len(own) else None)
                assert field == "event_id" or cluster.events == len({article.event_id for article in own})
    return list(articles.values())
