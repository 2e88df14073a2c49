"""All that can be worked out from an article alone, and so by any process."""

from typing import NamedTuple

from matcher.article import Article
from matcher.text.profile import Profile
from matcher.text.search_terms import index_terms
from streams.models import Models


class Prepared(NamedTuple):
    profile: Profile
    search_terms: str
    section: str | None  # a guess, where the publisher gave none
    mentions: str | None  # packed; an earlier release's worker sends none


def prepare(models: Models, article: Article) -> Prepared:
    profile, mentions = models.read(article)
    labeller = None if article.section else models.trained.labeller(article.language)
    section = labeller(article, profile, models.settings.section_confidence) if labeller else None
    return Prepared(profile, index_terms(article.title, article.text), section, mentions)
