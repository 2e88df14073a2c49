"""What models make of a few documents. It imports little, because a second process runs it too."""

from itertools import combinations

import numpy as np

from matcher.clustering.agglomerative import AgglomerativeClustering
from matcher.clustering.members import Edges, Members
from matcher.model import FEATURES, Model
from matcher.options import ClusteringOptions
from matcher.scoring.scorer import NumpyScorer
from matcher.text.lexicon import Lexicon


def scores(documents, folders):
    """The number of features of each kind, and then every pair's scores and every logit of nightly clustering."""
    pairs, found = np.array(list(combinations(range(len(documents)), 2))), []
    for matcher in (Model(folder).matcher for folder in folders):
        edges = Edges(pairs, NumpyScorer(matcher.variant, matcher.weights)(list(combinations(documents, 2))))
        clustering = AgglomerativeClustering(Members.of(documents), edges, None, Lexicon.empty(), ClusteringOptions())
        logits = []
        clustering(matcher.classifiers, observer=lambda *noted, logits=logits: logits.extend(noted[-1]))
        assert logits
        found += [*edges.scores.ravel(), *logits]
    return [len(names) for names in FEATURES.values()], found
