"""The terms that full-text search indexes and looks up. They are stored, so changing them needs a migration.

A title or a text becomes a sequence of tokens, in which a phrase is a run of neighbours. Each character of a script
without spaces is a token, so that any word is found, however a segmenter would cut around it. Tags follow the tokens:

    who warns of nova 15 | ^who | who~en warn~en of~en nova~en @en

`^who` says that it stood in capitals, `warn~en` is a stem with its stemmer, and `@en` is the article's language.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

import Stemmer
from anyascii import anyascii

from matcher.lang import DEFAULT, language, searching
from matcher.text.normalise import GAP, plain, unsegmented
from matcher.text.related_links import without_related_links

POSSESSIVE = language(DEFAULT).possessive
BREAK = "|"  # a token that no phrase crosses, unless it has punctuation between two ideographs too
# The scripts without spaces, whose characters are all called ideographs here, and the vowel signs of the others.
_UNSPACED = r"\u0e01-\u0eff\u1000-\u103f\u1780-\u17d3\u3041-\u30fa\u30fc-\u9fff\uac00-\ud7af"
_SIGN = r"[\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\u0670\u0900-\u0963\u0981-\u09e3\u0a01-\u0ddf]"
_LETTER = rf"[^\W\d_{_UNSPACED}]"
_LETTERS = rf"{_LETTER}{{1,40}}+(?:{_SIGN}{_LETTER}{{0,8}}+){{0,40}}+"
_SYMBOLS = r"(?:\+\+|[+#](?![A-Za-z\d]))"
IDEOGRAPHS = re.compile(f"[{_UNSPACED}]+")
# Letters part from digits, so that Nova15 is Nova 15. A lone letter keeps its symbols, as in C++ and F#.
PIECE = re.compile(rf"{IDEOGRAPHS.pattern}|[A-Za-z]{_SYMBOLS}(?<!\d..)|{_LETTERS}|\d{{1,40}}")
_ASCII_PIECE = re.compile(rf"[A-Za-z](?:{_SYMBOLS}(?<!\d..)|[A-Za-z]{{0,39}})|[0-9]{{1,40}}")  # the same, but quicker
_STRETCH = re.compile(f"([{_UNSPACED}][ {_UNSPACED}]*)")
_SPACED_TOKEN = re.compile(f"[^ {BREAK}{_UNSPACED}]+")
_PLAIN_WORD = re.compile(rf"(?:{_LETTERS}|\d)+(?:{_SYMBOLS}\d*)?")
_CASED = "A-Za-z\xc0-\u024f\u0370-\u052f"
# These start at their rarest character, and look behind from there, which is many times as fast.
_INITIALS = re.compile(
    rf"\.(?<=[{_CASED}]\.)(?<![{_CASED}\d.]..)"
    rf"(?:[{_CASED}](?:\.[{_CASED}])*(?![{_CASED}\d])|(?<=[A-Z].) [A-Z](?:\. [A-Z])*(?=\.))"
)
_SIGNED = re.compile(r"[.#$](?<![A-Za-z\d.].)[A-Za-z]{2,40}")
_PLUS = re.compile(r"\+(?<=[A-Za-z\d]{2}.)\+?(?![A-Za-z\d])")
_NAME_WITH_PLUS = re.compile(r"[A-Za-z\d]+\++\Z")
_ACCENTED = re.compile("[\xc0-\u024f]")
_MAY_HAVE_MARKS = re.compile("[\xc0-\u06ff\u1e00-\u1fff]")
_LONGEST_ACRONYM = 6
_MOST_PLAIN_PHRASES = 32
_MOST_STEMS_KEPT = 100_000
_VARIANT = re.compile("|".join(searching.CHINESE_VARIANTS))


class _Unaccented(dict[int, str]):
    """Of lower case. Arabic and Hebrew lose their optional vowels."""

    def __missing__(self, code: int) -> str:
        bare = char = chr(code)
        if _MAY_HAVE_MARKS.match(char) and char not in searching.OWN_LETTERS:
            bare = unicodedata.normalize("NFD", char)[0]
            if unicodedata.category(bare) == "Mn" or unicodedata.name(bare, "").endswith("TATWEEL"):
                bare = ""
            elif unicodedata.name(bare, "").startswith("LATIN") and anyascii(bare).isalpha():
                bare = anyascii(bare).lower()
        self[code] = searching.LETTER_VARIANTS.get(bare, bare)
        return self[code]


UNACCENTED = _Unaccented()


def unaccented(lower: str) -> str:
    return lower.translate(UNACCENTED) if not lower.isascii() and _MAY_HAVE_MARKS.search(lower) else lower


class _Stems(dict[str, str]):
    """From a word in lower case, with the accents that a stemmer needs, to its tag. A number has none."""

    def __init__(self, stemmer: str) -> None:
        self._stemmer = stemmer

    def __missing__(self, word: str) -> str:
        if len(self) > _MOST_STEMS_KEPT:
            self.clear()
        missed, known = searching.MISSED_ENDINGS.get(self._stemmer, ("", ""))
        form = word.removesuffix(missed) + known if word.endswith(missed) else word
        stem = Stemmer.Stemmer(self._stemmer, 0).stemWord(form)  # a stemmer may not be shared between threads
        tag = self[word] = "" if word.isdigit() else f"{unaccented(stem)}~{self._stemmer}"
        return tag


@cache
def _stems(stemmer: str) -> _Stems:
    return _Stems(stemmer)


def stem_tag(word: str, code: str) -> str:
    return _stems(searching.stemmer_of(code))[word]


def language_tag(code: str) -> str:
    return "@" + "".join(filter(str.isalnum, code.lower()))


def _readable(text: str) -> str:
    """Plain, but with its accents."""
    # A NUL is stored as U+FFFD, which folds to a space, and the stored text must give the same terms again.
    text = unicodedata.normalize("NFC", text.replace("\0", " "))
    folded = plain(text)
    if not text.isascii() and _ACCENTED.search(text):
        chars = list(folded)
        for found in _ACCENTED.finditer(text):
            if chars[found.start()].isalpha():
                chars[found.start()] = found[0]
        folded = "".join(chars)
    return folded


def _usual(readable: str) -> str:
    """U.S. becomes US, and a possessive goes."""
    text = _INITIALS.sub(lambda found: found[0].replace(".", "").replace(" ", ""), f"{readable} ")
    return without_variants(text.replace(f"{POSSESSIVE} ", " "))


def without_variants(text: str) -> str:
    """Of the same length."""
    return text if text.isascii() else _VARIANT.sub(lambda found: searching.CHINESE_VARIANTS[found[0]], text)


def _pieces(readable: str) -> list[str]:
    """Words with their capitals and accents, numbers, and runs of ideographs."""
    text = _usual(readable)
    return (_ASCII_PIECE if text.isascii() else PIECE).findall(text)


def _tokens(pieces: Iterable[str]) -> tuple[str, str]:
    """All the tokens, and the words among them with their accents."""
    lower = " ".join(pieces).lower()
    if lower.isascii():
        return lower, lower
    parts = _STRETCH.split(lower)
    words = "".join(parts[::2])
    if unaccented(words) != words:
        parts[::2] = map(unaccented, parts[::2])
    # Replacing the empty string puts a space around each character, several times as fast as `join`.
    parts[1::2] = (each.rstrip().replace(" ", BREAK).replace("", " ")[1:] for each in parts[1::2])
    return "".join(parts).strip(), words


def _acronyms(pieces: Iterable[str]) -> list[str]:
    return [
        each.lower() for each in filter(str.isupper, pieces) if 1 < len(each) <= _LONGEST_ACRONYM and each.isalpha()
    ]


def _with_plus(readable: str) -> list[str]:
    """Names such as Disney+, which a query without the symbol finds too."""
    if "+" not in readable:
        return []
    ends = (found.end() for found in _PLUS.finditer(readable))
    return [name[0].lower() for end in ends if (name := _NAME_WITH_PLUS.search(readable, max(0, end - 40), end))]


def _signed(readable: str) -> list[str]:
    """Such as .NET and #MeToo."""
    return [each.lower() for each in _SIGNED.findall(readable)]


