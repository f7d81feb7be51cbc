"""Emits a game's step form as the text of a WebAssembly module.

A fault is a trap. Nothing that a designer wrote gets into the text but as a number, and the module
can reach nothing but the runtime and its memory.
"""

from __future__ import annotations

from collections.abc import Collection

from cardrules.compiler import stepform as s
from cardrules.native import Unsupported
from cardrules.native.packing import Tables
from cardrules.native.wasm_lines import Body
from cardrules.native.wasm_values import i32


class Emitter:
    def __init__(self, tables: Tables, runtime: Collection[str]) -> None:
        self.tables, self._runtime, self.functions = tables, runtime, tables.code.lowered.functions
        self._steps = {name: n for n, name in enumerate(dict.fromkeys(tables.code.lowered.steps))}
        self._imports: dict[str, int] = {}
        self._emitted: dict[str, str] = {}
        self.halting: set[str] = set()

    def module(self, first_place: int) -> str:
        """Puts the tables' functions in the runtime's table of them, from this place on."""
        entries = [self._entry(*each) for each in self.tables.entries]
        imports = (
            f'(import "runtime" "{name}" (func ${name} (param{" i64" * count}) (result i64)))'
            for name, count in self._imports.items()
        )
        lines = [
            '(module (import "runtime" "memory" (memory 1))',
            '(import "runtime" "__indirect_function_table" (table 1 funcref))',
            *imports,
            *self._emitted.values(),
            f"(elem {i32(first_place)} func {' '.join(entries)}))",
        ]
        return "\n".join(lines)

    def _entry(self, name: str, picks: int | None) -> str:
        """A function for the runtime. That of a tip takes the picks as a move holds them."""
        if picks is None or name in self.tables.code.lowered.performers.values():
            return self.function(name, picks == 1)
        given = (s.prim("lookup", "picks", place) for place in range(picks))
        span = self.functions[name].span
        body: s.Lines = [s.Return(s.Call(name, (s.Var("me"), *given), span))]
        wrapper = s.Function(("me", "picks"), body, span, False)
        self._emitted[f"tip_{name}"] = Body(self, f"tip_{name}", wrapper, picks == 1).text()
        return f"$tip_{name}"

    def function(self, name: str, has_one_pick: bool = False) -> str:
        if name not in self._emitted:
            self._emitted[name] = ""  # It may call itself.
            body = Body(self, name, self.functions[name], has_one_pick)
            self._emitted[name] = body.text()
            if body.can_halt:
                self.halting.add(name)
        return f"${name}"

    def is_onward(self, name: str, step: int) -> bool:
        """Whether the function is a step, and comes before that one."""
        steps = self.tables.code.lowered.steps
        return name in self._steps and self._steps[name] < self._steps[steps[step]]

    def imported(self, name: str, operands: int) -> str:
        if name not in self._runtime:
            raise Unsupported(f"the runtime has no `{name}`")
        self._imports[name] = operands
        return f"${name}"
