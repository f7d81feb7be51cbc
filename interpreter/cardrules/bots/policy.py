"""A quick way of playing, as tables of whole numbers. It reads only what the mover can see.

Every legal move gets a score, noise is added, and the highest is made. The noise is Gumbel's, so
each `UNIT` of score makes a move e times as likely. Playing the queen of one suit on a trick led
in another might score:

    context   the tracks `trump` and `led` choose the table that describes each card
    slot      "off suit, costly, would not take the trick", plus the action's first slot
    row       the sum of a row of weights for each feature: "a rival has the trick", "I need tricks"
    score     row[slot] + row[slot + 1] * the card's level + the card's own score + its tips

`features.py` lays the tables out from the game's own fields, and `training.py` learns the weights.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import add, mul
from typing import Any, Literal, NamedTuple

from cardrules.base import limits
from cardrules.engine.state import State
from cardrules.runtime.faults import CAUGHT
from cardrules.runtime.moves import Move

UNIT = 1024
# A card's level, and a move's place among those of its action, run from -LEVELS to LEVELS.
LEVELS = 6
# What the cards on the table can say to the mover: see `StepPolicy.pile`.
PILE_READINGS = 5


class Feature(NamedTuple):
    """Reads a number below `size` from the table. Whatever is missing reads 0.

    track    `table[value]`, for the value in slot `place`
    top      `table[card]`, for the top card of zone `place`
    compare  1, 2 or 3 as slot `place` is below, at or above slot `other`, or 0 if `other` is 0
    """

    kind: Literal["track", "top", "compare"]
    size: int
    place: int
    table: Mapping[Any, int] = {}
    other: int = 0

    def read(self, zones: list[list[int]], values: list[Any]) -> int:
        kind, _, place, table, other = self
        if kind == "track":
            return table.get(values[place], 0)
        if kind == "top":
            return table.get(zones[place][0], 0) if zones[place] else 0
        first, second = values[place], values[other] if other else 0
        if first is None or second is None:
            return 0
        return 1 if first < second else 2 if first == second else 3


class CardTable(NamedTuple):
    """What each card is like in one context. Every list has an entry for each card."""

    # A multiple of 4: there are two weights for each kind, and two more if it beats the pile.
    kind: list[int]
    level: list[int]
    strength: list[int]
    # Each is totalled over the mover's hand, for the moves that pick no card.
    measures: list[list[int]]


class Tip(NamedTuple):
    """`test` is tip `number` of the action, compiled. One that faults does not apply."""

    number: int
    test: Callable[..., Any]
    score: int


class ActionScores(NamedTuple):
    # Its first slot. With no card pick, `slots` may hold another for the value of the last pick.
    slot: int
    slots: Mapping[Any, int]
    # Which pick is the card, or -1, and then a score for each card.
    card_pick: int
    cards: list[int]
    tips: tuple[Tip, ...]
    # If not 0, the move is tried, and scores this for each point that it adds to the mover's aim.
    greed: int


class Observation(NamedTuple):
    """What the mover sees at one decision."""

    table_features: tuple[int, ...]
    cards: CardTable
    # The greatest strength on the pile, or -1.
    to_beat: int
    totals: list[int]


@dataclass
class StepPolicy:
    """How one seat plays at one decision."""

    actions: Mapping[str, ActionScores]
    # Their readings, as the digits of one number, choose among `card_tables`.
    context: tuple[Feature, ...]
    card_tables: Sequence[CardTable]
    # The zones whose top cards are to be beaten, each with 2 if it is an ally's and 1 if not. The
    # pile reads 0 if all are empty, or else as the first strongest does, plus 2 if none is empty.
    pile: tuple[tuple[int, int], ...]
    table_features: tuple[Feature, ...]
    # For the pile and then each table feature, for each reading, a weight for each slot.
    rows: Sequence[Sequence[list[int]]]
    # The mover's own zones, each with how many cards from its top are seen.
    hand: tuple[tuple[int, int], ...]
    # By slot, a weight for each measure of the hand.
    hand_weights: Mapping[int, list[int]]
    _sums: dict[tuple[int, ...], list[int]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.is_greedy = any(action.greed for action in self.actions.values())
        self.looks_closer = self.is_greedy or any(action.tips for action in self.actions.values())

    def read(self, zones: list[list[int]], values: list[Any]) -> Observation:
        context = 0
        for feature in self.context:
            context = context * feature.size + feature.read(zones, values)
        cards = self.card_tables[context]
        to_beat, holder, last, strength = -1, 0, 2, cards.strength
        for zone, whose in self.pile:
            if not zones[zone]:
                last = 0
            elif strength[zones[zone][0]] > to_beat:
                to_beat, holder = strength[zones[zone][0]], whose
        table_features: tuple[int, ...] = (holder and holder + last,)
        for feature in self.table_features:
            table_features += (feature.read(zones, values),)
        totals = []
        if self.hand_weights:
            hand = [card for zone, seen in self.hand for card in zones[zone][:seen]]
            totals = [sum(map(measure.__getitem__, hand)) for measure in cards.measures]
        return Observation(table_features, cards, to_beat, totals)

    def features(self, reading: Observation, legal: list[Move]) -> list[tuple[int, int, int]]:
        """For each move, its slot, its level and its card, or -1."""
        (kind, level, strength, _), to_beat = reading.cards, reading.to_beat
        found, name, first, last = [], None, 0, 0
        for place, move in enumerate(legal):
            if move.action != name:
                name, first = move.action, place
                slot, slots, card_pick, _, _, _ = self.actions[name]
                if card_pick < 0:
                    last = first + sum(other.action == name for other in legal) - 1
            if card_pick >= 0:
                card = move.values[card_pick]
                beats = 2 if strength[card] > to_beat else 0
                found.append((slot + kind[card] + beats, level[card], card))
            else:
                along = (
                    2 * LEVELS * (place - first) // (last - first) - LEVELS if last > first else 0
                )
                found.append((slots.get(move.values[-1], slot) if slots else slot, along, -1))
        return found

    def scores(
        self, reading: Observation, legal: list[Move], features: list[tuple[int, int, int]]
    ) -> list[int]:
        """Before tips and greed."""
        row = self._sums.get(reading.table_features) or self._sum_rows(reading.table_features)
        scores, actions = [], self.actions
        for move, (slot, level, card) in zip(legal, features, strict=True):
            score = row[slot] + row[slot + 1] * level
            if card >= 0:
                score += actions[move.action].cards[card]
            elif slot in self.hand_weights:
                score += sum(map(mul, self.hand_weights[slot], reading.totals))
            scores.append(score)
        return scores

    def _sum_rows(self, readings: tuple[int, ...]) -> list[int]:
        total = self.rows[0][readings[0]]
        for rows, reading in zip(self.rows[1:], readings[1:], strict=True):
            total = list(map(add, total, rows[reading]))
        self._sums[readings] = total
        return total


# By decision step. At any other decision, every move scores 0.
Policy = Mapping[int, StepPolicy]


def applies(tip: Tip, state: State, move: Move) -> bool:
    """Spends the state's fuel, of which it is given a full load."""
    state.fuel = limits.STEPS
    picked = move.values
    if picked and type(picked[-1]) is tuple:
        picked = (*picked[:-1], list(picked[-1]))
    try:
        return bool(tip.test(state, state.zones, state.values, state.to_move, *picked))
    except CAUGHT:
        return False
