"""A web server on loopback, whose answers a test sets."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


@contextmanager
def web_server():
    """`routes` is from a path to a body, or to a function of the request."""
    routes, asked, closing = {}, [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append((self.path, self.headers))
            route = routes.get(self.path, lambda request: request.answer(404))
            with suppress(OSError):
                route(self) if callable(route) else self.answer(200, route)

        do_POST = do_CONNECT = do_GET

        def answer(self, status, body="", **headers):
            body = body.encode() if isinstance(body, str) else body
            self.send_response(status)
            for name, value in ({"Content_Length": len(body)} | headers).items():
                self.send_header(name.replace("_", "-"), value)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            url = f"http://127.0.0.1:{server.server_port}"
            yield SimpleNamespace(url=url, routes=routes, asked=asked, closing=closing)
        finally:
            closing.set()
            server.shutdown()
