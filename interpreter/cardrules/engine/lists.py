"""The pure functions that lowered code calls. None changes a list that it is given."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import chain, combinations
from typing import Any, NamedTuple, NoReturn, Protocol

from cardrules import limits
from cardrules.check.types import Type
from cardrules.engine.faults import Fault, out_of_steps

Items = list[Any]
Key = Callable[[Any], Any]


class Metered(Protocol):
    fuel: int


def exhausted() -> NoReturn:
    raise out_of_steps()


def metered(state: Metered, items: Items, cost: int) -> Items:
    state.fuel -= cost * len(items) + 1
    if state.fuel < 0:
        exhausted()
    return items


def bounded(number: float | None) -> float | None:
    if number is None or -limits.NUMBER <= number <= limits.NUMBER:
        return number
    too_big()


def too_big() -> NoReturn:
    raise Fault("limit", f"this number has grown past {limits.NUMBER:,}", "keep numbers smaller")


def whole(number: float) -> int:
    if number != int(number):
        raise Fault("bad-number", f"this needs a whole number, not {number}", "divide it by 1")
    return int(number)


def place_in(number: float, size: int) -> int:
    if 1 <= number <= size:
        return whole(number) - 1
    message = f"there is no number {number} here: there are {size}"
    raise Fault("bad-number", message, "places and seats count from 1")


def somebody(player: int | None) -> int:
    if player is None:
        raise Fault("no-value", "this needs a player, but there is nobody", "test for it first")
    return player


def room_for(size: int) -> None:
    if size > limits.LIST_ITEMS:
        message = f"this list would hold more than {limits.LIST_ITEMS:,} things"
        raise Fault("limit", message, "work with fewer")


def numbers(state: Metered, low: float, high: float) -> Items:
    room_for(int(high - low) + 1)
    return metered(state, list(range(whole(low), whole(high) + 1)), 1)


def followed_by(items: Items, more: Items) -> Items:
    room_for(len(items) + len(more))
    return items + more


def joined(lists: Sequence[Items]) -> Items:
    room_for(sum(map(len, lists)))
    return list(chain.from_iterable(lists))


def without_one(items: Items, unwanted: object) -> Items:
    rest = items[:]
    while unwanted in rest:
        rest.remove(unwanted)
    return rest


def without(state: Metered, items: Items, unwanted: Items) -> Items:
    return [item for item in metered(state, items, 1 + len(unwanted) // 16) if item not in unwanted]


def distinct(state: Metered, items: Items) -> Items:
    metered(state, items, 1)
    if items and isinstance(items[0], list):
        return list({repr(item): item for item in items}.values())
    return list(dict.fromkeys(items))


def subsets(state: Metered, items: Items) -> Items:
    room_for(2 ** min(len(items), 64))
    sizes = range(1, len(items) + 1)
    found = [list(some) for count in sizes for some in combinations(items, count)]
    return metered(state, found, 1 + len(items) // 16)


def first(items: Items) -> Any:
    return items[0] if items else None


def last(items: Items) -> Any:
    return items[-1] if items else None


def first_few(count: float, items: Items) -> Items:
    return items[: whole(count)] if count > 0 else []


def last_few(count: float, items: Items) -> Items:
    return items[-whole(count) :] if count > 0 else []


def numbered(items: Items, number: float) -> Any:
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


def following(players: list[int], player: int, steps: float = 1) -> int | None:
    """`player` need not be one of `players`."""
    if not players:
        return None
    count = whole(steps)
    onward = count > 0
    return players[(bisect_left(players, player + onward) + count - onward) % len(players)]


def costing(cards: list[int], costs: list[float], least: float) -> list[int]:
    return [card for card in cards if costs[card] >= least]


def unbeaten(items: Items, words: list[str], beats: frozenset[tuple[str, str]]) -> Items:
    """Each that another beats drops out, unless that would be all of them."""
    present = set(words)
    beaten = {loser for winner, loser in beats if winner in present}
    return [item for item, word in zip(items, words, strict=True) if word not in beaten] or items


class Stage(NamedTuple):
    """What one key of a ranking did, for `reason`."""

    field: str
    type: Type
    kept: Items
    dropped: Items


def stage(field: str, type: Type, earlier: Items, kept: Items, measure: Key) -> Stage:
    dropped = [item for item in earlier if item not in kept]
    return Stage(field, type, list(map(measure, kept)), list(map(measure, dropped)))
