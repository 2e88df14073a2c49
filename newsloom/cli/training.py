"""The commands that score, calibrate and train the model."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from matcher.article import Level
from matcher.metrics import LARGEST
from matcher.optional.dc_match.recipe import Tuning
from matcher.scoring.variant import Variant
from matcher.sections import SECTION_EPOCHS
from newsloom import Calibration, Evaluation, Newsloom
from newsloom.cli import options
from newsloom.cli.terminal import line, percent, progress_bar, progress_line, say, show, table
from streams.settings import SETTINGS_FILE, Settings

if TYPE_CHECKING:
    from matcher.training.sections import SectionScores

_TUNING = Tuning()
_ANY_FILES = click.argument("files", nargs=-1, type=options.PATH, metavar="[FILE]...")
_FILES = click.argument("files", nargs=-1, required=True, type=options.PATH, metavar="FILE...")
_DENSE = click.option(
    "--dense", multiple=True, type=options.PATH, help="A real feed, labelled in whole or part. Repeatable."
)
_OUT = click.option("--out", required=True, type=options.PATH, metavar="FOLDER", help="The model folder to write to.")


@click.command()
@click.argument("file")
@click.option("--recluster", is_flag=True, help="Score what the nightly job makes of it.")
@options.together(options.level, options.columns, options.dates, options.clustering, options.as_json)
def evaluate(
    file: str,
    level: Level | None,
    recluster: bool,
    map: dict[str, str],
    encoding: str | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Score the clustering on labelled articles, or the matcher on labelled pairs."""
    with Newsloom(**settings) as loom, progress_bar("evaluating") as progress:
        results = loom.evaluate(file, level=level, recluster=recluster, map=map, encoding=encoding, progress=progress)
    show(results, as_json, _show_evaluations)


def _show_evaluations(results: list[Evaluation]) -> None:
    table(
        ["level", ">labelled", "measure", ">precision", ">recall", ">F1", ">accuracy"],
        (
            (
                result.level,
                result.count,
                name,
                *map(percent, (score.precision, score.recall, score.f1, result.accuracy)),
            )
            for result in results
            for name, score in (
                ("B-cubed", result.b_cubed),
                (f"pairwise, {result.scorer}" if result.scorer else "pairwise", result.pairwise),
                ("LEA without singletons", result.lea),
            )
            if score
        ),
    )
    for result in results:
        if result.purity is not None:
            line(f"Purity of the {LARGEST} largest stories: {percent(result.purity)}")


@click.command()
@click.argument("file")
@click.option("--level", type=click.Choice(["event", "story"]), help="Fit this level only.")
@click.option("--out", type=options.PATH, default=SETTINGS_FILE, show_default=True, help="The settings file to update.")
@options.together(options.columns, options.dates, options.model, options.windows, options.as_json)
def calibrate(
    file: str, level: Level | None, out: Path, map: dict[str, str], encoding: str | None, as_json: bool, **settings: Any
) -> None:
    """Fit how broad events and stories are to a labelled sample, and write the settings."""
    from streams.training.evaluation import save_settings

    with Newsloom(**settings) as loom:
        results = loom.calibrate(file, level=level, map=map, encoding=encoding, progress=say)
    save_settings({result.setting: result.value for result in results}, out)
    show(results, as_json, _show_calibrations)
    say(f"Written to {out}.")


def _show_calibrations(results: list[Calibration]) -> None:
    rows = ((each.setting, each.value, percent(each.f1_before), percent(each.f1_after)) for each in results)
    table(["setting", ">value", ">F1 at 0", ">F1 now"], rows)


@click.group()
def train() -> None:
    """Learn a model from your own articles."""


@train.command()
@click.option("--teacher", metavar="NAME", help="A sentence encoder to distil word vectors from. It needs an extra.")
@options.together(_FILES, _OUT, options.dictionary, options.device)
def lexicon(files: tuple[Path, ...], out: Path, teacher: str | None, **settings: Any) -> None:
    """Learn document frequencies, names and word vectors. Labels are not needed."""
    from streams.training.train import train_lexicons

    with progress_line("reading") as progress:
        train_lexicons(files, out, Settings.load(**settings), teacher=teacher, report=progress)
    say(f"Done. Next: newsloom train matcher FILE... --out {out}")


@train.command()
@options.together(_FILES, _OUT, options.profiling, options.encoder)
def links(files: tuple[Path, ...], out: Path, **settings: Any) -> None:
    """Learn to link stories, from articles with `story` and `world` labels.

    Without --encoder they must be in Chinese and English.
    """
    from streams.links.training import train_links

    train_links(files, Settings.load(**settings), out, say)
    say(f"Done. Use it with --model {out}")


