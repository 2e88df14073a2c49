"""The command for reports."""

from typing import Any

import click

from newsloom import Newsloom
from newsloom.api.watches import wording_language
from newsloom.cli import options
from newsloom.cli.terminal import show
from newsloom.cli.watches import document, notifying, send_once


@click.command(cls=options.QueryCommand)
@click.argument("words", nargs=-1, metavar="[QUERY]")
@click.option("--story", type=int, metavar="ID", help="In place of a query.")
@options.together(options.span, document, notifying, options.db, options.as_json)
def report(words: tuple[str, ...], form: Any, as_json: bool, **given: Any) -> None:
    """One page on a query or a story: the gist, the developments, the figures, and who reported it."""
    from newsloom.render.reports import report_as

    asked = {each: given.pop(each) for each in ("story", "since", "until", "timezone", "languages")}
    notify, language, secret = (given.pop(each) for each in ("notify", "language", "secret"))
    if bool(words) == (asked["story"] is not None):
        raise click.UsageError("give either a QUERY or --story ID")
    with Newsloom(**given) as loom:
        made = loom.report(" ".join(map(str.strip, words)), **asked)
        language = wording_language(language, made.title)
        show(made, as_json or form == "json", lambda _: click.echo(report_as(form, made, language), nl=False))
        send_once(loom.watches.send_report, made, notify, language, secret)
