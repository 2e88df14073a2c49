"""What the section models read of an article."""

import numpy as np

from matcher.arrays import Array
from matcher.article import Article
from matcher.text.normalise import GAP, plain
from matcher.text.profile import Profile
from matcher.text.tokens import term_hash

_CHINESE_CHARS = 32


def words_of(article: Article, profile: Profile, length: int) -> Array:
    """Hashes of its first terms. Chinese adds its first characters and their pairs: a headline has few words."""
    words = profile.terms[profile.tokens[:length]]
    if article.language != "zh":
        return words
    start = plain(f"{article.title[:_CHINESE_CHARS]} {article.text[:_CHINESE_CHARS]}".strip(), "zh")
    start = start.replace(GAP, "").lower()[:_CHINESE_CHARS]
    pieces = [term_hash(start[at : at + size]) for at in range(len(start)) for size in (1, 2)]
    return np.concatenate([words, np.array(pieces[:-1], np.uint32)])
