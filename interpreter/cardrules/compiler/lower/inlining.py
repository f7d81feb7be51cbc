"""Writes small defines out in place, which saves the calls and lets shortcuts see through them."""

from __future__ import annotations

from cardrules.base.tree import Placed, walk
from cardrules.ir import program as p
from cardrules.ir.substitution import mentions, rebuilt, substituted

# Larger defines stay functions, so that inlining cannot blow up.
SMALL = 40


def size(*roots: Placed) -> int:
    return sum(1 for _ in walk(*roots))


def is_cheap(value: p.Value) -> bool:
    """Whether working it out again costs no more than remembering it."""
    return all(isinstance(node, p.Local | p.Constant | p.Option | p.Place) for node in walk(value))


class Inliner:
    def __init__(self) -> None:
        self._bodies: dict[p.Routine, p.Value] = {}

    def body(self, routine: p.Routine) -> p.Value:
        if routine not in self._bodies:
            assert routine.value is not None
            self._bodies[routine] = self.expanded(routine.value)
        return self._bodies[routine]

    def expanded(self, value: p.Value) -> p.Value:
        if not any(isinstance(node, p.Use) for node in walk(value)):
            return value
        result: p.Value = rebuilt(value, self._inlined)
        return result

    def _inlined(self, node: Placed) -> Placed:
        if not isinstance(node, p.Use) or size(body := self.body(node.routine)) > SMALL:
            return node
        given = dict(zip(node.routine.parameters, node.arguments, strict=True))
        if not all(is_cheap(value) or _used_once(body, name) for name, value in given.items()):
            return node
        return substituted(body, given)


def _used_once(body: p.Value, variable: p.Variable) -> bool:
    uses = 0
    for node in walk(body):
        uses += isinstance(node, p.Local) and node.variable is variable
        if isinstance(node, p.Each | p.Ranked):
            repeated = (part for part in node.children() if part is not node.items)
            uses += any(mentions(part, variable) for part in repeated)
    return uses <= 1
