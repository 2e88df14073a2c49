"""Where messages go: a signed webhook, or a service of Apprise. An address is a secret, so no error repeats one."""

import base64
import hmac
import logging
import re
import secrets
from contextlib import suppress
from time import time
from typing import TYPE_CHECKING, Any

from matcher.errors import BadQueryError
from streams.alerts.message import Message
from streams.feeds.guard import FetchError, addresses_of
from streams.serialising import to_json
from streams.settings import Settings

if TYPE_CHECKING:
    from apprise import NotifyBase

MAX_URL_CHARS = 2000
_MAX_SECONDS = 10
_SECRET_PREFIX = "whsec_"
_SCHEME = re.compile(r"([a-z][a-z0-9]*)://", re.I)
_MAIL_ADDRESS = re.compile(r"(?:mailto:)?[^\s@:/]+@[^\s:/]+")
_HOST = re.compile(r"[^/?#]*://(?:[^/?#]*@)?([^/?#]*)")
# Apprise's other services and options can read files, run programs or reach any host, past the guard.
_GUARDED_SERVICES = ("mailto", "mailtos", "slack", "feishu", "lark", "dingtalk", "wecombot")
_GUARDED_OPTIONS = ("to", "cc", "bcc", "from", "name", "reply", "user", "pass", "smtp", "mode", "format")
# What a chat service gives its users to copy. It would not understand a webhook's JSON, and some would not say so.
_CHAT_HOOKS = {
    "https://hooks.slack.com/services/": "slack://",
    "https://open.feishu.cn/open-apis/bot/v2/hook/": "feishu://",
    "https://open.larksuite.com/open-apis/bot/v2/hook/": "lark://",
    "https://oapi.dingtalk.com/robot/send?access_token=": "dingtalk://",
    "https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=": "wecombot://",
}

for _library in ("apprise", "urllib3"):  # their messages quote addresses and replies
    logging.getLogger(_library).propagate = False


def _scheme(url: str) -> str:
    found = _SCHEME.match(url)
    return found[1].lower() if found else ""


def is_webhook(url: str) -> bool:
    return _scheme(url) in ("http", "https")


def shown(url: str) -> str:
    """With Apprise, even what stands for the host may be a token."""
    host = _HOST.match(url) if is_webhook(url) else None
    return f"{_scheme(url)}://{f'{host[1]}/' if host else ''}…"


def new_secret() -> str:
    return _SECRET_PREFIX + base64.b64encode(secrets.token_bytes(24)).decode()


def standard_secret(secret: str) -> str:
    """The same key, in the form that the libraries of Standard Webhooks take."""
    return _SECRET_PREFIX + base64.b64encode(signing_key(secret)).decode()


def signing_key(secret: str) -> bytes:
    if not secret.isprintable() or len(secret) > MAX_URL_CHARS:
        raise BadQueryError("the secret must be one short line of text")
    if not secret.startswith(_SECRET_PREFIX):
        return secret.encode()
    written = secret.removeprefix(_SECRET_PREFIX)
    with suppress(ValueError):
        if key := base64.b64decode(written + "=" * (-len(written) % 4), validate=True):
            return key
    raise BadQueryError("a secret that starts with {secret_prefix} must go on in base64", secret_prefix=_SECRET_PREFIX)


class Sender:
    """For one address, in one thread. Whatever goes wrong is a FetchError."""

    def __init__(self, url: str, settings: Settings, *, guarded: bool) -> None:
        self._url, self._seconds = url, min(settings.fetch_seconds, _MAX_SECONDS)
        self._allow_private = settings.allow_private or not guarded
        if _MAIL_ADDRESS.fullmatch(url):
            raise FetchError(
                "mail needs an account to send from; write {form}",
                form="mailtos://USER:PASSWORD@example.com?smtp=smtp.example.com&to=desk@example.com",
            )
        if not _scheme(url) or len(url) > MAX_URL_CHARS or not url.isprintable():
            raise FetchError("not an address such as https://example.com/hook or mailto://user:password@example.com")
        for start, scheme in _CHAT_HOOKS.items():
            if url.startswith(start):
                raise FetchError("write {scheme} in place of {start}", scheme=scheme, start=start)
        self._service = None if is_webhook(url) else _service(url, guarded=guarded)

    def check(self) -> None:
        """What can be told without sending."""
        if self._service is None:
            from streams.feeds.client import parsed_url

            parts = parsed_url(self._url)
            if not self._allow_private:
                addresses_of(str(parts.host), parts.port or 0, allow_private=False)
        elif not self._allow_private and (mail := _as_mail(self._service)):
            address = addresses_of(mail.smtp_host, mail.port, allow_private=False)[0]
            if mail.secure_mode == "insecure":  # with TLS, the certificate binds the name
                mail.smtp_host = address

    def send(self, message: Message, secret: str, accepted: set[str]) -> str | None:
        """Leaves out the recipients and parts in `accepted`, and adds those that take it now, even if it then fails.

        Returns who refused it for good, if all other recipients have it.
        """
        if self._service is None:
            self._post(message, secret)
            return None
        from streams.alerts import chats, mail

        self.check()
        if _as_mail(self._service):
            return mail.send(self._service, message, accepted, self._seconds)
        chats.send(self._service, message, accepted, self._seconds)
        return None

    def _post(self, message: Message, secret: str) -> None:
        """Signed as Standard Webhooks says."""
        from streams.feeds.client import post

        body, now = to_json(message.payload).encode(), int(time())
        signature = hmac.digest(signing_key(secret), f"{message.id}.{now}.".encode() + body, "sha256")
        headers = {
            "Content-Type": "application/json",
            "webhook-id": message.id,
            "webhook-timestamp": str(now),
            "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
        }
        post(self._url, body, headers, allow_private=self._allow_private, seconds=self._seconds)


def _as_mail(service: "NotifyBase") -> Any:
    from apprise.plugins.email import NotifyEmail

    return service if type(service) is NotifyEmail else None


def _service(url: str, *, guarded: bool) -> "NotifyBase":
    from apprise import Apprise
    from apprise.utils.parse import parse_url

    from streams.alerts import chats

    options = (parse_url(url, verify_host=False) or {}).get("qsd", {})
    if guarded and _scheme(url) not in _GUARDED_SERVICES:
        raise FetchError(
            "over HTTP, an address must be one of http, https, {services}", services=", ".join(_GUARDED_SERVICES)
        )
    if guarded and set(options) - set(_GUARDED_OPTIONS):
        raise FetchError(
            "over HTTP, an address may have only the options {options}", options=", ".join(_GUARDED_OPTIONS)
        )
    try:
        service = Apprise.instantiate(url)
    except ValueError:
        service = None
    if service is None:
        raise FetchError("Apprise does not know this service, or a part of its address is missing")
    chats.check(service, options)
    return service
