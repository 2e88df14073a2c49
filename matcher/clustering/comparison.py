"""Compares two clusters as wholes."""

from typing import NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.clustering.centroids import LEAD_WEIGHT, NAME_SUPPORT, SUPPORT, WEIGHT
from matcher.clustering.cluster import Centroid
from matcher.compiled import compiled
from matcher.feature_layout import columns
from matcher.text.recent import MASK, RecentCounts

# The smaller cluster is "own". A term's burst is the share of its recent uses that its usual rate does not explain.
COMPARISONS = columns(
    "centroid_cosine",
    "centroid_product",
    "lead_cosine",
    "name_cosine",
    "embedding_cosine",
    "core_cosine",
    "own_terms_found",
    "other_terms_found",
    "own_names_found",
    "other_names_found",
    "own_tightness",
    "other_tightness",
    "best_shared_term",
    "embedding_product",
    "own_embedding_tightness",
    "other_embedding_tightness",
    "own_names_missing",
    "other_names_missing",
    "burst_cosine",
    "burst_of_shared_terms",
    "best_shared_burst",
    "own_burst",
    "other_burst",
    "own_bursts_found",
    "other_bursts_found",
    "share_of_recent_uses",
    "recent_rarity",
    "likelihood_ratio",
    "articles_a_day",
    "share_of_recent_articles",
    "well_known_names_alone",
)
_PRIOR_ARTICLES = 500  # so that nothing looks common in a database's first hours
# Two short items on one country look alike. Such a name is evidence only once this many recent articles have used it.
_USES_OF_NEWS = 20
_WELL_KNOWN_RATE, _USUAL_SHARE_OF_NAMES = 5e-4, 0.4


class Totals(NamedTuple):
    """Sums over one centroid's terms, by which the sums over shared terms are divided."""

    weight: float
    lead: float
    name: float
    core: float
    mass: float
    name_mass: float
    bursting: float
    burst_mass: float


def compare(a: Centroid, size_a: float, b: Centroid, size_b: float, recent: RecentCounts) -> Array:
    """A row with the columns of COMPARISONS."""
    counts, rates, articles, per_day = recent
    return _compare(*a, float(size_a), *b, float(size_b), counts, rates, articles, per_day)


@compiled
def _burst(term: int, counts: Array, rates: Array, articles: int) -> float:
    return max(0.0, 1 - (articles * rates[term & MASK] + 1) / max(counts[term & MASK], 1))


@compiled
def _totals(terms: Array, values: Array, counts: Array, rates: Array, articles: int) -> Totals:
    weight = lead = name = core = mass = name_mass = bursting = burst_mass = 1e-12
    for i in range(len(values)):
        w, support, named = values[i, WEIGHT], values[i, SUPPORT], values[i, NAME_SUPPORT]
        heft, burst = (w + values[i, LEAD_WEIGHT]) ** 2, _burst(terms[i], counts, rates, articles)
        weight += w * w
        lead += values[i, LEAD_WEIGHT] ** 2
        name += (w * named) ** 2
        core += heft * heft
        mass += heft * support
        name_mass += heft * named
        bursting += (w * burst) ** 2
        burst_mass += heft * support * burst
    return Totals(weight, lead, name, core, mass, name_mass, bursting, burst_mass)


