"""Settings: given ones, then NEWSLOOM_* variables, then newsloom.toml, then the defaults here."""

import math
import os
import re
import tomllib
from dataclasses import dataclass, field, fields, replace
from datetime import UTC, timedelta, timezone, tzinfo
from pathlib import Path
from typing import Any, Literal, get_args, get_origin, get_type_hints
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from matcher.errors import NewsloomError
from matcher.options import ClusteringOptions

SETTINGS_FILE = Path("newsloom.toml")
RECOMMENDED_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
NO_ENCODER = "none"
_DEFAULT = ClusteringOptions()
_RANGES = {
    "batch_size": (1, 4096),
    "event_window_days": (1, 365),
    "story_window_days": (1, 7300),
    "event_breadth": (-10, 10),
    "story_breadth": (-10, 10),
    "max_moved_share": (0, 1),
    "poll_seconds": (0.1, 86_400),
    "fetch_seconds": (0.1, 600),
    "headline_budget": (0, 100_000),
    "section_confidence": (0, 1),
    "nightly_hour": (0, 23),
    "read_seconds": (0.01, 3600),
    "port": (0, 65_535),
    "partitions": (1, 1000),
    "batch_seconds": (0.01, 60),
    "session_seconds": (3, 300),
    "stuck_seconds": (1, 86_400),
}
_BASE_URL = re.compile(r"https?://(?:[\w.-]+|\[[0-9a-f:]+\])(?::\d{1,5})?(?:/[\w.~-]+)*/?", re.A | re.I)
_BOOLEANS = {"true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


class SettingError(NewsloomError):
    """A setting is unknown, or has a value that it cannot take."""


@dataclass(frozen=True, slots=True)
class Settings:
    db: str = field(default="newsloom.db", repr=False)  # it may hold a password
    namespace: str = ""
    model: Path | None = None
    dictionary: Path | None = None
    device: Literal["auto", "cpu", "cuda"] = "auto"
    batch_size: int = 256
    event_window_days: int = _DEFAULT.event_window_days
    story_window_days: int = _DEFAULT.story_window_days
    event_breadth: float = _DEFAULT.event_breadth
    story_breadth: float = _DEFAULT.story_breadth
    max_moved_share: float = 0.5
    headline_model: Path | None = None
    headline_budget: int = 256
    section_confidence: float = 0.65
    encoder: str = ""  # the one that the database remembers, if empty

    timezone: str = "UTC"
    date_order: Literal["auto", "dmy", "mdy", "ymd"] = "auto"
    poll_seconds: float = 300
    fetch_seconds: float = 20
    allow_private: bool = False
    nightly_hour: int = 3  # in `timezone`

    host: str = "127.0.0.1"
    port: int = 8000
    token: str = field(default="", repr=False)
    token_file: Path | None = None
    public: bool = False
    read_seconds: float = 20
    show_images: bool = False  # readers' browsers would fetch them, which tells other hosts who is reading
    base_url: str = ""  # where readers reach the pages, if that is not where the server listens

    brokers: str = ""
    topic_prefix: str = "newsloom"
    group: str = ""  # the topic prefix, if empty
    partitions: int = 12
    batch_seconds: float = 0.1
    session_seconds: int = 30
    stuck_seconds: int = 300
    metrics_address: str = "127.0.0.1:9464"
    kafka_tls: bool = False
    kafka_ca_file: Path | None = None
    kafka_cert_file: Path | None = None
    kafka_key_file: Path | None = None
    kafka_sasl: Literal["none", "PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = "none"
    kafka_username: str = ""
    kafka_password: str = field(default="", repr=False)

    @classmethod
    def load(cls, **given: Any) -> "Settings":
        """A given None counts as not given."""
        names = [each.name for each in fields(cls)]
        found = {name: (value, f"{name} in {SETTINGS_FILE}") for name, value in _from_file().items()}
        for name in names:
            value = os.environ.get(variable := f"NEWSLOOM_{name.upper()}")
            # Kubernetes sets NEWSLOOM_PORT=tcp://... where there is a Service named newsloom.
            if value and not (name == "port" and value.startswith("tcp://")):
                found[name] = value, variable
        found |= {name: (value, name) for name, value in given.items() if value is not None}
        for name, (_, origin) in found.items():
            if name not in names:
                raise SettingError(f"{origin}: no such setting; there are {', '.join(names)}")
        settings = cls(**{name: _convert(name, *setting) for name, setting in found.items()})
        zone_named(settings.timezone)
        if settings.base_url and not _BASE_URL.fullmatch(settings.base_url):
            raise SettingError(f"{found['base_url'][1]} must be an address such as https://example.org/news, in ASCII")
        return replace(settings, token=_token_in(settings.token_file)) if settings.token_file else settings

    @property
    def site(self) -> str:
        """The start of every URL that points to the pages."""
        return self.base_url.rstrip("/") + "/" if self.base_url else self.listening

    @property
    def path_prefix(self) -> str:
        return urlsplit(self.base_url).path.rstrip("/")

    @property
    def listening(self) -> str:
        """Where `serve` answers."""
        return f"http://{f'[{self.host}]' if ':' in self.host else self.host}:{self.port}/"

    @property
    def zone(self) -> tzinfo:
        return zone_named(self.timezone)

    @property
    def clustering(self) -> ClusteringOptions:
        return ClusteringOptions(**{each.name: getattr(self, each.name) for each in fields(ClusteringOptions)})


def zone_named(name: str) -> tzinfo:
    if name.upper() in ("UTC", "Z"):
        return UTC
    try:
        if offset := re.fullmatch(r"(?:UTC|GMT)?([+-])(\d\d?)(?::?([0-5]\d))?", name, re.I):
            return timezone(int(f"{offset[1]}1") * timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0)))
        if name != "localtime":  # which some systems list as a zone
            return ZoneInfo(name)
    except (LookupError, ValueError, OSError):
        pass
    raise SettingError(
        "timezone must be a name such as Asia/Shanghai or an offset such as +08:00, not {name!r}", name=name[:40]
    )


