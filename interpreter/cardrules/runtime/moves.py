"""A move, and its text."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from cardrules.base import limits
from cardrules.base.decimals import Number, exact, plain, written
from cardrules.ir import program as p


class Move(str):
    """A move is its own text, such as "play 5D", so it compares, hashes and prints as that.

    `action` is the action's name. `args` are card ids, seats, numbers and words, and for several
    cards a tuple of ids. `routine` and `values` are the same as the engine holds them, and are not
    part of the Python API.
    """

    __slots__ = ("action", "args", "routine", "values")
    action: str
    args: tuple[Any, ...]
    routine: p.Routine
    values: tuple[Any, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        return _remade, (str(self), self.action, self.args)


def _remade(text: str, action: str, args: tuple[Any, ...]) -> Move:
    move = Move(text)
    move.action, move.args = action, args
    return move


class SeatMove(Move):
    """A move that names alike copies as its player does. `true` is the match's own for it."""

    __slots__ = ("true",)
    true: Move

    @classmethod
    def of(cls, named: Move, true: Move) -> SeatMove:
        move = cls(named)
        move.action, move.args, move.true = named.action, named.args, true
        move.routine, move.values = named.routine, named.values
        return move


class LegalMoves(list[Move]):
    """The legal moves. If `is_partial`, there are too many to list, and these are only some.

    A match's list holds each of its mover's, whichever of the alike copies the two name.
    """

    is_partial = False
    # Whether it is a true match's. A seat's list, or a sample's, has the seat's own ids.
    has_true_ids = False

    def _own(self, move: Any) -> Any:
        return move.true if self.has_true_ids and isinstance(move, SeatMove) else move

    def __contains__(self, move: object) -> bool:
        return super().__contains__(self._own(move))

    def index(self, move: Move, *limits: Any) -> int:
        return super().index(self._own(move), *limits)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, LegalMoves):
            return super().__eq__(other)
        return list(map(other._own, self)) == list(map(self._own, other))

    def __ne__(self, other: object) -> bool:
        return not self == other


def likeness(
    move: Move, kind_of: Callable[[int], Any], kind_among: Callable[[int], Any] | None = None
) -> Hashable:
    """Equal for two moves that differ only in which cards of one kind they pick.

    `kind_among` gives the kind of a card in a pick of several, where that differs from `kind_of`.
    """
    picks = zip(move.routine.picks, move.values, strict=True)
    return move.action, *(
        kind_of(value)
        if pick.kind == "card"
        else tuple(sorted(map(kind_among or kind_of, value)))
        if pick.kind == "cards"
        else value
        for pick, value in picks
    )


class IllegalMove(ValueError):
    """The move cannot be made now. The message gives the reason, and nothing has changed."""


class OpenPick(NamedTuple):
    """The last pick of an action, where there may be more ways to make it than are listed.

    `values` are the picks before it. It is from `fewest` to `most` of the `items` if its `kind`
    is "cards", and a whole number in that range if it is "amount". The guards still apply.
    `is_listed` says whether the legal moves hold every way that they allow.
    """

    action: p.Routine
    values: tuple[Any, ...]
    kind: str
    items: list[int]
    fewest: Number
    most: Number
    is_listed: bool


class Moves(dict[tuple[Any, ...], Move]):
    """The moves of one action, by their values, made as they are first offered."""

    def __init__(self, action: p.Routine, ids: list[str]) -> None:
        self.action, self.ids = action, ids
        self.kinds = [pick.kind for pick in action.picks]

    def __missing__(self, values: tuple[Any, ...]) -> Move:
        args: list[Any] = []
        words = [self.action.name]
        for kind, value in zip(self.kinds, values, strict=True):
            if kind == "cards":
                args.append(tuple(self.ids[card] for card in value))
                words += args[-1]
            elif kind == "number":
                args.append(plain(value))
                words.append(written(value))
            else:
                args.append(self.ids[value] if kind == "card" else value)
                words.append(str(value + 1) if kind in ("player", "team") else args[-1])
        move = _remade(" ".join(words), self.action.name, tuple(args))
        move.values = tuple(x if type(x) is float else exact(x) for x in values)
        move.routine = self.action
        if len(self) >= limits.CACHE_ENTRIES:
            self.clear()
        self[values] = move
        return move
