"""The interface's own words in the reader's language. The English is the key, and newsloom/locale holds the rest."""

import gettext
import io
import re
from functools import cache
from pathlib import Path

from matcher import lang

SOURCE_LANGUAGE = lang.DEFAULT
LOCALE = Path(__file__).parents[1] / "locale"
LANGUAGES = (SOURCE_LANGUAGE, *sorted(each.parent.name for each in LOCALE.glob("*/messages.po")))
# The things that pages and messages count.
NOUNS = "alert article correction doubt entity event feed match mention original repost source story watch".split()
_ACCEPTED = re.compile(r"([a-z0-9-]+)\s*(?:;\s*q=([01](?:\.[0-9]*)?))?")


@cache
def _translations(language: str) -> gettext.NullTranslations:
    """Compiled in memory, so that the .po file is all there is to edit and to ship."""
    if language == SOURCE_LANGUAGE or language not in LANGUAGES:
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    compiled = io.BytesIO()
    with (LOCALE / language / "messages.po").open("rb") as file:
        mofile.write_mo(compiled, pofile.read_po(file))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


def _accepted_tags(accept_language: str) -> list[str]:
    accepted = [(tag, float(weight or 1)) for tag, weight in _ACCEPTED.findall(accept_language[:500].lower())]
    return [tag for tag, weight in sorted(accepted, key=lambda each: -each[1]) if weight]


def reading_languages(accept_language: str) -> list[str]:
    """The codes of the languages in an Accept-Language header, the best first, whether or not the page has them."""
    return list(dict.fromkeys(tag.partition("-")[0][:8] for tag in _accepted_tags(accept_language)))[:10]


def preferred_language(accept_language: str) -> str:
    """The best language for an Accept-Language header. `pt-BR` falls back on `pt`, as in RFC 4647."""
    known = {each.lower(): each for each in LANGUAGES}
    for tag in _accepted_tags(accept_language):
        while tag and tag not in known:
            tag = tag.rpartition("-")[0]
        if tag:
            return known[tag]
    return SOURCE_LANGUAGE


def translate(language: str, english: str) -> str:
    # To gettext, the empty key means the catalogue's header.
    return _translations(language).gettext(english) if english else ""


def term(language: str, vocabulary: str, value: str) -> str:
    """A value from the data, such as a section. One that is not in the vocabulary is a user's text, and stays."""
    return _translations(language).pgettext(vocabulary, value)


def language_name(language: str, code: str) -> str:
    if names := lang.language(code).names:
        return term(language, "language", names[0])
    from babel import Locale

    return str(Locale.parse(language.replace("-", "_")).languages.get(code, code))


def plural_forms(noun: str) -> tuple[str, str]:
    return f"{{:,}} {noun}", f"{{:,}} {re.sub('y$', 'ie', re.sub('ch$', 'che', noun))}s"


def count(number: int, noun: str, language: str = SOURCE_LANGUAGE) -> str:
    """Any regular noun will do in English. The catalogues have those in `NOUNS`."""
    return _translations(language).ngettext(*plural_forms(noun), number).format(number)
