"""Labelled pairs, as the scorer takes them."""

from collections.abc import Sequence

from matcher.model import Model
from matcher.text.document import Document, Vectoriser
from matcher.text.profiler import Profiler
from matcher.training.labels import LabelledPair


def vectorise_pairs(pairs: Sequence[LabelledPair], model: Model, profiler: Profiler) -> list[tuple[Document, Document]]:
    vectorisers = {language: Vectoriser(model.lexicon(language)) for language in {pair.a.language for pair in pairs}}
    vectorised = []
    for pair in pairs:
        a, b = (vectorisers[pair.a.language](profiler(side), side.published_at) for side in (pair.a, pair.b))
        vectorised.append((a, b))
    return vectorised