@compiled
def _compare(
    terms_a: Array,
    a: Array,
    embedding_a: Array,
    size_a: float,
    terms_b: Array,
    b: Array,
    embedding_b: Array,
    size_b: float,
    counts: Array,
    rates: Array,
    articles: int,
    per_day: float,
) -> Array:
    """Takes each `Centroid`'s fields with its size, and then those of `RecentCounts`."""
    lead = name = core = a_found = b_found = a_names = b_names = best = 0.0
    bursting = shared_burst = best_burst = a_bursts = b_bursts = uses = rarity = likelihood = familiar = 0.0
    weight = 1e-12
    i = j = 0
    while i < len(terms_a) and j < len(terms_b):
        term_a, term_b = terms_a[i], terms_b[j]
        if term_a == term_b:
            product, support = a[i, WEIGHT] * b[j, WEIGHT], a[i, SUPPORT] * b[j, SUPPORT]
            heft_a, heft_b = (a[i, WEIGHT] + a[i, LEAD_WEIGHT]) ** 2, (b[j, WEIGHT] + b[j, LEAD_WEIGHT]) ** 2
            weight += product
            lead += a[i, LEAD_WEIGHT] * b[j, LEAD_WEIGHT]
            name += product * a[i, NAME_SUPPORT] * b[j, NAME_SUPPORT]
            core += heft_a * heft_b
            a_found += heft_a * support
            b_found += heft_b * support
            a_names += heft_a * a[i, NAME_SUPPORT] * b[j, SUPPORT]
            b_names += heft_b * b[j, NAME_SUPPORT] * a[i, SUPPORT]
            best = max(best, product)
            burst = _burst(term_a, counts, rates, articles)
            bursting += product * burst**2
            shared_burst += product * burst
            best_burst = max(best_burst, support * burst)
            a_bursts += heft_a * support * burst
            b_bursts += heft_b * support * burst
            own = a[i, SUPPORT] * size_a + b[j, SUPPORT] * size_b
            frequency = max(float(counts[term_a & MASK]), 1.0)
            uses += product * min(own / frequency, 1.0)
            rarity += product * np.log((articles + _PRIOR_ARTICLES) / frequency)
            likelihood += heft_a * np.log1p(b[j, SUPPORT] * (articles + _PRIOR_ARTICLES) / frequency)
            if rates[term_a & MASK] > _WELL_KNOWN_RATE and a[i, NAME_SUPPORT] and b[j, NAME_SUPPORT]:
                familiar += product * max(0.0, 1 - (frequency / _USES_OF_NEWS) ** 2)
        i += term_a <= term_b
        j += term_b <= term_a
    embedding = squares_a = squares_b = 1e-12
    for i in range(len(embedding_a)):
        embedding += embedding_a[i] * embedding_b[i]
        squares_a += embedding_a[i] ** 2
        squares_b += embedding_b[i] ** 2
    of_a, of_b = _totals(terms_a, a, counts, rates, articles), _totals(terms_b, b, counts, rates, articles)
    lengths = np.sqrt(of_a.weight * of_b.weight)
    out = np.zeros(len(COMPARISONS), np.float32)
    out[COMPARISONS.centroid_cosine] = np.sqrt(weight / lengths)
    out[COMPARISONS.centroid_product] = np.sqrt(weight)
    out[COMPARISONS.lead_cosine] = np.sqrt(lead / np.sqrt(of_a.lead * of_b.lead))
    out[COMPARISONS.name_cosine] = np.sqrt(name / np.sqrt(of_a.name * of_b.name))
    out[COMPARISONS.embedding_cosine] = embedding / np.sqrt(squares_a * squares_b)
    out[COMPARISONS.core_cosine] = np.sqrt(core / np.sqrt(of_a.core * of_b.core))
    out[COMPARISONS.own_terms_found] = a_found / of_a.mass
    out[COMPARISONS.other_terms_found] = b_found / of_b.mass
    out[COMPARISONS.own_names_found] = a_names / of_a.name_mass
    out[COMPARISONS.other_names_found] = b_names / of_b.name_mass
    out[COMPARISONS.own_tightness] = np.sqrt(of_a.weight)
    out[COMPARISONS.other_tightness] = np.sqrt(of_b.weight)
    out[COMPARISONS.best_shared_term] = np.sqrt(best / lengths)
    out[COMPARISONS.embedding_product] = embedding
    out[COMPARISONS.own_embedding_tightness] = np.sqrt(squares_a)
    out[COMPARISONS.other_embedding_tightness] = np.sqrt(squares_b)
    out[COMPARISONS.own_names_missing] = np.sqrt(max(of_a.name_mass - a_names, 0.0) / of_a.mass)
    out[COMPARISONS.other_names_missing] = np.sqrt(max(of_b.name_mass - b_names, 0.0) / of_b.mass)
    out[COMPARISONS.burst_cosine] = np.sqrt(
        bursting / np.sqrt((of_a.bursting + 0.01 * of_a.weight) * (of_b.bursting + 0.01 * of_b.weight))
    )
    out[COMPARISONS.burst_of_shared_terms] = shared_burst / weight
    out[COMPARISONS.best_shared_burst] = best_burst
    out[COMPARISONS.own_burst] = np.sqrt(of_a.bursting / of_a.weight)
    out[COMPARISONS.other_burst] = np.sqrt(of_b.bursting / of_b.weight)
    out[COMPARISONS.own_bursts_found] = a_bursts / (of_a.burst_mass + 0.02 * of_a.mass)
    out[COMPARISONS.other_bursts_found] = b_bursts / (of_b.burst_mass + 0.02 * of_b.mass)
    out[COMPARISONS.share_of_recent_uses] = uses / weight
    out[COMPARISONS.recent_rarity] = rarity / weight
    out[COMPARISONS.likelihood_ratio] = np.sqrt(likelihood / (4 * of_a.weight))
    out[COMPARISONS.articles_a_day] = np.log1p(per_day)
    out[COMPARISONS.share_of_recent_articles] = np.sqrt(min((size_a + size_b) / (articles + _PRIOR_ARTICLES), 1.0))
    out[COMPARISONS.well_known_names_alone] = max(0.0, familiar / weight - _USUAL_SHARE_OF_NAMES)
    return out
