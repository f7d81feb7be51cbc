"""The values that play has changed on cards: damage, counters, a number raised by an effect."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from cardrules.base.limits import STEPS
from cardrules.compiler.queries import function_of
from cardrules.engine.state import State
from cardrules.ir import program as p
from cardrules.ir.types import Type
from cardrules.runtime.faults import CAUGHT


class Mark(NamedTuple):
    name: str
    type: Type
    value: Any
    # What is printed on the card; or if `is_printed` is false, what its track starts as.
    usual: Any
    is_printed: bool


def marks_on(state: State, cards: Iterable[int]) -> dict[int, list[Mark]]:
    """For those of the cards that have any, each value that is not its usual one."""
    found: dict[int, list[Mark]] = {}
    marks = state.code.program.marks
    for card in cards if marks else ():
        for name, now, usual, is_printed in marks:
            # A value that the rules never ask of this card may make no sense for it.
            with suppress(*CAUGHT):
                pair = _of_card(state, now, card), _of_card(state, usual, card)
                if pair[0] != pair[1]:
                    found.setdefault(card, []).append(Mark(name, now.result, *pair, is_printed))
    return found


def _of_card(state: State, define: p.Routine, card: int) -> Any:
    assert define.value is not None
    state.fuel = STEPS
    function = function_of(state.code, define.value, *define.parameters)
    return function(state, state.zones, state.values, card)
