"""The server's shell round one table's `Host`: a lock, a thread for each command, and its jobs.

Each command runs on a thread while the room's lock is held, so the event loop stays free and no
table waits for another's disk. Bots think in other processes, with the lock released.
"""

from __future__ import annotations

import asyncio
import json
import time
from collections.abc import Callable
from typing import NamedTuple

from cardrules.gallery.gallery import Gallery
from cardrules.table.hosting.host import Host, Messages
from cardrules.table.hosting.jobs import Job
from cardrules.table.hosting.requests import Json
from cardrules_cli.web import limits
from cardrules_cli.web.access import Site
from cardrules_cli.web.workers import Workers

# Of processor time for one command.
QUICK_SECONDS = 0.02


class Services(NamedTuple):
    """What all the rooms share. `pace` scales the bots' pauses."""

    site: Site
    gallery: Gallery
    workers: Workers
    pace: float = 1.0


def encoded(message: Json) -> str:
    return json.dumps(message, separators=(",", ":"))


class Outbox:
    """What one connection has yet to be sent. The host knows the connection by it."""

    def __init__(self) -> None:
        # None is the last thing in it: it ends the connection.
        self.queue: asyncio.Queue[str | None] = asyncio.Queue()
        self.is_stalled = asyncio.Event()

    def post(self, message: str | None) -> None:
        """Never waits, so a client that has stopped reading holds up nobody."""
        if self.queue.qsize() >= limits.UNSENT_MESSAGES:
            self.is_stalled.set()
        else:
            self.queue.put_nowait(message)


class Room:
    def __init__(self, host: Host, services: Services) -> None:
        self.host, self.table, self._services = host, host.table, services
        # The host puts its jobs here, to be started once its call is over.
        self.jobs: list[Job] = []
        self._is_quick = False
        self._lock = asyncio.Lock()
        self._thinking: set[asyncio.Task[None]] = set()

    async def call(
        self, call: Callable[..., Messages], *arguments: object, is_light: bool = False
    ) -> None:
        """Makes one call to the host, and sends what it gives.

        A light one needs no disk, and is not worth a thread at a table that has been quick.
        """

        def run() -> list[tuple[object, str, bool]]:
            start = time.thread_time()
            sent = [(to, encoded(each), each["is"] == "closed") for to, each in call(*arguments)]
            self._is_quick = time.thread_time() - start < QUICK_SECONDS and (
                self._is_quick or not is_light
            )
            return sent

        async with self._lock:
            sent = run() if is_light and self._is_quick else await asyncio.to_thread(run)
            for outbox, text, is_last in sent:
                assert isinstance(outbox, Outbox)
                outbox.post(text)
                if is_last:
                    outbox.post(None)
            while self.jobs:
                task = asyncio.create_task(self._think(self.jobs.pop()))
                self._thinking.add(task)
                task.add_done_callback(self._thinking.discard)

    async def _think(self, job: Job) -> None:
        workers = self._services.workers
        thought, _ = await asyncio.gather(
            asyncio.sleep(0, job.run()) if job.move else workers.run(job.run, is_slow=job.is_slow),
            asyncio.sleep(job.pause * self._services.pace),
        )
        await self.call(self.host.finish, job, thought)
