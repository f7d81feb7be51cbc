"""Finds every value that each variable and track of a program is ever given."""

from __future__ import annotations

from collections.abc import Iterator

from cardrules.base.tree import Placed, walk
from cardrules.ir import program as p

# A variable, or a track by its name.
Holder = p.Variable | str
# Each value, with "set", "add" or "subtract". An item of a list is given that whole list.
Assignments = dict[Holder, list[tuple[str, p.Value]]]


def every_node(program: p.Program) -> Iterator[Placed]:
    """All that can bear on a track or on the moves offered."""
    yield from walk(*(slot.start for slot in program.tracks.values() if slot.start))
    for routine in program.routines:
        yield from walk(*routine.trees())


def assignments(program: p.Program) -> Assignments:
    found: Assignments = {
        name: [("set", slot.start)] if slot.start else [] for name, slot in program.tracks.items()
    }
    for routine in program.routines:
        for pick in routine.picks:
            found.setdefault(pick.variable, []).append(("set", pick.items))
    for node in every_node(program):
        for holder, verb, value in _made_by(node):
            found.setdefault(holder, []).append((verb, value))
    return found


def _made_by(node: Placed) -> Iterator[tuple[Holder, str, p.Value]]:
    match node:
        case p.Let():
            yield node.variable, "set", node.value
        case p.For() | p.Each() | p.Ranked() | p.Roll():
            yield node.variable, "set", node.items
        case p.Assign(target=p.Local(variable=holder) | p.Track(name=holder)):
            yield holder, node.verb, node.value
        case p.Choose():
            for action, variable in zip(node.actions, node.into, strict=False):
                yield variable, "set", action.picks[0].items
        case p.Use() | p.Do():
            for parameter, argument in zip(node.routine.parameters, node.arguments, strict=True):
                yield parameter, "set", argument
            if isinstance(node, p.Do) and node.into:
                for line in walk(*node.routine.body):
                    if isinstance(line, p.Give) and line.value:
                        yield node.into, "set", line.value
