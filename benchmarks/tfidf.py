"""The baseline: single-pass TF-IDF, joining the nearest centroid, with the cosine damped by a Gaussian in time."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import product
from statistics import mean

import numpy as np
import rjieba
import Stemmer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

from benchmarks.corpora import LABELLED, TRAINED_ON, load
from matcher.arrays import Array
from matcher.article import DAY, Article, Level
from matcher.metrics import b_cubed
from matcher.training.labels import Corpus

Setting = tuple[float, float]  # the threshold, and the Gaussian's deviation in days
_THRESHOLDS = (0.06, 0.09, 0.12, 0.15, 0.18, 0.22, 0.26, 0.3)
_DEVIATIONS = (3, 30, 1000)
_TUNING_ARTICLES = 2500
_STEMMER = Stemmer.Stemmer("english")


def words_of(article: Article) -> list[str]:
    text = f"{article.title}\n{article.title}\n{article.text}".lower()
    if article.language == "zh":
        return [word for word in rjieba.cut(text) if len(word) > 1 and word.isalnum()]
    return list(_STEMMER.stemWords([word for word in re.findall(r"\w\w+", text) if word not in ENGLISH_STOP_WORDS]))


def cosines_of(articles: Sequence[Article]) -> Array:
    vectors = TfidfVectorizer(analyzer=words_of, sublinear_tf=True, dtype=np.float32).fit_transform(articles)
    return np.asarray((vectors @ vectors.T).toarray())


def cluster(articles: Sequence[Article], cosines: Array, setting: Setting) -> list[int]:
    """Centroids are never formed: an article's product with one is the sum of its cosines with the members."""
    threshold, deviation = setting
    found, count = np.zeros(len(articles), np.int64), 0
    squares, last_day = np.zeros(len(articles)), np.zeros(len(articles))
    for at, article in enumerate(articles):
        day = (article.published_at or 0) / DAY
        products = np.bincount(found[:at], cosines[at, :at], count)
        scores = products / np.sqrt(squares[:count]) * np.exp(-0.5 * ((day - last_day[:count]) / deviation) ** 2)
        joins = count and scores.max() > threshold
        found[at] = scores.argmax() if joins else count
        squares[found[at]] += 1 + (2 * products[found[at]] if joins else 0)
        last_day[found[at]] = day
        count += not joins
    return list(found.tolist())


def scores(corpus: Corpus, level: Level, settings: Sequence[Setting]) -> list[float]:
    articles, gold = [item.article for item in corpus.articles], [item.label(level) for item in corpus.articles]
    cosines = cosines_of(articles)
    return [100 * b_cubed(gold, cluster(articles, cosines, setting)).f1 for setting in settings]


@cache
def tuned(level: Level) -> Setting:
    """One setting for the level, chosen on the train splits."""
    settings = list(product(_THRESHOLDS, _DEVIATIONS))
    corpora = [load(name, "train") for name in TRAINED_ON if LABELLED[name] == level]
    found = [
        scores(corpus._replace(articles=corpus.articles[-_TUNING_ARTICLES:]), level, settings) for corpus in corpora
    ]
    return max(zip(map(mean, zip(*found, strict=True)), settings, strict=True))[1]
