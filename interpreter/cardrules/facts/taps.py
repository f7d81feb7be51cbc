"""What there is to tap on the table for each action, read from what the action does.

action draw:                                its source is the stock
    move top(stock) to my.hand
action place(card from my.hand,             its cards lie in `hand`
             n from 1 to 3):                `n` is a place in the row `column`
    move card to column[n]                  which is its destination
action drop(n from 1 to 5):                 `n` is a card of `hand`, perhaps unseen
    move my.hand[n] to discards
repeat 3 times:
    choose place                            so `place` repeats
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from cardrules.base.tree import Placed, walk
from cardrules.facts.lines import reach
from cardrules.ir import program as p


class Target(NamedTuple):
    """The zone that a number picks from: a place in its row, or with `is_depth`, a card in it."""

    zone: p.Zone
    is_depth: bool


class Taps(NamedTuple):
    # For each pick.
    targets: list[Target | None]
    # The zones that its cards are picked from, and those that it moves cards to.
    origins: set[str]
    destinations: set[str]
    # The pile that it takes from, or that it refills.
    source: p.Zone | None
    # Whether a player may make it several times running, a card at a time, and hear no news.
    repeats: bool
    # Whether the order of those cards matters.
    is_ordered: bool
    # Whether its own lines move cards.
    moves_cards: bool


_FOUND: WeakKeyDictionary[p.Program, dict[p.Routine, Taps]] = WeakKeyDictionary()


def taps(program: p.Program) -> dict[p.Routine, Taps]:
    """For each action."""
    if program not in _FOUND:
        looped = {action for routine in program.routines for action in _looped(routine.body, None)}
        actions = (routine for routine in program.routines if routine.kind == "action")
        _FOUND[program] = {action: _taps(action, program, action in looped) for action in actions}
    return _FOUND[program]


def _taps(action: p.Routine, program: p.Program, is_looped: bool) -> Taps:
    of_cards = [pick.items for pick in action.picks if "card" in pick.kind]
    own = list(walk(*action.body))
    moves = [node for node in reach(*action.body) if isinstance(node, p.Move)]
    is_quiet = not any(isinstance(node, p.Say | p.Show | p.Shuffle | p.Roll) for node in own)
    repeats = is_looped and is_quiet and [pick.kind for pick in action.picks] == ["card"]
    return Taps(
        [_target(action, pick.variable) for pick in action.picks],
        {name for items in of_cards for name in _zones_listed(items)},
        {move.zone.type.name for move in moves},
        _source(action, program),
        repeats,
        repeats and any(_keeps_order(node, program) for node in own if isinstance(node, p.Move)),
        any(isinstance(node, p.Move) for node in own),
    )


def _zones_listed(items: Placed) -> Iterator[str]:
    """Those that the items may come from. A zone that is only tested is not one."""
    match items:
        case p.Zone():
            yield items.name
        case p.Each():
            yield from _zones_listed(items.value or items.items)
        case p.Use(routine=p.Routine(value=value)) if value:
            for each in (value, *items.arguments):
                yield from _zones_listed(each)
        case _:
            for child in items.children():
                yield from _zones_listed(child)


def _keeps_order(move: p.Move, program: p.Program) -> bool:
    """Whether the cards go into a queue, or onto one's own pile that is played from the top."""
    name, trees = move.zone.type.name, (x for each in program.routines for x in each.trees())
    tops = (x.operands[-1] for x in walk(*trees) if isinstance(x, p.Operation) and x.name == "top")
    is_own = program.zones[name].owner == "player"
    return move.under or (is_own and any(zone.type.name == name for zone in tops))


def _looped(body: p.Block, bound: set[p.Variable] | None) -> Iterator[p.Routine]:
    """Actions that a loop offers to one player. `bound` is what the innermost loop sets."""
    for line in body:
        match line:
            case p.Choose(player=p.Local(variable=player)) if bound is not None:
                yield from () if player in bound else line.actions
            case p.Loop() | p.For():
                yield from _looped(line.body, _set_in(line))
            case p.If():
                yield from _looped(line.then + line.otherwise, bound)
            case p.Among() | p.Together():
                yield from _looped(line.body, bound)


def _set_in(loop: p.Loop | p.For) -> set[p.Variable]:
    nodes = list(walk(loop))
    changed = (node.target for node in nodes if isinstance(node, p.Assign))
    declared = {node.variable for node in nodes if isinstance(node, p.Let | p.For | p.Together)}
    return declared | {target.variable for target in changed if isinstance(target, p.Local)}


def _target(action: p.Routine, number: p.Variable) -> Target | None:
    def is_number(value: object) -> bool:
        return isinstance(value, p.Local) and value.variable is number

    for node in walk(*action.body, *action.trees()):
        match node:
            case p.Zone() if is_number(node.index):
                return Target(node, False)
            case p.Operation(name="item", operands=(p.Zone() as zone, index)) if is_number(index):
                return Target(zone, True)
    return None


def _source(action: p.Routine, program: p.Program) -> p.Zone | None:
    """A hand is never one, since a slip there would cost too much."""
    found = None
    for node in _own_lines_and_phases(action):
        match node:
            case p.Move(cards=p.Operation(name="top", operands=(*_, p.Zone() as source))):
                slot = program.zones[source.name]
                is_held = slot.owner != "table" and slot.visibility.sight(True, True) == p.ALL
                found = None if is_held or action.picks else source
                if isinstance(node.zone, p.Zone) and program.zones[node.zone.name].starts_full:
                    found = None if action.picks else node.zone
            case p.Move(cards=p.Zone(owner=None) as source, zone=p.Zone(owner=owner)) if owner:
                found = source if program.zones[source.name].visibility.top_only else found
    return found


def _own_lines_and_phases(action: p.Routine) -> Iterator[Placed]:
    for node in walk(*action.body):
        yield from walk(*node.routine.body) if isinstance(node, p.Do) else [node]
