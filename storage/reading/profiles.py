"""Stored profiles, as this release's profiler would make them."""

from collections.abc import Callable, Mapping

from sqlalchemy import Connection, select

from matcher.article import Article
from matcher.text.profile import Profile, is_outdated
from storage.backends.sql import among
from storage.schema import articles, contents

MakeProfile = Callable[[Article], Profile]

_TEXTS = select(contents.c.key, contents.c.title, contents.c.text, articles.c.language).join(
    articles, articles.c.key == contents.c.key
)


def current_profiles(connection: Connection, stored: Mapping[int, bytes], profiler: MakeProfile) -> dict[int, Profile]:
    """By key. An older profiler's is made again from the stored text, each time, until `recluster` replaces it."""
    found = {key: Profile.from_bytes(data) for key, data in stored.items() if not is_outdated(data)}
    if outdated := stored.keys() - found.keys():
        for key, title, text, language in connection.execute(_TEXTS.where(among(connection, contents.c.key, outdated))):
            found[key] = profiler(Article("", title, text, language))
    return found
