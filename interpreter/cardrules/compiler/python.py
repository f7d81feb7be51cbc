"""Emits the step form as Python code objects, put together from `ast` nodes.

A primitive is one of the templates here, in which `_0`, `_1`… are its operands, or else the
function of its name in `runtime`. Every function takes the match `m`, its zones `z` and its values
`v`. Nothing that a designer wrote becomes an identifier, and the code has no built-ins but ours.
"""

from __future__ import annotations

import ast
import sys
from bisect import insort
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import cache
from threading import Lock
from typing import Any, assert_never

from cardrules.base import limits
from cardrules.base.problems import Span
from cardrules.compiler import stepform as s
from cardrules.ir import program as p
from cardrules.runtime import choices, table, values
from cardrules.runtime.faults import LOWERED
from cardrules.runtime.layout import Layout
from cardrules.runtime.moves import Moves

Function = Callable[..., Any]
# A game with this many functions has hundreds of cards' effects, and a match comes to few of them.
MANY = 1_000

_RUNTIME: dict[str, Any] = {
    name: function
    for module in (values, table, choices)
    for name, function in vars(module).items()
    if hasattr(function, "__code__") and function.__module__ == module.__name__ and name[0] != "_"
}
_BUILT_INS = {f.__name__: f for f in (len, min, max, list, tuple, ValueError)} | {"insort": insort}
_IN_RANGE = f"if {-limits.NUMBER} <= (t := _0) <= {limits.NUMBER} else too_big()"

_VALUES = {
    "value": "v[_0]",
    "zone": "z[_0]",
    "zones": "z[_0:_1]",
    "lookup": "_0[_1]",
    "some": "t if (t := _0) is not None else missing()",
    "somebody": "t if (t := _0) is not None else nobody()",
    "in_range": f"t {_IN_RANGE}",
    "not": "not _0",
    "and": "_0 and _1",
    "or": "_0 or _1",
    "negative": "-_0",
    "+": "_0 + _1",
    "-": "_0 - _1",
    "*": "_0 * _1",
    "above": "_0 > _1",
    "below": "_0 < _1",
    "at least": "_0 >= _1",
    "at most": "_0 <= _1",
    "is": "_0 == _1",
    "is not": "_0 != _1",
    "is_nothing": "_0 is None",
    "same_lists": "_0 == _1",
    "same_object": "_0 is _1",
    "list_above": "_0 > _1",
    "in": "_0 in _1",
    "not in": "_0 not in _1",
    "in_lists": "_0 in _1",
    "count": "len(_0)",
    "any": "not not _0",
    "none": "not _0",
    "min": "min(_0, _1)",
    "max": "max(_0, _1)",
    "least": "min(_0, default=None)",
    "most": "max(_0, default=None)",
    "top_card": "(_0 or missing())[0]",
    "copy": "_0[:]",
    "as_list": "list(_0)",
    "both_lists": "_0 + _1",
    "pair": "(_0, _1)",
    "take_top": "(_0 or empty()).pop(0)",
    "spender": "m.spend",
    "fuel": "m.fuel",
    "in_playout": "m.in_playout",
    "step": "m.step",
    "to_move": "m.to_move",
    "winners": "m.winners",
    "outcome": "m.outcome",
    "scores": "m.exact_scores()",
}
# These give no value.
_EFFECTS = {
    "append": "_0.append(_1)",
    "take": "holder(z, _0).remove(_0)",
    "take_from": "try: _1.remove(_0)\nexcept ValueError: holder(z, _0).remove(_0)",
    "put_on_top": "_0.insert(0, _1)",
    "put_under": "_0.append(_1)",
    "put_in_order": "insort(_0, _1)",
    "put_by_rank": "insort(_0, _1, key=_2.__getitem__)",
    "put_all_on_top": "_0[:0] = _1",
    "put_all_under": "_0.extend(_1)",
    "put_all_in_order": "_0.extend(_1)\n_0.sort()",
    "put_all_by_rank": "_0.extend(_1)\n_0.sort(key=_2.__getitem__)",
    "note_partial": "m.partial[_0, tuple(_1)] = _2",
    "ask": "m.to_move = _0\nm.step = _1",
}
_SEARCHES = {"is_meld": "fits", "melds": "within"}
_LOAD, _STORE = ast.Load(), ast.Store()


