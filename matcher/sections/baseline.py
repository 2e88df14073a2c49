"""The linear SVM that every figure on sections is shown beside."""

from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from matcher.article import Article
from matcher.lang import language


def svm_accuracy(fit: Sequence[tuple[Article, str]], tested: Sequence[tuple[Article, str]]) -> float:
    """On sublinear TF-IDF: of characters and their pairs where words have no spaces, and of words otherwise."""
    spaced = language(fit[0][0].language).space
    tfidf = TfidfVectorizer(sublinear_tf=True, **({} if spaced else {"analyzer": "char", "ngram_range": (1, 2)}))
    texts, unseen = ([f"{each.title} {each.text[:5000]}" for each, _ in part] for part in (fit, tested))
    svm = LinearSVC(random_state=0).fit(tfidf.fit_transform(texts), [label for _, label in fit])
    return float(np.mean(svm.predict(tfidf.transform(unseen)) == np.array([label for _, label in tested])))
