"""The profile stage: from the articles topic to the profiles topic. It needs no database."""

import logging
from collections.abc import Sequence

from streams.live.brokers import Brokers
from streams.live.messages import NAMESPACE_HEADER, Received, profiled_message, refusal_messages
from streams.live.metrics import Metrics
from streams.pipeline.engine import Engine
from streams.sources.records import Refusal, read_message

log = logging.getLogger(__name__)


def dead_letter(brokers: Brokers, metrics: Metrics, refusals: Sequence[Refusal]) -> None:
    if refusals:
        brokers.send(message for refusal in refusals for message in refusal_messages(brokers.topics, refusal))
    for refusal in refusals:
        metrics.refusals.inc()
        log.warning("refused", extra={"origin": refusal.origin, "reason": refusal.reason})


class Profiling:
    def __init__(self, engine: Engine, brokers: Brokers, metrics: Metrics) -> None:
        self._engine, self._brokers, self._metrics = engine, brokers, metrics

    def __call__(self, batch: Sequence[Received]) -> None:
        sources, messages, refusals = [], [], []
        with self._metrics.timed("profile"):
            for received in batch:
                article = read_message(received.value, received.origin, self._namespace(received))
                if isinstance(article, Refusal):
                    refusals.append(article)
                else:
                    profile = self._engine.profiler(article)
                    sources.append(received)
                    messages.append(profiled_message(self._brokers.topics, received.value, article, profile))
        reason = f"with its profile, larger than max.message.bytes of {self._brokers.topics.profiles}"
        refusals += [Refusal.of(sources[at].origin, reason, sources[at].value) for at in self._brokers.send(messages)]
        dead_letter(self._brokers, self._metrics, refusals)

    def _namespace(self, received: Received) -> str:
        given = received.headers.get(NAMESPACE_HEADER)
        return given.decode(errors="replace") if given else self._engine.settings.namespace
