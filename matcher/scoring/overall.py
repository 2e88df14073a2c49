"""What a pair shows as two whole articles: likeness, disagreement, time and outlets. None of it names a word."""

from typing import NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.article import DAY, HOUR
from matcher.compiled import compiled
from matcher.feature_layout import columns, part
from matcher.scoring.alignment import Aligned, Side
from matcher.text import marks as m
from matcher.text.document import COUNT, LEAD_WEIGHT, WEIGHT


class Similarities(NamedTuple):
    tfidf_cosine: float
    tf_cosine: float
    bm25_cosine: float
    jaccard: float
    ochiai: float


# The terms of each kind are compared on their own. A kind is the marks that a term must have.
_KINDS = {
    "terms": 0,
    "headline": m.IN_HEADLINE,
    "lead": m.IN_LEAD,
    "names": m.NAME,
    "headline_names": m.NAME | m.IN_HEADLINE,
    "lead_names": m.NAME | m.IN_LEAD,
    "headline_places": m.PLACE | m.IN_HEADLINE,
    "lead_places": m.PLACE | m.IN_LEAD,
    "numbers": m.NUMBER,
    "lead_numbers": m.NUMBER | m.IN_LEAD,
    "times": m.TIME,
}
_KIND_MARKS = tuple(_KINDS.values())
_PER_KIND = ("shorter_found", "longer_found", "shared", "in_dispute")
OVERALL = columns(
    *Similarities._fields,
    "cosine",
    "root_cosine",
    "lead_cosine",
    "lead_with_whole",
    "whole_with_lead",
    "rare_terms_shared",
    "best_shared_term",
    "heaviest_missing_less",
    "heaviest_missing_more",
    "headline_grams",
    "lead_grams",
    "embedding",
    "lead_embedding",
    "has_embeddings",
    "word_pairs",
    "roles_agreeing",
    "roles_disagreeing",
    "dated",
    "days_apart",
    "same_day",
    "timed",
    "hours_apart",
    "same_outlet",
    "other_outlets",
    "shorter_length",
    "longer_length",
    *(f"{kind}_{measure}" for kind in _KINDS for measure in _PER_KIND),
)
_KIND_COLUMNS = tuple(part(OVERALL, _PER_KIND, f"{kind}_") for kind in _KINDS)
_RARE_IDF = 7.0
_MOST_TIMED = 3 * DAY  # beyond this, whole days say enough
_LEAST_PLACE_IDF = 6.0  # two different places are evidence, however often each is in the news
_K1, _B = 1.5, 0.75


@compiled
def cosine(product: float, squares_a: float, squares_b: float) -> float:
    return product / np.sqrt(squares_a * squares_b) if product else 0.0


@compiled
def five_similarities(a: Array, b: Array, idf: Array) -> Similarities:
    """From term counts. BM25 takes the mean of the two lengths as the usual length."""
    length_a, length_b = a.sum(), b.sum()
    if length_a == 0 or length_b == 0:
        return Similarities(0.0, 0.0, 0.0, 0.0, 0.0)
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
    return Similarities(
        tfidf_cosine=cosine(float(tfidf), float(tfidf_a), float(tfidf_b)),
        tf_cosine=cosine(float(tf), float(tf_a), float(tf_b)),
        bm25_cosine=cosine(float(bm25), float(bm25_a), float(bm25_b)),
        jaccard=np.float64(shared / (used_a + used_b - shared)),
        ochiai=cosine(float(shared), float(used_a), float(used_b)),
    )


@compiled
def overall_features(a: Side, b: Side, aligned: Aligned, times: Array, outlets: Array, out: Array) -> None:
    """Fills `out`, a row of zeros with the columns of OVERALL. `a` is the shorter article."""
    found = five_similarities(aligned.stats[0, COUNT], aligned.stats[1, COUNT], aligned.idf)
    out[OVERALL.tfidf_cosine] = found.tfidf_cosine
    out[OVERALL.tf_cosine] = found.tf_cosine
    out[OVERALL.bm25_cosine] = found.bm25_cosine
    out[OVERALL.jaccard] = found.jaccard
    out[OVERALL.ochiai] = found.ochiai
    _weighted(aligned, out)
    out[OVERALL.headline_grams] = _overlap(a.headline_grams, b.headline_grams)
    out[OVERALL.lead_grams] = _overlap(a.lead_grams, b.lead_grams)
    out[OVERALL.embedding] = _dot(a.embedding[0], b.embedding[0])
    out[OVERALL.lead_embedding] = _dot(a.embedding[1], b.embedding[1])
    # Most languages have no word vectors, and their cosine of 0 is no sign that two articles differ.
    out[OVERALL.has_embeddings] = min(_dot(a.embedding[0], a.embedding[0]), _dot(b.embedding[0], b.embedding[0])) > 0
    _word_order(a, b, aligned, out)
    _circumstances(times, outlets, out)
    out[OVERALL.shorter_length] = np.log1p(min(len(a.tokens), 1000))
    out[OVERALL.longer_length] = np.log1p(min(len(b.tokens), 1000))
    for kind in range(len(_KIND_MARKS)):
        _agreement(aligned, kind, out)


