"""Words, stems and background frequencies for any language, from Snowball's stemmers and wordfreq's lists."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

import numpy as np
import regex
import Stemmer
from babel import Locale, UnknownLocaleError

from matcher.lang.searching import STEMMED_AS, word_shares
from matcher.text import marks as m
from matcher.text.lexicon import Lexicon
from matcher.text.normalise import GAP, fold
from matcher.text.tokens import Rows, Tokeniser, punctuation_marks, term_hash

CAPITALISES_NOUNS = ("de", "lb")

_PAIRED = r"[\p{Han}\p{Hangul}]"
_UNSPACED = r"[[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]&&[\p{L}\p{M}]]"
_KATAKANA = r"[\p{Katakana}ー]"
_LETTER = rf"[[\p{{L}}\p{{M}}]--{_PAIRED}--{_UNSPACED}--{_KATAKANA}--\p{{Hiragana}}]"
# Gives a piece and its overlap. In a script without spaces each character is a piece, and starts an n-gram that
# overlaps the next pieces.
_PIECE = regex.compile(
    rf"( ?(?:{_LETTER}+\d*|\d+(?:[.,:]\d+)*|{_KATAKANA}+|\p{{Hiragana}}+|.))"
    rf"(?=((?<={_PAIRED}){_PAIRED}|(?<={_UNSPACED}){_UNSPACED}{{3}}|))",
    regex.S | regex.V1,
)
_IN_NGRAMS = regex.compile(f"{_PAIRED}|{_UNSPACED}", regex.V1)
_IS_KATAKANA, _IS_HIRAGANA = regex.compile(_KATAKANA), regex.compile(r"\p{Hiragana}")
_SENTENCE_ENDS = "।॥؟۔։።။។"

# Shares of all words. A short word is a stop word at a lower one, since few short words carry a subject.
_STOP_SHARE, _SHORT_STOP_SHARE, _SHORT = 1e-3, 2e-4, 3
_LONGEST_STEM = 6  # letters; this joins forms that a stemmer misses, and is all there is without one
_DOCUMENTS = 8000  # the list counts as this many articles, so that a feed's own counts soon matter
_WORDS_AN_ARTICLE = 40
_NAME_SHARE = 5e-6  # a word that is rarer is taken for a name, where its capital says nothing


class Vocabulary:
    def __init__(self, code: str) -> None:
        self._code = code
        # By a word's plain form: its commonest spelling, whose accents the stemmer needs, and its share of all words.
        self._spellings: dict[str, str] = {}
        self._shares: dict[str, float] = defaultdict(float)
        for word, share in word_shares(code).items():
            plain = fold(word).replace(GAP, "")
            self._spellings.setdefault(plain, word)
            self._shares[plain] += share
        self._times = _days_and_months(code)

    def tokeniser(self) -> Tokeniser:
        """A new one, for one thread at a time."""
        stem = self._stemmer()

        def describe(found: tuple[str, str]) -> tuple[str, int, int]:
            piece, overlap = found
            word = piece.removeprefix(" ")
            term, marks = self._describe(word, overlap, stem)
            return term, marks | (m.AFTER_SPACE if word != piece else 0), len(piece)

        rows = Rows(describe)
        return lambda text: rows.of(_PIECE.findall(text))

    @cached_property
    def lexicon(self) -> Lexicon:
        """Document frequencies, as if articles drew their words at random from the list."""
        stem, shares = self._stemmer(), defaultdict[int, float](float)
        for word, share in self._shares.items():
            for piece, overlap in _PIECE.findall(word):
                term, marks = self._describe(piece, overlap, stem)
                if marks & m.CONTENT and not (marks & m.NUMBER and len(term) > 1):  # the list has 00 for any 2 digits
                    shares[term_hash(term)] += share
        if not shares:
            return Lexicon.empty()
        terms = np.array(sorted(shares), np.uint32)
        of_terms = np.array([shares[term] for term in terms.tolist()])
        frequencies = np.ceil(_DOCUMENTS * -np.expm1(-_WORDS_AN_ARTICLE * of_terms)).astype(np.uint32)
        return Lexicon.empty()._replace(
            documents=_DOCUMENTS, terms=terms, frequencies=frequencies, is_name=of_terms < _NAME_SHARE
        )

    def _stemmer(self) -> Callable[[str], str]:
        try:
            snowball = Stemmer.Stemmer(STEMMED_AS.get(self._code, self._code), 0).stemWord
        except KeyError:
            return lambda word: word[:_LONGEST_STEM]
        return lambda word: fold(snowball(self._spellings.get(word, word)))[:_LONGEST_STEM]

    def _describe(self, word: str, overlap: str, stem: Callable[[str], str]) -> tuple[str, int]:
        if not word.isascii() and _IN_NGRAMS.match(word):
            return (word + overlap, m.CONTENT | m.TOPICAL | len(overlap) * m.OVERLAP) if overlap else ("", 0)
        if not word[:1].isalnum():
            return "", m.SENTENCE_END if word and word in _SENTENCE_ENDS else punctuation_marks(word)
        if word[0].isdigit():
            return word.replace(",", "."), m.CONTENT | m.NUMBER
        plain = word.casefold()
        share = self._shares.get(plain, 0)
        marks = m.CAPITALISED if word[0].isupper() else m.LOWER_CASE if word[0].islower() else 0
        marks |= m.ABBREVIATION if len(word) == 1 else 0
        is_acronym = len(word) > 1 and word.isupper() and share < _STOP_SHARE
        if len(word) == 1 or _IS_HIRAGANA.match(word) or (self._is_stop_word(plain, share) and not is_acronym):
            return "", marks
        if plain in self._times:
            return stem(plain), m.CONTENT | m.TIME
        if _IS_KATAKANA.match(word):
            return word, m.CONTENT | m.TOPICAL | m.MAYBE_NAME
        if not marks or (marks & m.CAPITALISED and self._code in CAPITALISES_NOUNS and not is_acronym):
            marks = m.MAYBE_NAME  # its rarity decides
        return word.lower() if word[-1].isdigit() else stem(plain), marks | m.CONTENT | m.TOPICAL

    def _is_stop_word(self, word: str, share: float) -> bool:
        if not self._shares:
            return len(word) <= _SHORT
        return share >= (_SHORT_STOP_SHARE if len(word) <= _SHORT else _STOP_SHARE)


def _days_and_months(code: str) -> set[str]:
    with suppress(UnknownLocaleError, ValueError):
        locale = Locale.parse(code)
        forms = (form["wide"] for names in (locale.months, locale.days) for form in names.values())
        return {fold(name).casefold() for form in forms for name in form.values()}
    return set()
