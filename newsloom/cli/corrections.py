"""The commands for editors' corrections, and deleting or pruning articles."""

import getpass
import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

from matcher.article import LEVELS, Level
from newsloom import Correction, Newsloom, Page
from newsloom.cli import options
from newsloom.cli.terminal import line, minute, progress_line, say, say_next_page, show, table
from newsloom.render.translation import count
from streams.serialising import to_json

_LEVEL = click.argument("level", type=click.Choice(LEVELS))
_PAIR = click.argument("ids", nargs=2, type=int, metavar="STORY_ID STORY_ID")
WRITING = options.together(options.db, options.profiling, options.as_json)
Signed = dict[str, Any]


def _sign(context: click.Context, parameter: click.Parameter, value: str | None) -> None:
    context.params.setdefault("signed", {})[parameter.name] = value


def _login_name() -> str | None:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have none
        return None


_signing = partial(click.option, callback=_sign, expose_value=False)
_EDITOR = _signing(
    "--editor", metavar="NAME", envvar="NEWSLOOM_EDITOR", default=_login_name, help="Who.  [default: your login name]"
)
NOTE = options.together(_signing("--note", metavar="TEXT", help="Why; it is kept with the correction."), _EDITOR)


@click.group()
def correct() -> None:
    """Put clusters right. A correction binds streaming and `recluster` until it is undone."""


@correct.command()
@_LEVEL
@click.argument("ids", nargs=-1, required=True, type=int, metavar="ID ID...")
@click.option("--title", help="For the result.  [default: the largest one's]")
@options.together(NOTE, WRITING)
def merge(
    level: Level, ids: tuple[int, ...], title: str | None, signed: Signed, as_json: bool, **settings: Any
) -> None:
    """Make one event, or one story, of several. The largest keeps its id."""
    with Newsloom(**settings) as loom:
        show(loom.merge(level, ids, title=title, **signed), as_json, show_correction)


@correct.command()
@_LEVEL
@click.argument("cluster_id", type=int, metavar="ID")
@click.argument("members", nargs=-1, required=True, metavar="MEMBER...")
@options.together(NOTE, options.namespace, WRITING)
def split(
    level: Level, cluster_id: int, members: tuple[str, ...], signed: Signed, as_json: bool, **settings: Any
) -> None:
    """Take articles out of an event, or events out of a story, into a new one."""
    with Newsloom(**settings) as loom:
        if level == "event":
            made = loom.split_event(cluster_id, members, **signed)
        else:
            made = loom.split_story(cluster_id, map(click.INT, members), **signed)
    show(made, as_json, show_correction)


@correct.command()
@click.argument("what", type=click.Choice(["article", "event"]))
@click.argument("member", metavar="ID")
@click.option(
    "--to", required=True, type=int, metavar="ID", help="The event for an article, or the story for an event."
)
@options.together(NOTE, options.namespace, WRITING)
def move(what: str, member: str, to: int, signed: Signed, as_json: bool, **settings: Any) -> None:
    """Move an article to another event, or an event to another story."""
    with Newsloom(**settings) as loom:
        if what == "article":
            made = loom.move_article(member, to, **signed)
        else:
            made = loom.move_event(click.INT(member), to, **signed)
    show(made, as_json, show_correction)


@correct.command()
@_LEVEL
@click.argument("cluster_id", type=int, metavar="ID")
@click.argument("title")
@options.together(NOTE, WRITING)
def rename(level: Level, cluster_id: int, title: str, signed: Signed, as_json: bool, **settings: Any) -> None:
    """Give an event or a story a title of your own."""
    with Newsloom(**settings) as loom:
        show(loom.rename(level, cluster_id, title, **signed), as_json, show_correction)


def _marking(name: str, subject: str, summary: str, signing: Any = NOTE) -> None:
    @correct.command(name, help=summary)
    @click.argument("subject", type=int if subject == "EVENT_ID" else str, metavar=subject)
    @options.together(signing, options.namespace, WRITING)
    def command(subject: int | str, signed: Signed, as_json: bool, **settings: Any) -> None:
        with Newsloom(**settings) as loom:
            show(getattr(loom, name)(subject, **signed), as_json, show_correction)


_marking("pin", "EVENT_ID", "Always count an event among the key events.")
_marking("hide", "EVENT_ID", "Leave an event out of timelines and briefings.")
_marking("unpin", "EVENT_ID", "Undo the correction that pinned an event.", _EDITOR)
_marking("unhide", "EVENT_ID", "Undo the correction that hid an event.", _EDITOR)
_marking("lead", "ARTICLE_ID", "Let an article give its event the title and the summary.")
_marking("unfold", "ARTICLE_ID", "Say that an article is no repost.")


