"""Workers on a Dask cluster. Dask itself plays a batch again if its worker is lost."""

from __future__ import annotations

import logging
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.metadata import version

from cardrules.analysis.simulation.batches import Batch, WorkersFailed, play_batch

CONNECT_SECONDS = 10
# How long a cluster may have no worker at all, as it does while its only one restarts.
WORKERLESS_SECONDS = 60


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            distributed = import_module("distributed")
        except ImportError:
            advice = 'install it with: pip install "cardrules[cluster]"'
            raise WorkersFailed(f"--scheduler needs Dask; {advice}") from None
        if not address.strip():
            raise WorkersFailed("--scheduler needs an address, such as tcp://127.0.0.1:8786")
        # Dask logs tracebacks for what is told here in a sentence.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL + 1)
        try:
            with warnings.catch_warnings(action="ignore"):
                self._client = distributed.Client(
                    address, timeout=CONNECT_SECONDS, set_as_default=False
                )
        except Exception as error:
            raise WorkersFailed(
                f"no Dask scheduler answers at {address} ({error}); check that it is running"
                " and that the address is the one that it printed"
            ) from None
        self._address, self._version = address, version("cardrules")

    def count(self) -> int:
        with self._explained():
            return max(1, sum(self._client.nthreads().values()))

    def start(self, plan: bytes, first: int, stop: int) -> Callable[[], Batch]:
        with self._explained():
            future = self._client.submit(_sender(), self._version, plan, first, stop, pure=False)

        def result() -> Batch:
            with self._explained():
                while True:
                    try:
                        batch: Batch = future.result(timeout=WORKERLESS_SECONDS)
                        return batch
                    except TimeoutError:
                        if not self._client.nthreads():
                            raise RuntimeError("it has no workers") from None

        return result

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            raise WorkersFailed(
                f"the cluster at {self._address} could not play the games ({error}); it needs"
                f" its scheduler running, and workers with cardrules {self._version} installed"
            ) from None


def _sender() -> Callable[[str, bytes, int, int], Batch]:
    """A nested function travels as code, so the scheduler itself needs no cardrules."""
    module, name = play_batch.__module__, play_batch.__name__

    def games(wanted: str, plan: bytes, first: int, stop: int) -> Batch:
        if (found := version("cardrules")) != wanted:
            raise RuntimeError(f"a worker has cardrules {found}")
        batch: Batch = getattr(import_module(module), name)(plan, first, stop)
        return batch

    return games
