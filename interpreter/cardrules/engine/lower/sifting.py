"""Lowers a guard to lines that keep in `left` only the picks that pass it.

This is where most of the time goes, so it takes shortcuts. None may change which picks pass.
"""

from __future__ import annotations

import ast

from cardrules.check import program as p
from cardrules.engine.lower.assembly import Lines
from cardrules.engine.lower.inlining import mentions, substituted
from cardrules.engine.lower.values import Values


def split(operator: str, test: p.Value) -> list[p.Value]:
    if isinstance(test, p.Operation) and test.name == operator:
        return [part for operand in test.operands for part in split(operator, operand)]
    return [test]


class Sieve:
    """`left` starts as `offered`, the list that `pick` is taken from."""

    def __init__(self, value: Values, pick: p.Variable, offered: p.Value) -> None:
        self.value, self.code, self.out = value, value.code, value.out
        self.pick, self.offered = pick, offered

    def sift(self, test: p.Value) -> Lines:
        """In `a or b or c`, an end that ignores the pick is tested once."""
        out, span = self.out, test.span
        ways = split("or", test)
        varying = [place for place, way in enumerate(ways) if mentions(way, self.pick)]
        if not varying:
            return out.lines(span, "if left and not _0: left = []", self.value.lower(test))
        start, end = varying[0], varying[-1] + 1
        before, middle, after = ways[:start], ways[start:end], ways[end:]
        narrow = self._narrow(middle, after) if after else out.lines(span, "left = kept")
        lines, first = self._hoisted(middle[0])
        passes = self._either([first, *middle[1:]], Values(self.code))
        template = "kept = []\nfor _0 in left:\n if _1: kept.append(_0)\n_2"
        lines += out.lines(span, template, self.code.local_name(self.pick), passes, narrow)
        if not after and len(middle) == 1 and (bound := self._meld_bound(middle[0])):
            lines = bound + out.lines(span, "if left: _0", lines)
        if before:
            return out.lines(
                span, "if left and not _0: _1", self._either(before, self.value), lines
            )
        return out.lines(span, "if left: _0", lines)

    def _either(self, ways: list[p.Value], value: Values) -> ast.expr:
        either = value.lower(ways[0])
        for way in ways[1:]:
            either = self.out.value(way.span, "_0 or _1", either, value.lower(way))
        return either

    def _narrow(self, middle: list[p.Value], after: list[p.Value]) -> Lines:
        span, excused = after[0].span, self._either(after, self.value)
        if len(middle) == len(after) == 1 and self._means_none_pass(after[0], middle[0]):
            # "…if you can": while nothing has been ruled out, `kept` has the answer already.
            template = "if kept or (left is not offered and not _0): left = kept"
            return self.out.lines(span, template, excused)
        return self.out.lines(span, "if len(kept) < len(left) and not _0: left = kept", excused)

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
            elif not isinstance(operand, p.Constant | p.Option | p.Local):
                once = p.Variable("", operand.type, operand.span)
                name = self.code.local_name(once)
                lines += self.out.lines(operand.span, "_0 = _1", name, self.value.lower(operand))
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
        out, lower, costs = self.out, self.value.lower, self.code.column(str(field.value))
        whole = lower(leftover.but(operands=(cards, field)))
        template = "least = _0 - _1 - 1e-9\nleft = [] if least > _3 else costing(left, _2, least)"
        dearest = out.constant(field.span, max(costs))
        return out.lines(leftover.span, template, whole, lower(limit), out.keep(costs), dearest)
