"""Samples what the others have just played face down, as they would have chosen it.

A fair deal puts any two cards under the claim "two queens". So the cards are dealt as they were
before, and the policy makes each move again, from among those that would have sounded the same.
"""

from __future__ import annotations

from math import fsum
from random import Random

from cardrules.api.match import Knowledge
from cardrules.bots.evaluator import UNIT, odds_of
from cardrules.bots.playouts import PolicyPlayer, first_cards
from cardrules.engine.state import State
from cardrules.knowledge import events
from cardrules.knowledge.belief import Belief
from cardrules.runtime.moves import Move

# The share of choices taken to be made at random. It is small, since it makes a lie of any claim.
EPSILON = 0.005
# What an honest player adds to a move's prior for each card that is as claimed.
HONESTY = 12 * UNIT


def unseen_moves(known: Knowledge) -> tuple[Belief, list[events.Moved]] | None:
    """The belief before the first such move since the seat last learned anything, and the moves."""
    for position, move, logged in known.belief.earlier:
        since = known.log.since(logged) if move is None else []
        heard = [event for event in since if isinstance(event, events.Moved)]
        is_hidden = heard and not all(map(_is_seen, heard[0].values))
        if is_hidden and all(_tells_nothing(event, known.belief.seat) for event in since):
            return Belief(position), heard
    return None


def _is_seen(value: object) -> bool:
    return None not in value if isinstance(value, tuple | list) else value is not None


def _tells_nothing(event: events.Event, seat: int) -> bool:
    if isinstance(event, events.CardsWent):
        return all(card is None for card in event.cards)
    if isinstance(event, events.Moved):
        return event.seat != seat and event.manner != "race"
    return isinstance(event, events.Noted | events.Said)


def _sounds_like(move: Move, heard: events.Moved) -> bool:
    return move.action == heard.action and all(
        own == told if _is_seen(told) else not isinstance(own, tuple) or len(own) == len(told or ())
        for own, told in zip(move.values, heard.values, strict=False)
    )


def as_claimed(belief: Belief, heard: list[events.Moved]) -> set[int]:
    """The cards that have a word that has just been named, or that a track holds."""
    code, named = belief.code, [value for event in heard for value in event.values]
    words = {each for each in (*named, *belief.now.values) if isinstance(each, str)}
    columns = [code.column(field) for field in code.deck.fields]
    return {
        n for column in columns for n, x in enumerate(column) if isinstance(x, str) and x in words
    }


def _held(move: Move, cards: set[int]) -> int:
    return len(cards.intersection(first_cards(move)))


def played_again(
    state: State, heard: list[events.Moved], true: set[int], player: PolicyPlayer, luck: Random
) -> float:
    """Makes the moves on a sample, and gives how likely they were to sound as they did."""
    weight = 1.0
    for event in heard:
        if state.to_move != event.seat:
            return 0.0
        legal, evaluator = player.moves(state), player.plan.policies[event.seat].get(state.step)
        priors = player.priors(evaluator, state, legal) if evaluator else [0] * len(legal)
        odds = odds_of(
            [x + HONESTY * _held(move, true) for x, move in zip(priors, legal, strict=True)]
        )
        share, least = (1 - EPSILON) / sum(odds), EPSILON / len(legal)
        chances = [
            (share * own + least) * _sounds_like(move, event)
            for move, own in zip(legal, odds, strict=True)
        ]
        weight *= fsum(chances)
        if not weight:
            return 0.0
        player.make(state, luck.choices(legal, chances)[0])
    return weight
