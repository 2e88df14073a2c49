"""Output, progress, Ctrl-C and exit statuses. Users' text is never markup, and its control characters are dropped."""

import re
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from datetime import datetime
from time import monotonic
from typing import Any

import click
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

from storage.days import CalendarDay
from streams.reports import Report
from streams.serialising import to_json

FAILED, WRONG_CALL, SOME_REFUSED = 1, 2, 3  # exit statuses
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_LOG_EVERY_SECONDS = 10
_PIPED_WIDTH = 200
_LOADING = "starting (the very first run also compiles, for a minute)"


def safe(text: object) -> str:
    return _CONTROL.sub(" ", str(text))


def _console() -> Console:
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = _PIPED_WIDTH
    return console


def say(message: str) -> None:
    print(safe(message), file=sys.stderr, flush=True)  # a progress bar moves aside for what is printed here


def line(*parts: str | tuple[str, str]) -> None:
    """Each part is text, or text and a style."""
    styled = [(safe(part), "") if isinstance(part, str) else (safe(part[0]), part[1]) for part in parts]
    _console().print(Text.assemble(*styled), soft_wrap=True)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A heading that starts with > is of a column aligned right."""
    grid = Table(box=None, pad_edge=False)
    for heading in headings:
        right = heading.startswith(">")
        grid.add_column(heading.lstrip(">"), justify="right" if right else "left", no_wrap=right, overflow="fold")
    for row in rows:
        grid.add_row(*(Text("" if cell is None else safe(cell)) for cell in row))
    _console().print(grid)


def show(result: Any, as_json: bool, render: Callable[[Any], None]) -> None:
    if as_json:
        click.echo(to_json(result, indent=2))
    else:
        render(result)


def say_next_page(cursor: str | None) -> None:
    if cursor:
        say(f"More: add --cursor {cursor}")


def percent(value: float | None) -> str:
    return "-" if value is None else f"{100 * value:.1f}%"


def day(moment: datetime | None) -> str:
    return moment.date().isoformat() if moment else "undated"


def minute(moment: datetime | None) -> str:
    if moment is None or isinstance(moment, CalendarDay):
        return day(moment).ljust(16)
    return f"{day(moment)} {moment:%H:%M}"


def counts(report: Report) -> str:
    return ", ".join(f"{number:,} {name}" for name, number in report.counts().items())


@contextmanager
def progress_line(first: str = _LOADING) -> Iterator[Callable[[str], None]]:
    """For work in stages: a line that changes on a terminal; elsewhere, one now and then."""
    console, log = Console(stderr=True), _now_and_then()
    with console.status(first) if console.is_terminal else nullcontext() as status:
        yield (lambda message: status.update(Text(safe(message)))) if status else log


def _now_and_then() -> Callable[[str], None]:
    last_logged, last_message = monotonic(), ""

    def log(message: str) -> None:
        nonlocal last_logged, last_message
        if monotonic() - last_logged > _LOG_EVERY_SECONDS and message != last_message:
            last_logged, last_message = monotonic(), message
            say(message)

    return log


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[Report], None]]:
    """A bar on a terminal; elsewhere, a line now and then."""
    console, log = Console(stderr=True), _now_and_then()
    columns = (
        TextColumn(label),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}"),
    )
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(_LOADING, total=None)

        def update(report: Report) -> None:
            state = counts(report) if any(report.counts().values()) else f"{report.read:,} read"
            total = None if report.share_done is None else 1
            bar.update(task, description=state, completed=report.share_done or 0, total=total)
            if not console.is_terminal:
                log(f"{label}: {state}")

        yield update


def stop_on_signal(stop: threading.Event) -> None:
    def handle(number: int, _: object) -> None:
        stop.set()
        signal.signal(number, signal.SIG_DFL)  # a second signal ends the process without waiting for the batch

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, handle)
