"""One seat's own numbers for alike copies, so that an id tells it no more than the card's face.

A rival shows a Guard, draws a card, and lays a Guard. Whichever copy that truly is, this seat calls
it by the id of the one that it was shown. So each seat has its own arrangement of the deck's ids.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from cardrules.compiler.compiled import Compiled
from cardrules.engine.state import State
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.knowledge.stops import stops_of
from cardrules.runtime.moves import Move
from cardrules.runtime.watcher import UNTOLD


class Names(NamedTuple):
    # For each card, the mask of its alike copies. It is empty if the deck has none.
    copies: Sequence[int] = ()
    # The seat's number for each card, where that is not the card's own.
    changed: Mapping[int, int] = {}

    def of(self, card: int) -> int:
        return self.changed.get(card, card)

    def of_mask(self, mask: int) -> int:
        found = mask
        for card, name in self.changed.items():
            if (mask >> card ^ mask >> name) & 1:
                found ^= 1 << name
        return found

    def having(self, names: Mapping[int, int]) -> Names:
        changed = {card: name for card, name in {**self.changed, **names}.items() if card != name}
        return Names(self.copies, changed)

    def in_order(self, cards: Iterable[int]) -> Names:
        """With the names of each kind handed out again among these cards, lowest first."""
        kinds: dict[int, list[int]] = {}
        for card in cards if self.copies else ():
            kinds.setdefault(self.copies[card], []).append(card)
        names: dict[int, int] = {}
        for alike in (each for each in kinds.values() if each[1:]):
            names.update(zip(alike, sorted(map(self.of, alike)), strict=True))
        return self.having(names) if names else self


def renamed(type: t.Type, value: Any, names: Mapping[int, int]) -> Any:
    """The value, with each of its cards under the name that it has, if it has one."""
    if value in (None, UNTOLD) or not names:
        return value
    if type.kind == "list":
        return value.__class__(renamed(type.element, item, names) for item in value)
    return names.get(value, value) if type == t.CARD else value


def renamed_move(code: Compiled, move: Move, names: Mapping[int, int]) -> Move:
    if not names:
        return move
    return code.moves[move.routine][_renamed_picks(move.routine, move.values, names)]


def _renamed_picks(
    action: p.Routine, values: tuple[Any, ...], names: Mapping[int, int]
) -> tuple[Any, ...]:
    picks = zip(action.picks, values, strict=False)
    return tuple(renamed(pick.variable.type, value, names) for pick, value in picks)


def renamed_state(state: State, names: Mapping[int, int]) -> State:
    """The same match with these copies exchanged. It has no past, and is not for playing on."""
    if not names:
        return state
    code, twin = state.code, state.copy()
    twin.zones = [renamed(t.CARDS, zone, names) for zone in state.zones]
    code.sort_zones(twin.zones)
    types = {track: place.slot.type for track, place in enumerate(code.tracks.places, 1)}
    for _, slots in stops_of(code, state.step, state.values):
        types.update((slot, variable.type) for slot, variable in slots if variable)
    for slot, type in types.items():
        twin.values[slot] = renamed(type, state.values[slot], names)
    twin.legal = state.legal and [renamed_move(code, move, names) for move in state.legal]
    twin.partial = {
        (action, _renamed_picks(action, picks, names)): gave_up
        for (action, picks), gave_up in state.partial.items()
    }
    twin.shadow = None
    return twin
