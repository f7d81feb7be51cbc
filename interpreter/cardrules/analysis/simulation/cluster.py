"""Workers on a Dask cluster. Dask itself plays a batch again if its worker is lost."""

from __future__ import annotations

import logging
import operator
import pkgutil
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.metadata import version
from typing import Any

from cardrules.analysis.simulation.batches import PlayedDeals, WorkersFailed, play_batch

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
            # Dask only warns of versions that differ. Those that matter are refused below.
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
        try:
            with self._explained():
                versions = self._client.get_versions()
            refuse_other_versions(address, versions, distributed.__version__)
            # The function travels by name and is looked up on a worker. So the scheduler needs no
            # cardrules, and no bytecode can crash a worker that joins later with another Python.
            name = f"{__name__}:{play_on_worker.__name__}"
            with self._explained():
                self._play = self._client.submit(pkgutil.resolve_name, name, pure=False)
        except BaseException:
            self.close()
            raise

    def count(self) -> int:
        with self._explained():
            return max(1, sum(self._client.nthreads().values()))

    def start(self, plan: bytes, first: int, stop: int) -> Callable[[], PlayedDeals]:
        with self._explained():
            order = self._play, self._version, plan, first, stop
            future = self._client.submit(operator.call, *order, pure=False)

        def result() -> PlayedDeals:
            with self._explained():
                while True:
                    try:
                        batch: PlayedDeals = future.result(timeout=WORKERLESS_SECONDS)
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
            reason = " ".join(str(error).split())
            raise WorkersFailed(
                f"the cluster at {self._address} could not play the games ({reason}); it needs"
                f" its scheduler running, and workers with cardrules {self._version} installed"
            ) from None


def refuse_other_versions(address: str, versions: dict[str, Any], dask: str) -> None:
    """`versions` are from `Client.get_versions`. Dask needs one Python and one Dask throughout."""
    ours = {"Python": f"{sys.version_info.major}.{sys.version_info.minor}", "Dask": dask}
    machines = {"its scheduler": versions["scheduler"]}
    machines |= {f"its worker {name}": each for name, each in versions["workers"].items()}
    for machine, found in machines.items():
        python, theirs = (found.get("packages", {}).get(key) for key in ("python", "distributed"))
        python = python and ".".join(python.split(".")[:2])
        for name, other in (("Python", python), ("Dask", theirs)):
            if other and other != ours[name]:
                raise WorkersFailed(
                    f"the cluster at {address} cannot be used: {machine} has {name} {other}, and"
                    f" this command has {name} {ours[name]}; use the same version on both"
                )


def play_on_worker(wanted: str, plan: bytes, first: int, stop: int) -> PlayedDeals:
    if (found := version("cardrules")) != wanted:
        raise RuntimeError(f"a worker has cardrules {found}")
    return play_batch(plan, first, stop)
