"""Slow work in other processes, so that it holds up no table: bots, hints and checks of files."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from cardrules.base.pool import ProcessPool, WorkerDied, cores

T = TypeVar("T")


class Workers:
    """Two pools, so that quick work never queues behind slow work."""

    def __init__(self) -> None:
        self._quick, self._slow = (
            ProcessPool(min(max(cores(), 2), 4), niceness=5) for _ in range(2)
        )

    async def run(self, work: Callable[..., T], *arguments: Any, is_slow: bool) -> T:
        pool = self._slow if is_slow else self._quick
        # The system may have killed any of the workers.
        for _ in range(pool.size):
            with suppress(WorkerDied):
                return await asyncio.wrap_future(pool.submit(work, *arguments))
            if pool.is_closed:
                raise asyncio.CancelledError
        return await asyncio.wrap_future(pool.submit(work, *arguments))

    def stop(self) -> None:
        self._quick.close()
        self._slow.close()
