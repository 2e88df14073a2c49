"""The flags that several commands share. Each is a setting of the same name."""

import logging
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import tzinfo
from pathlib import Path
from typing import Any, TypeVar

import click

from newsloom.api.arguments import MAX_PAGE
from newsloom.cli.terminal import say
from streams.settings import Settings

Command = TypeVar("Command", bound=Callable[..., Any])
PATH = click.Path(path_type=Path)


class QueryCommand(click.Command):
    """An argument such as -Trump belongs to the query. It arrives with a space before it."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, [f" {each}" if re.match(r"-(?!h$)[^-]", each) else each for each in args])


def together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
json_anyway = click.option("--json", is_flag=True, expose_value=False, help="It is JSON anyway.")
db = click.option("--db", metavar="URL", help="A SQLite path or a database URL.  [default: newsloom.db]")
namespace = click.option("--namespace", metavar="NAME", help="Whose article ids these are.")
device = click.option("--device", type=click.Choice(["auto", "cpu", "cuda"]), help="Where the network runs.")
dictionary = click.option("--dictionary", type=PATH, metavar="FILE", help="A jieba user dictionary.")
level = click.option(
    "--level", type=click.Choice(["event", "story"]), help="What the labels mean, in a file of the CNSE/CNSS layout."
)
profiling = together(click.option("--model", type=PATH, metavar="FOLDER", help="A model of your own."), dictionary)
model = together(profiling, device)
headlines = together(
    click.option(
        "--headline-model", type=PATH, metavar="FOLDER", help="From `train headlines`, for short doubtful pairs."
    ),
    click.option(
        "--headline-budget", type=int, help="The most pairs that it reads per batch and language.  [default: 256]"
    ),
)
kafka = together(
    click.option("--brokers", metavar="HOSTS", help="Kafka's bootstrap servers, as host:port,host:port."),
    click.option("--topic-prefix", metavar="NAME", help="The start of every topic's name.  [default: newsloom]"),
)
group = click.option("--group", metavar="NAME", help="The workers' consumer group.  [default: the topic prefix]")
windows = together(
    click.option("--event-window-days", type=int, help="How far apart an event's articles may be.  [default: 7]"),
    click.option("--story-window-days", type=int, help="How long a story may be silent.  [default: 730]"),
)
breadths = together(
    click.option("--event-breadth", type=float, help="Above 0 for broader events, below for narrower."),
    click.option("--story-breadth", type=float, help="Above 0 for broader stories, below for narrower."),
)
span = together(
    click.option("--since", metavar="TIME", help="An ISO 8601 date or time; UTC unless it has a zone."),
    click.option("--until", metavar="TIME", help="A date alone includes that whole day."),
)
cursor = click.option("--cursor", help="Go on where an earlier page ended.")
seed = click.option("--seed", type=click.IntRange(0), default=0, help="For all that is drawn at random.")
confidence = click.option(
    "--section-confidence",
    type=float,
    help="How sure a model must be to give a section; 1 gives none.  [default: 0.65]",
)
placing = together(model, headlines, breadths, windows)


@contextmanager
def _encoding_shown(context: click.Context) -> Iterator[None]:
    """The encoder's progress goes to standard error, whichever thread or stage of the command it runs in."""

    def shown(record: logging.LogRecord) -> bool:
        if not context.params.get("quiet"):
            say(record.getMessage())
        return False

    logger = logging.getLogger("streams.vectors")
    logger.setLevel(logging.INFO)
    logger.addFilter(shown)
    try:
        yield
    finally:
        logger.removeFilter(shown)


def _showing_progress(context: click.Context, _parameter: click.Parameter, name: str | None) -> str | None:
    """Also without the flag, since the database may remember an encoder."""
    context.with_resource(_encoding_shown(context))
    return name


encoder = click.option(
    "--encoder",
    metavar="NAME_OR_FOLDER",
    callback=_showing_progress,
    help="A sentence encoder, to link any two languages. The database remembers it; `none` turns it off.",
)


def limit(default: int) -> Callable[[Command], Command]:
    return click.option(
        "--limit", type=click.IntRange(1, MAX_PAGE), default=default, show_default=True, help="The most to list."
    )


def epochs(default: int) -> Callable[[Command], Command]:
    return click.option(
        "--epochs", type=click.IntRange(1), default=default, show_default=True, help="Passes over the data."
    )


clustering = together(
    placing,
    confidence,
    click.option("--batch-size", type=int, help="Articles per transaction.  [default: 256]"),
)
dates = together(
    click.option("--timezone", metavar="ZONE", help="Of times that name none: Asia/Shanghai, +08:00.  [default: UTC]"),
    click.option("--date-order", type=click.Choice(["auto", "dmy", "mdy", "ymd"]), help="How to read 01/02/2024."),
)


def _pairs(_context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    pairs = [each for value in given for each in (value.split(",") if value.count("=") > 1 else [value])]
    if wrong := [pair for pair in pairs if "=" not in pair]:
        raise click.BadParameter(f"{wrong[0]!r} is not FIELD=COLUMN")
    return {field.strip(): column.strip() for field, _, column in (pair.partition("=") for pair in pairs)}


columns = together(
    click.option(
        "--map", multiple=True, callback=_pairs, metavar="FIELD=COLUMN", help="Such as text=Story. Repeatable."
    ),
    click.option("--encoding", metavar="NAME", help="Of text files.  [default: detected]"),
)
full_text = click.option("--full-text", is_flag=True, help="Replace teasers with the articles that they link to.")
fetching = together(
    click.option("--fetch-seconds", type=float, help="The longest that one request may take.  [default: 20]"),
    click.option("--allow-private", is_flag=True, default=None, help="Follow links to addresses that are not public."),
)
polling = together(
    click.option("--poll-seconds", type=float, help="Between two polls of a feed.  [default: 300]"),
    fetching,
)
SOURCE_ARGUMENTS = ("map", "encoding", "full_text")  # these three are not settings
sources = together(
    click.argument("sources", nargs=-1, required=True, metavar="SOURCE..."),
    columns,
    dates,
    namespace,
    click.option("--watch", is_flag=True, help="Keep polling feeds, files and folders, until stopped."),
    polling,
    full_text,
)


def joined(_context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> str | None:
    """For a flag that takes a list, with commas or by being repeated."""
    return ",".join(given) if given else None


def zone(asked: Mapping[str, Any]) -> tzinfo:
    """The one that a command shows days in: its --timezone, or else the setting."""
    return Settings.load(timezone=asked.get("timezone") or None).zone


filters = together(
    span,
    click.option("--language", metavar="CODES", multiple=True, callback=joined, help="Such as zh, or en,pl."),
    click.option("--source", metavar="NAME", help="A source's name, or else a URL's host."),
    click.option("--section", metavar="NAME", help="Such as politics, sport or finance."),
    click.option("--timezone", metavar="ZONE", help="Dates are days in this zone, and there must be news in them."),
)
listing = together(
    filters,
    cursor,
    click.option("--format", "form", type=click.Choice(["atom"]), help="Print a feed."),
    db,
    as_json,
)
