"""One game, compiled and running under wasmtime, with a runtime and a memory of its own."""

from __future__ import annotations

import platform
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import sha256
from importlib.resources import files
from threading import Lock
from typing import Any

import wasmtime

from cardrules.base import cache as disk
from cardrules.compiler.compiled import Compiled
from cardrules.native import Unsupported
from cardrules.native.memory import Memory
from cardrules.native.packing import Tables
from cardrules.native.wasm import Emitter

# What is kept between batches is all dropped once it fills this many cells.
MOST_KEPT = 2**20
# Compiling cannot be interrupted, so a module's text is limited. Ours are under an eighth of this.
MOST_TEXT = 3_000_000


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


class Machine:
    def __init__(self, code: Compiled) -> None:
        self._lock = Lock()
        try:
            self._load(code)
        except (wasmtime.WasmtimeError, OSError, RecursionError) as error:
            # Such as where the address space is limited, or no code may be made.
            raise Unsupported(f"wasmtime cannot run it here: {error}") from error
        self._kept: dict[int, tuple[object, int]] = {}
        self._passing: dict[int, tuple[object, int]] = {}
        self._kept_from = self._kept_to = self.memory.top
        self.traps = 0

    def _load(self, code: Compiled) -> None:
        engine, runtime = _runtime()
        store = self._store = wasmtime.Store(engine)
        exports: Any = wasmtime.Instance(store, runtime, []).exports(store)
        buffer = memoryview(exports["memory"].get_buffer_ptr(store)).cast("B")
        memory = self.memory = Memory(buffer, exports["__heap_base"].value(store))
        functions = exports["__indirect_function_table"]
        first_place = functions.size(store)
        tables = self.tables = Tables(code, memory, exports["NOW"].value(store), first_place)
        had_decimals = memory.has_decimals
        text = Emitter(tables, set(exports)).module(first_place)
        if memory.has_decimals != had_decimals:
            # They turned up among the constants, after some arithmetic had been emitted.
            text = Emitter(tables, set(exports)).module(first_place)
        memory.is_settled = True
        if len(text) > MOST_TEXT:
            raise Unsupported("it would take too long to compile")
        for cell, field in enumerate(tables.game(), exports["GAME"].value(store) // 8):
            memory.cells[cell] = field
        memory.cells[tables.register("memory_end") // 8] = len(buffer)
        functions.grow(store, len(tables.entries), None)
        module = wasmtime.Module(engine, text)
        wasmtime.Instance(store, module, [exports[each.name] for each in module.imports])
        self._exports, self._stack = exports, exports["__stack_pointer"]
        self._stack_top = self._stack.value(store)

    @contextmanager
    def batch(self, belief: object) -> Iterator[None]:
        """Has the machine to itself. Pack what is to be kept first, and then the rest."""
        with self._lock:
            if self._kept_to > self._kept_from + MOST_KEPT:
                self._kept, self._passing, self._kept_to = {}, {}, self._kept_from
            if id(belief) not in self._passing:
                self._passing = {}
            self.memory.top = self._kept_to
            yield

    def kept(self, thing: Any, pack: Callable[[Any], int], lasts: bool = True) -> int:
        """Packs something that never changes, unless that very object is packed already.

        If it does not last, it is let go when a batch comes with another belief.
        """
        known = self._kept if lasts else self._passing
        if id(thing) not in known:
            known[id(thing)] = thing, pack(thing)
            self._kept_to = self.memory.top
        return known[id(thing)][1]

    def call(self, function: str, record: int) -> bool:
        """Whether the runtime's function came to its end without a trap."""
        cells = self.memory.cells
        cells[self.tables.register("free") // 8] = 8 * self.memory.top
        cells[self.tables.register("given") // 8] = record
        try:
            self._exports[function](self._store)
        except wasmtime.Trap:
            self._stack.set_value(self._store, self._stack_top)
            self.traps += 1
            return False
        return True
