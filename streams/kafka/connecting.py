"""TLS and SASL for both clients, and which of Kafka's failures will pass by themselves."""

import asyncio
import ssl
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from matcher.errors import NewsloomError
from streams.settings import SettingError, Settings

_MOST_QUOTED = 200  # the client quotes whole requests
# These are the protocol's error codes, which both clients keep in `errno`.
TOO_LARGE = (10, 18)
_PERMANENT = {
    **dict.fromkeys(TOO_LARGE, "a record is too large for the topic"),
    17: "the topic's name is not allowed",
    26: "the brokers do not allow this session_seconds",
    29: "this user lacks a right to a topic",
    30: "this user lacks a right to the consumer group",
    31: "this user lacks a right to the cluster",
    **dict.fromkeys((33, 34), "the brokers do not offer this kafka_sasl"),
    **dict.fromkeys((37, 40, 44), "the brokers do not allow such a topic, so create it yourself"),
    58: "kafka_username or kafka_password is wrong",
    87: "the topic does not take this record, as when it is compacted and the record has no key",
}


class BrokersUnavailableError(NewsloomError):
    """Kafka cannot be reached or used now; the same call may work later."""


class BrokersRefuseError(NewsloomError):
    """Trying again would get the same answer."""


def classified(error: BaseException, brokers: str) -> NewsloomError:
    if isinstance(error, ssl.SSLCertVerificationError):
        advice: str | None = "the brokers' certificate is not trusted, so check kafka_ca_file"
    else:
        advice = None if isinstance(error, OSError) else _PERMANENT.get(getattr(error, "errno", 0))
    if advice is None:
        return BrokersUnavailableError(f"cannot use Kafka at {brokers}: {error}")
    return BrokersRefuseError(f"cannot use Kafka at {brokers}: {advice} ({str(error)[:_MOST_QUOTED]})")


def _tls_context(settings: Settings) -> ssl.SSLContext | None:
    if not (settings.kafka_tls or settings.kafka_ca_file or settings.kafka_cert_file):
        return None
    try:
        context = ssl.create_default_context(cafile=settings.kafka_ca_file)
        if settings.kafka_cert_file:
            context.load_cert_chain(settings.kafka_cert_file, settings.kafka_key_file)
    except OSError as error:
        raise SettingError(f"cannot load kafka_ca_file, kafka_cert_file or kafka_key_file: {error}") from None
    return context


def connection_options(settings: Settings) -> dict[str, Any]:
    """Both clients call them alike."""
    context, sasl = _tls_context(settings), settings.kafka_sasl != "none"
    options: dict[str, Any] = {
        "bootstrap_servers": [host.strip() for host in settings.brokers.split(",")],
        "security_protocol": ("SASL_" if sasl else "") + ("SSL" if context else "PLAINTEXT"),
        "ssl_context": context,
    }
    if sasl:
        options |= {
            "sasl_mechanism": settings.kafka_sasl,
            "sasl_plain_username": settings.kafka_username,
            "sasl_plain_password": settings.kafka_password,
        }
    return options


def check_credentials(settings: Settings, seconds: float) -> None:
    """kafka-python retries a wrong password or certificate, and then reports a timeout. aiokafka tells the cause."""
    options = connection_options(settings)
    if options["security_protocol"] == "PLAINTEXT":
        return
    from aiokafka.conn import collect_hosts, create_conn

    host, port, _ = collect_hosts(options.pop("bootstrap_servers"))[0]

    async def connect() -> None:
        (await create_conn(host, port, request_timeout_ms=1000 * seconds, **options)).close()

    with ThreadPoolExecutor(1) as thread:  # the caller may have an event loop of its own
        error = thread.submit(asyncio.run, connect()).exception()
    if error and isinstance(refusal := classified(error, settings.brokers), BrokersRefuseError):
        raise refusal
