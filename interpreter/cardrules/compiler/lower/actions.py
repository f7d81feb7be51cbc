"""Lowers what an action offers: a function that lists its legal moves, and one that refuses."""

from __future__ import annotations

from collections.abc import Sequence

from cardrules.base import limits
from cardrules.base.problems import Span
from cardrules.base.tree import walk
from cardrules.compiler import stepform as s
from cardrules.compiler.lower.guards import GuardFilter, split
from cardrules.compiler.lower.nothing import ITEMS, ITSELF
from cardrules.compiler.lower.picks.search import Search
from cardrules.compiler.lower.unit import Unit
from cardrules.compiler.lower.values import Values
from cardrules.compiler.stepform import Const, Expr, Lines, Return, Run, Set, Var, prim, when
from cardrules.ir import program as p
from cardrules.ir.substitution import mentions

_UNIQUE = ("range", "categories", "players", "everyone", "teams", "distinct", "deck")
_LEFT = prim("count", "left")
SHORT_OF_FUEL = prim("below", prim("fuel"), limits.SEARCH_RESERVE)


class Actions:
    def __init__(self, unit: Unit) -> None:
        self.unit, self.value, self.expanded = unit, Values(unit, {}), unit.inliner.expanded
        self._listers: dict[p.Routine, str] = {}
        self._searches: dict[p.Routine, tuple[str, list[p.Value]]] = {}

    def offer(self, actions: Sequence[p.Routine], span: Span) -> str:
        """The function that lists a decision's moves, given the player."""
        if len(actions) == 1 and not _has_open_pick(actions[0]):
            return self._lister(actions[0])
        body = self._listing(actions, span, Const(limits.MOVES))
        if any(pick.size for action in actions for pick in action.picks):
            few = self._listing(actions, span, Const(limits.PLAYOUT_MOVES), is_thorough=False)
            few += when(prim("any", "moves"), [Return(Var("moves"))])
            most = s.Cond(prim("in_playout"), Const(0), Const(limits.MOVES))
            body = when(prim("in_playout"), few) + self._listing(actions, span, most)
        return self.unit.define("offer", ["me"], [*body, Return(Var("moves"))], span)

    def some_moves(self, actions: Sequence[p.Routine], span: Span) -> Lines:
        """Sets `moves` to at least one legal move of `me`, if there is any."""
        return self._listing(actions, span, Const(0))

    def _listing(
        self, actions: Sequence[p.Routine], span: Span, most: Expr, is_thorough: bool = True
    ) -> Lines:
        """Sets `moves`. A search that gives up adds to `doubts`, so "none" is never a guess."""
        steps = Const(limits.SEARCH_STEPS if is_thorough else limits.PLAYOUT_SEARCH_STEPS)
        given = Var("me"), most, steps, Var("doubts")
        calls = [
            s.Call(self._lister(action), given if _has_open_pick(action) else given[:1], span)
            for action in actions
        ]
        moves = calls[0] if len(calls) == 1 else prim("joined", prim("list", *calls))
        lines: Lines = [Set("moves", prim("both_lists", *calls) if len(calls) == 2 else moves)]
        if not any(map(_has_open_pick, actions)):
            return lines
        is_unknown = prim("and", prim("none", "moves"), prim("any", "doubts"))
        fault = when(is_unknown, [Run(prim("too_many_ways", at=span))]) if is_thorough else []
        return [Set("doubts", prim("list")), *lines, *fault]

    def _lister(self, action: p.Routine) -> str:
        if action not in self._listers:
            given = [self.unit.name_of(action.parameters[0])]
            given += ["most", "steps", "doubts"] if _has_open_pick(action) else []
            self._listers[action] = self.unit.define(
                "legal", given, self._legal(action), action.span
            )
        return self._listers[action]

    def _tests(self, action: p.Routine) -> list[p.Value]:
        """The parts of its `only if` lines."""
        guards = action.guards[: len(action.guards) - action.musts]
        return [part for guard in guards for part in split("and", self.expanded(guard.test))]

    def _legal(self, action: p.Routine) -> Lines:
        unit, value, tests = self.unit, self.value, self._tests(action)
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
        add = s.ForEach(
            unit.name_of(pick.variable), Var("left"), [Run(prim("append", "moves", move))]
        )
        # A large choice is not searched at all if a guard that ignores it fails.
        first = [test for test in tests if pick.is_open and not mentions(test, pick.variable)]
        tests = [test for test in tests if test not in first]
        if pick.size:
            sift = [*self._several(action), add]
        elif pick.is_amount:
            sift = self._in_rounds(action, [*self._sifted(action, tests), add])
        else:
            items = self._candidates(pick.items)
            sift = [
                Set("left", items),
                Set("offered", Var("left")),
                *self._sifted(action, tests),
                add,
            ]
        for test in reversed(first):
            sift = when(value.lower(test), sift)
        if outer or not (pick.size or unit.is_short(self.expanded(pick.items))):
            too_many = prim("above", prim("count", "moves"), limits.MOVES * (2 if pick.size else 1))
            sift += when(too_many, [Run(prim("too_many_moves", at=action.span))])
        for each in reversed(outer):
            candidates = prim("metered", self._candidates(each.items), 64, at=action.span)
            sift = [s.ForEach(unit.name_of(each.variable), candidates, sift)]
        sift = self._on_loan(action, sift) if pick.size else sift
        return [*lines, Set("moves", prim("list")), *sift, Return(Var("moves"))]

    def _sifted(self, action: p.Routine, tests: list[p.Value]) -> Lines:
        """Keeps in `left` those of the last pick that pass the tests and the `must have` lines."""
        *outer, pick = action.picks
        guards = (self.expanded(x.test) for x in action.guards[len(action.guards) - action.musts :])
        musts = [test.operands[0] for test in guards if isinstance(test, p.Operation)]
        items, work = self.expanded(pick.items), self.unit.work(*tests, *musts)
        lines: Lines = []
        if outer or pick.is_open or not self.unit.is_short(items):
            lines.append(s.Spend(prim("*", 2 + work // 8, _LEFT), action.span))
        sieve = GuardFilter(self.value, pick.variable, None if pick.is_open else items)
        lines += [line for test in tests for line in sieve.lines(test)]
        return lines + [line for test in musts for line in sieve.lines(test, if_possible=True)]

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

    def _in_rounds(self, action: p.Routine, sift: Lines) -> Lines:
        """Tries an amount a round at a time, until one has proved legal."""
        pick = action.picks[-1]
        span, (low, high) = pick.items.span, self._limits(pick)
        amounts = prim("amounts", "low", "high", "round", at=span)
        turn: Lines = [
            *when(SHORT_OF_FUEL, [Run(prim("append", "doubts", s.YES)), s.Break()]),
            Set("left", prim("metered", amounts, 16, at=span)),
            *when(prim("none", "left"), [s.Break()]),
            *sift,
            Set("round", prim("+", "round", 1)),
        ]
        start = Set("earlier", prim("count", "moves")), Set("round", Const(0))
        none_yet = prim("is", prim("count", "moves"), "earlier")
        is_wide = prim("at least", prim("-", "high", "low"), limits.LISTED_AMOUNTS)
        noted = when(prim("and", is_wide, prim("not", none_yet)), self._note_partial(action, s.NO))
        return [Set("low", low), Set("high", high), *start, s.While(none_yet, turn), *noted]

    def _note_partial(self, action: p.Routine, gave_up: Expr) -> Lines:
        """Tells the match that not every way is listed, unless this is for `can` or a playout."""
        earlier = prim("list", *map(self.unit.name_of, action.parameters[1:-1]))
        note = Run(prim("note_partial", Const(action), earlier, gave_up))
        return when(prim("is", "most", limits.MOVES), [note])

    def search(self, action: p.Routine) -> tuple[str, list[p.Value]]:
        """The function that `Search.function` describes, and what in the guards cannot steer it."""
        if action not in self._searches:
            pick = action.picks[-1]
            tests = [test for test in self._tests(action) if mentions(test, pick.variable)]
            search = Search(self.unit, action, tests)
            self._searches[action] = search.function(self._limits(pick)), search.unread
        return self._searches[action]

    def _several(self, action: p.Routine) -> Lines:
        """Sets `left` to the ways. Beyond `most` moves, each earlier pick gets only a few."""
        known = [Var(self.unit.name_of(each)) for each in action.parameters[:-1]]
        room = prim("max", prim("-", "most", prim("count", "moves")), prim("min", "most", 4))
        given = (*known, prim("list"), room, Var("floor"), Var("notes"))
        gave_up = prim("lookup", "notes", 0)
        noted: Lines = [
            *when(gave_up, [Run(prim("append", "doubts", s.YES))]),
            *self._note_partial(action, gave_up),
        ]
        is_enough = prim("and", prim("is", "most", 0), prim("any", "moves"))
        ways = s.Call(self.search(action)[0], given, action.span)
        return [
            Set("notes", prim("list")),
            Set("left", s.Cond(is_enough, prim("list"), ways)),
            *when(prim("any", "notes"), noted),
        ]

    def _on_loan(self, action: p.Routine, lines: Lines) -> Lines:
        """Lends the search its `steps`, and afterwards charges for no more than a few of them.

        One whose guards hold a `can` gets no loan, or searches within searches would multiply.
        """
        span, fuel = action.span, prim("fuel")
        if _asks_can(action, set()):
            floor = prim("max", prim("-", fuel, "steps"), limits.SEARCH_RESERVE)
            return [Set("floor", floor), *lines]
        used = prim("-", prim("+", "floor", "steps"), fuel)
        after = prim("-", "floor", prim("min", used, limits.SEARCH_STEPS_CHARGED))
        loan = s.Spend(prim("negative", "steps"), span)
        return [
            Set("floor", fuel),
            loan,
            *lines,
            Set("after", after),
            Set("owed", prim("-", fuel, "after")),
            s.Spend(Var("owed"), span),
        ]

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


def _has_open_pick(action: p.Routine) -> bool:
    return bool(action.picks) and action.picks[-1].is_open


def _asks_can(routine: p.Routine, seen: set[p.Routine]) -> bool:
    """Whether a define, or what an action offers, comes to a `can`."""
    seen.add(routine)
    trees = [routine.value] if routine.value else [guard.test for guard in routine.guards]
    trees += [value for pick in routine.picks for value in (pick.items, *pick.ends)]
    return any(
        isinstance(node, p.Can)
        or (isinstance(node, p.Use) and node.routine not in seen and _asks_can(node.routine, seen))
        for node in walk(*trees)
    )