class Emitter:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._spans = [layout.program.span]
        self._places: dict[Span, dict[str, Any]] = {}
        self._at: dict[str, Any] = {}
        self._globals = {"__builtins__": {}, "SPANS": self._spans, **_RUNTIME, **_BUILT_INS}
        self._constants: dict[int, str] = {}
        self._moves: dict[p.Routine, Moves] = {}
        self._reports, self._lock = False, Lock()

    def emit(self, functions: Mapping[str, s.Function]) -> dict[str, Function]:
        """The functions by name, without their reports."""
        return self._defined(functions) if len(functions) < MANY else self._deferred(functions)

    def emit_watched(self, functions: Mapping[str, s.Function]) -> dict[str, Function]:
        """After `emit`, the same with their reports. Those that have none are shared."""
        with self._lock:
            watched = copy(self)
            watched._globals, watched._constants = dict(self._globals), dict(self._constants)
            watched._reports = True
            return watched.emit({name: each for name, each in functions.items() if each.acts})

    def moves_of(self, action: p.Routine) -> Moves:
        if action not in self._moves:
            self._moves[action] = Moves(action, self._layout.card_ids)
        return self._moves[action]

    def _deferred(self, functions: Mapping[str, s.Function]) -> dict[str, Any]:
        """Each is emitted when it is first called, and then takes its stand-in's place."""

        def stand_in(name: str) -> Function:
            @cache
            def real() -> Any:
                with self._lock:
                    return self._defined({name: functions[name]})[name]

            return lambda *arguments: real()(*arguments)

        self._globals.update({name: stand_in(name) for name in functions})
        return self._globals

    def _defined(self, functions: Mapping[str, s.Function]) -> dict[str, Any]:
        body: list[ast.stmt] = []
        for name, function in functions.items():
            at = self._at = self._place(function.span)
            (made,) = _filled("def f(): pass", (), at)
            made.name, made.body = name, self._block(function.body)
            made.args.args = [
                ast.arg(_local(each), **at) for each in ("m", "z", "v", *function.parameters)
            ]
            body.append(made)
        exec(compile(ast.Module(body, []), LOWERED, "exec"), self._globals)
        return self._globals

    def _place(self, span: Span) -> dict[str, Any]:
        if span not in self._places:
            line = len(self._spans)
            self._spans.append(span)
            self._places[span] = {"lineno": line, "end_lineno": line, "col_offset": 0}
        return self._places[span]

    def _block(self, body: s.Lines) -> list[ast.stmt]:
        return [each for line in body for each in self._line(line)] or [ast.Pass(**self._at)]

    def _line(self, line: s.Line) -> list[ast.stmt]:
        at, value = self._at, self._value
        match line:
            case s.Set():
                return [
                    ast.Assign([ast.Name(_local(line.name), _STORE, **at)], value(line.value), **at)
                ]
            case s.Store():
                return _filled("v[_0] = _1", [value(line.place), value(line.value)], at)
            case s.Run(s.Prim(name, operands, span)) if name in _EFFECTS:
                at = self._place(span) if span else at
                return _filled(_EFFECTS[name], list(map(value, operands)), at)
            case s.Run():
                return [ast.Expr(value(line.value), **at)]
            case s.If():
                otherwise = self._block(line.otherwise) if line.otherwise else []
                return [ast.If(value(line.test), self._block(line.then), otherwise, **at)]
            case s.While():
                return [ast.While(value(line.test), self._block(line.body), [], **at)]
            case s.ForEach():
                item = ast.Name(_local(line.name), _STORE, **at)
                return [ast.For(item, value(line.items), self._block(line.body), [], **at)]
            case s.Break():
                return [ast.Break(**at)]
            case s.Return():
                return [ast.Return(value(line.value), **at)]
            case s.Spend():
                template = "m.fuel -= _0\nif m.fuel < 0: exhausted()"
                return _filled(template, [value(line.amount)], self._place(line.span))
            case s.Report() if self._reports:
                method = _expression(f"m.watcher.{line.method}", (), at)
                return [
                    ast.Expr(ast.Call(method, list(map(value, line.arguments)), [], **at), **at)
                ]
            case s.Report():
                return []
            case _:
                assert_never(line)

    def _value(self, value: s.Expr) -> ast.expr:
        at = self._at
        match value:
            case s.Var():
                return ast.Name(_local(value.name), _LOAD, **at)
            case s.Const():
                return self._constant(value.value)
            case s.Prim():
                return self._primitive(value, self._place(value.span) if value.span else at)
            case s.Call():
                given = (s.Var("m"), s.Var("z"), s.Var("v"), *value.arguments)
                return self._call(value.function, given, self._place(value.span))
            case s.Cond():
                test, then, otherwise = map(self._value, value)
                return ast.IfExp(test, then, otherwise, **at)
            case _:
                assert_never(value)

    def _constant(self, thing: Any) -> ast.expr:
        if thing is None or type(thing) in (int, bool, str):
            # Interned words are compared by their address alone.
            return ast.Constant(sys.intern(thing) if type(thing) is str else thing, **self._at)
        return ast.Name(self._kept(thing), _LOAD, **self._at)

    def _kept(self, thing: object) -> str:
        """The global by which emitted code can reach an object."""
        if id(thing) not in self._constants:
            name = self._constants[id(thing)] = f"k{len(self._constants)}"
            self._globals[name] = thing
        return self._constants[id(thing)]

    def _call(self, name: str, arguments: Sequence[s.Expr], at: dict[str, Any]) -> ast.Call:
        return ast.Call(ast.Name(name, _LOAD, **at), list(map(self._value, arguments)), [], **at)

    def _primitive(self, value: s.Prim, at: dict[str, Any]) -> ast.expr:
        name, operands, layout = value.name, value.operands, self._layout
        if name in _VALUES:
            return _expression(_VALUES[name], list(map(self._value, operands)), at)
        match name, operands:
            case "list", _:
                return ast.List(list(map(self._value, operands)), _LOAD, **at)
            case "move", (s.Const(action), *picked):
                return self._move(action, picked, at)
            case "unless_fault", (s.Call(function, arguments), otherwise):
                table = s.Var("m"), s.Var("z"), s.Var("v")
                call = self._call(name, (otherwise, *table, *arguments), at)
                call.args.insert(1, ast.Name(function, _LOAD, **at))
                return call
            case "is_meld" | "melds", _:
                search = self._kept(getattr(layout.melds, _SEARCHES[name]))
                return self._call(search, (*operands, s.prim("spender")), at)
            case "leftover" | "arrangements" | "layoffs", (cards, s.Const(cost), *rest):
                search = self._kept(getattr(layout.solver(cost), name))
                return self._call(search, (cards, *rest, s.prim("spender")), at)
        first = _RUNTIME[name].__code__.co_varnames[:1]
        given = (s.Var(first[0]), *operands) if first in (("m",), ("z",)) else operands
        return self._call(name, given, at)

    def _move(self, action: p.Routine, picked: list[s.Expr], at: dict[str, Any]) -> ast.expr:
        moves = self.moves_of(action)
        if not picked:
            return self._constant(moves[()])
        given = list(map(self._value, picked))
        if moves.kinds == ["card"]:
            by_card = [moves[card,] for card in range(self._layout.deck_size)]
            return _expression("_0[_1]", [self._constant(by_card), *given], at)
        if moves.kinds[-1] == "cards":
            given[-1] = _expression("tuple(_0)", given[-1:], at)
        return _expression("_0[_1]", [self._constant(moves), ast.Tuple(given, _LOAD, **at)], at)


