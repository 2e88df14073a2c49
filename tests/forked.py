"""The newsloom command in a process of its own, forked from one that has loaded everything already.

That saves seconds of imports for each of a hundred servers and workers. `support.run` starts a command from nothing.
"""

import multiprocessing
import multiprocessing.forkserver
import os
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests import faulty
from tests.support import ROOT, wait_for

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["tests.preloaded", __name__])


def _command(arguments, environment, log, fault):
    from newsloom.cli.main import main

    os.environ.clear()
    os.environ.update(environment)
    os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND), sys.stderr.fileno())
    sys.argv[1:] = arguments
    if fault:
        faulty.inject(fault)
    main()


class Forked:
    """Its methods are those of `Popen`. Its standard error goes to the file `log`."""

    def __init__(self, arguments, environment, log, fault=None):
        self.log = log
        log.touch()
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
            multiprocessing.forkserver.ensure_running()
        self._process = _CONTEXT.Process(target=_command, args=(list(arguments), environment, log, fault))
        self._process.start()
        self.pid, self.kill, self.terminate = self._process.pid, self._process.kill, self._process.terminate

    def poll(self):
        return self._process.exitcode

    def wait(self, seconds=300):
        self._process.join(seconds)
        assert self.poll() is not None, "the process is still running"
        return self.poll()

    def send_signal(self, number):
        os.kill(self.pid, number)

    def logged(self, text):
        return text in self.log.read_text()


@contextmanager
def serving(db, token="", **settings):
    """`newsloom serve` on a free loopback port. Yields its address, with no closing slash."""
    variables = {f"NEWSLOOM_{name.upper()}": value for name, value in (settings | {"token": token}).items()}
    with tempfile.TemporaryDirectory() as folder:
        server = Forked(["serve", "--db", str(db), "--port", "0"], os.environ | variables, Path(folder, "log"))
        try:
            wait_for(lambda: server.logged("\n") or server.poll() is not None)
            assert server.log.read_text().startswith("Open ")
            yield server.log.read_text().split()[1].rstrip("/")
        finally:
            server.terminate()
            server.wait()
            print(server.log.read_text(), file=sys.stderr)
