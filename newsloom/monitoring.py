"""A worker's /healthz and /metrics."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from streams.kafka.worker import Worker
from streams.settings import SettingError, Settings

log = logging.getLogger("streams.kafka.monitoring")


@contextmanager
def monitored(worker: Worker, address: str) -> Iterator[None]:
    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            status, kind, body = 404, "text/plain; charset=utf-8", b"see /healthz and /metrics\n"
            if self.path == "/metrics":
                status, kind, body = 200, CONTENT_TYPE_LATEST, generate_latest(worker.metrics.registry)
            elif self.path == "/healthz":
                problems = worker.health.problems()
                status, body = 503 if problems else 200, "\n".join([*(problems or ["ok"]), ""]).encode()
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(b"" if self.command == "HEAD" else body)

        do_HEAD = do_GET

        def log_message(self, *_: object) -> None:
            """Probes would drown the log."""

    host, _, port = address.rpartition(":")
    if not (host and port.isdecimal() and int(port) < 2**16):
        raise SettingError(f"metrics_address must be host:port, not {address!r}")
    try:
        server = ThreadingHTTPServer((host, int(port)), Handler)
    except OSError as error:
        if address != Settings().metrics_address:
            raise SettingError(f"cannot listen on metrics_address {address}: {error.strerror}") from None
        server = ThreadingHTTPServer((host, 0), Handler)  # any free port, for a second worker on one machine
    log.info("serving /healthz and /metrics", extra={"address": f"{host}:{server.server_port}"})
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with server:
        try:
            yield
        finally:
            server.shutdown()
