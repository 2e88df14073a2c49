"""The commands for watches, alerts and briefings."""

from collections.abc import Callable
from typing import Any, get_args

import click

from newsloom import Alert, DeliveryReport, Newsloom, Page, Watch, WatchPreview
from newsloom.api.watches import wording_language
from newsloom.cli import options
from newsloom.cli.terminal import FAILED, day, line, minute, progress_line, say, show, table
from newsloom.render.blocks import Format
from newsloom.render.briefings import briefing_as
from newsloom.render.translation import LANGUAGES, count
from storage.watches import BRIEFING, BRIEFING_STORIES, DAILY_HOUR, Grain, Interval

_SOURCES_LISTED = 5
_SENDING = ("notify", "hour", "timezone", "language", "secret")  # these are not settings
notifying = options.together(
    click.option("--notify", multiple=True, metavar="URL", help="A webhook, or an address of Apprise. Repeatable."),
    click.option("--timezone", metavar="ZONE", help="Such as Asia/Shanghai or +08:00.  [default: UTC]"),
    click.option("--language", type=click.Choice(LANGUAGES), help="Of newsloom's own words in the messages."),
    click.option("--secret", envvar="NEWSLOOM_WEBHOOK_SECRET", show_envvar=True, help="Signs webhooks."),
)
_sending = options.together(
    notifying,
    click.option("--hour", type=int, default=DAILY_HOUR, show_default=True, help="When a day's message goes out."),
)
document = options.together(
    click.option("--languages", multiple=True, metavar="CODES", help="Only articles in these, such as en,zh."),
    click.option(
        "--format", "form", type=click.Choice([*get_args(Format), "json"]), default="markdown", show_default=True
    ),
)
_base_url = click.option("--base-url", metavar="URL", help="Where readers reach the pages, for links.")
_common = options.together(_base_url, options.db, options.as_json)


def _alert_lines(alerts: list[Alert]) -> None:
    for alert in alerts:
        more = len(alert.sources) - _SOURCES_LISTED
        sources = ", ".join(alert.sources[:_SOURCES_LISTED]) + (f" and {more} more" if more > 0 else "")
        facts = [
            "update" if alert.updates else f"{alert.story_status} story",
            count(alert.article_count, "article"),
            sources,
            alert.link,
        ]
        line((f"{minute(alert.found_at)}  {alert.watch}  ", "dim"), (alert.title, "bold"))
        if alert.passage != alert.title:
            line(f"    {alert.passage}")
        line((f"    {' · '.join(filter(None, facts))}", "dim"))


def _show_alerts(page: Page[Alert]) -> None:
    _alert_lines(page.items)
    if page.next or not page.items:
        say(f"more: --cursor {page.next}" if page.next else "no alerts")


def _schedule(watch: Watch) -> str:
    if watch.paused_at:
        return "paused"
    return {None: "at once", "hour": "hourly"}.get(watch.every, f"daily at {watch.hour:02}:00 {watch.timezone}")


def _show_preview(preview: WatchPreview) -> None:
    watch = preview.watch
    if watch.on == BRIEFING:
        line(f"{watch.name} sends the day before's briefing {_schedule(watch)}.")
    else:
        week = f"From {day(preview.since)} to {day(preview.until)}"
        latest = f"; the latest {len(preview.alerts)}" if preview.total > len(preview.alerts) else ""
        line(f"{week}, {watch.name} would have raised {count(preview.total, 'alert')}{latest}.")
        _alert_lines(preview.alerts)
    if preview.suggestion:
        say(f"This needs all of its words. Did you mean OR? {preview.suggestion}")
    if preview.secret:
        line(f"Its webhooks are signed with {preview.secret} (keep it: it is not shown again).")


def _show_watches(watches: Page[Watch]) -> None:
    if not watches.items:
        return say("no watches; `newsloom watch add NAME QUERY` makes one")
    rows = [
        (
            *(each.name, each.query or ", ".join(each.watches), each.on, _schedule(each), each.alert_count),
            sum(receiver.waiting for receiver in each.receivers),
            sum(receiver.dropped for receiver in each.receivers),
            ", ".join(to.address + (f" ({to.last_error})" if to.last_error else "") for to in each.receivers),
        )
        for each in watches
    ]
    return table(("name", "query", "on", "sent", ">alerts", ">waiting", ">dropped", "to"), rows)


def _tell(report: DeliveryReport) -> None:
    for failure in report.failures:
        say(f"not sent: {failure}")
    say(f"sent {count(report.sent, 'message')}" + (f"; {report.waiting:,} kept for later" if report.waiting else ""))


def _tell_or_fail(report: DeliveryReport) -> None:
    _tell(report)
    if report.failures:
        raise click.exceptions.Exit(FAILED)


def send_once(
    send: Callable[..., DeliveryReport], made: object, notify: tuple[str, ...], language: str, secret: str | None
) -> None:
    if notify:
        from streams.alerts import watchlist

        if secret and (standard := watchlist.secret_to_show(notify, secret, secret)):
            say(f"Its webhooks are signed with {standard}")
        _tell_or_fail(send(made, notify, language=language, secret=secret))


@click.group()
def watch() -> None:
    """Saved queries that raise alerts."""


@watch.command(cls=options.QueryCommand)
@click.argument("name")
@click.argument("words", nargs=-1, required=True, metavar="QUERY")
@click.option(
    "--on", type=click.Choice(get_args(Grain)), default="event", show_default=True, help="One alert for each."
)
@click.option("--every", type=click.Choice(get_args(Interval)), help="Gather alerts, instead of sending each at once.")
@click.option("--dry-run", is_flag=True, help="Save nothing.")
@options.together(_sending, _common)
def add(name: str, words: tuple[str, ...], as_json: bool, **given: Any) -> None:
    """Watch for QUERY from the next arrival on, and show what it would have found last week."""
    asked = {each: given.pop(each) for each in ("on", "every", "dry_run", *_SENDING)}
    with Newsloom(**given) as loom:
        show(loom.watches.add(name, " ".join(map(str.strip, words)), **asked), as_json, _show_preview)


