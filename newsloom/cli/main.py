"""The `newsloom` command."""

import gc
import io
import os
import sys

import click

from matcher.errors import BadQueryError, NewsloomError
from newsloom.cli import correcting, entities, feeds, kafka, reading, serving, training, upkeep, watches, writing
from newsloom.cli.terminal import say
from streams.settings import SettingError

FAILED, WRONG_CALL = 1, 2


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="newsloom")
def cli() -> None:
    """Sort Chinese and English news into events and stories.

    Settings come from flags, then NEWSLOOM_* variables, then newsloom.toml. Exit status: 0 done, 1 failed,
    2 wrong call, 3 done with some records refused.
    """


for command in (
    *(writing.demo, writing.ingest, writing.migrate),
    *(reading.stories, reading.timeline, reading.explain, reading.status, reading.export),
    *(reading.search, reading.articles, reading.coverage),
    *(reading.related, entities.entities, reading.preview, reading.changes, serving.serve),
    *(upkeep.recluster, upkeep.delete, upkeep.prune, correcting.correct, correcting.review),
    *feeds.COMMANDS,
    *watches.COMMANDS,
    *(kafka.publish, kafka.worker),
    *(training.match, training.evaluate, training.calibrate, training.train),
):
    cli.add_command(command)


def main() -> None:
    # Idle OpenMP threads would otherwise spin, on cores that other stages and processes need.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    # The caches are large and hold no cycles, so frequent collections only walk them.
    gc.set_threshold(100_000, 20, 20)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")  # results are UTF-8 whatever the locale
    try:
        cli(prog_name="newsloom")
    except (NewsloomError, OSError) as error:
        say(f"newsloom: {error}")
        sys.exit(WRONG_CALL if isinstance(error, SettingError | BadQueryError) else FAILED)
    except ModuleNotFoundError as error:
        package, install = str(error.name).partition(".")[0], f"{sys.executable} -m pip install ."
        say(f"newsloom: this needs {package}, which is not installed: run `{install}` in the clone")
        sys.exit(FAILED)
    finally:
        gc.freeze()  # or Python would walk them once more as it exits
