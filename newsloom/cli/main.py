"""The `newsloom` command."""

import gc
import io
import os
import sys

import click

from matcher.errors import BadQueryError, NewsloomError
from newsloom.cli import (
    ask,
    corrections,
    database,
    entities,
    feeds,
    health,
    ingest,
    kafka,
    mcp,
    recluster,
    reports,
    review,
    running,
    search,
    stories,
    training,
    watches,
)
from newsloom.cli.terminal import FAILED, WRONG_CALL, say
from streams.settings import SettingError


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="newsloom")
def cli() -> None:
    """Sort news in any language into events and stories.

    Settings come from flags, then NEWSLOOM_* variables, then newsloom.toml. Exit status: 0 done, 1 failed,
    2 wrong call, 3 done with some records refused.
    """


for command in (
    *(ingest.ingest, ingest.demo, ingest.explain, ingest.preview, ingest.match),
    *(stories.stories, stories.timeline, stories.related, stories.coverage),
    *(search.search, search.articles, ask.ask, reports.report),
    entities.entities,
    recluster.recluster,
    *(corrections.correct, review.review, corrections.delete, corrections.prune),
    *(database.migrate, database.changes, database.export),
    health.status,
    feeds.feeds,
    *(watches.watch, watches.alerts, watches.briefing),
    *(running.serve, running.run, mcp.mcp),
    *(kafka.publish, kafka.worker),
    *(training.evaluate, training.calibrate, training.train),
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
