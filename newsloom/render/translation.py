"""The languages of the interface."""

from pathlib import Path

SOURCE_LANGUAGE = "en"
LOCALE = Path(__file__).parents[1] / "locale"
LANGUAGES = (SOURCE_LANGUAGE, *sorted(each.parent.name for each in LOCALE.glob("*/messages.po")))
