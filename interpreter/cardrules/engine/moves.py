"""A move, and its text."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from cardrules import limits


class Move(str):
    """A move is its own text, such as "play 5D", so it compares, hashes and prints as that.

    `action` is the action's name. `args` are card ids, seats, numbers and words.
    """

    __slots__ = ("_perform", "_values", "action", "args")
    action: str
    args: tuple[Any, ...]
    _values: tuple[Any, ...]
    _perform: Callable[..., None]

    def __reduce__(self) -> tuple[Any, ...]:
        return _remade, (str(self), self.action, self.args)


def _remade(text: str, action: str, args: tuple[Any, ...]) -> Move:
    move = Move(text)
    move.action, move.args = action, args
    return move


class IllegalMove(ValueError):
    """The move cannot be made now. The message gives the reason, and nothing has changed."""


class Moves(dict[tuple[Any, ...], Move]):
    """The moves of one action, by their values, made as they are first offered."""

    def __init__(self, action: str, kinds: list[str], ids: list[str]) -> None:
        self.action, self.kinds, self.ids = action, kinds, ids
        self.perform: Callable[..., None]

    def __missing__(self, values: tuple[Any, ...]) -> Move:
        if None in values:
            raise TypeError
        pairs = list(zip(self.kinds, values, strict=True))
        args = tuple(self.ids[value] if kind == "card" else value for kind, value in pairs)
        words = [
            arg + 1 if kind in ("player", "team") else arg
            for kind, arg in zip(self.kinds, args, strict=True)
        ]
        move = _remade(" ".join(map(str, [self.action, *words])), self.action, args)
        move._values, move._perform = values, self.perform
        if len(self) >= limits.CACHE_ENTRIES:
            self.clear()
        self[values] = move
        return move