@watch.command()
@click.argument("name")
@click.option("--rename", metavar="NAME")
@click.option("--query", metavar="QUERY")
@click.option("--on", type=click.Choice(get_args(Grain)), help="One alert for each.")
@click.option("--every", type=click.Choice([*get_args(Interval), "now"]), help="Gather alerts, or send each at once.")
@click.option("--notify", multiple=True, metavar="URL", help="Replaces all addresses; '' leaves none. Repeatable.")
@click.option("--watch", "watches", multiple=True, metavar="NAME", help="What a daily briefing covers; '' for all.")
@click.option("--languages", multiple=True, metavar="CODES", help="Those of a daily briefing; '' for all.")
@click.option("--hour", type=int, help="When a day's message goes out.")
@click.option("--timezone", metavar="ZONE", help="Such as Asia/Shanghai or +08:00.")
@click.option("--language", type=click.Choice(LANGUAGES), help="Of newsloom's own words in the messages.")
@click.option("--secret", help="Signs webhooks from now on.")
@_common
def edit(name: str, as_json: bool, **given: Any) -> None:
    """Change a watch or a daily briefing. It keeps its alerts, its unsent messages and its secret."""
    lists = {each: given.pop(each) for each in ("notify", "watches", "languages")}
    asked = {
        each: given.pop(each) for each in ("rename", "query", "on", "every", "hour", "timezone", "language", "secret")
    }
    asked |= {each: list(filter(None, values)) for each, values in lists.items() if values}
    with Newsloom(**given) as loom:
        show(loom.watches.edit(name, **asked), as_json, _show_preview)


@watch.command()
@click.argument("name")
@options.together(options.db, options.as_json)
def pause(name: str, as_json: bool, **settings: Any) -> None:
    """Raise and send nothing until `watch resume`. Unsent alerts wait."""
    with Newsloom(**settings) as loom:
        show(loom.watches.pause(name), as_json, lambda paused: line(f"paused {paused.name}"))


@watch.command()
@click.argument("name")
@options.together(options.db, options.as_json)
def resume(name: str, as_json: bool, **settings: Any) -> None:
    """Go on with the next arrival."""
    with Newsloom(**settings) as loom:
        show(loom.watches.resume(name), as_json, lambda resumed: line(f"resumed {resumed.name}"))


@watch.command("list")
@options.together(options.db, options.as_json)
def list_watches(as_json: bool, **settings: Any) -> None:
    """List watches and daily briefings, and how their receivers are doing."""
    with Newsloom(**settings) as loom:
        show(Page(loom.watches.list(), None), as_json, _show_watches)


@watch.command()
@click.argument("name")
@options.together(options.db, options.as_json)
def remove(name: str, as_json: bool, **settings: Any) -> None:
    """Remove a watch with its alerts, or a daily briefing."""
    with Newsloom(**settings) as loom:
        show(loom.watches.remove(name), as_json, lambda removed: line(f"removed {removed.name}"))


@watch.command()
@click.argument("name")
@click.option("--dry-run", is_flag=True, help="Send nothing.")
@_common
def test(name: str, dry_run: bool, as_json: bool, **settings: Any) -> None:
    """Show what a watch would have found last week, and send each of its receivers a test message."""
    with Newsloom(**settings) as loom:
        show(preview := loom.watches.preview(name), as_json, _show_preview)
        if preview.watch.receivers and not dry_run:
            _tell_or_fail(loom.watches.test(name))


@click.command()
@click.option("--watch", "name", metavar="NAME", help="Only this one's.")
@click.option("--deliver", is_flag=True, help="First find and send those that are due. What fails is kept.")
@options.together(options.limit(100), options.cursor, _common)
def alerts(name: str | None, deliver: bool, limit: int, cursor: str | None, as_json: bool, **settings: Any) -> None:
    """List alerts, the latest first."""
    with Newsloom(**settings) as loom:
        if deliver:
            with progress_line("delivering"):
                report = loom.watches.deliver()
            _tell(report)
        show(loom.alerts(name, limit=limit, cursor=cursor), as_json, _show_alerts)


@click.command()
@click.option("--date", metavar="DATE", help="Such as 2025-03-01.  [default: that of the newest article]")
@click.option("--watch", "watches", multiple=True, metavar="NAME", help="Only what this watch matches. Repeatable.")
@click.option("--daily", metavar="NAME", help="From now on, send the day before's each day. `watch remove` ends it.")
@options.together(document, options.limit(BRIEFING_STORIES), _sending, _common)
def briefing(
    date: str | None, watches: tuple[str, ...], form: Any, daily: str | None, limit: int, as_json: bool, **given: Any
) -> None:
    """A day's news: new stories, then what is new in continuing ones. With --notify it is also sent."""
    asked = {each: given.pop(each) for each in ("languages", *_SENDING)}
    with Newsloom(**given) as loom:
        if daily is not None:
            if date or limit != BRIEFING_STORIES:
                raise click.UsageError("--daily cannot go with --date or --limit")
            show(loom.watches.add_briefing(daily, watches=watches, **asked), as_json, _show_preview)
            return
        made = loom.briefing(
            date, timezone=asked["timezone"], watches=watches, languages=asked["languages"], limit=limit
        )
        language = wording_language(asked["language"], "".join(watches))
        show(made, as_json or form == "json", lambda _: click.echo(briefing_as(form, made, language), nl=False))
        send_once(loom.watches.send_briefing, made, asked["notify"], language, asked["secret"])
