"""Chooses the engine for a game's playouts. It imports nothing slow until that is worth while."""

from __future__ import annotations

import atexit
import os
import sys
from functools import lru_cache
from threading import Lock
from typing import TYPE_CHECKING

from cardrules.compiler.compiled import Compiled
from cardrules.native import Unsupported

if TYPE_CHECKING:
    from cardrules.native.machine import Machine

SETTING = "CARDRULES_ENGINE"
# Compiling a game takes about as long as this much work does in Python. Both engines give the same
# results, so a game starts in Python, and one that is played only briefly is never compiled.
WORTH_COMPILING = 200_000
# A game that was played before the latest of these many is compiled again. A phone has little
# memory, and there each game takes 128 MB of addresses.
GAMES_KEPT = 3 if sys.platform == "emscripten" else 16


class Engines:
    """Which engine plays out one compiled game."""

    def __init__(self, code: Compiled) -> None:
        self._code, self._lock = code, Lock()
        self._machine: Machine | None = None
        # Why there is no machine, once an attempt to make one has failed.
        self.refusal: str | None = None
        # Whether that is the game's doing, and so would be the same on any computer.
        self.is_unsupported = False
        self.work_in_python = 0

    def machine(self, at_once: bool = False) -> Machine | None:
        if os.environ.get(SETTING, "").strip().lower() == "python":
            return None
        if self._machine is None and (at_once or self.work_in_python >= WORTH_COMPILING):
            with self._lock:
                if self._machine is None and self.refusal is None:
                    self._compile()
        return self._machine

    def _compile(self) -> None:
        try:
            from cardrules.native.machine import Machine
        except (ImportError, OSError, RuntimeError) as error:
            # The last two are what wasmtime raises where it has no library for the platform.
            self.refusal = f"wasmtime cannot be loaded: {error}"
            return
        try:
            self._machine = Machine(self._code)
        except Unsupported as error:
            self.refusal, self.is_unsupported = str(error), error.__cause__ is None


@lru_cache(GAMES_KEPT)
def engines_of(code: Compiled) -> Engines:
    return Engines(code)


# A machine must be freed while wasmtime's module is still whole.
atexit.register(engines_of.cache_clear)


def engine_name(code: Compiled) -> str:
    """What the game's playouts run on here, once they are under way: "native" or "python"."""
    return "native" if engines_of(code).machine(at_once=True) else "python"
