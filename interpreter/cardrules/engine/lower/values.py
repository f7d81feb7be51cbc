"""Lowers a value to a Python expression."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from cardrules.check import program as p
from cardrules.check import types as t
from cardrules.engine.lower.loops import FOLDS, Loops, is_loop

if TYPE_CHECKING:
    from cardrules.engine.lower.code import Code

# By the operation's name, or its name and the number of its operands.
_TEMPLATES = {
    "not": "not _0",
    "negative": "-_0",
    "and": "_0 and _1",
    "or": "_0 or _1",
    "+": "_0 + _1",
    "-": "_0 - _1",
    "*": "bounded(_0 * _1)",
    "/": "int(bounded(_0 // _1))",
    "remainder": "_0 % _1",
    "above": "_0 > _1",
    "below": "_0 < _1",
    "at least": "_0 >= _1",
    "at most": "_0 <= _1",
    "is": "_0 == _1",
    "is not": "_0 != _1",
    "in": "_0 in _1",
    "not in": "_0 not in _1",
    "count": "len(_0)",
    "any": "not not _0",
    "none": "not _0",
    "min 1": "min(_0, default=None)",
    "max 1": "max(_0, default=None)",
    "min 2": "min(_0, _1)",
    "max 2": "max(_0, _1)",
    "first 1": "first(_0)",
    "last 1": "last(_0)",
    "top 1": "first(_0)",
    "first 2": "first_few(_0, _1)",
    "last 2": "last_few(_0, _1)",
    "top 2": "first_few(_0, _1)",
    "the": "the(_0)",
    "item": "numbered(_0, _1)",
    "somebody": "somebody(_0)",
    "range": "numbers(m, _0, _1)",
    "distinct": "distinct(m, _0)",
    "subsets": "subsets(m, _0)",
    "followed_by": "followed_by(_0, _1)",
    "without": "without(m, _0, _1)",
    "without_one": "without_one(_0, _1)",
    "everyone": "EVERYONE",
    "teams": "TEAMS",
    "deck": "DECK",
    "categories": "CATEGORIES",
    "team_of": "TEAM_OF[_0]",
    "members": "MEMBERS[_0]",
    "seat": "numbered(EVERYONE, _0)",
    "to_move": "m.to_move",
    "winners": "m.winners",
    "outcome": "m.outcome",
    "scores": "m.scores()",
}
# Those that need nothing but their operands, and give a number or a truth.
_FOLDABLE = {"not", "negative", "+", "-", "*", "/", "remainder", "min", "max", "above", "below"}
_WITH_EVERYONE = {
    "players": "EVERYONE",
    "next 1": "NEXT[_0]",
    "next 2": "following(EVERYONE, _0, _1)",
    "seats_from": "SEATS_FROM[_0]",
    "playing_from": "somebody(_0)",
}
_WITH_AMONG = {
    "players": "v[0]",
    "next 1": "NEXT[_0] if v[0] == EVERYONE else following(v[0], _0)",
    "next 2": "following(v[0], _0, _1)",
    "seats_from": "seats_from(v[0], _0)",
    "playing_from": "somebody(first(seats_from(v[0], _0)))",
}


class Values:
    """`metered` is off only where the work cannot repeat between two decisions."""

    def __init__(self, code: Code, metered: bool = True) -> None:
        self.code, self.out, self.metered = code, code.assembly, metered

    def __call__(self, value: p.Value) -> ast.expr:
        return self.lower(self.code.inliner.expanded(value))

    def copied(self, value: p.Value) -> ast.expr:
        """A value fit to keep: never a zone itself, whose cards will change."""
        value = self.code.inliner.expanded(value)
        return self._kept(value)

    def _kept(self, value: p.Value) -> ast.expr:
        lowered = self.lower(value)
        if value.type.plain == t.CARDS and not isinstance(value, p.Track | p.Each | p.NamedCards):
            return self.out.value(value.span, "_0[:]", lowered)
        return lowered

    def lower(self, value: p.Value) -> ast.expr:
        code, out, span = self.code, self.out, value.span
        match value:
            case p.Constant():
                return out.constant(span, value.value)
            case p.Option():
                return out.constant(span, code.options[value.name])
            case p.NamedCards():
                return self._named_cards(value)
            case p.Local():
                return code.variable(value.variable, span)
            case p.Place():
                return out.value(
                    span, "z[_0]" if isinstance(value, p.Zone) else "v[_0]", self.index(value)
                )
            case p.Field():
                return out.value(
                    span, "_0[_1]", out.keep(code.column(value.name)), self._card(value.card)
                )
            case p.Score():
                table = out.keep(code.scores_by_category(value.signed))
                return out.value(
                    span, "_0[_1][_2]", table, self.lower(value.category), self._card(value.card)
                )
            case p.Operation():
                return self._operation(value)
            case p.Conditional():
                parts = map(self.lower, (value.then, value.test, value.otherwise))
                return out.value(span, "_0 if _1 else _2", *parts)
            case p.Each():
                return Loops(self).fold("list", value)
            case p.Ranked():
                return Loops(self).ranked(value)
            case p.Use():
                arguments = map(self.lower, value.arguments)
                return out.call(span, code.define(value.routine), "m", "z", "v", *arguments)
            case p.Can():
                return out.value(
                    span,
                    "not not _0",
                    code.actions.offer(value.actions, self.lower(value.player), span),
                )
        raise AssertionError(value)

    def _named_cards(self, value: p.NamedCards) -> ast.expr:
        # A card that this deck leaves out equals no card, and cannot be moved.
        cards = [self.code.card_numbers[id] for id in value.ids if id in self.code.card_numbers]
        if value.type != t.CARD:
            return self.out.value(value.span, "_0", self.out.keep(cards))
        return self.out.constant(value.span, cards[0] if cards else None)

    def index(self, place: p.Place) -> ast.expr:
        shelf = self.code.zones if isinstance(place, p.Zone) else self.code.tracks
        span, row = place.span, shelf.row[place.name]
        index = self.out.constant(span, shelf.start[place.name])
        if place.owner:
            template = "_0 + _1" if row is None else "_0 + _1 * _2"
            index = self.out.value(span, template, index, self.lower(place.owner), row or 0)
        if place.index:
            index = self.out.value(
                span, "_0 + place_in(_1, _2)", index, self.lower(place.index), row or 0
            )
        return index

    def _operation(self, value: p.Operation) -> ast.expr:
        out, span, name, operands = self.out, value.span, value.name, value.operands
        if name == "list":
            return out.listing(span, [self._kept(operand) for operand in operands])
        if name in ("leftover", "arrangements", "layoffs", "melds", "is_meld"):
            return self._melding(value)
        if name == "joined":
            return Loops(self).fold("list", value)
        if name == "sum" or (name in FOLDS and is_loop(operands[0])):
            return Loops(self).fold(name, operands[0])
        if (
            name in ("is", "is not")
            and operands[1].type == t.NOTHING
            and isinstance(operands[0], p.Track)
        ):
            template = "_0 is None" if name == "is" else "_0 is not None"
            return out.value(span, template, self.lower(operands[0]))
        if name == "range" and (fixed := self.code.fixed_range(*operands)) is not None:
            return out.value(span, "_0", out.keep(fixed))
        lowered = [self.lower(operand) for operand in operands]
        if name == "count" and getattr(lowered[0], "id", None) in ("DECK", "EVERYONE"):
            return out.folded(span, out.call(span, "len", *lowered))
        if name in ("is", "is not") and any(self.code.order(side.type) for side in operands):
            lowered = [out.call(span, "sorted", side) for side in lowered]
        templates = _WITH_AMONG if self.code.narrows else _WITH_EVERYONE
        for key in (name, f"{name} {len(operands)}"):
            if found := templates.get(key) or _TEMPLATES.get(key):
                whole = out.value(span, found, *lowered)
                is_fixed = name in _FOLDABLE and all(type(part) is ast.Constant for part in lowered)
                return out.folded(span, whole) if is_fixed else whole
        raise AssertionError(name)

    def _melding(self, value: p.Operation) -> ast.expr:
        out, span = self.out, value.span
        cards, named, *table = value.operands
        assert isinstance(named, p.Constant)
        given = [self.lower(cards), *map(self.lower, table)]
        if self.metered:
            given[0] = out.value(span, "metered(m, _0, 4)", given[0])
        if value.name in ("melds", "is_meld"):
            search = self.code.melds.within if value.name == "melds" else self.code.melds.fits
            shape = out.constant(span, list(self.code.program.melds).index(str(named.value)))
            return out.call(span, out.keep(search), *given, shape)
        return out.call(
            span, out.keep(getattr(self.code.solver(str(named.value)), value.name)), *given
        )

    def zones(self, each: p.Each) -> ast.expr:
        """A list of the zones themselves, not of copies."""
        match each:
            case p.Each(
                items=p.Operation(name="players" | "everyone" as who),
                value=p.Zone(name=name, owner=p.Local(variable=each.variable), index=None),
                test=None,
            ) if who == "everyone" or not self.code.narrows:
                start = self.code.zones.start[name]
                return self.out.value(each.span, "z[_0:_1]", start, start + self.code.players)
        return Loops(self).fold("list", each, copy=False)

    def _card(self, card: p.Value) -> ast.expr:
        """A card that must be there, as it is about to be read."""
        if isinstance(card, p.Operation) and card.name == "top":
            return self.out.value(card.span, "_0[0]", self.lower(card.operands[0]))
        return self.lower(card)

    def text(self, text: p.Text) -> ast.expr:
        """The values for a text's holes. A score keeps its category, for the sake of its unit."""
        holes = []
        for value in text.values:
            if isinstance(value, p.Score):
                holes.append(
                    self.out.value(value.span, "(_0, _1)", self(value), self(value.category))
                )
            else:
                holes.append(self.copied(value))
        return self.out.listing(text.span, holes)
