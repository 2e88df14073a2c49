"""The commands that work with the model, and need no database."""

from pathlib import Path
from typing import Any

import click

from matcher.article import Level
from matcher.optional.dc_match.recipe import Tuning
from matcher.scoring.variant import Variant
from matcher.sections import SECTION_EPOCHS
from newsloom import Newsloom, lazy
from newsloom.cli import display, options
from newsloom.cli.terminal import progress_bar, progress_line, say, show
from streams.settings import SETTINGS_FILE, Settings

_TUNING = Tuning()
_ANY_FILES = click.argument("files", nargs=-1, type=options.PATH, metavar="[FILE]...")
_FILES = click.argument("files", nargs=-1, required=True, type=options.PATH, metavar="FILE...")
_DENSE = click.option(
    "--dense", multiple=True, type=options.PATH, help="A real feed, labelled in whole or part. Repeatable."
)
_OUT = click.option("--out", required=True, type=options.PATH, metavar="FOLDER", help="The model folder to write to.")


@click.command()
@click.argument("file_a")
@click.argument("file_b")
@options.together(options.dates, options.model, options.headlines, options.as_json)
def match(file_a: str, file_b: str, as_json: bool, **settings: Any) -> None:
    """Say whether two articles report one event or one story, and why.

    Each file holds one article, in any format that `ingest` reads; plain text has its title on the first line.
    """
    with Newsloom(**settings) as loom:
        show(loom.match(file_a, file_b), as_json, display.match)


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
    show(results, as_json, display.evaluations)


@click.command()
@click.argument("file")
@click.option("--level", type=click.Choice(["event", "story"]), help="Fit this level only.")
@click.option("--out", type=options.PATH, default=SETTINGS_FILE, show_default=True, help="The settings file to update.")
@options.together(options.columns, options.dates, options.model, options.windows, options.as_json)
def calibrate(
    file: str, level: Level | None, out: Path, map: dict[str, str], encoding: str | None, as_json: bool, **settings: Any
) -> None:
    """Fit how broad events and stories are to a labelled sample, and write the settings."""
    with Newsloom(**settings) as loom:
        results = loom.calibrate(file, level=level, map=map, encoding=encoding, progress=say)
    lazy.calibration.save_settings({result.setting: result.value for result in results}, out)
    show(results, as_json, display.calibrations)
    say(f"Written to {out}.")


@click.group()
def train() -> None:
    """Learn a model from your own articles."""


@train.command("lexicon")
@click.option("--teacher", metavar="NAME", help="A sentence encoder to distil word vectors from. It needs an extra.")
@options.together(_FILES, _OUT, options.dictionary, options.device)
def train_lexicon(files: tuple[Path, ...], out: Path, teacher: str | None, **settings: Any) -> None:
    """Learn document frequencies, names and word vectors. Labels are not needed."""
    with progress_line("reading") as progress:
        lazy.train.train_lexicons(files, out, Settings.load(**settings), teacher=teacher, report=progress)
    say(f"Done. Next: newsloom train matcher FILE... --out {out}")


@train.command("links")
@options.together(_FILES, _OUT, options.profiling)
def train_links(files: tuple[Path, ...], out: Path, **settings: Any) -> None:
    """Learn to link stories, from Chinese and English articles with `story` and `world` labels."""
    lazy.links.train_links(files, Settings.load(**settings), out, say)
    say(f"Done. Use it with --model {out}")


@train.command("matcher")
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
def train_matcher(
    files: tuple[Path, ...],
    dense: tuple[Path, ...],
    feeds: tuple[Path, ...],
    out: Path,
    level: Level | None,
    corrections: bool,
    **flags: Any,
) -> None:
    """Learn to match and cluster, from labelled articles or pairs."""
    if not (files or dense or corrections):
        raise click.UsageError("give a FILE, --dense FILE or --corrections")
    variant = Variant(**{name: flags.pop(name) for name in ("sim", "siam", "layers", "communities", "overall")})
    if not (variant.sim or variant.siam or variant.overall):
        raise click.UsageError("--no-sim and --no-overall leave nothing to learn from; add --siam")
    settings = Settings.load(**{name: flags.pop(name) for name in ("db", "dictionary", "device")})

    recipe = lazy.train.Recipe(variant, device=settings.device, **flags)
    lazy.train.train_matcher(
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


@train.command("headlines")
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
def train_headlines(
    files: tuple[Path, ...], dense: tuple[Path, ...], out: Path, corrections: bool, level: Level | None, **flags: Any
) -> None:
    """Fine-tune an encoder with DC-Match, on labelled pairs or articles. It needs an extra.

    If it is stopped, the same command goes on where it was.
    """
    if not (files or dense or corrections):
        raise click.UsageError("give a FILE, --dense FILE or --corrections")
    settings = Settings.load(**{name: flags.pop(name) for name in ("db", "model", "dictionary", "device")})

    with progress_line() as progress:
        lazy.train.train_headlines(
            files, dense, out, Tuning(**flags), settings, level=level, corrections=corrections, report=progress
        )
    say(f"Done. Use it with --headline-model {out}")


@train.command("sections")
@options.together(_ANY_FILES, _OUT)
@click.option("--test", type=options.PATH, metavar="FILE", help="Score on this.  [default: a tenth, held out]")
@click.option("--rename", nargs=2, multiple=True, metavar="SECTION NEW", help="Learn one section as another.")
@options.epochs(SECTION_EPOCHS)
@options.seed
@options.together(options.db, options.dictionary, options.device, options.as_json)
def train_sections(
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
    with progress_line() as progress:
        scores = lazy.train.train_sections(
            files, test, out, Settings.load(**settings), renamed=dict(rename), epochs=epochs, seed=seed, report=progress
        )
    show(scores, as_json, display.section_scores)
    say(f"Done. Use it with --model {out}")
