"""`Newsloom.run`, in a thread of the test's own process."""

import threading
from contextlib import contextmanager
from types import SimpleNamespace

from newsloom import Newsloom
from tests.support import wait_for


@contextmanager
def running(db=None, **settings):
    stop, said = threading.Event(), []
    with Newsloom(db, port=0, **settings) as loom:
        thread = threading.Thread(target=loom.run, args=[stop], kwargs={"progress": said.append})
        thread.start()
        try:
            wait_for(lambda: said or not thread.is_alive())
            yield SimpleNamespace(loom=loom, url=said[0].split()[1].rstrip("/"), said=said)
        finally:
            stop.set()
            thread.join()
