"""One list of sections, and publishers' usual names for them."""

import re
import unicodedata

from matcher.lang import DEFAULT, any_wording, declared, language

SECTIONS = tuple(language(DEFAULT).wording.sections)
_SECTION_OF = {
    name: section
    for each in declared()
    for section, names in each.wording.sections.items()
    for name in (section, *names.split(", "))
}
_SAYS_NOTHING = {"", *(name for each in declared() for name in each.wording.no_section)}
_SUFFIX = any_wording(lambda wording: (f"{suffix}$" for suffix in wording.section_suffixes))
_MAX_CHARS = 60


def listed_section(given: str | None) -> str | None:
    """The list's name for a section. One that is not on the list keeps its own, in lower case."""
    name = " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", (given or "")[:_MAX_CHARS]).lower()))
    if name in _SAYS_NOTHING:
        return None
    return _SECTION_OF.get(name) or _SECTION_OF.get(_SUFFIX.sub("", name), name)
