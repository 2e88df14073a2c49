"""The Faust app: it reads each stage's topic in batches, and acknowledges a batch only after it was handled."""

import asyncio
import tempfile
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import faust

from streams.kafka.brokers import tls_context
from streams.kafka.messages import Received
from streams.settings import Settings

_POLL_SECONDS = 0.05


@dataclass(frozen=True, slots=True)
class Stage:
    topic: str
    batch_size: int
    # Takes a batch, and a test of whether it still belongs to this worker. False means that it gave the batch up.
    handle: Callable[[Sequence[Received], Callable[[], bool]], bool]


def _credentials(settings: Settings) -> Any:
    context = tls_context(settings)
    if settings.kafka_sasl == "none":
        return context and faust.SSLCredentials(context)
    return faust.SASLCredentials(
        username=settings.kafka_username,
        password=settings.kafka_password,
        mechanism=settings.kafka_sasl,
        ssl_context=context,
    )


def _received(message: Any) -> Received:
    headers = dict(message.headers or ())
    return Received(message.topic, message.partition, message.offset, message.key, message.value or b"", headers)


class Consumer:
    """One membership of the group. After a failure, make a new one."""

    def __init__(self, name: str, settings: Settings, stages: Sequence[Stage], stopping: threading.Event) -> None:
        self._name, self._settings, self._stages, self._stopping = name, settings, stages, stopping
        self._leaving = False
        self._batches: set[asyncio.Future[bool]] = set()
        self._fatal: BaseException | None = None

    async def run(self) -> BaseException | None:
        """Until the worker stops or Faust gives up; returns Faust's reason. Raises what a stage raised."""
        with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(len(self._stages)) as threads:
            app = self._app(folder)
            for stage in self._stages:
                topic = app.topic(stage.topic, key_serializer="raw", value_serializer="raw", allow_empty=True)
                app.agent(topic, name=stage.topic)(self._agent(app, stage, threads))
            starting = asyncio.ensure_future(app.start())
            while not (self._stopping.is_set() or self._fatal or app.should_stop or _failed(starting)):
                await asyncio.sleep(_POLL_SECONDS)
            self._leaving = True
            while self._batches:
                await asyncio.sleep(_POLL_SECONDS)
            reason = _failed(starting) or app.crash_reason
            starting.cancel()
            await self._leave(app, commit=not reason)
        if self._fatal:
            raise self._fatal
        return reason

    async def _leave(self, app: Any, commit: bool) -> None:
        """Whatever fails here costs only a repeat of messages that were handled."""
        for step in (app.consumer.commit, app.stop) if commit else (app.stop,):
            done, _ = await asyncio.wait([asyncio.ensure_future(step())], timeout=10)
            for task in done:
                _failed(task)

    def _app(self, folder: str) -> Any:
        settings = self._settings
        return faust.App(
            settings.group or settings.topic_prefix,
            broker=[f"kafka://{host.strip()}" for host in settings.brokers.split(",")],
            broker_client_id=self._name,
            broker_credentials=_credentials(settings),
            broker_session_timeout=settings.session_seconds,
            broker_heartbeat_interval=min(1, settings.session_seconds / 6),
            broker_request_timeout=settings.session_seconds + 10,
            broker_rebalance_timeout=settings.session_seconds,
            broker_commit_interval=0.5,
            broker_max_poll_records=settings.batch_size,
            consumer_max_fetch_size=2**19,
            stream_buffer_maxsize=8 * settings.batch_size,  # beyond it Faust stops fetching, which bounds memory
            stream_wait_empty=False,
            stream_recovery_delay=0,
            table_standby_replicas=0,  # selects Kafka's round-robin assignor, which allows different roles in a group
            topic_allow_declare=False,
            topic_disable_leader=True,
            web_enabled=False,
            datadir=folder,
            loop=asyncio.get_running_loop(),
        )

    def _agent(self, app: Any, stage: Stage, threads: ThreadPoolExecutor) -> Callable[[Any], Any]:
        async def agent(stream: Any) -> None:
            within = self._settings.batch_seconds
            # Not take(), which acknowledges a batch even when its handler fails.
            async for taken in stream.noack_take(stage.batch_size, within=within):
                # After a rebalance Faust goes back to the committed offsets, so earlier messages will come again.
                generation = app.consumer_generation_id
                events = [event for event in taken if event.message.generation_id == generation]
                if events and not (self._leaving or self._fatal or self._stopping.is_set()):
                    await self._handle(app, stage, threads, events, generation)

        return agent

    async def _handle(
        self, app: Any, stage: Stage, threads: ThreadPoolExecutor, events: list[Any], generation: int
    ) -> None:
        def still_ours() -> bool:
            return app.consumer_generation_id == generation and not self._leaving

        # In a thread, so that heartbeats and fetching go on however long it takes.
        batch = [_received(event.message) for event in events]
        work = asyncio.get_running_loop().run_in_executor(threads, stage.handle, batch, still_ours)
        self._batches.add(work)
        try:
            if await work and app.consumer_generation_id == generation:
                for event in events:
                    event.ack()
        except Exception as error:
            self._fatal = error
        finally:
            self._batches.discard(work)


def _failed(task: "asyncio.Future[Any]") -> BaseException | None:
    return task.exception() if task.done() and not task.cancelled() else None
