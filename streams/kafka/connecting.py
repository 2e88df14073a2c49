"""TLS and SASL, for both clients."""

import asyncio
import ssl
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from streams.kafka.errors import BrokersRefuseError, classified
from streams.settings import SettingError, Settings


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
