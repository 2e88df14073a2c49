"""What linking needs of Chinese: CC-CEDICT's English glosses for its words, and the sounds of its names."""

import re
from collections import defaultdict
from collections.abc import Sequence
from math import hypot, log, sqrt

import numpy as np

from matcher.entities.resolution import Resolver, Spelling
from matcher.lang import language
from matcher.lang.zh.cedict import Headword, read_cedict
from matcher.lang.zh.names import FOREIGN
from matcher.links.vectors import Table
from matcher.lookup import rows_of
from matcher.text import marks as m
from matcher.text.lexicon import Lexicon
from matcher.text.normalise import plain
from matcher.text.tokens import term_hash

_ASIDE = re.compile(r"\([^()]*\)|\[[^\]]*\]|\b(?:sb|sth|lit|fig|abbr|esp|etc)\b\.?|[^\x00-\x7f]+")
_NOT_A_GLOSS = re.compile(r"CL:|surname |(?:old )?variant of|see |Taiwan pr|also (?:pr|written)|used in|classifier")
_SENSES, _GLOSS_TERMS = 6, 6
_RARE = 20  # documents; a rarer gloss is no better evidence


def transliterated(resolver: Resolver, own: Spelling, other: Spelling) -> int | None:
    """A Chinese name is written in English as its pinyin, and a foreign name in Chinese by its sound."""
    text, pinyin = own.text, resolver.gazetteer.pinyin(own.text)
    romanised = {"".join(pinyin), "".join(pinyin[:-1]) if len(pinyin) > 2 and text[-1] in "省市县镇" else ""}
    if other.text.lower().replace(" ", "") in romanised:
        return other.id
    if not FOREIGN.issuperset(text) or len({own.kind, other.kind} - {0}) > 1:
        return None
    short = resolver.short_form(other.text) if other.surname and "·" not in text else None
    if not resolver.sound_alike(text, short or other.text):
        return None
    return other.surname if short else other.id


def _glosses(headwords: Sequence[Headword], frequencies: dict[int, int]) -> dict[str, dict[int, float]]:
    """An earlier sense counts for more, as does a shorter one, and a term that English news uses."""
    tokenise = language("en").analyser().tokenise
    found: dict[str, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for each in headwords:
        senses = [sense for sense in each.senses if not _NOT_A_GLOSS.match(sense)]
        for rank, sense in enumerate(senses[: 2 if each.is_proper else _SENSES]):
            text = _ASIDE.sub(" ", plain(sense, "en"))
            text = re.split(",| in ", text)[0] if each.is_proper else text
            wanted = m.CAPITALISED if each.is_proper else 0  # a name need not have been in the news yet
            rows = tokenise(text).tolist()
            terms = [term for term, marks, _ in rows if marks & m.CONTENT and (term in frequencies or marks & wanted)]
            for term in terms:
                found[each.word][term] += log(frequencies.get(term, _RARE)) / (len(terms) ** 1.5 * (1 + rank / 2))
    for each in headwords:
        if each.word not in found and each.refers_to in found:
            found[each.word] = found[each.refers_to or ""]
    return found


def build_table(lexicon: Lexicon) -> Table:
    """Puts both languages in one space, from the English lexicon's word vectors."""
    frequencies = dict(zip(lexicon.terms.tolist(), lexicon.frequencies.tolist(), strict=True))
    glosses = _glosses(read_cedict(), frequencies)
    terms = np.array(sorted({*frequencies, *(term for own in glosses.values() for term in own)}), np.uint32)
    counts = np.array([frequencies.get(term, 0) for term in terms.tolist()])
    by_hash = {term_hash(word): word for word in glosses}
    chinese = sorted(each for each, word in by_hash.items() if not word.isascii())
    gloss_terms, weights, ends = [], [], []
    for word in map(by_hash.__getitem__, chinese):
        own = glosses[word]
        best = sorted(own, key=own.__getitem__, reverse=True)[:_GLOSS_TERMS]
        raw = [own[term] for term in best]
        scale = (0.3 if len(word) == 1 else 1) / sqrt(sum(raw) * hypot(*raw))  # a lone character is often half a name
        gloss_terms += best
        weights += [weight * scale for weight in raw]
        ends.append(len(weights))
    idf = np.log(lexicon.documents / np.maximum(counts, _RARE)).clip(0.1)
    rows = rows_of(terms, lexicon.vector_terms)
    known = rows < len(lexicon.vector_terms)
    vectors = np.zeros((len(terms), lexicon.vectors.shape[1]))
    vectors[known] = lexicon.vectors[rows[known]]
    vectors[known] -= np.average(vectors[known], 0, (counts * idf)[known] + 1)  # less what all news shares
    return Table(
        terms=terms,
        idf=idf.astype(np.float32),
        vectors=vectors.round().clip(-127, 127).astype(np.int8),
        glossed_terms=np.array(chinese, np.uint32),
        gloss_ends=np.array(ends, np.int32),
        gloss_terms=terms.searchsorted(gloss_terms).astype(np.int32),
        gloss_weights=np.array(weights, np.float16),
    )
