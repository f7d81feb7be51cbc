"""The kinds of computer player, by name."""

from __future__ import annotations

import os
import sys
from importlib import import_module
from traceback import walk_tb
from typing import Any, Protocol

from cardrules.bots.search import best_move
from cardrules.engine.chance import shuffled
from cardrules.engine.match import Seat, detached, knowledge_of
from cardrules.engine.moves import Move

# What each level may spend on one move. A unit of work is about a microsecond on a laptop.
WORK = {"easy": 5_000, "bot": 100_000, "hard": 1_000_000}
KINDS = ("random", *WORK)


class Bot(Protocol):
    def choose(self, seat: Seat) -> Move:
        """One of `seat.legal_moves()`."""


def bot(kind: str = "bot", seed: int = 0) -> Bot:
    """`random`, `easy`, `bot`, `hard`, or `module:Class` for a bot of your own."""
    if kind in KINDS:
        return _Bundled(WORK.get(kind, 0), seed)
    if ":" in kind:
        return _Guest(kind, seed)
    raise ValueError(f"there is no kind of player called {kind!r}: use {', '.join(KINDS)}")


def _legal(seat: Seat) -> list[Move]:
    if legal := seat.legal_moves():
        return legal
    raise ValueError(f"seat {seat.number} is not to move")


class _Bundled:
    """Keeps nothing between moves, so a game that is resumed goes on as it would have."""

    def __init__(self, work: int, seed: int) -> None:
        self._work, self._seed = work, seed

    def choose(self, seat: Seat) -> Move:
        legal = _legal(seat)
        if len(legal) == 1:
            return legal[0]
        seed = f"bot {self._seed}, seat {seat.number}, event {knowledge_of(seat).logged}"
        legal = shuffled(legal, seed, 0)
        return best_move(seat, legal, seed, self._work) if self._work else legal[0]


class _Guest:
    """Somebody's own bot. Its seat has no match behind it, and its faults are told plainly."""

    def __init__(self, kind: str, seed: int) -> None:
        from inspect import signature

        self._kind = kind
        module, _, name = kind.partition(":")
        # Last, so that a file in this folder cannot stand in for an installed module.
        if os.getcwd() not in sys.path:
            sys.path.append(os.getcwd())
        try:
            made = getattr(import_module(module), name)
            self._bot: Any = made(seed=seed) if "seed" in signature(made).parameters else made()
        except Exception as error:
            raise ValueError(
                f"{kind} cannot be loaded{_place_of(error, kind)}: {error!r}"
            ) from error
        if not callable(getattr(self._bot, "choose", None)):
            raise ValueError(f"{kind} needs a method choose(seat)")

    def choose(self, seat: Seat) -> Move:
        legal = _legal(seat)
        try:
            move = self._bot.choose(detached(seat))
        except Exception as error:
            raise ValueError(
                f"{self._kind} failed{_place_of(error, self._kind)}: {error!r}"
            ) from error
        if move not in legal:
            raise ValueError(f"{self._kind} chose {move!r}, which is not a legal move")
        return legal[legal.index(move)]


def _place_of(error: Exception, kind: str) -> str:
    """The last line that ran in the bot's own package."""
    package = kind.partition(":")[0].partition(".")[0]
    places = [
        f" at {os.path.basename(frame.f_code.co_filename)}:{line}"
        for frame, line in walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0] == package
    ]
    return places[-1] if places else ""
