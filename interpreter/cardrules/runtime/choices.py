"""The primitives for picks that can be made in very many ways: several cards, and amounts.

A search for several cards sorts those on offer into kinds, which the guards cannot tell apart. It
keeps one way for each mix of kinds: with the kinds `KC KD KH` and `4C 4D`, the way `KC KD 4C`
stands for six. `compiler/lower/picks/search.py` has the search itself.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import chain, combinations, groupby, product
from math import comb, gcd, prod
from typing import Any, NoReturn

from cardrules.base import limits
from cardrules.base.decimals import Number
from cardrules.runtime.faults import CAUGHT, Fault
from cardrules.runtime.values import whole

Cards = list[int]
# The cards with each kind together; the first card of each kind; the ways that have been kept, each
# as its kinds with how many of each; how many ways those stand for; the kinds; and by card, its
# place among those on offer and its kind. Then the ways that have been kept, as a set.
Search = list[Any]


def new_search(
    cards: Cards, fields: list[int], lists: list[Cards] | None, wanted: Cards, by_order: bool
) -> Search:
    """Cards are of one kind if they have the same `fields`, and each list holds them as often.

    With `by_order` they must also lie side by side, and be in no list. With no `lists` at all,
    each card is its own kind.
    """
    if len(cards) > limits.SELECTED_FROM:
        message = f"several cards cannot be picked from more than {limits.SELECTED_FROM}"
        raise Fault("limit", message, "narrow the list with `where`")
    keys: list[Any] = []
    for card in cards:
        counts = [each.count(card) for each in lists or ()]
        is_alone = lists is None or card in wanted or (by_order and any(counts))
        keys.append(card if is_alone else (fields[card], *counts))
    by_key: dict[Any, Cards] = {}
    for run, (key, places) in enumerate(groupby(range(len(cards)), keys.__getitem__)):
        by_key.setdefault(run if by_order else key, []).extend(cards[n] for n in places)
    kinds = list(by_key.values())
    kind_of = {card: number for number, kind in enumerate(kinds) for card in kind}
    places_of = {card: place for place, card in enumerate(cards)}
    return [list(kind_of), [kind[0] for kind in kinds], [], 0, kinds, places_of, kind_of, set()]


def keep_way(search: Search, cards: Cards) -> None:
    _, _, found, ways, kinds, _, kind_of, seen = search
    mix = tuple(sorted(map(kind_of.__getitem__, cards)))
    if mix not in seen:
        seen.add(mix)
        found.append(way := [(kinds[kind], mix.count(kind)) for kind in dict.fromkeys(mix)])
        search[3] = min(ways + _count(way), limits.NUMBER)


def _count(way: list[tuple[Cards, int]]) -> int:
    return prod([comb(len(kind), taken) for kind, taken in way])


def in_offered_order(search: Search, cards: Cards) -> Cards:
    return sorted(cards, key=search[5].__getitem__)


def ways_found(search: Search, most: int, stopped: bool) -> list[Cards]:
    """Smallest first. Of more than `most`, or if the search stopped short, a few of each mix."""
    _, _, found, ways, _, places_of, _, _ = search
    picked: list[Any] = []
    share = max(1, min(most, limits.SPREAD_MOVES) // max(len(found), 1))
    for start, way in enumerate(found):
        if ways <= most and not stopped:
            picked += product(*[combinations(kind, taken) for kind, taken in way])
            continue
        picked += (_numbered_mix(way, number) for number in _spread(_count(way), start, share))
    place, cards = places_of.__getitem__, list(places_of).__getitem__
    in_order = sorted([sorted(map(place, chain(*parts))) for parts in picked])
    return [list(map(cards, places)) for places in sorted(in_order, key=len)]


def _spread(total: int, start: int, count: int) -> list[int]:
    """Numbers below `total`, by a stride that comes to each once and spreads any few evenly."""
    stride = total * 618 // 1000
    while gcd(stride, total) != 1:
        stride += 1
    return [turn * stride % total for turn in range(start, start + min(count, total))]


def some_selections(cards: Cards, fewest: int, most: int, round: int) -> list[Cards]:
    """One of each size, and others in each round."""
    sizes = range(max(fewest, 0), min(most, len(cards)) + 1)
    numbers = (_spread(comb(len(cards), size), round, 1)[0] for size in sizes)
    return [_numbered_way(cards, *pair) for pair in zip(sizes, numbers, strict=True)]


def _numbered_mix(way: list[tuple[Cards, int]], number: int) -> list[Cards]:
    parts = []
    for kind, taken in way:
        number, own = divmod(number, comb(len(kind), taken))
        parts.append(_numbered_way(kind, taken, own))
    return parts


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


def sharing(cards: Cards, others: Cards, column: list[Any]) -> Cards:
    """The cards that have the same value as one of the others."""
    values = [column[card] for card in others]
    return [card for card in cards if column[card] in values]


def adding_up(cards: Cards, values: list[int] | None, total: int | None) -> Cards | None:
    """The cards that are not over the total, or nothing if no selection of them comes to it."""
    if values is None or total is None or total > limits.EXACT_TOTAL:
        return cards
    kept, reached = [], 1
    for card, value in zip(cards, values, strict=True):
        if value <= total:
            kept.append(card)
            reached |= reached << value
    return kept if total >= 0 and reached >> total & 1 else None


def unless_fault(otherwise: Any, function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except CAUGHT:
        return otherwise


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
    message = "there are too many ways to make this pick to tell whether any is legal"
    advice = (
        "narrow the cards with `where`, allow fewer at once, or add a guard on their count, their"
        " fields or their sum"
    )
    raise Fault("limit", message, advice)


def too_many_moves() -> NoReturn:
    message = f"this offers more than {limits.MOVES:,} moves at once"
    advice = "ask for one thing at a time, or for a number as `any amount from …`"
    raise Fault("limit", message, advice)
