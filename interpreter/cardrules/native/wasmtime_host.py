"""Runs the runtime and a game's module under wasmtime."""

from __future__ import annotations

import platform
import sys
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Any

import wasmtime

from cardrules.base import cache as disk

ERRORS: tuple[type[Exception], ...] = (wasmtime.WasmtimeError, OSError, RecursionError)


@cache
def _runtime() -> tuple[wasmtime.Engine, wasmtime.Module]:
    """The runtime takes longer to compile than a game does, so its machine code is cached."""
    config = wasmtime.Config()
    # Neither a pool of threads nor a Mach port outlives a fork.
    config.parallel_compilation = False
    if platform.system() == "Darwin":
        config.macos_use_mach_ports = False
    if _addresses_are_limited():
        # Otherwise each game reserves 4 GiB of addresses, which saves checking each access.
        config.memory_reservation, config.memory_guard_size = 64 << 20, 64 << 10
        config.memory_reservation_for_growth = 0
    engine, source = wasmtime.Engine(config), (files(__package__) / "runtime.wasm").read_bytes()
    name, digest = f"runtime-{platform.machine()}", sha256(source).digest()
    if (cached := disk.read(name)) and cached.startswith(digest):
        # wasmtime refuses what another version of it made, or what this processor cannot run.
        with suppress(wasmtime.WasmtimeError):
            return engine, wasmtime.Module.deserialize(engine, cached[len(digest) :])
    module = wasmtime.Module(engine, source)
    disk.write(name, digest + module.serialize())
    return engine, module


def _addresses_are_limited() -> bool:
    """As by `ulimit -v`, which a batch queue may set."""
    if sys.platform == "win32":
        return False
    import resource

    return resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY


class Host:
    def __init__(self) -> None:
        self._engine, runtime = _runtime()
        store = self._store = wasmtime.Store(self._engine)
        exports: Any = wasmtime.Instance(store, runtime, []).exports(store)
        self._exports = exports
        self._functions = self._exports["__indirect_function_table"]
        self._stack_top = self.address("__stack_pointer")
        self.names, self.first_place = set(self._exports), self._functions.size(store)
        self.buffer = memoryview(self._exports["memory"].get_buffer_ptr(store)).cast("B")

    def address(self, name: str) -> int:
        return int(self._exports[name].value(self._store))

    def link(self, text: str, entries: int) -> None:
        """Compiles a game's module, which adds so many entries to the table of functions."""
        self._functions.grow(self._store, entries, None)
        module = wasmtime.Module(self._engine, text)
        wasmtime.Instance(self._store, module, [self._exports[x.name] for x in module.imports])

    def call(self, function: str, used: int) -> bool:
        """Whether it came to its end without a trap. Python has filled the first `used` bytes."""
        try:
            self._exports[function](self._store)
        except wasmtime.Trap:
            self._exports["__stack_pointer"].set_value(self._store, self._stack_top)
            return False
        return True
