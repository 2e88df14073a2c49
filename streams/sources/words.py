"""A rough measure of what two texts share, which needs no model."""

import re

from matcher.lang import DEFAULT, language
from matcher.text.normalise import fold

_SAMPLE_CHARS = 5000
_WORD_OR_HAN_PAIR = re.compile(r"([^\W\u3040-\u9fff]+)|(?=([\u3040-\u9fff]{2}))")
_STEM_CHARS = 5


def words_of(text: str) -> set[str]:
    """The start of each word that is no stop word, and each pair of ideographs."""
    found = {word or pair for word, pair in _WORD_OR_HAN_PAIR.findall(fold(text[:_SAMPLE_CHARS]).lower())}
    return {word[:_STEM_CHARS] for word in found - language(DEFAULT).stop_words}


def overlap(a: str, b: str) -> float:
    """The share of the shorter text's words that the other has too."""
    of_a, of_b = words_of(a), words_of(b)
    return len(of_a & of_b) / max(1, min(len(of_a), len(of_b)))