@train.command()
@options.together(_ANY_FILES, _OUT, _DENSE)
@click.option("--feed", "feeds", multiple=True, type=options.PATH, help="Unlabelled articles to mix in. Repeatable.")
@click.option("--corrections", is_flag=True, help="Learn from the database's corrections too.")
@click.option("--sim/--no-sim", default=True, help="The view of term similarities.  [default: on]")
@click.option("--siam", type=click.Choice(["convolution", "dcnn"]), help="Add the Siam view, with this encoder.")
@click.option("--layers", type=click.IntRange(0, 4), default=2, show_default=True, help="Graph convolutions.")
@click.option("--communities", is_flag=True, help="Make concepts of keyword communities, not of single keywords.")
@click.option("--overall/--no-overall", default=True, help="Whole-article features and time.  [default: on]")
@options.epochs(6)
@click.option("--rounds", type=click.IntRange(1), default=3, show_default=True, help="Rollouts for the classifiers.")
@click.option("--unsure-days", type=float, default=0, help="Events of one story this close in time may be one.")
@options.seed
@options.together(options.level, options.db, options.dictionary, options.device)
def matcher(
    files: tuple[Path, ...],
    dense: tuple[Path, ...],
    feeds: tuple[Path, ...],
    out: Path,
    level: Level | None,
    corrections: bool,
    **flags: Any,
) -> None:
    """Learn to match and cluster, from labelled articles or pairs."""
    from streams.training.train import Recipe, train_matcher

    if not (files or dense or corrections):
        raise click.UsageError("give a FILE, --dense FILE or --corrections")
    variant = Variant(**{name: flags.pop(name) for name in ("sim", "siam", "layers", "communities", "overall")})
    if not (variant.sim or variant.siam or variant.overall):
        raise click.UsageError("--no-sim and --no-overall leave nothing to learn from; add --siam")
    settings = Settings.load(**{name: flags.pop(name) for name in ("db", "dictionary", "device")})

    recipe = Recipe(variant, device=settings.device, **flags)
    train_matcher(
        files,
        dense,
        feeds,
        out,
        recipe,
        level=level,
        dictionary=settings.dictionary,
        corrections=settings.db if corrections else None,
        report=say,
    )
    say(f"Done. Use it with --model {out}")


@train.command()
@options.together(_ANY_FILES, _OUT, _DENSE)
@click.option("--corrections", is_flag=True, help="Learn from the database's corrections too.")
@click.option("--encoder", default=_TUNING.encoder, show_default=True, help="A Hugging Face name, or a folder.")
@options.epochs(_TUNING.epochs)
@click.option(
    "--length", type=click.IntRange(16, 512), default=_TUNING.length, show_default=True, help="Tokens a pair."
)
@click.option(
    "--frozen-layers",
    type=click.IntRange(0),
    default=_TUNING.frozen_layers,
    show_default=True,
    help="Left as they are.",
)
@click.option(
    "--masked-share",
    type=click.FloatRange(0, 1),
    default=_TUNING.masked_share,
    show_default=True,
    help="Of each batch, for DC-Match's masked passes; 0 is plain fine-tuning.",
)
@click.option(
    "--learning-rate",
    "rate",
    type=click.FloatRange(0, 1, min_open=True),
    default=_TUNING.rate,
    show_default=True,
    help="At its peak.",
)
@click.option(
    "--pairs-from-articles",
    type=click.IntRange(1),
    default=_TUNING.pairs_from_articles,
    show_default=True,
    help="The most to draw from each file of labelled articles.",
)
@options.seed
@options.together(options.level, options.db, options.model)
def headlines(
    files: tuple[Path, ...], dense: tuple[Path, ...], out: Path, corrections: bool, level: Level | None, **flags: Any
) -> None:
    """Fine-tune an encoder with DC-Match, on labelled pairs or articles. It needs an extra.

    If it is stopped, the same command goes on where it was.
    """
    from streams.training.train import train_headlines

    if not (files or dense or corrections):
        raise click.UsageError("give a FILE, --dense FILE or --corrections")
    settings = Settings.load(**{name: flags.pop(name) for name in ("db", "model", "dictionary", "device")})

    with progress_line() as progress:
        train_headlines(
            files, dense, out, Tuning(**flags), settings, level=level, corrections=corrections, report=progress
        )
    say(f"Done. Use it with --headline-model {out}")


@train.command()
@options.together(_ANY_FILES, _OUT)
@click.option("--test", type=options.PATH, metavar="FILE", help="Score on this.  [default: a tenth, held out]")
@click.option("--rename", nargs=2, multiple=True, metavar="SECTION NEW", help="Learn one section as another.")
@options.epochs(SECTION_EPOCHS)
@options.seed
@options.together(options.db, options.dictionary, options.device, options.as_json)
def sections(
    files: tuple[Path, ...],
    out: Path,
    test: Path | None,
    rename: tuple[tuple[str, str], ...],
    epochs: int,
    seed: int,
    as_json: bool,
    **settings: Any,
) -> None:
    """Learn to label sections, from articles that have one.

    With no FILE it takes the publishers' sections in the database.
    If it is stopped, the same command goes on where it was.
    """
    from streams.training.train import train_sections

    with progress_line() as progress:
        scores = train_sections(
            files, test, out, Settings.load(**settings), renamed=dict(rename), epochs=epochs, seed=seed, report=progress
        )
    show(scores, as_json, _show_section_scores)
    say(f"Done. Use it with --model {out}")


def _show_section_scores(results: list["SectionScores"]) -> None:
    rows = (
        (
            each.language,
            each.trained_on,
            each.tested_on,
            percent(each.accuracy),
            percent(each.svm_accuracy),
            ", ".join(each.sections),
        )
        for each in results
    )
    table(["language", ">trained on", ">tested on", ">accuracy", ">linear SVM", "sections"], rows)
