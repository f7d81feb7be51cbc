"""Writes out the search for an action's several cards, in the step form. Both engines run it.

    grow(sure, open):                          # the cards taken, and those that may follow
        open = narrow(case, sure, open)        # nothing, if no way on from here can pass
        if passes(sure): keep_way(sure)        # the guards themselves
        for card in open:
            if no card that is the same to the guards has been passed over:
                grow(sure + card, those after it)

Each way that is kept stands for all that differ from it only in such cards, and `ways_found`
spells those out. A value that ignores the pick is worked out when first needed, and kept in a cell.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from cardrules.base import limits
from cardrules.compiler import stepform as s
from cardrules.compiler.lower.inlining import is_cheap
from cardrules.compiler.lower.picks import trees as b
from cardrules.compiler.lower.picks.bounds import OPPOSITES, Bounds
from cardrules.compiler.lower.picks.cases import Case, cases_of
from cardrules.compiler.lower.picks.symmetry import Symmetry
from cardrules.compiler.lower.unit import Unit
from cardrules.compiler.lower.values import Values
from cardrules.compiler.stepform import Const, Expr, Lines, Return, Run, Set, Var, prim, when
from cardrules.ir import program as p
from cardrules.ir.equivalence import shape
from cardrules.ir.substitution import renamed

# The first fields of what `new_search` gives.
ORDER, HEADS, FOUND, WAYS = (prim("lookup", "search", place) for place in range(4))
_TAKEN, _EMPTY = prim("count", "sure"), prim("list")
_GOAL = ("search", "most", "most_ways", "floor")


class _WithCells(Values):
    """A variable in `fillers` holds a cell: the known values, and then its own once it has one."""

    def __init__(self, unit: Unit, fillers: Mapping[p.Variable, str]) -> None:
        super().__init__(unit, {})
        self._fillers = fillers

    def read(self, variable: p.Variable) -> Expr:
        cell = super().read(variable)
        if variable not in self._fillers:
            return cell
        fill = s.Call(self._fillers[variable], (cell,), variable.span)
        return s.Cond(prim("above", prim("count", cell), 1), prim("lookup", cell, 1), fill)


class Search:
    """For one action. `tests` are the parts of its guards that depend on the cards."""

    def __init__(self, unit: Unit, action: p.Routine, tests: Sequence[p.Value]) -> None:
        self._unit, self._span, self._pick = unit, action.span, action.picks[-1]
        self._known = action.parameters[:-1]
        self._given = ["cells", *map(unit.name_of, self._known)]
        self._cells: dict[Hashable, p.Local] = {}
        self._fillers: dict[p.Variable, str] = {}
        self._value = _WithCells(unit, self._fillers)
        self._guards = [self._with_cells(test) for test in tests]
        opened = [self._with_cells(b.written_out(test, self._known)) for test in tests]
        for test in opened:
            unit.nothings.note_loops(test)
        given = {*self._known, *self._fillers}
        self._symmetry = Symmetry(unit.layout, self._pick, opened, given)
        self._bounds = Bounds(unit, self._pick.variable, self._symmetry.reads_order)
        self._cases = cases_of(opened, self._bounds)
        # Cases share much, which is written once.
        self._tests: dict[Hashable, Expr] = {}
        self._functions: dict[Hashable, str] = {}

    @property
    def unread(self) -> list[p.Value]:
        """Once `function` is written: the parts of the guards that cannot steer the search."""
        return self._bounds.unread

    def function(self, limits_of: list[Expr]) -> str:
        """Takes the player, the earlier picks, and then:

        wanted   cards that each way must hold
        most     how many ways to give. Of more than that, it gives a spread of a few.
        floor    the fuel at which to give up
        notes    a list, which gains `no` if some ways were left out, and `yes` if it gave up
        """
        span, (cards, fewest, most) = self._span, limits_of
        symmetry, keep = self._symmetry, self._keep()
        run = self._run(keep)
        lists = self._attempt(b.list_of(self._pick.variable.type, *symmetry.lists))
        kinds, apart = Const(symmetry.kinds()), symmetry.reads_order
        start = prim("new_search", "offered", kinds, "lists", "wanted", apart, at=span)

        first = self._searched(run, Var("wanted"), Var("open"), "most", limits.MOVES)
        gave_up = prim("and", "stopped", prim("below", prim("fuel"), "floor"))
        kept_back = prim("divided", prim("-", prim("fuel"), "floor"), 6, at=span)
        is_partial = prim("or", "stopped", prim("above", WAYS, "most"))
        has_too_many = prim("and", "stopped", prim("not", "gave_up"))
        body: Lines = [
            *(Set("offered", cards), Set("low", prim("max", prim("whole", fewest, at=span), 0))),
            Set("high", prim("min", prim("whole", most, at=span), prim("count", "offered"))),
            *when(prim("above", "low", "high"), [Return(_EMPTY)]),
            *self._new_cells(),
            s.Spend(prim("+", 32, prim("*", 2, prim("count", "offered"))), span),
            *(Set("lists", lists), Set("search", start)),
            *(Set("last", Var("floor")), Set("floor", prim("+", "floor", kept_back))),
            *(Set("open", prim("without", ORDER, "wanted")), Set("stopped", first)),
            Set("gave_up", gave_up),
            *when(is_partial, [Run(prim("append", "notes", "gave_up"))]),
            *when(Var("gave_up"), self._by_luck(keep)),
            *when(prim("and", has_too_many, prim("above", "most", 0)), self._spread(run, start)),
            Return(prim("metered", prim("ways_found", "search", "most", "stopped"), 64, at=span)),
        ]
        parameters = [*self._given[1:], "wanted", "most", "floor", "notes"]
        return self._unit.define("search", parameters, body, span)

    def _searched(self, run: str, sure: Expr, open: Expr, most: s.Operand, most_ways: int) -> Expr:
        given = (*self._given, "search", most, most_ways, "floor", sure, open, "low", "high")
        return self._call(run, *given)

    def _by_luck(self, keep: str) -> Lines:
        """A search that gave up has seen only one corner, so its last steps go on ways all over."""
        taken, span = prim("count", "wanted"), self._span
        sizes = prim("-", "low", taken), prim("-", "high", taken)
        ways = prim("metered", prim("some_selections", "open", *sizes, "round"), 256, at=span)
        sure = prim("both_lists", "wanted", "more")
        is_enough = self._call(keep, *self._given, "search", "enough", limits.NUMBER, "last", sure)
        has_fuel = prim("at least", prim("fuel"), "last")
        turn: Lines = [
            s.Spend(Const(8), span),
            s.ForEach(
                "more", ways, when(prim("or", prim("not", has_fuel), is_enough), [s.Break()])
            ),
            Set("round", prim("+", "round", 1)),
        ]
        enough = prim("min", "most", prim("+", prim("count", FOUND), limits.SPREAD_MOVES))
        goes_on = prim("and", has_fuel, prim("at most", prim("count", FOUND), "enough"))
        return [Set("enough", enough), Set("round", Const(0)), s.While(goes_on, turn)]

    def _spread(self, run: str, start: Expr) -> Lines:
        """The first ways found are much alike, so this starts again, for a few with each card."""
        each = prim("divided", limits.SPREAD_MOVES, prim("count", HEADS), at=self._span)
        enough = prim("+", prim("count", FOUND), prim("-", prim("max", 1, each), 1))
        after = prim("last_few", prim("-", prim("count", ORDER), "place"), ORDER)
        around = prim("both_lists", after, prim("first_few", prim("-", "place", 1), ORDER))
        with_card = Run(self._searched(run, prim("list", "card"), around, enough, limits.NUMBER))
        each_card: Lines = [
            Set("place", prim("+", "place", 1)),
            *when(prim("in", "card", HEADS), [with_card]),
        ]
        return [
            *(Set("first", Var("search")), Set("search", start), Set("place", Const(0))),
            s.ForEach("card", ORDER, each_card),
            *when(prim("none", FOUND), [Set("search", Var("first"))]),
        ]

    def _run(self, keep: str) -> str:
        """Searches each case in turn. Says whether it stopped short."""
        span, grow = self._span, self._unit.fresh("grow")
        self._unit.functions[grow] = self._grow(grow, keep)
        body: Lines = [s.Spend(Const(2 * len(self._cases)), span), Set("last", Var("floor"))]
        # A playout has few steps, so each case may use a third of what is left, and then yields.
        is_shared = prim("and", prim("in_playout"), prim("above", "most", 0))
        third = prim("divided", prim("-", prim("fuel"), "last"), 3, at=span)
        share: Lines = [Set("floor", prim("-", prim("fuel"), third))]
        must_stop = prim("or", prim("not", is_shared), prim("above", prim("count", FOUND), "most"))
        stop = when(must_stop if self._cases[1:] else s.YES, [Return(s.YES)])
        for number, case in enumerate(self._cases):
            lines = when(is_shared, share) if self._cases[1:] else []
            for name, how, ends in ("fewest", "max", case.lows), ("fullest", "min", case.highs):
                lines.append(Set(name, Var("low" if name == "fewest" else "high")))
                lines += [Set(name, prim(how, name, self._attempt(end, Var(name)))) for end in ends]
            sizes = "sure", "open", "fewest", "fullest"
            grown = when(self._call(grow, number, *self._given, *_GOAL, *sizes), stop)
            if case.melds:
                grown = self._by_solver(case.melds, case.has_several_melds, keep, stop, grown)
            lines += when(prim("at most", prim("max", "fewest", _TAKEN), "fullest"), grown)
            body += when(self._attempt(b.all_of(*case.fixed), s.YES), lines)
        parameters = [*self._given, *_GOAL, "sure", "open", "low", "high"]
        return self._unit.define("cases", parameters, [*body, Return(s.NO)], span)

    def _by_solver(
        self, melds: p.Value, are_several: bool, keep: str, stop: Lines, otherwise: Lines
    ) -> Lines:
        """Tries each meld, or each set of melds that share no card. Given no cards, that is."""
        span, name = self._span, self._unit.fresh("melds")
        given = *self._given, *_GOAL, "fewest", "fullest"
        size, later = prim("count", "more"), prim("last_few", "left", "melds")
        stops = prim("at least", size, "fewest"), self._call(keep, *self._given, *_GOAL, "more")
        tried: Lines = when(prim("and", *stops), [Return(s.YES)])
        if are_several:
            is_apart = prim("is", size, prim("count", prim("distinct", "more")))
            tried += when(self._call(name, *given, "more", later), [Return(s.YES)])
            tried = when(is_apart, tried)
        each_meld: Lines = [
            s.Spend(Const(8), span),
            *when(prim("below", prim("fuel"), "floor"), [Return(s.YES)]),
            Set("left", prim("-", "left", 1)),
            Set("more", prim("both_lists", "sure", "meld")),
            *when(prim("at most", size, "fullest"), tried),
        ]
        body: Lines = [
            Set("left", prim("count", "melds")),
            *when(prim("below", _TAKEN, "fullest"), [s.ForEach("meld", Var("melds"), each_meld)]),
            Return(s.NO),
        ]
        self._unit.functions[name] = s.Function((*given, "sure", "melds"), body, span, False)
        found = self._attempt(melds, s.NOTHING, self._bounds.open)
        by_melds = when(self._call(name, *given, "sure", "melds"), stop)
        return [
            Set(
                "melds",
                s.Cond(
                    prim("and", prim("none", "sure"), prim("above", "fewest", 0)), found, s.NOTHING
                ),
            ),
            *when(prim("is_nothing", "melds"), otherwise, by_melds),
        ]

    def _keep(self) -> str:
        """Keeps the cards if they pass the guards. Says whether that is enough."""
        unit, span, picked = self._unit, self._span, self._unit.name_of(self._pick.variable)
        in_order = prim("in_offered_order", "search", "sure")
        body: Lines = [
            *self._cells_for(*self._guards),
            s.Spend(Const(8 + unit.work(*self._guards) // 8), span),
            Set(picked, in_order if self._symmetry.reads_order else Var("sure")),
        ]
        for guard in self._guards:
            body += when(prim("not", self._value.lower(guard)), [Return(s.NO)])
        # A list that holds one way of each mix is worth finishing, even if it cannot hold them all.
        mixes = prim("count", FOUND)
        is_long = prim("above", WAYS, "most_ways"), prim("above", mixes, limits.LISTED_MIXES)
        too_many = prim("or", prim("above", mixes, "most"), prim("and", *is_long))
        body += [Run(prim("keep_way", "search", "sure")), Return(too_many)]
        return unit.define("keep", [*self._given, *_GOAL, "sure"], body, span)

    def _grow(self, name: str, keep: str) -> s.Function:
        span, given = self._span, ("case", *self._given)
        choose = self._dispatch(range(len(self._cases)))
        narrow = self._unit.define("narrow", [*given, "sure", "open", "low", "high"], choose, span)

        def narrowed(open: s.Operand) -> Expr:
            return self._call(narrow, *given, "sure", open, "low", "high")

        is_whole = prim("at least", _TAKEN, "low")
        if len(self._cases) > 1:
            # The guards hold every case, so it is quicker to rule the cards out by this one.
            fits = prim(
                "or", prim("none", "open"), prim("not", prim("is_nothing", narrowed(_EMPTY)))
            )
            is_whole = prim("and", is_whole, fits)
        more, rest = (
            prim("both_lists", "sure", prim("list", "card")),
            prim("last_few", "left", "open"),
        )
        deeper = self._call(name, *given, *_GOAL, more, rest, "low", "high")
        is_new = prim("or", "is_first", prim("in", "card", "heads"))
        each_card: Lines = [
            *when(prim("below", prim("+", _TAKEN, "left"), "low"), [s.Break()]),
            Set("left", prim("-", "left", 1)),
            *when(prim("and", is_new, deeper), [Return(s.YES)]),
            Set("is_first", s.NO),
        ]
        kept = self._call(keep, *self._given, *_GOAL, "sure")
        body: Lines = [
            s.Spend(Const(16), span),
            *when(prim("below", prim("fuel"), "floor"), [Return(s.YES)]),
            *when(prim("above", prim("+", _TAKEN, 1), "high"), [Set("open", _EMPTY)]),
            Set("open", narrowed("open")),
            *when(prim("is_nothing", "open"), [Return(s.NO)]),
            *when(prim("and", is_whole, kept), [Return(s.YES)]),
            *(Set("left", prim("count", "open")), Set("is_first", s.YES), Set("heads", HEADS)),
            s.ForEach("card", Var("open"), each_card),
            Return(s.NO),
        ]
        return s.Function((*given, *_GOAL, "sure", "open", "low", "high"), body, span, False)

    def _dispatch(self, numbers: range) -> Lines:
        if len(numbers) < 2:
            return self._narrow(self._cases[numbers[0]]) if numbers else [Return(s.NOTHING)]
        half = len(numbers) // 2
        earlier = prim("below", "case", numbers[half])
        return when(earlier, self._dispatch(numbers[:half])) + self._dispatch(numbers[half:])

    def _narrow(self, case: Case) -> Lines:
        """Gives the open cards that can still be added, or nothing if the case cannot hold."""
        bounds, lines = self._bounds, []
        sure, open = bounds.sure, bounds.open
        for field, most in case.most_kinds.items():
            kinds = b.count_distinct(b.fields(sure, field))
            lines += self._unless(b.truth("at most", kinds, most))
            column = Const(self._unit.layout.column(field))
            fellows: Lines = [Set("open", prim("sharing", "open", "sure", column))]
            is_full = b.truth("above", b.number("+", kinds, 1), most)
            lines += when(self._attempt(is_full, s.NO, sure), fellows)
        for weight, total in case.totals:
            weights = self._attempt(b.each(open, bounds.sums.card, weight), s.NOTHING, open)
            taken = b.number("sum", b.each(sure, bounds.sums.card, weight))
            wanted = self._attempt(b.number("-", total, taken), s.NOTHING, sure)
            lines.append(Set("open", prim("adding_up", "open", weights, wanted)))
            lines += when(prim("is_nothing", "open"), [Return(s.NOTHING)])
        if case.tests:
            lines.append(Set("maybe", prim("both_lists", "sure", "open")))
        for test in case.tests:
            if (key := (shape(test), case.no_repeats)) not in self._tests:
                may_pass = bounds.may_pass(test, case.no_repeats)
                ends = sure, open, bounds.maybe, bounds.low, bounds.high
                self._tests[key] = self._attempt(may_pass, s.YES, *ends)
            lines += when(prim("not", self._tests[key]), [Return(s.NOTHING)])
        return [*lines, Return(Var("open"))]

    def _unless(self, test: p.Value) -> Lines:
        return when(prim("not", self._attempt(test, s.YES, self._bounds.sure)), [Return(s.NOTHING)])

    def _attempt(self, value: p.Value, otherwise: Expr = s.NOTHING, *reads: p.Local) -> Expr:
        """The value, or `otherwise` on a fault: out of its place, it may lack a test it needs."""
        bounds = self._bounds
        if isinstance(value, p.Constant) and value.value is not None:
            return Const(value.value)
        if (key := (shape(value), otherwise in (s.YES, s.NO), reads)) not in self._functions:
            self._functions[key] = self._function_for(value, key[1], reads)
        ends = bounds.sure, bounds.open, bounds.maybe, bounds.low, bounds.high
        names = dict(zip(ends, ("sure", "open", "maybe", "low", "high"), strict=True))
        call = self._call(self._functions[key], *self._given, *map(names.__getitem__, reads))
        return prim("unless_fault", call, otherwise)

    def _function_for(self, value: p.Value, is_test: bool, reads: Sequence[p.Local]) -> str:
        unit = self._unit
        value = renamed(unit.inliner.expanded(value))
        unit.nothings.note_loops(value)
        result = self._value.lower(value) if is_test else self._value.need(value)
        spend = s.Spend(Const(4 + unit.work(value) // 12), self._span)
        body = [*self._cells_for(value), spend, Return(result)]
        own = [unit.name_of(each.variable) for each in reads]
        return unit.define("bound", [*self._given, *own], body, self._span)

    def _call(self, function: str, *arguments: s.Operand) -> Expr:
        return s.Call(function, tuple(map(s.expr, arguments)), self._span)

    def _with_cells(self, node: Any) -> Any:
        """With a cell in place of each value that ignores the pick, unless that is cheap anyway."""
        if not (isinstance(node, p.Typed) and b.free(node).issubset(self._known)):
            return b.with_children(node, self._with_cells)
        value: Any = node
        if isinstance(node, p.Operation) and node.name in ("none", "is not", "not"):
            # A test and its opposite share a cell, so a case that needs both is seen to be empty.
            plain = node.operands[0] if node.name == "not" else node.but(name=OPPOSITES[node.name])
            return b.negated(self._with_cells(plain))
        is_list = isinstance(node, p.Operation) and node.name == "list"
        if is_list or is_cheap(value):
            return b.with_children(node, self._with_cells) if is_list else node
        if (key := shape(value)) not in self._cells:
            cell = self._cells[key] = b.fresh(value.type)
            self._unit.nothings.note_loops(value)
            self._unit.nothings.note(cell.variable, value)
            self._fillers[cell.variable] = self._filler(value)
        return self._cells[key]

    def _filler(self, value: p.Value) -> str:
        unit, known = self._unit, prim("lookup", "cell", 0)
        body: Lines = [
            *(Set(name, prim("lookup", known, n)) for n, name in enumerate(self._given[1:])),
            *unit.spend(value.span, value),
            Set("filling", self._value(value)),
            Run(prim("append", "cell", "filling")),
            Return(Var("filling")),
        ]
        return unit.define("fill", ["cell"], body, value.span)

    def _new_cells(self) -> Lines:
        add: Lines = [Set("cell", prim("list", "known")), Run(prim("append", "cells", "cell"))]
        return [
            *(Set("known", prim("list", *self._given[1:])), Set("cells", _EMPTY)),
            s.ForEach("number", Const(list(range(len(self._fillers)))), add),
        ]

    def _cells_for(self, *values: p.Value) -> Lines:
        used = frozenset[p.Variable]().union(*map(b.free, values))
        return [
            Set(self._unit.name_of(cell), prim("lookup", "cells", place))
            for place, cell in enumerate(self._fillers)
            if cell in used
        ]
