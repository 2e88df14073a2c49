"""Chats, and the other services of Apprise.

Apprise splits by characters where the group robots limit bytes, takes DingTalk's and WeCom's refusals for success,
does not sign for Feishu, hides Slack's `Retry-After`, and throttles each object instead of each address.
"""

import base64
import hmac
import json
import threading
from collections.abc import Callable
from functools import partial
from time import monotonic, sleep, time
from typing import Any

import requests
from apprise import NotifyFormat, OverflowMode
from apprise.plugins.base import _delivery_tracker
from apprise.plugins.dingtalk import NotifyDingTalk
from apprise.plugins.feishu import NotifyFeishu
from apprise.plugins.lark import NotifyLark
from apprise.plugins.slack import NotifySlack, SlackMode
from apprise.plugins.wecombot import NotifyWeComBot

from matcher.errors import translatable
from streams.alerts.message import Message, fingerprint, parts, short_subject
from streams.feeds.guard import FetchError, GoneError, retry_after

_PAUSE_SECONDS = 3  # DingTalk and WeCom take 20 messages a minute
_WECOM_BYTES, _ROBOT_BYTES = 2048, 20_000
_LEAST_ROOM = 1000  # Apprise splits further for a service that takes less
_FEISHU = NotifyFeishu, NotifyLark
_ROBOTS = NotifyDingTalk, NotifyWeComBot, *_FEISHU
# Chat services take <...> for a mention or a link.
_NO_TAGS = str.maketrans("<>", "‹›")

_next_turns: dict[str, float] = {}  # by address, for all threads
_turns_lock = threading.Lock()


def check(service: Any, options: dict[str, str]) -> None:
    """Apprise drops the parts of an address that it has no use for."""
    if isinstance(service, _FEISHU) and options.get("secret"):
        service.user = options["secret"]
    if isinstance(service, NotifyWeComBot) and (service.user or service.password or options.get("secret")):
        raise FetchError("WeCom's robots have no secret: write wecombot://KEY")
    if isinstance(service, _ROBOTS) and service.password:
        raise FetchError("{service} takes no password: write SECRET@TOKEN", service=service.service_name)


def send(service: Any, message: Message, accepted: set[str], seconds: float) -> None:
    """Sends the parts that are not in `accepted`, which grows."""
    service.socket_connect_timeout = service.socket_read_timeout = seconds
    paragraphs = {key: text.translate(_NO_TAGS) for key, text in message.paragraphs.items()}
    message = message._replace(subject=message.subject.translate(_NO_TAGS), paragraphs=paragraphs)
    (_send_to_robot if isinstance(service, _ROBOTS) else _send_through_apprise)(service, message, accepted)


def _wait_for_turn(service: Any) -> None:
    # Despite its name, Apprise's rate is the seconds between two requests.
    pause = _PAUSE_SECONDS if isinstance(service, NotifyDingTalk | NotifyWeComBot) else service.request_rate_per_sec
    address = fingerprint(repr(service.url_identifier or service.url()))
    with _turns_lock:
        now = monotonic()
        turn = max(now, _next_turns.get(address, now))
        _next_turns[address] = turn + pause
    sleep(turn - now)


