"""Chooses among more ways to pick several cards than can be listed.

A few dozen are raced. The best of those then meet their neighbours, which have one card more, fewer
or changed, and so on. A neighbour need not be among the listed moves.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from random import Random

from cardrules.engine.picking import is_legal, move_with, random_way
from cardrules.engine.state import State
from cardrules.runtime.moves import Move, OpenPick, SeatMove

# The ways in one race, and how many of the best go on to the next.
WIDEST, KEPT = 48, 6
RACES = 3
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


def shortlist(
    moves: list[Move], sample: State, race: Callable[[list[Move]], list[Move]], luck: Random
) -> list[Move]:
    """`moves` are the most liked first, and `race` puts some in order, the best first."""
    others = [move for move in moves if not picks_several(move)]
    ways = [move for move in moves if picks_several(move)]
    # The policy's prior says little about which cards, so half of the places go by lot.
    runners = ways[: WIDEST // 2] + luck.sample(ways[WIDEST // 2 :], WIDEST // 2)
    picks = {(pick.action, pick.values): pick for pick in sample.open_picks()}
    raced: set[Move] = set()
    for _ in range(RACES):
        raced.update(runners)
        runners = race(runners)[:KEPT]
        for move in runners[:]:
            pick = picks[move.routine, move.values[:-1]]
            for way in _neighbours(set(move.values[-1]), pick, luck):
                if len(runners) >= WIDEST:
                    break
                if is_legal(sample, pick, way) and (new := _move(sample, pick, way)) not in raced:
                    raced.add(new)
                    runners.append(new)
    return others + runners


def _neighbours(cards: set[int], pick: OpenPick, luck: Random) -> Iterator[set[int]]:
    yield from (cards ^ {card} for card in luck.sample(pick.items, len(pick.items)))
    swaps = [{one, other} for one in sorted(cards) for other in pick.items if other not in cards]
    yield from (cards ^ swap for swap in luck.sample(swaps, min(len(swaps), WIDEST)))


def _move(sample: State, pick: OpenPick, cards: Collection[int]) -> Move:
    """A sample names alike copies as its seat does, so the match must be told that this does."""
    move = move_with(sample, pick, cards)
    return SeatMove.of(move, move)
