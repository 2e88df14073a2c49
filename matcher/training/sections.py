"""Learns one language's arrival model from labelled articles, and scores it on some that it did not see."""

import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from matcher.article import Article
from matcher.errors import NewsloomError
from matcher.neural.devices import Device, or_on_cpu
from matcher.neural.text_gnn import train_labeller
from matcher.sections.baseline import svm_accuracy
from matcher.sections.labeller import Labeller, words_of
from matcher.text.lexicon import Lexicon
from matcher.text.profiler import Profiler

LEAST_PER_SECTION = 10
_LONGEST = 200  # terms
_HELD_OUT_ONE_IN = 10
_MOST_EDGES = 120_000  # with weights of their own; ten times as many double the file and label no better

Sectioned = tuple[Article, str]


@dataclass(frozen=True, slots=True)
class SectionScores:
    language: str
    sections: list[str]
    trained_on: int
    tested_on: int
    accuracy: float
    svm_accuracy: float


def learnable(examples: Sequence[Sectioned]) -> list[Sectioned]:
    """Those of the sections that have enough; none unless two have."""
    enough = {label for label, count in Counter(label for _, label in examples).items() if count >= LEAST_PER_SECTION}
    return [each for each in examples if each[1] in enough] if len(enough) > 1 else []


def split(examples: Sequence[Sectioned], one_in: int = _HELD_OUT_ONE_IN) -> tuple[list[Sectioned], list[Sectioned]]:
    """A part to fit and a part to hold out, of each section. Articles that start alike are neighbours in the cut."""

    def place(each: Sectioned) -> tuple[str, int]:
        return each[1], zlib.crc32(f"{each[0].title}{each[0].text[:50]}".encode(errors="replace"))

    parts: tuple[list[Sectioned], list[Sectioned]] = [], []
    sizes, seen = Counter(label for _, label in examples), Counter[str]()
    for each in sorted(examples, key=place):
        seen[each[1]] += 1
        parts[seen[each[1]] <= sizes[each[1]] // one_in].append(each)
    return parts


def train_sections(
    fit: Sequence[Sectioned],
    tested: Sequence[Sectioned],
    lexicon: Lexicon,
    profiler: Profiler,
    out: Path,
    *,
    epochs: int,
    seed: int,
    device: Device,
    report: Callable[[str], None],
) -> SectionScores:
    language = fit[0][0].language
    report(f"{language}: profiling {len(fit):,} articles")
    whole = [(article, profiler(article)) for article, _ in fit]
    length = int(min(_LONGEST, np.percentile([len(profile.tokens) for _, profile in whole], 95) + 1))
    texts, labels = [words_of(*each, length) for each in whole], [label for _, label in fit]
    if not any(map(len, texts)):
        raise NewsloomError(f"the {language} articles hold no words to learn from")
    checkpoint = out.with_suffix(".checkpoint")
    labeller = or_on_cpu(
        device,
        lambda on: train_labeller(
            texts,
            labels,
            lexicon,
            length,
            epochs=epochs,
            seed=seed,
            device=on,
            checkpoint_file=checkpoint,
            report=report,
        ),
    ).pruned(_MOST_EDGES)
    labeller.save(out)
    checkpoint.unlink()
    scores = accuracy(labeller, tested, profiler), svm_accuracy(fit, tested)
    return SectionScores(language, labeller.sections, len(fit), len(tested), *scores)


def accuracy(labeller: Labeller, tested: Sequence[Sectioned], profiler: Profiler) -> float:
    """Of its best guess, sure or not."""
    return float(np.mean([labeller(article, profiler(article), 0) == label for article, label in tested]))
