"""Who may read and who may write, and signing in and out."""

import hashlib
import hmac
import ipaddress
import re
import secrets
import time
from typing import Annotated, Any
from urllib.parse import parse_qs, quote, urlencode, urlsplit

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse

from matcher.errors import BadQueryError, NewsloomError, translatable
from newsloom.web.common import read_body
from newsloom.web.problems import error_response
from newsloom.web.proxying import is_https
from newsloom.web.rendering import render
from storage import sessions
from storage.database import Database
from streams.corrections.signature import MAX_EDITOR_CHARS
from streams.settings import SettingError, Settings

COOKIE = "newsloom_session"
EDITOR_COOKIE = "newsloom_editor"
_EDITING_IS_OFF = translatable("editing is off: start the server with --token-file FILE, or with NEWSLOOM_TOKEN set")
SESSION_SECONDS = 30 * 86_400
_LEAST_TOKEN_CHARS = 16
_NEEDS_A_TOKEN = BadQueryError(
    "this request came through a proxy: start the server with a NEWSLOOM_TOKEN of at least {least} "
    "characters, or with --public to let anyone read",
    least=_LEAST_TOKEN_CHARS,
)
_SESSION = re.compile(r"[0-9]{1,12}\.[0-9a-f]{32}")
_PROXY_HEADER = re.compile(r"via|(?:x-)?(?:original-)?forwarded(?:-.*)?|.*-(?:real|client|connecting)-ip")
_HOST_HEADER = re.compile(r"(?:\[([^\]]+)\]|([^:\[\]]+))(?::\d+)?")
_FORM_BYTES = 4096
_LOCAL_PATH = re.compile(r"/(?![/\\])[!-~]*")

signing_in = APIRouter(include_in_schema=False)


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _same(a: str, b: str) -> bool:
    """Hashed first, so that not even the length shows in the time taken."""
    first, second = (hashlib.sha256(text.encode(errors="replace")).digest() for text in (a, b))
    return hmac.compare_digest(first, second)


def _is_forwarded(request: Request) -> bool:
    """A bare `proxy_pass` in nginx adds no header, but it speaks HTTP/1.0, which no browser does."""
    return request.scope["http_version"] == "1.0" or any(map(_PROXY_HEADER.fullmatch, request.headers))


class Access:
    """A request is beyond loopback if the server listens there, if `base_url` is there, or if it was forwarded."""

    def __init__(self, settings: Settings, database: Database, *, trust_loopback: bool = False) -> None:
        """With `trust_loopback`, a private server on loopback that has no token takes forms with no sign-in."""
        self._token, self._public, self._database = settings.token, settings.public, database
        self._local = is_loopback(settings.host)
        self._proxy = urlsplit(settings.base_url).hostname
        self._private = self._local and is_loopback(self._proxy or "localhost")
        trusting = trust_loopback and self._private and not (settings.token or settings.public)
        self._local_key = secrets.token_hex(32) if trusting else None
        self._strong = len(self._token) >= _LEAST_TOKEN_CHARS
        self.has_token = bool(settings.token)
        if not (self._private or self._public or self._token):
            wanted = f"serve at {settings.base_url}" if self._local else f"listen on {settings.host}"
            raise SettingError(f"to {wanted}, set NEWSLOOM_TOKEN, or pass --public to let anyone read")
        if self._token and not self._private and not self._strong:
            raise SettingError(f"beyond loopback the token must have at least {_LEAST_TOKEN_CHARS} characters")

    def allows_host(self, header: str) -> bool:
        """On loopback, another name means that a foreign page has pointed its own at this machine."""
        parts = _HOST_HEADER.fullmatch(header)
        if parts is None:
            return False
        host = (parts[1] or parts[2]).lower()
        return not self._local or is_loopback(host) or host == self._proxy

    def is_token(self, request: Request, given: str) -> bool:
        return self._takes_token(request) and _same(given, self._token)

    def session(self, expires: int) -> str:
        """A cookie for the pages, until then. It does not hold the token, and ends when the token changes."""
        return self._signed(f"{expires}.{secrets.token_hex(16)}")

    async def identify(self, request: Request) -> None:
        """Note the request's session, if it has one that is still open. Only a genuine cookie costs a query."""
        cookie = request.cookies.get(COOKIE, "")
        parts = _SESSION.match(cookie)
        genuine = parts and self._takes_token(request) and _same(cookie, self._signed(parts[0]))
        live = genuine and _expiry(cookie) > time.time()
        if live and not await run_in_threadpool(sessions.has_ended, self._database, cookie):
            request.state.session = cookie

    def end_session(self, request: Request) -> None:
        if cookie := _session_of(request):
            sessions.end(self._database, cookie, _expiry(cookie))

    def may_read(self, request: Request) -> bool:
        return self._public or self._is_private(request) or self._has_token(request) or bool(_session_of(request))

    def editable(self, request: Request) -> bool:
        """Whether its sender may edit, at least after signing in."""
        return self._takes_token(request) or self.form_key(request) is not None

    def form_key(self, request: Request) -> str | None:
        """For a browser that may edit: what its forms must send back, and a page of another site cannot know."""
        if cookie := _session_of(request):
            return self._mac(f"form {cookie}")
        return self._local_key if self._is_private(request) else None

    def proxy_refusal(self, request: Request) -> NewsloomError | None:
        """Why no token can help this request, if so. At the start, the server could not know of the proxy."""
        return None if self._is_private(request) or self._strong else _NEEDS_A_TOKEN

    def require_editor(self, request: Request, key: str) -> None:
        wanted = self.form_key(request)
        if wanted is None or not _same(key, wanted):
            self.require_editable(request)
            if self._local_key:
                raise HTTPException(403, "reload the page, and send the form again from its own page")
            raise HTTPException(403, "sign in, and send the form again from its own page")

    def require_editable(self, request: Request) -> None:
        if not self.editable(request):
            raise HTTPException(403, self.proxy_refusal(request) if self._token else _EDITING_IS_OFF)

    def require_write(self, request: Request) -> None:
        if not self._token:
            raise HTTPException(403, "writes are off: start the server with NEWSLOOM_TOKEN set")
        self.require_editable(request)
        if not self._has_token(request):
            raise HTTPException(401, "send the token as `Authorization: Bearer TOKEN`", {"WWW-Authenticate": "Bearer"})

    def _is_private(self, request: Request) -> bool:
        return self._private and not _is_forwarded(request)

    def _takes_token(self, request: Request) -> bool:
        return self._strong or (self.has_token and self._is_private(request))

    def _has_token(self, request: Request) -> bool:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        return scheme.lower() == "bearer" and self.is_token(request, given.strip())

    def _signed(self, session: str) -> str:
        return f"{session}.{self._mac(f'session {session}')}"

    def _mac(self, message: str) -> str:
        return hmac.new(self._token.encode(), message.encode(), "sha256").hexdigest()


