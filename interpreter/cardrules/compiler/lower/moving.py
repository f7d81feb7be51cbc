"""Lowers the statements that move cards, each by the cheapest way that its form allows."""

from __future__ import annotations

from cardrules.base.problems import Span
from cardrules.compiler import stepform as s
from cardrules.compiler.lower.values import Values
from cardrules.compiler.stepform import Const, Expr, Lines, Report, Run, Set, Var, prim
from cardrules.ir import program as p
from cardrules.ir import types as t


class Moving:
    def __init__(self, value: Values, offered_from: dict[p.Variable, p.Value]) -> None:
        self.value, self.layout, self.offered_from = value, value.layout, offered_from
        self.expanded = value.unit.inliner.expanded

    def _spend(self, span: Span, per_step: int) -> Lines:
        """Charges fuel for searching every zone and card, at a step for so many of them."""
        steps = (self.layout.deck_size + len(self.layout.zones.places)) // per_step
        return [s.Spend(Const(steps), span)] if steps > 2 else []

    def _ranks(self, zone: t.Type) -> list[int] | bool:
        """The order that a zone is kept in: yes for the deck's own, and no for none."""
        return self.layout.ranks.get(zone.name) or self.layout.order(zone) is not None

    def move(self, line: p.Move) -> Lines:
        cards, ranks = self.expanded(line.cards), self._ranks(line.zone.type)
        take, by_position = self._take(cards)
        is_one = cards.type == t.CARD
        where = "by_rank" if isinstance(ranks, list) else "in_order" if ranks else ""
        where = where or ("under" if line.under else "on_top")
        moved = Var("card" if is_one else "cards")
        given = (moved, Const(ranks)) if where == "by_rank" else (moved,)
        put = prim(f"put_{where}" if is_one else f"put_all_{where}", "target", *given)
        told = prim("list", moved) if is_one else moved, Var("target"), Const(by_position)
        is_quick = is_one and by_position
        return [
            *self._spend(line.span, 1024 if is_quick else 64 if is_one or by_position else 16),
            Set("target", self.value.need(self.expanded(line.zone))),
            *take,
            Run(put),
            Report("moved", (*told, Const(line))),
        ]

    def _take(self, cards: p.Value) -> tuple[Lines, bool]:
        """Takes the cards out, and says whether onlookers can tell from which places they came."""
        value, span = self.value, cards.span
        if isinstance(cards, p.Operation) and cards.name == "top":
            given = map(value.need, cards.operands)
            if cards.type == t.CARD:
                return [Set("card", prim("take_top", *given, at=span))], True
            return [Set("cards", prim("take_top_few", *given, at=span))], True
        if zones := self._whole_zones(cards):
            return [Set("cards", prim("take_all", zones))], True
        if isinstance(cards, p.Operation) and cards.name == "deck":
            every_zone = prim("zones", 0, s.NOTHING)
            return [Run(prim("take_all", every_zone)), Set("cards", value.lower(cards))], False
        if cards.type != t.CARD:
            listed = value.paid(cards, value.need(cards), False)
            return [Set("cards", prim("take_cards", listed, at=span))], False
        source = self.offered_from.get(cards.variable) if isinstance(cards, p.Local) else None
        how = ("take_from", "card", value.need(source)) if source else ("take", "card")
        return [Set("card", value.lower(cards)), Run(prim(*how, at=span))], False

    def _whole_zones(self, cards: p.Value) -> Expr | None:
        """If the cards are simply all of some zones, a list of those zones."""
        if cards.type.is_zone:
            return prim("list", self.value.need(cards))
        if not isinstance(cards, p.Operation):
            return None
        if cards.name == "followed_by":
            one, other = map(self._whole_zones, cards.operands)
            return one and other and prim("both_lists", one, other)
        each = cards.operands[0] if cards.name == "joined" else None
        if isinstance(each, p.Each) and each.value and each.value.type.is_zone:
            return self.value.zones(each)
        return None

    def deal(self, line: p.Deal) -> Lines:
        need, zones = self.value.need, self.expanded(line.zones)
        assert isinstance(zones, p.Each)
        count = need(self.expanded(line.count)) if line.count else s.NOTHING
        parts = count, need(self.expanded(line.source)), self.value.zones(zones)
        ranks = Const(self._ranks(t.zone(line.name)))
        return [
            *self._spend(line.span, 8),
            Run(prim("deal", *parts, ranks, Const(line), at=line.span)),
        ]

    def swap(self, line: p.Swap) -> Lines:
        one, other = (self.expanded(side) for side in (line.one, line.other))
        lines: Lines = [Set("one", self.value.need(one)), Set("other", self.value.need(other))]
        if one.type == t.CARD:
            swap, told = "swap_cards", (prim("list", "one"), prim("list", "other"))
        else:
            swap, told = "swap_zones", (prim("copy", "other"), prim("copy", "one"))
        return [
            *self._spend(line.span, 4),
            *lines,
            Run(prim(swap, "one", "other", at=line.span)),
            Report("swapped", (*told, Const(line))),
        ]
