"""Short ways to write the checked program, for the constructs that the checker spells out."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from cardrules.base.problems import Span
from cardrules.base.tree import walk
from cardrules.check.scope import Checker, local
from cardrules.ir import program as p
from cardrules.ir import types as t

OfItem = Callable[[p.Value], p.Value]


class Builder:
    """All that it makes has one span: that of the line which is being spelt out."""

    def __init__(self, checker: Checker, span: Span) -> None:
        self.checker, self.span = checker, span

    def constant(self, type: t.Type, value: Any) -> p.Value:
        return p.Constant(self.span, type, value)

    def number(self, value: int) -> p.Value:
        return self.constant(t.NUMBER, value)

    def truth(self, value: bool) -> p.Value:
        return self.constant(t.TRUTH, value)

    def blank(self, type: t.Type) -> p.Value:
        """What a track of this type starts as."""
        if type.kind == "list":
            return self.items(type.element)
        return self.truth(False) if type == t.TRUTH else self.constant(t.NOTHING, None)

    def variable(self, type: t.Type, name: str = "") -> p.Local:
        return local(p.Variable(name, type, self.span), self.span)

    def call(self, name: str, type: t.Type, *operands: p.Value) -> p.Value:
        return p.Operation(self.span, type, name, operands)

    def test(self, name: str, *operands: p.Value) -> p.Value:
        return self.call(name, t.TRUTH, *operands)

    def all_of(self, tests: Iterable[p.Value]) -> p.Value:
        return self._joined("and", list(tests))

    def any_of(self, tests: Iterable[p.Value]) -> p.Value:
        return self._joined("or", list(tests))

    def _joined(self, name: str, tests: list[p.Value]) -> p.Value:
        result = tests[0] if tests else self.truth(name == "and")
        for test in tests[1:]:
            result = self.test(name, result, test)
        return result

    def either(self, test: p.Value, then: p.Value, otherwise: p.Value) -> p.Value:
        type = t.common(then.type, otherwise.type) or t.ANY
        return p.Conditional(self.span, type.plain, test, then, otherwise)

    def items(self, type: t.Type, *items: p.Value) -> p.Value:
        return self.call("list", t.list_of(type), *items)

    def count(self, items: p.Value) -> p.Value:
        return self.call("count", t.NUMBER, items)

    def first(self, items: p.Value) -> p.Value:
        return self.call("first", items.type.element, items)

    def latest(self, items: p.Value) -> p.Value:
        return self.call("last", items.type.element, items)

    def together(self, first: p.Value, *rest: p.Value) -> p.Value:
        """The lists, one after another."""
        for more in rest:
            first = self.call("followed_by", first.type.plain, first, more)
        return first

    def where(self, items: p.Value, test: OfItem) -> p.Value:
        item = self.variable(items.type.element)
        return p.Each(self.span, items.type.plain, item.variable, items, None, test(item))

    def each(self, items: p.Value, value: OfItem, test: OfItem | None = None) -> p.Value:
        item = self.variable(items.type.element)
        made, passes = value(item), test(item) if test else None
        return p.Each(self.span, t.list_of(made.type), item.variable, items, made, passes)

    def joined(self, lists: p.Value) -> p.Value:
        return self.call("joined", lists.type.element, lists)

    @property
    def players(self) -> p.Value:
        return self.call("players", t.PLAYERS)

    @property
    def everyone(self) -> p.Value:
        return self.call("everyone", t.PLAYERS)

    def track(self, name: str, type: t.Type, start: p.Value | None = None) -> p.Track:
        """An open track of the checker's own, which is declared on first use."""
        slot = p.Slot(name, self.span, "table", p.Visibility(), type, start=start, is_internal=True)
        self.checker.program.tracks.setdefault(name, slot)
        return p.Track(self.span, type, name, None, None)

    def let(self, variable: p.Local, value: p.Value) -> p.Statement:
        return p.Let(self.span, variable.variable, value)

    def set(self, target: p.Local | p.Track, value: p.Value) -> p.Statement:
        return p.Assign(self.span, target, "set", value)

    def clear(self, track: p.Track) -> p.Statement:
        return self.set(track, self.blank(track.type))

    def append(self, track: p.Track, item: p.Value) -> p.Statement:
        return self.set(track, self.together(track, self.items(track.type.element, item)))

    def when(
        self, test: p.Value, then: Iterable[p.Statement], otherwise: Iterable[p.Statement] = ()
    ) -> list[p.Statement]:
        """An `If`, or just the lines that a constant test picks."""
        if isinstance(test, p.Constant) and test.type == t.TRUTH:
            return list(then if test.value else otherwise)
        return [p.If(self.span, test, tuple(then), tuple(otherwise))]

    def for_each(
        self, items: p.Value, lines: Callable[[p.Local], Iterable[p.Statement]]
    ) -> p.Statement:
        item = self.variable(items.type.element)
        return p.For(self.span, item.variable, items, tuple(lines(item)))

    def fault(self, name: str, cards: p.Value) -> p.Statement:
        """Stops the game, with a message that names these cards."""
        return self.let(self.variable(t.TRUTH), self.test(name, cards))

    def do(self, routine: p.Routine, *arguments: p.Value) -> p.Statement:
        return p.Do(self.span, routine, arguments, None)

    def use(self, routine: p.Routine, *arguments: p.Value) -> p.Value:
        return p.Use(self.span, routine.result, routine, arguments)

    def phase(
        self, name: str, parameters: Iterable[p.Local], body: Iterable[p.Statement] = ()
    ) -> p.Routine:
        routine = self._routine(name, "phase", parameters)
        routine.body, routine.runs_anywhere = tuple(body), True
        return routine

    def define(self, name: str, parameters: Iterable[p.Local], value: p.Value) -> p.Routine:
        routine = self._routine(name, "define", parameters)
        routine.value, routine.result = value, value.type.plain
        return routine

    def _routine(self, name: str, kind: Any, parameters: Iterable[p.Local]) -> p.Routine:
        variables = [each.variable for each in parameters]
        routine = p.Routine(name, kind, self.span, variables, needs={"table"})
        self.checker.program.routines.append(routine)
        return routine

    def action(self, name: str, me: p.Local, *picks: p.Pick) -> p.Routine:
        """One that the rules do not declare. If they have one of this name, it gets a prefix."""
        checker = self.checker
        name = f"choose.{name}" if name in checker.names_of_actions else name
        parameters = [me.variable, *(pick.variable for pick in picks)]
        action = p.Routine(name, "action", self.span, parameters, me.variable, picks=list(picks))
        action.is_internal = True
        checker.program.actions.setdefault(name, action)
        checker.program.routines.append(action)
        checker.reached.add(name)
        return action


def reads_hidden_cards(program: p.Program, value: p.Value) -> bool:
    """Whether it may look at cards that not everybody sees. A list in a variable could be any."""
    waiting, seen = [value], set()
    while waiting:
        for node in walk(tree := waiting.pop()):
            match node:
                case p.Zone(name=name) if name in program.zones:
                    if not program.zones[name].visibility.is_public:
                        return True
                case p.Local() if tree is value and node.type.plain == t.CARDS:
                    return True
                case p.Use(routine=routine) if routine.value and routine not in seen:
                    seen.add(routine)
                    waiting.append(routine.value)
    return False
