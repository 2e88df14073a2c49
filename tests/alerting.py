"""What the tests of alerts share: fresh news, and receivers on loopback."""

import email
import email.policy
import json
import socket
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

from aiosmtpd.controller import Controller

from tests.support import of_event


def fresh(label, hours_ago=3):
    """The sample's reports of an event, as if they had just been published."""
    start = datetime.now(UTC).replace(microsecond=0) - timedelta(hours=hours_ago)
    return [
        each | {"published_at": (start + timedelta(minutes=at)).isoformat()} for at, each in enumerate(of_event(label))
    ]


def hook(server, path="/hook", before=lambda: None):
    """A webhook of a `web_server`. It answers with its `status`, and keeps every post."""
    own = SimpleNamespace(url=server.url + path, status=200, posts=[], ids=[])

    def receive(request):
        body = request.rfile.read(int(request.headers["Content-Length"]))
        own.posts.append(SimpleNamespace(headers=request.headers, body=body, json=json.loads(body)))
        own.ids.append(own.posts[-1].json["id"])
        before()
        request.answer(own.status)

    server.routes[path] = receive
    return own


@contextmanager
def mail_server():
    """It answers a recipient with that one's `replies`, and lists in `reached` each who was given a mail."""
    mails, replies, reached = [], {}, []

    class Handler:
        async def handle_RCPT(self, _server, _session, envelope, address, _options):
            if address not in replies:
                envelope.rcpt_tos.append(address)
            return replies.get(address, "250 OK")

        async def handle_DATA(self, _server, _session, envelope):
            reached.extend(envelope.rcpt_tos)
            mails.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
            return "250 OK"

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    controller = Controller(Handler(), "127.0.0.1", port, ready_timeout=60, server_hostname="localhost")
    controller.start()
    try:
        url = f"mailto://127.0.0.1:{port}?from=desk@news.example&to=ada@news.example"
        yield SimpleNamespace(url=url, mails=mails, replies=replies, reached=reached)
    finally:
        controller.stop()


def html_of(mail):
    return mail.get_body(("html",)).get_content()
