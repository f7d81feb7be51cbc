"""Spells out `track damage per card`: values that cards keep while they are in play.

Only a card whose value has been set takes any room. With 2 damage on Brân and 1 on the eel,

    damage.of      [bran, elver]
    damage.is      [2, 1]

Both lists are open, as the cards are. A card that leaves play is taken out of them.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from cardrules.base.problems import Span
from cardrules.check.builder import Builder
from cardrules.check.effects.zones import cards_in
from cardrules.check.scope import Checker
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.syntax import nodes


class Pairs:
    """Two lists of one length: things, and a value for each. A thing can be in it many times.

    If it `is_personal`, a third list says who added each.
    """

    def __init__(
        self,
        b: Builder,
        name: str,
        of: t.Type,
        type: t.Type,
        zones: Sequence[p.Slot] = (),
        is_personal: bool = False,
    ) -> None:
        self._b, self.zones = b, zones
        self.things = b.track(f"{name}.of", t.list_of(of))
        self.values = b.track(f"{name}.is", t.list_of(type))
        self.lists = [self.things, self.values]
        if is_personal:
            self.lists.append(b.track(f"{name}.by", t.PLAYERS))

    def _where(self, track: p.Track, by: p.Track, test: Callable[[p.Value], p.Value]) -> p.Value:
        """The items of one list, at the places where another's pass the test."""
        b = self._b
        return b.each(
            b.call("range", t.NUMBERS, b.number(1), b.count(by)),
            lambda place: b.call("item", track.type.element, track, place),
            lambda place: test(b.call("item", by.type.element, by, place)),
        )

    def has(self, thing: p.Value) -> p.Value:
        return self._b.test("in", thing, self.things)

    def of(self, thing: p.Value) -> p.Value:
        """Its values, oldest first."""
        return self._where(self.values, self.things, lambda each: self._b.test("is", each, thing))

    def keep(self, test: Callable[[p.Value], p.Value], column: int = 0) -> list[p.Statement]:
        """Keeps those whose thing passes the test, or whose item in another of the `lists` does."""
        b, by = self._b, self.lists[column]
        others = (b.set(x, self._where(x, by, test)) for x in self.lists if x is not by)
        return [*others, b.set(by, b.where(by, test))]

    def add(self, thing: p.Value, *more: p.Value) -> list[p.Statement]:
        """A card that is not in play keeps nothing. One that is, is named from its open zone."""
        b = self._b

        def lines(each: p.Value) -> list[p.Statement]:
            return list(map(b.append, self.lists, (each, *more)))

        if thing.type != t.CARD:
            return lines(thing)
        in_play = b.where(cards_in(b, *self.zones), lambda card: b.test("is", card, thing))
        return [b.for_each(in_play, lines)]

    @cached_property
    def forgetter(self) -> p.Routine:
        """A phase that drops the cards which have left play."""
        b, in_play = self._b, self._b.variable(t.CARDS)
        keep = self.keep(lambda card: b.test("in", card, in_play))
        has_left = b.test("any", b.call("without", t.CARDS, self.things, in_play))
        lines = b.let(in_play, cards_in(b, *self.zones)), *b.when(has_left, keep)
        return b.phase("forget", (), b.when(b.test("any", self.things), lines))


class CardTrack(NamedTuple):
    pairs: Pairs
    start: p.Value
    # A define of a card, and a phase of a card and its new value.
    reader: p.Routine
    writer: p.Routine


class CardTracks:
    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._parts = [x for x in checker.parts.values() if isinstance(x, nodes.CardTrack)]
        self.kept: dict[str, CardTrack] = {}

    def track(self, part: nodes.CardTrack) -> CardTrack:
        name = part.name.text
        if name not in self.kept:
            b = Builder(self._checker, part.name.span)
            slot = p.Slot(name, b.span, "table", p.Visibility())
            like = nodes.Track(part.span, part.name, None, "table", part.start, part.kind, "all")
            self._checker.fill(slot, like)
            zones = self._checker.effects.zones.in_play(part.zones, part.span)
            pairs, start = (
                Pairs(b, name, t.CARD, slot.type, zones),
                slot.start or b.blank(slot.type),
            )
            self.kept[name] = CardTrack(pairs, start, *_reader_and_writer(b, name, pairs, start))
        return self.kept[name]

    def forgetting(self, b: Builder, origin: str, goal: str) -> list[p.Statement]:
        """What follows a move between these zones. An `origin` of "" could be any."""
        lines = []
        own = [self.track(part).pairs for part in self._parts]
        for pairs in (*own, *self._checker.effects.lasting.kept_by_cards()):
            names = [zone.name for zone in pairs.zones]
            if goal not in names and origin in ("", *names):
                lines.append(b.do(pairs.forgetter))
        return lines

    def given(self, span: Span, target: p.Use, value: p.Value) -> list[p.Given]:
        """An example's `given CARD.damage is 2`."""
        b, pairs = Builder(self._checker, span), self.kept[target.routine.name].pairs
        return [
            p.Given(span, track, b.together(track, b.items(track.type.element, new)))
            for track, new in ((pairs.values, value), (pairs.things, target.arguments[0]))
        ]


def _reader_and_writer(
    b: Builder, name: str, pairs: Pairs, start: p.Value
) -> tuple[p.Routine, p.Routine]:
    type, card = pairs.values.type.element, b.variable(t.CARD)
    value = p.Conditional(b.span, type, pairs.has(card), b.latest(pairs.of(card)), start)
    reader = b.define(name, [card], value)
    card, new = b.variable(t.CARD), b.variable(type)
    forget = b.when(pairs.has(card), pairs.keep(lambda each: b.test("is not", each, card)))
    note = b.when(b.test("is not", new, start), pairs.add(card, new))
    return reader, b.phase(name, [card, new], [*forget, *note])
