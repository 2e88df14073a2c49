"""What a pair shows as two whole articles: likeness, disagreement and time. None of it names a word."""

import numpy as np

from matcher.arrays import Array
from matcher.article import DAY
from matcher.compiled import compiled
from matcher.scoring.alignment import Aligned, Side
from matcher.text import marks as m
from matcher.text.document import COUNT, LEAD_WEIGHT, WEIGHT

SIMILARITIES = ("TF-IDF cosine", "TF cosine", "BM25 cosine", "Jaccard", "Ochiai")
_K1, _B = 1.5, 0.75


@compiled
def cosine(product: float, squares_a: float, squares_b: float) -> float:
    return product / np.sqrt(squares_a * squares_b) if product else 0.0


@compiled
def five_similarities(a: Array, b: Array, idf: Array, out: Array) -> None:
    """From term counts. BM25 takes the mean of the two lengths as the usual length."""
    length_a, length_b = a.sum(), b.sum()
    if length_a == 0 or length_b == 0:
        out[:5] = 0
        return
    usual = (length_a + length_b) / 2
    damp_a = np.float32(_K1 * (1 - _B + _B * length_a / usual))
    damp_b = np.float32(_K1 * (1 - _B + _B * length_b / usual))
    one = np.float32(1)
    tf = tf_a = tf_b = tfidf = tfidf_a = tfidf_b = bm25 = bm25_a = bm25_b = shared = used_a = used_b = np.float32(0)
    for i in range(len(idf)):
        x, y, rarity = a[i], b[i], idf[i] * idf[i]
        tf, tf_a, tf_b = tf + x * y, tf_a + x * x, tf_b + y * y
        tfidf, tfidf_a, tfidf_b = tfidf + x * y * rarity, tfidf_a + x * x * rarity, tfidf_b + y * y * rarity
        p, q = x / (x + damp_a), y / (y + damp_b)
        bm25, bm25_a, bm25_b = bm25 + p * q * rarity, bm25_a + p * p * rarity, bm25_b + q * q * rarity
        in_a, in_b = x if x < one else one, y if y < one else one
        shared, used_a, used_b = shared + in_a * in_b, used_a + in_a, used_b + in_b
    out[0] = cosine(float(tfidf), float(tfidf_a), float(tfidf_b))
    out[1] = cosine(float(tf), float(tf_a), float(tf_b))
    out[2] = cosine(float(bm25), float(bm25_a), float(bm25_b))
    out[3] = shared / (used_a + used_b - shared)
    out[4] = cosine(float(shared), float(used_a), float(used_b))


# The terms of each kind are compared on their own. A kind is the marks that a term must have.
_KINDS = {
    "terms": 0,
    "headline": m.IN_HEADLINE,
    "lead": m.IN_LEAD,
    "names": m.NAME,
    "headline names": m.NAME | m.IN_HEADLINE,
    "lead names": m.NAME | m.IN_LEAD,
    "headline places": m.PLACE | m.IN_HEADLINE,
    "lead places": m.PLACE | m.IN_LEAD,
    "numbers": m.NUMBER,
    "lead numbers": m.NUMBER | m.IN_LEAD,
    "times": m.TIME,
}
_KIND_MARKS = tuple(_KINDS.values())
_PER_KIND = ("shorter's found", "longer's found", "shared", "in dispute")
OVERALL = (
    *SIMILARITIES,
    "cosine",
    "root cosine",
    "lead cosine",
    "lead with whole",
    "whole with lead",
    "rare terms shared",
    "best shared term",
    "heaviest missing, less",
    "heaviest missing, more",
    "headline grams",
    "lead grams",
    "meaning",
    "lead meaning",
    "word pairs",
    "roles agreeing",
    "roles disagreeing",
    "dated",
    "days apart",
    "same day",
    "shorter length",
    "longer length",
    *(f"{kind}: {measure}" for kind in _KINDS for measure in _PER_KIND),
)
COSINE = OVERALL.index("cosine")
_FIRST_KIND = len(OVERALL) - len(_KINDS) * len(_PER_KIND)
_RARE_IDF = 7.0
_LEAST_PLACE_IDF = 6.0  # two different places are evidence, however often each is in the news


@compiled
def overall_features(a: Side, b: Side, aligned: Aligned, seconds_apart: float, out: Array) -> None:
    """Fills `out` with the values named in OVERALL."""
    five_similarities(aligned.stats[0, COUNT], aligned.stats[1, COUNT], aligned.idf, out)
    _weighted(aligned, out[5:14])
    out[14], out[15] = _overlap(a.headline_grams, b.headline_grams), _overlap(a.lead_grams, b.lead_grams)
    out[16], out[17] = _dot(a.meaning[0], b.meaning[0]), _dot(a.meaning[1], b.meaning[1])
    _word_order(a, b, aligned, out[18:21])
    if seconds_apart >= 0:
        days = round(seconds_apart / DAY)
        out[21], out[22], out[23] = 1, np.log1p(days), days == 0
    out[24], out[25] = np.log1p(min(len(a.tokens), 1000)), np.log1p(min(len(b.tokens), 1000))
    for kind in range(len(_KIND_MARKS)):
        _agreement(aligned, _KIND_MARKS[kind], out[_FIRST_KIND + 4 * kind :])


