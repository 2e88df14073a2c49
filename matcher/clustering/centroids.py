"""Arithmetic on centroids."""

import numpy as np

from matcher.arrays import Array
from matcher.clustering.cluster import Centroid
from matcher.compiled import compiled
from matcher.text import marks as m
from matcher.tfidf import document as d

WEIGHT, LEAD_WEIGHT, SUPPORT, NAME_SUPPORT = range(4)
MAX_TERMS = 384
# A newcomer keeps at least this share, or the cut to MAX_TERMS would freeze a large cluster's vocabulary.
MIN_SHARE = 1 / 40
COMPARISONS = (
    "centroid cosine",
    "mean link",
    "lead cosine",
    "name cosine",
    "meaning cosine",
    "core cosine",
    "own terms found",
    "other's terms found",
    "own names found",
    "other's names found",
    "own tightness",
    "other's tightness",
    "best shared term",
)


def centroid_of(document: d.Document) -> Centroid:
    return Centroid(*_of_document(document.terms, document.stats, document.marks), document.meaning[0])


def blend(a: Centroid, b: Centroid, share_of_b: float) -> Centroid:
    meaning = a.meaning + np.float32(share_of_b) * (b.meaning - a.meaning)
    return Centroid(*_blend(a.terms, a.values, b.terms, b.values, share_of_b), meaning)


def compare(a: Centroid, b: Centroid) -> tuple[float, ...]:
    """The values named in COMPARISONS; `a` is "own"."""
    return _compare(*a, *b)


def closeness(document: d.Document, centroid: Centroid) -> float:
    return _closeness(document.terms, document.stats, centroid.terms, centroid.values)


@compiled
def _heaviest(terms: Array, values: Array) -> tuple[Array, Array]:
    if len(terms) <= MAX_TERMS:
        return terms.copy(), values.copy()
    merit = values[:, WEIGHT] + values[:, LEAD_WEIGHT]
    low, high = 0.0, float(merit.max())
    for _ in range(24):
        middle = (low + high) / 2
        heavier = 0
        for value in merit:
            heavier += value > middle
        low, high = (middle, high) if heavier > MAX_TERMS else (low, middle)
    kept = merit > high
    if not kept.any():
        kept[:MAX_TERMS] = True
    return terms[kept], values[kept]


@compiled
def _of_document(terms: Array, stats: Array, marks: Array) -> tuple[Array, Array]:
    values = np.zeros((len(terms), 4), np.float32)
    for i in range(len(terms)):
        if stats[i, d.COUNT]:
            values[i, WEIGHT], values[i, LEAD_WEIGHT] = stats[i, d.WEIGHT], stats[i, d.LEAD_WEIGHT]
            values[i, SUPPORT], values[i, NAME_SUPPORT] = 1, marks[i] & m.NAME
    return _heaviest(terms, values)


@compiled
def _blend(terms_a: Array, values_a: Array, terms_b: Array, values_b: Array, share: float) -> tuple[Array, Array]:
    terms = np.empty(len(terms_a) + len(terms_b), np.uint32)
    values = np.zeros((len(terms), 4), np.float32)
    i = j = count = 0
    while i < len(terms_a) or j < len(terms_b):
        from_a = j == len(terms_b) or (i < len(terms_a) and terms_a[i] <= terms_b[j])
        from_b = i == len(terms_a) or (j < len(terms_b) and terms_b[j] <= terms_a[i])
        terms[count] = terms_a[i] if from_a else terms_b[j]
        for column in range(4):
            if from_a:
                values[count, column] += (1 - share) * values_a[i, column]
            if from_b:
                values[count, column] += share * values_b[j, column]
        i, j, count = i + from_a, j + from_b, count + 1
    return _heaviest(terms[:count], values[:count])


@compiled
def _totals(values: Array) -> tuple[float, float, float, float, float, float]:
    weight = lead = name = core = mass = name_mass = 1e-12
    for i in range(len(values)):
        w, support, named = values[i, WEIGHT], values[i, SUPPORT], values[i, NAME_SUPPORT]
        weight += w * w
        lead += values[i, LEAD_WEIGHT] ** 2
        name += (w * named) ** 2
        core += (w + values[i, LEAD_WEIGHT]) ** 4
        mass += (w + values[i, LEAD_WEIGHT]) ** 2 * support
        name_mass += (w + values[i, LEAD_WEIGHT]) ** 2 * named
    return weight, lead, name, core, mass, name_mass


@compiled
def _compare(
    terms_a: Array, a: Array, meaning_a: Array, terms_b: Array, b: Array, meaning_b: Array
) -> tuple[float, ...]:
    weight = lead = name = core = a_found = b_found = a_names = b_names = best = 0.0
    i = j = 0
    while i < len(terms_a) and j < len(terms_b):
        term_a, term_b = terms_a[i], terms_b[j]
        if term_a == term_b:
            product = a[i, WEIGHT] * b[j, WEIGHT]
            heft_a, heft_b = (a[i, WEIGHT] + a[i, LEAD_WEIGHT]) ** 2, (b[j, WEIGHT] + b[j, LEAD_WEIGHT]) ** 2
            weight += product
            lead += a[i, LEAD_WEIGHT] * b[j, LEAD_WEIGHT]
            name += product * a[i, NAME_SUPPORT] * b[j, NAME_SUPPORT]
            core += heft_a * heft_b
            a_found += heft_a * a[i, SUPPORT] * b[j, SUPPORT]
            b_found += heft_b * a[i, SUPPORT] * b[j, SUPPORT]
            a_names += heft_a * a[i, NAME_SUPPORT] * b[j, SUPPORT]
            b_names += heft_b * b[j, NAME_SUPPORT] * a[i, SUPPORT]
            best = max(best, product)
        i += term_a <= term_b
        j += term_b <= term_a
    meaning = squares_a = squares_b = 1e-12
    for i in range(len(meaning_a)):
        meaning += meaning_a[i] * meaning_b[i]
        squares_a += meaning_a[i] ** 2
        squares_b += meaning_b[i] ** 2
    of_a, of_b = _totals(a), _totals(b)
    return (
        np.sqrt(weight / np.sqrt(of_a[0] * of_b[0])),
        np.sqrt(weight),
        np.sqrt(lead / np.sqrt(of_a[1] * of_b[1])),
        np.sqrt(name / np.sqrt(of_a[2] * of_b[2])),
        meaning / np.sqrt(squares_a * squares_b),
        np.sqrt(core / np.sqrt(of_a[3] * of_b[3])),
        a_found / of_a[4],
        b_found / of_b[4],
        a_names / of_a[5],
        b_names / of_b[5],
        np.sqrt(of_a[0]),
        np.sqrt(of_b[0]),
        np.sqrt(best / np.sqrt(of_a[0] * of_b[0])),
    )


@compiled
def _closeness(terms: Array, stats: Array, centroid_terms: Array, values: Array) -> float:
    total = 0.0
    i = j = 0
    while i < len(terms) and j < len(centroid_terms):
        term, centroid_term = terms[i], centroid_terms[j]
        if term == centroid_term:
            # The lead counts too, because the most central article is wanted for its title.
            total += (stats[i, d.WEIGHT] + stats[i, d.LEAD_WEIGHT]) * (values[j, WEIGHT] + values[j, LEAD_WEIGHT])
        i += term <= centroid_term
        j += centroid_term <= term
    return total
