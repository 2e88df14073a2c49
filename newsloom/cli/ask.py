"""The command that answers a question."""

from typing import Any

import click

from newsloom import Answer, Newsloom, Results
from newsloom.cli import options
from newsloom.cli.terminal import day, line, say, say_next_page, show
from newsloom.render.translation import count


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="QUESTION")
@options.together(options.limit(5), options.filters, options.cursor, options.db, options.as_json)
def ask(words: tuple[str, ...], db: str | None, as_json: bool, **asked: Any) -> None:
    """Find the stories that answer QUESTION, and quote their articles."""
    with Newsloom(db) as loom:
        show(loom.ask(" ".join(words), **asked), as_json, _show_answers)


def _show_answers(page: Results[Answer]) -> None:
    for answer in page:
        story = answer.story
        facts = f"  story {story.id}, {day(story.last_at)}, {count(story.article_count, 'article')}"
        line((story.title, "bold"), (facts, "dim"))
        for passage in answer.passages:
            article = passage.article
            cited = ", ".join(filter(None, (article.source, day(article.published_at), f"id {article.id}")))
            line(f"    {passage.text}", (f"  {cited}", "dim"))
    if not page.total:
        say("Nothing answers this. Name a person, a place or a subject, or widen the filters.")
    say_next_page(page.next)
