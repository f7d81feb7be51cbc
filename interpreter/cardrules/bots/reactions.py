"""How quickly computer players call in a `race`. The engine has no clock: a table keeps time."""

from __future__ import annotations

from collections.abc import Collection
from math import log
from random import Random

from cardrules.engine.state import State
from cardrules.runtime.moves import Move

# Seconds after which a table says that nobody called.
WAIT = 2.5
# A child takes about this long to see a match and reach for it. Times spread log-normally.
USUAL_SECONDS, SPREAD, QUICKEST = 1.3, 0.3, 0.6
# How often a player calls although no tip says that it should.
SLIPS = 0.02


def is_race(state: State) -> bool:
    return state.to_move is not None and state.code.decisions[state.step].manner == "race"


def calls(state: State, seats: Collection[int], seed: int | str) -> list[tuple[float, Move]]:
    """When each of these seats calls, and with which move, soonest first. Some may not call.

    Where an action has tips, they say when to make it. Give each race a seed of its own.
    """
    *moves, _nobody = state.moves()
    found = []
    for seat in seats:
        luck = Random(f"race {seed}, seat {seat}")
        seconds = round(max(QUICKEST, luck.lognormvariate(log(USUAL_SECONDS), SPREAD)), 3)
        own = [move for move in moves if move.values[0] == seat]
        if luck.random() >= SLIPS:
            own = [move for move in own if not move.routine.tips or state.tips(move)]
        if own and seconds < WAIT:
            found.append((seconds, luck.choice(own)))
    return sorted(found, key=lambda call: call[0])


def first_call(state: State, seed: int | str) -> Move:
    """How a race ends where nobody is timed, so that every seat has a computer's reactions."""
    found = calls(state, state.code.everyone, seed)
    return found[0][1] if found else state.moves()[-1]
