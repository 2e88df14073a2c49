"""The command that shows what the database holds, and the health checks that fail."""

from typing import Any

import click

from newsloom import Newsloom, NewsloomError, Run, Status, StoredRefusal
from newsloom.api.arguments import MAX_PAGE
from newsloom.api.health import status_and_lag
from newsloom.cli import options
from newsloom.cli.recluster import window
from newsloom.cli.terminal import day, line, minute, show, table
from newsloom.render.translation import count
from newsloom.render.troubles import describe, encoder_hint
from streams.serialising import plain
from streams.settings import Settings


@click.command()
@click.option("--refused", is_flag=True, help="List the latest refused records instead.")
@options.together(options.db, options.kafka, options.group, options.as_json)
def status(refused: bool, as_json: bool, **settings: Any) -> None:
    """Show what the database holds and, where brokers are set, how far behind the workers are."""
    with Newsloom(**settings) as loom:
        if refused:
            show(loom.refused(limit=MAX_PAGE), as_json, _show_refused)
            return
        held, lag = status_and_lag(loom, ask_brokers=bool(Settings.load(**settings).brokers))
    show(plain(held) | {"lag": lag}, as_json, lambda _: _show_status(held, lag))
    if away := [each.cause for each in held.troubles if each.kind == "brokers_away"]:
        raise NewsloomError(away[0])


def _show_status(result: Status, lag: dict[str, int] | None) -> None:
    for trouble in result.troubles:
        line((describe(trouble), "bold red"))
    line((result.database, "bold"), f"  schema {result.schema}, {count(result.last_change, 'change')}")
    table(
        ["language", ">articles", ">reposts", ">events", ">stories", ">from", ">to"],
        (
            (
                each.language,
                each.articles,
                each.reposts,
                each.events,
                each.stories,
                day(each.first_at),
                day(each.last_at),
            )
            for each in result.languages
        ),
    )
    if result.encoder:
        line(f"Stories are linked with the encoder {result.encoder}")
    if result.needing_encoder:
        line(encoder_hint(result.needing_encoder))
    line(f"{count(result.refused, 'record')} refused" + ("; see `newsloom status --refused`" if result.refused else ""))
    for topic, waiting in (lag or {}).items():
        line(f"{topic}: {count(waiting, 'message')} waiting")
    if result.runs:
        line()
        rows = (
            (run.id, minute(run.started_at), run.state, window(run), run.articles, _moved(run)) for run in result.runs
        )
        table([">recluster", "started", "state", "window", ">articles", ">moved"], rows)


def _moved(run: Run) -> str:
    return (
        f"none; {run.moved:,} would have" if run.state == "stopped" else str(run.moved) if run.state == "done" else "-"
    )


def _show_refused(records: list[StoredRefusal]) -> None:
    table(["origin", "reason", "content"], ((each.origin, each.reason, each.content[:60]) for each in records))
