"""Weighs deals by how likely each makes the other players' earlier choices, behind one call.

Like the playouts, this has a compiled twin that must give the very same numbers.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from cardrules.base.problems import RulesError
from cardrules.bots.evaluator import Evaluator, odds_of
from cardrules.bots.playouts import LUCK_BITS, PolicyPlayer
from cardrules.engine.state import State
from cardrules.knowledge.belief import Belief
from cardrules.runtime.moves import Move

# Other players are not the policy, so this share of their choices is taken to be made at random.
EPSILON = 0.1


class Evidence(NamedTuple):
    """An earlier choice by another seat."""

    table: State
    evaluator: Evaluator
    move: Move
    # For each zone that the chooser sees and we do not, the cards that have left it since, and
    # those that have come.
    changes: dict[int, tuple[list[int], set[int]]]
    # The tracks that the chooser saw and we still do not.
    tracks: list[int]

    @property
    def is_open(self) -> bool:
        """An amount may not be listed, so all the amounts stand for it."""
        picks = self.move.routine.picks
        return bool(picks) and picks[-1].is_open


class Weighing(NamedTuple):
    belief: Belief
    clues: Sequence[Evidence]
    first_seed: int
    most_deals: int
    # No deal is begun once the player has spent this.
    most_fuel: int

    def seed(self, number: int) -> int:
        return self.first_seed + (number << LUCK_BITS)


def weigh_deals(given: Weighing, player: PolicyPlayer) -> list[float]:
    """A weight for each seed in turn. It is 0 if the rules went wrong."""
    weights: list[float] = []
    while len(weights) < given.most_deals and player.spent < given.most_fuel:
        weights.append(weight_of(given, len(weights), player))
    return weights


def weight_of(given: Weighing, number: int, player: PolicyPlayer) -> float:
    try:
        sample, weight = player.deal(given.belief, given.seed(number)), 1.0
        for clue in given.clues:
            weight *= _chance(clue, sample, player)
    except RulesError:
        return 0.0
    return weight


def _chance(clue: Evidence, sample: State, player: PolicyPlayer) -> float:
    table, move = clue.table.copy(), clue.move
    for zone, (left, come) in clue.changes.items():
        table.zones[zone] = [card for card in sample.zones[zone] if card not in come] + left
    for track in clue.tracks:
        table.values[track] = sample.values[track]
    legal = player.moves(table)
    odds, is_open = odds_of(player.priors(clue.evaluator, table, legal)), clue.is_open
    alike = sum(
        own
        for each, own in zip(legal, odds, strict=True)
        if (each.action == move.action if is_open else each == move)
    )
    return (1 - EPSILON) * (alike / sum(odds)) + EPSILON / len(legal)
