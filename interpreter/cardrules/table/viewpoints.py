"""Whose eyes a match is seen through: a seat's, a referee's, or an onlooker's."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from cardrules.api.match import Match, state_of
from cardrules.base.chain import EMPTY
from cardrules.base.problems import RulesError
from cardrules.engine.state import History, State
from cardrules.knowledge import events
from cardrules.knowledge.belief import Belief
from cardrules.knowledge.to_belief import belief_of
from cardrules.knowledge.tracker import Tracker, watcher_of


class Viewpoint(NamedTuple):
    """All that one viewer knows at one moment."""

    # None for a referee or an onlooker.
    seat: int | None
    sight: list[int]
    log: events.Log
    logged: int
    belief: Belief

    def events(self, since: int = 0) -> list[events.Event]:
        return self.log.since(since)


def viewpoint(match: Match, seat: int | None) -> Viewpoint:
    """With no seat, that of the referee, who sees every card."""
    watcher = watcher_of(state_of(match), with_referee=seat is None)
    number = match.players if seat is None else seat
    memory = watcher.memories[number]
    return Viewpoint(seat, memory.sight, memory.log, memory.logged, belief_of(watcher, number))


def picks_in_secret(match: Match) -> bool:
    """Whether some action on offer would keep from another seat what it picks."""
    for move in {move.action: move for move in match.legal_moves() if move.args}.values():
        after = match.copy()
        with suppress(RulesError):
            after.apply(move)
            for seat in range(match.players):
                heard = viewpoint(after, seat).events(viewpoint(match, seat).logged)
                if any(isinstance(e, events.Moved) and e.values != move.values for e in heard[:1]):
                    return True
    return False


class Onlooker:
    """Sees only what every seat sees. It follows one match, and only forwards."""

    def __init__(self, match: Match) -> None:
        code = state_of(match).code
        state = State(code, state_of(match).origin)
        self._watcher = state.watcher = Tracker(state, onlooker=True)
        state.run(state.step)
        self._followed: History = EMPTY

    def viewpoint(self, match: Match) -> Viewpoint:
        for move in state_of(match).moves_since(self._followed):
            self._watcher.play(move)
        self._followed, memory = state_of(match).history, self._watcher.memories[-1]
        belief = belief_of(self._watcher, match.players + 1)
        return Viewpoint(None, memory.sight, memory.log, memory.logged, belief)
