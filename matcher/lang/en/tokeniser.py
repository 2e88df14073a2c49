"""English credits, wrapped lines and words. Languages without rules of their own use `normalise` too."""

import re
from collections.abc import Callable
from functools import partial

import Stemmer

from matcher.lang import Language
from matcher.lang.base import Analyser
from matcher.text import marks as m
from matcher.text.normalise import blank, is_hard_wrapped, plain_body, plain_title
from matcher.text.outlets import without_outlets
from matcher.text.tokens import NUMBER_OF, Rows, Tokeniser, punctuation_marks

# Who wrote or distributed an article says nothing of what happened. A dateline's place does, and stays.
_CREDITS = re.compile(
    r"^ *(?:By|BY) [A-Z][\w.'-]+(?: (?:and )?[A-Z][\w.'-]+){1,5} *$"
    r"|\((?:AP|AFP|UPI|CNN|Reuters|REUTERS|Bloomberg|[KW][A-Z]{2,3}(?:-TV)?)\)"
    r"|^ *(?:\(?Copyright|©|\((?:Additional r|R)eporting by|Follow .{1,60} on Twitter|Click here|CLICK HERE)"
    r"[^\n]{0,250}$"
    r"|^[^\n]{0,120} contributed to this (?:report|story|article)\.? *$"
    r"|The post [^\n]{1,300} (?:appeared first|first appeared) on [^\n]{1,80}$"
    r"|View [Ff]ull [Cc]overage on [^\n]{1,30}$|Continue reading(?:\.\.\.|…)"
    r"|^ *(?:ADVERTISEMENT|Advertisement|Reuter|REUTER)\W{0,5}$",
    re.M,
)
_WRAPPED_LINE_END = re.compile(r"(?<=[^\n])\n(?=\S)")
_LINE_END_IN_SENTENCE = re.compile(r"\n(?=[a-z])")
_PIECE = re.compile(
    r" ?(?:\d+(?:[.,:]\d+)*|[\u3040-\u9fff]|[^\W\d_](?:\.[^\W\d_]\b)+|[^\W_\u3040-\u9fff]+(?:'[^\W\d_]+)?|.)", re.S
)
_ABBREVIATIONS = frozenset(
    """mr mrs ms dr prof st sen rep gov gen lt col sgt capt cpl det rev jr sr no vs inc corp co ltd ave blvd rd
    jan feb aug sept sep oct nov dec calif fla""".split()
)
_WEEKDAYS = frozenset(["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"])
_MONTHS = "january february march april may june july august september october november december".split()
_MONTH_OF = {spelling: month for month in _MONTHS for spelling in (month, month[:3])} | {"sept": "september"}


def analyser(rules: Language) -> Analyser:
    stem = Stemmer.Stemmer(rules.stemmer, 0).stemWord
    return Analyser(partial(normalise, rules), _tokeniser(stem, rules.stop_words))


def normalise(rules: Language, title: str, text: str) -> tuple[str, str]:
    text = _CREDITS.sub(blank, plain_body(text, rules.code))
    title, text = without_outlets(plain_title(title, rules.code), text, rules.labels())
    return title, (_WRAPPED_LINE_END if is_hard_wrapped(text) else _LINE_END_IN_SENTENCE).sub(" ", text)


def _tokeniser(stem: Callable[[str], str], stop_words: frozenset[str]) -> Tokeniser:
    def describe(piece: str) -> tuple[str, int, int]:
        word = piece.removeprefix(" ")
        term, marks = _describe_word(word, stem, stop_words) if word[:1].isalnum() else ("", punctuation_marks(word))
        return term, marks | (m.AFTER_SPACE if word != piece else 0), len(piece)

    rows = Rows(describe)
    return lambda text: rows.of(_PIECE.findall(text))


def _describe_word(word: str, stem: Callable[[str], str], stop_words: frozenset[str]) -> tuple[str, int]:
    lower = word.lower()
    if word[0].isdigit() or lower in NUMBER_OF:
        return NUMBER_OF.get(lower, lower.replace(",", "")), m.CONTENT | m.NUMBER
    marks = m.CAPITALISED if word[0].isupper() else m.LOWER_CASE
    if lower in _ABBREVIATIONS or len(word) == 1 or "." in word:
        marks |= m.ABBREVIATION
    if word == "US" or lower == "u.s":
        return "usa", marks | m.CONTENT | m.TOPICAL
    base = lower if lower in stop_words else lower.partition("'")[0] if len(lower.partition("'")[0]) > 1 else lower
    if base in stop_words or base in ("a.m", "p.m") or (len(word) == 1 and word < "\u3040") or base[:2] == "i'":
        return "", marks | (m.LOCATIVE if lower in ("in", "near") else 0)
    if base in _WEEKDAYS or (base in _MONTH_OF and marks & m.CAPITALISED):
        return _MONTH_OF.get(base, base), (marks & m.ABBREVIATION) | m.CONTENT | m.TIME
    # With no tagger for English, endings stand in for parts of speech.
    verb_or_adverb = marks & m.LOWER_CASE and len(base) > 5 and base.endswith(("ed", "ly"))
    fragment = m.FRAGMENT if len(word) == 1 else 0
    return stem(base.replace(".", "")), marks | fragment | m.CONTENT | (0 if verb_or_adverb else m.TOPICAL)
