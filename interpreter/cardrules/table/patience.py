"""Finds the rest of a patience that is as good as won, so that nobody has to tap it all out."""

from __future__ import annotations

from cardrules.base.problems import RulesError
from cardrules.engine.state import State
from cardrules.facts.lines import reach
from cardrules.facts.looks import looks
from cardrules.ir import program as p
from cardrules.runtime.layout import NONE
from cardrules.runtime.moves import Move
from cardrules.table.viewpoints import Viewpoint

# It gives up after so many moves in a row that score nothing: enough to turn a stock over twice.
MOST_IDLE_MOVES = 60
MOST_MOVES = 2000


def winning_moves(eyes: Viewpoint) -> list[Move]:
    """Empty unless the player knows where every card is, and nothing is left to decide.

    That is, it is won by making any move that scores, and turning the stock while there is none.
    """
    code, zones = eyes.belief.code, eyes.belief.zones
    # A column that is still face down is for the player to turn up, even if they can name it.
    shapes = looks(code.program).shapes
    is_buried = any(
        cards and sight == NONE and shapes[place.name] != "stack"
        for place, cards, sight in zip(code.zones.places, zones, eyes.sight, strict=False)
    )
    if is_buried or not code.program.scores or any(None in zone for zone in zones):
        return []
    state, moves, idle = eyes.belief.sample(0), list[Move](), 0
    try:
        while state.to_move is not None and idle < MOST_IDLE_MOVES and len(moves) < MOST_MOVES:
            if not (step := _next_step(state)):
                break
            idle = 0 if step[1].scores() > state.scores() else idle + 1
            moves.append(step[0])
            state = step[1]
    except RulesError:
        return []
    # Unless every card is home, and only that scores, better moves might have scored more.
    homes = {
        place.name for place, cards in zip(code.zones.places, state.zones, strict=False) if cards
    }
    scored = {x.name for x in reach(*code.program.scores.trees()) if isinstance(x, p.Place)}
    is_all_home = len(homes) == 1 and scored == homes
    return moves if state.winners and state.shuffles == 0 and is_all_home else []


def _next_step(state: State) -> tuple[Move, State] | None:
    score, confirmed, idle = state.scores(), looks(state.code.program).confirmed, None
    for move in state.moves():
        after = state.copy()
        after.play(move)
        if after.scores() > score:
            return move, after
        if not (idle or move.values or move.action in confirmed):
            idle = move, after
    return idle
