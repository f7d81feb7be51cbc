"""Rewrites a guard as a test of a part-made selection: can it still grow into one that passes?

The search holds `sure`, the cards taken so far, and `open`, those that it may yet add. `maybe` is
both. Whatever it ends with lies between `sure` and `maybe`, so

    count(distinct(cards.rank)) is 1 and any(cards where suit is hearts)

becomes

    count(distinct(sure.rank)) at most 1 and … and any(maybe where suit is hearts)

Each method works in two directions. With `surely`, it gives what holds however the selection ends,
and otherwise what holds for at least one ending. Where it cannot tell, it errs on the safe side.
"""

from __future__ import annotations

from math import isinf
from typing import NamedTuple

from cardrules.base.tree import Placed, walk
from cardrules.compiler.lower.nothing import ITSELF
from cardrules.compiler.lower.picks import trees as b
from cardrules.compiler.lower.picks.implications import implied
from cardrules.compiler.lower.picks.sums import Sums, Term, plus
from cardrules.compiler.lower.unit import Unit
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.ir.substitution import rebuilt, substituted

# One test is read for no more than this many steps, which bounds the size of what is written.
MOST_STEPS = 400
OPPOSITES = {"is not": "is", "not in": "in", "none": "any", "below": "at least", "above": "at most"}
ONE_ITEM = ("first", "last", "top", "item", "the")
ZERO = b.constant(0)


class Part(NamedTuple):
    """Some of a list: `value` for each `item` of `items` that passes `test`.

    `items` and `test` can be worked out as they stand, but `value` may depend on the pick.
    """

    items: p.Value
    item: p.Local
    test: p.Value
    value: p.Value


