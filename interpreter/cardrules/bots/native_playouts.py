"""Runs the bots' two batch calls natively if it can. The runtime declares the records packed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any

from cardrules.bots import playouts, weighing
from cardrules.bots.playouts import (
    FUEL_PER_WORK,
    Batch,
    Outcome,
    Plan,
    PolicyPlayer,
    Results,
    noise,
)
from cardrules.bots.policy import ActionScores, CardTable, Feature, Policy, StepPolicy
from cardrules.bots.weighing import Evidence, Weighing, odds
from cardrules.knowledge.belief import Belief
from cardrules.native import Unsupported
from cardrules.native.choice import engines_of
from cardrules.native.memory import NOTHING

if TYPE_CHECKING:
    from cardrules.native.machine import Machine

_FEATURE_KINDS = ("track", "top", "compare")
_NO_SCORES = ActionScores(0, {}, -1, [], (), 0)
# A score is a sum of weights times counts, and must fit in 64 bits.
_MOST_WEIGHT = 2**36
_outcome = partial(tuple.__new__, Outcome)


def play_out(batch: Batch) -> Results:
    """Gives just what `playouts.play_out` does, on whichever engine is quicker."""
    engines = engines_of(batch.belief.code)
    if machine := engines.machine():
        with suppress(Unsupported):
            return played_out_on(machine, batch)
    results = playouts.play_out(batch)
    engines.work_in_python += results.work
    return results


def weigh_deals(given: Weighing, player: PolicyPlayer) -> list[float]:
    """The same for `weighing.weigh_deals`."""
    if machine := engines_of(given.belief.code).machine():
        with suppress(Unsupported):
            return weighed_on(machine, given, player)
    return weighing.weigh_deals(given, player)


def played_out_on(machine: Machine, batch: Batch) -> Results:
    player, width = PolicyPlayer(batch.plan), len(batch.lines)
    most_fuel, replayed = batch.most_work * FUEL_PER_WORK, {}

    def replay(number: int) -> None:
        replayed[number] = player.row(batch, number, most_fuel)

    with machine.batch(batch.belief):
        fields = Packer(machine).batch(batch, most_fuel)
        floats, done, in_last = _run(
            machine, "play_out", fields, 2 * width * len(batch.seeds), player, replay
        )
        each = list(map(_outcome, zip(floats[: 2 * width * done : 2], floats[1::2], strict=False)))
    rows: list[Any] = [each[number * width : (number + 1) * width] for number in range(done)]
    if rows:
        del rows[-1][in_last:]
    for number, row in replayed.items():
        rows[number] = row
    return Results(rows, player.spent // FUEL_PER_WORK)


def weighed_on(machine: Machine, given: Weighing, player: PolicyPlayer) -> list[float]:
    replayed = {}

    def replay(number: int) -> None:
        replayed[number] = weighing.weight_of(given, number, player)

    with machine.batch(given.belief):
        fields = Packer(machine).weighing(given, player.plan)
        floats, done, _ = _run(machine, "weigh_deals", fields, given.most_deals, player, replay)
        weights = list(floats[:done])
    for number, weight in replayed.items():
        weights[number] = weight
    return weights


def _run(
    machine: Machine,
    function: str,
    fields: list[int],
    room: int,
    player: PolicyPlayer,
    replay: Callable[[int], None],
) -> tuple[Sequence[float], int, int]:
    """Gives the floats written, the seeds done, and the playouts in the last of those.

    `replay` does in Python each seed that traps. Either way, it is the player who pays.
    """
    memory, cells = machine.memory, machine.memory.cells
    lists = memory.list((0, 0, player.spent)), memory.blank_list(room)
    progress, results = map(memory.first_cell, lists)
    record = memory.list((*fields, *lists))
    while not machine.call(function, record):
        number, _, player.spent = cells[progress : progress + 3]
        replay(number)
        cells[progress], cells[progress + 2] = number + 1, player.spent
    done, in_last, player.spent = cells[progress : progress + 3]
    return memory.floats[results : results + room], done, in_last


class Packer:
    def __init__(self, machine: Machine) -> None:
        self._kept, self._tables, self._memory = machine.kept, machine.tables, machine.memory
        self._list, self._passing = machine.memory.list, partial(machine.kept, lasts=False)

    def batch(self, batch: Batch, most_fuel: int) -> list[int]:
        plan = self._passing(batch.plan, self._plan)
        # A belief that is not dealt from may have a dealer that is slow to make.
        belief = NOTHING if batch.samples else self._passing(batch.belief, self._belief)
        lines = self._list([self._passing(line, self._tables.moves) for line in batch.lines])
        samples = self._list(map(self._tables.state, batch.samples))
        return [batch.belief.seat, self._list(batch.seeds), lines, plan, most_fuel, samples, belief]

    def weighing(self, given: Weighing, plan: Plan) -> list[int]:
        kept = self._passing(plan, self._plan), given.most_fuel, self._kept(odds(), self._list)
        belief = self._passing(given.belief, self._belief)
        clues = self._flat(map(self._clue, given.clues))
        return [given.belief.seat, given.first_seed, clues, *kept, belief]

    def _clue(self, clue: Evidence) -> tuple[int, ...]:
        step_policy, table = (
            self._kept(clue.step_policy, self._step_policy),
            self._tables.state(clue.table),
        )
        changes = self._flat(
            (zone, *map(self._list, cards)) for zone, cards in clue.changes.items()
        )
        return table, step_policy, self._tables.move(clue.move), clue.is_open, changes

    def _belief(self, belief: Belief) -> int:
        own_moves = self._tables.moves(belief.moves) if belief.entry else NOTHING
        return self._list((self._tables.dealer(belief.dealer), own_moves))

    def _plan(self, plan: Plan) -> int:
        policies = self._kept(plan.policies, self._policies)
        fields = plan.moves, plan.stops_at_shuffle, plan.turns, 0, plan.steady, plan.sign
        packed = self._list((policies, *fields, self._kept(noise(), self._list)))
        self._memory.floats[self._memory.first_cell(packed) + 4] = plan.discount
        return packed

    def _policies(self, policies: Sequence[Policy]) -> int:
        return self._list(self._kept(policy, self._policy) for policy in policies)

    def _policy(self, policy: Policy) -> int:
        step_policies = map(policy.get, range(len(self._tables.code.lowered.steps)))
        return self._list(
            self._kept(step_policy, self._step_policy) if step_policy else NOTHING
            for step_policy in step_policies
        )

    def _step_policy(self, step_policy: StepPolicy) -> int:
        weights = step_policy.hand_weights
        by_slot = (weights.get(slot) for slot in range(max(weights, default=-1) + 1))
        return self._list(
            (
                self._kept(step_policy.actions, self._actions),
                self._table_features(step_policy.context),
                self._kept(step_policy.card_tables, self._card_tables),
                self._flat(step_policy.pile),
                self._table_features(step_policy.table_features),
                self._list(self._kept(rows, self._rows) for rows in step_policy.rows),
                self._flat(step_policy.hand),
                self._list(self._weights(some) if some else NOTHING for some in by_slot),
                step_policy.looks_closer,
            )
        )

    def _actions(self, by_name: Mapping[str, ActionScores]) -> int:
        fields = []
        for action in self._tables.actions:
            slot, slots, card_pick, cards, tips, greed = by_name.get(action.name, _NO_SCORES)
            scores = self._weights([field for tip in tips for field in (tip.number, tip.score)])
            fields += [
                slot,
                self._pairs(slots),
                card_pick,
                self._weights(cards),
                scores,
                *_bounded([greed]),
            ]
        return self._list(fields)

    def _table_features(self, table_features: Iterable[Feature]) -> int:
        return self._flat(
            (_FEATURE_KINDS.index(kind), size, place, self._pairs(table), other)
            for kind, size, place, table, other in table_features
        )

    def _card_tables(self, tables: Iterable[CardTable]) -> int:
        return self._flat(
            (self._flat(zip(kind, level, strength, strict=True)), self._rows(measures))
            for kind, level, strength, measures in tables
        )

    def _pairs(self, table: Mapping[Any, int]) -> int:
        return self._memory.value(list(chain.from_iterable(table.items())))

    def _weights(self, weights: list[int]) -> int:
        return self._list(_bounded(weights))

    def _rows(self, rows: Iterable[list[int]]) -> int:
        return self._list(map(self._weights, rows))

    def _flat(self, records: Iterable[Iterable[int]]) -> int:
        return self._list(chain.from_iterable(records))


def _bounded(weights: list[int]) -> list[int]:
    if max(map(abs, weights), default=0) > _MOST_WEIGHT:
        raise Unsupported("a policy's weights are too large")
    return weights
