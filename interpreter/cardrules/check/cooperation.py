"""Tells from its endings whether a game's players can only win or lose together.

    define survivors = everyone if damage below 10 else []
    ending over:
        winners survivors

is co-operative: followed back through defines, variables and tracks, the winners are always all or
none. Where that cannot be shown, the players are taken to be rivals.
"""

from __future__ import annotations

from cardrules.base.tree import walk
from cardrules.check.assignments import Holder, assignments, every_node
from cardrules.ir import program as p


def is_cooperative(program: p.Program) -> bool:
    given = assignments(program)
    waiting = [node.winners for node in every_node(program) if isinstance(node, p.End)]
    seen: set[Holder | p.Routine] = set()
    while waiting:
        match value := waiting.pop():
            case p.Operation(name="players" | "everyone" | "seats_from"):
                pass
            case p.Operation(name="list", operands=()):
                pass
            case p.Conditional():
                waiting += [value.then, value.otherwise]
            case p.Each(value=None) if not _tests_each_item(value):
                waiting.append(value.items)
            case p.Use(routine=routine) if routine.value:
                waiting += [routine.value] * (routine not in seen)
                seen.add(routine)
            case p.Local(variable=holder) | p.Track(name=holder):
                values = given.get(holder, [])
                if any(verb != "set" for verb, _ in values):
                    return False
                waiting += [each for _, each in values if holder not in seen]
                seen.add(holder)
            case _:
                return False
    return True


def _tests_each_item(each: p.Each) -> bool:
    """`players where damage below 10` keeps all or none, since its test is the same for each."""
    uses = (node for node in walk(*filter(None, [each.test])) if isinstance(node, p.Local))
    return any(use.variable is each.variable for use in uses)
