"""The primitives that move cards, use chance and end the game."""

from __future__ import annotations

from typing import Any, NoReturn, Protocol

from cardrules.base import limits
from cardrules.base.decimals import Number, written
from cardrules.base.problems import listed
from cardrules.ir import program as p
from cardrules.runtime.chance import shuffled
from cardrules.runtime.faults import Fault
from cardrules.runtime.layout import Layout
from cardrules.runtime.values import whole
from cardrules.runtime.watcher import Watcher

Cards = list[int]
LONG = 100


class Table(Protocol):
    """The part of a `State` that these use."""

    zones: list[Cards]
    seed: int | str
    shuffles: int
    stack: tuple[tuple[int, ...], ...]
    rolls: tuple[Any, ...]
    stops_at_shuffle: bool
    winners: list[int]
    outcome: str | None

    @property
    def code(self) -> Layout: ...

    @property
    def watcher(self) -> Watcher | None: ...


class Halt(Exception):
    """Play stops here: the game is over, or a bot has looked as far as the next shuffle."""


def empty() -> NoReturn:
    advice = "test with `any(…)` first, refill the zone, or end the game when it runs out"
    raise Fault("empty-zone", "there is no card to move: the zone is empty", advice)


def holder(z: list[Cards], card: int | None) -> Cards:
    """Long zones are searched last, so that a large pile costs nothing while it is left alone."""
    for zone in z:
        if len(zone) < LONG and card in zone:
            return zone
    for zone in z:
        if len(zone) >= LONG and card in zone:
            return zone
    empty()


def take_cards(z: list[Cards], cards: Cards) -> Cards:
    """Takes cards out of whichever zones they lie in."""
    taken = dict.fromkeys(cards)
    if None in taken:
        empty()
    left = len(taken)
    for is_long in (False, True):
        for zone in z if left else ():
            if zone and (len(zone) >= LONG) is is_long and not taken.keys().isdisjoint(zone):
                kept = [card for card in zone if card not in taken]
                left -= len(zone) - len(kept)
                zone[:] = kept
    return list(taken)


def take_all(zones: list[Cards]) -> Cards:
    cards = []
    for zone in zones:
        cards += zone
        zone.clear()
    return cards


def take_top_few(count: Number, zone: Cards) -> Cards:
    cards = zone[: max(whole(count), 0)]
    del zone[: len(cards)]
    return cards


def swap_cards(m: Table, one: int, other: int) -> None:
    here, there = holder(m.zones, one), holder(m.zones, other)
    this, that = here.index(one), there.index(other)
    here[this], there[that] = other, one
    m.code.sort_zones(m.zones)


def swap_zones(m: Table, one: Cards, other: Cards) -> None:
    one[:], other[:] = other[:], one[:]
    m.code.sort_zones(m.zones)


def deal(
    m: Table,
    count: Number | None,
    source: Cards,
    zones: list[Cards],
    ranks: list[int] | bool,
    line: p.Deal,
) -> None:
    """`ranks` is the order that the zones are kept in: yes for the deck's own, no for none."""
    wanted = len(source) if count is None else max(whole(count), 0) * len(zones)
    if wanted > len(source):
        message = f"this deals {wanted} cards, but there are only {len(source)}"
        raise Fault("empty-zone", message, "deal fewer, use more cards, or allow fewer players")
    cards = take_top_few(wanted if zones else 0, source)
    for turn, zone in enumerate(zones):
        dealt = cards[turn :: len(zones)][::-1]
        zone[:0] = dealt
        if ranks:
            zone.sort(key=None if ranks is True else ranks.__getitem__)
        if m.watcher:
            m.watcher.moved(dealt, zone, True, line)


def in_random_order(m: Table, items: list[Any]) -> list[Any]:
    m.shuffles += 1
    return shuffled(items, m.seed, m.shuffles)


def roll(m: Table, faces: list[Any]) -> Any:
    """The first of the faces in a shuffle, unless an example has said what is rolled."""
    if not faces:
        raise Fault("no-value", "there is nothing to roll", "give it at least one thing")
    face = in_random_order(m, faces)[0]
    if m.rolls:
        face, m.rolls = m.rolls[0], m.rolls[1:]
        if face not in faces:
            shown = face if isinstance(face, str) else written(face)
            raise Fault("example-failed", f"this cannot roll {shown}", "mend the example's `rolls`")
    return face


def new_deal(m: Table) -> None:
    """Comes before a shuffle or a secret roll, which is as far as a bot looks."""
    if m.stops_at_shuffle:
        raise Halt


def shuffle(m: Table, zone: Cards) -> None:
    new_deal(m)
    # Starting a whole deck from its first order gives a seed the same deals however people play.
    if len(zone) == m.code.deck_size:
        zone.sort()
    zone[:] = in_random_order(m, zone)
    if m.stack:
        here = set(zone)
        stacked = dict.fromkeys(card for card in m.stack[0] if card in here)
        zone[:] = [*stacked, *(card for card in zone if card not in stacked)]
        m.stack = m.stack[1:]


def finish(m: Table, outcome: str, winners: list[int]) -> NoReturn:
    m.winners, m.outcome = sorted(set(winners) - {None}), outcome
    if m.watcher:
        m.watcher.ended(outcome, m.winners)
    raise Halt


def _names(m: Table, cards: Cards) -> str:
    return listed(dict.fromkeys(m.code.deck.cards[card].names[""] for card in cards), "and")


def endless_chain(m: Table, cards: Cards) -> NoReturn:
    message = (
        f"{limits.EFFECTS_IN_A_CHAIN} effects have followed one another, and the chain goes on:"
        f" the latest are of {_names(m, sorted(cards))}"
    )
    raise Fault("endless-loop", message, "give one of them a condition that breaks the chain")


def no_spares(m: Table, cards: Cards) -> NoReturn:
    message = f"this creates {_names(m, cards)}, but all {len(cards)} spare copies are in use"
    advice = (
        "when a created card is done with, `move` it to `spares`; or add `, 40 spares` to `deck`"
    )
    raise Fault("empty-zone", message, advice)


def no_ending() -> NoReturn:
    advice = "add an `ending` with no `after`, which is tested when `play` runs out"
    raise Fault("no-ending", "`play` has run out, and no ending says who won", advice)
