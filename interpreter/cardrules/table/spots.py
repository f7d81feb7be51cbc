"""Names the things that are tapped to make a move.

card:7H          a card                 seat:1             a player
zone:12          a zone                 category:speed     a category
zone:4:2         its third card         pick:bid:0:3       anything else: a button's value
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from cardrules.engine.state import State
from cardrules.facts.taps import taps
from cardrules.ir import program as p
from cardrules.runtime.layout import Layout
from cardrules.runtime.moves import Move, OpenPick

Spot = str


class Way(NamedTuple):
    """A legal move; or all those that end in one open pick, with the picks before that."""

    action: p.Routine
    values: tuple[Any, ...]
    spots: tuple[Spot, ...]
    move: Move | None = None
    open: OpenPick | None = None


def ways_of(state: State) -> list[Way]:
    spots = Spots(state.code, state.to_move or 0)
    closed = (x for x in state.moves() if not (x.values and x.routine.picks[-1].is_open))
    return [
        *(Way(x.routine, x.values, spots.of(x.routine, x.values), move=x) for x in closed),
        *(
            Way(x.action, x.values, spots.of(x.action, x.values), open=x)
            for x in state.open_picks()
        ),
    ]


def is_card(spot: Spot) -> bool:
    return spot.startswith("card:")


def zone_at(spot: Spot) -> int | None:
    kind, _, rest = spot.partition(":")
    number = rest.partition(":")[0]
    return int(number) if kind == "zone" and number.isdecimal() and len(number) < 9 else None


def kind_of(spot: Spot) -> str:
    """The same for spots that are alternatives to each other, such as a bid's levels."""
    return ":".join(spot.split(":")[: 3 if spot.startswith("pick:") else 1])


class Spots:
    """Those of one seat's moves."""

    def __init__(self, layout: Layout, seat: int) -> None:
        self._layout, self._seat, self._taps = layout, seat, taps(layout.program)

    def card(self, card: int) -> Spot:
        return f"card:{self._layout.card_ids[card]}"

    def card_at(self, spot: Spot) -> int | None:
        return self._layout.card_numbers.get(spot[len("card:") :]) if is_card(spot) else None

    def of(self, action: p.Routine, values: Sequence[Any]) -> tuple[Spot, ...]:
        """One for each of the action's first picks, which have these values."""
        return tuple(self._of_pick(action, values, at) for at in range(len(values)))

    def of_move(self, move: Move) -> list[Spot]:
        last = move.routine.picks[-1] if move.values else None
        if last is None or not last.is_open:
            return list(self.of(move.routine, move.values))
        cards = map(self.card, move.values[-1]) if last.size else ()
        return [*self.of(move.routine, move.values[:-1]), *cards]

    def source(self, action: p.Routine) -> Spot | None:
        """The pile that it takes from."""
        source = self._taps[action].source
        zone = self._zone_number(source, action, ()) if source else None
        return None if zone is None else f"zone:{zone}"

    def _of_pick(self, action: p.Routine, values: Sequence[Any], at: int) -> Spot:
        value, target = values[at], self._taps[action].targets[at]
        match action.picks[at].kind:
            case "card":
                return self.card(value)
            case "player":
                return f"seat:{value}"
            case "category":
                return f"category:{value}"
        if target and (zone := self._zone_number(target.zone, action, values)) is not None:
            return f"zone:{zone}:{value - 1}" if target.is_depth else f"zone:{zone}"
        return f"pick:{action.name}:{at}:{value}"

    def _zone_number(self, zone: p.Zone, action: p.Routine, values: Sequence[Any]) -> int | None:
        """None unless its owner and its place in the row follow from the picks alone."""
        layout = self._layout
        known = dict(zip(action.parameters, (self._seat, *values), strict=False))

        def value_of(value: p.Value | None, otherwise: int) -> Any:
            match value:
                case None:
                    return otherwise
                case p.Constant():
                    return value.value
                case p.Local():
                    return known.get(value.variable)
                case p.Operation(name="team_of", operands=(p.Local(variable=player),)):
                    return layout.team_of[known[player]] if player in known else None
            return None

        owner, position = value_of(zone.owner, 0), value_of(zone.index, 1)
        row = layout.zones.row[zone.name] or 1
        if not (isinstance(owner, int) and isinstance(position, int) and 1 <= position <= row):
            return None
        return layout.zones.start[zone.name] + owner * row + position - 1
