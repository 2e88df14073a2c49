"""The names in one article, their stored form, and the id of a spelling."""

import re
from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b
from typing import Literal, NamedTuple, get_args

from matcher.errors import refuse_newer
from matcher.text.normalise import GAP, fold

Kind = Literal["person", "organisation", "place"]
KINDS: tuple[Kind, ...] = get_args(Kind)
FORMAT = 2
MAX_MENTIONS = 12
MAX_NAME_CHARS = 60

# A vote says what kind a name is: by a cue beside it ("President X"), or by a tag or the dictionary, which counts less.
NO_VOTE, PERSON, ORGANISATION, PLACE, CUE = 0, 1, 2, 3, 4
_CUE_WEIGHT = 4
_IN_HEADLINE = 2
_SEPARATORS = re.compile(r"[\s_-]+")
_DOTS = str.maketrans({".": None, "•": "·", "・": "·", "‧": "·"})


class Mention(NamedTuple):
    text: str
    vote: int
    weight: int  # how often, and more for the headline
    gloss: str = ""  # its English name, where the article gives that in brackets


def folded(name: str) -> str:
    """A name that a person typed, as it would stand in a normalised article."""
    return " ".join(fold(name).replace(GAP, "").split())


def key_of(name: str) -> str:
    """Of a name whose characters are already folded."""
    if name.isalpha():
        return name.lower()
    return " ".join(_SEPARATORS.split(name.lower().translate(_DOTS))).strip().removeprefix("the ")


@lru_cache(maxsize=2**17)
def spelling_id(name: str) -> int:
    return int.from_bytes(blake2b(key_of(name).encode(errors="replace"), digest_size=8).digest()) >> 1


def votes_of(vote: int) -> tuple[int, int]:
    """The position in KINDS, and the weight."""
    return (vote & 3) - 1, 0 if not vote else _CUE_WEIGHT if vote & CUE else 1


class Tally(dict[str, list[int]]):
    """Each name's best vote and its weight so far."""

    def add(self, name: str, vote: int, in_headline: bool) -> None:
        if (known := self.get(name)) is None:
            self[name] = [vote, 1 + _IN_HEADLINE * in_headline]
        else:
            known[0], known[1] = known[0] if known[0] & CUE else vote or known[0], known[1] + 1

    def absorb(self, full: str, short: str) -> None:
        """Beside Rishi Sunak, Sunak is he, whoever else has that name."""
        self[full][0] = PERSON | CUE
        self[full][1] += self.pop(short)[1]

    def mentions(self, glosses: dict[str, str]) -> list[Mention]:
        ranked = sorted(self, key=lambda name: (name not in glosses, -self[name][1]))[:MAX_MENTIONS]
        short = (name for name in ranked if len(name) <= MAX_NAME_CHARS)
        return [Mention(name, self[name][0], self[name][1], glosses.get(name, "")) for name in short]


def pack_mentions(mentions: Iterable[Mention]) -> str:
    return "\n".join([str(FORMAT), *(f"{text}\t{vote}\t{weight}\t{gloss}" for text, vote, weight, gloss in mentions)])


def is_outdated(packed: str) -> bool:
    """An earlier finder missed names, and in most languages found none."""
    return int(packed.partition("\n")[0]) < FORMAT


def unpack_mentions(packed: str) -> list[Mention]:
    version, *lines = packed.split("\n")
    refuse_newer("an article's mentions", int(version), FORMAT)
    rows = (line.split("\t") for line in lines)
    return [Mention(text, int(vote), int(weight), gloss) for text, vote, weight, gloss in rows]
