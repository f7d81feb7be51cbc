"""Finds which of a match's values are in use where play waits. The rest may tell a secret."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any
from weakref import WeakKeyDictionary

from cardrules.compiler.compiled import Compiled
from cardrules.facts.openness import DecisionPoint, openness
from cardrules.ir import program as p
from cardrules.ir import types as t

# Each slot, with its variable. One with none holds a step, or how far a loop has got.
Slots = list[tuple[int, p.Variable | None]]

_SLOTS: WeakKeyDictionary[Compiled, dict[DecisionPoint, Slots]] = WeakKeyDictionary()


def back_slot(code: Compiled, stop: DecisionPoint) -> int | None:
    """That of the step to go back to when its routine is over."""
    return code.waiting.back_slots.get(stop.routine)


def slots_of(code: Compiled, stop: DecisionPoint) -> Slots:
    found = _SLOTS.setdefault(code, {})
    if stop not in found:
        lists, back = openness(code.program).lists, back_slot(code, stop)
        slots: Slots = [(back, None)] if back else []
        slots += [(code.slots[each], each) for each in stop.live if each in code.slots]
        for block in stop.around:
            # A `for` keeps its list and then a count. `among` and `together` keep some players.
            first = lists.get(block) or p.Variable("", t.PLAYERS, stop.routine.span)
            slots += zip(code.waiting.block_slots.get(block, ()), (first, None), strict=False)
        found[stop] = sorted(slots, key=lambda each: each[0])
    return found[stop]


def stops_of(code: Compiled, step: int, values: list[Any]) -> Iterator[tuple[DecisionPoint, Slots]]:
    """The line at which play waits, then the `do` that led to it, and so on, with their slots."""
    lines, stops = code.waiting.lines, openness(code.program).stops
    while stop := stops.get(id(lines.get(step))):
        yield stop, slots_of(code, stop)
        back = back_slot(code, stop)
        step = values[back] if back else 0


def values_in_use(code: Compiled, step: int, values: list[Any]) -> list[Any]:
    slots = (slot for _, some in stops_of(code, step, values) for slot, _ in some)
    return with_slots(code, values, {slot: values[slot] for slot in slots})


def with_slots(code: Compiled, values: list[Any], slots: dict[int, Any]) -> list[Any]:
    """The players and the tracks of these values, and no other slots but these."""
    rest = 1 + len(code.tracks.places)
    kept = values[:rest] + code.blank[rest:]
    for slot, value in slots.items():
        kept[slot] = value
    return kept
