"""DingTalk's and WeCom's group robots, from Apprise's addresses.

They refuse a message with status 200 and an `errcode`, which Apprise takes for success. WeCom's limit is in bytes,
and Apprise counts characters.
"""

import textwrap
from time import sleep
from typing import Any

import requests
from apprise import NotifyBase
from apprise.plugins.dingtalk import NotifyDingTalk
from apprise.plugins.wecombot import NotifyWeComBot

from streams.sources.fetching.guard import FetchError

_PAUSE_SECONDS = 3  # each takes 20 messages a minute
_WECOM_BYTES, _DINGTALK_BYTES = 2048, 18_000


def is_robot(service: NotifyBase) -> bool:
    return isinstance(service, NotifyDingTalk | NotifyWeComBot)


def send(robot: Any, text: str, seconds: float) -> None:
    wecom = isinstance(robot, NotifyWeComBot)
    for part in _parts(text, _WECOM_BYTES if wecom else _DINGTALK_BYTES):
        payload: dict[str, Any] = {"msgtype": "text", "text": {"content": part}}
        url = robot.api_url if wecom else robot.notify_url.format(token=robot.token)
        if not wecom:
            payload["at"] = {"atMobiles": robot.targets}
            url += "&timestamp={}&sign={}".format(*robot.get_signature()) if robot.secret else ""
        try:
            code = int(requests.post(url, json=payload, timeout=seconds, allow_redirects=False).json()["errcode"])
        except (requests.RequestException, KeyError, TypeError, ValueError):
            raise FetchError(f"{robot.service_name} could not be reached") from None
        if code:
            raise FetchError(f"{robot.service_name} refused the message, with errcode {code}")
        sleep(_PAUSE_SECONDS)


def _parts(text: str, most_bytes: int) -> list[str]:
    parts = [""]
    for line in text.split("\n"):
        for piece in textwrap.wrap(line, most_bytes // 4 - 1, break_on_hyphens=False) or [""]:
            if len(f"{parts[-1]}{piece}\n".encode()) > most_bytes:
                parts.append("")
            parts[-1] += f"{piece}\n"
    return [part.strip() for part in parts]
