"""The score stage, and the placing worker's way of using it."""

import logging
import time
import uuid
from collections.abc import Sequence

import numpy as np

from matcher.arrays import Array
from matcher.errors import NewsloomError
from matcher.scoring.scorer import Pairs
from matcher.tfidf.document import Document
from storage.database import Database
from streams.kafka.brokers import Brokers, Outgoing
from streams.kafka.errors import BrokersUnavailableError
from streams.kafka.messages import PairRequest, Received, scores_from_bytes, scores_to_bytes
from streams.kafka.metrics import Metrics
from streams.models import Models
from streams.vectorisers import Vectorisers

log = logging.getLogger(__name__)

_LEAST_SHARE = 150  # pairs; fewer are scored sooner than they are sent
_PATIENCE_SECONDS = 5
_SHUN_SECONDS = 60
DEADLINE_HEADER = "deadline"


class Scoring:
    """Answers requests. One that it cannot answer exactly is declined, and its sender scores the pairs itself."""

    def __init__(self, models: Models, database: Database, brokers: Brokers, metrics: Metrics) -> None:
        self._models, self._database, self._brokers, self._metrics = models, database, brokers, metrics
        self._vectorisers = Vectorisers(models.trained)

    def __call__(self, batch: Sequence[Received]) -> None:
        for received in batch:
            try:
                if float(received.headers[DEADLINE_HEADER]) < time.time():
                    continue
                with self._metrics.timed("score_for_others"):
                    scores = self._score(PairRequest.from_bytes(received.value))
            except Exception as error:  # a request holds no article that could be lost
                log.warning("declined to score", extra={"origin": received.origin, "reason": str(error)})
                scores = None
            self._brokers.send([Outgoing(self._brokers.topics.scores, scores_to_bytes(scores), received.key)])

    def _score(self, request: PairRequest) -> Array | None:
        if request.model != self._models.graph_model_id:
            raise NewsloomError(f"the request is for model {request.model}, and this is {self._models.graph_model_id}")
        with self._database.reading() as connection:
            version, vectoriser = self._vectorisers(connection, request.language)
        if version != request.snapshot:
            return None  # the sender has not committed it yet
        documents = [vectoriser(*article) for article in request.articles]
        self._metrics.pairs.labels("for_others").inc(len(request.pairs))
        return self._models.scorer([(documents[a], documents[b]) for a, b in request.pairs])


class SharedScorer:
    """Deals a batch's pairs out to the scoring workers. What does not come back in time is scored here."""

    def __init__(self, name: str, models: Models, brokers: Brokers, metrics: Metrics) -> None:
        self._name, self._models, self._brokers, self._metrics = name, models, brokers, metrics
        self._shunned_until: dict[str, float] = {}
        self.scorers: dict[str, int] = {}  # each scoring worker, and a partition of the pairs topic that it owns

    def would_share(self, pairs: int) -> bool:
        return self._workers(pairs) != [self._name]

    def __call__(self, language: str, snapshot: int, pairs: Pairs) -> Array:
        now, workers = time.monotonic(), self._workers(len(pairs))
        bounds = np.linspace(0, len(pairs), len(workers) + 1).astype(int)
        shares = {name: slice(start, end) for name, start, end in zip(workers, bounds, bounds[1:], strict=False)}
        scores = np.empty((len(pairs), 3), np.float32)
        asked = {uuid.uuid4().bytes: name for name in shares if name != self._name}
        try:
            if asked:
                self._brokers.replies(0)  # from here on
                self._brokers.send(
                    self._request(key, name, language, snapshot, pairs[shares[name]]) for key, name in asked.items()
                )
            if self._name in shares:
                own = shares.pop(self._name)
                scores[own] = self.score_here(pairs[own])
            while asked and time.monotonic() < now + _PATIENCE_SECONDS:
                for key, value in self._brokers.replies(0.1):
                    if key in asked and (answer := scores_from_bytes(value)) is not None:
                        scores[shares.pop(asked[key])] = answer
                    asked.pop(key, None)
        except BrokersUnavailableError as error:
            log.warning("scoring here", extra={"reason": str(error)})
        for name in asked.values():
            log.warning("a scoring worker did not answer", extra={"scorer": name})
            self._shunned_until[name] = now + _SHUN_SECONDS
        for share in shares.values():
            scores[share] = self.score_here(pairs[share])
        return scores

    def score_here(self, pairs: Pairs) -> Array:
        self._metrics.pairs.labels("own").inc(len(pairs))
        return self._models.scorer(pairs)

    def _workers(self, pairs: int) -> list[str]:
        now = time.monotonic()
        self._shunned_until = {name: until for name, until in self._shunned_until.items() if until > now}
        workers = sorted(self.scorers.keys() - self._shunned_until.keys(), key=lambda name: name != self._name)
        return workers[: pairs // _LEAST_SHARE] or [self._name]

    def _request(self, key: bytes, worker: str, language: str, snapshot: int, pairs: Pairs) -> Outgoing:
        numbers: dict[Document, int] = {}
        numbered = [[numbers.setdefault(document, len(numbers)) for document in pair] for pair in pairs]
        articles = [(document.profile, document.time) for document in numbers]
        request = PairRequest(self._models.graph_model_id, language, snapshot, articles, numbered)
        deadline = str(time.time() + _SHUN_SECONDS).encode()  # generous, because clocks differ
        return Outgoing(
            self._brokers.topics.pairs, request.to_bytes(), key, [(DEADLINE_HEADER, deadline)], self.scorers[worker]
        )
