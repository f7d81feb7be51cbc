"""The table verbs that lowered code calls to move cards and end the game."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NoReturn

from cardrules import limits
from cardrules.engine.chance import shuffled
from cardrules.engine.faults import Fault
from cardrules.engine.lists import Key, metered, whole

if TYPE_CHECKING:
    from cardrules.engine.state import State

Cards = list[int]
# Hashing the seed takes about as long as this many steps, however few the cards are.
SHUFFLE_STEPS = 40


class Halt(Exception):
    """Play stops here: the game is over, or a bot has looked as far as the next shuffle."""


def empty() -> NoReturn:
    advice = "test with `any(…)` first, refill the zone, or end the game when it runs out"
    raise Fault("empty-zone", "there is no card to move: the zone is empty", advice)


def holder(zones: list[Cards], card: int | None) -> Cards:
    for zone in zones:
        if card in zone:
            return zone
    empty()


def lift(state: State, cards: Cards) -> Cards:
    """Takes cards out of whichever zones they lie in."""
    lifted = dict.fromkeys(metered(state, cards, 1))
    if None in lifted:
        empty()
    for zone in metered(state, state.zones, 1):
        if zone and not lifted.keys().isdisjoint(zone):
            zone[:] = [card for card in metered(state, zone, 1) if card not in lifted]
    return list(lifted)


def gather(zones: list[Cards]) -> Cards:
    cards = []
    for zone in zones:
        cards += zone
        zone.clear()
    return cards


def cut(zone: Cards, count: float) -> Cards:
    cards = zone[: max(whole(count), 0)]
    del zone[: len(cards)]
    return cards


def deal(
    state: State, count: float | None, source: Cards, zones: list[Cards], order: Key | None
) -> None:
    wanted = len(source) if count is None else max(whole(count), 0) * len(zones)
    if wanted > len(source):
        message = f"this deals {wanted} cards, but there are only {len(source)}"
        raise Fault("empty-zone", message, "deal fewer, use more cards, or allow fewer players")
    cards = metered(state, cut(source, wanted if zones else 0), 1)
    for turn, zone in enumerate(zones):
        dealt = cards[turn :: len(zones)][::-1]
        zone[:0] = dealt
        if order:
            zone.sort(key=order)
        if state.watcher:
            state.watcher.moved(dealt, zone, True)


def in_random_order(state: State, items: list[Any]) -> list[Any]:
    state.shuffles += 1
    state.fuel -= SHUFFLE_STEPS
    return shuffled(metered(state, items, 2), state.seed, state.shuffles)


def shuffle(state: State, zone: Cards) -> None:
    if state.stops_at_shuffle:
        raise Halt
    # Starting a whole deck from its first order gives a seed the same deals however people play.
    if len(zone) == state.code.deck_size:
        zone.sort()
    zone[:] = in_random_order(state, zone)
    if state.stack:
        here = set(zone)
        stacked = dict.fromkeys(card for card in state.stack[0] if card in here)
        zone[:] = [*stacked, *(card for card in zone if card not in stacked)]
        state.stack = state.stack[1:]
    if state.watcher:
        state.watcher.shuffled(zone)


def finish(state: State, outcome: str, winners: list[int]) -> NoReturn:
    state.winners, state.outcome = sorted(set(winners) - {None}), outcome
    if state.watcher:
        state.watcher.ended(outcome, state.winners)
    raise Halt


def no_ending() -> NoReturn:
    advice = "add an `ending` with no `after`, which is tested when `play` runs out"
    raise Fault("no-ending", "`play` has run out, and no ending says who won", advice)


def too_many_moves() -> NoReturn:
    message = f"this offers more than {limits.MOVES:,} moves at once"
    raise Fault("limit", message, "ask for one thing at a time")
