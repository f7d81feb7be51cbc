"""Reads a test of the rules into a `Formula`: plain values, and counts of hidden cards.

    card.suit is led or none(my.hand where suit is led)

becomes, where everybody knows `card` and `me`,

    Either(Plain(card.suit is led),
           Not(Count(of my.hand, at least 1 is in `deck where suit is led`)))

Defines and `can` are written out. Any part that cannot be read is None, and proves nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from cardrules.base.tree import walk
from cardrules.facts.openness.sources import PLAIN, Dependencies, Sources, holds_cards
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.ir.equivalence import free_variables
from cardrules.ir.substitution import rebuilt, renamed, substituted

# A test is read no further than this many parts.
MOST_PARTS = 600


class Plain(NamedTuple):
    value: p.Value
    variables: tuple[p.Variable, ...]


class Not(NamedTuple):
    form: Formula


class Either(NamedTuple):
    forms: tuple[Formula, ...]


class Some(NamedTuple):  # One of these plain items passes the test.
    items: Plain
    variable: p.Variable
    test: Formula


class Count(NamedTuple):  # At least `bound` of the cards pass the test, or else more than that.
    cards: Plain
    variable: p.Variable
    # If the test is plain, the cards of the deck that pass it.
    test: Formula
    bound: Plain
    is_strict: bool
    # The variables from outside that it depends on.
    reads: tuple[p.Variable, ...]


class Guards(NamedTuple):  # All of these hold, and each is proved with an allowance of its own.
    forms: tuple[Formula, ...]


Formula = Plain | Not | Either | Some | Count | Guards | None


def _operation(name: str, type: t.Type, *operands: p.Value) -> p.Operation:
    return p.Operation(operands[0].span, type, name, operands)


def _test(name: str, *operands: p.Value) -> p.Value:
    return _operation(name, t.TRUTH, *operands)


def _local(variable: p.Variable) -> p.Local:
    return p.Local(variable.span, variable.type, variable)


def _where(items: p.Value, variable: p.Variable, test: p.Value) -> p.Each:
    return p.Each(items.span, items.type.plain, variable, items, None, test)


def _passing(test: p.Value, card: p.Variable) -> Plain:
    cards = _where(p.Operation(test.span, t.CARDS, "deck", ()), card, test)
    return Plain(cards, tuple(free_variables(cards)))


def _all(forms: Iterable[Formula]) -> Formula:
    return Not(Either(tuple(map(Not, forms))))


class FormulaReader:
    """`known` holds the variables whose values everybody has. All others are secret."""

    def __init__(self, sources: Sources) -> None:
        self._sources, self._parts = sources, 0

    def _source(self, value: p.Value, known: frozenset[p.Variable]) -> Dependencies:
        worst = self._sources.worst
        given = {v: PLAIN if v in known else worst for v in free_variables(value)}
        return self._sources.of(value, given)

    def _plain(self, value: p.Value, known: frozenset[p.Variable]) -> Plain | None:
        is_plain = not self._source(value, known).secrets
        return Plain(value, tuple(free_variables(value))) if is_plain else None

    def _opened(self, value: p.Value) -> p.Value:
        """With a define at its top written out."""
        while isinstance(value, p.Use) and value.routine.value and self._parts < MOST_PARTS:
            given = dict(zip(value.routine.parameters, value.arguments, strict=True))
            value = substituted(renamed(value.routine.value), given)
            self._parts += 1 + sum(1 for _ in walk(value)) // 16
        return value

    def read(self, test: p.Value, known: frozenset[p.Variable]) -> Formula:
        self._parts += 1
        if self._parts > MOST_PARTS:
            return None
        if plain := self._plain(test, known):
            return plain
        match test := self._opened(test):
            case p.Operation(name="not", operands=(inner,)):
                return Not(self.read(inner, known))
            case p.Operation(name="and" | "or"):
                forms = tuple(self.read(operand, known) for operand in test.operands)
                return _all(forms) if test.name == "and" else Either(forms)
            case p.Conditional():
                return self._by_cases(test, known, lambda way: self.read(way, known))
            case p.Can():
                return Either(tuple(self._can(each, test.player, known) for each in test.actions))
            case p.Operation(name="any" | "none", operands=(items,)):
                form = self._any(items, known)
                return form if test.name == "any" else Not(form)
            case p.Operation(name="in" | "not in", operands=(item, items)) if form := self._in(
                item, items, known
            ):
                return form if test.name == "in" else Not(form)
            case p.Operation(operands=(_, _)) if form := self._compared(test, known):
                return form
        return self._of_one_card(test, known)

    def _by_cases(
        self, value: p.Conditional, known: frozenset[p.Variable], read: Callable[[p.Value], Formula]
    ) -> Formula:
        test = self.read(value.test, known)
        return Either((_all([test, read(value.then)]), _all([Not(test), read(value.otherwise)])))

    def _can(self, action: p.Routine, player: p.Value, known: frozenset[p.Variable]) -> Formula:
        if any(pick.size or pick.is_amount for pick in action.picks):
            return None
        test: p.Value = p.Constant(action.span, t.TRUTH, True)
        for guard in reversed(action.guards):
            test = _test("and", guard.test, test)
        for pick in reversed(action.picks):
            test = _test("any", _where(pick.items, pick.variable, test))
        return self.read(substituted(renamed(test), {action.parameters[0]: player}), known)

    def _in(self, item: p.Value, items: p.Value, known: frozenset[p.Variable]) -> Formula:
        if not self._plain(item, known):
            return None
        match items := self._opened(items):
            case p.Conditional():
                return self._by_cases(items, known, lambda way: self._in(item, way, known))
            case p.Each(value=None, test=test) if test:
                passes = self.read(substituted(test, {items.variable: item}), known)
                return _all([self._in(item, items.items, known), passes])
        each = p.Variable("", items.type.element, items.span)
        return self._any(_where(items, each, _test("is", _local(each), item)), known)

    def _any(self, items: p.Value, known: frozenset[p.Variable]) -> Formula:
        base, variable, test = self.unfiltered(items, keeps_count=False)
        if listed := self._plain(base, known):
            return Some(listed, variable, self.read(test, known | {variable}))
        one = Plain(p.Constant(items.span, t.NUMBER, 1), ())
        return self.count(base, variable, test, one, known)

    def _compared(self, test: p.Operation, known: frozenset[p.Variable]) -> Formula:
        """A `count`, `min` or `max` against a plain number, either way round."""
        names = ("at least", "above", "is", "is not", "below", "at most")
        if test.name not in names:
            return None
        left, right = map(self._opened, test.operands)
        name = test.name
        if self._plain(left, known):
            left, right = right, left
            name = name if name.startswith("is") else names[-1 - names.index(name)]
        bound = self._plain(right, known)
        if not (bound and isinstance(left, p.Operation) and len(left.operands) == 1):
            return None
        at_least: Formula
        above: Formula
        if left.name in ("min", "max") and right.type == t.NUMBER:
            each = p.Variable("", t.NUMBER, test.span)
            signs = ("at least", "above") if left.name == "max" else ("below", "at most")
            tests = [_test(sign, _local(each), right) for sign in signs]
            forms = [self._any(_where(left.operands[0], each, test), known) for test in tests]
            at_least, above = forms if left.name == "max" else map(Not, forms)
        elif left.name == "count" and (
            count := self.count(*self.unfiltered(left.operands[0], keeps_count=True), bound, known)
        ):
            at_least, above = count, count._replace(is_strict=True)
        else:
            return None
        same = _all([at_least, Not(above)])
        return (at_least, above, same, Not(same), Not(at_least), Not(above))[names.index(name)]

    def _of_one_card(self, test: p.Value, known: frozenset[p.Variable]) -> Formula:
        """Such as `top(stock).rank is wanted`."""
        cards: list[Any] = [node for node in walk(test) if getattr(node, "type", None) == t.CARD]
        card = next((each for each in cards if self._source(each, known).secrets), None)
        if card is None:
            return None
        variable = p.Variable("", t.CARD, test.span)
        test = rebuilt(test, lambda node: _local(variable) if node == card else node)
        if not self._plain(test, known | {variable}):
            return None
        one = Plain(p.Constant(test.span, t.NUMBER, 1), ())
        return self.count(_operation("list", t.CARDS, card), variable, test, one, known)

    def unfiltered(self, items: p.Value, keeps_count: bool) -> tuple[p.Value, p.Variable, p.Value]:
        """The list that these are made from, and the test that an item of it must pass."""
        variable = p.Variable("", items.type.element, items.span)
        test: p.Value = p.Constant(items.span, t.TRUTH, True)
        while self._parts < MOST_PARTS:
            self._parts += 1
            match items := self._opened(items):
                case p.Each():
                    test = substituted(test, {variable: items.value or _local(items.variable)})
                    test = _test("and", items.test, test) if items.test else test
                    self._parts += sum(1 for _ in walk(test)) // 16
                    variable = items.variable
                    items = items.items
                case p.Ranked() if items.keys and (passing := _if_possible(items)):
                    items = passing
                case p.Operation(name="distinct", operands=(inner,)) if not keeps_count:
                    items = inner
                case p.Operation(name="without" | "without_one", operands=(inner, less)) if (
                    items.type.item == t.CARD and less.type.plain in (t.CARD, t.CARDS)
                ):
                    apart = "not in" if items.name == "without" else "is not"
                    items, test = inner, _test("and", _test(apart, _local(variable), less), test)
                case _:
                    break
        return items, variable, test

    def count(
        self,
        cards: p.Value,
        variable: p.Variable,
        test: p.Value,
        bound: Plain,
        known: frozenset[p.Variable],
    ) -> Count | None:
        variables = tuple(free_variables(cards))
        if cards.type.item != t.CARD or not self._source(cards, known).by_place:
            return None
        if any(holds_cards(each.type) or each not in known for each in variables):
            return None
        form = self.read(test, known | {variable})
        if isinstance(form, Plain):
            form = _passing(test, variable)
        reads = *free_variables(_where(cards, variable, test)), *bound.variables
        return Count(Plain(cards, variables), variable, form, bound, False, reads)

    def move(self, action: p.Routine, known: frozenset[p.Variable]) -> Formula:
        """That the move is legal. None if that says nothing of hidden cards."""
        tests = [
            _test("in", _local(pick.variable), pick.items)
            for pick in action.picks
            if not (pick.size or pick.is_amount or pick.items.type.is_zone)
        ]
        tests += [guard.test for guard in action.guards]
        forms = []
        for test in [part for each in tests for part in self._conjuncts(renamed(each), known)]:
            # Each has its own allowance, so that a hard one takes nothing from the rest.
            self._parts = 0
            forms.append(self.read(test, known))
        read = tuple(form for form in forms if form is not None)
        return Guards(read) if read else None

    def _conjuncts(self, test: p.Value, known: frozenset[p.Variable]) -> list[p.Value]:
        match None if self._plain(test, known) else self._opened(test):
            case p.Operation(name="and", operands=sides):
                return [part for side in sides for part in self._conjuncts(side, known)]
        return [test]


def _if_possible(best: p.Ranked) -> p.Value | None:
    """`best` by tests, as `must have` writes it: those that pass the last, or all if none does."""
    *earlier, (direction, test) = ((key.direction, key.value) for key in best.keys)
    if best.verb != "best" or direction != "higher" or not test or test.type != t.TRUTH:
        return None
    left = best.but(keys=best.keys[:-1]) if earlier else best.items
    impossible = _test("none", renamed(_where(left, best.variable, test)))
    return renamed(_where(left, best.variable, _test("or", test, impossible)))


def _reads_cards(form: Formula) -> bool:
    match form:
        case Not():
            return _reads_cards(form.form)
        case Either() | Guards():
            return any(map(_reads_cards, form.forms))
        case Some():
            return _reads_cards(form.test)
    return isinstance(form, Count)


class Formulas:
    """Those of one game, each read when it is first needed."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._passing: dict[tuple[int, p.Variable], Plain] = {}
        self._zones: dict[p.Routine, list[tuple[p.Variable, Plain]]] = {}
        self._read: dict[object, tuple[Formula, bool]] = {}

    def get(self, key: object, read: Callable[[FormulaReader], Formula]) -> tuple[Formula, bool]:
        """The form, and whether it can give any clue."""
        if key not in self._read:
            form = read(FormulaReader(self._sources))
            self._read[key] = form, _reads_cards(form)
        return self._read[key]

    def passing(self, test: Plain, card: p.Variable) -> Plain:
        """The cards of the deck that pass a test."""
        if (id(test), card) not in self._passing:
            self._passing[id(test), card] = _passing(test.value, card)
        return self._passing[id(test), card]

    def zones_picked_from(self, action: p.Routine) -> list[tuple[p.Variable, Plain]]:
        if action not in self._zones:
            self._zones[action] = [
                (pick.variable, Plain(pick.items, tuple(free_variables(pick.items))))
                for pick in action.picks
                if pick.items.type.is_zone and not pick.size
            ]
        return self._zones[action]
