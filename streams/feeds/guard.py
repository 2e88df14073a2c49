"""Which IP addresses a stranger's URL may lead to, and the ways in which a request can fail."""

import re
import socket
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from matcher.errors import NewsloomError

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
_PROTOCOL_USE = ip_network("192.0.0.0/24")  # which older versions of Python take for global
_NUMBER_WITH_A_DOT = re.compile(r"(?:(?:\d+|0x[0-9a-f]*)\.+){1,4}", re.I)  # a name to the resolver, a number to others


class FetchError(NewsloomError):
    """The message is the cause."""

    def __init__(self, key: str, retry_after: float | None = None, /, **arguments: object) -> None:
        super().__init__(key, **arguments)
        self.retry_after = retry_after


class GoneError(FetchError):
    """The server says that the URL is gone for good."""


class BusyError(FetchError):
    """The server asks to be tried later."""


class UnknownHostError(FetchError):
    """The name does not resolve."""


class PrivateAddressError(FetchError):
    """The guard refused it."""


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that an answer's `Retry-After` asks for, whether it is a number or a date."""
    value = headers.get("Retry-After", "")
    try:
        return float(value) if value.isdigit() else parsedate_to_datetime(value).timestamp() - time.time()
    except (ValueError, TypeError, OverflowError):
        return None


def is_public(address: str) -> bool:
    ip = ip_address(address.partition("%")[0])
    if isinstance(ip, IPv6Address):
        inner = ip.ipv4_mapped or ip.sixtofour or (IPv4Address(int(ip) & 0xFFFFFFFF) if ip in _NAT64 else None)
        return is_public(str(inner)) if inner else ip in _GLOBAL_UNICAST and ip.is_global
    return ip.is_global and not ip.is_multicast and ip not in _PROTOCOL_USE


def addresses_of(host: str, port: int, *, allow_private: bool) -> list[str]:
    """Connect to these, and not to the name, which could resolve differently a second time."""
    host = host.rstrip(".") if _NUMBER_WITH_A_DOT.fullmatch(host) else host
    try:
        found = list(dict.fromkeys(str(each[4][0]) for each in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)))
    except (OSError, UnicodeError) as error:
        raise UnknownHostError("cannot find the host {host}: {reason}", host=host, reason=str(error)) from None
    if not allow_private and not all(map(is_public, found)):
        raise PrivateAddressError("{host} is not a public address; --allow-private follows such links", host=host)
    return found
