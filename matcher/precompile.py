"""Compiles the kernels by using each of them. `setup.py` runs it, so that the first `ingest` need not wait."""

import hashlib
import shutil

import numpy as np

from matcher.archive import KeyedProfile
from matcher.article import Article
from matcher.clusterer import Clusterer, scored_edges
from matcher.clustering.members import Members
from matcher.clustering.neighbours import neighbours
from matcher.compiled import PRECOMPILED, caches
from matcher.lang import DEFAULT
from matcher.model import Model
from matcher.options import ClusteringOptions
from matcher.retrieval.retriever import vector_of
from matcher.retrieval.segments import Segment
from matcher.retrieval.shards import Vectors
from matcher.retrieval.vectors import Queries
from matcher.scoring.scorer import NumpyScorer
from matcher.summaries.passages import rank_sentences
from matcher.text.document import Vectoriser
from matcher.text.profiler import Profiler
from matcher.training.memory import MemoryArchive

_NOTICE = "Subscribe to the Gull Harbour Courier today to read the rest of this fictional report."
_ARTICLES = [
    Article("1", "Ferry runs aground off Gull Harbour", f"The ferry ran aground in fog on Monday. {_NOTICE}"),
    Article("2", "Gull Harbour ferry aground in fog", f"Tugs reached the ferry, aground since Monday. {_NOTICE}"),
]


def use_kernels() -> None:
    model, options = Model(), ClusteringOptions()
    vectoriser, profiler, labeller = Vectoriser(model.lexicon(DEFAULT)), Profiler(), model.labeller(DEFAULT)
    entries = [KeyedProfile(key, key, 0, profiler(article)) for key, article in enumerate(_ARTICLES)]
    if labeller:
        labeller(_ARTICLES[0], entries[0].profile, 0)

    scorer = NumpyScorer(model.matcher.variant, model.matcher.weights)
    clusterer = Clusterer(vectoriser, model.matcher.classifiers, options)
    clusterer.cluster(MemoryArchive(), entries, [1, 2], lambda *asked: scored_edges(scorer, *asked))

    documents = [vectoriser(entry.profile, entry.time) for entry in entries]
    neighbours(Members.of(documents), [0], options)
    rank_sentences([frozenset([1]), frozenset([1, 2])])

    vector = vector_of(documents[0])
    vectors = Vectors(np.array([[0, 0, len(vector.terms)]]), vector.terms, vector.weights)
    Segment.of(vectors, np.arange(1)).search(Queries([vector], 1), np.arange(1))


def _sources() -> str:
    """numba notices a change in a kernel's own file, but not in a kernel that it calls."""
    files = sorted(PRECOMPILED.parent.glob("**/*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


if __name__ == "__main__":
    stamp = PRECOMPILED / "sources.txt"
    if not stamp.exists() or stamp.read_text() != _sources():
        for folder in (PRECOMPILED, *caches.values()):  # importing has copied the old kernels to the caches
            shutil.rmtree(folder, ignore_errors=True)
    use_kernels()
    for package, cache in caches.items():
        shutil.copytree(cache, PRECOMPILED / package, dirs_exist_ok=True)
    stamp.write_text(_sources())
