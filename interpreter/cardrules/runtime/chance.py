"""The one source of chance. Saved games depend on it, so it must never change.

Shuffle number `n` of a match reads eight bytes for each item from SHAKE-128 of the text "seed:n",
as little-endian whole numbers, and sorts the items by them. Equal numbers keep their order.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from hashlib import shake_128
from struct import unpack
from typing import TypeVar

Item = TypeVar("Item")


def shuffled(items: Sequence[Item], seed: object, number: int) -> list[Item]:
    count = len(items)
    keys = unpack(f"<{count}Q", shake_128(f"{seed}:{number}".encode()).digest(8 * count))
    # `sorted` asks for each item's key once, in order.
    return sorted(items, key=partial(next, iter(keys)))
