"""Gives the other players, in a sample, the kind of hand that they would have built by now.

A player who has drawn six cards unseen, and thrown away the worst each time, holds far better cards
than a fresh deal gives them. So the sample's hand is put through as many draws: each time a hidden
card comes in, and whichever unknown card does least for that player's aim goes back in its place.
"""

from __future__ import annotations

from collections import Counter
from random import Random

from cardrules.api.match import Knowledge
from cardrules.bots.playouts import PolicyPlayer
from cardrules.engine.state import State
from cardrules.knowledge import events
from cardrules.knowledge.belief import Belief

MOST_DRAWS = 15


def unseen_draws(known: Knowledge) -> Counter[tuple[int, int, int]]:
    """Since the last shuffle, by seat, hand and source: cards drawn unseen, less any kept extra."""
    places, drawn, thrown = (
        known.belief.code.zones.places,
        Counter[tuple[int, int, int]](),
        Counter[int](),
    )
    latest = []
    for event in events.back_to_shuffle(known.log):
        if isinstance(event, events.CardsWent) and len(event.sources) == 1:
            latest.append(event)
        elif isinstance(event, events.Moved):
            for cards, (source,), target, *_ in latest:
                if source >= len(places):
                    continue
                if places[source].owner == event.seat:
                    thrown[source] += len(cards)
                elif places[target].owner == event.seat and cards == (None,):
                    drawn[event.seat, target, source] += 1
            latest = []
    return Counter({key: min(count, thrown[key[1]], MOST_DRAWS) for key, count in drawn.items()})


def improve(
    sample: State,
    belief: Belief,
    draws: Counter[tuple[int, int, int]],
    player: PolicyPlayer,
    luck: Random,
) -> None:
    for (seat, zone, source), count in draws.items():
        hand, stock = sample.zones[zone], sample.zones[source]
        loose = {card for card in hand + stock if not belief.now.seen >> card & 1}
        for _ in range(count if loose.intersection(stock) else 0):
            place = luck.choices([at for at, card in enumerate(stock) if card in loose])[0]
            best, swap = player.aim(sample, seat), None
            for at, card in enumerate(hand):
                if card in loose:
                    hand[at], stock[place] = stock[place], hand[at]
                    if (aim := player.aim(sample, seat)) > best:
                        best, swap = aim, at
                    hand[at], stock[place] = stock[place], hand[at]
            if swap is not None:
                hand[swap], stock[place] = stock[place], hand[swap]
    sample.code.sort_zones(sample.zones)
    sample.legal = None
