"""A seat's legal moves, each with the things on the table to tap for it.

No game says where to tap: that is read from what its actions do.

    action draw:                              tap the stock           zone:0
        move top(stock) to my.hand
    action place(card from my.hand,           tap the card,           card:7H
                 n from 1 to 3):              and then that column    zone:12
        move card to column[n]
    action drop(n from 1 to 5):               tap that card, unseen   zone:4:2
        move my.hand[n] to discards
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from cardrules import Move
from cardrules.base.decimals import plain
from cardrules.base.tree import Placed, walk
from cardrules.ir import program as p
from cardrules.runtime.layout import Layout
from cardrules.runtime.moves import OpenPick
from cardrules.table.menu import is_listed
from cardrules.table.session import View
from cardrules.wording.narration import Narrator

Json = dict[str, Any]


class Target(NamedTuple):
    """The zone that a number picks from: a place in its row, or with `is_depth`, a card in it."""

    zone: p.Zone
    is_depth: bool


def offers_json(view: View, seat: int, narrator: Narrator) -> list[Json]:
    """All the moves that end in one open pick are one offer."""
    offers = []
    ways: dict[tuple[p.Routine, tuple[Any, ...]], list[Move]] = {}
    for move in (entry.move for entry in view.menu):
        if move.values and move.routine.picks[-1].is_open:
            ways.setdefault((move.routine, move.values[:-1]), []).append(move)
        else:
            offers.append(_offer(move, move.values, seat, narrator))
    for pick in view.picks:
        moves = ways[pick.action, pick.values]
        offer = _offer(moves[0], pick.values, seat, narrator)
        offer["text"] = " ".join(moves[0].split()[: 1 + len(pick.values)])
        offers.append(offer | {"open": _open_pick(pick, moves, narrator.code)})
    return offers


def _open_pick(pick: OpenPick, moves: list[Move], layout: Layout) -> Json:
    found: Json = {"kind": pick.kind, "fewest": plain(pick.fewest), "most": plain(pick.most)}
    if pick.kind == "cards":
        found["items"] = [layout.card_ids[card] for card in pick.items]
        found["sets"] = [move.args[-1] for move in moves] if is_listed(pick) else None
    return found


def spots_of(move: Move, seat: int, narrator: Narrator) -> list[str]:
    """All that is tapped for a move."""
    last = move.routine.picks[-1:]
    several = move.args[-1] if last and last[0].kind == "cards" else ()
    offer = _offer(move, move.values, seat, narrator)
    spots = [each["spot"] for each in (offer, *offer["picks"]) if "spot" in each]
    return spots + [f"card:{card}" for card in several]


def _offer(move: Move, values: Sequence[Any], seat: int, narrator: Narrator) -> Json:
    """`values` are the move's, or those before an open pick."""
    action, layout = move.routine, narrator.code
    picked = list(zip(action.picks, values, _targets(action), strict=False))
    known = {pick.variable: value for pick, value, _ in picked}
    known |= {action.me: seat} if action.me else {}
    picks = [
        {
            "spot": _spot(pick, value, target, known, layout) or f"{action.name}:{at}:{value}",
            "label": narrator.value(pick.variable.type, value),
        }
        for at, (pick, value, target) in enumerate(picked)
    ]
    found: Json = {"text": str(move), "action": action.name, "picks": picks}
    found["verb"] = narrator.label(action.name)
    source = _source(action, layout.program)
    if source and (zone := _zone_number(source, known, layout)) is not None:
        found["spot"] = f"zone:{zone}"
    return found


def _spot(
    pick: p.Pick, value: Any, target: Target | None, known: dict[p.Variable, Any], layout: Layout
) -> str | None:
    match pick.kind:
        case "card":
            return f"card:{layout.card_ids[value]}"
        case "player":
            return f"seat:{value}"
        case "category":
            return f"category:{value}"
    if target is None or (zone := _zone_number(target.zone, known, layout)) is None:
        return None
    return f"zone:{zone}:{value - 1}" if target.is_depth else f"zone:{zone}"


@lru_cache(1000)
def _targets(action: p.Routine) -> list[Target | None]:
    return [_target(action, pick.variable) for pick in action.picks]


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


@lru_cache(1000)
def _source(action: p.Routine, program: p.Program) -> p.Zone | None:
    """The pile to tap for an action with no picks: the one whose top it takes, or that it refills.

    A hand is never one, since a slip there would cost too much.
    """
    found = None
    for node in () if action.picks else _all_that_it_does(action):
        match node:
            case p.Move(cards=p.Operation(name="top", operands=(*_, p.Zone() as source))):
                slot = program.zones[source.name]
                is_held = slot.owner != "table" and slot.visibility.sight(True, True) == p.ALL
                found = None if is_held else source
                if isinstance(node.zone, p.Zone) and program.zones[node.zone.name].starts_full:
                    found = node.zone
    return found


def _all_that_it_does(action: p.Routine) -> Iterator[Placed]:
    """Its own lines, and those of the phases that it does directly."""
    for node in walk(*action.body):
        yield from walk(*node.routine.body) if isinstance(node, p.Do) else [node]


def _zone_number(zone: p.Zone, known: dict[p.Variable, Any], layout: Layout) -> int | None:
    """None unless its owner and its place in the row follow from the picks alone."""

    def value_of(value: p.Value | None, otherwise: int) -> Any:
        match value:
            case None:
                return otherwise
            case p.Constant():
                return value.value
            case p.Local():
                return known.get(value.variable)
            case p.Operation(name="team_of", operands=(p.Local() as player,)):
                return layout.team_of[known[player.variable]] if player.variable in known else None
        return None

    owner, position = value_of(zone.owner, 0), value_of(zone.index, 1)
    row = layout.zones.row[zone.name] or 1
    if not (isinstance(owner, int) and isinstance(position, int) and 1 <= position <= row):
        return None
    return layout.zones.start[zone.name] + owner * row + position - 1
