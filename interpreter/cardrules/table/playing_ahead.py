"""Lets every seat choose at once in `together`, though the engine asks them one after another.

In the pass at Hearts the engine asks seats 0, 0, 0, 1, 1, 1, 2… While seat 0 is still thinking,
seat 2 gets a private copy of the match:

    the true match    0 to move
    seat 2's copy     0 0 0 1 1 1 (made up at random)   2 2 2 (its own moves)   stop

The checker has proved that no turn in the block depends on another, and a seat hears nothing of the
others' moves until the block ends. So the copy offers the moves that the true match will, and shows
the seat just what it would see there. The copy stops short of the end of the block, where the
made-up moves would come to light.
"""

from __future__ import annotations

from random import Random

from cardrules.api.match import Match, rulebook_of, state_of
from cardrules.base.problems import RulesError
from cardrules.engine.state import State
from cardrules.knowledge.tracker import Tracker
from cardrules.runtime.moves import Move
from cardrules.runtime.table import Halt
from cardrules.table.results import ResultTracker, result_tracker

# If the earlier seats' turns go on for longer than this, a later seat waits for them instead.
MOST_MADE_UP_MOVES = 500

# How many moves had been made when it began, and its step.
Block = tuple[int, int]


class _StopsAtTheEnd(ResultTracker):
    def __init__(self, watcher: Tracker, state: State) -> None:
        vars(self).update(vars(watcher.copy_for(state)))

    def end_together(self) -> None:
        raise Halt


def block_of(match: Match) -> Block | None:
    """Stands for the `together` block that is under way, if one is."""
    block = result_tracker(state_of(match)).block
    return (len(block.entry.history), block.entry.step) if block else None


def moves_in_block(match: Match) -> dict[int, list[str]]:
    """Each seat's, so far."""
    block, moves = result_tracker(state_of(match)).block, dict[int, list[str]]()
    for seat, move in block.moves if block else ():
        moves.setdefault(seat, []).append(str(move))
    return moves


class PrivateCopy:
    """One seat's turn in the block. `moves` are those that it has chosen so far."""

    def __init__(self, match: Match, seat: int) -> None:
        self.match, self.seat, self.moves = match, seat, list[Move]()

    def play(self, move: Move) -> None:
        after = _playing_on(self.match, move)
        if after.to_move == self.seat:
            # A fault in its next decision comes out now, before anything has changed.
            after.legal_moves()
        self.match = after
        self.moves.append(move)


def private_copy(match: Match, seat: int) -> PrivateCopy | None:
    """None if the seat has nothing more to choose in this block."""
    chance = Random(0)
    try:
        for _ in range(MOST_MADE_UP_MOVES):
            if match.to_move is None:
                break
            legal = match.legal_moves()
            if match.to_move == seat:
                return PrivateCopy(match, seat)
            match = _playing_on(match, chance.choice(legal))
    except RulesError:
        # It may be a fault that the real moves never meet.
        pass
    return None


def _playing_on(match: Match, move: Move) -> Match:
    watcher = result_tracker(state_of(match))
    watched = watcher.state.copy()
    watched.watcher = _StopsAtTheEnd(watcher, watched)
    watched.watcher.play(move)
    state = watched.copy()
    state.shadow = watched.watcher
    return Match(rulebook_of(match), state)
