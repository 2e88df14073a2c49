"""Training from files."""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from matcher.article import LEVELS, Article, Level
from matcher.errors import NewsloomError
from matcher.model import Model, lexicon_file, sections_file
from matcher.neural.devices import choose_device, or_on_cpu
from matcher.neural.distillation import encode
from matcher.optional.dc_match.recipe import Tuning
from matcher.optional.dc_match.training import HeadlineTrainer
from matcher.sections.names import listed_section
from matcher.text.profile import Profile
from matcher.text.profiler import Profiler
from matcher.training import sections
from matcher.training.labels import Corpus, Labelled
from matcher.training.lexicons import train_lexicon, with_distilled_vectors
from matcher.training.trainer import Recipe, Trainer
from storage import window
from storage.database import Database
from storage.sections import labelled_by_publishers
from streams.corrections.labels import labelled_articles, labelled_pairs
from streams.models import Models
from streams.serialising import to_json
from streams.settings import Settings
from streams.sources.labelled import read_corpus, to_pair
from streams.sources.records import Reading, to_article

_LEAST = 2000  # articles, for a language that the model has no lexicon of
_MOST_TAUGHT, _TAUGHT_CHARS = 63_000, 400  # the teacher reads the start of the first articles of each language
_MOST_STORED = 50_000  # articles of one language to learn sections from


def _starting_model(out: Path) -> Model:
    return Model(out if any(out.glob("*.safetensors")) else None)


def train_lexicons(
    files: Sequence[Path], out: Path, settings: Settings, *, teacher: str | None, report: Callable[[str], None]
) -> None:
    """`teacher` is a sentence encoder, to distil the word vectors from."""
    model, profiler = _starting_model(out), Profiler(settings.dictionary)
    found: dict[str, list[tuple[Article, Profile, str]]] = defaultdict(list)
    for file in files:
        report(f"profiling {file}")
        for article, event, story in read_corpus(file).articles:
            found[article.language].append((article, profiler(article), story or event or f"{file}:{article.id}"))
    # A few stray articles in another language must not replace its background with a lexicon of next to nothing.
    languages = [code for code in sorted(found) if code in model.lexicon_languages or len(found[code]) >= _LEAST]
    if not languages:
        raise NewsloomError("a lexicon for a new language needs {least:,} articles in it", least=_LEAST)
    for language in languages:
        report(f"learning the {language} lexicon from {len(found[language]):,} articles")
        articles, profiles, groups = zip(*found[language], strict=True)
        lexicon = train_lexicon(profiles, groups)
        if teacher:
            texts = [f"{article.title}. {article.text[:_TAUGHT_CHARS]}" for article in articles[:_MOST_TAUGHT]]
            encoded = or_on_cpu(choose_device(settings.device), partial(encode, teacher, texts, report=report))
            lexicon = with_distilled_vectors(lexicon, profiles[:_MOST_TAUGHT], encoded, report)
        model.copy_into(out)
        lexicon.save(out / lexicon_file(language))


def train_matcher(
    files: Sequence[Path],
    dense: Sequence[Path],
    feeds: Sequence[Path],
    out: Path,
    recipe: Recipe,
    *,
    level: Level | None,
    dictionary: Path | None,
    corrections: str | None = None,
    report: Callable[[str], None],
) -> None:
    """Uses the lexicons in `out`, where it has them. `corrections` is a database, whose corrections teach too."""
    corpora = [read_corpus(file, level) for file in files] + [read_corpus(f)._replace(dense=True) for f in dense]
    for corpus in corpora:
        if not corpus.levels():
            raise NewsloomError(f"{corpus.name}: no record has a label; pass unlabelled articles with --feed")
    corpora += corrected(corrections) if corrections else []
    feed = [item.article for file in feeds for item in read_corpus(file).articles]
    model = _starting_model(out)
    matcher = Trainer(model, Profiler(dictionary), feed, recipe, report).train(corpora)
    model.copy_into(out)
    matcher.save(out, {"trained on": [len(corpus.articles) + len(corpus.pairs) for corpus in corpora]})


