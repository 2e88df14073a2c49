"""Names in English text: runs of capitalised words, less titles and the words that only start a sentence."""

import re
from collections.abc import Iterator
from functools import lru_cache

from matcher.entities import gazetteer as g
from matcher.entities.finder import Finder
from matcher.entities.mentions import CUE, NO_VOTE, ORGANISATION, PERSON, PLACE, Mention, Tally
from matcher.lang import language
from matcher.text.tokens import Tokenised

_ENGLISH = language("en")
_CHARS_READ = 1200  # a name that first comes further down is seldom what the article is about
_WORD = r"(?:[A-Z]\.(?:[A-Z]\b\.?)*|(?:[AaEe]l-|[OD]')?[A-Z][\w&]*(?:-[A-Z]\w*|-(?:un|il|in|yeol|wen|ho)\b)*)"
_RUN = re.compile(
    rf"(?=[A-Zae])(?<![\w@#]){_WORD}(?:(?:(?<=\b[MD]r)\.|(?<=\b(?:Rep|Sen|Gov))\.)? (?:of |de |bin |v[ao]n )?{_WORD})*"
)
_LOWER_CASE_WORD = re.compile(r" [a-z]{4}")
_AFTER = re.compile(
    r"(?P<person>,? who\b|,? (?:and|says?|said) (?:he|she|his|her)\b|, \d\d,|'s (?:wife|husband|son|daughter|death)\b)"
    r"|(?P<organisation>(?:'s)? (?:shares|stock|spokes\w+|employees|executives?|boss|chief|co-founder|founder|board"
    r"|customers|users|earnings|militants|fighters|coach|quarterback|striker|manager)\b"
    r"| (?:has )?(?:is (?:adding|launching|rolling)|launche[sd]|unveil(?:s|ed)|recalls?|announced (?:that )?it)\b"
    r"|,? (?:and|says?|said) its?\b)"
    r"|(?P<end>[,.;:?]|$| (?:and|on|in|as|after|to|for|with|that|at|has|is|was|last|this)\b)",
    re.M,
)
_PINYIN = re.compile(
    r"(?:(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw])(?:i?[aou]|u?[aei]|[aeiou]|iao|uai|[ae]i|[aiu]o|[io]u|ie)(?:ng?)?){1,2}"
)
_LOCATIVES = (" in ", " near ", " across ", "In ")
_CORPORATE_TITLES = frozenset("CEO CFO Chairman Founder Executive".split())
TITLES = _CORPORATE_TITLES | frozenset(
    """President Minister Secretary Premier PM Chancellor Senator Sen Rep Representative Gov Governor Mayor Speaker
    Judge Mr Mrs Ms Dr Sir Lord Gen Leader Chief Chair Director Ambassador Commissioner Coach Pope Prof Professor MP
    Attorney Envoy Lady""".split()
)
_BEFORE_TITLES = frozenset("Prime Vice Former Deputy Foreign Defense Defence Home Finance Interior Chief First".split())
ORGANISATIONS = frozenset(
    """Inc Corp Corporation Co Ltd Company Group Bank University College Party Court Department Ministry Council Agency
    Commission Committee Association Union Institute Organization Organisation Administration Authority Bureau Service
    Forces Force Army Navy Police Congress Senate Parliament House Assembly Airlines Airways Motors Foundation Fund
    Hospital School Club FC League Federation Guild Office Board Reserve News Times Post Journal Press Network
    Technologies Holdings Rovers Athletic United""".split()
)
OFTEN_LEFT_OFF = frozenset("Group Holdings Motors Technologies Corporation Company FC Hospital".split())
PLACES = frozenset(
    """City County Province State Island Islands River Sea Ocean Lake Bay Strait Gulf Valley Strip Coast Street Road
    Avenue Square Park Beach Airport Bridge Mountains Peninsula District Harbour Harbor Canal""".split()
)
NOT_ENTITIES = frozenset(
    """Day Week Year Eve Cup Games Prix Open Championship Championships Series Bowl Festival Award Awards Prize Act Bill
    War Show Live Pro Max Plus Ultra Watch Video Edition Season Summit Monday Tuesday Wednesday Thursday Friday Saturday
    Sunday January February March April May June July August September October November December Jan Feb Aug Sept Sep
    Oct Nov Dec AI CEO CFO TV PC GDP CPI IPO EV EVs VR AR DNA GPU CPU App APP OK ID DJ MP MPs PM ET GMT VIP SUV ETF USB
    COVID Covid Internet""".split()
)
_HEADS = ORGANISATIONS | PLACES
_JOINERS = ("of", "de", "bin", "van", "von")
_REMEMBERED = 100_000