@compiled
def _dot(a: Array, b: Array) -> float:
    total = np.float32(0)
    for i in range(len(a)):
        total += a[i] * b[i]
    return float(total)


@compiled
def _weighted(aligned: Aligned, out: Array) -> None:
    whole_a, whole_b, idf = aligned.stats[0, WEIGHT], aligned.stats[1, WEIGHT], aligned.idf
    lead_a, lead_b = aligned.stats[0, LEAD_WEIGHT], aligned.stats[1, LEAD_WEIGHT]
    rare = best = missing_a = missing_b = 0.0
    for i in range(len(idf)):
        if whole_a[i] and whole_b[i]:
            rare += idf[i] > _RARE_IDF
            best = max(best, whole_a[i] * whole_b[i])
        else:
            missing_a, missing_b = max(missing_a, whole_a[i] + lead_a[i]), max(missing_b, whole_b[i] + lead_b[i])
    out[0] = _dot(whole_a, whole_b)
    out[1], out[2] = np.sqrt(out[0]), np.sqrt(_dot(lead_a, lead_b))
    out[3], out[4] = np.sqrt(_dot(lead_a, whole_b)), np.sqrt(_dot(whole_a, lead_b))
    out[5], out[6] = np.log1p(rare), np.sqrt(best)
    out[7], out[8] = min(missing_a, missing_b), max(missing_a, missing_b)


@compiled
def _agreement(aligned: Aligned, kind: int, out: Array) -> None:
    """How much of each side's terms of a kind the other uses anywhere. A dispute needs a gap on both sides."""
    marks_a, marks_b, idf = aligned.marks[0], aligned.marks[1], aligned.idf
    count_a, count_b = aligned.stats[0, COUNT], aligned.stats[1, COUNT]
    zero, wanted = np.float32(0), np.uint8(kind)
    floor = np.float32(_LEAST_PLACE_IDF if kind & m.PLACE else 0)
    all_a = all_b = found_a = found_b = zero
    for i in range(len(idf)):
        rarity = idf[i] * idf[i] if idf[i] > floor else floor * floor
        in_a, in_b = rarity if count_a[i] > zero else zero, rarity if count_b[i] > zero else zero
        own_a, own_b = in_a if marks_a[i] & wanted == wanted else zero, in_b if marks_b[i] & wanted == wanted else zero
        all_a, all_b = all_a + own_a, all_b + own_b
        found_a += own_a if count_b[i] > zero else zero
        found_b += own_b if count_a[i] > zero else zero
    out[0], out[1] = found_a / (all_a + 1), found_b / (all_b + 1)
    out[2] = np.log1p((found_a + found_b) / 50)
    out[3] = np.log1p(max(min(float(all_a - found_a), float(all_b - found_b)), 0.0) / 25)


@compiled
def _overlap(a: Array, b: Array) -> float:
    i = j = shared = 0
    while i < len(a) and j < len(b):
        x, y = a[i], b[j]
        shared += x == y
        i += x <= y
        j += y <= x
    return cosine(float(shared), float(len(a)), float(len(b)))


@compiled
def _word_order(a: Side, b: Side, aligned: Aligned, out: Array) -> None:
    """Shared word pairs, and whether the name or number that first follows a word is the same in both."""
    size = len(aligned.idf)
    pairs = np.zeros(16_384, np.bool_)
    fillers = np.full((2, 2, size), -1, np.int32)  # side, name or number, the word before
    shared = 0
    for which in range(2):
        tokens, joint = (a.tokens, aligned.of_a) if which == 0 else (b.tokens, aligned.of_b)
        marks = aligned.marks[which]
        for i in range(1, min(len(tokens), 600)):
            before, term = joint[tokens[i - 1]], joint[tokens[i]]
            cell = (before * 40_503 + term * 7919) & 16_383
            if which == 0:
                pairs[cell] = True
            elif pairs[cell] and aligned.stats[0, COUNT, before] and aligned.stats[0, COUNT, term]:
                pairs[cell] = False
                shared += 1
            if marks[term] & (m.NAME | m.NUMBER):
                role = 1 if marks[term] & m.NUMBER else 0
                if fillers[which, role, before] < 0:
                    fillers[which, role, before] = term
    agreeing = disagreeing = 0
    for role in range(2):
        for before in range(size):
            of_a, of_b = fillers[0, role, before], fillers[1, role, before]
            if of_a >= 0 and of_b >= 0:
                agreeing += of_a == of_b
                disagreeing += aligned.stats[1, COUNT, of_a] == 0 and aligned.stats[0, COUNT, of_b] == 0
    out[0] = np.sqrt(shared / max(1, min(len(a.tokens), 600)))
    out[1], out[2] = np.log1p(agreeing), np.log1p(disagreeing)
