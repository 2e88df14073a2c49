"""The command line imports these names from here."""

from matcher.lang import CODES
from newsloom.render.timelines import language_mark
from newsloom.render.translation import SOURCE_LANGUAGE, language_name

__all__ = ["LANGUAGES", "language_mark"]

LANGUAGES = {code: language_name(SOURCE_LANGUAGE, code) for code in CODES}
