"""What an operator should look at first."""

from collections.abc import Iterator, Sequence

from sqlalchemy import Connection, func, select

from matcher.article import DAY
from storage.reading.views import Run, Trouble, moment
from storage.schema import articles, feeds, receivers, refusals, runs, watches

_LONGEST_NIGHT_GAP = DAY + 3 * 3600
_OF_A_KIND = 20
_EXPIRED_SHOWN_FOR = 7 * DAY
# The reason of a refusal that stands for a gap in a Kafka topic. Its content is the number of offsets in the gap.
EXPIRED = "Kafka's retention removed these records before they were read"


def troubles(connection: Connection, latest_runs: Sequence[Run], now: int) -> list[Trouble]:
    found = list(_of_nights(connection, latest_runs, now))
    failing = select(feeds).where(feeds.c.state.in_(("failing", "gone"))).order_by(feeds.c.id).limit(_OF_A_KIND)
    for feed in connection.execute(failing):
        found.append(Trouble(f"feed_{feed.state}", feed.url, feed.last_error or "", moment(feed.last_error_at)))
    found += _of_receivers(connection)
    gaps = select(refusals).where(refusals.c.reason == EXPIRED, refusals.c.refused_at > now - _EXPIRED_SHOWN_FOR)
    for gap in connection.execute(gaps.order_by(refusals.c.refused_at.desc(), refusals.c.origin).limit(_OF_A_KIND)):
        found.append(Trouble("records_expired", gap.origin, gap.content.decode(), moment(gap.refused_at)))
    return found


def _of_receivers(connection: Connection) -> Iterator[Trouble]:
    query = select(watches.c.name, receivers).join_from(receivers, watches, watches.c.id == receivers.c.watch)
    query = query.order_by(watches.c.name, receivers.c.id).limit(_OF_A_KIND)
    for each in connection.execute(query.where(receivers.c.last_error.is_not(None))):
        yield Trouble("delivery_failing", each.name, each.last_error, moment(each.gone_at))
    for each in connection.execute(query.where(receivers.c.dropped > 0)):
        yield Trouble("alerts_dropped", each.name, str(each.dropped))


def _of_nights(connection: Connection, latest_runs: Sequence[Run], now: int) -> Iterator[Trouble]:
    """A night is missed once an article has waited over a day for a run; so an archive at rest misses none."""
    if latest_runs and (last := latest_runs[0]).state not in ("done", "running"):
        yield Trouble("run_stopped" if last.state == "stopped" else "run_failed", at=last.started_at)
    done = connection.scalar(select(func.max(runs.c.started_at)).where(runs.c.state == "done"))
    waiting = connection.scalar(select(func.min(articles.c.ingested_at)).where(articles.c.ingested_at > (done or 0)))
    if waiting is not None and waiting < now - _LONGEST_NIGHT_GAP:
        yield Trouble("night_missed", at=moment(done))