@correct.command()
@click.argument("story_id", type=int)
@click.argument("other_id", type=int, required=False)
@options.together(NOTE, WRITING)
def keep(story_id: int, other_id: int | None, signed: Signed, as_json: bool, **settings: Any) -> None:
    """Say that a story is rightly one, or that two are rightly two."""
    with Newsloom(**settings) as loom:
        show(loom.keep(story_id, other_id, **signed), as_json, show_correction)


@correct.command()
@_PAIR
@options.together(NOTE, WRITING)
def link(ids: tuple[int, int], signed: Signed, as_json: bool, **settings: Any) -> None:
    """Say that two stories in different languages are the same affair."""
    with Newsloom(**settings) as loom:
        show(loom.link(*ids, **signed), as_json, show_correction)


@correct.command()
@_PAIR
@options.together(NOTE, WRITING)
def unlink(ids: tuple[int, int], signed: Signed, as_json: bool, **settings: Any) -> None:
    """Say that two stories in different languages are different affairs."""
    with Newsloom(**settings) as loom:
        show(loom.unlink(*ids, **signed), as_json, show_correction)


@correct.command()
@click.argument("spellings", nargs=-1, metavar="[SPELLING SPELLING...]")
@click.option("--part", is_flag=True, help="They are different entities.")
@click.option("--file", type=options.PATH, metavar="CSV", help="A row for each entity, and a spelling in each cell.")
@options.together(NOTE, WRITING)
def alias(
    spellings: tuple[str, ...], part: bool, file: Path | None, signed: Signed, as_json: bool, **settings: Any
) -> None:
    """Make spellings one entity, or part them."""
    with Newsloom(**settings) as loom:
        show(loom.alias(*spellings, file=file, part=part, **signed), as_json, show_correction)


@correct.command()
@click.argument("correction_id", type=int)
@options.together(_EDITOR, WRITING)
def undo(correction_id: int, signed: Signed, as_json: bool, **settings: Any) -> None:
    """Take a correction back. Ids that it merged away are restored."""
    with Newsloom(**settings) as loom:
        show(loom.undo(correction_id, **signed), as_json, show_correction)


@correct.command("list")
@options.limit(100)
@options.together(options.cursor, options.db, options.as_json)
def list_corrections(limit: int, cursor: str | None, db: str | None, as_json: bool) -> None:
    """List corrections, the latest first."""
    with Newsloom(db) as loom:
        show(loom.corrections(limit=limit, cursor=cursor), as_json, _show_corrections)


@correct.command()
@options.together(options.db, options.json_anyway)
def export(db: str | None) -> None:
    """Write the corrections as labelled pairs, for `train` and `calibrate`."""
    with Newsloom(db) as loom:
        sys.stdout.writelines(f"{to_json(pair)}\n" for pair in loom.correction_pairs())


def _show_corrections(page: Page[Correction]) -> None:
    rows = (
        (
            c.id,
            minute(c.made_at),
            c.editor,
            c.describe() + (f" (undone by {c.undone_by})" if c.undone_by else " (undone)" if c.undone_at else ""),
            c.cluster_title,
            c.note,
        )
        for c in page
    )
    table([">correction", "made", "by", "what", "title", "note"], rows)
    say_next_page(page.next)


def show_correction(made: Correction) -> None:
    line(f"Correction {made.id}{' is undone' if made.undone_at else ''}: {made.describe()}")


@click.command()
@click.argument("article_id")
@options.together(options.db, options.namespace, options.profiling, options.as_json)
def delete(article_id: str, as_json: bool, **settings: Any) -> None:
    """Remove an article for good. A replay does not bring it back."""
    with Newsloom(**settings) as loom:
        reposts = loom.delete(article_id)
    show({"deleted": article_id, "reposts": reposts}, as_json, lambda _: line(f"Deleted article {article_id}."))
    if reposts:
        say(f"Much the same text stays in its {count(len(reposts), 'repost')}: {', '.join(r.id for r in reposts)}")


@click.command()
@click.option("--before", required=True, metavar="TIME", help="An ISO 8601 date or time; UTC unless it has a zone.")
@options.together(options.db, options.profiling, options.as_json)
def prune(before: str, as_json: bool, **settings: Any) -> None:
    """Drop the bodies, profiles and scores of old articles. Headlines, timelines and ids stay."""
    with Newsloom(**settings) as loom, progress_line("pruning") as progress:
        pruned = loom.prune(before, progress=progress)
    show({"pruned": pruned}, as_json, lambda _: line(f"Pruned {count(pruned, 'article')}."))
