"""The record of the nightly job's runs."""

import time
from dataclasses import fields
from typing import Any

from sqlalchemy import Connection, insert, select, update

from storage.locks import advance_counter
from storage.schema import runs
from storage.views import Run, moment

_TIMES = ("started_at", "finished_at", "since", "until")


def start(connection: Connection, model: str, since: int | None, until: int | None) -> int:
    """Call it holding the job's lock: any other run that is still open was killed."""
    connection.execute(update(runs).where(runs.c.state == "running").values(state="interrupted"))
    (number,) = advance_counter(connection, "runs", 1)
    facts = {"model": model, "since": since, "until": until}
    connection.execute(insert(runs).values(id=number, state="running", started_at=int(time.time()), **facts))
    return number


def finish(connection: Connection, run_id: int, state: str, counts: dict[str, int]) -> None:
    connection.execute(
        update(runs).where(runs.c.id == run_id).values(state=state, finished_at=int(time.time()), **counts)
    )


def latest_runs(connection: Connection, limit: int) -> list[Run]:
    found = []
    for row in connection.execute(select(runs).order_by(runs.c.id.desc()).limit(limit)):
        values: dict[str, Any] = {each.name: row._mapping[each.name] for each in fields(Run)}
        values.update((name, moment(values[name])) for name in _TIMES)
        found.append(Run(**values))
    return found
