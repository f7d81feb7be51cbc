"""Builds and compiles Python syntax trees from our own small templates.

In a template `_0`, `_1`… are holes. A hole takes a node, a list of statements, a whole number, or
one of our own identifiers.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from functools import cache
from itertools import count
from typing import Any

from cardrules.engine.faults import CAUGHT, LOWERED
from cardrules.problems import Span

Hole = ast.expr | list[ast.stmt] | str | int
Lines = list[ast.stmt]
Function = Callable[..., Any]


@cache
def _parsed(template: str) -> Lines:
    return ast.parse(template).body


class Assembly:
    def __init__(self, known: dict[str, Any], span: Span) -> None:
        self.namespace: dict[str, Any] = {"__builtins__": {}, **known}
        self.spans = [span]
        self.functions: list[ast.FunctionDef] = []
        self._numbers = count(1)
        self._constants: dict[int, str] = {}
        self._lines: dict[Span, int] = {}

    def fresh(self, prefix: str) -> str:
        return f"{prefix}{next(self._numbers)}"

    def keep(self, thing: object) -> str:
        """The name by which lowered code can reach an object."""
        if id(thing) not in self._constants:
            name = self._constants[id(thing)] = self.fresh("k")
            self.namespace[name] = thing
        return self._constants[id(thing)]

    def _at(self, span: Span) -> dict[str, Any]:
        line = self._lines.setdefault(span, len(self.spans))
        if line == len(self.spans):
            self.spans.append(span)
        return {"lineno": line, "end_lineno": line, "col_offset": 0, "end_col_offset": 0}

    def constant(self, span: Span, value: str | float | None) -> ast.expr:
        return ast.Constant(value, **self._at(span))

    def listing(self, span: Span, items: Sequence[ast.expr], as_tuple: bool = False) -> ast.expr:
        return (ast.Tuple if as_tuple else ast.List)(list(items), ast.Load(), **self._at(span))

    def call(self, span: Span, function: str, *arguments: ast.expr | str) -> ast.expr:
        given = [self.value(span, "_0", argument) for argument in arguments]
        return ast.Call(self.value(span, "_0", function), given, [], **self._at(span))

    def lambda_(self, span: Span, parameter: str, body: ast.expr) -> ast.expr:
        return ast.Lambda(self._parameters(span, [parameter]), body, **self._at(span))

    def value(self, span: Span, template: str, *holes: Hole) -> ast.expr:
        line = _parsed(template)[0]
        assert isinstance(line, ast.Expr)
        filled: ast.expr = _fill(line.value, holes, self._at(span))
        return filled

    def lines(self, span: Span, template: str, *holes: Hole) -> Lines:
        filled: Lines = _fill(_parsed(template), holes, self._at(span))
        return filled

    def _parameters(self, span: Span, names: Sequence[str]) -> ast.arguments:
        return ast.arguments(
            [], [ast.arg(name, **self._at(span)) for name in names], None, [], [], None, []
        )

    def define(self, span: Span, name: str, parameters: Sequence[str], body: Lines) -> Function:
        """Every function takes the match, its zones and its values, then its own parameters."""
        function = self.lines(span, "def f(): _0", body)[0]
        assert isinstance(function, ast.FunctionDef)
        function.name, function.args = name, self._parameters(span, ["m", "z", "v", *parameters])
        self.functions.append(function)
        exec(compile(ast.Module([function], []), LOWERED, "exec"), self.namespace)
        made: Function = self.namespace[name]
        return made

    def folded(self, span: Span, value: ast.expr) -> ast.expr:
        """Works out now a value made of constants. One that faults is left to do so in play."""
        try:
            result = eval(compile(ast.Expression(value), LOWERED, "eval"), self.namespace)
        except CAUGHT:
            return value
        return self.constant(span, result)

    def as_text(self) -> str:
        return "\n".join(ast.unparse(function) for function in self.functions)


def _fill(node: Any, holes: Sequence[Hole], at: dict[str, Any]) -> Any:
    kind = type(node)
    if kind is list:
        filled = []
        for item in node:
            is_hole = type(item) is ast.Expr and type(item.value) is ast.Name
            if is_hole and isinstance(lines := holes[int(item.value.id[1:])], list):
                filled += lines
            else:
                filled.append(_fill(item, holes, at))
        return filled or ([ast.Pass(**at)] if node else [])
    if kind is ast.Name and node.id[0] == "_":
        hole = holes[int(node.id[1:])]
        if isinstance(hole, str):
            return ast.Name(hole, node.ctx, **at)
        if isinstance(hole, ast.Name):
            return ast.Name(hole.id, node.ctx, **at)
        if isinstance(hole, ast.Subscript) and isinstance(node.ctx, ast.Store):
            return ast.Subscript(hole.value, hole.slice, node.ctx, **at)
        return ast.Constant(hole, **at) if isinstance(hole, int) else hole
    if not isinstance(node, ast.AST) or not node._fields:
        return node
    fields = [_fill(getattr(node, name, None), holes, at) for name in node._fields]
    return kind(*fields, **at) if node._attributes else kind(*fields)
