"""Lowers what an action offers: a function that lists its legal moves, and one that refuses."""

from __future__ import annotations

from collections.abc import Sequence

from cardrules.base import limits
from cardrules.base.problems import Span
from cardrules.compiler import stepform as s
from cardrules.compiler.lower.guards import GuardFilter, split
from cardrules.compiler.lower.nothing import ITEMS, ITSELF
from cardrules.compiler.lower.unit import Unit
from cardrules.compiler.lower.values import Values
from cardrules.compiler.stepform import Const, Expr, Lines, Return, Run, Set, Var, prim, when
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.ir.substitution import mentions

_UNIQUE = ("range", "categories", "players", "everyone", "teams", "distinct", "deck")
_LEFT = prim("count", "left")
SHORT_OF_FUEL = prim("below", prim("fuel"), limits.SEARCH_RESERVE)


class Actions:
    def __init__(self, unit: Unit) -> None:
        self.unit, self.value, self.expanded = unit, Values(unit, {}), unit.inliner.expanded
        self._listers: dict[p.Routine, str] = {}

    def offer(self, actions: Sequence[p.Routine], player: Expr, span: Span) -> Expr:
        calls = [s.Call(self.lister(action), (player,), span) for action in actions]
        if len(calls) == 2:
            return prim("both_lists", *calls)
        return calls[0] if len(calls) == 1 else prim("joined", prim("list", *calls))

    def lister(self, action: p.Routine) -> str:
        if action not in self._listers:
            unit = self.unit
            me = unit.name_of(action.parameters[0])
            self._listers[action] = unit.define("legal", [me], self._legal(action), action.span)
        return self._listers[action]

    def _legal(self, action: p.Routine) -> Lines:
        unit, value = self.unit, self.value
        tests = [self.expanded(guard.test) for guard in action.guards]
        plain = len(tests) - action.musts
        musts = [test.operands[0] for test in tests[plain:] if isinstance(test, p.Operation)]
        tests = [part for test in tests[:plain] for part in split("and", test)]
        lines: Lines = []
        # What ignores the picks is tested once, as far as that keeps the guards in order.
        while tests and not any(mentions(tests[0], pick.variable) for pick in action.picks):
            lines += when(prim("not", value.lower(tests.pop(0))), [Return(prim("list"))])
        picked = (
            value.need(p.Local(action.span, each.type, each)) for each in action.parameters[1:]
        )
        move = prim("move", Const(action), *picked)
        if not action.picks:
            return [*lines, Return(prim("list", move))]
        *outer, pick = action.picks
        items, work = self.expanded(pick.items), unit.work(*tests, *musts)
        sift: Lines = []
        # A large choice is not searched at all if a guard that ignores it fails.
        first = [test for test in tests if pick.is_open and not mentions(test, pick.variable)]
        tests = [test for test in tests if test not in first]
        if outer or pick.is_open or not unit.is_short(items):
            sift.append(s.Spend(prim("*", 2 + work // 8, _LEFT), action.span))
        guards = GuardFilter(value, pick.variable, None if pick.is_open else items)
        sift += [line for test in tests for line in guards.lines(test)]
        sift += [line for test in musts for line in guards.lines(test, if_possible=True)]
        sift.append(
            s.ForEach(
                unit.name_of(pick.variable), Var("left"), [Run(prim("append", "moves", move))]
            )
        )
        if pick.is_open:
            sift = self._in_rounds(pick, tests, sift)
            for test in reversed(first):
                sift = when(value.lower(test), sift)
        else:
            sift = [Set("left", self._candidates(items)), Set("offered", Var("left")), *sift]
        if outer or not unit.is_short(items):
            too_many = prim("above", prim("count", "moves"), limits.MOVES)
            sift += when(too_many, [Run(prim("too_many_moves", at=action.span))])
        for each in reversed(outer):
            candidates = prim("metered", self._candidates(each.items), 64, at=action.span)
            sift = [s.ForEach(unit.name_of(each.variable), candidates, sift)]
        lines += [Set("tried", Const(0))] * pick.is_open
        return [*lines, Set("moves", prim("list")), *sift, Return(Var("moves"))]

    def _candidates(self, items: p.Value, depths: int = ITSELF) -> Expr:
        """The items, each once."""
        source = items = self.expanded(items)
        while isinstance(source, p.Each) and source.value is None:
            source = source.items
        listed = self.value.need(items, depths)
        if source.type.is_zone or (isinstance(source, p.Operation) and source.name in _UNIQUE):
            return listed
        return prim("distinct", self.value.paid(items, listed, False))

    def _limits(self, pick: p.Pick) -> list[Expr]:
        """For several cards: the cards, the fewest and the most. For an amount: its two ends."""
        ends = [self.value.need(self.expanded(end)) for end in pick.ends]
        return [self._candidates(pick.items, ITSELF | ITEMS), *ends] if pick.size else ends

    def _in_rounds(self, pick: p.Pick, tests: list[p.Value], sift: Lines) -> Lines:
        """Tries a large choice a round at a time, until enough of it has proved legal."""
        span, names = pick.items.span, ["offered", "low", "high"][pick.is_amount :]
        lines: Lines = [Set(*pair) for pair in zip(names, self._limits(pick), strict=True)]
        lines += self._within_total(pick, tests)
        if melds := self._melds_wanted(pick, tests):
            return [*lines, Set("left", prim("meld_selections", *names, melds)), *sift]
        found = prim("-", prim("count", "moves"), "earlier")
        enough = prim("at least", found, limits.ENOUGH_SELECTIONS if pick.size else 1)
        may_stop = prim("or", prim("not", "in_full"), prim("at least", "round", limits.ROUNDS))
        has_tried = prim("and", prim("above", found, 0), may_stop)
        ways = prim("amounts", *names, "round", at=span)
        if pick.size:
            ways = prim("selections", *names, "round", "in_full", at=span)
        turn: Lines = [
            Set("left", prim("metered", ways, 128 if pick.size else 16, at=span)),
            *when(prim("none", "left"), [s.Break()]),
            Set("tried", prim("+", "tried", _LEFT)),
            *sift,
            Set("round", prim("+", "round", 1)),
            *when(prim("or", enough, has_tried), [s.Break()]),
        ]
        start = Set("earlier", prim("count", "moves")), Set("round", Const(0))
        # Once the earlier picks have had many ways tried, each of the rest gets only a few.
        in_full = Set("in_full", prim("below", "tried", limits.LISTED_SELECTIONS // 2))
        return [*lines, *start, in_full, s.While(prim("not", SHORT_OF_FUEL), turn)]

    def _within_total(self, pick: p.Pick, tests: list[p.Value]) -> Lines:
        """For `sum(cards.FIELD) is TOTAL`, leaves out each card and each size that must be over."""
        picked = p.Local(pick.variable.span, pick.variable.type, pick.variable)
        match tests[:1]:
            case [
                p.Operation(
                    name="is" | "at most",
                    operands=(p.Operation(name="sum", operands=(p.Each() as each,)), total),
                )
            ] if each.items == picked and not each.test and not mentions(total, pick.variable):
                field = each.value
            case _:
                return []
        is_own = isinstance(field, p.Field) and field.card == p.Local(
            each.span, t.CARD, each.variable
        )
        costs = self.unit.layout.column(field.name) if isinstance(field, p.Field) else []
        if not is_own or None in costs or min(costs) < 0 or self.unit.nothings.of(total):
            return []
        cost = prim("lookup", Const(costs), "each")
        keep: Lines = [Run(prim("append", "kept", "each")), Run(prim("append", "costs", cost))]
        fits: Lines = [Set("fit", prim("+", "fit", 1))]
        add: Lines = [
            Set("room", prim("-", "room", "each")),
            *when(prim("at least", "room", 0), fits),
        ]
        return [
            *(Set("room", self.value.lower(total)), Set("fit", Const(0))),
            *(Set("kept", prim("list")), Set("costs", prim("list"))),
            s.ForEach("each", Var("offered"), when(prim("at most", cost, "room"), keep)),
            s.ForEach("each", prim("sorted_by", "costs", "costs", False), add),
            *(Set("offered", Var("kept")), Set("high", prim("min", "high", "fit"))),
        ]

    def _melds_wanted(self, pick: p.Pick, tests: list[p.Value]) -> Expr | None:
        """If a guard says that the cards must be a meld, the melds that there are to pick."""
        picked = p.Local(pick.variable.span, pick.variable.type, pick.variable)
        for test in tests:
            ways = split("or", test)
            melds = [
                way.but(
                    name="melds", type=t.list_of(t.CARDS), operands=(pick.items, way.operands[1])
                )
                for way in ways
                if isinstance(way, p.Operation) and way.name == "is_meld"
                if way.operands[0] == picked
            ]
            if len(melds) == len(ways):
                return prim("joined", prim("list", *map(self.value, melds)))
        return None

    def refuser(self, action: p.Routine) -> str:
        """The function that `queries.refuser` describes. It takes no shortcuts."""
        unit, value = self.unit, self.value
        body: Lines = []
        for place, pick in enumerate(action.picks):
            picked = value.read(pick.variable)
            if pick.is_open:
                ends = self._limits(pick)
                allowed = prim("is_selection" if pick.size else "is_amount", picked, *ends)
                detail = prim("list", *ends)
            else:
                detail = value.need(self.expanded(pick.items))
                allowed = prim("in", picked, detail)
            body += when(prim("not", allowed), [Return(prim("pair", place, detail))])
        for test, reason in action.guards:
            refusal = prim("pair", Const(reason), value.text(reason))
            body += when(prim("not", value(test)), [Return(refusal)])
        parameters = list(map(unit.name_of, action.parameters))
        return unit.define("refuse", parameters, [*body, Return(s.NOTHING)], action.span)
