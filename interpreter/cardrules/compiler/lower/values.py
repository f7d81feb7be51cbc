"""Lowers a value to an expression of the step form."""

from __future__ import annotations

from typing import assert_never

from cardrules.base import limits
from cardrules.base.masks import mask_of
from cardrules.compiler import stepform as s
from cardrules.compiler.lower.loops import Loops, is_loop
from cardrules.compiler.lower.nothing import ITEMS, ITSELF
from cardrules.compiler.stepform import Const, Expr, prim
from cardrules.facts.openness import openness
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.ir.operations import OPERATIONS, Cost
from cardrules.runtime.values import seats_from
from cardrules.runtime.watcher import UNTOLD

# The depths at which an operand of each kind must be something. For any other, just itself.
_NEEDED = {"ANY": 0, "TRUTH": 0, "LIST?": 0} | dict.fromkeys(
    ("NUMBERS", "CARDS", "MELDS"), ITSELF | ITEMS
)
_RENAMED = {"*": "times", "/": "divided"}


class Values(Loops):
    def __call__(self, value: p.Value) -> Expr:
        """Other methods take a value whose small defines are already written out."""
        return self.lower(self.unit.inliner.expanded(value))

    def read(self, variable: p.Variable) -> Expr:
        if variable in self.slots:
            return prim("value", self.slots[variable])
        return s.Var(self.unit.name_of(variable))

    def write(self, variable: p.Variable, value: Expr) -> s.Line:
        if variable in self.slots:
            return s.Store(Const(self.slots[variable]), value)
        return s.Set(self.unit.name_of(variable), value)

    def need(self, value: p.Value, depths: int = ITSELF) -> Expr:
        """The value, with a test that it, or each of its items, is something."""
        doubtful = self.unit.nothings.of(value) & depths
        match value:
            case p.Operation(name="top", operands=(zone,)) if doubtful:
                return prim("top_card", self.lower(zone), at=value.span)
        lowered = self.lower(value)
        if doubtful & ITSELF:
            lowered = prim("some", lowered, at=value.span)
        if doubtful & ITEMS and value.type.kind == "list":
            lowered = prim("all_some", self.paid(value, lowered, False), at=value.span)
        return lowered

    def kept(self, value: p.Value) -> Expr:
        """A value fit to keep: never a zone itself, whose cards will change."""
        lowered = self.lower(value)
        is_new = isinstance(value, p.Track | p.Each | p.NamedCards | p.Ranked)
        if value.type.plain != t.CARDS or is_new:
            return lowered
        if self.unit.nothings.of(value) & ITSELF:
            lowered = prim("some", lowered, at=value.span)
        return prim("copy", self.paid(value, lowered, False))

    def paid(self, value: p.Value, lowered: Expr, deeply: bool, sixteenths: int = 4) -> Expr:
        """Charges for a list by its length, or `deeply` by all that it holds."""
        depth = _depth(value.type)
        if depth and self.unit.has_decimals:
            sixteenths *= 4
        if depth > 1 and deeply:
            return prim("weighed", lowered, depth, sixteenths, at=value.span)
        if not depth or (sixteenths <= 4 and self.unit.is_short(value)):
            return lowered
        return prim("metered", lowered, sixteenths, at=value.span)

    def lower(self, value: p.Value) -> Expr:
        layout, span = self.layout, value.span
        match value:
            case p.Local():
                return self.read(value.variable)
            case p.Constant():
                return Const(value.value)
            case p.Option():
                return Const(layout.program.number(layout.options[value.name]))
            case p.NamedCards():
                # A card that this deck leaves out equals no card, and cannot be moved.
                cards = [layout.card_numbers[id] for id in value.ids if id in layout.card_numbers]
                if value.with_copies:
                    kinds = {layout.alike[card] for card in cards}
                    cards = [card for card, kind in enumerate(layout.alike) if kind in kinds]
                return Const(cards if value.type != t.CARD else cards[0] if cards else None)
            case p.Zone():
                return prim("zone", self.index(value))
            case p.Track():
                return prim("value", self.index(value))
            case p.Field():
                return prim("lookup", Const(layout.column(value.name)), self.need(value.card))
            case p.Score():
                return self.score(value)
            case p.Operation():
                return self._operation(value)
            case p.Conditional():
                test = self.lower(value.test)
                if isinstance(test, Const):
                    return self.lower(value.then if test.value else value.otherwise)
                return s.Cond(test, self.lower(value.then), self.lower(value.otherwise))
            case p.Each():
                return self.fold("list", value)
            case p.Ranked():
                return self.ranked(value)
            case p.Use():
                arguments = tuple(map(self.lower, value.arguments))
                return s.Call(self.unit.routine(value.routine), arguments, span)
            case p.Can():
                return prim("any", self.unit.offer(value.actions, self.need(value.player), span))
            case _:
                assert_never(value)

    def score(self, value: p.Score, blank: int | None = None) -> Expr:
        table = Const(self.layout.columns.scores(value.signed, blank))
        column = prim("lookup", table, self.need(value.category))
        return prim("lookup", column, self.need(value.card))

    def index(self, place: p.Zone | p.Track) -> Expr:
        table = self.layout.zones if isinstance(place, p.Zone) else self.layout.tracks
        row = table.row[place.name]
        index: Expr = Const(table.start[place.name])
        if place.owner:
            owner = self.need(place.owner)
            index = prim("+", index, owner if row is None else prim("*", owner, row))
        if place.index:
            number = self.need(place.index)
            if isinstance(number, Const) and number.value in range(1, (row or 0) + 1):
                return prim("+", index, int(number.value) - 1)
            index = prim("+", index, prim("place_in", number, row or 0, at=place.span))
        return index

    def _operation(self, value: p.Operation) -> Expr:
        name, operands = value.name, value.operands
        if name == "list":
            items = [self.kept(operand) for operand in operands]
            constants = [item.value for item in items if isinstance(item, Const)]
            return Const(constants) if len(constants) == len(items) else prim("list", *items)
        if name == "joined":
            return self.fold("list", value)
        if name == "sum" or (name in ("any", "none", "count") and is_loop(operands[0])):
            return self.fold(name, operands[0])
        if name in ("is", "is not"):
            return self._comparison(name, *operands)
        if name in ("somebody", "playing_from"):
            return self._player(value)
        operation = OPERATIONS[name]
        form = operation.form(len(operands))
        assert form is not None
        given = []
        for kind, operand in zip(form.parameters, operands, strict=True):
            lowered = self.need(operand, _NEEDED.get(kind, ITSELF))
            if operation.cost in (Cost.LENGTH, Cost.CONTENTS) and kind != "ANY":
                # These two are loops of our own, and so slower for each item.
                rate = 16 if name in ("without", "distinct", "groups") else 4
                lowered = self.paid(operand, lowered, operation.cost is Cost.CONTENTS, rate)
            given.append(lowered)
        if operation.cost is Cost.SEARCH:
            return self._search(value, given)
        result = self._primitive(value, form.primitive, given)
        if (
            operation.cost is Cost.RESULT
            and form.result[-1] != "?"
            and not isinstance(result, Const)
        ):
            return self.paid(value, result, False, 4 if name == "top" else 16)
        return result

    def _comparison(self, name: str, *sides: p.Value) -> Expr:
        if any(self.layout.order(side.type) for side in sides):
            same = prim("same_cards", *(self.paid(side, self.need(side), False) for side in sides))
        elif all(side.type.kind == "list" for side in sides):
            same = prim("same_lists", *(self.paid(side, self.lower(side), True) for side in sides))
        else:
            left, right = map(self.lower, sides)
            if right != s.NOTHING or isinstance(left, Const):
                return prim(name, left, right)
            same = prim("is_nothing", left)
        return same if name == "is" else prim("not", same)

    def _player(self, value: p.Operation) -> Expr:
        (operand,) = value.operands
        player = self.lower(operand)
        if self.unit.nothings.of(operand) & ITSELF:
            player = prim("somebody", player, at=value.span)
        if value.name == "somebody" or not self.unit.narrows:
            return player
        playing = prim("first", prim("seats_from", self.players, player))
        return prim("somebody", playing, at=value.span)

    @property
    def players(self) -> Expr:
        return prim("value", 0) if self.unit.narrows else Const(self.layout.everyone)

    def _primitive(self, value: p.Operation, name: str, given: list[Expr]) -> Expr:
        """Much that depends only on the layout is a constant, or a look-up in one."""
        layout, span, everyone = self.layout, value.span, self.layout.everyone
        teams = range(max(layout.team_of) + 1)
        match name, given:
            case "last_move", _:
                return prim("value", self.unit.last_move or 0)
            case "players", _:
                return self.players
            case "everyone" | "teams" | "deck" | "categories", _:
                lists = {"everyone": everyone, "teams": teams, "deck": range(layout.deck_size)}
                return Const(list(lists.get(name, layout.deck.categories)))
            case "team_of", _:
                return prim("lookup", Const(layout.team_of), *given)
            case "members", _:
                return prim("lookup", Const([everyone[n :: len(teams)] for n in teams]), *given)
            case "seat", [Const(int(number))] if number - 1 in everyone:
                return Const(number - 1)
            case "seat", _:
                return prim("place_in", *given, layout.players, at=span)
            case "next", [player] if not self.unit.narrows:
                return prim("lookup", Const([*everyone[1:], 0]), player)
            case "next", [player, *steps]:
                return prim("following", self.players, player, *(steps or [Const(1)]), at=span)
            case "seats_from", _ if self.unit.narrows:
                return prim(name, self.players, *given)
            case "seats_from", _:
                return prim("lookup", Const([seats_from(everyone, n) for n in everyone]), *given)
            case "numbers", [Const(int(low)), Const(int(high))] if high - low <= limits.ROW_SIZE:
                return Const(list(range(low, high + 1)))
            case "groups", [cards, Const(field)]:
                return prim(name, cards, Const(layout.column(field)))
            case "*", [Const(int(one)), Const(int(other))] if abs(one * other) <= limits.NUMBER:
                return Const(one * other)
            case "/", [Const(int(one)), Const(int(other))] if other:
                return Const(one // other)
            case "*", _ if not self.unit.has_decimals:
                return prim("in_range", prim("*", *given), at=span)
            case "negative", [Const(number)]:
                return Const(-number)
            case "in" | "not in", _ if _depth(value.operands[1].type) > 1:
                within = prim("in_lists", *given)
                return within if name == "in" else prim("not", within)
            case "without" | "distinct", _ if _depth(value.type) > 1:
                return prim(f"{name}_lists", *given)
        return prim(_RENAMED.get(name, name), *given, at=span)

    def _search(self, value: p.Operation, given: list[Expr]) -> Expr:
        cards, named, *table = given
        assert isinstance(named, Const)
        if value.name in ("melds", "is_meld"):
            named = Const(list(self.unit.program.melds).index(named.value))
        if table:
            table = [self.paid(value.operands[2], table[0], True, 64)]
            if self.unit.nothings.of(value.operands[2]) & ITEMS << 1:
                table = [prim("all_some_inside", *table, at=value.span)]
        return prim(value.name, cards, named, *table, self._wild(), at=value.span)

    def _wild(self) -> Expr:
        """The mask of the cards that are wild now."""
        wild = self.unit.program.wild
        if wild is None:
            return Const(0)
        if isinstance(wild.test, p.Field):
            column = self.layout.column(wild.test.name)
            return Const(mask_of([card for card, is_wild in enumerate(column) if is_wild]))
        return prim("mask", self(wild))

    def zones(self, each: p.Each) -> Expr:
        """A list of the zones themselves, not of copies."""
        match each:
            case p.Each(
                items=p.Operation(name="players" | "everyone" as who),
                value=p.Zone(name=name, owner=p.Local(variable=each.variable), index=None),
                test=None,
            ) if who == "everyone" or not self.unit.narrows:
                start = self.layout.zones.start[name]
                return prim("zones", start, start + self.layout.players)
        return self.fold("zones", each)

    def text(self, text: p.Text) -> Expr:
        """The values for a text's holes. A score keeps its category, for the sake of its unit."""
        holes: list[Expr] = []
        for value in text.values:
            if id(value) in openness(self.layout.program).untold:
                holes.append(Const(UNTOLD))
            elif isinstance(value, p.Score):
                holes.append(prim("pair", self(value), self(value.category)))
            else:
                value = self.unit.inliner.expanded(value)
                holes.append(self.paid(value, self.kept(value), True, 32))
        return prim("list", *holes)


def _depth(type: t.Type) -> int:
    return 1 + _depth(type.element) if type.kind == "list" else 0