class EnglishNames(Finder):
    def __init__(self, gazetteer: g.Gazetteer, code: str) -> None:
        super().__init__(gazetteer, code)
        self._is_common = lru_cache(_REMEMBERED)(self._common)
        self._names = lru_cache(_REMEMBERED)(lambda *run: list(self._split(*run)))

    def __call__(self, tokenised: Tokenised) -> list[Mention]:
        _, text, title_length, _ = tokenised
        if len(text) > _CHARS_READ:
            text = text[:_CHARS_READ].rpartition(" ")[0]
        tally, title_case = Tally(), not _LOWER_CASE_WORD.search(text, 0, title_length)
        for run in _RUN.finditer(text):
            start, end = run.span()
            in_headline = start < title_length
            before = text[max(start - 2, 0) : start]
            opens = start < 2 or before[1] in "\n\"'“(" or before[0] in '.!?:-–—|"”'
            names = self._names(run[0], opens, (in_headline and title_case) or (end - start > 12 and run[0].isupper()))
            for name, vote in names:
                if not vote & CUE and run[0].endswith(name) and (after := _AFTER.match(text, end)):
                    if after.lastgroup != "end":
                        cued = PERSON if after.lastgroup == "person" else ORGANISATION
                        # People have shares and spokesmen too.
                        owns = vote == PERSON and cued == ORGANISATION and after[0].startswith("'s")
                        vote = vote if vote == PLACE or owns else cued | CUE
                    elif not vote and len(names) == 1 and text.endswith(_LOCATIVES, 0, start):
                        vote = PLACE | CUE
                tally.add(name, vote, in_headline)
        for name in [name for name in tally if " " in name and tally[name][0] & 3 <= PERSON]:
            short = short_form(name, self.known(name.partition(" ")[0]))
            if short == name or short not in tally or tally[short][0] & 3 > PERSON:
                continue
            if tally[name][0] or not any(word.isupper() or self._is_common(word) for word in name.split(" ")):
                tally.absorb(name, short)
        return tally.mentions({})

    def is_distinctive(self, name: str, kind: int) -> bool:
        return bool(kind) or not self._is_common(name)

    def _common(self, word: str) -> bool:
        if word.isupper() and self.known(word).flags & g.PROPER:
            return False
        return word.lower() in _ENGLISH.stop_words or self.is_english_word(word)

    def _split(self, run: str, opens: bool, title_case: bool) -> Iterator[tuple[str, int]]:
        """`opens`: it starts a sentence, so its first capital says nothing. In title case, none does."""
        words: list[str] = []
        for word in run.split(" "):
            first, _, rest = word.partition("-")
            pair = rest and self.known(first).kind == PLACE and not self.known(word).flags & g.PROPER
            words += [first, "", rest] if pair else [word]  # the US-China talks
        part: list[str] = []
        cue = NO_VOTE
        at = 0
        while at < len(words):
            word, listed = words[at].rstrip("."), self._longest_listed(words, at)
            if listed > 1 and not cue:
                yield from self._name(part, cue)
                yield from self._name(words[at : at + listed], NO_VOTE)
                part, at = [], at + listed
                continue
            doubtful = title_case or (opens and at == 0 and words[-1] not in _HEADS)
            if word in TITLES or (word in _BEFORE_TITLES and not TITLES.isdisjoint(words[at + 1 : at + 3])):
                yield from self._name(part, ORGANISATION | CUE if word in _CORPORATE_TITLES else NO_VOTE)
                part, cue = [], PERSON | CUE
                at += 2 * (words[at + 1 : at + 2] == ["of"])  # Secretary of State
            elif self._parts_names(words, at, part, doubtful):
                yield from self._name(part, cue)
                part, cue = [], NO_VOTE
            elif not part and self.known(word).kind in (PLACE, ORGANISATION) and self._stands_alone(words, at, cue):
                yield from self._name([words[at]], NO_VOTE)
            else:
                part.append(words[at])
            at += 1
        yield from self._name(part, cue)

    def _longest_listed(self, words: list[str], at: int) -> int:
        for count in range(min(4, len(words) - at), 1, -1):
            if words[at] == "The" or "" in words[at : at + count]:
                continue
            following = words[at + count : at + count + 1]
            if self.known(" ".join(words[at : at + count])).flags & g.PROPER and ORGANISATIONS.isdisjoint(following):
                return count
        return 0

    def _parts_names(self, words: list[str], at: int, part: list[str], doubtful: bool) -> bool:
        word = words[at]
        if word in _JOINERS:
            return not part or (word == "of" and part[-1] not in _HEADS)
        if not word or (word.lower() in _ENGLISH.stop_words and not word.isupper() and (not part or doubtful)):
            return True
        if not doubtful or not self._is_common(word):
            return False
        entry, last = self.known(word), at + 1 == len(words)
        surname = len(part) == 1 and self.known(part[0]).flags & g.GIVEN_NAME
        given = entry.flags & g.GIVEN_NAME and not last and not self._is_common(words[at + 1])
        return not (entry.kind or surname or given)

    def _stands_alone(self, words: list[str], at: int, cue: int) -> bool:
        """As in "Israeli Apache" and "Google Pixel", but not "China Evergrande Group" or "Jordan Henderson"."""
        entry = self.known(words[at])
        titled = not TITLES.isdisjoint(words[at + 1 :])
        if at + 1 < len(words) and words[at + 1] in _CORPORATE_TITLES:
            return False
        return not cue and not entry.flags & g.GIVEN_NAME and (titled or words[-1] not in _HEADS)

    def _name(self, words: list[str], cue: int) -> Iterator[tuple[str, int]]:
        while words and (words[-1] in _JOINERS or len(words[-1].rstrip(".")) == 1):
            words = words[:-1]
        if not words:
            return
        if len(words) > 1 and words[-1] in ("Inc", "Corp", "Ltd", "Co"):
            words, cue = words[:-1], ORGANISATION | CUE
        name = " ".join(words)
        if len(name) < 3 and not name.isupper() and not self.known(name).flags & g.SURNAME:
            return
        entry, head = self.known(name), words[words.index("of") - 1] if "of" in words else words[-1]
        if entry.flags & g.NOT_AN_ENTITY or (head in NOT_ENTITIES and not cue & CUE) or name in NOT_ENTITIES:
            return
        if entry.kind in (PLACE, ORGANISATION) and not (cue and entry.flags & g.GIVEN_NAME):
            yield name, entry.kind
        elif head in ORGANISATIONS or head in PLACES:
            if len(words) > 1:
                yield name, ORGANISATION if head in ORGANISATIONS else PLACE
        elif cue and (len(words) > 1 or entry.kind or not self._is_common(name)):
            yield name, cue
        elif len(words) in (2, 3) and (entry.kind or self.known(words[0]).flags & g.GIVEN_NAME):
            yield name, PERSON | CUE * bool(entry.kind)
        else:
            yield name, NO_VOTE


def short_form(name: str, first_word: g.Entry) -> str:
    """The surname: the last word, but the first of Xi Jinping."""
    words = name.split(" ")
    if len(words) > 2 and words[-1].rstrip(".") in ("Jr", "Sr", "II", "III"):
        return name
    return words[0] if first_word.flags & g.SURNAME and _PINYIN.fullmatch(words[-1].lower()) else words[-1]
