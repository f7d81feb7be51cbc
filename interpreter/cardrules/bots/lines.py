"""What to try. Mostly it is each move, but copies of a card are tried once.

Where a seat makes several moves in a row and learns nothing between them, as in laying a set a card
at a time, each whole run is one line. Otherwise the policy would choose the later moves, and the
first would be judged by its mistakes.
"""

from __future__ import annotations

from collections import deque
from weakref import WeakKeyDictionary

from cardrules.base.problems import RulesError
from cardrules.base.tree import walk
from cardrules.bots.wide_picks import picks_several
from cardrules.compiler.compiled import Compiled
from cardrules.engine.state import State
from cardrules.ir import program as p
from cardrules.runtime.layout import ALL
from cardrules.runtime.moves import Move, likeness

Line = tuple[Move, ...]
MOST_RUNS = 100
_SAME: WeakKeyDictionary[Compiled, list[int]] = WeakKeyDictionary()


def lines_to_try(
    moves: list[Move], sample: State, room: int, in_secret: bool
) -> dict[Line, list[Move]]:
    """Each line, with the moves that begin it. There are more than moves only if there is room."""
    single: dict[Line, list[Move]] = {(move,): [move] for move in moves}
    try:
        return _runs(moves, sample, min(room, MOST_RUNS), in_secret) or single
    except RulesError:
        return single


def _runs(moves: list[Move], sample: State, room: int, in_secret: bool) -> dict[Line, list[Move]]:
    """Runs that leave the same cards in each zone are one line, unless made `in_secret`."""
    code, seat = sample.code, sample.to_move or 0
    unseen = [number for number, sight in enumerate(code.sight(seat)) if sight != ALL]
    hidden = [(n, set(sample.zones[n])) for n in unseen if n < len(sample.zones)]
    in_order = list if in_secret else sorted
    firsts: dict[str, list[Move]] = {}
    found: dict[Line, list[Move]] = {}
    waiting: deque[tuple[Line, State]] = deque(((move,), sample) for move in moves)
    while waiting and len(found) + len(waiting) <= 2 * room and len(found) <= room:
        line, state = waiting.popleft()
        state = state.copy()
        state.stops_at_shuffle = True
        state.play(line[-1])
        is_mine = state.to_move == seat and state.shuffles == sample.shuffles
        goes_on = is_mine and all(cards.issubset(state.zones[n]) for n, cards in hidden)
        if not goes_on and len(line) == 1:
            found[line] = [line[0]]
            continue
        # What a run leads to may rest on hidden cards, so runs are compared by their moves too.
        key = repr((list(map(in_order, state.zones)), state.values, sorted(line)))
        if key in firsts:
            firsts[key].append(line[0])
        elif goes_on:
            firsts[key] = [line[0]]
            waiting += (((*line, move), state) for move in without_copies(state.moves(), state))
        else:
            found[line] = firsts[key] = [line[0]]
    return {} if waiting else found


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
