"""Compares two clusters as wholes."""

import numpy as np

from matcher.arrays import Array
from matcher.clustering.centroids import LEAD_WEIGHT, NAME_SUPPORT, SUPPORT, WEIGHT
from matcher.clustering.cluster import Centroid
from matcher.compiled import compiled
from matcher.text.recent import MASK, RecentCounts

# The smaller cluster is "own". A term's burst is the share of its recent uses that its usual rate does not explain.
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
    "mean meaning link",
    "own meaning tightness",
    "other's meaning tightness",
    "own names missing",
    "other's names missing",
    "burst cosine",
    "burst of shared terms",
    "best shared burst",
    "own burst",
    "other's burst",
    "own bursts found",
    "other's bursts found",
    "share of recent uses",
    "recent rarity",
    "likelihood ratio",
    "articles a day",
    "well-known names alone",
)
COSINE, MEANING = COMPARISONS.index("centroid cosine"), COMPARISONS.index("meaning cosine")
_PRIOR_ARTICLES = 500  # so that nothing looks common in a database's first hours
# Two short items on one country look alike. Such a name is evidence only once this many recent articles have used it.
_USES_OF_NEWS = 20
_WELL_KNOWN_RATE, _USUAL_SHARE_OF_NAMES = 5e-4, 0.4


def compare(a: Centroid, size_a: float, b: Centroid, size_b: float, recent: RecentCounts) -> tuple[float, ...]:
    """The values named in COMPARISONS."""
    counts, rates, articles, per_day = recent
    return _compare(*a, float(size_a), *b, float(size_b), counts, rates, articles, per_day)


@compiled
def _burst(term: int, counts: Array, rates: Array, articles: int) -> float:
    return max(0.0, 1 - (articles * rates[term & MASK] + 1) / max(counts[term & MASK], 1))


@compiled
def _totals(terms: Array, values: Array, counts: Array, rates: Array, articles: int) -> tuple[float, ...]:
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
    return weight, lead, name, core, mass, name_mass, bursting, burst_mass


@compiled
def _compare(
    terms_a: Array,
    a: Array,
    meaning_a: Array,
    size_a: float,
    terms_b: Array,
    b: Array,
    meaning_b: Array,
    size_b: float,
    counts: Array,
    rates: Array,
    articles: int,
    per_day: float,
) -> tuple[float, ...]:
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
            users = max(float(counts[term_a & MASK]), 1.0)
            uses += product * min(own / users, 1.0)
            rarity += product * np.log((articles + _PRIOR_ARTICLES) / users)
            likelihood += heft_a * np.log1p(b[j, SUPPORT] * (articles + _PRIOR_ARTICLES) / users)
            if rates[term_a & MASK] > _WELL_KNOWN_RATE and a[i, NAME_SUPPORT] and b[j, NAME_SUPPORT]:
                familiar += product * max(0.0, 1 - (users / _USES_OF_NEWS) ** 2)
        i += term_a <= term_b
        j += term_b <= term_a
    meaning = squares_a = squares_b = 1e-12
    for i in range(len(meaning_a)):
        meaning += meaning_a[i] * meaning_b[i]
        squares_a += meaning_a[i] ** 2
        squares_b += meaning_b[i] ** 2
    of_a, of_b = _totals(terms_a, a, counts, rates, articles), _totals(terms_b, b, counts, rates, articles)
    lengths = np.sqrt(of_a[0] * of_b[0])
    return (
        np.sqrt(weight / lengths),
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
        np.sqrt(best / lengths),
        meaning,
        np.sqrt(squares_a),
        np.sqrt(squares_b),
        np.sqrt(max(of_a[5] - a_names, 0.0) / of_a[4]),
        np.sqrt(max(of_b[5] - b_names, 0.0) / of_b[4]),
        np.sqrt(bursting / np.sqrt((of_a[6] + 0.01 * of_a[0]) * (of_b[6] + 0.01 * of_b[0]))),
        shared_burst / weight,
        best_burst,
        np.sqrt(of_a[6] / of_a[0]),
        np.sqrt(of_b[6] / of_b[0]),
        a_bursts / (of_a[7] + 0.02 * of_a[4]),
        b_bursts / (of_b[7] + 0.02 * of_b[4]),
        uses / weight,
        rarity / weight,
        np.sqrt(likelihood / (4 * of_a[0])),
        np.log1p(per_day),
        max(0.0, familiar / weight - _USUAL_SHARE_OF_NAMES),
    )
