"""Works a value of the rules out from one seat's knowledge alone.

The value's own code is run, on a table where all that the seat does not know is a `Blank`:

    the true hands      [A♠ 2♥] [K♦ 9♣]     seat 1's table      [A♠ 2♥] [K♦ Blank]
    count(rival.hand)                       2
    top(rival.hand).rank                    K
    sum(rival.hand.number)                  UNKNOWN, as a Blank has no number

The code is given nothing else, so its answer cannot depend on anything else.
"""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, NoReturn

from cardrules.compiler.compiled import Compiled
from cardrules.compiler.queries import function_of
from cardrules.engine.state import Origin, State
from cardrules.ir import program as p
from cardrules.ir.equivalence import free_variables
from cardrules.runtime.faults import CAUGHT


class Blank:
    """A card, a zone or a value that can be passed about, but not looked at."""

    def _refuse(self, *_: object) -> NoReturn:
        raise TypeError("this is not known")

    __eq__ = __ne__ = __hash__ = __bool__ = _refuse


UNKNOWN = Blank()


class Snapshot(NamedTuple):
    """The true table just before a line, with the values of the variables that the line reads."""

    code: Compiled
    zones: list[list[int]]
    values: list[Any]
    variables: Mapping[p.Variable, Any]


class _Tracks(list[Any]):
    """Even to ask whether a secret track holds `nothing` is to look at it."""

    def __getitem__(self, index: Any) -> Any:
        if (value := super().__getitem__(index)) is UNKNOWN:
            raise TypeError("this is not known")
        return value


@dataclass
class KnownTable:
    """The seat does not know these cards, zones, tracks and variables of the true table."""

    _true: Snapshot
    _cards: int
    _zones: Container[int]
    _tracks: Container[int]
    _variables: Container[p.Variable]

    @cached_property
    def _table(self) -> tuple[State, list[Any], list[Any]]:
        """A match that has not begun, to count the work; and the zones and values."""
        true, hidden = self._true, self._cards
        zones = [
            UNKNOWN if zone in self._zones else [Blank() if hidden >> x & 1 else x for x in cards]
            for zone, cards in enumerate(true.zones)
        ]
        values = _Tracks(UNKNOWN if n in self._tracks else x for n, x in enumerate(true.values))
        return State(true.code, Origin(0)), zones, values

    def work_out(self, value: p.Value) -> Any:
        """UNKNOWN, or else the value, with a `Blank` for each card that is known only by place."""
        variables = free_variables(value)
        if any(variable in self._variables for variable in variables):
            return UNKNOWN
        given = [self._true.variables[variable] for variable in variables]
        if isinstance(value, p.Local):
            return given[0]
        try:
            found = function_of(self._true.code, value, *variables)(*self._table, *given)
        except (*CAUGHT, TypeError, LookupError):
            return UNKNOWN
        return UNKNOWN if any(each is UNKNOWN for each in items_of(found)) else found

    def knows(self, value: p.Value) -> bool:
        return not any(isinstance(each, Blank) for each in items_of(self.work_out(value)))


def items_of(value: Any) -> Iterator[Any]:
    """All that it holds, however deep."""
    if isinstance(value, list | tuple):
        for each in value:
            yield from items_of(each)
    else:
        yield value
