"""Times whole processes."""

import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import click

NEWSLOOM = [sys.executable, "-m", "newsloom"]


def _megabytes(process: int) -> float:
    """Resident, with its children. For Linux."""
    with suppress(OSError):
        children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
        pages = int(Path(f"/proc/{process}/statm").read_text().split()[1])
        return pages / 256 + sum(_megabytes(int(child)) for child in children)
    return 0


def timed(*command: object, watch: Callable[[float, float], None] = lambda *_: None) -> tuple[float, float]:
    """Seconds and peak megabytes. `watch` gets the seconds so far and the megabytes now, four times a second."""
    started, peak = time.perf_counter(), 0.0
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.returncode is None:
            peak = max(peak, now := _megabytes(process.pid))
            watch(time.perf_counter() - started, now)
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.25)
    if process.returncode:
        raise click.ClickException(f"failed: {command}")
    return time.perf_counter() - started, peak
