"""What a kind of meld asks of its cards."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Shape:
    """A kind of meld. `same` and `consecutive` are columns, indexed by card.

    A group is the cards that agree on every `same` column. A run stays between the lowest and
    the highest value that the deck has in its group. A card with None in a column, such as a
    joker, is in no group, so it melds only as a wild card. The exception is a plain shape,
    where None in a `same` column is a value like any other.
    """

    least: int
    most: int | None
    same: Sequence[Sequence[object]]
    consecutive: Sequence[int | None] | None
    # Whether a run may go on from the highest value to the lowest. It holds no value twice.
    wraps: bool = False
    # A card of each first value may stand at the second, which lengthens the range if need be.
    # A run that wraps has no ends to lengthen, so it ignores a second value outside the range.
    also: tuple[tuple[int, int], ...] = ()
    # The most cards in one meld that may stand for others. None is any number.
    wilds: int | None = 0

    @property
    def is_plain(self) -> bool:
        """Whether every card has one part to play, so that the simpler search will do."""
        return not (self.wraps or self.also or self.wilds != 0 or None in (self.consecutive or ()))
