"""The primitives that work out a value. None changes a list that it is given."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction
from itertools import chain, combinations
from math import comb
from typing import Any, NamedTuple, NoReturn

from cardrules.base import limits
from cardrules.base.decimals import Number, exact, written
from cardrules.base.masks import mask_of
from cardrules.ir.types import Type
from cardrules.runtime.faults import Fault, out_of_steps

Items = list[Any]


class Meter:
    """The work that may still be done before somebody must be asked to choose."""

    __slots__ = ("fuel",)

    def __init__(self, fuel: int = limits.STEPS) -> None:
        self.fuel = fuel

    def spend(self, steps: int) -> None:
        self.fuel -= steps
        if self.fuel < 0:
            exhausted()


def exhausted() -> NoReturn:
    raise out_of_steps()


def metered(m: Meter, items: Items, sixteenths: int) -> Items:
    """Charges so many sixteenths of a step for each item. `nothing` passes for free."""
    m.fuel -= sixteenths * len(items or ()) >> 4
    if m.fuel < 0:
        exhausted()
    return items


def weighed(m: Meter, items: Items, depth: int, sixteenths: int) -> Items:
    """Charges a step for each list inside a list of this depth, and meters those at the bottom."""
    level = [items or []]
    for _ in range(depth - 1):
        m.spend(sum(map(len, level)))
        level = [inner for outer in level for inner in outer if inner]
    m.spend(sixteenths * sum(map(len, level)) >> 4)
    return items


def missing() -> NoReturn:
    advice = "test for `nothing` first: an unset track is that, as is `top` or `max` of no cards"
    raise Fault("no-value", "this needs a value, but there is nothing here", advice)


def nobody() -> NoReturn:
    raise Fault("no-value", "this needs a player, but there is nobody", "test for it first")


def all_some(items: Items) -> Items:
    return missing() if None in items else items


def all_some_inside(lists: Items) -> Items:
    return missing() if any(None in items for items in lists) else lists


def bounded(number: Number | None) -> Number | None:
    if number is None or -limits.NUMBER <= number <= limits.NUMBER:
        return number
    too_big()


def out_of_range() -> NoReturn:
    raise Fault("bad-number", "this is outside the range of its track", "widen the track's range")


def too_big() -> NoReturn:
    raise Fault("limit", f"this number has grown past {limits.NUMBER:,}", "keep numbers smaller")


def times(one: Number, other: Number) -> Any:
    """Rounds only after more places than anybody could mean, so that digits cannot pile up."""
    product = one * other
    if type(product) is Fraction:
        product = exact(round(product, limits.DECIMAL_PLACES))
    return bounded(product)


def _divisor(number: Number) -> Number:
    if not number:
        raise Fault("bad-number", "this divides by zero", "test for zero first, with `if`")
    return number


def divided(one: Number, other: Number) -> Any:
    return bounded(one // _divisor(other))


def remainder(one: Number, other: Number) -> Number:
    return one % _divisor(other)


def whole(number: Number) -> int:
    if number != int(number):
        message = f"this needs a whole number, not {written(number)}"
        raise Fault("bad-number", message, "divide it by 1")
    return int(number)


def place_in(number: Number, size: int) -> int:
    if 1 <= number <= size:
        return whole(number) - 1
    message = f"there is no number {written(number)} here: there are {size}"
    raise Fault("bad-number", message, "places and seats count from 1")


def room_for(size: int) -> None:
    if size > limits.LIST_ITEMS:
        message = f"this list would hold more than {limits.LIST_ITEMS:,} things"
        raise Fault("limit", message, "work with fewer")


def numbers(low: Number, high: Number) -> Items:
    room_for(int(high - low) + 1)
    return list(range(whole(low), whole(high) + 1))


def followed_by(items: Items, more: Items) -> Items:
    room_for(len(items) + len(more))
    return items + more


def without_one(items: Items, unwanted: object) -> Items:
    if items.count(unwanted) != 1:
        return [item for item in items if item != unwanted]
    rest = items[:]
    rest.remove(unwanted)
    return rest


def without(items: Items, unwanted: Items) -> Items:
    gone = set(unwanted)
    return [item for item in items if item not in gone]


def without_lists(items: Items, unwanted: Items) -> Items:
    gone = set(map(_hashable, unwanted))
    return [item for item in items if _hashable(item) not in gone]


def distinct(items: Items) -> Items:
    return list(dict.fromkeys(items))


def distinct_lists(items: Items) -> Items:
    return list({_hashable(item): item for item in items}.values())


def _hashable(item: Any) -> Any:
    if type(item) is not list:
        return item
    return tuple(map(_hashable, item)) if list in map(type, item) else tuple(item)


def same_cards(one: Items, other: Items) -> bool:
    """In any order. One of the two is a zone, and so has no repeats."""
    return len(one) == len(other) and set(one) == set(other)


def subsets(items: Items) -> Items:
    room_for(2 ** min(len(items), 64))
    sizes = range(1, len(items) + 1)
    return [list(some) for count in sizes for some in combinations(items, count)]


def subsets_of_size(count: Number, items: Items) -> Items:
    size = whole(count)
    if not 0 <= size <= len(items):
        return []
    # With a longer side than this there are too many anyway, and counting them is slow.
    room_for(comb(len(items), min(size, len(items) - size, 20)) * (1 + size // 16))
    return list(map(list, combinations(items, size)))


def groups(cards: Items, column: Items) -> Items:
    """Of groups of one size, the one whose first card comes first."""
    found: dict[object, Items] = {}
    for card in cards:
        found.setdefault(_hashable(column[card]), []).append(card)
    return sorted(found.values(), key=len, reverse=True)


def groups_add_up(m: Meter, numbers: Items, total: Number) -> bool:
    """Whether there is one group or more, with each number in just one."""
    if len(numbers) > limits.SELECTED_FROM:
        message = f"no more than {limits.SELECTED_FROM} numbers can be split into groups"
        raise Fault("limit", message, "work with fewer")
    if min(numbers, default=0) < 0:
        message = "a number below 0 cannot be put in a group that adds up"
        raise Fault("bad-number", message, "leave it out, with `where`")

    def fills(left: Items, start: int, room: Number) -> bool:
        """Fills this group from `start` on. The next one opens with the largest that is left."""
        m.spend(8 + len(left))
        if not room:
            return not left or fills(left[1:], 0, total - left[0])
        return any(
            fills(left[:place] + left[place + 1 :], place, room - left[place])
            for place in range(start, len(left))
            if left[place] <= room and (place == start or left[place] != left[place - 1])
        )

    parts = sorted(filter(None, numbers), reverse=True)
    return bool(parts) and parts[0] <= total and not sum(parts) % total and fills(parts, 0, 0)


def first(items: Items) -> Any:
    return items[0] if items else None


def last(items: Items) -> Any:
    return items[-1] if items else None


def first_few(count: Number, items: Items) -> Items:
    return items[: whole(count)] if count > 0 else []


def last_few(count: Number, items: Items) -> Items:
    return items[-whole(count) :] if count > 0 else []


def item(items: Items, number: Number) -> Any:
    return items[place_in(number, len(items))]


def the(items: Items) -> Any:
    if len(items) == 1:
        return items[0]
    if not items:
        raise Fault("no-value", "`the` needs exactly one, but there is none", "test with `any(…)`")
    advice = "settle the tie with another key, such as `then first`"
    raise Fault("unsettled-tie", f"`the` needs exactly one, but there are {len(items)}", advice)


def seats_from(players: list[int], player: int) -> list[int]:
    """`players` is in the order of the seats, here and in `following`."""
    start = bisect_left(players, player)
    return players[start:] + players[:start]


def following(players: list[int], player: int, steps: Number) -> int | None:
    """`player` need not be one of `players`."""
    if not players:
        return None
    count = whole(steps)
    onward = count > 0
    return players[(bisect_left(players, player + onward) + count - onward) % len(players)]


def in_seat_order(players: list[int]) -> list[int]:
    return sorted(set(players))


def costing(cards: list[int], costs: Sequence[Number], least: Number) -> list[int]:
    return [card for card in cards if costs[card] >= least]


def mask(cards: list[int]) -> int:
    return mask_of(cards)


def sorted_by(items: Items, keys: Items, descending: bool) -> Items:
    """Equals keep their order."""
    order = sorted(range(len(items)), key=keys.__getitem__, reverse=descending)
    return [items[place] for place in order]


def unbeaten(items: Items, words: list[str], beats: list[list[str]]) -> Items:
    """Each that another beats drops out, unless that would be all of them."""
    present = set(words)
    beaten = {loser for winner, loser in beats if winner in present}
    return [item for item, word in zip(items, words, strict=True) if word not in beaten] or items


class Stage(NamedTuple):
    """What one key of a ranking did, for `reason`: the measures that it kept and dropped."""

    field: str
    type: Type
    kept: Items
    dropped: Items


def stage(field: str, type: Type, earlier: Items, measures: Items, kept: Items) -> Stage:
    made, wanted = Stage(field, type, [], []), set(map(_hashable, kept))
    for each, measure in zip(earlier, measures, strict=True):
        (made.kept if _hashable(each) in wanted else made.dropped).append(measure)
    return made


def joined(lists: Sequence[Items]) -> Items:
    return list(chain.from_iterable(lists))
