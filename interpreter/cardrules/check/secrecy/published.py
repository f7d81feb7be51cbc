"""Decides whether a secret value is one that its routine also puts in a track, for all to see.

    set my.total to sum(my.hand.number)
    say "{me} has {sum(my.hand.number)}."       # no secret: it is in the track

A value that only looks like the track's may be of another player, or of a hand that has changed
since. Such files have always loaded, so that is a warning, and only the strict reading finds it.
"""

from __future__ import annotations

from collections.abc import Hashable
from itertools import count

from cardrules.ir import program as p
from cardrules.ir.equivalence import shape


class LookAlikes:
    """The values that one routine puts in public tracks."""

    def __init__(self, program: p.Program, routine: p.Routine) -> None:
        self._tracks, self._clock = program.tracks, count()
        self._values: dict[Hashable, list[list[p.Variable]]] = {}
        # When each variable comes into reach, and when it goes out.
        self._lives: dict[p.Variable, range] = {}
        self._block(routine.body, routine.parameters)

    def _block(self, block: p.Block, declared: list[p.Variable]) -> None:
        born = dict.fromkeys(declared, next(self._clock))
        for line in block:
            if isinstance(line, p.Let | p.Roll):
                born[line.variable] = next(self._clock)
            elif isinstance(line, p.Assign) and isinstance(line.target, p.Track):
                if self._tracks[line.target.name].visibility.is_public:
                    outline, variables = _outline(line.value)
                    self._values.setdefault(outline, []).append(variables)
            elif isinstance(line, p.If):
                self._block(line.then, [])
                self._block(line.otherwise, [])
            elif isinstance(line, p.Loop | p.For | p.Among | p.Together):
                self._block(line.body, [line.variable] if isinstance(line, p.For) else [])
        end = next(self._clock)
        self._lives.update((variable, range(start, end)) for variable, start in born.items())

    def has(self, value: p.Value) -> bool:
        """Whether one of them could be spelt as this is, by some choice of names."""
        if not self._values:
            return False
        outline, variables = _outline(value)
        return any(
            all(map(self._could_share_a_name, variables, others))
            for others in self._values.get(outline, ())
        )

    def _could_share_a_name(self, one: p.Variable, other: p.Variable) -> bool:
        first, second = (self._lives.get(each, range(0)) for each in (one, other))
        return one is other or first.stop <= second.start or second.stop <= first.start


def _outline(value: p.Value) -> tuple[Hashable, list[p.Variable]]:
    """Its shape with the designer's names left out, and the variables that had them."""
    variables = []

    def meaning(variable: p.Variable) -> str:
        if variable.name in ("me", "it", ""):
            return variable.name or "it"
        variables.append(variable)
        return ""

    return shape(value, meaning), variables
