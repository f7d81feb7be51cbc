"""The zones in which effects count, and their cards as values."""

from __future__ import annotations

from collections.abc import Sequence

from cardrules.base.problems import Label, Span
from cardrules.check.builder import Builder
from cardrules.check.scope import Checker
from cardrules.ir import program as p
from cardrules.ir import types as t
from cardrules.syntax import nodes


class Zones:
    def __init__(self, checker: Checker) -> None:
        self._checker = checker

    def named(self, name: nodes.Name, must_be_open: bool = True) -> p.Slot | None:
        checker = self._checker
        part = checker.find(name, "zone", nodes.Zone)
        if not isinstance(part, nodes.Zone):
            return None
        if must_be_open and (part.seen_by != "all" or part.top_only):
            message = f"this would give away cards in `{name.text}`, which not everybody sees"
            advice = "name a zone that is `seen by all`"
            checker.refuse("misplaced", message, name.span, advice, Label(part.span, "the zone"))
            return None
        return checker.slot(part, name.span)

    def in_play(self, names: Sequence[nodes.Name], at: Span) -> list[p.Slot]:
        """Those that are named, or else those of `effects work in`."""
        checker, setting = self._checker, self._checker.rules.settings.get("effects work")
        if not names and isinstance(setting, nodes.InPlay):
            names = setting.zones
        elif not names and "effects" not in checker.rules.unread:
            message = "this counts while a card is in play, but nothing says where that is"
            advice = "give the rule file a line such as `effects work in board`"
            checker.refuse("missing-part", message, at, advice)
        return list(dict.fromkeys(filter(None, map(self.named, names))))


def cards_of(b: Builder, zone: p.Slot, owner: p.Value | None) -> p.Value:
    """One owner's cards. Those of a row run together."""
    type = t.zone(zone.name)
    if not zone.row:
        return p.Zone(b.span, type, zone.name, owner, None)
    places = b.call("range", t.NUMBERS, b.number(1), zone.row)
    return b.joined(b.each(places, lambda place: p.Zone(b.span, type, zone.name, owner, place)))


def cards_in(b: Builder, *zones: p.Slot, players: p.Value | None = None) -> p.Value:
    """Everybody's cards, in the order of `players`."""

    def of_all(zone: p.Slot) -> p.Value:
        if zone.owner == "table":
            return cards_of(b, zone, None)
        is_teams = zone.owner == "team"
        owners = b.call("teams", t.list_of(t.TEAM)) if is_teams else players or b.everyone
        return b.joined(b.each(owners, lambda owner: cards_of(b, zone, owner)))

    return b.together(*map(of_all, zones)) if zones else b.items(t.CARD)


def holder_of(b: Builder, card: p.Value, *zones: p.Slot) -> p.Value:
    """The player in whose zone the card lies, or nothing."""

    def holds(player: p.Value) -> p.Value:
        own = (zone for zone in zones if zone.owner == "player")
        return b.any_of(b.test("in", card, cards_of(b, zone, player)) for zone in own)

    return b.first(b.where(b.everyone, holds))
