"""What to try. Mostly it is each move, but copies of a card are tried once.

Where a seat makes several moves in a row and learns nothing between them, as in laying a set a card
at a time, each whole run is one line. Otherwise the policy would choose the later moves, and the
first would be judged by its mistakes. In a puzzle, one run is the whole game.
"""

from __future__ import annotations

from heapq import heappop, heappush
from itertools import count
from math import inf
from weakref import WeakKeyDictionary

from cardrules.base.problems import RulesError
from cardrules.base.tree import walk
from cardrules.bots.native_playouts import play_out
from cardrules.bots.playouts import Batch, Plan, after_move, has_secret_tracks
from cardrules.bots.wide_picks import picks_several
from cardrules.compiler.compiled import Compiled
from cardrules.engine.state import State
from cardrules.ir import program as p
from cardrules.knowledge.belief import Belief
from cardrules.runtime.layout import ALL
from cardrules.runtime.moves import Move, likeness

Line = tuple[Move, ...]
MOST_RUNS = 100
# For each run that there is room for, so many moves may be made in looking for them.
TRIES = 3
# In a puzzle, the work that a position counts for, and what each move costs, in points of aim.
PUZZLE_WORK, MOVE_COST = 3_000, 0.2
_SAME: WeakKeyDictionary[Compiled, list[int]] = WeakKeyDictionary()


def lines_to_try(
    moves: list[Move], sample: State, room: int, in_secret: bool
) -> dict[Line, list[Move]]:
    """Each line, with the moves that begin it. There are more than moves only if there is room.

    Runs that leave the same cards in each zone are one line, unless made `in_secret`.
    """
    single: dict[Line, list[Move]] = {(move,): [move] for move in moves}
    room, in_order = min(room, MOST_RUNS), list if in_secret else sorted
    firsts: dict[str, list[Move]] = {}
    found: dict[Line, list[Move]] = {}
    waiting = [(line, sample) for line in single]
    try:
        for line, before in waiting:
            if len(waiting) > TRIES * room:
                return single
            state = after_move(before, line[-1])
            # What a run leads to may rest on hidden cards, so runs are compared by their moves too.
            key = repr((list(map(in_order, state.zones)), state.values, sorted(line)))
            if key not in firsts and _goes_on(before, state):
                waiting += (((*line, x), state) for x in without_copies(state.moves(), state))
            elif key not in firsts:
                found[line] = firsts[key] = []
            firsts.setdefault(key, []).append(line[0])
    except RulesError:
        return single
    return found if 0 < len(found) <= room else single


def _goes_on(before: State, state: State) -> bool:
    """Whether the same seat is to move again, having learned nothing."""
    zones = zip(state.code.sight(before.to_move or 0), before.zones, state.zones, strict=False)
    is_mine = state.to_move == before.to_move and state.shuffles == before.shuffles
    return is_mine and all(x == ALL or set(old) <= set(new) for x, old, new in zones)


def puzzle_moves(
    moves: list[Move], sample: State, belief: Belief, plan: Plan, work: int
) -> list[Move]:
    """Best-first search by the aim. Gives the first move towards a win, or to where it got to.

    Where anything is hidden or left to chance, this is no puzzle, and all the moves are given.
    """
    sights = zip(sample.code.sight(0), sample.zones, strict=False)
    if has_secret_tracks(sample.code) or any(cards and x != ALL for x, cards in sights):
        return moves
    plan, seen, order = plan._replace(moves=0, uses_value=False), set[str](), count(1)
    waiting: list[tuple[float, int, Line, State]] = [(0, 0, (), sample)]
    first = moves
    while waiting and len(seen) <= work // PUZZLE_WORK:
        _, _, line, before = heappop(waiting)
        state = after_move(before, line[-1]) if line else before
        if state.shuffles > sample.shuffles or (state.to_move is None and not state.outcome):
            return moves
        if state.winners:
            return [line[0]]
        # Where cards have moved, the tracks are left out, since they may only count the moves.
        key = repr((state.zones, state.values if state.zones == before.zones else ()))
        if state.outcome or key in seen:
            continue
        seen.add(key)
        first, legal = ([line[0]], state.moves()) if line else (moves, moves)
        (row,) = play_out(Batch(belief, [0], [(x,) for x in legal], plan, work, [state])).rows
        for move, (aim, won) in zip(legal, row or (), strict=False):
            cost = -inf if won > 0 else MOVE_COST * len(line) - aim
            heappush(waiting, (cost, next(order), (*line, move), state))
    # If every way has been tried, none wins, and playouts can tell which loses least.
    return first if waiting else moves


def without_copies(legal: list[Move], sample: State) -> dict[Move, list[Move]]:
    """The moves by the first of each group that differ only in which copy of a card they pick."""
    alike = sample.code.always_alike
    if len(set(alike)) == len(alike) and not any(map(picks_several, legal)):
        return {move: [move] for move in legal}
    same = _SAME.get(sample.code) or _SAME.setdefault(sample.code, _same_to_the_rules(sample.code))
    zone_of = {card: zone for zone, cards in enumerate(sample.zones) for card in cards}
    # Copies are the same move only if they lie side by side.
    group_of: dict[int, tuple[int, int]] = {}
    for zone, cards in enumerate(sample.zones):
        for place, card in enumerate(cards):
            follows = place and alike[cards[place - 1]] == alike[card]
            group_of[card] = group_of[cards[place - 1]] if follows else (zone, place)
    groups: dict[object, list[Move]] = {}
    for move in legal:
        key = likeness(move, group_of.__getitem__, lambda card: (zone_of[card], same[card]))
        groups.setdefault(key, []).append(move)
    return {moves[0]: moves for moves in groups.values()}


def _same_to_the_rules(code: Compiled) -> list[int]:
    """For each card, the first that play treats just the same, as when suits count for nothing."""
    program, names, named = code.program, set[object](), set[str]()
    if program.marks:
        return code.always_alike
    routines = [*(x for x in program.routines if x.name not in program.columns), program.aim]
    for node in walk(*(tree for each in routines if each for tree in each.trees())):
        if isinstance(node, p.Field | p.Constant):
            names.add(node.name if isinstance(node, p.Field) else node.value)
        names.update(code.deck.categories if isinstance(node, p.Score) else ())
        named.update(node.ids if isinstance(node, p.NamedCards) else ())
    for meld in program.melds.values():
        names.update(meld.same, [meld.consecutive, "wild"])
    derived = {name: None for card in code.deck.cards for name in card.derived}
    columns = [
        code.column(x) for x in (*code.deck.fields, *program.columns, *derived) if x in names
    ]
    singled = {code.alike[code.card_numbers[id]] for id in named if id in code.card_numbers}
    firsts: dict[object, int] = {}
    keys = (
        card if code.alike[card] in singled else repr([column[card] for column in columns])
        for card in range(code.deck_size)
    )
    return [firsts.setdefault(key, card) for card, key in enumerate(keys)]
