"""The Faust app. Each stage is an agent that reads its topic in batches, and acknowledges each once it is handled."""

import asyncio
import tempfile
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import faust
from faust.tables import TableManager

from streams.kafka.messages import Received
from streams.kafka.transport import Batch, Transport
from streams.settings import Settings

_POLL_SECONDS = 0.05
_LEAVING_SECONDS = 10


@dataclass(frozen=True, slots=True)
class Stage:
    topic: str
    # Takes a batch, and a test of whether it still belongs to this worker. False means that it gave the batch up.
    handle: Callable[[Sequence[Received], Callable[[], bool]], bool]


class _NoTables(TableManager):
    async def on_start(self) -> None:
        """Faust's own waits a second for tables to be declared."""
        await self._update_channels()
        await self.recovery.start()


class _App(faust.App):
    class BootStrategy(faust.App.BootStrategy):
        enable_kafka_producer = False  # the stages send with kafka-python

    def __init__(self, name: str, settings: Settings, folder: str) -> None:
        self.settings = settings
        super().__init__(
            settings.group or settings.topic_prefix,
            env={},  # or Faust would read variables such as BROKER_URL, which are other programs'
            broker_client_id=name,
            broker_commit_interval=0.25,
            stream_wait_empty=False,
            stream_recovery_delay=0,
            topic_allow_declare=False,
            topic_disable_leader=True,
            web_enabled=False,
            datadir=folder,
            TableManager=_NoTables,
            loop=asyncio.get_running_loop(),
        )

    def _new_transport(self) -> Transport:
        return Transport(self.conf.broker_consumer, self)


class Agents:
    """One membership of the consumer group. After a failure, make a new one."""

    def __init__(self, name: str, settings: Settings, stages: Sequence[Stage], stopping: threading.Event) -> None:
        self._name, self._settings, self._stages, self._stopping = name, settings, stages, stopping
        self._leaving = False
        self._batches: set[asyncio.Future[bool]] = set()
        self._fatal: Exception | None = None

    async def run(self) -> BaseException | None:
        """Runs until the worker stops or Faust gives up, and returns Faust's reason. Raises what a stage raised."""
        with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(len(self._stages)) as threads:
            app = _App(self._name, self._settings, folder)
            for stage in self._stages:
                topic = app.topic(stage.topic, key_serializer="raw", value_serializer="raw")
                app.agent(topic, name=stage.topic)(self._agent(app, stage, threads))
            starting = asyncio.ensure_future(app.start())
            while not (self._stopping.is_set() or self._fatal or app.should_stop or _failure(starting)):
                await asyncio.sleep(_POLL_SECONDS)
            self._leaving = True
            while self._batches:
                await asyncio.sleep(_POLL_SECONDS)
            await asyncio.sleep(_POLL_SECONDS)  # for the transport to note the last batches as handled
            reason = _failure(starting) or app.crash_reason
            starting.cancel()
            # Whatever fails from here on costs only a repeat of messages that were handled.
            for step in (app.stop,) if reason else (app.consumer.commit, app.stop):
                await asyncio.wait([task := asyncio.ensure_future(step())], timeout=_LEAVING_SECONDS)
                _failure(task)
        if self._fatal:
            raise self._fatal
        return reason

    def _agent(self, app: _App, stage: Stage, threads: ThreadPoolExecutor) -> Callable[[Any], Any]:
        async def agent(batches: Any) -> None:
            async for batch in batches:
                if not (self._leaving or self._fatal or self._stopping.is_set()):
                    await self._handle(app.consumer, stage, threads, batch)

        return agent

    async def _handle(self, consumer: Any, stage: Stage, threads: ThreadPoolExecutor, batch: Batch) -> None:
        def still_ours() -> bool:
            return consumer.rebalances == batch.rebalances and not self._leaving

        # In a thread, so that fetching, committing and rebalancing go on however long it takes.
        work = asyncio.get_running_loop().run_in_executor(threads, stage.handle, batch.records(), still_ours)
        self._batches.add(work)
        try:
            if await work:
                batch.handled.set()
        except Exception as error:
            self._fatal = error
        finally:
            self._batches.discard(work)


def _failure(task: "asyncio.Future[Any]") -> BaseException | None:
    return task.exception() if task.done() and not task.cancelled() else None
