"""Whose eyes a match is seen through: a seat's, a referee's, or those of somebody looking on."""

from __future__ import annotations

from typing import NamedTuple

from cardrules import Match
from cardrules.engine import events
from cardrules.engine.match import state_of
from cardrules.engine.state import History, State
from cardrules.engine.watching import Watcher, watcher_of


class Viewpoint(NamedTuple):
    # None for a referee or an onlooker.
    seat: int | None
    sight: list[int]
    log: events.Log
    logged: int

    def events(self, since: int = 0) -> list[events.Event]:
        return events.unrolled(self.log, self.logged - since)


def viewpoint(match: Match, seat: int | None) -> Viewpoint:
    """With no seat, that of the referee, who sees every card."""
    memory = watcher_of(state_of(match)).memories[-1 if seat is None else seat]
    return Viewpoint(seat, memory.sight, memory.log, memory.logged)


class Onlooker:
    """Sees only what every seat sees. It follows one match, and only forwards."""

    def __init__(self, match: Match) -> None:
        self._real = state_of(match)
        code = self._real.code
        state = State(code, self._real.origin)
        self._watcher = state.watcher = Watcher(state)
        # Before play, every seat knows the same.
        self._memory = self._watcher.memories[0].copy()
        sights = map(code.sight, code.everyone)
        self._memory.sight = [min(each) for each in zip(*sights, strict=True)]
        self._watcher.memories.insert(code.players, self._memory)
        state.run(state.step)
        self._followed: History = None

    def viewpoint(self) -> Viewpoint:
        for move in self._real.moves_since(self._followed):
            self._watcher.play(move)
        self._followed = self._real.history
        return Viewpoint(None, self._memory.sight, self._memory.log, self._memory.logged)
