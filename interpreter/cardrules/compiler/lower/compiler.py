"""Lowers a whole game, or one value. A compiler is used once and thrown away."""

from __future__ import annotations

from collections.abc import Sequence

from cardrules.base.problems import Span
from cardrules.compiler import stepform as s
from cardrules.compiler.lower.actions import Actions
from cardrules.compiler.lower.inlining import is_cheap
from cardrules.compiler.lower.statements import Statements
from cardrules.compiler.lower.steps import Steps
from cardrules.compiler.lower.unit import Unit
from cardrules.compiler.lower.values import Values
from cardrules.compiler.stepform import Expr, Return, prim
from cardrules.facts.openness import openness
from cardrules.ir import program as p
from cardrules.runtime.layout import Layout


class Compiler(Unit):
    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self.value = Values(self, {})
        self.actions, self.flow = Actions(self), Steps(self, self._prepare)
        self._routines: dict[p.Routine, str] = {}
        self._performers: dict[p.Routine, str] = {}
        self._askers: dict[tuple[p.Routine, ...], str] = {}

    def lowered(self) -> s.Lowered:
        """Once `flow` has lowered play."""
        tips = {
            action: [self.query(tip.test, action.parameters) for tip in action.tips]
            for action in self._performers
            if action.tips
        }
        aim, scores = (
            self.query(formula.value, formula.parameters) if formula and formula.value else None
            for formula in (self.program.aim, self.program.scores)
        )
        steps, offers = self.flow.names(), self.flow.offers
        return s.Lowered(self.functions, steps, offers, self._performers, tips, aim, scores)

    def query(self, value: p.Value | p.Text, parameters: Sequence[p.Variable]) -> str:
        result = self.value.text(value) if isinstance(value, p.Text) else self.value(value)
        result = s.Const(False) if id(value) in openness(self.program).untold else result
        names = list(map(self.name_of, parameters))
        return self.define("value", names, [Return(result)], value.span)

    def offer(self, actions: Sequence[p.Routine], player: Expr, span: Span) -> Expr:
        """For `can`. Unlike a decision it may be asked many times, so it pays for its guards."""
        key = tuple(actions)
        if key not in self._askers:
            tests = [guard.test for action in actions for guard in action.guards]
            body = [*self.spend(span, *tests * 8), *self.actions.some_moves(actions, span)]
            body.append(Return(prim("metered", "moves", 16, at=span)))
            self._askers[key] = self.define("can", ["me"], body, span)
        return s.Call(self._askers[key], (player,), span)

    def routine(self, routine: p.Routine) -> str:
        if routine not in self._routines:
            span, names = routine.span, list(map(self.name_of, routine.parameters))
            if routine.value:
                value = self.inliner.body(routine)
                body = [*self.spend(span, value), Return(self.value.lower(value))]
                self._routines[routine] = self.define("define", names, body, span)
            else:
                body = Statements(self.flow.value).block(routine.body)
                body = [*self.spend(span, *routine.body), *body, Return(s.NOTHING)]
                self._routines[routine] = self.define("phase", names, body, span, acts=True)
        return self._routines[routine]

    def _prepare(self, decision: s.Decision) -> str:
        for action in decision.actions:
            if action not in self._performers:
                self._performers[action] = self._performer(action)
        return self.actions.offer(decision.actions, decision.span)

    def _performer(self, action: p.Routine) -> str:
        me, *picked = map(self.name_of, action.parameters)
        plain = Statements(self.value)
        body: s.Lines = []
        for place, (name, pick) in enumerate(zip(picked, action.picks, strict=True)):
            given = prim("lookup", "picks", place)
            body.append(s.Set(name, prim("as_list", given) if pick.size else given))
            items = self.inliner.expanded(pick.items)
            if isinstance(items, p.Zone) and not items.index and is_cheap(items):
                plain.offered_from[pick.variable] = items
        if slot := self.flow.pick_slots.get(action):
            body.append(s.Store(s.Const(slot), s.Var(picked[0])))
        if "decision" in action.needs:
            body += self.flow.asking_action(action, plain)
        else:
            body += [
                *plain.block(action.body),
                *self.finished(action),
                s.Report("acted", ()),
                Return(prim("step")),
            ]
        return self.define("perform", [me, "picks"], body, action.span, acts=True)