def _is_shouted(line: str, least_words: int = 3) -> bool:
    return (
        line.isupper() and sum(word.isupper() and not IDEOGRAPHS.search(word) for word in line.split()) >= least_words
    )


def _column(readable: str, *, all_capitals: bool) -> str:
    """Two lines: the tokens with the tags that need no language, and the words that are still to be stemmed."""
    pieces = _pieces(readable)
    acronyms = _acronyms(pieces)
    if acronyms and not all_capitals and any(map(_is_shouted, lines := readable.split("\n"))):
        # Where all words are in capitals, only dots show an acronym.
        quiet = (" ".join(filter(_INITIALS.search, line.split())) if _is_shouted(line) else line for line in lines)
        acronyms = _acronyms(_pieces(" ".join(quiet)))
    tags = dict.fromkeys([*(f"^{unaccented(each)}" for each in acronyms), *_with_plus(readable), *_signed(readable)])
    tokens, words = _tokens(pieces)
    return f"{tokens} {BREAK} {' '.join(tags)}\n{words}"


def index_terms(title: str, text: str) -> str:
    """All of an `Entry` that does not depend on the article's language or on the stemmer's release."""
    from matcher.text.profile import MAX_TEXT_CHARS, MAX_TITLE_CHARS  # here, so that listing stories loads no numpy

    title = unsegmented(_readable(title[:MAX_TITLE_CHARS])).replace(GAP, "")
    text = without_related_links(unsegmented(_readable(text[:MAX_TEXT_CHARS])).replace(GAP, ""))
    all_capitals = (title + text).isupper()
    return "\n".join(_column(each, all_capitals=all_capitals) for each in (title, text))


