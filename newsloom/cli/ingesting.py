"""What `ingest` and `publish` share: progress, messages, stopping and the exit status."""

import signal
import threading
from collections.abc import Callable
from typing import Any

import click

from newsloom import Newsloom
from newsloom.cli.options import SOURCE_ARGUMENTS
from newsloom.cli.terminal import counts, line, progress_bar, say, show
from streams.reports import Report

SOME_REFUSED = 3
_MOST_SAID = 20  # of refusals, and of notes; a watch says them all


class _Messages:
    def __init__(self, watch: bool) -> None:
        self._most = float("inf") if watch else _MOST_SAID
        self._handled = {"notes": 0, "refusals": 0}

    def say_new(self, report: Report) -> None:
        refusals = [f"refused {each.origin}: {each.reason}" for each in report.refusals]
        for kind, total, latest in (("notes", report.noted, report.notes), ("refusals", report.refused, refusals)):
            done, self._handled[kind] = self._handled[kind], total
            for number, message in enumerate(latest[max(0, len(latest) - (total - done)) :], done):
                if number < self._most:
                    say(message)

    def sum_up(self, report: Report) -> None:
        if report.noted > self._most:
            say(f"... and {report.noted - _MOST_SAID:,} more notes")
        if report.refused > self._most:
            say(f"... and {report.refused - _MOST_SAID:,} more refused; see `newsloom status --refused`")


def stop_on_signal(stop: threading.Event) -> None:
    def handle(number: int, _: object) -> None:
        stop.set()
        signal.signal(number, signal.SIG_DFL)  # a second one does not wait for the batch in hand

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, handle)


def run_on_sources(method: Callable[..., Report], label: str, given: dict[str, Any], **arguments: Any) -> None:
    """Calls a method of Newsloom with the flags of `options.sources`. The other flags are settings."""
    sources, as_json, watch = (given.pop(name) for name in ("sources", "as_json", "watch"))
    arguments |= {name: given.pop(name) for name in SOURCE_ARGUMENTS}
    messages, stop = _Messages(watch), threading.Event()
    if watch:
        say("Watching; stop with Ctrl-C.")
        stop_on_signal(stop)
    with Newsloom(**given) as loom, progress_bar(label) as bar:

        def progress(report: Report) -> None:
            messages.say_new(report)
            bar(report)

        report = method(loom, *sources, watch=watch and stop, progress=progress, **arguments)
    messages.sum_up(report)
    show(report.counts(), as_json, lambda _: line(counts(report)))
    if report.refused:
        raise click.exceptions.Exit(SOME_REFUSED)
