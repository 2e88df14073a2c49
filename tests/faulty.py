"""Makes a worker kill or pause itself at one exact point of its third batch, or lack a library."""

import signal
import sys
from itertools import count
from pkgutil import resolve_name

FAULTS = {
    "killed-before-commit": ("storage.changes", "append", signal.SIGKILL),
    "killed-before-acknowledgement": ("streams.kafka.monitoring:Metrics", "note_batch", signal.SIGKILL),
    "paused-in-transaction": ("storage.changes", "append", signal.SIGSTOP),
    "paused-before-transaction": ("storage.backends.fencing", "hold", signal.SIGSTOP),
    "terminated-in-transaction": ("storage.changes", "append", signal.SIGTERM),
}


def inject(fault):
    if fault == "no-zstd":
        resolve_name("aiokafka.codec").cramjam = None  # as after a failed import
        return
    path, name, number = FAULTS[fault]
    original, calls = getattr(owner := resolve_name(path), name), count(1)

    def faulty(*arguments):
        if next(calls) == 3:
            print('{"message": "fault"}', file=sys.stderr, flush=True)
            # To this thread: a signal to the process reaches the main one, and this one could commit meanwhile.
            signal.raise_signal(number)
        return original(*arguments)

    setattr(owner, name, faulty)
