"""The newsloom command, made to kill or pause itself at one exact point of its third batch."""

import os
import signal
import sys
from itertools import count

from newsloom.cli.main import main
from storage import changes as log
from storage.backends import fencing
from streams.kafka.monitoring import Metrics

FAULTS = {
    "killed-before-commit": (log, "append", signal.SIGKILL),
    "killed-before-acknowledgement": (Metrics, "note_batch", signal.SIGKILL),
    "paused-in-transaction": (log, "append", signal.SIGSTOP),
    "paused-before-transaction": (fencing, "hold", signal.SIGSTOP),
    "terminated-in-transaction": (log, "append", signal.SIGTERM),
}

if __name__ == "__main__":
    owner, name, number = FAULTS[sys.argv.pop(1)]
    original, calls = getattr(owner, name), count(1)

    def faulty(*arguments):
        if next(calls) == 3:
            print('{"message": "fault"}', file=sys.stderr, flush=True)
            os.kill(os.getpid(), number)
        return original(*arguments)

    setattr(owner, name, faulty)
    main()
