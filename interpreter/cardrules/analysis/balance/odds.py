"""Counts how each card fares against each of the others, in each category.

            speed  size         beats   ties   loses   (in speed)
    Otter     9     3             2       0      0     its best call: a chance of 2 in 2
    Heron     4     5             0       1      1
    Eel       4     -             0       1      1     no size, which loses to any size

Sorting a column gives all these counts, so pairs of cards are never listed.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf

from cardrules.decks.deck import Deck

NO_SCORE = -inf
# Cards whose rivals are held in one bit set. It bounds the memory that a large deck takes.
BLOCK = 256


@dataclass(frozen=True)
class Category:
    name: str
    lower_wins: bool
    # By card. Negated where the lowest wins, so that more is always better.
    strengths: tuple[float, ...]

    @cached_property
    def levels(self) -> dict[float, int]:
        """How many cards have each strength, from the weakest up."""
        return dict(sorted(Counter(self.strengths).items()))

    @cached_property
    def records(self) -> list[tuple[int, int]]:
        """By card, how many others it beats and how many it ties with."""
        by_strength, beaten = {}, 0
        for strength, cards in self.levels.items():
            by_strength[strength] = beaten, cards - 1
            beaten += cards
        return [by_strength[strength] for strength in self.strengths]

    @property
    def tie_chance(self) -> float:
        """For two cards drawn from the deck."""
        size = len(self.strengths)
        return sum(cards * (cards - 1) for cards in self.levels.values()) / (size * (size - 1))

    def score(self, strength: float) -> float | None:
        """The number as the sheet has it."""
        if strength == NO_SCORE:
            return None
        number = -strength if self.lower_wins else strength
        return int(number) if number == int(number) else number

    def beaten_sets(self, cards: slice) -> int:
        """A bit for each pair of one of these cards and a card that it beats."""
        size = (len(self.strengths) + 7) // 8
        rows = (self._below[each].to_bytes(size) for each in self.strengths[cards])
        return int.from_bytes(b"".join(rows))

    @cached_property
    def _below(self) -> dict[float, int]:
        below: dict[float, int] = {}
        weaker = 0
        for card in sorted(range(len(self.strengths)), key=self.strengths.__getitem__):
            below.setdefault(self.strengths[card], weaker)
            weaker |= 1 << card
        return below


@dataclass(frozen=True)
class Odds:
    """For a deck of two cards or more, with a category or more."""

    categories: tuple[Category, ...]

    @classmethod
    def of(cls, deck: Deck) -> Odds:
        categories = []
        for name in deck.categories:
            lower_wins = deck.fields[name].lower_wins
            scores = (card.values[name] for card in deck.cards)
            strengths = (
                NO_SCORE if x is None or isinstance(x, str) else -x if lower_wins else x
                for x in scores
            )
            categories.append(Category(name, lower_wins, tuple(strengths)))
        return cls(tuple(categories))

    @property
    def size(self) -> int:
        return len(self.categories[0].strengths)

    def changed(self, category: int, cards: Sequence[int], strength: float) -> Odds:
        categories = list(self.categories)
        strengths = list(categories[category].strengths)
        for card in cards:
            strengths[card] = strength
        categories[category] = replace(categories[category], strengths=tuple(strengths))
        return Odds(tuple(categories))

    @cached_property
    def records(self) -> list[tuple[tuple[int, int], ...]]:
        """By card and then by category."""
        return list(zip(*(category.records for category in self.categories), strict=True))

    @cached_property
    def best(self) -> list[tuple[int, int]]:
        """By card, the record of its best call: the most wins, and then the most ties."""
        return list(map(max, self.records))

    def best_calls(self, card: int) -> list[int]:
        return [at for at, record in enumerate(self.records[card]) if record == self.best[card]]

    def best_share(self, category: int) -> float:
        """The share of cards whose best call this is. A card with two counts a half for each."""
        cards = zip(self.records, self.best, strict=True)
        return sum(1 / all.count(best) for all, best in cards if all[category] == best) / self.size

    @cached_property
    def cannot_win(self) -> set[int]:
        """The cards that beat nothing, whatever is called."""
        return {card for card, (wins, _) in enumerate(self.best) if not wins}

    @cached_property
    def cannot_lose(self) -> set[int]:
        """The cards that nothing beats, whatever is called."""
        cards = set(range(self.size))
        for category in self.categories:
            top = next(reversed(category.levels))
            cards = {card for card in cards if category.strengths[card] == top}
        return cards


def agreements(categories: Sequence[Category]) -> dict[tuple[int, int], float]:
    """For each two categories, how often they name the same winner of a pair of cards.

    Pairs that tie in both, such as two copies of a card, are left out.
    """
    size, places = len(categories[0].strengths), range(len(categories))
    pairs = [(one, other) for one in places for other in places if one < other]
    same = dict.fromkeys(pairs, 0)
    for start in range(0, size if pairs else 0, BLOCK):
        beaten = [category.beaten_sets(slice(start, start + BLOCK)) for category in categories]
        for one, other in pairs:
            same[one, other] += (beaten[one] & beaten[other]).bit_count()
    shares = {}
    for one, other in pairs:
        alike = Counter(zip(categories[one].strengths, categories[other].strengths, strict=True))
        decided = (size * size - sum(cards * cards for cards in alike.values())) // 2
        shares[one, other] = same[one, other] / decided if decided else 0.0
    return shares
