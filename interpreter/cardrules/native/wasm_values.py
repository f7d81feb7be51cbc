"""Emits the step form's values as WebAssembly text. `memory.py` says how they are held.

A primitive is written out here, or else is a call of the runtime's function of that name. With the
column of suits at address 4096 and the match's values at 8192, `is(lookup(SUITS, x1), value(3))` is

    (i64.eq (i64.load offset=4096 (i32.shl (i32.wrap_i64 (local.get $x1)) (i32.const 3)))
            (i64.load (i32.const 8216)))
"""

from __future__ import annotations

from functools import reduce
from typing import Protocol, assert_never

from cardrules.base import limits
from cardrules.base.masks import cards_in
from cardrules.compiler import stepform as s
from cardrules.native.memory import LARGEST, LIST, NOTHING
from cardrules.native.packing import Tables

# Adding a number below this cannot take another far enough to be misread.
SMALL = 2**20

_COMPARISONS = {"above": "gt_s", "below": "lt_s", "at least": "ge_s", "at most": "le_s"}
_EQUALITIES = {"is": "eq", "is not": "ne", "same_object": "eq"}
_TESTS = {*_COMPARISONS, *_EQUALITIES, "list_above", "is_nothing", "not", "any", "none", "not in"}
_RENAMED = {"in": "is_in", "in_lists": "is_in", "without_lists": "without", "*": "times"}
_RENAMED |= {
    "distinct_lists": "distinct",
    "+": "plus",
    "in_range": "bounded",
    "whole": "whole_number",
}
_HALTING = ("finish", "new_deal", "shuffle")


def i64(number: int) -> str:
    return f"(i64.const {number})"


def i32(number: int) -> str:
    return f"(i32.const {number})"


def trap_if(test: str) -> str:
    return f"(if {test} (then unreachable))"


class Module(Protocol):
    """What a function needs of the module that it is in."""

    tables: Tables
    # The functions in which play can stop.
    halting: set[str]

    def function(self, name: str) -> str: ...

    def is_onward(self, name: str, step: int) -> bool: ...

    def imported(self, name: str, operands: int) -> str: ...


