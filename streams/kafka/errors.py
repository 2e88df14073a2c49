"""Tells a failure of Kafka that will pass from one that somebody must put right."""

import ssl

from matcher.errors import NewsloomError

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
