"""The names that a feed or an editor has taught, and where they stand in texts."""

import re

from matcher.entities import gazetteer as g
from matcher.entities.finder import Finder
from matcher.entities.mentions import CUE, MAX_MENTIONS, NO_VOTE, PERSON, Mention, Tally, spelling_id
from matcher.entities.new_words import code_points, pair_filter, pair_hashes

_UPPER = "".join(char for char in map(chr, range(0x590)) if char.isupper())
_LETTER = r"[^\W\u0590-\U0010ffff]"
_CAPITALISED = re.compile(rf"[{_UPPER}](?<!{_LETTER}.){_LETTER}*")
_GOES_ON = re.compile(rf"(?<={_LETTER}){_LETTER}|\)")  # into a longer word; a name in brackets is mostly a credit
_FIRST_WORD = re.compile(rf"{_LETTER}*")


class KnownNames:
    """A name that starts with a capital is matched as whole words, and any other as a string."""

    def __init__(self) -> None:
        self._names: dict[str, tuple[str, int]] = {}  # by its text in lower case: its text and its kind
        self._lengths: dict[str, list[int]] = {}  # by first word or first two characters, the longest first
        self._pairs = pair_filter()
        self._has_words = self._has_strings = False

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._names

    def add(self, name: str, kind: int) -> None:
        if len(name) < 2 or len(lower := name.lower()) != len(name):
            return
        self._names[lower] = name, kind
        if name[0].upper() in _UPPER and (name[0].isupper() or name.islower()):
            first, self._has_words = _FIRST_WORD.findall(lower)[0], True
        else:
            first, self._has_strings = lower[:2], True
            self._pairs[pair_hashes(code_points(name[:2]))] = True
        self._lengths[first] = sorted({len(name), *self._lengths.get(first, ())}, reverse=True)

    def mentions(self, finder: Finder, text: str, own: list[Mention]) -> list[Mention]:
        """`own`, which were found in a text alone, with the known names. The text's first line is its headline."""
        starts = []
        if self._has_strings:
            possible = self._pairs.take(pair_hashes(code_points(text))).nonzero()[0].tolist()
            starts += [(start, text[start : start + 2]) for start in possible]
        if self._has_words:
            starts += [(word.start(), word[0]) for word in _CAPITALISED.finditer(text)]
        tally, taken, headline_end = Tally(), 0, text.find("\n")
        had = {each.text for each in own}
        for start, first in sorted(starts):
            if start < taken:
                continue
            for length in self._lengths.get(first.lower(), ()):
                end = start + length
                if not (known := self._names.get(text[start:end].lower())):
                    continue
                name, kind = known
                if _GOES_ON.match(text, end) or (name.isupper() and not text[start:end].isupper()):
                    continue
                taken = end
                if name not in had and (vote := finder.vote_at(text, start, end)) is not None:
                    in_headline = start < headline_end
                    tally.add(name, vote or (kind if in_headline else NO_VOTE), in_headline)
                break
        if not tally:
            return own
        ids = set(map(spelling_id, had))
        added = [
            each
            for each in tally.mentions({})
            if spelling_id(each.text) not in ids and not any(self._absorbs(finder, other, each.text) for other in own)
        ]
        # A name that was found only as a piece of a known one was cut wrongly.
        whole = [
            each
            for each in own
            if not any(
                each.text in other.text and " " not in other.text and text.count(each.text) == text.count(other.text)
                for other in added
            )
        ]
        return whole + added[:MAX_MENTIONS]

    def _absorbs(self, finder: Finder, longer: Mention, name: str) -> bool:
        """Whether a known name is here only a part of another: Biden of Hunter Biden, but not Sony of Sony Xperia."""
        if name not in longer.text:
            return False
        if longer.text.endswith(name):
            return longer.vote & 3 == PERSON or bool(finder.known(longer.text).flags & g.PROPER)
        given_name = longer.vote == PERSON | CUE or finder.known(name).flags & g.GIVEN_NAME
        return bool((given_name and " " in longer.text) or finder.known(longer.text).flags & g.PROPER)
