"""What a language can declare. Reading a declaration is cheap: a method imports what it needs when it is called."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from pathlib import Path
from re import Pattern
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from matcher.arrays import Array
    from matcher.text.lexicon import Lexicon

MonthAndDay = tuple[int, int]


class Analyser(NamedTuple):
    """`normalise` keeps the length of a title and a text, and puts GAP where a character is to be skipped."""

    normalise: Callable[[str, str], tuple[str, str]]
    tokenise: Callable[[str], "Array"]


class Labels(NamedTuple):
    """How a language's outlets label their headlines."""

    separator: Pattern[str]
    is_label: Callable[[str, str, str], bool]  # of a headline, a separator and the last segment
    outlet: Pattern[str]  # the whole of a name that can only be an outlet's
    link_label: Pattern[str]  # the end of a line in a list of hyperlinks


class Wording(NamedTuple):
    """Words and regular expressions that are looked for in every text, whatever its language.

    A site's notice need not be in the language of its articles, and a query or a section's name has none.
    """

    # Patterns, of text that is folded and in lower case.
    closing_notices: tuple[str, ...] = ()  # a paywall or a disclaimer at the end of a text
    placeholders: tuple[str, ...] = ()  # a whole title or text, without its punctuation
    page_titles: tuple[str, ...] = ()  # of a page that is no article, without its punctuation or the site's name
    site_cues: tuple[str, ...] = ()  # what a site says to its visitor, and a reporter does not
    addresses_visitor: tuple[str, ...] = ()
    reported_speech: tuple[str, ...] = ()
    # Patterns, of text as it was published.
    bait: tuple[str, ...] = ()  # each is a separate sign that a headline is bait or comment
    live_blogs: tuple[str, ...] = ()  # in a headline
    milestones: tuple[str, ...] = ()  # in a headline
    prospects: tuple[str, ...] = ()  # in a headline on what has yet to happen
    reversals: tuple[str, ...] = ()  # in a headline on what failed or was undone
    successes: tuple[str, ...] = ()  # in a headline on what was achieved
    tolls: tuple[str, ...] = ()  # in a headline that counts the dead
    outlets: tuple[str, ...] = ()  # in a label after a dash that names an outlet or a format, and so no speaker
    subject_labels: tuple[str, ...] = ()  # the start of a headline that names a subject and looks like an outlet
    datelines: tuple[str, ...] = ()  # at the start of a sentence
    refers_back: tuple[str, ...] = ()  # the start of a sentence that needs the one before it
    furniture: tuple[str, ...] = ()  # in a sentence that is no news: a greeting, a credit, a call to read on
    abbreviations: tuple[str, ...] = ()  # without the full stop, if a profile takes that for the end of a sentence
    captions: tuple[str, ...] = ()  # in a picture's caption, or at the start of what follows it
    run_ins: tuple[str, ...] = ()  # the end of a heading that lost its line break and runs into a sentence
    teasers: tuple[str, ...] = ()  # the end of a text that opens with a standfirst
    # Words.
    site_hints: tuple[str, ...] = ()  # a site's notice has one near its start, so other texts are spared `site_cues`
    site_words: str = ""  # what sites' notices talk about, to recognise those whose sentences are new
    numbers: tuple[str, ...] = ()  # from two upwards
    sections: Mapping[str, str] = {}  # publishers' names for each section, separated by commas
    no_section: tuple[str, ...] = ()  # names of sections that say nothing
    section_suffixes: tuple[str, ...] = ()
    query_fields: Mapping[str, str] = {}  # from a name that a query may use to the field that it means


class Language(ABC):
    names: tuple[str, ...] = ()  # what a query may call it, starting with its English name
    space = " "  # what stands between two words or sentences
    stemmer: str | None = None  # the name of a Snowball algorithm
    stop_words: frozenset[str] = frozenset()
    possessive = ""  # an ending that search ignores
    wording = Wording()
    zone_hours: Mapping[str, int] = {}  # time zones whose abbreviations mean another offset to its writers
    lead_tokens = 50  # how many tokens from the start of an article say what it is about
    name_finder = "matcher.lang.names:CasedNames"  # module:class, of a matcher.entities.finder.Finder
    glossed_in: str | None = None  # the language that its module `glosses` translates words into, for links
    parser: str | None = None  # the name of a spaCy pipeline
    parsed_chars = 1200  # the opening says what an article is about, and parsing is slow

    def __init__(self, code: str) -> None:
        self.code = code

    @abstractmethod
    def analyser(self, dictionary: Path | None = None) -> Analyser:
        """A new normaliser and tokeniser, for one thread at a time. `dictionary` holds a user's own words."""

    @abstractmethod
    def labels(self) -> Labels:
        """How its outlets put their names around a headline."""

    def background(self) -> "Lexicon":
        """What is known of its words where a model has no lexicon for it."""
        from matcher.text.lexicon import Lexicon

        return Lexicon.empty()

    def is_digest(self, headline: str, text: str) -> bool:
        """`headline` is folded and in lower case, and `text` is as it was published."""
        return False

    def days_mentioned(self, text: str) -> set[MonthAndDay]:
        return set()
