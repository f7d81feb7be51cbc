"""Runs functions in other processes.

Each worker has a pipe of its own. The standard pools share one, and can wait for ever on half a
message when a worker is killed, as it is here whenever work ends early.
"""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

T = TypeVar("T")


class WorkerDied(Exception):
    """The process was killed or crashed before it answered. Later work gets a new one."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class ProcessPool:
    """Workers start as they are needed. They ignore Ctrl-C, and end when this process does."""

    def __init__(self, size: int, niceness: int = 0) -> None:
        self.size, self._niceness = size, niceness
        self._callers = ThreadPoolExecutor(size)
        self._lock = threading.Lock()
        self._workers: dict[Connection, BaseProcess] = {}
        self._idle: list[Connection] = []
        self.is_closed = False

    def submit(self, work: Callable[..., T], *arguments: Any) -> Future[T]:
        return self._callers.submit(self._call, work, arguments)

    def _call(self, work: Callable[..., T], arguments: tuple[Any, ...]) -> T:
        with self._lock:
            if self.is_closed:
                raise WorkerDied
            pipe = self._idle.pop() if self._idle else self._start_worker()
        try:
            pipe.send((work, arguments))
            answer: T | Exception = pipe.recv()
        except (EOFError, OSError):
            pipe.close()
            raise WorkerDied from None
        self._idle.append(pipe)
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _start_worker(self) -> Connection:
        # Not forked, so that a run behaves alike on every system.
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        worker = context.Process(target=_serve, args=(theirs, self._niceness))
        with _ctrl_c_blocked(), theirs:
            worker.start()
        self._workers[ours] = worker
        return ours

    def close(self) -> None:
        """Does not wait for work that nobody wants any more."""
        with self._lock:
            self.is_closed = True
        for worker in self._workers.values():
            worker.kill()
        self._callers.shutdown(cancel_futures=True)
        for pipe, worker in self._workers.items():
            worker.join()
            pipe.close()


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """Blocks SIGINT. A worker inherits the block, so Ctrl-C cannot kill it while it starts."""
    if sys.platform == "win32":
        yield
        return
    # Starting this would undo the mask, so it is started first.
    resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Connection, niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(niceness)
    # What somebody's bot prints must not land in a report.
    sys.stdout = sys.stderr
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            work, arguments = pipe.recv()
            try:
                answer = work(*arguments)
            except Exception as error:
                answer = error
            pipe.send(answer)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
