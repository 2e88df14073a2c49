"""`newsloom serve` on a free loopback port, for benchmarks and tests."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Thread


@contextmanager
def serving(db: str, token: str = "", **settings: str) -> Iterator[str]:
    """Yields its address, with no closing slash."""
    command = [sys.executable, "-m", "newsloom", "serve", "--db", db, "--port", "0"]
    variables = {f"NEWSLOOM_{name.upper()}": value for name, value in (settings | {"token": token}).items()}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=os.environ | variables) as server:
        try:
            assert server.stderr is not None
            first = server.stderr.readline()
            if not first.startswith("Open "):
                raise RuntimeError(first + server.stderr.read())
            Thread(target=sys.stderr.writelines, args=[server.stderr], daemon=True).start()
            yield first.split()[1].rstrip("/")
        finally:
            server.terminate()
