"""Keeps reads from using up the server. Only a few run at once, and each ends at its time limit or with its client."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import Depends, HTTPException, Request

from newsloom.web.common import Body
from storage import deadlines

# Twice this is well below the 15 connections and the 40 threads, which leaves the rest to writers and to health.
AT_ONCE = 4
_UNLIMITED = ("/healthz", "/metrics", "/sign-in")
_COSTLY = (
    "/why",
    "/watch",
    "/briefing",
    "/api/v1/briefing",
    "/api/v1/watches/{name:path}",
    "/report",
    "/api/v1/report",
)
_REPEAT_SECONDS = 0.1


class ReadLimits:
    """Searches have a queue of their own, so that the other pages stay quick while it is full."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._searches, self._others = asyncio.Semaphore(AT_ONCE), asyncio.Semaphore(AT_ONCE)

    @asynccontextmanager
    async def admitted(self, request: Request, *, costly: bool) -> AsyncIterator[None]:
        slots = self._searches if costly else self._others
        gone = asyncio.create_task(_disconnected(request))
        try:
            await self._take(slots, gone)
            deadline = deadlines.Deadline(self._seconds)
            enforcing = asyncio.create_task(self._enforce(deadline, gone))
            try:
                with deadlines.applying(deadline):
                    yield
            finally:
                enforcing.cancel()
                slots.release()
        finally:
            gone.cancel()

    async def _take(self, slots: asyncio.Semaphore, gone: asyncio.Task[None]) -> None:
        taking = asyncio.create_task(slots.acquire())
        await asyncio.wait([taking, gone], timeout=self._seconds, return_when=asyncio.FIRST_COMPLETED)
        if taking.cancel():
            raise HTTPException(503, "the server is busy with other reads: try again shortly", {"Retry-After": "5"})

    async def _enforce(self, deadline: deadlines.Deadline, gone: asyncio.Task[None]) -> None:
        await asyncio.wait([gone], timeout=self._seconds)
        while True:  # an interrupt that arrives just before its statement is lost
            await asyncio.to_thread(deadline.expire)
            await asyncio.sleep(_REPEAT_SECONDS)


async def _disconnected(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


async def _limit_get(request: Request) -> AsyncIterator[None]:
    route = request.scope["route"].path
    if request.method != "GET" or route in _UNLIMITED:
        yield
        return
    costly = route in _COSTLY or any(request.query_params.get(name) for name in ("q", "keyword", "at"))
    async with request.app.state.read_limits.admitted(request, costly=costly):
        yield


async def _limit_post(request: Request, _: Body) -> AsyncIterator[None]:
    """The body is read first, so that a slow sender holds no slot."""
    async with request.app.state.read_limits.admitted(request, costly=True):
        yield


# With this scope the slot is free before the answer is sent, so a slow reader holds none either.
LIMITED_GET = Depends(_limit_get, scope="function")
LIMITED_POST = Depends(_limit_post, scope="function")
