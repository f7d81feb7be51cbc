"""Reads a number as a sum of terms, so that terms which move together can cancel.

Bounding each side of `max(cards.height) - min(cards.height) is count(cards) - 1` alone rules
little out. As a sum it is `gaps(height) - repeats(height) is 0`, and a gap that no card can fill
ends the search at once.
"""

from __future__ import annotations

from collections.abc import Hashable
from math import inf
from typing import Any, Literal, NamedTuple

from cardrules.compiler.lower.picks import trees as b
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.ir.substitution import substituted
from cardrules.runtime.layout import Layout


class Term(NamedTuple):
    """Something about the picked cards.

    count    how many there are
    total    the sum of `value`, which is worked out for each as `Sums.card`
    kinds    how many different values of `field` they have
    repeats  their count less that
    gaps     the whole numbers that `field` leaves out, between its lowest and its highest
    min/max  of `field`
    other    any other `value`
    """

    kind: Literal["count", "total", "kinds", "repeats", "gaps", "min", "max", "other"]
    field: str = ""
    value: p.Value | None = None


class Sum(NamedTuple):
    """Each term with what it is multiplied by, and what is added that the pick cannot change."""

    terms: dict[Term, int]
    fixed: p.Value


COUNT = Term("count")


def plus(one: p.Value, other: p.Value, times: int = 1) -> p.Value:
    if isinstance(other, p.Constant) and type(other.value) is int:
        other, times = b.constant(other.value * times), 1
        if isinstance(one, p.Constant) and type(one.value) is int and type(other) is p.Constant:
            return b.constant(one.value + int(other.value or 0))
    other = other if abs(times) == 1 else b.number("*", abs(times), other)
    if other == b.constant(0) or (one == b.constant(0) and times > 0):
        return one if other == b.constant(0) else other
    return b.number("+" if times > 0 else "-", one, other)


