"""Finds the phases and actions that settle something, so that a table stops to show it.

phase trick:                                    asks, and settles nothing itself
    each player:
        choose play
    do take_trick(the(best players by height))
phase take_trick(winner):                       a result: it sweeps up the cards played
    move players.table to winner.taken
phase scoring:                                  a result: it speaks, and scores
    say "{me} scores {my.tricks}."
    add my.tricks to my.score
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import dropwhile

from cardrules.base.tree import Placed, walk
from cardrules.facts.lines import is_deal, reach, scoring_tracks, whole_zones
from cardrules.ir import program as p


def usual_results(program: p.Program, facing: Collection[str]) -> list[str]:
    """A phase that is only a step of a larger result is left out."""
    finder = _Finder(program, facing)
    found = [routine for routine in program.routines if finder.is_result(routine)]
    inner = {
        node.routine
        for routine in found
        if "decision" not in routine.needs
        for node in reach(*routine.body, with_effects=False)
        if isinstance(node, p.Do)
    }
    outer = {
        node.routine
        for routine in program.routines
        if "decision" in routine.needs or (routine not in found and routine not in inner)
        for node in walk(*routine.body)
        if isinstance(node, p.Do)
    }
    return list(dict.fromkeys(each.name for each in found if each in outer or each not in inner))


class _Finder:
    def __init__(self, program: p.Program, facing: Collection[str]) -> None:
        self._program, self._facing = program, set(facing)
        self._scoring = scoring_tracks(program)

    def is_result(self, routine: p.Routine) -> bool:
        if routine.kind not in ("action", "phase", "play") or routine.runs_anywhere:
            return False
        own = list(walk(*routine.body))
        if routine.kind == "action":
            shows_a_zone = any(isinstance(x, p.Show) and whole_zones(x.cards) for x in own)
            return self._sweeps(own) or (shows_a_zone and _speaks(own))
        every = list(reach(*routine.body, with_effects=False))
        deals = any(map(is_deal, every))
        if "decision" not in routine.needs:
            return self._sweeps(every) or (_speaks(every) and self._decides(every) and not deals)
        # What it says after its decisions would be gone with the next deal.
        last = list(dropwhile(lambda node: not _asks(node), own))
        return self._sweeps(last) or (_speaks(last) and (deals or self._decides(last)))

    def _sweeps(self, lines: Sequence[Placed]) -> bool:
        return any(isinstance(x, p.Move) and whole_zones(x.cards) & self._facing for x in lines)

    def _decides(self, lines: Sequence[Placed]) -> bool:
        """Whether they show cards, compare players or change a score."""
        for line in lines:
            match line:
                case p.Show(to=None) | p.ShowTrack(to=None):
                    return True
                case p.Ranked(verb="best") if line.variable.type.kind in ("player", "team"):
                    return True
                case p.Assign(target=p.Track(name=name, owner=owner), verb=verb):
                    if name in self._scoring or (owner and verb != "set"):
                        return True
        return False


def _speaks(lines: Sequence[Placed]) -> bool:
    return any(isinstance(line, p.Say) and line.to is None for line in lines)


def _asks(node: Placed) -> bool:
    return isinstance(node, p.Choose) or (
        isinstance(node, p.Do) and "decision" in node.routine.needs
    )
