"""An article with all that any process can work out from it alone."""

from typing import NamedTuple

from matcher.article import Article
from matcher.text.profile import Profile

Identity = tuple[str, str]  # namespace and id


class ProfiledArticle(NamedTuple):
    article: Article
    profile: Profile
    search_terms: str
    mentions: str  # packed
    fingerprint: str = ""  # names this version of the record; whoever commits it fills it in
    may_replace: bool = False  # its sender says that it replaces what has its id, however unrelated

    @property
    def identity(self) -> Identity:
        return self.article.namespace, self.article.id
