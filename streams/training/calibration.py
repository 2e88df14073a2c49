"""Fits each level's breadth to a labelled sample."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import tomlkit

from matcher.article import Level
from matcher.errors import NewsloomError
from matcher.metrics import Agreement, b_cubed
from matcher.options import ClusteringOptions
from matcher.training.labels import Corpus, Labelled
from matcher.training.rollout import Rollout
from matcher.training.streams import StreamMaker
from streams.models import Models
from streams.results import Calibration

_STEPS = (0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0)
# One lucky merge moves the F1 of a sample with few clusters. A gain under this, over the root of their number,
# is taken for noise, and no reason to move further from the default.
_NOISE = 0.1
_PATIENCE = 3


def calibrate(
    models: Models, corpus: Corpus, levels: Sequence[Level], report: Callable[[str], None] = lambda _: None
) -> list[Calibration]:
    """Clusters the sample again for each value tried. Events come first, since stories are made of them."""

    if not levels:
        raise NewsloomError(f"{corpus.name}: no record has an event, story, same_event or same_story label")
    items = _with_paired_articles(corpus)
    rollouts = []
    for language in sorted({item.article.language for item in items}):
        maker = StreamMaker(language, [], models.profiler, models.vectoriser(language), 0)
        stream = maker.plain(corpus._replace(articles=items))
        rollouts.append(Rollout(stream, models.trained.lexicon(language), models.scorer))
    options, results = models.settings.clustering, []
    for level in levels:
        setting = f"{level}_breadth"

        def f1(
            value: float, level: Level = level, setting: str = setting, options: ClusteringOptions = options
        ) -> float:
            found: dict[str, tuple[str, int]] = {}
            for rollout in rollouts:
                clusters = rollout.run(models.trained.matcher.classifiers, options.broadened(level, value)).clusters[
                    level
                ]
                for item, cluster in zip(rollout.stream.truth, clusters, strict=True):
                    found[item.article.id] = rollout.stream.language, cluster
            score = _agreement(corpus, level, found)
            report(f"{setting} = {value:+.1f}: F1 {100 * score:.1f}")
            return score

        before = f1(0)
        value, after = _search(f1, before, _NOISE / _independent_labels(corpus, level) ** 0.5)
        options = options.broadened(level, value)
        results.append(Calibration(level, setting, value, before, after))
    return results


def _independent_labels(corpus: Corpus, level: Level) -> int:
    clusters = {item.label(level) for item in corpus.articles} - {None}
    return len(clusters) or sum(pair.label(level) is not None for pair in corpus.pairs)


def _search(f1: Callable[[float], float], at_zero: float, noise: float) -> tuple[float, float]:
    best, best_f1 = 0.0, at_zero
    for sign in (1, -1):
        stalled = 0
        for step in _STEPS:
            score = f1(sign * step)
            stalled = 0 if score > best_f1 + noise else stalled + (score != best_f1)
            if score > best_f1 + noise:
                best, best_f1 = sign * step, score
            if stalled == _PATIENCE:
                break
    return best, best_f1


def _with_paired_articles(corpus: Corpus) -> list[Labelled]:
    paired = {side.id: Labelled(side) for pair in corpus.pairs for side in (pair.a, pair.b)}
    for item in corpus.articles:
        paired.pop(item.article.id, None)
    return [*corpus.articles, *sorted(paired.values(), key=lambda item: item.article.published_at or 0)]


def _agreement(corpus: Corpus, level: Level, found: dict[str, tuple[str, int]]) -> float:
    """B-cubed F1 where articles are labelled; otherwise the mean of the F1s for together and for apart."""
    gold = [item.label(level) for item in corpus.articles]
    if any(gold):
        return b_cubed(gold, [found[item.article.id] for item in corpus.articles]).f1
    known = [(p.label(level), found[p.a.id] == found[p.b.id]) for p in corpus.pairs if p.label(level) is not None]
    return (
        sum(
            Agreement.of_verdicts([(truth == side, said == side) for truth, said in known]).f1 for side in (True, False)
        )
        / 2
    )


def save_settings(values: dict[str, Any], path: Path) -> None:
    """Keeps the file's other settings and its comments."""
    try:
        document = tomlkit.parse(path.read_text("utf-8-sig")) if path.exists() else tomlkit.document()
        document.update(values)
        path.write_text(tomlkit.dumps(document), "utf-8")
    except (OSError, ValueError) as error:
        raise NewsloomError(f"cannot write the settings to {path}: {error}") from None