def _local(name: str) -> str:
    """A variable's name, kept apart from those of the primitives and of the templates."""
    return name if name in ("m", "z", "v") else f"{name}_"


# Makes a piece of a template afresh, from the nodes for its holes and a place for it.
_Filler = Callable[[Sequence[ast.expr], dict[str, Any]], Any]


def _filled(template: str, holes: Sequence[ast.expr], at: dict[str, Any]) -> list[Any]:
    lines: list[Any] = _template(template, "exec")(holes, at)
    return lines


def _expression(template: str, holes: Sequence[ast.expr], at: dict[str, Any]) -> ast.expr:
    filled: ast.expr = _template(template, "eval")(holes, at)
    return filled


@cache
def _template(template: str, mode: str) -> _Filler:
    tree: Any = ast.parse(template, mode=mode)
    return _filler(tree.body)


def _filler(node: Any) -> _Filler:
    """A template is looked through only once, since a large game fills each many thousand times."""
    kind = type(node)
    if kind is ast.Name and node.id[0] == "_":
        place = int(node.id[1:])
        return lambda holes, at: holes[place]
    if kind is ast.Name:
        return lambda holes, at: ast.Name(node.id, node.ctx, **at)
    if kind is list:
        items = list(map(_filler, node))
        return lambda holes, at: [item(holes, at) for item in items]
    if not isinstance(node, ast.AST) or not node._fields:
        return lambda holes, at: node
    fields = [_filler(getattr(node, name, None)) for name in node._fields]
    if not node._attributes:
        return lambda holes, at: kind(*[field(holes, at) for field in fields])
    return lambda holes, at: kind(*[field(holes, at) for field in fields], **at)
