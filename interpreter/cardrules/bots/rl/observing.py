"""Turns a seat's view into a fixed row of numbers. It is never handed the match."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardrules.base import limits
from cardrules.base.decimals import plain
from cardrules.bots.rl.numbering import all_of
from cardrules.check.assignments import every_node
from cardrules.compiler.compiled import Compiled
from cardrules.facts.openness import openness
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.runtime.layout import Place

Row = NDArray[np.float32]
# The keys that lead to a zone or a track in a view.
Path = tuple[str | int, ...]


class _Section(NamedTuple):
    """The part of the row that holds one zone or track."""

    path: Path
    start: int
    is_list: bool
    # Where each value that it can hold is marked. Numbers are written out instead.
    marks: dict[object, int] | None

    @property
    def size(self) -> int:
        if self.marks is None:
            return 1 + (limits.OBSERVED_NUMBERS if self.is_list else 1)
        return 1 + 2 * len(self.marks) if self.is_list else len(self.marks)


class Observer:
    """`partial` are the steps that a seat may have taken towards a move of several cards."""

    def __init__(self, code: Compiled, partial: list[str]) -> None:
        self.size = code.players
        self._sections: dict[Path, _Section] = {}
        self._marks: dict[t.Type, dict[object, int] | None] = {}
        for key, places in (("zones", code.zones.places), ("tracks", code.tracks.places)):
            for place in places:
                self._add(code, key, place)
        # The values of the fields that cards are pointed out by, and where each zone's facts start.
        self._values = [
            (name, plain(value))
            for name in openness(code.program).pointed_fields
            for value in dict.fromkeys(code.column(name))
        ]
        self._facts: dict[Path, slice] = {}
        for place in code.zones.places if self._values else ():
            end = self.size + limits.OBSERVED_NUMBERS * len(self._values)
            self._facts[_path("facts", place)], self.size = slice(self.size, end), end
        self._steps = {step: place for place, step in enumerate(partial, self.size)}
        self.size += len(partial)
        if self.size > limits.OBSERVATION:
            raise ValueError(
                f"an observation of this game would hold {self.size:,} numbers, and the limit is "
                f"{limits.OBSERVATION:,}: use fewer cards, zones or players"
            )
        self.layout: dict[Path, slice] = {("seat",): slice(0, code.players), **self._facts}
        if partial:
            self.layout["steps",] = slice(self.size - len(partial), self.size)
        self.low: Row = np.zeros(self.size, np.float32)
        self.high: Row = np.ones(self.size, np.float32)
        for path, section in self._sections.items():
            where = self.layout[path] = slice(section.start, section.start + section.size)
            if section.marks is None:
                self.low[where], self.high[where] = -limits.NUMBER, limits.NUMBER
            elif path[0] == "zones":
                self.high[section.start] = code.deck_size
            elif section.is_list:
                self.high[where] = limits.NUMBER

    def _add(self, code: Compiled, key: str, place: Place) -> None:
        item = place.slot.type
        while item.item:
            item = item.item
        if item not in self._marks:
            values = _texts(code.program) if item == t.TEXT else all_of(code, item)
            self._marks[item] = None if values is None else {v: n for n, v in enumerate(values)}
        path = _path(key, place)
        section = _Section(path, self.size, place.slot.type.kind == "list", self._marks[item])
        self._sections[path] = section
        self.size += section.size

    def row(self, seat: int, view: dict[str, Any], steps: list[str]) -> Row:
        row = np.zeros(self.size, np.float32)
        row[[seat, *(self._steps[step] for step in steps if step in self._steps)]] = 1
        for section in self._sections.values():
            value: Any = view
            for key in section.path:
                value = value[key]
            _write(row[section.start :], section, value)
        for pool in view["known"]:
            self._write_pool(row, pool)
        for fact in view.get("facts", ()):
            self._write_fact(row, fact)
        return row.clip(self.low, self.high, out=row)

    def _write_pool(self, row: Row, pool: dict[str, Any]) -> None:
        """A card that is somewhere among some places counts for a part in each of their zones."""
        room = sum(len(place["positions"]) for place in pool["places"])
        for place in pool["places"]:
            section = self._sections[_path_in_view("zones", place)]
            assert section.marks is not None
            marks = [section.start + 1 + section.marks[card] for card in pool["cards"]]
            row[marks] = len(place["positions"]) / room

    def _write_fact(self, row: Row, fact: dict[str, Any]) -> None:
        """Marks each value that has been ruled out for the card in one place."""
        if self._values and fact["position"] < limits.OBSERVED_NUMBERS:
            by_position = row[self._facts[_path_in_view("facts", fact)]].reshape(
                -1, len(self._values)
            )
            by_position[fact["position"]] = [
                value not in fact["fields"].get(name, [value]) for name, value in self._values
            ]


def _path(key: str, place: Place) -> Path:
    return key, place.name, *(n for n in (place.owner, place.position) if n is not None)


def _path_in_view(key: str, place: dict[str, Any]) -> Path:
    return key, *(place[each] for each in ("zone", "seat", "team", "row") if each in place)


def _write(row: Row, section: _Section, value: Any) -> None:
    marks = section.marks
    if marks is not None and not section.is_list:
        if value in marks:
            row[marks[value]] = 1
        return
    items = list(_flat(value)) if value is not None else []
    row[0] = len(items)
    for place, item in enumerate(items):
        if marks is None:
            if place < limits.OBSERVED_NUMBERS:
                row[1 + place] = item or 0
        elif item in marks:
            row[1 + marks[item]] += 1
            nearness = 1 + len(marks) + marks[item]
            row[nearness] = row[nearness] or 1 / (1 + place)


def _flat(value: Any) -> Iterator[Any]:
    if isinstance(value, list):
        for item in value:
            yield from _flat(item)
    else:
        yield value


def _texts(program: p.Program) -> list[object]:
    constants = (node for node in every_node(program) if isinstance(node, p.Constant))
    return list(dict.fromkeys(node.value for node in constants if node.type == t.TEXT))
