"""Weighs deals by how likely each makes the other players' earlier choices, behind one call.

Like the playouts, this has a compiled twin that must give the very same numbers.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from math import exp
from typing import NamedTuple

from cardrules.base.problems import RulesError
from cardrules.bots.playouts import LUCK_BITS, PolicyPlayer
from cardrules.bots.policy import UNIT, StepPolicy
from cardrules.engine.state import State
from cardrules.knowledge.belief import Belief
from cardrules.runtime.moves import Move

# Other players are not the policy, so this share of their choices is taken to be made at random.
EPSILON = 0.1
ODDS_STEP = UNIT // 32


class Evidence(NamedTuple):
    """An earlier choice by another seat."""

    table: State
    step_policy: StepPolicy
    move: Move
    # For each zone that the chooser sees and we do not, the cards that have left it since, and
    # those that have come.
    changes: dict[int, tuple[list[int], set[int]]]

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


@cache
def odds() -> list[int]:
    """Those of a move, by how many steps its score is below the best."""
    return [round(2**30 * exp(-steps * ODDS_STEP / UNIT)) for steps in range(1024)]


def weigh_deals(given: Weighing, player: PolicyPlayer) -> list[float]:
    """A weight for each seed in turn. It is 0 if the rules went wrong."""
    weights: list[float] = []
    while len(weights) < given.most_deals and player.spent < given.most_fuel:
        weights.append(weight_of(given, len(weights), player))
    return weights


def weight_of(given: Weighing, number: int, player: PolicyPlayer) -> float:
    try:
        zones, weight = player.deal(given.belief, given.seed(number)).zones, 1.0
        for clue in given.clues:
            weight *= _chance(clue, zones, player)
    except RulesError:
        return 0.0
    return weight


def _chance(clue: Evidence, zones: list[list[int]], player: PolicyPlayer) -> float:
    table, move, by_gap = clue.table.copy(), clue.move, odds()
    for zone, (left, come) in clue.changes.items():
        table.zones[zone] = [card for card in zones[zone] if card not in come] + left
    legal = player.moves(table)
    scores = player.weigh(clue.step_policy, table, legal)[3]
    best, is_open, alike, total = max(scores), clue.is_open, 0, 0
    for each, score in zip(legal, scores, strict=True):
        own = by_gap[min((best - score) // ODDS_STEP, len(by_gap) - 1)]
        alike += own if (each.action == move.action if is_open else each == move) else 0
        total += own
    return (1 - EPSILON) * (alike / total) + EPSILON / len(legal)
