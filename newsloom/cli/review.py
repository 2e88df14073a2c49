"""The commands for the review queue."""

from typing import Any

import click

from newsloom import Doubt, Newsloom, Results
from newsloom.cli import options
from newsloom.cli.corrections import NOTE, WRITING, Signed, correct, show_correction
from newsloom.cli.terminal import line, say, say_next_page, show
from newsloom.render.translation import count

_QUESTIONS = {
    "split": "Two stories?",
    "merge": "One story?",
    "split_event": "Two events?",
    "merge_events": "One event?",
}


@click.command()
@options.limit(20)
@options.together(options.cursor, options.db, options.as_json)
def review(limit: int, cursor: str | None, db: str | None, as_json: bool) -> None:
    """List the merges and splits that are most worth an editor's time."""
    with Newsloom(db) as loom:
        show(loom.review(limit=limit, cursor=cursor), as_json, _show_doubts)


@correct.command()
@click.argument("doubt_id")
@click.argument("answer", type=click.Choice(["yes", "no"]))
@options.together(NOTE, WRITING)
def settle(doubt_id: str, answer: str, signed: Signed, as_json: bool, **settings: Any) -> None:
    """Answer a doubt that `review` listed."""
    with Newsloom(**settings) as loom:
        show(loom.settle(doubt_id, accept=answer == "yes", **signed), as_json, show_correction)


def _show_doubts(page: Results[Doubt]) -> None:
    for each in page:
        facts = f"  {count(each.article_count, 'article')}, {count(each.links, 'matching pair')} across"
        line((_QUESTIONS[each.kind], "bold"), (facts, "dim"))
        sides = (each.staying_articles or each.staying, each.leaving_articles or each.leaving)
        for title in [side[0].title for side in sides if side] or [story.title for story in each.stories]:
            line(f"    {title}")
        line((f"    newsloom correct settle {each.id} yes|no", "cyan"))
    say(f"{len(page.items):,} of {page.total:,}." if page.total else "Nothing to review.")
    say_next_page(page.next)
