"""Lowers a guard to lines that keep in `left` only the picks that pass it.

This is where most of the time goes, so it takes shortcuts. None may change which picks pass.
`only if card.suit is led or none(my.hand where suit is led)` becomes

    if any(left):
        x2 = value(3)                 # `led` is read once, not for each card
        kept = list()
        for x1 in left:
            if is(lookup(SUITS, x1), x2):
                append(kept, x1)
        if any(kept):                 # and no second look is needed to see whether any follows
            left = kept
"""

from __future__ import annotations

from cardrules.compiler import stepform as s
from cardrules.compiler.lower.values import Values
from cardrules.compiler.stepform import Const, Expr, Lines, Set, Var, prim, when
from cardrules.ir import program as p
from cardrules.ir.substitution import mentions, substituted

_ANY_LEFT = prim("any", "left")
_NARROW: Lines = [Set("left", Var("kept"))]


def split(operator: str, test: p.Value) -> list[p.Value]:
    if isinstance(test, p.Operation) and test.name == operator:
        return [part for operand in test.operands for part in split(operator, operand)]
    return [test]


class GuardFilter:
    """`left` starts as `offered`, the list that `pick` is taken from."""

    def __init__(self, value: Values, pick: p.Variable, offered: p.Value | None) -> None:
        self.value, self.unit = value, value.unit
        self.pick, self.offered = pick, offered

    def lines(self, test: p.Value, if_possible: bool = False) -> Lines:
        """In `a or b or c`, an end that ignores the pick is tested once.

        With `if_possible`, a test that no pick passes rules none out.
        """
        ways = split("or", test)
        varying = [place for place, way in enumerate(ways) if mentions(way, self.pick)]
        if not varying:
            return [] if if_possible else self._unless(ways, [Set("left", prim("list"))])
        start, end = varying[0], varying[-1] + 1
        before, middle, after = ways[:start], ways[start:end], ways[end:]
        lines, first = self._hoisted(middle[0])
        item = self.unit.name_of(self.pick)
        passes, binds = self._either([first, *middle[1:]]), prim("not", self._either(after))
        keep = when(passes, [s.Run(prim("append", "kept", item))])
        # If nothing can go wrong, the order of the tests is free, and the excuse may save the loop.
        excuse_first = not lines and s.is_harmless(passes) and s.is_harmless(binds)
        lines += [Set("kept", prim("list")), s.ForEach(item, Var("left"), keep)]
        narrow = self._narrow(middle, after, binds) if after and not excuse_first else _NARROW
        lines += when(prim("any", "kept"), narrow) if if_possible else narrow
        if (
            not (after or if_possible)
            and len(middle) == 1
            and (bound := self._meld_bound(middle[0]))
        ):
            lines = bound + when(_ANY_LEFT, lines)
        return self._unless(before, when(binds, lines) if excuse_first else lines)

    def _unless(self, ways: list[p.Value], lines: Lines) -> Lines:
        excused = self._either(ways)
        if isinstance(excused, Const):
            return [] if excused.value else when(_ANY_LEFT, lines)
        return when(prim("and", _ANY_LEFT, prim("not", excused)), lines)

    def _either(self, ways: list[p.Value]) -> Expr:
        either: Expr = s.NO
        for way in ways:
            either = prim("or", either, self.value.lower(way))
        return either

    def _narrow(self, middle: list[p.Value], after: list[p.Value], binds: Expr) -> Lines:
        if len(middle) == len(after) == 1 and self._means_none_pass(after[0], middle[0]):
            # "…if you can": while nothing has been ruled out, `kept` has the answer already.
            is_narrowed = prim("not", prim("same_object", "left", "offered"))
            return when(prim("or", prim("any", "kept"), prim("and", is_narrowed, binds)), _NARROW)
        fewer = prim("below", prim("count", "kept"), prim("count", "left"))
        return when(prim("and", fewer, binds), _NARROW)

    def _means_none_pass(self, excuse: p.Value, test: p.Value) -> bool:
        match excuse:
            case p.Operation(name="none", operands=(p.Each(value=None) as each,)) if each.test:
                pick = p.Local(test.span, self.pick.type, self.pick)
                same_test = substituted(each.test, {each.variable: pick}) == test
                return same_test and each.items == self.offered
        return False

    def _hoisted(self, test: p.Value) -> tuple[Lines, p.Value]:
        """Works out once each operand that ignores the pick."""
        if not isinstance(test, p.Operation) or test.name in ("and", "or"):
            return [], test
        lines: Lines = []
        operands = []
        for operand in test.operands:
            if mentions(operand, self.pick):
                inner, operand = self._hoisted(operand)
                lines += inner
            elif not isinstance(operand, p.Constant | p.Option | p.Local | p.NamedCards):
                once = p.Variable("", operand.type, operand.span)
                self.unit.nothings.note(once, operand)
                lines.append(self.value.write(once, self.value.lower(operand)))
                operand = p.Local(operand.span, operand.type, once)
            operands.append(operand)
        return lines, test.but(operands=tuple(operands))

    def _meld_bound(self, test: p.Value) -> Lines:
        """For `leftover(cards - card, cost) at most limit`, one search rules most cards out.

        Whatever the melds are, taking a card away lowers the leftover by no more than its cost.
        """
        if not (isinstance(test, p.Operation) and test.name in ("at most", "below", "is")):
            return []
        leftover, limit = test.operands
        if not (isinstance(leftover, p.Operation) and leftover.name == "leftover"):
            return []
        rest, field = leftover.operands
        if not (isinstance(rest, p.Operation) and rest.name == "without_one"):
            return []
        cards, taken = rest.operands
        is_pick = isinstance(taken, p.Local) and taken.variable is self.pick
        if not is_pick or mentions(cards, self.pick) or mentions(limit, self.pick):
            return []
        assert isinstance(field, p.Constant)
        layout = self.unit.layout
        layout.solver(str(field.value))  # It refuses a cost that is no number.
        costs = layout.column(str(field.value))
        whole = self.value.lower(leftover.but(operands=(cards, field)))
        dear_enough = prim("costing", "left", Const(costs), "least")
        hopeless = prim("above", "least", Const(max(costs)))
        return [
            Set("least", prim("-", whole, self.value.need(limit))),
            Set("left", s.Cond(hopeless, prim("list"), dear_enough)),
        ]
