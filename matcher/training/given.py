"""Labelled pairs, as the scorer takes them."""

from collections.abc import Sequence

from matcher.model import Model
from matcher.text.profiler import Profiler
from matcher.training.labels import LabelledPair
from matcher.weighing.document import Document, Weigher


def weigh_pairs(pairs: Sequence[LabelledPair], model: Model, profiler: Profiler) -> list[tuple[Document, Document]]:
    weighers = {language: Weigher(model.lexicon(language)) for language in {pair.a.language for pair in pairs}}
    weighed = []
    for pair in pairs:
        a, b = (weighers[pair.a.language](profiler(side), side.published_at) for side in (pair.a, pair.b))
        weighed.append((a, b))
    return weighed
