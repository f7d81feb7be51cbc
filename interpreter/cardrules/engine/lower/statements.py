"""Lowers statements that never stop for a decision, to plain Python statements."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import TYPE_CHECKING

from cardrules import limits
from cardrules.check import program as p
from cardrules.check import types as t
from cardrules.engine.lower.assembly import Lines
from cardrules.engine.lower.inlining import is_cheap, size
from cardrules.engine.lower.values import Values
from cardrules.problems import Span
from cardrules.tree import Placed, walk

if TYPE_CHECKING:
    from cardrules.engine.lower.code import Code

# Lowers the leaving of a phase, with what it gives.
Leave = Callable[[Span, ast.expr], Lines]
# `bounded`, without the call.
_CHANGE = f"total if {-limits.NUMBER} <= (total := _0 ? _1) <= {limits.NUMBER} else too_big()"


class Statements:
    def __init__(self, code: Code, leave: Leave | None = None, metered: bool = True) -> None:
        self.code, self.out, self.value = code, code.assembly, Values(code, metered)
        self.leave: Leave = leave or (lambda span, given: self.out.lines(span, "return _0", given))
        # The zone that each chosen card was offered from, which is where to look for it first.
        self.offered_from: dict[p.Variable, p.Value] = {}

    def inside(self, leave: Leave) -> Statements:
        inner = Statements(self.code, leave)
        inner.offered_from = self.offered_from
        return inner

    def spend(self, span: Span, *work: Placed) -> Lines:
        template = "m.fuel -= _0\nif m.fuel < 0: exhausted()"
        return self.out.lines(span, template, 8 + size(*work) // 4)

    def block(self, body: p.Block) -> Lines:
        return [line for statement in body for line in self.lower(statement)]

    def lower(self, line: p.Statement) -> Lines:
        code, out, span, value = self.code, self.out, line.span, self.value
        match line:
            case p.Move():
                return self._move(line)
            case p.Deal():
                count = (
                    out.value(span, "_0 + 0", value(line.count))
                    if line.count
                    else out.constant(span, None)
                )
                zones = code.inliner.expanded(line.zones)
                assert isinstance(zones, p.Each)
                order = out.keep(code.order(t.zone(line.name)))
                parts = count, value(line.source), value.zones(zones), order
                return out.lines(span, "deal(m, _0, _1, _2, _3)", *parts)
            case p.Shuffle() if line.target.type.is_zone:
                return out.lines(span, "shuffle(m, _0)", value(line.target))
            case p.Shuffle():
                assert isinstance(line.target, p.Local | p.Track)
                mixed = out.value(span, "in_random_order(m, _0)", value(line.target))
                return self._store(line.target, mixed, line.target)
            case p.Show():
                to = value(line.to) if line.to else out.constant(span, None)
                return self._watched(span, "m.watcher.shown(_0, _1)", value(line.cards), to)
            case p.Say():
                said = out.keep(line.text), value.text(line.text)
                return self._watched(span, "m.watcher.said(_0, _1)", *said)
            case p.Let():
                return out.lines(
                    span, "_0 = _1", code.variable(line.variable, span), self._kept(line.value)
                )
            case p.Assign() if line.verb == "set":
                return self._store(line.target, self._kept(line.value), line.value)
            case p.Assign():
                template = _CHANGE.replace("?", "+" if line.verb == "add" else "-")
                total = out.value(span, template, value(line.target), value(line.value))
                return self._store(line.target, total, line.value)
            case p.Do():
                arguments = map(value.copied, line.arguments)
                call = out.call(span, code.phase(line.routine), "m", "z", "v", *arguments)
                return out.lines(
                    span, "_0 = _1", code.variable(line.into, span) if line.into else "given", call
                )
            case p.Give():
                return self.leave(
                    span, value.copied(line.value) if line.value else out.constant(span, None)
                )
            case p.End():
                return out.lines(
                    span, "finish(m, _0, _1)", out.constant(span, line.name), value(line.winners)
                )
        return self._compound(line)

    def _compound(self, line: p.Statement) -> Lines:
        out, span, value = self.out, line.span, self.value
        repeated = self.inside(self.leave)
        match line:
            case p.If():
                parts = value(line.test), self.block(line.then), self.block(line.otherwise)
                return out.lines(
                    span, "if _0: _1\nelse: _2" if line.otherwise else "if _0: _1", *parts
                )
            case p.Loop():
                until = repeated.value(line.until) if line.until else out.constant(span, False)
                return out.lines(
                    span,
                    "while not _0: _1",
                    until,
                    self.spend(span, line) + repeated.block(line.body),
                )
            case p.For():
                item = self.code.variable(line.variable, span)
                body = self.spend(span, *line.body) + repeated.block(line.body)
                return out.lines(span, "for _0 in _1: _2", item, value.copied(line.items), body)
            case p.Among() if self.code.narrows:
                enter, restore, inner = self.among(line, out.value(span, "_0", out.fresh("x")))
                return enter + inner.block(line.body) + restore
            case p.Among():
                return self.block(line.body)
        raise AssertionError(line)

    def among(self, line: p.Among, saved: ast.expr) -> tuple[Lines, Lines, Statements]:
        """Narrowing the players, widening them again, and a way to leave that does so too."""
        out = self.out
        enter = out.lines(
            line.span, "_0 = v[0]\nv[0] = sorted({*_1})", saved, self.value(line.players)
        )
        restore = out.lines(line.span, "v[0] = _0", saved)

        def leave(span: Span, given: ast.expr) -> Lines:
            return out.lines(
                span,
                "given = _0\n_1\n_2",
                given,
                restore,
                self.leave(span, out.value(span, "given")),
            )

        return enter, restore, self.inside(leave)

    def _kept(self, value: p.Value) -> ast.expr:
        if value.type == t.NUMBER and not is_cheap(value):
            return self.out.call(value.span, "bounded", self.value(value))
        return self.value.copied(value)

    def _watched(self, span: Span, template: str, *holes: ast.expr | str) -> Lines:
        return self.out.lines(span, "if m.watcher: " + template, *holes)

    def _store(self, target: p.Local | p.Track, new: ast.expr, source: p.Value) -> Lines:
        out, span = self.out, target.span
        if isinstance(target, p.Local):
            return out.lines(span, "_0 = _1", self.value(target), new)
        track = self.code.inliner.expanded(target)
        assert isinstance(track, p.Track)
        template = (
            "place = _0\nnew = _1\nif m.watcher: m.watcher.noted(place, new, _2)\nv[place] = new"
        )
        return out.lines(span, template, self.value.index(track), new, out.keep(source))

    def _move(self, line: p.Move) -> Lines:
        out, span = self.out, line.span
        cards = self.code.inliner.expanded(line.cards)
        order = self.code.order(line.zone.type)
        lift, by_position = self._lift(cards)
        if cards.type == t.CARD:
            land = (
                "insort(zone, card, key=_0)"
                if order
                else "zone.append(card)"
                if line.under
                else "zone.insert(0, card)"
            )
            land += "\nif m.watcher: m.watcher.moved([card], zone, _1)"
        else:
            land = "zone += cards" if order or line.under else "zone[:0] = cards"
            land += "\nzone.sort(key=_0)" if order else ""
            land += "\nif m.watcher: m.watcher.moved(cards, zone, _1)"
        if order is int:
            land = land.replace(", key=_0", "").replace("key=_0", "")
        where = out.lines(span, "zone = _0", self.value(line.zone))
        return where + lift + out.lines(span, land, out.keep(order), by_position)

    def _lift(self, cards: p.Value) -> tuple[Lines, bool]:
        """Takes the cards out, and says whether onlookers can tell from which places they came."""
        out, span, lower = self.out, cards.span, self.value.lower
        if isinstance(cards, p.Operation) and cards.name == "top":
            template = (
                "card = (_0 or empty()).pop(0)" if cards.type == t.CARD else "cards = cut(_1, _0)"
            )
            return out.lines(span, template, *map(lower, cards.operands)), True
        if cards.type.is_zone:
            return out.lines(
                span, "source = _0\ncards = source[:]\nsource.clear()", lower(cards)
            ), True
        if zones := self._whole_zones(cards):
            return out.lines(span, "cards = gather(_0)", zones), True
        if isinstance(cards, p.Operation) and cards.name == "deck":
            return out.lines(span, "gather(z)\ncards = DECK"), False
        if cards.type != t.CARD:
            return out.lines(span, "cards = lift(m, _0)", lower(cards)), False
        if isinstance(cards, p.Local) and (source := self.offered_from.get(cards.variable)):
            template = (
                "card = _0\ntry: _1.remove(card)\nexcept ValueError: holder(z, card).remove(card)"
            )
            return out.lines(span, template, lower(cards), lower(source)), False
        return out.lines(span, "card = _0\nholder(z, card).remove(card)", lower(cards)), False

    def _whole_zones(self, cards: p.Value) -> ast.expr | None:
        """If the cards are simply all of some zones, a list of those zones."""
        if cards.type.is_zone:
            return self.out.listing(cards.span, [self.value.lower(cards)])
        if not isinstance(cards, p.Operation):
            return None
        if cards.name == "followed_by":
            one, other = map(self._whole_zones, cards.operands)
            return one and other and self.out.value(cards.span, "_0 + _1", one, other)
        each = cards.operands[0] if cards.name == "joined" else None
        if isinstance(each, p.Each) and each.value and each.value.type.is_zone:
            return self.value.zones(each)
        return None


def calls_others(*work: Placed) -> bool:
    return any(isinstance(node, p.Use | p.Do | p.Can) for node in walk(*work))
