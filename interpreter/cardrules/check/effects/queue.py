"""The one queue of effects: first in, first out, and each finishes before the next begins.

An entry is a place in three open lists: the effect's number, its card and its player. Whatever else
the effect is told waits in one more list for each type. No part may use itself, so each is checked
once more for use inside an effect, where it adds to the queue but never runs it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

from cardrules.base import limits
from cardrules.base.languages import catalogue, translatable
from cardrules.base.problems import Span
from cardrules.check.builder import Builder
from cardrules.check.effects.dispatch import Lines, phase_for
from cardrules.check.scope import Checker, Scope
from cardrules.check.statements import block
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.syntax import nodes

# Values of `Checker.context`, which are added to the names of the parts that are checked in them.
IN_EFFECT, IN_REPLACEMENT = "″", "‴"
_TAKES_EFFECT = translatable("{card} takes effect.")
# The cards that a fault names.
_RECENT = 12


class Effect(NamedTuple):
    """`routine` takes the card, its player, and those values of the event that it `uses`."""

    routine: p.Routine
    uses: list[bool]
    me: p.Variable


@contextmanager
def context(checker: Checker, inside: str) -> Iterator[None]:
    outer = checker.context, checker.effect_depth
    checker.context, checker.effect_depth = inside, 0
    try:
        yield
    finally:
        checker.context, checker.effect_depth = outer


def card_scope(b: Builder, me: p.Local | None, **named: p.Local) -> Scope:
    """For a test or a value that a card holds."""
    variables = {name: each.variable for name, each in named.items()}
    routine = p.Routine("effect", "phase", b.span)
    return Scope(b.checker, routine, me.variable if me else None, variables)


def checked_effect(
    checker: Checker, span: Span, bodies: Sequence[nodes.Block], told: Sequence[tuple[str, t.Type]]
) -> Effect:
    b = Builder(checker, span)
    this, me = b.variable(t.CARD, "this").variable, p.Variable("me", t.PLAYER, span)
    given = [p.Variable(name, type, span) for name, type in told]
    routine = p.Routine("effect", "phase", span, needs={"table"}, runs_anywhere=True)
    scope = Scope(checker, routine, me, {"this": this, **{each.name: each for each in given}})
    routine.body = tuple(line for lines in bodies for line in block(scope, lines))
    routine.parameters = [this, me, *(each for each in given if each.first_use)]
    checker.program.routines.append(routine)
    return Effect(routine, [bool(each.first_use) for each in given], me)


class Queue:
    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._b = Builder(checker, checker.program.span)
        self._cases: list[Lines] = []
        self._played = 0
        self._runner: p.Routine | None = None
        self._after: list[p.Statement] = []

    def _list(self, name: str, type: t.Type) -> p.Track:
        return self._b.track(f"queue.{name}", t.list_of(type))

    @cached_property
    def entries(self) -> list[p.Track]:
        kinds = {"effects": t.NUMBER, "cards": t.CARD, "players": t.PLAYER}
        return [self._list(name, type) for name, type in kinds.items()]

    @cached_property
    def _adder(self) -> p.Routine:
        b = self._b
        entry = [b.variable(track.type.element) for track in self.entries]
        return b.phase("queue.add", entry, map(b.append, self.entries, entry))

    def number(self, effect: Effect, is_trigger: bool) -> int:
        """Makes the effect one of those that the queue can hold. Triggers must come last."""
        b = Builder(self._checker, effect.routine.span)

        def run(this: p.Local, player: p.Local) -> Iterator[p.Statement]:
            told = [b.variable(each.type) for each in effect.routine.parameters[2:]]
            for each in told:
                yield from self._take(b, each, self._list(str(each.type), each.type))
            yield b.do(effect.routine, this, player, *told)

        self._cases.append(run)
        self._played += not is_trigger
        return len(self._cases)

    def add(
        self, b: Builder, number: p.Value, card: p.Value, player: p.Value, *told: p.Value
    ) -> list[p.Statement]:
        lists = [b.append(self._list(str(each.type), each.type), each) for each in told]
        return [b.do(self._adder, number, card, player), *lists]

    def run(self, scope: Scope, span: Span) -> list[p.Statement]:
        """Empties the queue, unless an effect is under way."""
        scope.routine.needs.add("table")
        if self._checker.context:
            return []
        self._runner = self._runner or self._b.phase("queue.run", ())
        return [p.Do(span, self._runner, (), None)]

    def check_hooks(self) -> None:
        """The lines under `after effects:`, which follow each effect."""
        checker = self._checker
        for hook in checker.rules.after_effects:
            routine = p.Routine("after effects", "phase", hook.name.span)
            with context(checker, IN_EFFECT):
                routine.body = block(Scope(checker, routine), hook.body)
            checker.program.routines.append(routine)
            self._after.append(p.Do(hook.name.span, routine, (), None))

    @staticmethod
    def _take(b: Builder, variable: p.Local, track: p.Track) -> list[p.Statement]:
        rest = b.call("-", t.NUMBER, b.count(track), b.number(1))
        head = b.call("item", variable.type, track, b.number(1))
        return [b.let(variable, head), b.set(track, b.call("last", track.type, rest, track))]

    def announce(self, b: Builder, card: p.Value) -> p.Statement:
        return p.Say(b.span, self._announcement(b, card), None)

    def _announcement(self, b: Builder, card: p.Value) -> p.Text:
        return p.Text(b.span, _TAKES_EFFECT, _wording(_TAKES_EFFECT), (card,))

    def finish(self) -> None:
        b, program = self._b, self._checker.program
        for language, words in program.wordings.items() if self._checker.effects.scripts else ():
            words.translations[_TAKES_EFFECT] = _wording(catalogue(language).gettext(_TAKES_EFFECT))
        if not (self._runner and self._cases):
            return
        entry = [b.variable(track.type.element) for track in self.entries]
        count, recent, now = b.variable(t.NUMBER), b.variable(t.CARDS), b.track("queue.now", t.CARD)
        latest = b.together(b.items(t.CARD, entry[1]), recent)
        is_endless = b.test("above", count, b.number(limits.EFFECTS_IN_A_CHAIN))
        is_trigger = b.test("above", entry[0], b.number(self._played))
        turn = [
            *(
                line
                for pair in zip(entry, self.entries, strict=True)
                for line in self._take(b, *pair)
            ),
            p.Assign(b.span, count, "add", b.number(1)),
            b.set(recent, b.call("first", t.CARDS, b.number(_RECENT), latest)),
            *b.when(is_endless, [b.fault("endless_chain", recent)]),
            b.set(now, entry[1]),
            *b.when(is_trigger, [self.announce(b, entry[1])]),
            b.do(phase_for(b, "queue.effect", (t.CARD, t.PLAYER), self._cases), *entry),
            b.clear(now),
            *self._after,
        ]
        start = b.let(count, b.number(0)), b.let(recent, b.items(t.CARD))
        self._runner.body = *start, p.Loop(b.span, b.test("none", self.entries[0]), tuple(turn))
        is_running = b.test("is not", now, b.blank(t.CARD))
        me = p.Variable("me", t.PLAYER, b.span)
        program.statuses.append(p.Status("queue.now", me, is_running, self._announcement(b, now)))


def _wording(text: str) -> p.Wording:
    before, _, after = text.partition("{card}")
    return before, p.Hole(0, ()), after
