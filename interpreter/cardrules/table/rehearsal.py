"""Tries moves out on a deal that is made from one seat's knowledge, so it gives nothing away."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from cardrules.base.problems import RulesError
from cardrules.engine.state import State
from cardrules.ir import program as p
from cardrules.knowledge.belief import Belief
from cardrules.runtime.faults import CAUGHT
from cardrules.runtime.moves import Move
from cardrules.runtime.table import Halt
from cardrules.table.menu import cards_picked

# The most cards that are counted ahead, of a pick that repeats.
MOST_IN_A_ROW = 30


class Rehearsal:
    def __init__(self, belief: Belief) -> None:
        self._belief, self._seat = belief, belief.seat
        self._after: dict[tuple[p.Routine, tuple[int, ...]], State | None] = {}

    @cached_property
    def _start(self) -> State | None:
        with suppress(RulesError):
            state = self._belief.sample(0)
            return state if state.to_move == self._seat else None
        return None

    def after(self, action: p.Routine, cards: Sequence[int]) -> State | None:
        """The match once each card has been picked in turn. None if they cannot all be."""
        if not cards:
            return self._start
        key = action, tuple(cards)
        if key not in self._after:
            self._after[key], before = None, self.after(action, cards[:-1])
            if before and cards[-1] in self.following(action, cards[:-1]):
                with suppress(RulesError):
                    state = before.copy()
                    state.play(state.code.moves[action][(cards[-1],)])
                    state.moves()
                    self._after[key] = state
        return self._after[key]

    def following(self, action: p.Routine, cards: Sequence[int]) -> list[int]:
        """The cards that could be picked straight after these."""
        state = self.after(action, cards)
        if state is None or state.to_move != self._seat or state.shuffles > self._shuffles:
            return []
        return [move.values[0] for move in state.moves() if move.routine is action]

    @property
    def _shuffles(self) -> int:
        return self._start.shuffles if self._start else 0

    def most_in_a_row(self, action: p.Routine) -> int:
        cards: list[int] = []
        while len(cards) < MOST_IN_A_ROW and (following := self.following(action, cards)):
            cards.append(following[0])
        return len(cards)

    def destination(self, move: Move) -> int | None:
        """The zone that the move's own lines take its first card to."""
        cards = cards_picked([pick.kind for pick in move.routine.picks], move.values)
        if not cards or self._start is None:
            return None
        state = self._start.copy()
        with suppress(Halt, *CAUGHT):
            perform = state.code.plain.performers[move.routine]
            perform(state, state.zones, state.values, self._seat, move.values)
        zone = next((at for at, zone in enumerate(state.zones) if cards[0] in zone), None)
        return None if zone is None or cards[0] in self._start.zones[zone] else zone
