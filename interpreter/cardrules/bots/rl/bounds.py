"""Works out, without playing, the least and the most that a number in the rules can be.

    track bid per player = 0                    bid: 0 to 13, from all that it is ever given
    action offer(n from 0 to count(my.hand)):   n: 0 to the size of the deck
        set my.bid to min(n, 13)

An answer may be too wide, but never too narrow.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from math import floor, inf, isinf, nextafter
from typing import NamedTuple

from cardrules.check.assignments import Holder, assignments
from cardrules.compiler.compiled import Compiled
from cardrules.ir import program as p


class Bounds(NamedTuple):
    low: float
    high: float
    whole: bool = True


UNKNOWN = Bounds(-inf, inf, False)
# Of `nothing`, and of the items of an empty list.
NO_NUMBER = Bounds(inf, -inf)

# These give some of the numbers that they were given, in their last or their first operand.
_FROM_LAST = ("first", "last", "the", "distinct", "joined")
_FROM_FIRST = ("without", "without_one", "item", "subsets")


def either(choices: Iterable[Bounds]) -> Bounds:
    lows, highs, wholes = zip(NO_NUMBER, *choices, strict=True)
    return Bounds(min(lows), max(highs), all(wholes))


def _exactly(number: object) -> Bounds:
    if isinstance(number, int):
        return Bounds(number, number)
    if isinstance(number, float | Fraction):
        # A float may fall on either side of a decimal.
        return Bounds(nextafter(number, -inf), nextafter(number, inf), False)
    return NO_NUMBER


def _negative(bounds: Bounds) -> Bounds:
    return Bounds(-bounds.high, -bounds.low, bounds.whole)


def _arithmetic(operator: str, left: Bounds, right: Bounds) -> Bounds:
    if left.low > left.high or right.low > right.high:
        return NO_NUMBER
    whole = left.whole and right.whole
    match operator:
        case "+":
            return Bounds(left.low + right.low, left.high + right.high, whole)
        case "-":
            return _arithmetic("+", left, _negative(right))
        case "*":
            corners = [a * b if a and b else 0 for a in left[:2] for b in right[:2]]
            return Bounds(min(corners), max(corners), whole)
        case "/" if right.low > 0 and not isinf(right.high):
            corners = [a if isinf(a) else floor(a // b) for a in left[:2] for b in right[:2]]
            return Bounds(min(corners), max(corners))
        case "/":
            most = max(-left.low, left.high) if whole else inf
            return Bounds(0 if min(left.low, right.low) >= 0 else -most, most)
    # A remainder has the sign of what it was divided by.
    return Bounds(min(right.low + whole, 0), max(right.high - whole, 0), whole)


class Bounder:
    """The bounds of a list are those of the numbers in it."""

    def __init__(self, code: Compiled) -> None:
        self._code = code
        self._given = assignments(code.program)
        self._known: dict[Holder | p.Routine, Bounds] = {}

    def of(self, value: p.Value) -> Bounds:
        code = self._code
        match value:
            case p.Constant():
                return _exactly(value.value)
            case p.Option():
                return _exactly(code.options[value.name])
            case p.Local(variable=holder) | p.Track(name=holder):
                return self._held(holder)
            case p.Field():
                return either(map(_exactly, code.column(value.name)))
            case p.Score():
                columns = code.scores_by_category(value.signed).values()
                return either(_exactly(score) for column in columns for score in column)
            case p.Conditional():
                return either([self.of(value.then), self.of(value.otherwise)])
            case p.Each():
                return self.of(value.value or value.items)
            case p.Ranked():
                return self.of(value.items)
            case p.Use() if value.routine.value:
                if value.routine not in self._known:
                    self._known[value.routine] = self.of(value.routine.value)
                return self._known[value.routine]
            case p.Operation():
                return self._operation(value.name, value.operands)
        return UNKNOWN

    def _held(self, holder: Holder) -> Bounds:
        if holder not in self._known:
            # Noted first, for a value that depends on itself, as in `set n to n * 2`.
            self._known[holder] = UNKNOWN
            if holder in self._given:
                given = [(verb, self.of(value)) for verb, value in self._given[holder]]
                start = either(bounds for verb, bounds in given if verb == "set")
                step = either(
                    bounds if verb == "add" else _negative(bounds)
                    for verb, bounds in given
                    if verb != "set"
                )
                low, high = (
                    -inf if step.low < 0 else start.low,
                    inf if step.high > 0 else start.high,
                )
                self._known[holder] = Bounds(low, high, start.whole and step.whole)
        return self._known[holder]

    def _operation(self, name: str, operands: tuple[p.Value, ...]) -> Bounds:
        if name == "count":
            return Bounds(0, self._longest(operands[0]))
        if name == "leftover":
            costs = self._code.column(str(getattr(operands[1], "value", "")))
            return Bounds(0, sum(costs), either(map(_exactly, costs)).whole)
        if name in _FROM_LAST or name in _FROM_FIRST:
            return self.of(operands[-1 if name in _FROM_LAST else 0])
        given = list(map(self.of, operands))
        match name, given:
            case "+" | "-" | "*" | "/" | "remainder", [left, right]:
                return _arithmetic(name, left, right)
            case "negative", [only]:
                return _negative(only)
            case "range", [first, last]:
                return Bounds(first.low, last.high)
            case "min" | "max", [left, right]:
                pick = min if name == "min" else max
                whole = left.whole and right.whole
                return Bounds(pick(left.low, right.low), pick(left.high, right.high), whole)
            case "min" | "max" | "list" | "followed_by", _:
                return either(given)
            case "sum", [items]:
                total = _arithmetic("*", Bounds(0, self._longest(operands[0])), items)
                return either([total, Bounds(0, 0)])
        return UNKNOWN

    def _longest(self, items: p.Value) -> float:
        code = self._code
        match items:
            case p.Each() | p.Ranked():
                return self._longest(items.items)
            case p.Use() if items.routine.value:
                return self._longest(items.routine.value)
            case p.Operation(name="players" | "everyone" | "seats_from" | "teams" | "members"):
                return code.players
            case p.Operation(name="deck"):
                return code.deck_size
            case p.Operation(name="categories"):
                return len(code.deck.categories)
            case p.Operation(name="list"):
                return len(items.operands)
            case p.Operation(name="without" | "without_one" | "distinct"):
                return self._longest(items.operands[0])
            case p.Operation(name="top" | "first" | "last", operands=(_, whole)):
                return self._longest(whole)
            case p.Operation(name="joined", operands=(p.Each(value=p.Zone()) as zones,)):
                return self._longest(zones) * code.deck_size
        return code.deck_size if items.type.is_zone else inf