class Values:
    """Those of one function. Each can be had as itself, as a yes or no, or as a list's address."""

    def __init__(self, module: Module, has_one_pick: bool) -> None:
        self._module, self._has_one_pick = module, has_one_pick
        self._tables, self._decimals = module.tables, module.tables.memory.has_decimals
        self._locals: dict[str, str] = {}
        self.can_halt = False

    def _local(self, name: str) -> str:
        self._locals[name] = "i64"
        return f"${name}"

    def _temporary(self, kind: str) -> str:
        name = f"t.{len(self._locals)}"
        self._locals[name] = kind
        return f"${name}"

    def _held(self, text: str, kind: str = "i64") -> tuple[str, str]:
        """A line that works something out once, and how to read it afterwards."""
        name = self._temporary(kind)
        return f"(local.set {name} {text})", f"(local.get {name})"

    def _register(self, name: str) -> str:
        return f"(i64.load {i32(self._tables.register(name))})"

    def _set_register(self, name: str, value: str) -> str:
        return f"(i64.store {i32(self._tables.register(name))} {value})"

    def _runtime(self, name: str, *operands: str) -> str:
        return f"(call {self._module.imported(name, len(operands))} {' '.join(operands)})"

    def _spend(self, amount: str) -> str:
        # The amount comes first, since working it out may spend fuel too.
        work_out, steps = self._held(amount)
        take, left = self._held(f"(i64.sub {self._register('fuel')} {steps})")
        check = trap_if(f"(i64.lt_s {left} {i64(0)})")
        return f"{work_out} {take} {self._set_register('fuel', left)} {check}"

    def _resize(self, own: str, more: int, moves_top: bool) -> str:
        count = f"(i32.store {own} (i32.add (i32.load {own}) {i32(more)}))"
        top = f"(i32.store offset=4 {own} (i32.sub (i32.load offset=4 {own}) {i32(8 * more)}))"
        return f"{count} {top}" if moves_top else count

    def value(self, value: s.Expr) -> str:
        match value:
            case s.Const(constant):
                return i64(self._tables.constant(constant))
            case s.Var(name):
                return f"(local.get {self._local(name)})"
            case s.Cond(test, then, otherwise) if self._is_harmless(value):
                return f"(select {self.value(then)} {self.value(otherwise)} {self.test(test)})"
            case s.Cond(test, then, otherwise):
                return self._either(self.test(test), self.value(then), self.value(otherwise))
            case s.Call(name, arguments):
                given = " ".join(map(self.value, arguments))
                call = f"(call {self._module.function(name)} {given})"
                return self._halting(call) if name in self._module.halting else call
            case s.Prim(name, ops) if name in _TESTS or (name == "in" and s.is_short_list(ops[1])):
                return f"(i64.extend_i32_u {self.test(value)})"
            case s.Prim(name, operands):
                return (
                    self._of_numbers(name, operands)
                    or self._of_lists(name, operands)
                    or self._other(name, operands)
                )
            case _:
                assert_never(value)

    def _either(self, test: str, then: str, otherwise: str, kind: str = "i64") -> str:
        return f"(if (result {kind}) {test} (then {then}) (else {otherwise}))"

    def _checked(self, value: str, fails: str) -> str:
        """`fails` tests `{}`, which stands for the value."""
        work_out, held = self._held(value)
        return f"(block (result i64) {work_out} {trap_if(fails.format(held))} {held})"

    def _within(self, number: str, most: int) -> str:
        return self._checked(number, f"(i64.gt_u (i64.add {{}} {i64(most)}) {i64(2 * most)})")

    def _halting(self, call: str) -> str:
        self.can_halt = True
        stop = f"(if (i32.wrap_i64 {self._register('halted')}) (then (return {i64(0)})))"
        return f"(block (result i64) {call} {stop})"

    def _cell(self, first: int, place: s.Expr) -> str:
        """What a load or a store needs, to reach a place in an array at a known address."""
        if isinstance(place, s.Const):
            return i32(first + 8 * (self._tables.constant(place.value) % 2**32))
        return f"offset={first} (i32.shl {self._index(place)} {i32(3)})"

    def _index(self, place: s.Expr) -> str:
        """A small whole number, which needs none of the care that others do."""
        match place:
            case s.Prim("+" | "*" as sign, (one, other)):
                how = "add" if sign == "+" else "mul"
                return f"(i32.{how} {self._index(one)} {self._index(other)})"
        return f"(i32.wrap_i64 {self.value(place)})"

    def _of_numbers(self, name: str, operands: tuple[s.Expr, ...]) -> str | None:
        is_plain = not self._decimals or all(map(_is_small, operands))
        match name, operands:
            case "+" | "-", (one, other) if is_plain:
                total = (
                    f"(i64.{'add' if name == '+' else 'sub'} {self.value(one)} {self.value(other)})"
                )
                return total if any(map(_is_small, operands)) else self._within(total, LARGEST)
            case "-", (one, other):
                return self._runtime(
                    "plus", self.value(one), self._runtime("negative", self.value(other))
                )
            case "*", (s.Const(int(factor)), other) | (other, s.Const(int(factor))) if (
                is_plain and abs(factor) < 1000
            ):
                product = f"(i64.mul {i64(factor)} {self.value(other)})"
                return product if _is_small(other) else self._within(product, LARGEST)
            case "negative", (number,) if is_plain:
                return f"(i64.sub {i64(0)} {self.value(number)})"
            case "in_range", (number,) if is_plain:
                return self._within(self.value(number), limits.NUMBER)
            case "min" | "max", _:
                (first, left), (second, right) = (self._held(self.value(x)) for x in operands)
                test = self._compared("le_s" if name == "min" else "ge_s", left, right, is_plain)
                return f"(block (result i64) {first} {second} (select {left} {right} {test}))"
            case "place_in", (number, s.Const(size)):
                place = f"(i64.sub {self.value(number)} {i64(1)})"
                return self._checked(place, f"(i64.ge_u {{}} {i64(size)})")
        return None

    def _compared(self, how: str, one: str, other: str, is_plain: bool) -> str:
        if is_plain:
            return f"(i64.{how} {one} {other})"
        return f"(i64.{how} {self._runtime('compare', one, other)} {i64(0)})"

    def _of_lists(self, name: str, operands: tuple[s.Expr, ...]) -> str | None:
        tables = self._tables
        match name, operands:
            case "list", _:
                return self._new_list(operands, 0) if operands else i64(tables.empty)
            case "zone", _:
                return f"(i64.or {i64(LIST)} (i64.extend_i32_u {self._zone(*operands)}))"
            case "zones", (s.Const(start), s.Const(end)):
                return i64(tables.memory.list(tables.zones[start:end]))
            case "lookup", (s.Var("picks"), _) if self._has_one_pick:
                return "(local.get $picks)"
            case "lookup", (s.Const(table), place):
                first = 8 * tables.memory.first_cell(tables.constant(table))
                return f"(i64.load {self._cell(first, place)})"
            case "lookup", (items, place):
                first_item = f"(i32.load offset=4 {self.address(items)})"
                return f"(i64.load (i32.add {first_item} (i32.shl {self._index(place)} {i32(3)})))"
            case "count", (items,):
                return f"(i64.load32_u {self.address(items)})"
            case "first" | "top_card" | "the" | "take_top", (items,):
                return self._first(name, items)
            case "metered", (items, s.Const(sixteenths)):
                work_out, held = self._held(self.value(items))
                count = f"(i64.load32_u (i32.wrap_i64 {held}))"
                cost = f"(i64.shr_u (i64.mul {count} {i64(sixteenths)}) {i64(4)})"
                return f"(block (result i64) {work_out} {self._spend(cost)} {held})"
        return None

    def _first(self, name: str, items: s.Expr) -> str:
        find, own = self._held(self.address(items), "i32")
        count, item = f"(i32.load {own})", f"(i64.load (i32.load offset=4 {own}))"
        if name == "first":
            return f"(block (result i64) {find} (select {item} {i64(NOTHING)} {count}))"
        check = trap_if(f"(i32.ne {count} {i32(1)})" if name == "the" else f"(i32.eqz {count})")
        take = self._resize(own, -1, moves_top=True) if name == "take_top" else ""
        return f"(block (result i64) {find} {check} {item} {take})"

    def _new_list(self, items: tuple[s.Expr, ...], room: int) -> str:
        """There is no test for space, since a store beyond the end of the memory traps."""
        worked_out, room = [self._held(self.value(item)) for item in items], max(room, len(items))
        take, start = self._held(self._register("free"))
        own = f"(i32.wrap_i64 {start})"
        lines = [
            *(work_out for work_out, _ in worked_out),
            take,
            self._set_register("free", f"(i64.add {start} {i64(16 + 8 * room)})"),
            f"(i32.store {own} {i32(len(items))})",
            f"(i32.store offset=4 {own} (i32.add {own} {i32(16)}))",
            f"(i32.store offset=8 {own} {i32(room)})",
            *(f"(i64.store offset={16 + 8 * n} {own} {x})" for n, (_, x) in enumerate(worked_out)),
        ]
        return f"(block (result i64) {' '.join(lines)} (i64.or {start} {i64(LIST)}))"

    def _other(self, name: str, operands: tuple[s.Expr, ...]) -> str:
        tables = self._tables
        match name, operands:
            case "value", (place,):
                return f"(i64.load {self._cell(tables.values_at, place)})"
            case "some" | "somebody", (value,):
                return self._checked(self.value(value), f"(i64.eq {{}} {i64(NOTHING)})")
            case "and" | "or", (one, other):
                work_out, left = self._held(self.value(one))
                ways = (self.value(other), left) if name == "and" else (left, self.value(other))
                either = self._either(f"(i32.wrap_i64 {left})", *ways)
                return f"(block (result i64) {work_out} {either})"
            case "as_list" | "mask", (cards,):
                return self.value(cards)
            case "step" | "fuel", _:
                return self._register(name)
            case "unless_fault", (attempt, _):
                return self.value(attempt)
            case "in_playout", _:
                return i64(1)
            case "endless_chain" | "no_spares", _:
                return "(unreachable)"
            case "stage", _:
                return i64(0)
            case "move", (s.Const(action), *picks):
                held = (
                    self.value(picks[0] if len(picks) == 1 else s.prim("list", *picks))
                    if picks
                    else i64(0)
                )
                # Of an action that is never offered, `can` asks only whether there is a move.
                return f"(i64.or (i64.shl {held} {i64(8)}) {i64(tables.actions.get(action, 0))})"
            case "is_meld" | "melds" | "leftover" | "arrangements" | "layoffs", _:
                return self._search(name, *operands)
            case "deal", _:
                operands = operands[:-1]
            case "finish", _:
                operands = operands[1:]
        call = self._runtime(_RENAMED.get(name, name), *map(self.value, operands))
        return self._halting(call) if name in _HALTING else call

    def _search(self, name: str, cards: s.Expr, named: s.Expr, *rest: s.Expr) -> str:
        """The runtime takes the column of costs for its name, and the wild cards for their mask."""
        assert isinstance(named, s.Const)
        *table, wild = rest
        wild = s.Const(cards_in(wild.value)) if isinstance(wild, s.Const) else wild
        named = s.Const(self._tables.costs(named.value)) if type(named.value) is str else named
        self._tables.uses_melds = True
        return self._runtime(name, *map(self.value, (cards, named, *table, wild)))

    def _zone(self, place: s.Expr) -> str:
        first = i32(self._tables.zones[0] - LIST)
        return f"(i32.add {first} (i32.shl {self._index(place)} {i32(4)}))"

    def address(self, items: s.Expr) -> str:
        if isinstance(items, s.Prim) and items.name == "zone":
            return self._zone(*items.operands)
        return f"(i32.wrap_i64 {self.value(items)})"

    def test(self, value: s.Expr) -> str:
        """0 or 1."""
        match value:
            case s.Prim(name, (one, other)) if name in _EQUALITIES:
                return f"(i64.{_EQUALITIES[name]} {self.value(one)} {self.value(other)})"
            case s.Prim(name, (one, other)) if name in _COMPARISONS:
                sides = self.value(one), self.value(other)
                return self._compared(_COMPARISONS[name], *sides, not self._decimals)
            case s.Prim("list_above", (one, other)):
                return self._compared("gt_s", self.value(one), self.value(other), False)
            case s.Prim("is_nothing", (one,)):
                return f"(i64.eq {self.value(one)} {i64(NOTHING)})"
            case s.Prim("not", (one,)):
                return f"(i32.eqz {self.test(one)})"
            case s.Prim("in", (item, items)) if s.is_short_list(items):
                work_out, held = self._held(self.value(item))
                return f"(block (result i32) {work_out} {self._is_among(held, items)})"
            case s.Prim("not in", operands):
                return f"(i32.eqz {self.test(s.prim('in', *operands))})"
            case s.Prim("any" | "none" as name, (items,)):
                how = "ne" if name == "any" else "eq"
                return f"(i32.{how} (i32.load {self.address(items)}) {i32(0)})"
            case s.Prim("and" | "or" as name, (one, other)):
                left, right = self.test(one), self.test(other)
                if self._is_harmless(other):
                    return f"(i32.{name} {left} {right})"
                ways = (right, i32(0)) if name == "and" else (i32(1), right)
                return self._either(left, *ways, "i32")
        return f"(i32.wrap_i64 {self.value(value)})"

    def _is_among(self, item: str, items: s.Expr) -> str:
        if isinstance(items, s.Cond):
            ways = (self._is_among(item, each) for each in (items.then, items.otherwise))
            return f"(select {' '.join(ways)} {self.test(items.test)})"
        assert isinstance(items, s.Const)
        tests = (f"(i64.eq {item} {self.value(s.Const(each))})" for each in items.value)
        return reduce("(i32.or {} {})".format, tests, i32(0))

    def _is_harmless(self, value: s.Expr) -> bool:
        """It is then better to work it out than to jump over it."""
        return not self._decimals and s.is_harmless(value)


def _is_small(value: s.Expr) -> bool:
    match value:
        case s.Const(int(number)):
            return abs(number) < SMALL
        case s.Prim("count"):
            return True
    return False
