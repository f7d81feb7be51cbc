"""Lowers an action to two functions: one lists its legal moves, and one makes a move."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from cardrules import limits
from cardrules.check import program as p
from cardrules.check import types as t
from cardrules.engine.lower.assembly import Function, Lines
from cardrules.engine.lower.inlining import is_cheap, mentions
from cardrules.engine.lower.sifting import Sieve, split
from cardrules.engine.lower.statements import Statements, calls_others
from cardrules.engine.lower.values import Values
from cardrules.engine.moves import Moves
from cardrules.problems import Span

if TYPE_CHECKING:
    from cardrules.engine.lower.code import Code


class Actions:
    def __init__(self, code: Code) -> None:
        self.code, self.out = code, code.assembly
        self._listers: dict[p.Routine, str] = {}
        self._refusers: dict[p.Routine, Function] = {}

    def offer(self, actions: tuple[p.Routine, ...], player: ast.expr | str, span: Span) -> ast.expr:
        calls = [
            self.out.call(span, self._lister(action), "m", "z", "v", player) for action in actions
        ]
        if len(calls) > 4:
            return self.out.call(span, "joined", self.out.listing(span, calls))
        total = calls[0] if calls else self.out.listing(span, [])
        for call in calls[1:]:
            total = self.out.value(span, "_0 + _1", total, call)
        return total

    def offer_function(self, actions: tuple[p.Routine, ...], span: Span) -> Function:
        if len(actions) == 1:
            only: Function = self.out.namespace[self._lister(actions[0])]
            return only
        body = self.out.lines(span, "return _0", self.offer(actions, "me", span))
        return self.out.define(span, self.out.fresh("offer"), ["me"], body)

    def _lister(self, action: p.Routine) -> str:
        if action not in self._listers:
            code, out = self.code, self.out
            name = self._listers[action] = out.fresh("legal")
            kinds = [pick.variable.type.kind for pick in action.picks]
            moves = Moves(action.name, kinds, code.card_ids)
            moves.perform = self._performer(action)
            work = [
                *(guard.test for guard in action.guards),
                *(pick.items for pick in action.picks),
            ]
            work = list(map(code.inliner.expanded, work))
            body = Statements(code).spend(action.span) if calls_others(*work) else []
            body += self._legal(action, moves)
            out.define(action.span, name, [code.local_name(action.parameters[0])], body)
        return self._listers[action]

    def _performer(self, action: p.Routine) -> Function:
        code, out, span = self.code, self.out, action.span
        me, *picked = map(code.local_name, action.parameters)
        plain = Statements(code, metered=False)
        body: Lines = []
        for place, (name, pick) in enumerate(zip(picked, action.picks, strict=True)):
            body += out.lines(span, "_0 = values[_1]", name, place)
            items = code.inliner.expanded(pick.items)
            if isinstance(items, p.Zone) and not items.index and is_cheap(items):
                plain.offered_from[pick.variable] = items
        body += plain.block(action.body) + out.lines(span, "if m.watcher: m.watcher.acted()")
        return out.define(span, out.fresh("perform"), [me, "values"], body)

    def _legal(self, action: p.Routine, moves: Moves) -> Lines:
        out, span, expanded = self.out, action.span, self.code.inliner.expanded
        value = Values(self.code, metered=len(action.picks) > 1)
        tests = [part for guard in action.guards for part in split("and", expanded(guard.test))]
        lines: Lines = []
        # What ignores the picks is tested once, as far as that keeps the guards in order.
        while tests and not any(mentions(tests[0], pick.variable) for pick in action.picks):
            lines += out.lines(span, "if not _0: return []", value.lower(tests.pop(0)))
        if not action.picks:
            return lines + out.lines(span, "return [_0]", out.keep(moves[()]))
        *outer, (variable, items) = action.picks
        item = self.code.local_name(variable)
        sift = out.lines(span, "left = offered = _0", self._candidates(value, items))
        sieve = Sieve(value, variable, expanded(items))
        for test in tests:
            sift += sieve.sift(test)
        if not outer and variable.type == t.CARD:
            by_card = [moves[card,] for card in range(self.code.deck_size)]
            return lines + sift + out.lines(span, _BY_CARD, out.keep(by_card))
        picked = out.listing(
            span, [self.code.variable(pick.variable, span) for pick in action.picks], as_tuple=True
        )
        template = "for _2 in left: moves.append(_0[_1])\nif len(moves) > _3: too_many_moves()"
        sift += out.lines(span, template, out.keep(moves), picked, item, limits.MOVES)
        for pick in reversed(outer):
            candidates = out.value(span, "metered(m, _0, 4)", self._candidates(value, pick.items))
            sift = out.lines(
                span, "for _0 in _1: _2", self.code.local_name(pick.variable), candidates, sift
            )
        return lines + out.lines(span, "moves = []\n_0\nreturn moves", sift)

    def _candidates(self, value: Values, items: p.Value) -> ast.expr:
        items = self.code.inliner.expanded(items)
        source = items
        while isinstance(source, p.Each) and source.value is None:
            source = source.items
        unique = source.type.is_zone or (isinstance(source, p.Operation) and source.name in _UNIQUE)
        return (
            value.lower(items)
            if unique
            else self.out.value(items.span, "distinct(m, _0)", value.lower(items))
        )

    def refuser(self, action: p.Routine) -> Function:
        """Why a move is not legal: the number of a pick with what it can be, or a guard's text."""
        if action not in self._refusers:
            code, out, span, value = self.code, self.out, action.span, Values(self.code)
            body: Lines = []
            for place, pick in enumerate(action.picks):
                name = code.local_name(pick.variable)
                body += out.lines(
                    span, "if _0 not in _1: return _2, _1", name, value(pick.items), place
                )
            for test, reason in action.guards:
                body += out.lines(
                    span,
                    "if not _0: return _1, _2",
                    value(test),
                    out.keep(reason),
                    value.text(reason),
                )
            parameters = list(map(code.local_name, action.parameters))
            self._refusers[action] = out.define(span, out.fresh("refuse"), parameters, body)
        return self._refusers[action]


_UNIQUE = ("range", "categories", "players", "everyone", "teams", "distinct", "deck")
_BY_CARD = "moves = []\nfor card in left: moves.append(_0[card])\nreturn moves"