class Entry(NamedTuple):
    """An article in the index. Each token and tag has a space on both sides."""

    title: str
    body: str

    def distinct_terms(self) -> list[str]:
        """For an index without positions, which has the ideographs in overlapping pairs."""
        whole = self.title + self.body
        if whole.isascii():
            return sorted(set(whole.split()) - {BREAK})
        return sorted(set(_SPACED_TOKEN.findall(whole))) + _pairs(whole.replace(" ", ""))


def entry_of(terms: str, code: str) -> Entry:
    """From `index_terms`. A stem is there as often as its words are, so that BM25 can count it."""
    stem, own = _stems(searching.stemmer_of(code)).__getitem__, language_tag(code)
    title, title_words, body, body_words = terms.split("\n")
    columns = (title, title_words), (body, body_words)
    return Entry(*(f" {tokens} {' '.join(map(stem, words.split()))} {own} " for tokens, words in columns))


def _pairs(text: str) -> list[str]:
    """The last ideograph of a run stands alone too, so that each starts some term."""
    import numpy as np

    chars = np.frombuffer(f"{' '.join(IDEOGRAPHS.findall(text))} ".encode("utf-16-le"), "<u2").astype(np.uint32)
    pairs = np.sort((chars[:-1] << 16 | chars[1:]).compress(chars[:-1] != 32))
    pairs = np.concatenate([pairs[:1], pairs[1:].compress(pairs[1:] != pairs[:-1])])
    spaced = np.full((len(pairs), 3), 32, "<u2")
    spaced[:, 0], spaced[:, 1] = pairs >> 16, pairs & 0xFFFF
    return spaced.tobytes().decode("utf-16-le").split()


