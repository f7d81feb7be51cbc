"""How each zone is drawn, read from the rules alone: see `Pile` in static/wire.d.ts."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from cardrules.base.tree import walk
from cardrules.ir import program as p
from cardrules.runtime.layout import Layout
from cardrules.table.scene import Pile

# Gives cards' ids, and notes that the viewer will need their faces.
Ids = Callable[[Iterable[int | None]], list[str | None]]


class Piles:
    def __init__(self, layout: Layout) -> None:
        self._layout, program = layout, layout.program
        self._shapes = _shapes(program)
        self._main_hand = _main_hand(program, self._shapes)
        # Columns stay in their places, so the piles above them must too.
        has_columns = "column" in self._shapes.values()
        self._kept = {
            name
            for name, slot in program.zones.items()
            if (slot.shown_as and slot.row)
            or (slot.owner == "table" and (has_columns or slot.visibility == ("all", True)))
        }

    def as_json(
        self, pile: Pile, seats: Sequence[int], sight: int, heaps_copies: bool, ids: Ids
    ) -> dict[str, Any]:
        slot = self._layout.zones[pile.zone].slot
        shape = self._shapes[slot.name]
        if shape == "stack" and not slot.shown_as and any(c is not None for c in pile.cards[1:]):
            # Cards that were turned up where they lie are spread out to be seen.
            shape = "row"
        found: dict[str, Any] = {
            "zone": pile.zone,
            "name": slot.name,
            "label": pile.label,
            "seats": seats,
            "position": pile.position,
            "shape": shape,
            "main": slot.name == self._main_hand,
            "kept": slot.name in self._kept,
            "sorted": slot.is_sorted,
            "open": sight != p.NONE,
            "count": len(pile.cards),
        }
        if heaps_copies and shape in ("row", "grid") and not (pile.backs or pile.note):
            heaps: dict[int, list[int]] = {}
            for card in pile.faces:
                heaps.setdefault(self._layout.alike[card], []).append(card)
            copies = [[self._layout.card_ids[card] for card in heap[1:]] for heap in heaps.values()]
            return found | {"cards": ids(heap[0] for heap in heaps.values()), "copies": copies}
        found["cards"] = ids(pile.cards[:1] if shape == "stack" else pile.cards)
        if pile.note:
            found |= {"melds": list(map(ids, pile.melds)), "note": pile.note}
        if pile.facts:
            found["facts"] = pile.facts
        return found


def _shapes(program: p.Program) -> dict[str, str]:
    """How each zone is drawn: as its hint says, or else by who sees it.

    The first zone that each player has face up and unsorted is where they play their cards, so it
    is a "front", drawn in the middle.
    """
    shapes: dict[str, str] = {}
    for name, slot in program.zones.items():
        seen = slot.visibility
        is_played_to = slot.owner == "player" and not (slot.is_sorted or slot.row)
        if slot.shown_as:
            shapes[name] = "stack" if slot.shown_as == "pile" else slot.shown_as
        elif seen.top_only or seen.audience == "nobody":
            shapes[name] = "stack"
        elif not seen.is_public:
            shapes[name] = "hand"
        else:
            shapes[name] = "front" if is_played_to and "front" not in shapes.values() else "row"
    return shapes


def _main_hand(program: p.Program, shapes: dict[str, str]) -> str | None:
    """Of the zones that a player holds, the first that actions pick from. It is drawn nearest."""
    picks = (pick.items for action in program.actions.values() for pick in action.picks)
    picked = {node.name for node in walk(*picks) if isinstance(node, p.Zone)}
    hands = [
        name for name, shape in shapes.items() if shape == "hand" and not program.zones[name].row
    ]
    return min(hands, key=lambda name: name not in picked, default=None)
