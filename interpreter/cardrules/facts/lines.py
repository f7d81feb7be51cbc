"""Small questions about the lines of a program, which several facts ask."""

from __future__ import annotations

from collections.abc import Iterator

from cardrules.base.tree import Placed, walk
from cardrules.ir import program as p

_JOINS = ("joined", "followed_by")


def reach(*roots: Placed, with_effects: bool = True) -> Iterator[Placed]:
    """These nodes, and those of every phase that they do and define that they use, once each.

    Without effects, it leaves out whatever cards may set off.
    """
    waiting, seen = list(roots), set[p.Routine]()
    while waiting:
        for node in walk(waiting.pop(0)):
            yield node
            if isinstance(node, p.Do | p.Use) and node.routine not in seen:
                seen.add(node.routine)
                if with_effects or not node.routine.runs_anywhere:
                    waiting += node.routine.trees()


def whole_zones(cards: p.Value) -> set[str]:
    """The zones that a value takes whole: `table` in `players.table + [card]`."""
    match cards:
        case p.Zone():
            return {cards.name}
        case p.Each(value=value, test=None) if value:
            return whole_zones(value)
        case p.Operation(name=name) if name in _JOINS:
            return set().union(*map(whole_zones, cards.operands))
    return set()


def is_deal(line: Placed) -> bool:
    """Whether it deals, or gathers up the whole deck."""
    return isinstance(line, p.Deal) or (isinstance(line, p.Move) and is_whole_deck(line.cards))


def is_whole_deck(cards: p.Value) -> bool:
    return isinstance(cards, p.Operation) and cards.name == "deck"


def scoring_tracks(program: p.Program) -> list[str]:
    read = reach(*program.scores.trees()) if program.scores else ()
    return list(dict.fromkeys(node.name for node in read if isinstance(node, p.Track)))


def tracks_changed(routine: p.Routine) -> set[str]:
    changes = (node.target for node in reach(*routine.body) if isinstance(node, p.Assign))
    return {target.name for target in changes if isinstance(target, p.Track)}


def reads_no_secret(program: p.Program, root: Placed) -> bool:
    """It may count a hidden zone, and read the top of one whose top is seen by all."""
    nodes, slots = list(reach(root)), program.zones | program.tracks
    uses = {id(each): x.name for x in nodes if isinstance(x, p.Operation) for each in x.operands}
    return not any(isinstance(node, p.Can) for node in nodes) and all(
        slots[node.name].visibility.is_public
        or uses.get(id(node)) in ("count", "any", "none")
        or (uses.get(id(node)) == "top" and slots[node.name].visibility.audience == "all")
        for node in nodes
        if isinstance(node, p.Place)
    )
