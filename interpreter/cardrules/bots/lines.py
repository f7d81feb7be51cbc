"""What to try. Mostly it is each move, but copies of a card are tried once.

Where a seat makes several moves in a row, a line may have two:

    two cards to put down, in either order      each pair is one line
    cards one at a time, then a move to stop    each card, and each card and then the stop

Otherwise the policy would choose the second move, and the first would be judged by its mistakes.
"""

from __future__ import annotations

from weakref import WeakKeyDictionary

from cardrules.base.problems import RulesError
from cardrules.base.tree import walk
from cardrules.bots.wide_picks import picks_several
from cardrules.compiler.compiled import Compiled
from cardrules.engine.state import State
from cardrules.ir import program as p
from cardrules.runtime.moves import Move, likeness

Line = tuple[Move, ...]
_SAME: WeakKeyDictionary[Compiled, list[int]] = WeakKeyDictionary()


def lines_to_try(moves: list[Move], sample: State, room: int) -> dict[Line, list[Move]]:
    """Each line, with the moves that begin it. There are more than moves only if there is room."""
    single: dict[Line, list[Move]] = {(move,): [move] for move in moves}
    if room <= len(moves):
        return single
    try:
        lines = _pairs(moves, sample, room) or single | _with_stops(moves, sample)
    except RulesError:
        return single
    return lines if len(lines) <= room else single


def _after(state: State, *moves: Move) -> State:
    state = state.copy()
    for move in moves:
        state.play(move)
    return state


def _pairs(moves: list[Move], sample: State, room: int) -> dict[Line, list[Move]]:
    if not 2 < len(moves) * (len(moves) - 1) <= 2 * room:
        return {}
    for move in moves:
        after = _after(sample, move)
        is_same = (after.to_move, after.step) == (sample.to_move, sample.step)
        if not is_same or set(after.moves()) != set(moves) - {move}:
            return {}
    one, other = _after(sample, *moves[:2]), _after(sample, moves[1], moves[0])
    if list(map(sorted, one.zones)) != list(map(sorted, other.zones)) or one.values != other.values:
        return {}
    if (one.to_move, one.step) == (sample.to_move, sample.step):
        return {}
    return {(a, b): [a, b] for place, a in enumerate(moves) for b in moves[place + 1 :]}


def _with_stops(moves: list[Move], sample: State) -> dict[Line, list[Move]]:
    """A stop is the only move that picks no card, at a choice that follows the picking of one."""
    lines: dict[Line, list[Move]] = {}
    for move in filter(_picks_card, moves):
        after = _after(sample, move)
        legal = after.moves() if after.to_move == sample.to_move else []
        stops = [then for then in legal if not _picks_card(then)]
        if len(stops) == 1 and any(then.action == move.action for then in legal):
            lines[move, stops[0]] = [move]
    return lines


def _picks_card(move: Move) -> bool:
    return any(pick.kind in ("card", "cards") for pick in move.routine.picks)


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
