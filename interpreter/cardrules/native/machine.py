"""One game, compiled and running as WebAssembly, with a runtime and a memory of its own."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Any

from cardrules.compiler.compiled import Compiled
from cardrules.native import Unsupported
from cardrules.native.memory import Memory
from cardrules.native.packing import Tables
from cardrules.native.wasm import Emitter

if sys.platform == "emscripten":
    from cardrules.native.browser_host import ERRORS, Host
else:
    from cardrules.native.wasmtime_host import ERRORS, Host

# What is kept between batches is all dropped once it fills this many cells.
MOST_KEPT = 2**20
# Compiling cannot be interrupted, so a module's text is limited. Ours are under an eighth of this.
MOST_TEXT = 3_000_000


class Machine:
    def __init__(self, code: Compiled) -> None:
        self._lock = Lock()
        try:
            self._load(code)
        except ERRORS as error:
            # Such as where the address space is limited, or no code may be made.
            raise Unsupported(f"WebAssembly cannot run it here: {error}") from error
        self._kept: dict[int, tuple[object, int]] = {}
        self._passing: dict[int, tuple[object, int]] = {}
        self._kept_from = self._kept_to = self.memory.top
        self.traps = 0

    def _load(self, code: Compiled) -> None:
        host = self._host = Host()
        memory = self.memory = Memory(host.buffer, host.address("__heap_base"))
        tables = self.tables = Tables(code, memory, host.address("NOW"), host.first_place)
        had_decimals = memory.has_decimals
        text = Emitter(tables, host.names).module(host.first_place)
        if memory.has_decimals != had_decimals:
            # They turned up among the constants, after some arithmetic had been emitted.
            text = Emitter(tables, host.names).module(host.first_place)
        memory.is_settled = True
        if len(text) > MOST_TEXT:
            raise Unsupported("it would take too long to compile")
        for cell, field in enumerate(tables.game(), host.address("GAME") // 8):
            memory.cells[cell] = field
        memory.cells[tables.register("memory_end") // 8] = len(host.buffer)
        host.link(text, len(tables.entries))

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
        is_done = self._host.call(function, 8 * self.memory.top)
        self.traps += not is_done
        return is_done