class Bounds:
    def __init__(self, unit: Unit, pick: p.Variable, reads_order: bool) -> None:
        self._unit, self.pick, self._reads_order = unit, b.local(pick), reads_order
        self.sure, self.open, self.maybe = (b.fresh(t.CARDS) for _ in range(3))
        # The fewest and the most cards that the selection can end with.
        self.low, self.high = b.fresh(t.NUMBER), b.fresh(t.NUMBER)
        # For the pick and for each group of its cards: the cards that it surely and maybe holds.
        self._ends: dict[p.Variable, tuple[p.Value, p.Value]] = {pick: (self.sure, self.maybe)}
        # For each such group, some cards that share its field, and that field.
        self._groups_by: dict[p.Variable, tuple[p.Value, str]] = {}
        self.sums = Sums(unit.layout, pick, self._ends)
        self.program = unit.program
        self.varies, self.has_decimals = self.sums.varies, unit.has_decimals
        # The parts of the guards that say nothing to the search.
        self.unread: list[p.Value] = []
        self._steps = 0
        self._no_repeats: frozenset[Term] = frozenset()

    def may_pass(self, test: p.Value, no_repeats: frozenset[Term]) -> p.Value:
        """`no_repeats` are the terms that another test holds at 0."""
        self._steps, self._no_repeats = 0, no_repeats
        try:
            return b.limited(self._test(test, False))
        except b.TooLarge:
            self.unread.append(test)
            return b.YES

    def _is_spent(self) -> bool:
        self._steps += 1
        return self._steps > MOST_STEPS

    # Tests.

    def _test(self, test: p.Value, surely: bool) -> p.Value:
        if not self.varies(test):
            return test
        match test:
            case _ if self._is_spent():
                pass
            case p.Operation(name="not", operands=(inner,)):
                return b.negated(self._test(inner, not surely))
            case p.Operation(name=name) if name in OPPOSITES:
                return b.negated(self._test(test.but(name=OPPOSITES[name]), not surely))
            case p.Operation(name="and" | "or"):
                sides = [self._test(side, surely) for side in test.operands]
                return b.all_of(*sides) if test.name == "and" else b.any_of(*sides)
            case p.Conditional():
                ways = (
                    b.all_of(test.test, test.then),
                    b.all_of(b.negated(test.test), test.otherwise),
                )
                return self._test(b.any_of(*ways), surely)
            case p.Operation() | p.Field():
                found = self._for_each_item(test, surely)
                if found := found or self._operation(test, surely):
                    return found
        return self._once_settled(test, surely)

    def _operation(self, test: p.Value, surely: bool) -> p.Value | None:
        match test:
            case p.Operation(name="any", operands=(items,)):
                parts = self._parts(items, surely)
                if parts is None:
                    return None
                return b.any_of(*(b.truth("any", _passing(part)) for part in parts))
            case p.Operation(name="in", operands=(item, items)):
                if not self.varies(item) and (ends := self._list(items, surely)):
                    return b.truth("in", item, ends)
                if isinstance(items, p.Operation) and items.name == "list":
                    ways = b.any_of(*(b.truth("is", item, each) for each in items.operands))
                else:
                    ways = b.truth("any", b.where(items, lambda each: b.truth("is", item, each)))
                return self._test(ways, surely)
            case p.Operation(name="at least" | "at most", operands=(left, right)):
                left, right = (left, right) if test.name == "at least" else (right, left)
                return self._at_least(left, right, surely)
            case p.Operation(name="is", operands=(left, right)) if left.type.kind != "list":
                return self._same(left, right, surely)
        if not (needs := implied(test, self.sums)):
            return None
        return b.NO if surely else self._test(b.all_of(*needs), False)

    def _at_least(self, left: p.Value, right: p.Value, surely: bool) -> p.Value:
        lead = self._number(b.number("-", left, right), upper=not surely)
        if isinstance(lead, p.Constant) and type(lead.value) is int:
            return b.YES if lead.value >= 0 else b.NO
        return b.truth("at least", lead, 0) if lead else b.NO if surely else b.YES

    def _same(self, left: p.Value, right: p.Value, surely: bool) -> p.Value | None:
        for one, other in (left, right), (right, left):
            if isinstance(one, p.Conditional) and self.varies(one):
                then, otherwise = (b.truth("is", x, other) for x in (one.then, one.otherwise))
                return self._test(b.choice(one.test, then, otherwise), surely)
        blanks = [self._may_be_nothing(side) for side in (left, right)]
        if t.NOTHING in (left.type, right.type):
            return b.NO if surely else b.all_of(*blanks)
        if left.type == right.type == t.TRUTH and blanks == [b.NO, b.NO]:
            return self._test(b.choice(left, right, b.negated(right)), surely)
        if not left.type == right.type == t.NUMBER:
            return None
        level = self._at_least(left, right, surely), self._at_least(right, left, surely)
        if surely:
            return b.all_of(*map(b.negated, blanks), *level)
        known = (
            b.negated(x)
            for x, side in zip(blanks, (left, right), strict=True)
            if not self.varies(side)
        )
        return b.any_of(b.all_of(*blanks), b.all_of(*known, *level))

    def _may_be_nothing(self, value: p.Value) -> p.Value:
        self._unit.nothings.note_loops(value)
        if not self._unit.nothings.of(value) & ITSELF:
            return b.NO
        match value:
            case _ if not self.varies(value):
                return b.truth("is", value, p.Constant(b.NOWHERE, t.NOTHING, None))
            case p.Operation(name="min" | "max", operands=(items,)):
                return self._may_be_empty(items)
        return b.YES

    def _may_be_empty(self, items: p.Value) -> p.Value:
        match items:
            case p.Each(test=None) | p.Ranked():
                return self._may_be_empty(items.items)
            case p.Operation(
                name="first" | "last", operands=(p.Operation(name="groups") as inner,)
            ):
                return self._may_be_empty(inner.operands[0])
            case p.Local() if items.variable in self._ends and items != self.pick:
                return b.NO
        return b.negated(self._test(b.truth("any", items), True))

    def _for_each_item(self, test: p.Value, surely: bool) -> p.Value | None:
        """A test of `first(cards)` may hold if it may for any card that could be the first."""
        outside = b.free(test)
        for node in walk(test):
            if not (isinstance(node, p.Operation) and node.name in ONE_ITEM):
                continue
            if node.type.kind == "list" or not self.varies(node) or not b.free(node) <= outside:
                continue
            if not (items := self._list(node.operands[0], False)):
                return None
            item = b.fresh(node.type)
            self._unit.nothings.note_loops(items)
            self._unit.nothings.note_item(item.variable, items)
            holds = self._test(b.replaced(test, node.__eq__, item), surely)
            odd = b.truth("any", b.each(items, item, None, b.negated(holds) if surely else holds))
            doubt = b.any_of(self._may_be_empty(node.operands[0]), odd)
            return b.negated(doubt) if surely else doubt
        return None

    def _once_settled(self, test: p.Value, surely: bool) -> p.Value:
        """Any test of a group can be worked out as it stands, once no more cards can join it."""
        ends = {name: self._ends[name] for name in b.free(test) if name in self._ends}
        if self.pick.variable in ends or self._reads_order or len(ends) > 1:
            self.unread.append(test)
            return b.NO if surely else b.YES
        ((group, (sure, maybe)),) = ends.items()
        is_settled = b.truth("is", b.number("count", sure), b.number("count", maybe))
        return b.choice(is_settled, substituted(test, {group: sure}), b.NO if surely else b.YES)

    # Numbers. None is no bound at all.

    def _number(self, value: p.Value, upper: bool) -> p.Value | None:
        if not self.varies(value):
            return value
        if exact := self._for_each_size(value, upper):
            return exact
        terms, total = self.sums.read(value)
        for term, times in terms.items():
            # That the term is 0 must itself be tested, and then it stands alone.
            if term in self._no_repeats and len(terms) > 1:
                continue
            if not (bound := self._term(term, upper == (times > 0))):
                return None
            total = plus(total, bound, times)
        return total

    def _for_each_size(self, value: p.Value, upper: bool) -> p.Value | None:
        """A number that reads only one group's count, but more than once, is tried with each."""
        counts = [node for node in walk(value) if isinstance(node, p.Local) and self.varies(node)]
        if len(counts) < 2 or counts[0] == self.pick:
            return None
        count, size = b.number("count", counts[0]), b.fresh(t.NUMBER)
        each = b.replaced(value, count.__eq__, size)
        if self.varies(each):
            return None
        fewest, most = (b.number("count", end) for end in self._ends[counts[0].variable])
        sizes = p.Operation(b.NOWHERE, t.NUMBERS, "range", (b.number("max", fewest, 1), most))
        return b.number("max" if upper else "min", b.each(sizes, size, each))

    def _term(self, term: Term, upper: bool) -> p.Value | None:
        cards, taken = self.maybe if upper else self.sure, b.number("count", self.sure)
        values = b.fields(cards, term.field)
        match term.kind, term.value:
            case "count", _ if upper:
                return b.number("min", b.number("count", cards), self.high)
            case "count", _:
                return b.number("max", taken, self.low)
            case "total", weight if weight:
                return self._total(weight, upper)
            case "kinds", _ if upper:
                now = b.count_distinct(b.fields(self.sure, term.field))
                most = b.number("+", now, b.number("-", self.high, taken))
                return b.number("min", b.count_distinct(values), most)
            case "kinds", _:
                return b.count_distinct(values)
            case "repeats", _:
                return b.number("-", b.number("count", cards), b.count_distinct(values))
            case "gaps", _:
                return None if upper else self._gaps(term.field)
            case "min" | "max", _:
                return self._extreme(term.kind, b.fields(self.pick, term.field), upper)
        assert term.value is not None
        if not self._is_spent() and (bound := self._other(term.value, upper)):
            fitting = self._groups_that_fit(term) if upper else None
            return b.number("min", bound, fitting) if fitting else bound
        self.unread += [term.value] if self.pick.variable in b.free(term.value) else []
        end = self.sums.ends(term.value)[upper]
        return None if isinf(end) else b.constant(end)

    def _groups_that_fit(self, term: Term) -> p.Value | None:
        """For a count of large groups: those that are begun, and as many more as will fit."""
        match groups := self.sums.groups_counted(term):
            case p.Each(
                test=p.Operation(
                    name="is" | "at least" | "above" as name,
                    operands=(
                        p.Operation(name="count", operands=(p.Local(variable=counted),)),
                        p.Constant(value=int(size)),
                    ),
                )
            ) if counted is groups.variable and size > 0:
                parts = self._parts(groups.items, True) or []
                begun = (_passing(self._through(groups, part, False)) for part in parts)
                room = b.number("-", self.high, b.number("count", self.sure))
                more = b.number("/", room, size + (name == "above"))
                return plus(more, b.number("count", next(begun))) if parts else None
        return None

    def _total(self, weight: p.Value, upper: bool) -> p.Value:
        """What is taken, and the best that the cards which can or must be added could do."""
        card, taken = self.sums.card, b.number("count", self.sure)
        total = b.number("sum", b.each(self.sure, card, weight))
        best, (toward, away) = self.sums.ends(weight)[upper], ("max", "min")[:: 1 if upper else -1]
        if (best <= 0) if upper else (best >= 0):
            wanted = b.number("max", b.number("-", self.low, taken), 0)
            return plus(total, wanted, best) if best else total
        more = b.number("sum", b.each(self.open, card, b.number(toward, weight, 0)))
        if not isinf(best):
            more = b.number(away, more, b.number("*", b.number("-", self.high, taken), best))
        return b.number("+", total, more)

    def _gaps(self, field: str) -> p.Value:
        """The values between the lowest and the highest taken that no card is left to fill."""
        ends = (b.number(name, b.fields(self.sure, field)) for name in ("min", "max"))
        between = p.Operation(b.NOWHERE, t.NUMBERS, "range", tuple(ends))
        missing = b.number("count", b.listed("without", between, b.fields(self.maybe, field)))
        return b.choice(b.truth("any", self.sure), missing, ZERO)

    def _other(self, value: p.Value, upper: bool) -> p.Value | None:
        match value:
            case p.Operation(
                name="count",
                operands=(
                    p.Operation(
                        name="first" | "last" as end,
                        operands=(p.Operation(name="groups") as groups,),
                    ),
                ),
            ):
                sizes = b.mapped(groups, lambda group: b.number("count", group))
                return self._extreme("max" if end == "first" else "min", sizes, upper)
            case p.Operation(name="count", operands=(items,)):
                if (parts := self._parts(items, not upper)) is None:
                    return None
                total = ZERO
                for part in parts:
                    total = plus(total, b.number("count", _passing(part)))
                is_never_empty = not upper and isinstance(items, p.Local)
                return b.number("max", total, 1) if is_never_empty else total
            case p.Operation(name="sum", operands=(items,)):
                return self._sum(items, upper)
            case p.Operation(name="min" | "max" as name, operands=(items,)):
                return self._extreme(name, items, upper)
            case p.Operation(name="min" | "max" as name, operands=sides):
                known = [bound for side in sides if (bound := self._number(side, upper))]
                if len(known) == 2:
                    return b.number(name, *known)
                return known[0] if known and upper == (name == "min") else None
            case p.Operation(name="*" | "/" as name, operands=(one, other)):
                return self._product(name, one, other, upper)
            case p.Operation(name="leftover", operands=(cards, p.Constant(value=str(cost)))):
                return self._leftover(cards, cost, upper)
            case p.Conditional():
                then, otherwise = (
                    self._number(value.then, upper),
                    self._number(value.otherwise, upper),
                )
                if not (then and otherwise):
                    return None
                if not self.varies(value.test):
                    return b.choice(value.test, then, otherwise)
                ways = (then, value.test), (otherwise, b.negated(value.test))
                once, item = b.list_of(t.NUMBER, ZERO), b.fresh(t.NUMBER)
                bounds = (b.each(once, item, x, self._test(test, False)) for x, test in ways)
                return b.number("max" if upper else "min", _run_together(t.NUMBER, *bounds))
        return None

    def _product(self, name: str, one: p.Value, other: p.Value, upper: bool) -> p.Value | None:
        least = [self.sums.ends(side)[0] for side in (one, other)]
        if min(least) < 0 or (name == "/" and (self.varies(other) or not least[1])):
            return None
        left, right = self._number(one, upper), self._number(other, upper)
        if not (left and right):
            return None
        return b.number(name, b.number("max", left, 0), b.number("max", right, 0))

    def _sum(self, items: p.Value, upper: bool) -> p.Value | None:
        """Items that help the bound count if they may be there, and the rest if they surely are."""
        total = ZERO
        for surely in True, False:
            if (parts := self._parts(items, surely)) is None:
                return None
            is_positive = surely != upper
            for part in parts:
                end = self.sums.ends(part.value)[is_positive]
                if (end <= 0) if is_positive else (end >= 0):
                    continue
                if not (each := self._number(part.value, upper)):
                    return None
                each = b.number("max" if is_positive else "min", each, 0)
                total = plus(total, b.number("sum", b.each(part.items, part.item, each, part.test)))
        return total

    def _extreme(self, name: str, items: p.Value, upper: bool) -> p.Value | None:
        sure, maybe = (self._numbers(items, surely, upper) for surely in (True, False))
        if not maybe:
            return None
        widest = b.choice(b.truth("any", maybe), b.number("max" if upper else "min", maybe), ZERO)
        if not sure or upper == (name == "max"):
            return widest
        return b.choice(b.truth("any", sure), b.number(name, sure), widest)

    def _numbers(self, items: p.Value, surely: bool, upper: bool) -> p.Value | None:
        """A bound for each item that the list surely or maybe holds."""
        parts = self._parts(items, surely)
        bounds = [self._number(part.value, upper) for part in parts or ()]
        if not parts or None in bounds:
            return None
        lists = (b.each(x.items, x.item, y, x.test) for x, y in zip(parts, bounds, strict=True))
        return _run_together(t.NUMBER, *lists)

    def _leftover(self, cards: p.Value, cost: str, upper: bool) -> p.Value | None:
        """At least the cards that are taken, and for which no meld can be found any more."""
        sure, maybe = self._list(cards, True), self._list(cards, False)
        if not (sure and maybe):
            return None
        left = maybe if upper else b.listed("distinct", sure)
        for name in () if upper else self.program.melds:
            left = b.listed("without", left, b.joined(b.melds(maybe, name)))
        return b.number("sum", b.fields(left, cost))

    # Lists. None is a list of which nothing is known.

    def _list(self, items: p.Value, surely: bool) -> p.Value | None:
        """What the list surely or maybe holds, if the items themselves are known."""
        parts = self._parts(items, surely)
        if parts is None or any(self.varies(part.value) for part in parts):
            return None
        lists = (b.each(part.items, part.item, part.value, part.test) for part in parts)
        return _run_together(items.type.element, *lists)

    def _parts(self, items: p.Value, surely: bool) -> list[Part] | None:
        found = _whole(items) if not self.varies(items) else self._varying_parts(items, surely)
        for part in found or ():
            self._unit.nothings.note_loops(b.limited(part.items))
            self._unit.nothings.note_item(part.item.variable, part.items)
        return [] if found is None and surely else found

    def _varying_parts(self, items: p.Value, surely: bool) -> list[Part] | None:
        match items:
            case _ if self._is_spent():
                return None
            case p.Local():
                return _whole(self._ends[items.variable][not surely])
            case p.Each():
                parts = self._parts(items.items, surely)
                return parts and [self._through(items, part, surely) for part in parts]
            case p.Ranked(verb="sort" | "best"):
                return None if surely and items.verb == "best" else self._parts(items.items, surely)
            case p.Conditional() if not self.varies(items.test):
                then, otherwise = (self._list(x, surely) for x in (items.then, items.otherwise))
                return _whole(b.choice(items.test, then, otherwise)) if then and otherwise else None
            case p.Conditional() if not surely:
                return self._parts(b.listed("followed_by", items.then, items.otherwise), False)
            case p.Operation():
                return self._parts_of_operation(items, surely)
        return None

    def _through(self, each: p.Each, part: Part, surely: bool) -> Part:
        def of_item(value: p.Value) -> p.Value:
            value = b.limited(substituted(value, {each.variable: part.value}))
            known: p.Value = rebuilt(value, self._shared_by_group)
            return known

        passes = self._test(of_item(each.test or b.YES), surely)
        value = of_item(each.value) if each.value else part.value
        return part._replace(test=b.all_of(part.test, passes), value=value)

    def _shared_by_group(self, node: Placed) -> Placed:
        """`first(group).rank` is known for a group by rank, whichever cards it ends up with."""
        match node:
            case p.Field(
                card=p.Operation(name="first" | "last", operands=(p.Local(variable=group),))
            ) if group in self._groups_by:
                known, by = self._groups_by[group]
                if self.sums.settles(by, node.name):
                    return node.but(card=b.first(known))
        return node

    def _parts_of_operation(self, items: p.Operation, surely: bool) -> list[Part] | None:
        match items.name, items.operands:
            case "list", values:
                once = b.list_of(t.NUMBER, ZERO)
                return [Part(once, b.fresh(t.NUMBER), b.YES, value) for value in values]
            case "followed_by", (one, other):
                front, back = self._parts(one, surely), self._parts(other, surely)
                return None if front is None or back is None else front + back
            case "without_one", (whole, less):
                return self._parts(b.where(whole, lambda x: b.truth("is not", x, less)), surely)
            case "without", (whole, less):
                kept, gone = self._list(whole, surely), self._list(less, not surely)
                if kept and gone:
                    return _whole(b.listed("without", kept, gone))
                return None if surely else self._parts(whole, False)
            case "distinct" | "melds", (inner, *more) if ends := self._list(inner, surely):
                return _whole(items.but(operands=(ends, *more)))
            case "distinct", (inner,) if not surely:
                return self._parts(inner, False)
            case "groups", (cards, p.Constant() as by):
                return self._groups(cards, by, surely)
            case "joined", (lists,):
                return self._joined(lists, surely)
            case "first" | "last" | "top", (_, inner) if not surely:
                return self._parts(inner, False)
            case name, (lists, *_) if name in ONE_ITEM and not surely:
                return self._joined(lists, False)
        return None

    def _groups(self, cards: p.Value, by: p.Constant, surely: bool) -> list[Part] | None:
        sure, maybe, name = self._list(cards, True), self._list(cards, False), str(by.value)
        if not (sure and maybe and self.sums.is_simple(name)):
            return None
        known, group = b.fresh(t.CARDS), b.fresh(t.CARDS)
        self._groups_by[group.variable] = known, name
        if surely:
            shared = b.field(b.first(known), name)
            fellows = b.where(maybe, lambda card: b.truth("is", b.field(card, name), shared))
            self._ends[group.variable] = known, fellows
        else:
            self._ends[group.variable] = b.where(sure, lambda x: b.truth("in", x, known)), known
        return [Part(b.groups(sure if surely else maybe, by), known, b.YES, group)]

    def _joined(self, lists: p.Value, surely: bool) -> list[Part] | None:
        found = []
        for part in (parts := self._parts(lists, surely)) or ():
            if not (inner := self._list(part.value, surely)):
                return None
            found += _whole(b.joined(b.each(part.items, part.item, inner, part.test)))
        return None if parts is None else found


def _whole(items: p.Value) -> list[Part]:
    item = b.fresh(items.type.element)
    return [Part(items, item, b.YES, item)]


def _passing(part: Part) -> p.Value:
    return b.each(part.items, part.item, None, part.test)


def _run_together(type: t.Type, *lists: p.Value) -> p.Value:
    whole = lists[0] if lists else b.list_of(type)
    for more in lists[1:]:
        whole = b.listed("followed_by", whole, more)
    return whole
