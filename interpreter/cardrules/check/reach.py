"""Finds lines that play can never come to, and games that can never end."""

from __future__ import annotations

from enum import Flag, auto
from typing import assert_never

from cardrules.base.problems import Label, Problem, Span
from cardrules.check.checked import Checked
from cardrules.check.statements import heading
from cardrules.ir import program as p
from cardrules.syntax import nodes


class Exit(Flag):
    """The ways in which play can leave a line."""

    NEVER = 0
    ONWARD = auto()
    GIVES = auto()
    ENDS = auto()
    BREAKS = auto()


def reach_problems(program: Checked) -> list[Problem]:
    if program.play is None:
        return []
    reach = _Reach(program)
    if Exit.ENDS in reach.routine(program.play):
        return reach.problems()
    endings = [part for part in program.rules.parts.values() if isinstance(part, nodes.Ending)]
    if not endings:
        advice = "add an `ending` that says when the game is over, and who wins"
        return [Problem("no-ending", "this game has no way to end", program.play.span, advice)]
    message = "this game has no way to end: play never comes to an ending that could hold"
    advice = "test one after a phase or action that is played: `ending NAME, after PHASE:`"
    labels = tuple(Label(ending.name.span, "this never ends it") for ending in endings)
    return [Problem("no-ending", message, program.play.span, advice, labels=labels)]


class _Reach:
    def __init__(self, program: Checked) -> None:
        self._source = program.rules.source
        self._exits: dict[p.Routine, Exit] = {}
        # Each line that is cut off, and the line that cuts it off.
        self._cut: dict[Span, Span] = {}
        self._passed: set[Span] = set()

    def problems(self) -> list[Problem]:
        """An ending that is cut off in one place may be tested in another."""
        return [
            Problem(
                "unreachable",
                "play can never come to this line",
                heading(span),
                "move it to where it can be reached, or delete it",
                "warning",
                (Label(heading(cause), "play never goes on from here"),),
            )
            for span, cause in self._cut.items()
            if span not in self._passed and span.source is self._source
        ]

    def routine(self, routine: p.Routine) -> Exit:
        if routine not in self._exits:
            exits = self._block(routine.body)
            given = Exit.ONWARD if Exit.GIVES in exits else Exit.NEVER
            self._exits[routine] = exits & ~Exit.GIVES | given
            # The `give` that the checker adds stands at the routine's name.
            self._passed.add(routine.span)
        return self._exits[routine]

    def _block(self, block: p.Block) -> Exit:
        exits = Exit.NEVER
        for place, line in enumerate(block):
            self._passed.add(line.span)
            leaves = self._line(line)
            exits |= leaves & ~Exit.ONWARD
            if Exit.ONWARD not in leaves:
                for following in block[place + 1 : place + 2]:
                    self._cut.setdefault(following.span, line.span)
                return exits
        return exits | Exit.ONWARD

    def _line(self, line: p.Statement) -> Exit:
        match line:
            case p.Give():
                return Exit.GIVES
            case p.End():
                return Exit.ENDS
            case p.Do():
                return self.routine(line.routine)
            case p.Choose():
                exits = Exit.NEVER if line.actions else Exit.ONWARD
                for action in line.actions:
                    exits |= self.routine(action)
                return exits
            case p.If(test=p.Constant(value=holds)):
                return self._block(line.then if holds else line.otherwise)
            case p.If():
                return self._block(line.then) | self._block(line.otherwise)
            case p.Break():
                return Exit.BREAKS
            case p.Loop(until=None | p.Constant(value=False)):
                exits = self._block(line.body) & ~Exit.ONWARD
                return exits & ~Exit.BREAKS | Exit.ONWARD if Exit.BREAKS in exits else exits
            case p.Among():
                return self._block(line.body)
            case p.Loop() | p.For() | p.Together():
                return self._block(line.body) & ~Exit.BREAKS | Exit.ONWARD
            case p.Move() | p.Deal() | p.Swap() | p.Shuffle() | p.Roll() | p.Let() | p.Assign():
                return Exit.ONWARD
            case p.Show() | p.ShowTrack() | p.PointOut() | p.Say():
                return Exit.ONWARD
            case _:
                assert_never(line)
