"""The flags that several commands share. Each is a setting of the same name."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])
PATH = click.Path(path_type=Path)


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
model = together(click.option("--model", type=PATH, metavar="FOLDER", help="A model of your own."), dictionary, device)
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
clustering = together(
    model,
    breadths,
    windows,
    click.option("--batch-size", type=int, help="Articles per transaction.  [default: 256]"),
)
