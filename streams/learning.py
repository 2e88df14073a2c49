"""Training from files."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from matcher.article import Level
from matcher.errors import NewsloomError
from matcher.model import LEXICON_LANGUAGES, Model, lexicon_file
from matcher.text.profile import Profile
from matcher.text.profiler import Profiler
from matcher.training.lexicons import train_lexicon
from matcher.training.trainer import Recipe, Trainer
from streams.sources.labelled import read_corpus


def train_lexicons(files: Sequence[Path], out: Path, dictionary: Path | None, report: Callable[[str], None]) -> None:
    profiler = Profiler(dictionary)
    profiles: dict[str, list[Profile]] = defaultdict(list)
    groups: dict[str, list[str]] = defaultdict(list)
    for file in files:
        report(f"profiling {file}")
        for item in read_corpus(file).articles:
            profiles[item.article.language].append(profiler(item.article))
            groups[item.article.language].append(item.story or item.event or f"{file}:{item.article.id}")
    languages = [language for language in LEXICON_LANGUAGES if language in profiles]
    if not languages:
        raise NewsloomError("the files hold no Chinese or English article")
    for language in languages:
        report(f"learning the {language} lexicon from {len(profiles[language]):,} articles")
        train_lexicon(profiles[language], groups[language]).save(out / lexicon_file(language))


def train_matcher(
    files: Sequence[Path],
    feeds: Sequence[Path],
    out: Path,
    recipe: Recipe,
    *,
    level: Level | None,
    dictionary: Path | None,
    report: Callable[[str], None],
) -> None:
    """Uses the lexicons in `out`, where it has them, since those are what the model will run with."""
    corpora = [read_corpus(file, level) for file in files]
    for corpus in corpora:
        if not corpus.levels():
            raise NewsloomError(f"{corpus.name}: no record has a label; pass unlabelled articles with --feed")
    feed = [item.article for file in feeds for item in read_corpus(file).articles]
    model = Model(out if any(out.glob("*.safetensors")) else None)
    matcher = Trainer(model, Profiler(dictionary), feed, recipe, report).train(corpora)
    matcher.save(out, {"trained on": [len(corpus.articles) + len(corpus.pairs) for corpus in corpora]})
