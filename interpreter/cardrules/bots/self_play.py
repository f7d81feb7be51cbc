"""Trains the network by playing games against itself: actor-critic, with λ-returns.

After each game, every value is moved towards what its player went on to gain. A choice that gained
more than its value becomes likelier, and all priors are drawn a little back towards the tips, which
keeps the play mixed. Like the playouts, this has a compiled twin that must give the same numbers.
"""

from __future__ import annotations

from functools import reduce
from math import sqrt
from operator import add, mul
from typing import NamedTuple

from cardrules.base.problems import RulesError
from cardrules.bots.evaluator import UNIT, Evaluator, Observation, odds_of
from cardrules.bots.network import ONE, output, slope
from cardrules.bots.playouts import INPUT, Plan, PolicyPlayer, won
from cardrules.engine.state import State
from cardrules.runtime.chance import SampleSeed

# A longer game is cut short. A game that goes wrong costs this share of a lesson, or more.
LONGEST, FAULTS = 1_000, 20
# What only Python can play counts for this much more, or learning it would take minutes.
SLOW = 50
START = 1_600
# The discount for each choice, and λ.
DISCOUNT, TRACE = 0.99, 0.8
# No one choice counts for more than this many standard deviations.
MOST_ADVANTAGE = 4.0
# The barrier grows for a move whose prior is more than this below the best, so it can come back.
DEPTH = 6 * UNIT


class Rates(NamedTuple):
    # How fast the vectors are moved: those of a move, of the table, and of the value.
    prior: float
    table: float
    value: float
    # The pull of the moves' chances towards the untrained ones.
    barrier: float


class Lesson(NamedTuple):
    plan: Plan
    # The table before play.
    blank: State
    first_seed: int
    # No game is begun once this is spent.
    most_fuel: int
    rates: Rates


class Choice(NamedTuple):
    evaluator: Evaluator
    seen: Observation
    # The part of each move's prior that is not learned.
    given: list[int]
    chosen: int
    aim: float


class Stretch(NamedTuple):
    """One seat's choices up to a new deal or the end, with its aim and what it had won by then."""

    choices: list[Choice]
    aim: float
    won: float
    is_cut_short: bool


def learn_from_game(lesson: Lesson, number: int, player: PolicyPlayer, is_slow: bool) -> None:
    """A game `is_slow` if the native engine has refused it, as it does any with a tip at fault."""
    before, player.has_faulty_tip = player.spent, False
    try:
        stretches = _play(lesson, lesson.first_seed + number, player)
    except RulesError:
        player.spent += lesson.most_fuel // FAULTS
        return
    for stretch in stretches:
        _learn(lesson, stretch, player)
    player.spent += (player.spent - before) * SLOW * (is_slow or player.has_faulty_tip)


def _play(lesson: Lesson, seed: int, player: PolicyPlayer) -> list[Stretch]:
    plan, state, stretches = lesson.plan, lesson.blank.copy(), []
    choices: list[list[Choice]] = [[] for _ in plan.policies]

    def close() -> None:
        for seat, own in enumerate(choices):
            if own:
                ends = player.aim(state, seat), won(state, seat), state.to_move is not None
                stretches.append(Stretch(own, *ends))
                choices[seat] = []

    state.seed, player.spent = SampleSeed(seed), player.spent + START
    player.start(seed)
    state.run(state.step)
    most_fuel = player.spent + lesson.most_fuel
    for _ in range(LONGEST):
        if (seat := state.to_move) is None or player.spent > most_fuel:
            break
        legal = player.distinct(state, player.moves(state))
        evaluator, chosen = plan.policies[seat].get(state.step), player.any_of(len(legal))
        if evaluator and len(legal) > 1:
            seen, learned = player.observe(evaluator, state, legal)
            given = player.given(evaluator, state, legal)
            chosen = player.highest(_sum(learned, given))
            choices[seat].append(Choice(evaluator, seen, given, chosen, player.aim(state, seat)))
        before = state.copy() if plan.stops_at_shuffle else state
        state.stops_at_shuffle = plan.stops_at_shuffle
        player.make(state, legal[chosen])
        if state.to_move is None and state.outcome is None:
            close()
            state, before.stops_at_shuffle = before, False
            player.make(state, legal[chosen])
    close()
    return stretches


def _sum(one: list[int], other: list[int]) -> list[int]:
    return list(map(add, one, other))


def _learn(lesson: Lesson, stretch: Stretch, player: PolicyPlayer) -> None:
    """From the last choice back to the first. Gains are in units of the evaluators' scale."""
    aim, later, is_cut_short = stretch.aim, stretch.won, stretch.is_cut_short
    for choice in reversed(stretch.choices):
        evaluator, seen = choice.evaluator, choice.seen
        network, active = evaluator.network, evaluator.value_inputs(seen)
        layer = network.layer(active)
        value = output(layer) / ONE
        gain = value if is_cut_short else (aim - choice.aim) / evaluator.scale + later
        error = max(-MOST_ADVANTAGE, min(MOST_ADVANTAGE, gain - value))
        step = int(ONE * evaluator.pace * lesson.rates.value * error / len(active))
        network.add(active, step * slope(layer))
        _learn_priors(lesson, choice, error)
        later = DISCOUNT * (value + TRACE * (gain - value))
        aim, is_cut_short = choice.aim, False
        player.spent += INPUT * (len(active) + sum(map(len, seen.moves)))


def _learn_priors(lesson: Lesson, choice: Choice, error: float) -> None:
    network, (table, moves, signs) = choice.evaluator.network, choice.seen
    # A vector that is never an input keeps the mean of the squares of this decision's errors.
    slot = table[0] - 1
    squares = network.vectors[slot]
    squares = network.vectors[slot] = squares + (int(error * error * ONE * 16) - squares) // 256
    advantage = error / sqrt((squares + 1) / (ONE * 16))
    advantage = max(-MOST_ADVANTAGE, min(MOST_ADVANTAGE, advantage))
    common = network.layer(table)
    layers = [network.layer(move, common) for move in moves]
    learned = [each // (ONE // UNIT) for each in map(output, layers, signs)]
    priors = _sum(learned, choice.given)
    odds, best = odds_of(priors), max(priors)
    total, change, plain = sum(odds), 0, odds_of(choice.given)
    plain_total = sum(plain)
    usual = float(sum(map(mul, odds, learned))) / total
    depths = [max((best - each) / DEPTH, 1.0) for each in priors]
    lifts = [own / plain_total * depth * depth for own, depth in zip(plain, depths, strict=True)]
    # Added in order, as the compiled twin does. `sum` has more care on some Pythons.
    lifted = reduce(add, lifts)
    for place, move in enumerate(moves):
        chance = odds[place] / total
        push = advantage * ((place == choice.chosen) - chance)
        push -= choice.evaluator.pull * chance * (learned[place] - usual) / UNIT
        push += lesson.rates.barrier * (lifts[place] - chance * lifted)
        push *= choice.evaluator.pace
        if step := int(ONE * lesson.rates.prior * push):
            own = slope(layers[place], signs[place])
            network.add(move, step * own)
            change += int(ONE * lesson.rates.table * push / len(table)) * own
    network.add(table, change)
