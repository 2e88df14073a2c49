"""Takes off what Kafka Connect and a Schema Registry put around an article."""

import json
from contextlib import suppress
from datetime import date, timedelta
from typing import Any

from streams.sources.records import parse_json
from streams.sources.refusals import UnreadableError

_REGISTRY_HEADER = 5  # a zero, and the schema's id in four bytes
_AVRO = (b"Obj\x01", b"\xc3\x01")  # a container, and a single object
_CONNECT_DATE = "org.apache.kafka.connect.data.Date"
_ADVICE = "which newsloom does not read; have the producer send JSON"


def unwrapped(value: bytes) -> bytes:
    if value.startswith(_AVRO):
        raise UnreadableError(f"it is Avro, {_ADVICE}")
    if value.startswith(b"\0\0") and len(value) > _REGISTRY_HEADER:
        schema, value = int.from_bytes(value[1:_REGISTRY_HEADER]), value[_REGISTRY_HEADER:]
        if not value.lstrip().startswith(b"{"):
            raise UnreadableError(f"it is Avro or Protobuf, with schema {schema} of a Schema Registry, {_ADVICE}")
    if b'"payload"' in value:
        found = parse_json(value)
        if isinstance(found, dict) and found.keys() == {"schema", "payload"}:
            return _payload(found["schema"], found["payload"])
    return value


def _payload(schema: Any, payload: Any) -> bytes:
    """A connector that reads lines gives each as one string."""
    with suppress(LookupError, TypeError, AttributeError, OverflowError):
        for field in schema["fields"]:
            if field.get("name") == _CONNECT_DATE and payload.get(name := field["field"]) is not None:
                payload[name] = (date(1970, 1, 1) + timedelta(days=payload[name])).isoformat()
    return (payload if isinstance(payload, str) else json.dumps(payload, ensure_ascii=False)).encode(
        errors="backslashreplace"
    )
