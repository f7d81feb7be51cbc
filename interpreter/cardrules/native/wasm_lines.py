"""Emits one function of the step form as WebAssembly text. Reports are left out."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, assert_never

from cardrules.compiler import stepform as s
from cardrules.native.wasm_values import Module, Values, i32, i64

# Items that a new list has room for, if it is to be added to.
ROOM = 16


class Body(Values):
    def __init__(self, module: Module, name: str, function: s.Function, has_one_pick: bool) -> None:
        super().__init__(module, has_one_pick)
        self._name, self._function = name, function
        self._loops: list[str] = []
        # For each list that the loop under way fills, the local that says where its next item goes.
        self._cursors: dict[s.Expr, str] = {}

    def text(self) -> str:
        body, given = self._block(self._function.body), self._function.parameters
        declared = [f"(param ${each} i64)" for each in given]
        declared.append("(result i64)")
        declared += [f"(local ${n} {kind})" for n, kind in self._locals.items() if n not in given]
        return f"(func ${self._name} {' '.join(declared)}\n{body}\n{i64(0)})"

    def _block(self, body: s.Lines) -> str:
        return "\n".join(filter(None, map(self._line, body)))

    def _line(self, line: s.Line) -> str:
        match line:
            case s.Set(name, s.Prim("list", items)):
                return f"(local.set {self._local(name)} {self._new_list(items, ROOM)})"
            case s.Set(name, value):
                return f"(local.set {self._local(name)} {self.value(value)})"
            case s.Store(place, value):
                return (
                    f"(i64.store {self._cell(self._tables.values_at, place)} {self.value(value)})"
                )
            case s.Run(s.Prim(name, operands)) if effect := self._effect(name, operands):
                return effect
            case s.Run(value):
                return f"(drop {self.value(value)})"
            case s.If():
                return self._branchless(line) or self._if(line)
            case s.While(test, body):
                return self._loop(f"(i32.eqz {self.test(test)})", "", body)
            case s.ForEach():
                return self._for_each(line)
            case s.Break():
                return f"(br {self._loops[-1]})"
            case s.Return(s.Const(int(step))) if self._module.is_onward(self._name, step):
                # A call is quicker than a turn of the runtime's loop. Going forward, it must end.
                return f"(return (call ${self._tables.code.lowered.steps[step]}))"
            case s.Return(value):
                return f"(return {self.value(value)})"
            case s.Spend(amount):
                return self._spend(self.value(amount))
            case s.Report():
                return ""
            case _:
                assert_never(line)

    def _if(self, line: s.If) -> str:
        then, otherwise = self._block(line.then), self._block(line.otherwise)
        return f"(if {self.test(line.test)} (then {then}) (else {otherwise}))"

    def _branchless(self, line: s.If) -> str | None:
        """Keeps or counts an item with no jump, since no processor can foretell a card's test."""
        match line.then:
            case _ if line.otherwise:
                return None
            case [s.Set(name, s.Var() as new)]:
                ways = f"{self.value(new)} {self.value(s.Var(name))}"
                return f"(local.set ${name} (select {ways} {self.test(line.test)}))"
            case [s.Set("item", s.Var() as item), s.Run(s.Prim("append", (kept, s.Var("item"))))]:
                pass
            case [s.Run(s.Prim("append", (kept, s.Var() as item)))]:
                pass
            case [s.Set("item", s.Var()), s.Set("total", s.Prim("+", (_, s.Const(1))))]:
                more = f"(i64.extend_i32_u {self.test(line.test)})"
                return f"(local.set $total (i64.add (local.get $total) {more}))"
            case _:
                return None
        if kept not in self._cursors:
            return None
        return self._put(self._cursors[kept], item, f"(i32.shl {self.test(line.test)} {i32(3)})")

    def _put(self, cursor: str, item: s.Expr, advance: str) -> str:
        store = f"(i64.store (local.get {cursor}) {self.value(item)})"
        return f"{store} (local.set {cursor} (i32.add (local.get {cursor}) {advance}))"

    def _loop(self, is_done: str, opening: str, body: s.Lines) -> str:
        self._loops.append(end := f"$end{len(self._loops)}")
        lines = self._block(body)
        self._loops.pop()
        return f"(block {end} (loop (br_if {end} {is_done}) {opening}\n{lines}\n(br 0)))"

    def _for_each(self, line: s.ForEach) -> str:
        find, items = self._held(self.address(line.items), "i32")
        at, count = self._temporary("i32"), f"(i32.load {items})"
        measure, end = self._held(f"(i32.add (local.get {at}) (i32.shl {count} {i32(3)}))", "i32")
        before, after = f"{find} (local.set {at} (i32.load offset=4 {items})) {measure}", ""
        if filled := _filled_by(line):
            cursor = self._cursors[filled] = self._temporary("i32")
            own = self.address(filled)
            start = f"(i32.add (i32.load offset=4 {own}) (i32.shl (i32.load {own}) {i32(3)}))"
            before += f" {self._make_room(filled, count)} (local.set {cursor} {start})"
            used = f"(i32.sub (local.get {cursor}) (i32.load offset=4 {own}))"
            after = f"(i32.store {own} (i32.shr_u {used} {i32(3)}))"
        opening = f"(local.set {self._local(line.name)} (i64.load (local.get {at})))"
        opening += f" (local.set {at} (i32.add (local.get {at}) {i32(8)}))"
        loop = self._loop(f"(i32.eq (local.get {at}) {end})", opening, line.body)
        self._cursors.pop(filled or s.NOTHING, None)
        return f"{before}\n{loop} {after}"

    def _make_room(self, items: s.Expr, more: str) -> str:
        own = self.address(items)
        is_full = f"(i32.gt_u (i32.add (i32.load {own}) {more}) (i32.load offset=8 {own}))"
        grow = self._runtime("make_room", self.value(items), f"(i64.extend_i32_u {more})")
        return f"(if {is_full} (then (drop {grow})))"

    def _effect(self, name: str, operands: tuple[s.Expr, ...]) -> str | None:
        match name, operands:
            case "append", (items, item) if items in self._cursors:
                return self._put(self._cursors[items], item, i32(8))
            case "append", (s.Var() as items, item):
                (work_out, new), own = self._held(self.value(item)), self.address(items)
                end = f"(i32.add (i32.load offset=4 {own}) (i32.shl (i32.load {own}) {i32(3)}))"
                add = f"(i64.store {end} {new}) {self._resize(own, 1, moves_top=False)}"
                return f"{work_out} {self._make_room(items, i32(1))} {add}"
            case "put_on_top", (s.Var() as zone, s.Var() as card):
                own = self.address(zone)
                put = f"(i64.store (i32.load offset=4 {own}) {self.value(card)})"
                return f"{self._resize(own, 1, moves_top=True)} {put}"
            case "ask", (player, step):
                ask = self._set_register("to_move", self.value(player))
                return f"{ask} {self._set_register('step', self.value(step))}"
            case "note_partial", _:
                return "nop"
            case "no_ending" | "too_many_moves" | "too_many_ways" | "out_of_range", _:
                return "unreachable"
        return None


def _parts(node: Any) -> Iterator[Any]:
    """The line or expression and all that it holds, but for reports."""
    if isinstance(node, s.Report):
        return
    if not isinstance(node, list) and type(node) is not tuple:
        yield node
    if isinstance(node, list | s.Line | s.Prim | s.Call | s.Cond) or type(node) is tuple:
        for part in node:
            yield from _parts(part)


def _filled_by(loop: s.ForEach) -> s.Var | None:
    """A list to which each turn adds at most one item, and which the loop does not look at."""
    parts = list(_parts(loop.body))
    if any(isinstance(part, s.ForEach | s.While) for part in parts):
        return None
    for part in parts:
        match part:
            case s.Prim("append", (s.Var(name) as filled, _)):
                uses = [x for x in parts if isinstance(x, s.Var | s.Set) and x.name == name]
                return filled if len(uses) == 1 and loop.items != filled else None
    return None
