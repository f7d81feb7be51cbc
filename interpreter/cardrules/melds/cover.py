"""Chooses pieces that do not overlap so that the cards left out cost least. All are bit masks."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache

from cardrules.base import limits

# Takes the steps that a call cost. It may raise, to end a call that costs too much.
Charge = Callable[[int], object]

# Ruling a piece out takes about this fraction of the time that trying a position does.
PIECES_A_POSITION = 16
# A position of `Cover` takes about this many steps, each about a microsecond.
STEPS_A_POSITION = 2
# What one search of shapes that are not plain may take: about as long as the longest `Cover`.
MOST_STEPS = 5 * limits.MELD_SEARCH


class TooManyMelds(Exception):
    """The cards can be melded in too many ways to try them all."""


class Effort:
    """The steps that one call has taken, counted as if nothing were cached."""

    __slots__ = ("_weight", "steps")

    def __init__(self, bits: int) -> None:
        self.steps = 0
        # Long masks take longer to work with, and more room.
        self._weight = 1 + bits // 2048

    def spend(self, steps: int) -> None:
        """Counts steps of a search that has no limit of its own."""
        self.steps += steps
        if self.steps * self._weight > MOST_STEPS:
            raise TooManyMelds

    def report(self, charge: Charge | None) -> None:
        if charge is not None:
            charge(self.steps * self._weight)


class Cover:
    """One search. It shares nothing with the last, so a limit is always met at the same point."""

    def __init__(
        self, pieces: Iterable[int], cost: Sequence[int], fees: Mapping[int, int] | None = None
    ) -> None:
        """`cost` is by card left out, and `fees` by piece used."""
        self.core = 0
        self._cost = cost
        self._fees = fees or {}
        self._starting_with: dict[int, list[int]] = {}
        for piece in dict.fromkeys(pieces):
            self.core |= piece
            self._starting_with.setdefault((piece & -piece).bit_length() - 1, []).append(piece)
        self._least = {0: 0}
        self._positions = 0
        # Long masks take longer to work with, and more room.
        self._most_positions = limits.MELD_SEARCH // (1 + self.core.bit_length() // 2048)

    @property
    def steps(self) -> int:
        return self._positions * STEPS_A_POSITION

    def least(self, hand: int) -> int:
        """The least that the hand's uncovered cards can cost."""
        known = self._least
        # Each frame is a hand and its steps not yet tried; a deep search must not recurse.
        frames = [] if hand in known else [(hand, self._steps(hand))]
        best: dict[int, int] = {}
        while frames:
            cards, steps = frames[-1]
            while steps and best.get(cards) != 0:
                _, rest, paid = steps[-1]
                if rest not in known:
                    frames.append((rest, self._steps(rest)))
                    break
                steps.pop()
                cost = paid + known[rest]
                best[cards] = min(cost, best.get(cards, cost))
            else:
                known[cards] = best.pop(cards)
                frames.pop()
        return known[hand]

    def every_best(self) -> Iterator[tuple[int, ...]]:
        """Each choice of pieces that leaves least uncovered."""
        paths: list[tuple[int, tuple[int, ...]]] = [(self.core, ())]
        best_steps = cache(self._best_steps)
        while paths:
            hand, chosen = paths.pop()
            self._count(1 if hand else len(chosen))
            if not hand:
                yield chosen
                continue
            for piece, rest in best_steps(hand):
                paths.append((rest, (*chosen, piece) if piece else chosen))

    def _best_steps(self, hand: int) -> list[tuple[int, int]]:
        least = self.least(hand)
        return [
            (piece, rest)
            for piece, rest, paid in self._steps(hand)
            if paid <= least and paid + self.least(rest) == least
        ]

    def _steps(self, hand: int) -> list[tuple[int, int, int]]:
        """What can become of the lowest card: a piece or 0, the rest, the cost. Last is first."""
        lowest = hand & -hand
        card = lowest.bit_length() - 1
        pieces = self._starting_with.get(card, ())
        steps = [(0, hand ^ lowest, self._cost[card])]
        steps += [
            (piece, hand ^ piece, self._fees.get(piece, 0))
            for piece in reversed(pieces)
            if piece & hand == piece
        ]
        self._count(len(steps) + len(pieces) // PIECES_A_POSITION)
        return steps

    def _count(self, positions: int) -> None:
        self._positions += positions
        if self._positions > self._most_positions:
            raise TooManyMelds
