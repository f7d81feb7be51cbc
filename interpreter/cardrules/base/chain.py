"""A list that only grows, and whose longer versions share its items.

    two = EMPTY.plus("a").plus("b")
    three = two.plus("c")       # `two` is unchanged
    three.since(len(two))       # ["c"]

The items are held in blocks. A link for each item would be simpler, but Python frees links by
recursion, and in a browser a few thousand of them overflow the stack.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Generic, TypeVar

T = TypeVar("T")

_BLOCK = 32


class Chain(Generic[T]):
    __slots__ = ("_full", "_last")

    def __init__(self, full: tuple[tuple[T, ...], ...], last: tuple[T, ...]) -> None:
        self._full, self._last = full, last

    def plus(self, item: T) -> Chain[T]:
        if len(self._last) < _BLOCK:
            return Chain(self._full, (*self._last, item))
        return Chain((*self._full, self._last), (item,))

    def since(self, start: int) -> list[T]:
        """All but the first `start` items."""
        block, place = divmod(max(start, 0), _BLOCK)
        blocks = (*self._full[block:], self._last) if start < len(self) else ()
        return [item for items in blocks for item in items][place:]

    def __len__(self) -> int:
        return len(self._full) * _BLOCK + len(self._last)

    def __reversed__(self) -> Iterator[T]:
        yield from reversed(self._last)
        for block in reversed(self._full):
            yield from reversed(block)


EMPTY: Chain[Any] = Chain((), ())
