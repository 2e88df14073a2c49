"""English."""

from matcher.lang.base import Language

LANGUAGE = Language("en", names=("English", "英文"))
