"""The kinds of computer player, by name."""

from __future__ import annotations

from typing import Protocol

from cardrules.engine.chance import shuffled
from cardrules.engine.match import Seat
from cardrules.engine.moves import Move

KINDS = ("random", "easy", "bot", "hard")


class Bot(Protocol):
    def choose(self, seat: Seat) -> Move: ...


class RandomBot:
    def __init__(self, seed: int) -> None:
        self.seed, self.turn = seed, 0

    def choose(self, seat: Seat) -> Move:
        self.turn += 1
        return shuffled(seat.legal_moves(), self.seed, self.turn)[0]


def bot(kind: str = "bot", seed: int = 0) -> Bot:
    if kind not in KINDS:
        raise ValueError(f"there is no kind of player called {kind!r}")
    return RandomBot(seed)
