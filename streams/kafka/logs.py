"""A worker's log: one JSON object a line, on standard error."""

import logging
from datetime import UTC, datetime

from streams.serialising import to_json

_STANDARD = {*vars(logging.makeLogRecord({})), "message", "asctime"}


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
        }
        for name, value in vars(record).items():
            if name not in _STANDARD and isinstance(value, str | int | float):
                entry[name] = value
        if record.exc_info:
            entry["exception"] = self.formatException(record.exc_info)
        return to_json(entry)


def log_as_json() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger("streams").setLevel(logging.INFO)
    # In an outage these repeat every attempt; the worker reports it once per retry.
    for name in ("kafka", "aiokafka", "faust", "mode", "streams.kafka.transport", "streams.kafka.agents"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