class Sums:
    """`varying` holds the variables whose values depend on the pick, and may be added to."""

    def __init__(self, layout: Layout, pick: p.Variable, varying: dict[p.Variable, Any]) -> None:
        self.layout, self.pick, self._varying = layout, b.local(pick), varying
        self.card = b.fresh(t.CARD)
        self._namesakes: dict[Hashable, str] = {}

    def varies(self, value: p.Value) -> bool:
        return not self._varying.keys().isdisjoint(b.free(value))

    def read(self, value: p.Value) -> Sum:
        terms: dict[Term, int] = {}
        fixed = b.constant(0)
        waiting = [(value, 1)]
        while waiting:
            value, times = waiting.pop()
            if not self.varies(value):
                fixed = plus(fixed, value, times)
            elif parts := self._parts(value):
                waiting += [(part, times * factor) for part, factor in parts]
            else:
                _add(terms, self._term(value), times)
        fixed = plus(fixed, b.constant(self._find_gaps(terms)))
        for term, times in list(terms.items()):
            if term.kind == "kinds" and terms.get(COUNT) == -times:
                del terms[term], terms[COUNT]
                terms[Term("repeats", term.field)] = -times
            elif terms.get(COUNT, 0) * times < 0 and (counted := self.groups_counted(term)):
                terms[_by_group(counted, terms.pop(term), terms.pop(COUNT))] = 1
        return Sum(self._with_one_total(terms), fixed)

    def groups_counted(self, term: Term) -> p.Each | None:
        """If the term is a count of groups of the picked cards, those groups."""
        if term.kind == "kinds":
            groups = b.groups(self.pick, p.Constant(b.NOWHERE, t.TEXT, term.field))
            return p.Each(b.NOWHERE, groups.type, b.fresh(t.CARDS).variable, groups, None, None)
        match term.value:
            case p.Operation(
                name="count",
                operands=(
                    p.Each(items=p.Operation(name="groups", operands=(self.pick, _))) as each,
                ),
            ) if term.kind == "other":
                return each
        return None

    def _parts(self, value: p.Value) -> list[tuple[p.Value, int]]:
        match value:
            case p.Operation(name="+" | "-", operands=(one, other)):
                return [(other, 1 if value.name == "+" else -1), (one, 1)]
            case p.Operation(name="negative", operands=(one,)):
                return [(one, -1)]
            case p.Operation(
                name="*",
                operands=(p.Constant(value=int(times)), one) | (one, p.Constant(value=int(times))),
            ) if 0 < abs(times) < 1_000:
                return [(one, times)]
            case p.Operation(
                name="count", operands=(p.Operation(name="without", operands=(zone, self.pick)),)
            ) if zone.type.is_zone and not self.varies(zone):
                taken = b.where(self.pick, lambda card: b.truth("in", card, zone))
                return [(b.number("count", taken), -1), (b.number("count", zone), 1)]
            case p.Operation(
                name="count" | "sum", operands=(p.Operation(name="followed_by") as both,)
            ):
                return [(value.but(operands=(part,)), 1) for part in both.operands]
        return []

    def _term(self, value: p.Value) -> Term:
        match value:
            case p.Operation(name="count", operands=(self.pick,)):
                return COUNT
            case p.Operation(
                name="count",
                operands=(p.Operation(name="groups", operands=(self.pick, p.Constant() as by)),),
            ) if self.is_simple(str(by.value)):
                return Term("kinds", self._namesake(str(by.value)))
            case p.Operation(
                name="count", operands=(p.Operation(name="distinct", operands=(items,)),)
            ) if name := self._field(items):
                return Term("kinds", self._namesake(name))
            case p.Operation(name="min" | "max", operands=(items,)) if name := self._field(items):
                return Term("min" if value.name == "min" else "max", name)
            case p.Operation(name="count" | "sum", operands=(items,)) if found := self._by_card(
                items
            ):
                test, each = found
                each = b.constant(1) if value.name == "count" else each
                return Term("total", value=b.choice(test, each, b.constant(0)))
        return Term("other", value=value)

    def _by_card(self, items: p.Value) -> tuple[p.Value, p.Value] | None:
        """For a list made from the pick card by card: whether `card` gives an item, and what."""
        if items == self.pick:
            return b.YES, self.card
        if not isinstance(items, p.Each) or not (inner := self._by_card(items.items)):
            return None
        given = {items.variable: inner[1]}
        test = b.all_of(inner[0], substituted(items.test or b.YES, given))
        value = substituted(items.value, given) if items.value else inner[1]
        is_large = b.size(test) + b.size(value) > b.MOST_PARTS
        return None if is_large or self.varies(test) or self.varies(value) else (test, value)

    def _field(self, items: p.Value) -> str | None:
        match self._by_card(items):
            case (b.YES, p.Field(card=self.card, name=name)) if self.is_simple(name):
                return name
        return None

    def is_simple(self, field: str) -> bool:
        return list not in map(type, self.layout.column(field))

    def settles(self, field: str, other: str) -> bool:
        """Whether cards that share the one field always share the other."""
        column, others = self.layout.column(field), self.layout.column(other)
        return self.is_simple(other) and len(set(zip(column, others, strict=True))) == len(
            set(column)
        )

    def _namesake(self, field: str) -> str:
        """One name for all the fields that group the deck alike, as `rank` and `number` do."""
        firsts: dict[object, int] = {}
        column = self.layout.column(field)
        return self._namesakes.setdefault(
            tuple(firsts.setdefault(value, len(firsts)) for value in column), field
        )

    def _find_gaps(self, terms: dict[Term, int]) -> int:
        """Writes `max - min` as `kinds + gaps - 1` where that cancels. Gives what it adds."""
        for term, times in terms.items():
            if term.kind != "max" or terms.get(lowest := Term("min", term.field)) != -times:
                continue
            kinds = Term("kinds", self._namesake(term.field))
            is_whole = all(type(value) is int for value in self.layout.column(term.field))
            if is_whole and -times in (terms.get(kinds), terms.get(COUNT)):
                del terms[term], terms[lowest]
                _add(terms, kinds, times)
                _add(terms, Term("gaps", term.field), times)
                return -times
        return 0

    def _with_one_total(self, terms: dict[Term, int]) -> dict[Term, int]:
        totals = [term for term in terms if term.kind in ("count", "total")]
        if len(totals) > 1:
            each = b.constant(0)
            for term in totals:
                each = plus(each, term.value or b.constant(1), terms.pop(term))
            terms[Term("total", value=each)] = 1
        return terms

    def ends(self, value: p.Value) -> tuple[Any, Any]:
        """The least and the greatest that a number can ever be. Either may be infinite."""
        match value:
            case p.Constant(value=int() as number):
                return number, number
            case p.Field():
                column = [x for x in self.layout.column(value.name) if x is not None]
                if all(type(x) is int for x in column):
                    return min(column, default=0), max(column, default=0)
            case p.Conditional():
                lows, highs = zip(self.ends(value.then), self.ends(value.otherwise), strict=True)
                return min(lows), max(highs)
            case p.Operation(name="count" | "leftover"):
                return 0, inf
            case p.Operation(name="+" | "-" | "*" as name, operands=(one, other)):
                (low, high), (least, most) = self.ends(one), self.ends(other)
                if name != "*":
                    return (low + least, high + most) if name == "+" else (low - most, high - least)
                if min(low, least) >= 0:
                    return low * least, high * most if high and most else 0
        return -inf, inf


def _add(terms: dict[Term, int], term: Term, times: int) -> None:
    terms[term] = terms.get(term, 0) + times
    if not terms[term]:
        del terms[term]


def _by_group(groups: p.Each, per_group: int, per_card: int) -> Term:
    """For `count(cards) - 2 * count(distinct(cards.rank))`, which is a sum over the ranks."""
    group = b.local(groups.variable)
    counted = b.choice(groups.test or b.YES, b.constant(per_group), b.constant(0))
    share = plus(counted, b.number("count", group), per_card)
    return Term("other", value=b.number("sum", b.each(groups.items, group, share)))
