"""Lays Python's values out in the WebAssembly memory, where each is one 64-bit number.

    7, a card, a seat   itself; yes is 1 and no is 0
    nothing             the lowest number. Its low half is 0, so it reads as no, or as an empty list
    2.5                 DECIMAL + 2,500,000
    a word              WORD + its number among the words met so far
    [4, 5]              LIST + the address of a header: the count, where the items are, the room

Memory is filled in order: the runtime's own, the game's constants and match, what is kept between
batches, and one batch. The runtime works in the rest.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from cardrules.native import Unsupported
from cardrules.runtime.values import Stage

NOTHING, DECIMAL, WORD, LIST = -(2**63), -(2**54), 2**53, 2**54
# Numbers stay below this, so that they cannot be taken for anything else.
LARGEST = 2**52
# The runtime's `Registers`, in order.
REGISTERS = (
    *("step", "to_move", "winners", "shuffles", "seed"),
    *("stops_at_shuffle", "halted", "fuel", "free", "memory_end", "given"),
)


class Memory:
    def __init__(self, buffer: memoryview, free: int) -> None:
        self.cells, self.floats = buffer.cast("q"), buffer.cast("d")
        # The first cell that is not in use.
        self.top = -(-free // 8)
        # Arithmetic takes more care in a game with decimals. Once that is settled, none can be new.
        self.has_decimals = self.is_settled = False
        self._words: dict[str, int] = {}

    def reserve(self, cells: int) -> int:
        """Gives the first of so many cells. At least half of the memory is left to work in."""
        if self.top + cells > len(self.cells) // 2:
            raise Unsupported("the game needs too much memory")
        self.top += cells
        return self.top - cells

    def list(self, packed: Iterable[int]) -> int:
        """A list or a record, of items that are packed already."""
        items = array("q", packed)
        made = self.blank_list(len(items))
        self.cells[self.top - len(items) : self.top] = items
        return made

    def blank_list(self, count: int) -> int:
        header = self.reserve(2 + count)
        self.cells[header], self.cells[header + 1] = count | 8 * (header + 2) << 32, count
        return LIST + 8 * header

    def first_cell(self, packed_list: int) -> int:
        return self.cells[(packed_list - LIST) // 8] >> 35

    def value(self, value: Any) -> int:
        if type(value) is int and abs(value) < LARGEST:
            return value
        if value is None:
            return NOTHING
        if isinstance(value, str):
            return self._words.setdefault(value, WORD + len(self._words))
        if isinstance(value, Stage):
            # A reason can only be shown, and nobody watches a playout.
            return 0
        if isinstance(value, (list, tuple)):
            return self.list(map(self.value, value))
        if isinstance(value, dict):
            # The low half of a word is its number, so a table by words is a list.
            found = {self.value(word) - WORD: self.value(item) for word, item in value.items()}
            return self.list(found.get(n, NOTHING) for n in range(max(found, default=0) + 1))
        if isinstance(value, int | Fraction):
            return self._number(value)
        raise Unsupported(f"it holds a {type(value).__name__}")

    def _number(self, number: int | Fraction) -> int:
        base, parts = (0, number) if number.denominator == 1 else (DECIMAL, number * 10**6)
        if parts.denominator != 1 or abs(parts.numerator) >= LARGEST:
            raise Unsupported("a number has too many digits")
        if base == DECIMAL and not self.has_decimals:
            if self.is_settled:
                raise Unsupported("it was compiled for whole numbers")
            self.has_decimals = True
        return base + int(parts)

    def masks(self, masks: Iterable[int], cells_each: int) -> int:
        """A list of the masks' 64-bit pieces, the lowest first."""
        pieces = b"".join(mask.to_bytes(8 * cells_each, "little") for mask in masks)
        return self.list(memoryview(pieces).cast("q"))