def _session_of(request: Request) -> str | None:
    return getattr(request.state, "session", None)


def _expiry(cookie: str) -> int:
    return int(cookie.partition(".")[0])


def require_signed_in(request: Request) -> None:
    """For a page that only editors use."""
    access = request.app.state.access
    access.require_editable(request)
    if access.form_key(request) is None:
        raise HTTPException(303, "sign in first", {"Location": sign_in_url(request)})


def sign_in_url(request: Request) -> str:
    wanted = f"{request.scope['path']}?{request.scope['query_string'].decode('latin-1')}".removesuffix("?")
    return f"/sign-in?{urlencode({'next': wanted})}"


@signing_in.get("/sign-in")
def sign_in_form(request: Request) -> Response:
    return render(request, "sign_in.html", wrong=False)


@signing_in.post("/sign-in")
async def sign_in(request: Request, wanted: Annotated[str, Query(alias="next")] = "/") -> Response:
    form, access = parse_qs((await read_body(request, _FORM_BYTES)).decode("latin-1")), request.app.state.access
    if not access.is_token(request, form.get("token", [""])[0].strip()):
        return render(request, "sign_in.html", 401, wrong=True)
    response = RedirectResponse(wanted if _LOCAL_PATH.fullmatch(wanted) else "/", 303)
    cookies = {
        COOKIE: access.session(int(time.time()) + SESSION_SECONDS),
        EDITOR_COOKIE: quote(form.get("editor", [""])[0][:MAX_EDITOR_CHARS], safe=""),
    }
    for name, value in cookies.items():
        response.set_cookie(name, value, SESSION_SECONDS if value else 0, **cookie_options(request))
    return response


@signing_in.post("/sign-out")
def sign_out(request: Request) -> Response:
    response: Response = RedirectResponse("/", 303)
    try:
        request.app.state.access.end_session(request)
    except NewsloomError as error:  # the browser should still forget its cookie
        response = error_response(request, error)
    for name in (COOKIE, EDITOR_COOKIE):
        response.delete_cookie(name, **cookie_options(request))
    return response


def cookie_options(request: Request) -> dict[str, Any]:
    path = request.app.state.settings.path_prefix or "/"
    return {"path": path, "httponly": True, "samesite": "lax", "secure": is_https(request)}
