"""Results as JSON: one form for the command line, HTTP and Kafka."""

import json
import re
from datetime import datetime
from typing import Any

# JSON escapes the first 32 control characters itself. These others upset terminals, encoders or line readers.
_ESCAPED_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def plain(value: Any) -> Any:
    """For `json.dumps(default=...)`."""
    if isinstance(value, datetime):
        return value.isoformat().replace("+00:00", "Z")
    return {name: getattr(value, name) for name in value.__dataclass_fields__}


def to_json(value: Any, indent: int | None = None) -> str:
    text = json.dumps(value, default=plain, ensure_ascii=False, indent=indent)
    return _ESCAPED_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
