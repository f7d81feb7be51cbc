"""Runs the runtime and a game's module on the browser's own WebAssembly, from Pyodide.

Python cannot reach into another module's memory there. So it works on a copy of the part that is in
use, which is written across before each call and read back after it.
"""

from __future__ import annotations

from functools import cache
from importlib import import_module
from importlib.resources import files
from typing import Any

from cardrules.native.assembler import assemble

_js, _ffi = import_module("js"), import_module("pyodide.ffi")
ERRORS: tuple[type[Exception], ...] = (_ffi.JsException, MemoryError, RecursionError)


def _module(binary: bytes) -> Any:
    return _js.WebAssembly.Module.new(_ffi.to_js(binary))


@cache
def _runtime() -> Any:
    return _module((files(__package__) / "runtime.wasm").read_bytes())


class Host:
    """As `wasmtime_host.Host`."""

    def __init__(self) -> None:
        self._exports = _js.WebAssembly.Instance.new(_runtime()).exports
        self._functions = getattr(self._exports, "__indirect_function_table")
        self._stack_top = self.address("__stack_pointer")
        self.names, self.first_place = set(_js.Object.keys(self._exports)), self._functions.length
        self._theirs = _js.Uint8Array.new(self._exports.memory.buffer)
        self.buffer = memoryview(bytearray(self._theirs.length))
        self._read(self.address("__heap_base"))

    def address(self, name: str) -> int:
        return int(getattr(self._exports, name).value)

    def link(self, text: str, entries: int) -> None:
        self._functions.grow(entries)
        imports = _js.Object.new()
        imports.runtime = self._exports
        _js.WebAssembly.Instance.new(_module(assemble(text)), imports)

    def call(self, function: str, used: int) -> bool:
        # Below this is the stack, which Python has no use for.
        self._theirs.subarray(self._stack_top, used).assign(self.buffer[self._stack_top : used])
        try:
            getattr(self._exports, function)()
        except _ffi.JsException:
            getattr(self._exports, "__stack_pointer").value = self._stack_top
            return False
        finally:
            self._read(used)
        return True

    def _read(self, used: int) -> None:
        self._theirs.subarray(self._stack_top, used).assign_to(self.buffer[self._stack_top : used])
