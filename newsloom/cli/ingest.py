"""The commands that take articles in, and those that show where an article goes and why."""

import shlex
import sys
import threading
from collections.abc import Callable
from importlib.resources import as_file, files
from pathlib import Path
from typing import Any

import click

from newsloom import Comparison, Explanation, Match, Newsloom, Preview
from newsloom.cli import options
from newsloom.cli.options import SOURCE_ARGUMENTS
from newsloom.cli.stories import show_stories, show_timeline
from newsloom.cli.terminal import SOME_REFUSED, counts, line, percent, progress_bar, say, show, stop_on_signal
from newsloom.render.decisions import DIGEST, reason
from streams.reports import Report
from streams.settings import Settings

_CONCEPTS_SHOWN = 6
_SENTENCE_CHARS = 160
_MOST_SAID = 20  # of refusals, and of notes; a watch says them all


@click.command()
@options.sources
@click.option("--replace", is_flag=True, help="Let articles replace unrelated ones that have the same id.")
@options.together(options.db, options.clustering, options.encoder, options.as_json)
def ingest(replace: bool, **given: Any) -> None:
    """Cluster articles, oldest first.

    A SOURCE is a file, a folder, the URL of a feed, or - for standard input. It reads JSON, JSON Lines, CSV, TSV, xlsx,
    Parquet, RSS, Atom, JSON Feed, OPML, text and HTML, plain or compressed with gzip, xz or bz2.
    """
    run_on_sources(Newsloom.ingest, "ingesting", given, replace=replace)


@click.command()
@click.option("--db", default="newsloom-demo.db", show_default=True, metavar="URL", help="Where to keep the result.")
@options.together(options.device, options.as_json)
def demo(db: str, as_json: bool, **settings: Any) -> None:
    """Cluster a bundled sample of fictional news, and show the result."""
    with Newsloom(db, **settings) as loom:
        with as_file(files("newsloom") / "sample.jsonl") as sample, progress_bar("clustering the sample") as progress:
            say(f"The sample is fictional: {counts(loom.ingest(sample, progress=progress))}.")
        page = loom.stories(sort="size", cards=as_json, limit=100)
        show(page, as_json, show_stories)
        if not as_json:
            for language in sorted({story.language for story in page}):
                line()
                show_timeline(loom.timeline(next(story.id for story in page if story.language == language)))
    say("")
    command = sys.argv[0] if Path(sys.argv[0]).name == "newsloom" else "newsloom"
    say(f"To see it in a browser, run `{command} serve --db {shlex.quote(db) if '://' not in db else 'URL'}`")
    say(f"and open {Settings.load().site}")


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


@click.command()
@click.argument("article_id")
@options.together(options.db, options.namespace, options.as_json)
def explain(article_id: str, as_json: bool, **settings: Any) -> None:
    """Show why an article is where it is."""
    with Newsloom(**settings) as loom:
        show(loom.explain(article_id), as_json, _show_explanation)


def _show_explanation(result: Explanation) -> None:
    line((result.article.title, "bold"))
    line(f"Article {result.article.id} is in event {result.event_id} of story {result.story_id}.")
    line(reason(result))
    line((f"model {result.model}, IDF snapshot {result.idf_snapshot}", "dim"))
    if result.comparisons or not result.digest:
        _show_comparisons(result.comparisons)


@click.command()
@click.argument("file")
@options.together(options.db, options.dates, options.placing, options.as_json)
def preview(file: str, as_json: bool, **settings: Any) -> None:
    """Show which event an article would join, without storing it.

    FILE holds one article, in any format that `ingest` reads; - is standard input.
    """
    with Newsloom(**settings) as loom:
        show(loom.preview(file), as_json, _show_preview)


def _show_preview(result: Preview) -> None:
    if result.story is None:
        line(("It would start a story.", "bold"))
    else:
        what = {"repost": "be a repost in event", "joined_event": "join event"}.get(result.decision)
        where = f"{what} {result.event_id} of" if what else "start an event in"
        line((f"It would {where} story {result.story.id}: ", "bold"), result.story.title)
    if result.digest:
        line(DIGEST)
    else:
        _show_comparisons(result.comparisons)


def _show_comparisons(comparisons: list[Comparison]) -> None:
    line()
    if not comparisons:
        line("No earlier article was alike enough to compare.")
    elif comparisons[0].cosine is not None:
        line(("Each pair's own scores, which were weighed with the clusters as wholes:", "dim"))
    for other in comparisons:
        line(other.article.title, (f"  id {other.article.id}, event {other.event_id}, story {other.story_id}", "dim"))
        if other.cosine is not None:
            scores = f"same event {percent(other.same_event)}, same story {percent(other.same_story)}"
            line(f"    {scores}, cosine {other.cosine:.2f}")
        if other.graph_same_event is not None:
            line(f"    {_before_headlines(other)}")
        line(f"    shared: {', '.join(other.shared_keywords) or 'no keyword'}")


@click.command()
@click.argument("file_a")
@click.argument("file_b")
@options.together(options.dates, options.model, options.headlines, options.as_json)
def match(file_a: str, file_b: str, as_json: bool, **settings: Any) -> None:
    """Say whether two articles report one event or one story, and why.

    Each file holds one article, in any format that `ingest` reads; plain text has its title on the first line.
    """
    with Newsloom(**settings) as loom:
        show(loom.match(file_a, file_b), as_json, _show_match)


def _show_match(result: Match) -> None:
    for name, value in (("Same event", result.same_event), ("Same story", result.same_story)):
        line((f"{name}: {'yes' if value > 0.5 or result.repost else 'no'}", "bold"), f" ({percent(value)})")
    gap = "dates unknown" if result.days_apart is None else f"{result.days_apart:.1f} days apart"
    line(f"{'A repost. ' if result.repost else ''}Cosine {result.cosine:.2f}, {gap}, model {result.model}")
    if result.graph_same_event is not None:
        line(_before_headlines(result).capitalize())
    shared = [concept for concept in result.concepts if concept.sentences_a and concept.sentences_b]
    for concept in shared[:_CONCEPTS_SHOWN]:
        line()
        line((concept.name, "bold"), (f"  similarity {concept.similarity:.2f}", "dim"))
        for side, sentences in (("A", concept.sentences_a), ("B", concept.sentences_b)):
            line(f"  {side}: {' '.join(sentences)[:_SENTENCE_CHARS]}")
    line()
    line("Only in A: ", ", ".join(each.name for each in result.concepts if not each.sentences_b) or "-")
    line("Only in B: ", ", ".join(each.name for each in result.concepts if not each.sentences_a) or "-")


def _before_headlines(pair: Comparison | Match) -> str:
    scores = f"{percent(pair.graph_same_event)} and {percent(pair.graph_same_story)}"
    return f"the headline model was asked; the graph alone gave {scores}"