@compiled
def has_time_of_day(time: float) -> bool:
    """A time on the hour or half hour may be some zone's midnight, which stands for a whole day."""
    return time % (HOUR // 2) != 0


@compiled
def log_hours(seconds: float) -> float:
    return np.log1p(min(max(seconds, 0.0), _MOST_TIMED) / HOUR)


@compiled
def _circumstances(times: Array, outlets: Array, out: Array) -> None:
    seconds = abs(times[0] - times[1])
    if seconds >= 0:
        days = round(seconds / DAY)
        out[OVERALL.dated] = 1
        out[OVERALL.days_apart] = np.log1p(days)
        out[OVERALL.same_day] = days == 0
        if has_time_of_day(times[0]) and has_time_of_day(times[1]):
            out[OVERALL.timed] = 1
            out[OVERALL.hours_apart] = log_hours(seconds)
    # One outlet's articles share its house style, and seldom report one event twice.
    if min(outlets[0], outlets[1]) >= 0:
        out[OVERALL.same_outlet] = outlets[0] == outlets[1]
        out[OVERALL.other_outlets] = outlets[0] != outlets[1]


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
    out[OVERALL.cosine] = _dot(whole_a, whole_b)
    out[OVERALL.root_cosine] = np.sqrt(out[OVERALL.cosine])
    out[OVERALL.lead_cosine] = np.sqrt(_dot(lead_a, lead_b))
    out[OVERALL.lead_with_whole] = np.sqrt(_dot(lead_a, whole_b))
    out[OVERALL.whole_with_lead] = np.sqrt(_dot(whole_a, lead_b))
    out[OVERALL.rare_terms_shared] = np.log1p(rare)
    out[OVERALL.best_shared_term] = np.sqrt(best)
    out[OVERALL.heaviest_missing_less] = min(missing_a, missing_b)
    out[OVERALL.heaviest_missing_more] = max(missing_a, missing_b)


@compiled
def _agreement(aligned: Aligned, kind: int, out: Array) -> None:
    """How much of each side's terms of a kind the other uses anywhere. A dispute needs a gap on both sides."""
    marks_a, marks_b, idf = aligned.marks[0], aligned.marks[1], aligned.idf
    count_a, count_b = aligned.stats[0, COUNT], aligned.stats[1, COUNT]
    zero, wanted = np.float32(0), np.uint8(_KIND_MARKS[kind])
    floor = np.float32(_LEAST_PLACE_IDF if wanted & m.PLACE else 0)
    all_a = all_b = found_a = found_b = zero
    for i in range(len(idf)):
        rarity = idf[i] * idf[i] if idf[i] > floor else floor * floor
        in_a, in_b = rarity if count_a[i] > zero else zero, rarity if count_b[i] > zero else zero
        own_a, own_b = in_a if marks_a[i] & wanted == wanted else zero, in_b if marks_b[i] & wanted == wanted else zero
        all_a, all_b = all_a + own_a, all_b + own_b
        found_a += own_a if count_b[i] > zero else zero
        found_b += own_b if count_a[i] > zero else zero
    column = _KIND_COLUMNS[kind]
    out[column.shorter_found] = found_a / (all_a + 1)
    out[column.longer_found] = found_b / (all_b + 1)
    out[column.shared] = np.log1p((found_a + found_b) / 50)
    out[column.in_dispute] = np.log1p(max(min(float(all_a - found_a), float(all_b - found_b)), 0.0) / 25)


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
    out[OVERALL.word_pairs] = np.sqrt(shared / max(1, min(len(a.tokens), 600)))
    out[OVERALL.roles_agreeing] = np.log1p(agreeing)
    out[OVERALL.roles_disagreeing] = np.log1p(disagreeing)
