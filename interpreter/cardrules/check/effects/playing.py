"""Spells out `carry out`: of a column of effects, and of the `when CARD is played` blocks."""

from __future__ import annotations

from cardrules.check.builder import Builder
from cardrules.check.effects.queue import IN_EFFECT, checked_effect, context
from cardrules.check.scope import Checker, Scope
from cardrules.check.values import is_like, value
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.syntax import nodes


class Playing:
    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._blocks = [part for part in checker.parts.values() if isinstance(part, nodes.Effect)]
        self.columns_run: set[str] = set()

    def carry_out(self, scope: Scope, line: nodes.CarryOut) -> list[p.Statement]:
        """`carry out card` is for the `when … is played` blocks, and then the first column."""
        b, effects = Builder(self._checker, line.span), self._checker.effects
        given, card = value(scope, line.card, t.CARD), b.variable(t.CARD)
        if isinstance(given, p.Field) and given.name in effects.columns:
            return [b.let(card, given.card), *self._queued(scope, b, card, given.name)]
        lines = [b.let(card, scope.fit(given, t.CARD))]
        has_scripts = bool(effects.columns or effects.scripts)
        if self._blocks or not has_scripts:
            lines += self._played(scope, b, card)
        if has_scripts:
            lines += self._queued(scope, b, card, [*effects.columns, ""][0])
        return lines if lines[1:] else []

    def _queued(self, scope: Scope, b: Builder, card: p.Local, column: str) -> list[p.Statement]:
        queue = self._checker.effects.queue
        self.columns_run.add(column)
        number = p.Field(b.span, t.NUMBER, card, f"{column}.run")
        player = scope.actor(b.span) if scope.me else b.blank(t.PLAYER)
        lines = [*map(b.append, queue.entries, (number, card, player)), *queue.run(scope, b.span)]
        return b.when(b.test("above", number, b.number(0)), lines)

    def check_cards(self) -> None:
        """The lines that stand under no heading."""
        checker, effects = self._checker, self._checker.effects
        for script in effects.scripts:
            for column in dict.fromkeys(column for column, cell in script.cells if cell.lines):
                bodies = [
                    cell.lines for each, cell in script.cells if each == column and cell.lines
                ]
                with context(checker, IN_EFFECT):
                    effect = checked_effect(checker, bodies[0][0].span, bodies, ())
                number = effects.queue.number(effect, is_trigger=False)
                for card in script.cards:
                    card.derived[f"{column}.run"] = number

    def _played(self, scope: Scope, b: Builder, card: p.Local) -> list[p.Statement]:
        """Runs each block that the card is a subject of. At the stated depth, it does nothing.

        No part can use itself, so each block is checked afresh for each depth that it can run at.
        """
        checker, span = self._checker, b.span
        if not self._blocks and "when" not in checker.rules.unread:
            advice = "say what a card does: `when CARD is played:`, or `card effect: effects`"
            checker.refuse("missing-part", "no card has an effect to carry out", span, advice)
        if checker.effect_depth and "effects" not in checker.rules.settings:
            advice = "say how far that can go, with a line such as `effects 3 deep`"
            checker.refuse("circular", "one card's effect sets off another's here", span, advice)
        if checker.effect_depth >= checker.deepest_effect:
            return []
        lines: list[p.Statement] = []
        checker.effect_depth += 1
        for block in self._blocks:
            checker.reached.add(block.name.text)
            outside = Scope(checker, scope.routine)
            test = b.any_of(is_like(outside, card.variable, each) for each in block.subjects)
            routine = checker.routine(block, (), span)
            run = b.do(routine, *scope.inherit_needs(routine, span), card)
            lines.append(p.If(span, test, (run,), ()))
        checker.effect_depth -= 1
        return lines
