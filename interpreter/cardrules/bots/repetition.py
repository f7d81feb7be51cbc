"""Keeps a bot from going round in circles, by what its seat has seen happen."""

from __future__ import annotations

from collections import Counter
from itertools import islice
from typing import Any

from cardrules.base.problems import RulesError
from cardrules.engine.state import State
from cardrules.knowledge import events
from cardrules.runtime.moves import Move

# How far back to look.
MOST_EVENTS = 1_500
# A card that has been moved in the same way this often is only being shuttled.
MOST_REPEATS = 2

# Which cards lie in another zone than they do now, and where.
Difference = frozenset[tuple[int, int]]


def onward(moves: list[Move], sample: State, log: events.Log) -> list[Move]:
    """The moves that do not put the cards back as they lay at one of the seat's earlier choices.

    If every move does, they are all given.
    """
    zone_of = {card: zone for zone, cards in enumerate(sample.zones) for card in cards}
    earlier, made = _looking_back(sample.to_move or 0, zone_of, log)
    moves = [move for move in moves if made[move.action, move.values] < MOST_REPEATS] or moves
    if not earlier:
        return moves
    displaced = {card for layout in earlier for card, _ in layout}
    kept = []
    for move in moves:
        picks = zip(move.routine.picks, move.values, strict=True)
        cards = [card for pick, card in picks if pick.kind == "card"]
        if cards and displaced.isdisjoint(cards):
            kept.append(move)
            continue
        after = sample.copy()
        try:
            after.play(move)
        except RulesError:
            return moves
        changed = [
            (card, zone)
            for zone, (cards, before) in enumerate(zip(after.zones, sample.zones, strict=True))
            if cards != before
            for card in cards
            if zone_of[card] != zone
        ]
        if after.to_move is None or not changed or frozenset(changed) not in earlier:
            kept.append(move)
    return kept or moves


def _looking_back(
    seat: int, zone_of: dict[int, int], log: events.Log
) -> tuple[set[Difference], Counter[Any]]:
    """The layouts at the seat's earlier choices, and how often it made each move with a card.

    Events are undone as far as they can be: to a shuffle, or a card that moved unseen.
    """
    made: Counter[Any] = Counter()
    found: set[Difference] = set()
    elsewhere: dict[int, int] = {}
    have_moved = False
    for event in islice(events.back_to_shuffle(log), MOST_EVENTS):
        if isinstance(event, events.Moved) and event.seat == seat:
            picks_cards = "card" in event.kinds or "cards" in event.kinds
            made[event.action, tuple(event.values)] += picks_cards and have_moved
            found.add(frozenset(elsewhere.items()))
        elif isinstance(event, events.CardsWent):
            if None in event.cards or len(event.sources) != 1:
                break
            have_moved = True
            for card in event.cards:
                assert card is not None
                elsewhere[card] = event.sources[0]
                if zone_of[card] == event.sources[0]:
                    del elsewhere[card]
    return found - {frozenset()}, made
