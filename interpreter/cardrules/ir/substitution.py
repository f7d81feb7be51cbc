"""Finds and replaces variables in a checked value."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from cardrules.base.tree import Placed, walk
from cardrules.ir import program as p


def mentions(value: Placed, variable: p.Variable) -> bool:
    return any(isinstance(node, p.Local) and node.variable is variable for node in walk(value))


def rebuilt(node: Any, change: Callable[[Any], Any]) -> Any:
    """The tree with `change` applied to each node, children first."""
    if type(node) is tuple:
        return tuple(rebuilt(item, change) for item in node)
    if not isinstance(node, p.Typed | p.Key):
        return node
    return change(type(node)(*[rebuilt(vars(node)[name], change) for name in node.__match_args__]))


def substituted(value: p.Value, given: dict[p.Variable, p.Value]) -> p.Value:
    def change(node: Placed) -> Placed:
        return given.get(node.variable, node) if isinstance(node, p.Local) else node

    result: p.Value = rebuilt(value, change)
    return result


def renamed(value: p.Value) -> p.Value:
    """With a new variable for each `where` and `by`, so that no two of them share one."""

    def change(node: Placed) -> Placed:
        if not isinstance(node, p.Each | p.Ranked):
            return node
        old, items = node.variable, node.items
        new = p.Variable("", old.type, old.span)
        item = p.Local(new.span, new.type, new)
        inside = substituted(node.but(items=item), {old: item})
        return inside.but(variable=new, items=items)

    result: p.Value = rebuilt(value, change)
    return result
