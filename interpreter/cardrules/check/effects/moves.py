"""Notices which cards a line has moved, by looking at open zones before it and after it.

    move target to grave        let before = (player.board for player in everyone)
                                move target to grave
                                do moved(before)        # triggers, then what the card was keeping

The line itself is left as it is, and nothing is worked out from a hidden card.
"""

from __future__ import annotations

from collections.abc import Iterator

from cardrules.check.builder import Builder
from cardrules.check.effects.events import MoveKey
from cardrules.check.effects.zones import cards_in, cards_of
from cardrules.check.scope import Checker, Scope
from cardrules.ir import program as p
from cardrules.ir import types as t

_TOLD = ("actor", t.PLAYER), ("card", t.CARD)
# Their cards are some of those of their last operand.
_SOME_OF = ("top", "first", "last", "the", "joined")


class MoveWatch:
    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self._noticers: dict[tuple[tuple[MoveKey, ...], bool], p.Routine] = {}

    def around(
        self, scope: Scope, line: p.Move | p.Deal | p.Swap, *rest: p.Statement
    ) -> list[p.Statement]:
        """The line, with all that it sets off. `rest` belongs to it, and so comes before that."""
        effects, b = self._checker.effects, Builder(self._checker, line.span)
        origin, goal = _ends(line)
        keys = tuple(
            key
            for key in effects.events.listeners
            if isinstance(key, MoveKey) and _may_fit(key, origin, goal)
        )
        forgetting = effects.card_tracks.forgetting(b, origin, goal)
        if not keys:
            return [line, *rest, *forgetting]
        if (keys, not goal) not in self._noticers:
            self._noticers[keys, not goal] = self._noticer(b, keys, not goal)
        before = [_each_players(b, zone) for zone in _watched(keys)]
        before.append(self._receiver(b, line, keys))
        kept = [b.variable(each.type) for each in before]
        notice = b.do(self._noticers[keys, not goal], *kept)
        run = effects.queue.run(scope, line.span)
        return [*map(b.let, kept, before), line, notice, *forgetting, *rest, *run]

    def _receiver(self, b: Builder, line: p.Statement, keys: tuple[MoveKey, ...]) -> p.Value:
        """A card that leaves nobody's zone is moved by the player whose zone it goes to."""
        zone = line.zone if isinstance(line, p.Move) else None
        owner = zone.owner if isinstance(zone, p.Zone) else None
        is_wanted = any(key.origin and key.origin.owner != "player" for key in keys)
        is_player = owner and owner.type == t.PLAYER
        return owner if owner and is_player and is_wanted else b.constant(t.PLAYER, None)

    def _noticer(self, b: Builder, keys: tuple[MoveKey, ...], is_anywhere: bool) -> p.Routine:
        before = {zone: b.variable(t.list_of(t.CARDS)) for zone in _watched(keys)}
        receiver = b.variable(t.PLAYER)

        def notice(key: MoveKey, player: p.Local | None) -> Iterator[p.Statement]:
            zone = key.origin or key.goal
            assert zone is not None
            if key.origin:
                place = b.call("+", t.NUMBER, player, b.number(1)) if player else b.number(1)
                had = b.call("item", t.CARDS, before[zone], place)
                cards = b.call("without", t.CARDS, had, cards_in(b, zone))
            else:
                has = cards_of(b, zone, player) if player else cards_in(b, zone)
                cards = b.call("without", t.CARDS, has, b.joined(before[zone]))
            if is_anywhere and key.origin and (goal := key.goal):
                cards = b.where(cards, lambda card: b.test("in", card, cards_in(b, goal)))
            raiser = self._checker.effects.events.raiser(key, _TOLD, b.span)
            yield b.for_each(cards, lambda card: [b.do(raiser, player or receiver, card)])

        lines: list[p.Statement] = []
        for key in keys:
            if _watched((key,))[0].owner == "player":
                lines.append(b.for_each(b.everyone, lambda player, key=key: notice(key, player)))  # type: ignore[misc]
            else:
                lines += notice(key, None)
        return b.phase("moved", [*before.values(), receiver], lines)


def _watched(keys: tuple[MoveKey, ...]) -> list[p.Slot]:
    return list(dict.fromkeys(filter(None, (key.origin or key.goal for key in keys))))


def _each_players(b: Builder, zone: p.Slot) -> p.Value:
    if zone.owner == "player":
        return b.each(b.everyone, lambda player: cards_of(b, zone, player))
    return b.items(t.CARDS, cards_in(b, zone))


def _ends(line: p.Move | p.Deal | p.Swap) -> tuple[str, str]:
    """The names of the zones that the cards leave and enter. Each is "" if it could be any."""
    if isinstance(line, p.Swap):
        return "", ""
    if isinstance(line, p.Deal):
        return line.source.type.name, line.name
    cards = line.cards
    while not cards.type.is_zone:
        if isinstance(cards, p.Operation) and cards.name in _SOME_OF:
            cards = cards.operands[-1]
        elif isinstance(cards, p.Each):
            cards = cards.value or cards.items
        else:
            return "", line.zone.type.name
    return cards.type.name, line.zone.type.name


def _may_fit(key: MoveKey, origin: str, goal: str) -> bool:
    """From one player's zone to another's of the same name is no move."""
    if goal and (goal == origin or (key.origin and key.origin.name == goal)):
        return False
    pairs = zip(key, (origin, goal), strict=True)
    return all(not (zone and name) or zone.name == name for zone, name in pairs)