def _token_in(path: Path) -> str:
    try:
        token = path.read_text("utf-8-sig").strip()
    except (OSError, ValueError) as error:
        raise SettingError(
            f"cannot read the token in {path}: {getattr(error, 'strerror', 'it is not UTF-8')}"
        ) from None
    if not token or not token.isprintable():
        raise SettingError(f"{path} must hold the token, alone on one line")
    return token


def _from_file() -> dict[str, Any]:
    try:
        return tomllib.loads(SETTINGS_FILE.read_text("utf-8-sig"))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise SettingError(f"{SETTINGS_FILE}: {error}") from None


def _convert(name: str, value: Any, origin: str) -> Any:
    kind = get_type_hints(Settings)[name]
    if get_origin(kind) is Literal:
        if value not in get_args(kind):
            raise SettingError(f"{origin} must be one of {', '.join(get_args(kind))}, not {value!r}")
        return value
    if kind is bool:
        if str(value).lower() not in _BOOLEANS:
            raise SettingError(f"{origin} must be true or false, not {value!r}")
        return _BOOLEANS[str(value).lower()]
    if kind in (int, float):
        least, most = _RANGES[name]
        try:
            number = kind(str(value))
        except ValueError:
            number = math.nan
        if not least <= number <= most:
            noun = "a whole number" if kind is int else "a number"
            raise SettingError(f"{origin} must be {noun} from {least} to {most}, not {value!r}")
        return number
    if name in ("token", "kafka_password") and isinstance(value, str):
        value = value.strip("\r\n")  # as a secret made with `echo` has
    if not isinstance(value, str | Path) or not str(value).isprintable():
        raise SettingError(f"{origin} must be printable text")
    return Path(value) if Path in get_args(kind) else str(value)
