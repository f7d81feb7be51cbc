"""The sources of chance. Saved games depend on that of a match, so it must never change.

Shuffle number `n` of a match reads eight bytes for each item from SHAKE-128 of the text "seed:n",
as little-endian whole numbers, and sorts the items by them. Equal numbers keep their order.

A sample is never saved and hides nothing, so it uses `draws`, which is far quicker when compiled.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from hashlib import shake_128
from struct import unpack
from typing import TypeVar

Item = TypeVar("Item")

_64_BITS = 2**64 - 1
MULTIPLIER, _INCREMENT = 6364136223846793005, 1442695040888963407


class SampleSeed(int): ...


def shuffled(items: Sequence[Item], seed: int | str, number: int) -> list[Item]:
    if isinstance(seed, SampleSeed):
        found, luck = list(items), draws(seed + number * MULTIPLIER)
        for place in range(1, len(found)):
            other = next(luck) * (place + 1) >> 32
            found[place], found[other] = found[other], found[place]
        return found
    count = len(items)
    keys = unpack(f"<{count}Q", shake_128(f"{seed}:{number}".encode()).digest(8 * count))
    # `sorted` asks for each item's key once, in order.
    return sorted(items, key=partial(next, iter(keys)))


def splitmix(number: int) -> int:
    """The output of splitmix64 for this state."""
    number = number + 0x9E3779B97F4A7C15 & _64_BITS
    number = (number ^ number >> 30) * 0xBF58476D1CE4E5B9 & _64_BITS
    number = (number ^ number >> 27) * 0x94D049BB133111EB & _64_BITS
    return number ^ number >> 31


def draws(seed: int) -> Iterator[int]:
    """Endless 32-bit numbers: the top halves of an LCG's states."""
    state = splitmix(seed)
    while True:
        state = state * MULTIPLIER + _INCREMENT & _64_BITS
        yield state >> 32
