"""Moves that pick several cards, of which there may be too many ways to list."""

from __future__ import annotations

from collections.abc import Collection
from random import Random

from cardrules.engine.picking import move_with, random_way
from cardrules.engine.state import State
from cardrules.runtime.moves import Move, OpenPick, SeatMove

# Ways that are drawn at random, for each pick that is not listed in full.
DRAWN = 12


def picks_several(move: Move) -> bool:
    return bool(move.values) and move.routine.picks[-1].kind == "cards"


def unlisted_moves(sample: State, luck: Random, count: int = DRAWN) -> list[Move]:
    """Some legal moves of the picks of several cards that are not listed in full."""
    picks = [pick for pick in sample.open_picks() if pick.kind == "cards" and not pick.is_listed]
    chosen = luck.choices(picks, k=count) if picks else []
    drawn = ((pick, random_way(sample, pick, luck)) for pick in chosen)
    return [_move(sample, pick, way) for pick, way in drawn if way is not None]


def _move(sample: State, pick: OpenPick, cards: Collection[int]) -> Move:
    """A sample names alike copies as its seat does, so the match must be told that this does."""
    move = move_with(sample, pick, cards)
    return SeatMove.of(move, move)
