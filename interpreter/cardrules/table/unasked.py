"""Decisions that a table settles itself, since the engine has no clock and must always ask.

Everybody is asked whether they answer a card, or being asked would give their hand away. So the
table passes for somebody who has no answer. A `race` is one decision, "who was first, or nobody".
"""

from __future__ import annotations

from cardrules.api.match import Match, state_of
from cardrules.bots import reactions
from cardrules.engine.state import State
from cardrules.runtime.moves import Move


def is_forced_pass(state: State) -> bool:
    """Whether the player to move is asked for an answer, and has none."""
    is_asked = state.to_move is not None and state.code.decisions[state.step].manner == "answer"
    return is_asked and len(state.moves()) == 1


def race_moves(state: State, seat: int) -> list[Move]:
    """The seat's own calls, in the race that is under way."""
    return [move for move in state.moves()[:-1] if move.values[0] == seat]


def race_ending(match: Match, bots: list[int]) -> tuple[float, Move]:
    """After how many seconds the race ends, and with which move, unless a person calls first."""
    state = state_of(match)
    sample = state_of(match.seat(match.to_move or 0).sample())
    calls = reactions.calls(sample, bots, f"{state.origin.seed} {len(state.history)}")
    return calls[0] if calls else (reactions.WAIT, state.moves()[-1])
