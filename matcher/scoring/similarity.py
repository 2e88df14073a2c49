"""The five similarities of two bags of words."""

import numpy as np

from matcher.arrays import Array
from matcher.compiled import compiled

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
