"""Finds what guards can tell about a picked card, and so which cards are all the same to them.

`count(distinct(cards.rank)) is 2 and none(my.hand - cards where suit is trump)` reads ranks and
suits, and whether a card is in `my.hand`. A guard that reads only ranks is tried on one pair of
kings, and its answer stands for all six.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from cardrules.base.tree import Placed
from cardrules.compiler.lower.picks import trees as b
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.runtime.layout import Layout

_BY_PLACE = ("first", "last", "top", "item")
_COMPARING = ("is", "is not", "in", "not in", "distinct", "without", "without_one")


class Symmetry:
    """`given` are the variables that are known before the cards are picked."""

    def __init__(
        self, layout: Layout, pick: p.Pick, tests: Iterable[p.Value], given: Collection[p.Variable]
    ) -> None:
        self._layout, self._pick, self._given = layout, pick, given
        self._picked = {pick.variable}
        self._columns: list[Sequence[Any]] = []
        self._tells_all = self._finds_melds = False
        # Lists of cards that the picked ones are mixed with, compared with or taken from.
        self.lists: list[p.Value] = []
        # If so, only cards that lie side by side can be the same.
        self.reads_order = False
        for test in tests:
            self._read(test)

    def kinds(self) -> list[int]:
        """For each card of the deck, a number that it shares with those of the same fields."""
        cards = range(self._layout.deck_size)
        # The solver lists melds in the deck's order, which is not that of the cards on offer.
        if self._tells_all or (self._finds_melds and self.reads_order):
            return list(cards)
        firsts: dict[str, int] = {}
        return [firsts.setdefault(repr([x[card] for x in self._columns]), card) for card in cards]

    def _read(self, node: Placed) -> None:
        if self._picked.isdisjoint(b.free(node)):
            return self._meets(node)
        match node:
            case p.Each() | p.Ranked():
                self._picked.add(node.variable)
            case p.Key():
                self.reads_order |= bool(node.value and node.value.type.kind == "list")
            case p.Field():
                self._columns.append(self._layout.column(node.name))
            case p.Operation():
                return self._operation(node)
            case p.Score() | p.Use() | p.Can() | p.Place():
                self._tells_all = self.reads_order = True
        if isinstance(node, p.Ranked):
            self.reads_order |= any(key.value is None for key in node.keys)
        for child in node.children():
            self._read(child)

    def _meets(self, node: Placed) -> None:
        """Notes a value that ignores the pick, but is used together with it."""
        type = inner = getattr(node, "type", t.NOTHING)
        while inner.kind == "list":
            inner = inner.element
        if inner != t.CARD or not isinstance(node, p.Typed):
            return
        value: Any = node
        if type.plain not in (t.CARD, t.CARDS) or not b.free(node).issubset(self._given):
            self._tells_all = True
        elif value not in self.lists:
            self.lists.append(b.list_of(t.CARD, value) if type == t.CARD else value)

    def _operation(self, node: p.Operation) -> None:
        operands = node.operands
        match node.name, operands:
            case "count", (p.Operation(name="first" | "last" | "item") as one,) if _is_groups(
                one.operands[0]
            ):
                operands = one.operands  # Which of two groups of one size comes first is no matter.
            case "without", (self._pick.items as zone, less) if zone.type.is_zone:
                operands = (less,)
            case "groups", (_, p.Constant(value=str(name))):
                self._columns.append(self._layout.column(name))
            case "is_meld" | "melds" | "leftover", (_, p.Constant(value=str(name))):
                self._of_melds(node.name, name)
            case "arrangements" | "layoffs", _:
                self._tells_all = self.reads_order = True
            case name, _ if name in _BY_PLACE:
                self.reads_order |= not self._picked.isdisjoint(b.free(operands[-(name != "item")]))
            case name, (one, *_) if name in _COMPARING:
                compared = (
                    one.type if name in ("is", "is not", "in", "not in") else one.type.element
                )
                is_list = compared.kind == "list"
                # The sizes of groups are always largest first.
                self.reads_order |= is_list and not b.sizes_of_groups(one)
        for operand in operands:
            self._read(operand)

    def _of_melds(self, function: str, name: str) -> None:
        layout, program = self._layout, self._layout.program
        self._finds_melds |= function == "melds"
        if function == "leftover":
            self._columns.append(layout.column(name))
        for own, shape in zip(program.melds, layout.melds.shapes, strict=True):
            if function == "leftover" or own == name:
                self._columns += [*shape.same, *filter(None, [shape.consecutive])]
                if shape.wilds != 0 and program.wild:
                    self._meets(program.wild)


def _is_groups(value: p.Value) -> bool:
    return isinstance(value, p.Operation) and value.name == "groups"
