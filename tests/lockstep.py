"""Runs the same playouts on both engines, and holds them to the same results, tables and fuel."""

import random
from fractions import Fraction
from unittest.mock import patch

from cardrules.api.match import knowledge_of, state_of
from cardrules.base.problems import RulesError
from cardrules.bots import native_playouts, playouts
from cardrules.bots.playouts import Batch
from cardrules.native.choice import engines_of
from cardrules.native.memory import LIST, NOTHING, WORD
from cardrules.runtime.values import Stage


def machine_of(code):
    machine = engines_of(code).machine(at_once=True)
    assert machine, engines_of(code).refusal
    return machine


def unpacked(memory, value):
    if value == NOTHING:
        return None
    if value >= LIST:
        first, count = memory.first_cell(value), memory.cells[(value - LIST) // 8] % 2**32
        return [unpacked(memory, item) for item in memory.cells[first : first + count]]
    if value >= WORD:
        return list(memory._words)[value - WORD]
    return Fraction(value + 2**54, 10**6) if value < -WORD else value


def without_reasons(value):
    if isinstance(value, Stage):
        return 0
    return list(map(without_reasons, value)) if isinstance(value, list) else value


def agree(batch):
    """Gives the rows. The fuel is compared to the unit, and the last playout's table in full."""
    machine, ends = machine_of(batch.belief.code), []

    def aim(player, state, seat, real=playouts.PolicyPlayer.aim):
        ends.append(state)
        return real(player, state, seat)

    with (
        patch.object(playouts, "FUEL_PER_WORK", 1),
        patch.object(native_playouts, "FUEL_PER_WORK", 1),
    ):
        with patch.object(playouts.PolicyPlayer, "aim", aim):
            expected = playouts.play_out(batch)
        traps = machine.traps
        assert native_playouts.played_out_on(machine, batch) == expected
    traps = machine.traps - traps
    if not traps and ends:
        tables, memory = machine.tables, machine.memory
        values = memory.cells[tables.values_at // 8 :][: len(ends[-1].values)]
        assert [unpacked(memory, zone) for zone in tables.zones] == ends[-1].zones
        assert [unpacked(memory, value) for value in values] == without_reasons(ends[-1].values)
    return expected.rows, traps


def batches(game, players, plan, seed, every=7, count=4):
    """From some positions of a random game. Their samples are dealt, or given, by turns."""
    luck, match = random.Random(seed), game.start(players, seed)
    for number in range(count):
        for _ in range(luck.randrange(2 * every) if number else 0):
            try:
                match.apply(luck.choice(match.legal_moves()))
                if match.over or not match.legal_moves():
                    raise RulesError([])
            except RulesError:
                match = game.start(players, seed + number)
        legal, state = match.legal_moves(), state_of(match)
        lines = [tuple(luck.choices(legal, k=luck.choice([1, 2]))) for _ in range(2)]
        lines += [()] * bool(plan.barred)
        seeds = [luck.getrandbits(48) for _ in range(2)]
        belief = knowledge_of(match.seat(match.to_move)).belief
        is_given = number % 2 or belief.needs_replay
        yield Batch(belief, seeds, lines, plan, 10**9, [state] * 2 if is_given else ())
