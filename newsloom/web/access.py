"""Who may read and who may write."""

import hashlib
import hmac
import ipaddress
import re
import secrets
import time
from urllib.parse import urlsplit

from fastapi import HTTPException, Request

from streams.settings import SettingError, Settings

COOKIE = "newsloom_session"
EDITOR_COOKIE = "newsloom_editor"
EDITING_IS_OFF = "editing is off: start the server with --token-file FILE, or with NEWSLOOM_TOKEN set"
SESSION_SECONDS = 30 * 86_400
_LEAST_TOKEN_CHARS = 16
_HOST_HEADER = re.compile(r"(?:\[([^\]]+)\]|([^:\[\]]+))(?::\d+)?")


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _same(a: str, b: str) -> bool:
    """Hashed first, so that not even the length shows in the time taken."""
    first, second = (hashlib.sha256(text.encode(errors="replace")).digest() for text in (a, b))
    return hmac.compare_digest(first, second)


class Access:
    def __init__(self, settings: Settings, *, trust_loopback: bool = False) -> None:
        """With `trust_loopback`, a private server on loopback that has no token takes forms with no sign-in."""
        self._token = settings.token
        self._local = is_loopback(settings.host)
        self._proxy = urlsplit(settings.base_url).hostname
        private = self._local and is_loopback(self._proxy or "localhost")
        trusting = trust_loopback and private and not (settings.token or settings.public)
        self._local_key = secrets.token_hex(32) if trusting else None
        self.has_token = bool(settings.token)
        self.editable = bool(settings.token) or trusting
        self.reads_need_token = not (self._local or settings.public)
        if self.reads_need_token and not self._token:
            raise SettingError(f"to listen on {settings.host}, set NEWSLOOM_TOKEN, or pass --public to let anyone read")
        if self._token and not self._local and len(self._token) < _LEAST_TOKEN_CHARS:
            raise SettingError(f"beyond loopback the token must have at least {_LEAST_TOKEN_CHARS} characters")

    def allows_host(self, header: str) -> bool:
        """On loopback, another name means that a foreign page has pointed its own at this machine."""
        parts = _HOST_HEADER.fullmatch(header)
        if parts is None:
            return False
        host = (parts[1] or parts[2]).lower()
        return not self._local or is_loopback(host) or host == self._proxy

    def is_token(self, given: str) -> bool:
        return bool(self._token) and _same(given, self._token)

    def session(self, expires: int) -> str:
        """A cookie for the pages, until then. It does not hold the token, and ends when the token changes."""
        return f"{expires}.{hmac.new(self._token.encode(), f'session {expires}'.encode(), 'sha256').hexdigest()}"

    def may_read(self, request: Request) -> bool:
        return not self.reads_need_token or self._has_token(request) or self.form_key(request) is not None

    def form_key(self, request: Request) -> str | None:
        """For a browser that may edit: what its forms must send back, and a page of another site cannot know."""
        cookie = request.cookies.get(COOKIE, "")
        expires = re.match(r"[0-9]{1,12}", cookie)
        if self._token and expires and int(expires[0]) > time.time() and _same(cookie, self.session(int(expires[0]))):
            return hmac.new(self._token.encode(), f"form {cookie}".encode(), "sha256").hexdigest()
        return self._local_key

    def require_editor(self, request: Request, key: str) -> None:
        wanted = self.form_key(request)
        if wanted is None or not _same(key, wanted):
            if not self.editable:
                raise HTTPException(403, EDITING_IS_OFF)
            first = "reload the page" if self._local_key else "sign in"
            raise HTTPException(403, f"{first}, and send the form again from its own page")

    def require_write(self, request: Request) -> None:
        if not self._token:
            raise HTTPException(403, "writes are off: start the server with NEWSLOOM_TOKEN set")
        if not self._has_token(request):
            raise HTTPException(401, "send the token as `Authorization: Bearer TOKEN`", {"WWW-Authenticate": "Bearer"})

    def _has_token(self, request: Request) -> bool:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        return scheme.lower() == "bearer" and self.is_token(given.strip())
