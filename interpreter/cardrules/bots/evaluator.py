"""What a bot has learned of one decision: a prior for its moves, and a value for its positions.

Both read only what the mover can see. A prior is a whole number, and each `UNIT` of it makes a move
e times as likely. A value is what the mover can still expect to add to their aim.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby
from math import exp
from operator import attrgetter
from typing import Any, NamedTuple

from cardrules.base import limits
from cardrules.bots.inputs import Columns, Inputs, Reader, Reading
from cardrules.bots.network import ONE, Network, output
from cardrules.engine.state import State
from cardrules.runtime.faults import CAUGHT
from cardrules.runtime.moves import Move

UNIT = 1024
ODDS_STEP = UNIT // 32


class Tip(NamedTuple):
    """`test` is tip `number` of the action, compiled. One that faults does not apply."""

    number: int
    test: Callable[..., Any]
    score: int


class ActionInputs(NamedTuple):
    # The vector that is on for each of its moves, and the inputs for each pick. Those of a pick of
    # several cards are read for every card.
    vector: int
    picks: Sequence[Inputs]
    # Half of a move's signs are its action's. A run of the rest is flipped, which moves along by
    # `stride` for each number of the first vector of its picks.
    signs: int
    stride: int
    # What is not learned: a score for every move, and the tips. If `greed` is not 0, the move is
    # tried, and scores that for each point that it adds to the mover's aim.
    given: int
    tips: tuple[Tip, ...]
    greed: int


class Observation(NamedTuple):
    """The vectors that are on: for the table, and for each move. And each move's signs."""

    table: list[int]
    moves: list[list[int]]
    signs: list[int]


@dataclass(eq=False)
class Evaluator:
    # Each reading is a digit, of the size beside it, of the number of the columns to use.
    context: Sequence[tuple[Reading, int]]
    columns: Sequence[Columns]
    table: Inputs
    actions: Mapping[str, ActionInputs]
    # The value has vectors of its own, this far on from those of the prior.
    network: Network
    to_value: int
    # What a value of 1 is, in points of aim.
    scale: float
    # Its rates of learning are multiplied by `pace`, and `pull` draws its priors back towards 0.
    pace: float
    pull: float

    def __post_init__(self) -> None:
        self.is_greedy = any(action.greed for action in self.actions.values())
        self.looks_closer = self.is_greedy or any(action.tips for action in self.actions.values())

    @cached_property
    def _digits(self) -> list[tuple[Reader, int]]:
        return [(reading.reader(), size) for reading, size in self.context]

    def observe(self, state: State, legal: Sequence[Move]) -> Observation:
        zones, values, context = state.zones, state.values, 0
        for read, size in self._digits:
            context = context * size + (read(zones, values, (), None) or 0)
        columns, moves, signs = self.columns[context], [], []
        for name, alike in groupby(legal, attrgetter("action")):
            (vector, picks, usual, stride, _, _, _), some = self.actions[name], list(alike)
            active = [[vector] for _ in some]
            for place, inputs in enumerate(picks):
                owners, picked = list[list[int]](), list[Any]()
                for own, move in zip(active, some, strict=True):
                    # A pick of several cards counts as each of them.
                    for pick in move.values[place : place + 1]:
                        picked += pick if type(pick) is tuple else (pick,)
                        owners += [own] * (len(picked) - len(owners))
                found = inputs.of_picks(zones, values, columns, picked)
                for own, vectors in zip(owners, found, strict=True):
                    own += vectors
            moves += active
            signs += [usual ^ 255 << own[len(own) > 1] * stride % 16 & 0xFF00 for own in active]
        return Observation(self.table.of_table(zones, values, columns), moves, signs)

    def priors(self, seen: Observation) -> list[int]:
        """What has been learned of each move. `PolicyPlayer.priors` adds tips and greed."""
        layer = self.network.layer
        table = layer(seen.table)
        moves = zip(seen.moves, seen.signs, strict=True)
        return [output(layer(move, table), own) // (ONE // UNIT) for move, own in moves]

    def value(self, seen: Observation) -> float:
        return self.scale * (output(self.network.layer(self.value_inputs(seen))) / ONE)

    def value_inputs(self, seen: Observation) -> list[int]:
        return [number + self.to_value for number in seen.table]


# One seat's evaluators, by step. At any other decision, every move is as likely as the next.
Policy = Mapping[int, Evaluator]


@cache
def odds() -> list[int]:
    """Those of a move, by how many steps its prior is below the best."""
    return [round(2**30 * exp(-steps * ODDS_STEP / UNIT)) for steps in range(1024)]


def odds_of(priors: list[int]) -> list[int]:
    best, by_gap = max(priors), odds()
    return [by_gap[min((best - prior) // ODDS_STEP, len(by_gap) - 1)] for prior in priors]


def applies(tip: Tip, state: State, move: Move) -> bool | None:
    """None at a fault. Spends the state's fuel, of which it is given a full load."""
    state.fuel = limits.STEPS
    picked = move.values
    if picked and type(picked[-1]) is tuple:
        picked = (*picked[:-1], list(picked[-1]))
    try:
        return bool(tip.test(state, state.zones, state.values, state.to_move, *picked))
    except CAUGHT:
        return None