def _encoded(value: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode(errors="replace")


def _post(service: Any, request: Callable[[], tuple[str, Any]], **headers: str) -> requests.Response:
    """`request` gives the URL and the payload. It is called after the wait, since a signature holds the time."""
    _wait_for_turn(service)
    url, payload = request()
    try:
        answer = requests.post(
            url,
            _encoded(payload),
            headers={"Content-Type": "application/json; charset=utf-8", **headers},
            timeout=service.request_timeout,
            verify=service.verify_certificate,
            allow_redirects=False,
        )
    except requests.RequestException:
        raise FetchError("{service} could not be reached", service=service.service_name) from None
    if answer.status_code in (410, 429) or answer.status_code >= 500:
        kind = GoneError if answer.status_code == 410 else FetchError
        raise kind(
            translatable("{service} answered {status}"),
            retry_after(answer.headers),
            service=service.service_name,
            status=answer.status_code,
        )
    return answer


def _robot_request(robot: Any, text: str) -> tuple[str, Any]:
    if isinstance(robot, NotifyWeComBot):
        return robot.api_url, {"msgtype": "text", "text": {"content": text}}
    if isinstance(robot, NotifyDingTalk):
        url = robot.notify_url.format(token=robot.token)
        url += "&timestamp={}&sign={}".format(*robot.get_signature()) if robot.secret else ""
        return url, {"msgtype": "text", "text": {"content": text}, "at": {"atMobiles": robot.targets}}
    payload = {"msg_type": "text", "content": {"text": text}}
    if robot.user:
        now = str(int(time()))
        signature = hmac.digest(f"{now}\n{robot.user}".encode(), b"", "sha256")
        payload |= {"timestamp": now, "sign": base64.b64encode(signature).decode()}
    return robot.webhook_url if isinstance(robot, NotifyLark) else robot.notify_url.format(token=robot.token), payload


def _send_to_robot(robot: Any, message: Message, accepted: set[str]) -> None:
    heading = f"{short_subject(message)}\n"
    limit = _WECOM_BYTES if isinstance(robot, NotifyWeComBot) else _ROBOT_BYTES
    room = limit - len(_encoded(_robot_request(robot, heading)[1]))
    for part in parts(message, accepted, room, lambda text: len(_encoded(text)) - len('""')):
        answer = _post(robot, partial(_robot_request, robot, heading + part.text))
        try:
            code = int(answer.json()["code" if isinstance(robot, _FEISHU) else "errcode"])
        except (KeyError, TypeError, ValueError):
            raise FetchError(
                "{service} answered {status}, with no code", service=robot.service_name, status=answer.status_code
            ) from None
        if code:
            raise FetchError("{service} refused the message, with code {code}", service=robot.service_name, code=code)
        accepted.update(part.keys)


def _post_to_slack(slack: Any, url: str, payload: Any) -> Any:
    """In place of Apprise's request. False, for a refusal, lets it go on to the address's other channels."""
    bot = slack.mode is SlackMode.BOT
    answer = _post(slack, lambda: (url, payload), **({"Authorization": f"Bearer {slack.access_token}"} if bot else {}))
    workflow = slack.mode in (SlackMode.WORKFLOW, SlackMode.WORKFLOW_TRIGGER)
    taken = answer.status_code == 200 and (answer.json().get("ok") if bot else workflow or answer.content == b"ok")
    return {"ok": True} if taken else False


class _Reached:
    """Apprise's record of the channels or numbers that have one part, kept among what is accepted."""

    def __init__(self, part: list[str], accepted: set[str]) -> None:
        self._part, self._accepted = part, accepted
        self.anyone = False

    def _key(self, slot: Any) -> str:
        piece, (kind, target) = slot
        # A bare object stands for all targets, and its name differs from one process to the next.
        return fingerprint(repr((self._part, piece, None if kind is object else target)))

    def __contains__(self, slot: Any) -> bool:
        self.anyone |= (found := self._key(slot) in self._accepted)
        return found

    def add(self, slot: Any) -> None:
        self.anyone = True
        self._accepted.add(self._key(slot))


def _send_through_apprise(service: Any, message: Message, accepted: set[str]) -> None:
    if is_slack := isinstance(service, NotifySlack):
        service._send = partial(_post_to_slack, service)  # type: ignore[method-assign]
    subject, whole = short_subject(message), True
    for part in parts(message, accepted, max(service.body_maxlen - 2 * len(subject), _LEAST_ROOM), len):
        if not is_slack:
            _wait_for_turn(service)
        reached: Any = _Reached(part.keys, accepted)
        before = _delivery_tracker.set(reached)
        try:
            taken = service.notify(part.text, subject, overflow=OverflowMode.SPLIT, body_format=NotifyFormat.TEXT)
        except FetchError:
            raise
        except Exception:  # a plugin may raise anything, in words that quote the address
            taken = False
        finally:
            _delivery_tracker.reset(before)
        if taken:
            accepted.update(part.keys)
            continue
        whole = False
        if not reached.anyone:
            break
    if not whole:
        raise FetchError("{service} could not be reached, or refused the message", service=service.service_name)
