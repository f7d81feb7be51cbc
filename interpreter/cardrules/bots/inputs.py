"""Turns what the mover can see into a network's inputs. `features.py` chooses them for a game.

An input measures one thing, and switches on one of its vectors:

    gap     one reading less another           my tricks, less my bid
    same    the cards that equal a reading     how many of the claimed rank I hold
    above   the cards that exceed a reading    how many on the table beat the card that I pick
    each    one vector for each card           my hand
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

Zones = list[list[int]]
# For each of some columns, a whole number for each card.
Columns = Sequence[list[int]]
# Of the zones, the values, the columns, and one thing that a move picks.
Reader = Callable[[Zones, list[Any], Columns, Any], int | None]
# As a reading's `via`.
BY_PICK = -1


class Reading(NamedTuple):
    """A whole number or None: `place` itself, a track, a zone's size or top card, or the pick."""

    source: Literal["fixed", "track", "size", "top", "pick"] = "fixed"
    place: int = 0
    # A card stands for its number in this column, and a word or a player for its code.
    column: int = -1
    codes: Mapping[Any, int] = {}
    # The place is moved along by the number in this slot, or picked, which must be in `span`.
    via: int = 0
    span: range = range(0)

    def reader(self) -> Reader:
        source, place, column, codes, via, span = self
        if source == "fixed":
            return lambda zones, values, columns, pick: place
        if source == "pick" and column >= 0:
            return lambda zones, values, columns, pick: columns[column][pick]

        def read(zones: Zones, values: list[Any], columns: Columns, pick: Any) -> int | None:
            at = place
            if via:
                along = pick if via == BY_PICK else values[via]
                if type(along) is not int or along not in span:
                    return None
                at += along - span.start
            if source == "size":
                return len(zones[at])
            if source == "top":
                return columns[column][zones[at][0]] if zones[at] else None
            value = pick if source == "pick" else values[at]
            if value is None:
                return None
            if codes:
                return codes.get(value)
            return len(value) if isinstance(value, list | tuple) else int(value)

        return read


class Input(NamedTuple):
    kind: Literal["gap", "same", "above", "each"]
    reading: Reading = Reading()
    less: Reading = Reading()
    # With a column of -1, these are slots, and their values stand in for the cards.
    zones: tuple[int, ...] = ()
    column: int = 0
    # The vector `first` is for None. Then there is one below the first edge, and one from each.
    first: int = 0
    edges: tuple[int, ...] = ()

    def measurer(self) -> Reader:
        kind, held, column = self.kind, self.zones, self.column
        read, less = self.reading.reader(), self.less.reader()
        if kind == "gap" and self.less == Reading():
            return read

        def measure(zones: Zones, values: list[Any], columns: Columns, pick: Any) -> int | None:
            if (wanted := read(zones, values, columns, pick)) is None:
                return None
            if kind == "gap":
                other = less(zones, values, columns, pick)
                return None if other is None else wanted - other
            if column < 0:
                return [values[slot] for slot in held].count(wanted)
            own = columns[column]
            found = [own[card] for zone in held for card in zones[zone]]
            return found.count(wanted) if kind == "same" else sum(map(wanted.__lt__, found))

        return measure


class Inputs:
    """Some inputs, ready to be read."""

    def __init__(self, inputs: Sequence[Input]) -> None:
        self.inputs = inputs
        self._single = [(x.measurer(), x.first, x.edges) for x in inputs if x.kind != "each"]
        self._each = [(z, x.first, x.column) for x in inputs if x.kind == "each" for z in x.zones]

    def active(self, zones: Zones, values: list[Any], columns: Columns, pick: Any) -> list[int]:
        """The numbers of the vectors that are switched on."""
        found = [
            first
            if (size := measure(zones, values, columns, pick)) is None
            else first + 1 + bisect_right(edges, size)
            for measure, first, edges in self._single
        ]
        for zone, first, column in self._each:
            own = columns[column]
            found += [first + own[card] for card in zones[zone]]
        return found
