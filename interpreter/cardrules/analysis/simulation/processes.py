"""Workers on this computer's own cores."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import wait

from cardrules.analysis.simulation.batches import PlayedDeals, WorkersFailed, play_batch
from cardrules.base.pool import ProcessPool, WorkerDied

WAIT_SECONDS = 0.1


class Processes(ProcessPool):
    def count(self) -> int:
        return self.size

    def start(self, plan: bytes, first: int, stop: int) -> Callable[[], PlayedDeals]:
        future = self.submit(play_batch, plan, first, stop)

        def result() -> PlayedDeals:
            # On Windows before Python 3.14, Ctrl-C is noticed only between waits.
            while not future.done():
                wait([future], timeout=WAIT_SECONDS)
            try:
                return future.result()
            except WorkerDied:
                raise WorkersFailed(
                    "a process that was playing games has died. It may have run out of memory"
                    " (try fewer --jobs), or a bot of your own may have crashed it"
                ) from None

        return result