def terms_within(run: str) -> list[str]:
    """The `distinct_terms` that an entry must have, to have this run of tokens. A lone ideograph gives none."""
    runs = IDEOGRAPHS.findall(run.replace(" ", ""))
    return [*_SPACED_TOKEN.findall(run), *(each[at : at + 2] for each in runs for at in range(len(each) - 1))]


class Phrase(NamedTuple):
    """Tokens that must be neighbours."""

    tokens: str
    word: str = ""  # as it was typed, if it is one word and any of its forms will do
    tags: tuple[str, ...] = ()
    acronyms: tuple[str, ...] = ()  # its tokens that were typed in capitals
    quoted: bool = False

    def needs_capitals(self, acronym: str, code: str) -> bool:
        """Without quotes, capitals may be a slip, unless the word is too common for anyone to search for it."""
        return searching.is_common_word(acronym, code, very=not self.quoted)


class Lookup(NamedTuple):
    """All of its phrases must match. It knows no language: each article is read in its own."""

    phrases: tuple[Phrase, ...]

    @property
    def terms(self) -> tuple[str, ...]:
        """For comparing two short texts."""
        terms = (stem_tag(each.word, DEFAULT) or each.tokens if each.word else each.tokens for each in self.phrases)
        return tuple(dict.fromkeys(each for each in terms if len(each) > 1 or not IDEOGRAPHS.match(each)))


@lru_cache(50_000)
def clauses(lookup: Lookup, codes: tuple[str, ...]) -> tuple[tuple[str, ...], ...]:
    """An entry in one of these languages matches if it has one run of each clause. No run holds an index's syntax."""
    found: list[list[str]] = []
    for phrase in lookup.phrases:
        forms = [stem_tag(phrase.word, code) for code in codes] if phrase.word else []
        found.append([phrase.tokens, phrase.tokens.replace(f" {BREAK} ", " "), *filter(None, forms)])
        found += [[tag] for tag in phrase.tags]
        for acronym in phrase.acronyms:
            exempt = [language_tag(code) for code in codes if not phrase.needs_capitals(acronym, code)]
            found += [[f"^{unaccented(acronym)}", *exempt]] if len(exempt) < len(codes) else []
    return tuple(tuple(dict.fromkeys(each)) for each in found)


def phrase_of(text: str, *, quoted: bool, shouted: bool = False) -> Lookup:
    """One word in any form, or else these very words. In a query that is `shouted`, capitals mean nothing."""
    readable = _readable(text).replace(GAP, "")
    pieces = _pieces(readable)
    tokens, words = _tokens(pieces)
    if not tokens:
        return Lookup(())
    tags = *_with_plus(readable), *(_signed(readable) if quoted else ())
    acronyms = () if shouted or is_shouted_query(readable) else tuple(dict.fromkeys(_acronyms(pieces)))
    return Lookup((Phrase(tokens, words if len(pieces) == 1 and not quoted else "", tags, acronyms, quoted),))


def is_shouted_query(text: str) -> bool:
    """A pasted headline, or a stuck key."""
    return _is_shouted(text, 2)


@lru_cache(5000)
def lookup_of(text: str) -> Lookup:
    """Every word in any form, and every pair of ideographs, wherever they stand."""
    readable = _readable(text).replace(GAP, "")
    usual, shouted = _usual(readable), is_shouted_query(readable)
    phrases = [phrase for word in _PLAIN_WORD.findall(usual) for phrase in _plain_word(word, shouted).phrases]
    for run in IDEOGRAPHS.findall(usual):
        phrases += [Phrase(" ".join(run[at : at + 2])) for at in range(max(1, len(run) - 1))]
    return Lookup(tuple(dict.fromkeys(phrases))[:_MOST_PLAIN_PHRASES])


@lru_cache(20_000)
def _plain_word(word: str, shouted: bool) -> Lookup:
    """Kept, since choosing a story's title reads the same words in a hundred headlines."""
    return phrase_of(word, quoted=False, shouted=shouted)
