"""Cuts a model down to the words of the tests: python -m tests.model.build FOLDER."""

import ast
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from matcher.article import Article
from matcher.model import MATCHER_FILE, Model, lexicon_file, sections_file
from matcher.sections.labeller import words_of
from matcher.text.profiler import Profiler
from tests.support import ROOT, SAMPLE, TEST_MODEL

_COMMONEST = 4000  # terms keep their counts too, so that real text is still weighted sensibly


def texts():
    yield from ((each["title"], each["text"]) for each in SAMPLE)
    for file in sorted((ROOT / "tests").rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield "", node.value


def cut_lexicon(lexicon, used):
    counted = np.isin(lexicon.terms, used) | (lexicon.frequencies > np.sort(lexicon.frequencies)[-_COMMONEST])
    embedded = np.isin(lexicon.vector_terms, used)
    counts = {name: getattr(lexicon, name)[counted] for name in ("terms", "frequencies", "is_name")}
    return lexicon._replace(**counts, vector_terms=lexicon.vector_terms[embedded], vectors=lexicon.vectors[embedded])


def cut_labeller(labeller, used):
    weights = labeller.weights
    kept = np.isin(weights.terms, used)
    others, owns = np.divmod(weights.pairs, len(kept))
    linked, rows = kept[others] & kept[owns], np.cumsum(kept) - 1
    pairs = (rows[others] * kept.sum() + rows[owns])[linked].astype(weights.pairs.dtype)
    by_term = {name: getattr(weights, name)[kept] for name in ("terms", "vectors", "scales", "etas")}
    return replace(labeller, weights=weights._replace(**by_term, pairs=pairs, edges=weights.edges[[*linked, True]]))


def main(folder):
    model, profiler = Model(folder), Profiler()
    shutil.copy(folder / MATCHER_FILE, TEST_MODEL)
    for language in model.lexicon_languages:
        own = [each for each in texts() if any("\u4e00" <= char <= "\u9fff" for char in each[1]) == (language == "zh")]
        articles = [Article("", title, text, language) for title, text in own]
        used = np.concatenate([words_of(article, profiler(article), 10_000) for article in articles])
        cut_lexicon(model.lexicon(language), used).save(TEST_MODEL / lexicon_file(language))
        headlines = [Article("", each.title, "", language) for each in articles]
        in_headlines = np.concatenate([words_of(each, profiler(each), 100) for each in headlines])
        cut_labeller(model.labeller(language), in_headlines).save(TEST_MODEL / sections_file(language))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
