"""Judges whether the players can tell which way a line goes, when a secret steers it."""

from __future__ import annotations

from typing import Literal

from cardrules.facts.lines import reach
from cardrules.facts.openness.signs import Ahead, SignReader, differ, unsteady
from cardrules.ir import program as p
from cardrules.ir.equivalence import free_variables

# "told": the first thing that is seen tells the way. "unsure": it may not, but nothing happens
# that is not seen. "hidden": the ways may look alike, and yet differ.
Verdict = Literal["told", "unsure", "hidden"]
Branching = p.If | p.Loop | p.For | p.Among


class Branches:
    def __init__(self, program: p.Program, signs: SignReader) -> None:
        self._program, self._signs = program, signs
        self._in_sight: dict[int, bool] = {}

    def verdict(
        self, line: Branching, test: p.Value, follow: Ahead, on_leaving: Ahead
    ) -> tuple[Verdict, bool]:
        """Also whether it may take the next move to tell, as each way can begin by asking."""
        if isinstance(line, p.Among):
            return "unsure" if self._is_in_sight(line) else "hidden", False
        ways = (line.then, line.otherwise) if isinstance(line, p.If) else (line.body, ())
        traffic = [self._signs.ahead(way, follow, on_leaving).traffic.first for way in ways]
        changing = unsteady(traffic[0] | traffic[1])
        own = [self._signs.of(way, changing) for way in ways]
        one, other = (each.before(follow.signs, on_leaving.signs) for each in own)
        variables = free_variables(test) if isinstance(line, p.If | p.Loop) else []
        me = variables[0] if len(variables) == 1 else None
        both, by_move = own[0].either(own[1]), one.has("choose") and other.has("choose")
        # Nobody can count the times round a loop that may show nothing.
        is_silent = not isinstance(line, p.If) and own[0].may_pass
        if differ(one, other, both, me) and not (is_silent or (by_move and both.has("hidden"))):
            return "told", by_move
        if self._is_in_sight(line):
            return "unsure", False
        if both.has("hidden") or both.may_leave or is_silent:
            return "hidden", False
        is_distinct = differ(own[0], other, both, me) and differ(own[1], one, both, me)
        return ("unsure", by_move and both.has("choose")) if is_distinct else ("hidden", False)

    def _is_in_sight(self, line: Branching) -> bool:
        """Whether everybody sees all that it can do."""
        if id(line) not in self._in_sight:
            nodes = reach(line)
            self._in_sight[id(line)] = not exits_of(line) and all(map(self._is_seen, nodes))
        return self._in_sight[id(line)]

    def _is_seen(self, node: object) -> bool:
        match node:
            case p.Move():
                slot = self._program.zones.get(node.zone.type.name)
                return slot is not None and slot.visibility.is_public
            case p.Show() | p.Assign() | p.Swap() | p.Shuffle():
                return not self._signs.simple(node, frozenset()).has("hidden")
        return not isinstance(node, p.Choose | p.Together | p.Deal)


def exits_of(line: p.Statement) -> set[str]:
    """Whether it can leave its phase, "give", and whether the loop around it, "break"."""
    found = set()
    for inner in line.children():
        if isinstance(inner, p.Give | p.Break | p.If | p.Loop | p.For | p.Among | p.Together):
            found |= exits_of(inner)
    if isinstance(line, p.Loop | p.For):
        return found - {"break"}
    return found | (
        {"give"} if isinstance(line, p.Give) else {"break"} if isinstance(line, p.Break) else set()
    )


def times_asked(block: p.Block) -> int | None:
    """None if that can vary."""
    total = 0
    for line in filter(p.may_decide, block):
        times = None
        match line:
            case p.Choose() if not any("decision" in action.needs for action in line.actions):
                times = 1
            case p.Do() if not any(map(exits_of, line.routine.body)):
                times = times_asked(line.routine.body)
            case p.If() if (then := times_asked(line.then)) == times_asked(line.otherwise):
                times = then
        if times is None:
            return None
        total += times
    return total
