"""Workers on this computer's own cores."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager

from cardrules.analysis.simulation.batches import Batch, WorkersFailed, play_batch

# Python can wait for no more processes than this on Windows.
MOST_ON_WINDOWS = 61


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Processes:
    def __init__(self, jobs: int) -> None:
        self._jobs = min(jobs, MOST_ON_WINDOWS) if os.name == "nt" else jobs
        self._others = set(multiprocessing.active_children())
        # Not forked: the progress bar has a thread, and a fork could copy one of its locks held.
        self._pool = ProcessPoolExecutor(self._jobs, multiprocessing.get_context("spawn"), _settle)

    def count(self) -> int:
        return self._jobs

    def start(self, plan: bytes, first: int, stop: int) -> Callable[[], Batch]:
        with _explained(), _deaf_to_ctrl_c():
            future = self._pool.submit(play_batch, plan, first, stop)

        def result() -> Batch:
            with _explained():
                return future.result()

        return result

    def close(self) -> None:
        """Does not wait for games that nobody wants any more."""
        for worker in set(multiprocessing.active_children()) - self._others:
            worker.kill()
        self._pool.shutdown()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except BrokenExecutor:
        raise WorkersFailed(
            "a process that was playing games has died. It may have run out of memory"
            " (try fewer --jobs), or a bot of your own may have crashed it"
        ) from None


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """A process started here inherits this, so Ctrl-C cannot catch it before `_settle`."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _settle() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # What somebody's bot prints must not land in the report.
    sys.stdout = sys.stderr
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
