"""The command that serves tools to agents."""

from importlib.util import find_spec
from typing import Any

import click

from matcher.errors import NewsloomError
from newsloom import Newsloom
from newsloom.cli import options
from newsloom.cli.terminal import say
from streams.settings import SettingError, Settings


@click.command()
@click.option("--allow-edits", is_flag=True, help="Add the review queue, and corrections in the agent's name.")
@click.option("--http", is_flag=True, help="Serve at /mcp, with the access rules of `serve`, and not over stdio.")
@click.option("--host", metavar="ADDRESS", help="Where to listen.  [default: 127.0.0.1]")
@click.option("--port", type=int, help="[default: 8000]")
@click.option("--public", is_flag=True, default=None, help="Let anyone read, beyond loopback or through a proxy.")
@click.option("--token-file", type=options.PATH, metavar="FILE", help="Holds the token that agents send.")
@options.db
def mcp(allow_edits: bool, http: bool, **given: Any) -> None:
    """Serve the stories to AI agents, by the Model Context Protocol."""
    if not http and any(value is not None for name, value in given.items() if name != "db"):
        raise click.UsageError("--host, --port, --public and --token-file go with --http")
    if not find_spec("mcp"):
        raise NewsloomError('the MCP server is an optional extra: in a clone, run pip install ".[mcp]"')
    import uvicorn

    from newsloom.agents.http import PATH, create_app
    from newsloom.agents.tools import create_server
    from newsloom.web.server import listen

    settings = Settings.load(**given)
    if http and allow_edits and not settings.token:
        raise SettingError("over HTTP, --allow-edits needs --token-file FILE or NEWSLOOM_TOKEN")
    with Newsloom(**given) as loom:
        loom.last_change()  # a mistyped path should be reported now, and to a person
        if not http:
            create_server(loom, settings.read_seconds, allow_edits=allow_edits).run()
            return
        config = uvicorn.Config(
            create_app(loom, settings, allow_edits=allow_edits), log_level="warning", server_header=False
        )
        listener = listen(settings, lambda opening: say(f"Connect to {opening.split()[-1].rstrip('/')}{PATH}"))
        uvicorn.Server(config).run([listener])
