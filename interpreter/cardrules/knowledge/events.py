"""What happened, as one seat saw it. A card that the seat did not see is None."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile
from typing import Any, NamedTuple

from cardrules.base.chain import Chain
from cardrules.ir.program import Text
from cardrules.ir.types import Type

Seen = tuple[int | None, ...]
# In a text, where None would be "nothing".
HIDDEN = -1


class Moved(NamedTuple):
    """`values` are the move's own, but for unseen cards and secret picks, which are None."""

    seat: int
    action: str
    kinds: tuple[str, ...]
    values: tuple[Any, ...]
    # That of the decision, as in `Choose.manner`; or "silent" for a move that only declines to
    # answer or to race.
    manner: str = "turn"

    @property
    def as_made(self) -> Moved:
        """In a race, the move of the player who was first, and not of the one who reports it."""
        if self.manner != "race":
            return self
        return Moved(self.values[0], self.action, self.kinds[1:], self.values[1:])


class CardsWent(NamedTuple):
    cards: Seen
    sources: tuple[int, ...]
    target: int


class Shuffled(NamedTuple):
    zone: int


class Shown(NamedTuple):
    cards: Seen
    zone: int


class Noted(NamedTuple):
    track: int
    value: Any
    # Whether it has been set to something that the seat was not told.
    is_secret: bool = False


class Rolled(NamedTuple):
    type: Type
    value: Any


class PointedOut(NamedTuple):
    """Of `out_of` cards of the zone, `passing` are among those of `mask`, and the rest are not."""

    zone: int
    mask: int
    passing: int
    out_of: int
    # The places of those that pass, unless the zone is sorted.
    places: tuple[int, ...]


class Said(NamedTuple):
    text: Text
    values: tuple[Any, ...]


class Ended(NamedTuple):
    outcome: str
    winners: tuple[int, ...]


Event = Moved | CardsWent | Shuffled | Shown | Noted | Rolled | PointedOut | Said | Ended
Log = Chain[Event]


def back_to_shuffle(log: Log) -> Iterator[Event]:
    """The events since the last shuffle, latest first."""
    return takewhile(lambda event: not isinstance(event, Shuffled), reversed(log))