def corrected(db: str) -> list[Corpus]:
    """The corrections in force: first as pairs, for the pair scorer; then as clusters, for the cluster classifiers."""
    with closing(Database(db)) as database, database.reading() as connection:
        pairs = [to_pair(json.loads(to_json(each))) for each in labelled_pairs(connection)]
        records = {
            level: [json.loads(to_json(each)) for each in labelled_articles(connection, level)] for level in LEVELS
        }
    found = [Corpus("the corrections", [], pairs)]
    for level, own in records.items():
        labelled = [Labelled(to_article(each), each.get("event"), each.get("story")) for each in own]
        labelled.sort(key=lambda each: each.article.published_at or 0)
        found += [Corpus(f"the corrected {level} clusters", labelled, [])] if labelled else []
    return found


def train_headlines(
    files: Sequence[Path],
    dense: Sequence[Path],
    out: Path,
    tuning: Tuning,
    settings: Settings,
    *,
    level: Level | None,
    corrections: bool,
    report: Callable[[str], None],
) -> None:
    corpora = [read_corpus(file, level, Reading.of(settings)) for file in files]
    for feed in (read_corpus(file, None, Reading.of(settings)) for file in dense):
        corpora.append(feed._replace(articles=[item for item in feed.articles if item.is_labelled]))
    if corrections:
        corpora.append(corrected(settings.db)[0])
    for corpus in corpora:
        if not corpus.levels():
            raise NewsloomError(f"{corpus.name}: there is no labelled article or pair")
    models = Models(replace(settings, headline_model=None))
    HeadlineTrainer(models.trained, models.profiler, models.scorer, tuning, report).train(
        corpora, out, choose_device(settings.device)
    )


def train_sections(
    files: Sequence[Path],
    test: Path | None,
    out: Path,
    settings: Settings,
    *,
    renamed: Mapping[str, str],
    epochs: int,
    seed: int,
    report: Callable[[str], None],
) -> list[sections.SectionScores]:
    """A model for each language that has enough. With no files, from the publishers' sections in the database."""
    known = _sectioned(files, settings) if files else _stored_sections(settings)
    tested, scores = _sectioned([test] if test else [], settings), []
    known, tested = ([(each, renamed.get(label, label)) for each, label in own] for own in (known, tested))
    model, device = _starting_model(out), choose_device(settings.device)
    for language in sorted({article.language for article, _ in known}):
        if fit := sections.learnable([each for each in known if each[0].language == language]):
            unseen = [each for each in tested if each[0].language == language]
            fit, unseen = (fit, unseen) if unseen else sections.split(fit)
            model.copy_into(out)
            tools = model.lexicon(language), Profiler(settings.dictionary), out / sections_file(language)
            scores.append(
                sections.train_sections(fit, unseen, *tools, epochs=epochs, seed=seed, device=device, report=report)
            )
    if not scores:
        raise NewsloomError(
            f"too little to learn from: it takes two sections of {sections.LEAST_PER_SECTION} articles each, in one "
            f"language, and {len(known):,} articles have a section"
        )
    return scores


def _sectioned(files: Sequence[Path], settings: Settings) -> list[sections.Sectioned]:
    articles = (item.article for file in files for item in read_corpus(file, None, Reading.of(settings)).articles)
    return [(article, section) for article in articles if (section := listed_section(article.section))]


def _stored_sections(settings: Settings) -> list[sections.Sectioned]:
    found = []
    with closing(Database(settings.db)) as database, database.reading() as connection:
        for language in window.languages(connection):
            labels = labelled_by_publishers(connection, language, _MOST_STORED)
            found += [(article, labels[key]) for key, article in window.texts(connection, language, sorted(labels))]
    return found
