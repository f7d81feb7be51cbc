"""Runs the bots' three batch calls natively if it can. The runtime declares the records packed."""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any

from cardrules.bots import playouts, weighing
from cardrules.bots.evaluator import ActionInputs, Evaluator, Policy, odds
from cardrules.bots.inputs import Columns, Inputs, Reading
from cardrules.bots.network import VECTOR_BYTES, Network
from cardrules.bots.playouts import (
    FUEL_PER_WORK,
    Batch,
    Outcome,
    Plan,
    PolicyPlayer,
    Results,
    noise,
)
from cardrules.bots.self_play import Lesson, learn_from_game
from cardrules.bots.weighing import Evidence, Weighing
from cardrules.knowledge.belief import Belief
from cardrules.native import Unsupported
from cardrules.native.choice import engines_of
from cardrules.native.memory import NOTHING

if TYPE_CHECKING:
    from cardrules.native.machine import Machine

_KINDS, _SOURCES = ("gap", "same", "above", "each"), ("fixed", "track", "size", "top", "pick")
_NO_INPUTS = ActionInputs(0, (), 0, 0, 0, (), 0)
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


def self_play(lesson: Lesson, network: Network) -> None:
    """Teaches the network of the lesson's plan, by games until the fuel is spent."""
    engines, player, number = engines_of(lesson.blank.code), PolicyPlayer(lesson.plan), 0
    if machine := engines.machine(at_once=True):
        with suppress(Unsupported):
            return taught_on(machine, lesson, network, player)
    while player.spent < lesson.most_fuel:
        learn_from_game(lesson, number, player, bool(machine or engines.is_unsupported))
        number += 1


def taught_on(machine: Machine, lesson: Lesson, network: Network, player: PolicyPlayer) -> None:
    def replay(number: int) -> None:
        network.load(bytes(weights))
        learn_from_game(lesson, number, player, is_slow=True)
        weights[:] = network.weights()

    with machine.batch(lesson):
        fields, memory = Packer(machine).lesson(lesson, network), machine.memory
        first = memory.first_cell(fields[1])
        weights = memory.cells[first:].cast("B")[: VECTOR_BYTES * len(network.vectors)]
        weights[:] = network.weights()
        _run(machine, "self_play", fields, 0, player, replay)
        network.load(bytes(weights))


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
        packed = {each: self._tables.state(each) for each in dict.fromkeys(batch.samples)}
        samples = self._list(map(packed.__getitem__, batch.samples))
        return [batch.belief.seat, self._list(batch.seeds), lines, plan, most_fuel, samples, belief]

    def weighing(self, given: Weighing, plan: Plan) -> list[int]:
        kept = self._passing(plan, self._plan), given.most_fuel, self._kept(odds(), self._list)
        belief = self._passing(given.belief, self._belief)
        clues = self._flat(map(self._clue, given.clues))
        return [given.belief.seat, given.first_seed, clues, *kept, belief]

    def _clue(self, clue: Evidence) -> tuple[int, ...]:
        evaluator = self._kept(clue.evaluator, self._evaluator)
        table = self._tables.state(clue.table)
        changes = self._flat(
            (zone, *map(self._list, cards)) for zone, cards in clue.changes.items()
        )
        move, tracks = self._tables.move(clue.move), self._list(clue.tracks)
        return table, evaluator, move, clue.is_open, changes, tracks

    def _belief(self, belief: Belief) -> int:
        own_moves = self._tables.moves(belief.moves) if belief.entry else NOTHING
        return self._list((self._tables.dealer(belief.dealer), own_moves))

    def lesson(self, lesson: Lesson, network: Network) -> list[int]:
        plan = self._kept(lesson.plan, self._plan), self._kept(network, self._network)
        blank, rates = self._tables.state(lesson.blank), map(_bits, lesson.rates)
        return [*plan, self._kept(odds(), self._list), blank, *lesson[2:4], *rates]

    def _plan(self, plan: Plan) -> int:
        policies = self._kept(plan.policies, self._policies)
        habits = self._list(
            self._list(own.get(action.name, 0) for action in self._tables.actions)
            for own in plan.habits
        )
        fields = plan.moves, plan.stops_at_shuffle, _bits(plan.trace), plan.uses_value
        kinds = (each.picks[0].kind if each.picks else "" for each in self._tables.actions)
        of_cards = self._list(kind in ("card", "cards") for kind in kinds)
        barred = self._list(plan.barred), of_cards
        rest = plan.calm, plan.sign, habits, *barred, self._kept(noise(), self._list)
        return self._list((policies, *fields, *rest))

    def _policies(self, policies: Sequence[Policy]) -> int:
        return self._list(self._kept(policy, self._policy) for policy in policies)

    def _policy(self, policy: Policy) -> int:
        evaluators = map(policy.get, range(len(self._tables.code.lowered.steps)))
        return self._list(self._kept(x, self._evaluator) if x else NOTHING for x in evaluators)

    def _evaluator(self, evaluator: Evaluator) -> int:
        return self._list(
            (
                self._flat((*self._reading(each), size) for each, size in evaluator.context),
                self._kept(evaluator.columns, self._columns),
                self._kept(evaluator.table, self._inputs),
                self._kept(evaluator.actions, self._actions),
                self._kept(evaluator.network, self._network),
                evaluator.to_value,
                *map(_bits, (evaluator.scale, evaluator.pace, evaluator.pull)),
            )
        )

    def _network(self, network: Network) -> int:
        return self._list(memoryview(network.weights()).cast("q"))

    def _columns(self, by_context: Sequence[Columns]) -> int:
        return self._list(
            self._list(self._kept(column, self._memory.value) for column in columns)
            for columns in by_context
        )

    def _actions(self, by_name: Mapping[str, ActionInputs]) -> int:
        fields = []
        for action in self._tables.actions:
            vector, picks, *signs, given, tips, greed = by_name.get(action.name, _NO_INPUTS)
            scores = self._flat((tip.number, tip.score) for tip in tips)
            given, greed = map(self._memory.value, (given, greed))
            fields += [vector, self._list(map(self._inputs, picks)), *signs, given, scores, greed]
        return self._list(fields)

    def _inputs(self, inputs: Inputs) -> int:
        return self._flat(
            (
                _KINDS.index(kind),
                *self._reading(reading),
                *self._reading(less),
                *map(self._memory.value, rest),
            )
            for kind, reading, less, *rest in inputs.inputs
        )

    def _reading(self, reading: Reading) -> tuple[int, ...]:
        source, place, column, codes, via, span = reading
        return _SOURCES.index(source), place, column, self._pairs(codes), via, span.start, span.stop

    def _pairs(self, table: Mapping[Any, int]) -> int:
        return self._memory.value(list(chain.from_iterable(table.items())))

    def _flat(self, records: Iterable[Iterable[int]]) -> int:
        return self._list(chain.from_iterable(records))


def _bits(number: float) -> int:
    return memoryview(struct.pack("d", number)).cast("q")[0]
