"""The primitives that offer a large choice a few ways at a time, so it is never listed in full.

Round 0 holds every way if there are few and they are wanted in full. Otherwise each round holds
some of each size, spread evenly: of 27,405 ways to take 4 of 30 cards, it takes number 0, then
16,937, then 6,469, and so on by a stride that comes to each once. The lister stops when it has
found enough legal ones, or is short of fuel.
"""

from __future__ import annotations

from itertools import combinations
from math import comb, gcd
from typing import NoReturn

from cardrules.base import limits
from cardrules.base.decimals import Number
from cardrules.runtime.faults import Fault
from cardrules.runtime.values import whole

Cards = list[int]


def selections(
    cards: Cards, fewest: Number, most: Number, round: int, in_full: bool
) -> list[Cards]:
    """The ways of this round, and none when every way has been given."""
    if len(cards) > limits.SELECTED_FROM:
        message = f"several cards cannot be picked from more than {limits.SELECTED_FROM}"
        raise Fault("limit", message, "narrow the list with `where`")
    sizes = range(max(whole(fewest), 0), min(whole(most), len(cards)) + 1)
    totals = [comb(len(cards), size) for size in sizes]
    if not sizes or (in_full and sum(totals) <= limits.LISTED_SELECTIONS):
        return [] if round else [list(way) for size in sizes for way in combinations(cards, size)]
    found, share = [], 1 + limits.TRIED_IN_A_ROUND // len(sizes)
    for size, total in zip(sizes, totals, strict=True):
        stride = total * 618 // 1000
        while gcd(stride, total) != 1:
            stride += 1
        for number in range(round * share, min((round + 1) * share, total)):
            found.append(_numbered_way(cards, size, number * stride % total))
    return found


def _numbered_way(cards: Cards, size: int, number: int) -> Cards:
    """That which `itertools.combinations` would give at this place."""
    way = []
    for after, card in enumerate(cards, 1):
        if not size:
            break
        starting_here = comb(len(cards) - after, size - 1)
        if number < starting_here:
            way.append(card)
            size -= 1
        else:
            number -= starting_here
    return way


def meld_selections(cards: Cards, fewest: Number, most: Number, melds: list[Cards]) -> list[Cards]:
    """Those of the melds that are of a fit size, each once, its cards in their listed order."""
    ways = dict.fromkeys(frozenset(meld) for meld in melds if fewest <= len(meld) <= most)
    return [[card for card in cards if card in way] for way in ways]


def is_selection(picked: Cards, cards: Cards, fewest: Number, most: Number) -> bool:
    return fewest <= len(picked) <= most and len(set(picked).intersection(cards)) == len(picked)


def amounts(low: Number, high: Number, round: int) -> list[int]:
    """Round 0 has both ends and a few between, closer at the low end. Later ones have them all."""
    first, last, few = whole(low), whole(high), limits.LISTED_AMOUNTS
    if last - first < few:
        return [] if round else list(range(first, last + 1))
    if round:
        start = first + (round - 1) * limits.TRIED_IN_A_ROUND
        return list(range(start, min(start + limits.TRIED_IN_A_ROUND, last + 1)))
    spread = (first + (last - first) * step**3 // (few - 1) ** 3 for step in range(few))
    return list(dict.fromkeys(spread))


def is_amount(amount: Number, low: Number, high: Number) -> bool:
    return low <= amount <= high and amount == int(amount)


def too_many_ways() -> NoReturn:
    message = "too many ways to pick these cards were tried to tell whether any is legal"
    raise Fault("limit", message, "narrow the cards with `where`, or allow fewer at once")


def too_many_moves() -> NoReturn:
    message = f"this offers more than {limits.MOVES:,} moves at once"
    advice = "ask for one thing at a time, or for a number as `any amount from …`"
    raise Fault("limit", message, advice)
