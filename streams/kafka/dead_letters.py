"""Sends refusals to the dead-letter topic."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace

from storage.status import EXPIRED
from streams.kafka.brokers import Brokers, Outgoing
from streams.kafka.messages import dead_letter, refusal_note
from streams.kafka.monitoring import Metrics
from streams.kafka.topics import Topics
from streams.sources.refusals import Refusal

log = logging.getLogger(__name__)

_EXCERPT_BYTES = 300
Form = Callable[[Topics, Refusal], Outgoing]


def send_refusals(brokers: Brokers, refusals: Sequence[Refusal], *forms: Form) -> None:
    """Sends each refusal in each form. Where a topic's limit is too low for its content, only the start is sent."""
    wanted = [(form, refusal) for refusal in refusals for form in forms]
    too_large = [wanted[at] for at in brokers.send_what_fits([form(brokers.topics, each) for form, each in wanted])]
    brokers.send(form(brokers.topics, replace(each, content=each.content[:_EXCERPT_BYTES])) for form, each in too_large)


def refuse(brokers: Brokers, metrics: Metrics, refusals: Sequence[Refusal], *, stored: bool = False) -> None:
    """Unless the refusals are `stored` in the database already, a placing worker is asked to store them."""
    send_refusals(brokers, refusals, dead_letter, *([] if stored else [refusal_note]))
    for refusal in refusals:
        if refusal.reason == EXPIRED:
            metrics.expired.inc(int(refusal.content))
            log.error("records expired unread", extra={"origin": refusal.origin, "records": int(refusal.content)})
        else:
            metrics.refusals.inc()
            log.warning("refused", extra={"origin": refusal.origin, "reason": refusal.reason})
