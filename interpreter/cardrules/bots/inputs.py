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
# The same for many picks at once, which saves reading the table for each.
Sizes = list[int | None]
Measurer = Callable[[Zones, list[Any], Columns, list[Any]], Sizes]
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

    def measurer(self) -> Measurer:
        kind, reading, _, held, column, _, _ = self
        read, less = reading.reader(), self.less.reader()
        own = reading.column if reading.source == "pick" else -1
        is_plain = kind == "gap" and self.less == Reading()

        def measure(zones: Zones, values: list[Any], columns: Columns, picks: list[Any]) -> Sizes:
            sizes: Sizes
            if own >= 0:
                sizes = list(map(columns[own].__getitem__, picks))
            else:
                sizes = [read(zones, values, columns, pick) for pick in picks]
            if is_plain:
                return sizes
            if kind == "gap":
                other = less(zones, values, columns, None)
                return [None if x is None or other is None else x - other for x in sizes]
            if column < 0:
                found = [values[slot] for slot in held]
            else:
                found = [columns[column][card] for zone in held for card in zones[zone]]
            if kind == "same":
                return [None if x is None else found.count(x) for x in sizes]
            found.sort()
            return [None if x is None else len(found) - bisect_right(found, x) for x in sizes]

        return measure


class Inputs:
    """Some inputs, ready to be read."""

    def __init__(self, inputs: Sequence[Input]) -> None:
        self.inputs = inputs
        self._single = [(x.measurer(), x.first, x.edges) for x in inputs if x.kind != "each"]
        self._each = [(z, x.first, x.column) for x in inputs if x.kind == "each" for z in x.zones]

    def of_table(self, zones: Zones, values: list[Any], columns: Columns) -> list[int]:
        """The numbers of the vectors that are switched on."""
        found = list(self.of_picks(zones, values, columns, [None])[0])
        for zone, first, column in self._each:
            found += [first + columns[column][card] for card in zones[zone]]
        return found

    def of_picks(
        self, zones: Zones, values: list[Any], columns: Columns, picks: list[Any]
    ) -> list[tuple[int, ...]]:
        """Those for each of the picks."""
        by_input = (
            [
                first if size is None else first + 1 + bisect_right(edges, size)
                for size in measure(zones, values, columns, picks)
            ]
            for measure, first, edges in self._single
        )
        return list(zip(*by_input, strict=True)) or [()] * len(picks)
