"""Compares checked values by what they mean, however they were spelt."""

from __future__ import annotations

from collections.abc import Callable, Hashable

from cardrules.base.tree import Placed, walk
from cardrules.ir import program as p


def free_variables(value: p.Value) -> list[p.Variable]:
    """Those that it uses and does not itself declare, in the order of their first use."""
    nodes = list(walk(value))
    own = {node.variable for node in nodes if isinstance(node, p.Each | p.Ranked)}
    used = dict.fromkeys(node.variable for node in nodes if isinstance(node, p.Local))
    return [variable for variable in used if variable not in own]


def shape(
    value: p.Value, meaning: Callable[[p.Variable], Hashable] = lambda same: same
) -> Hashable:
    """Equal for two values that do the same. `meaning` says what a free variable stands for."""
    own: dict[p.Variable, int] = {}

    def part(item: object) -> Hashable:
        if isinstance(item, p.Variable):
            return ("own", own[item]) if item in own else meaning(item)
        if isinstance(item, p.Each | p.Ranked):
            own.setdefault(item.variable, len(own))
        if isinstance(item, Placed):
            names = [name for name in item.__match_args__ if name not in ("span", "type")]
            return type(item), *(part(getattr(item, name)) for name in names)
        return tuple(map(part, item)) if isinstance(item, tuple) else item

    return part(value)
