"""The bots' inner loop, behind one call: deal a sample, make each move, play on, give the aims.

    play_out(Batch(belief, seeds=[7, 8], lines=[(play_QS,), (play_2C,)], plan, most_work))

deals two samples and gives `[[Outcome, Outcome], [Outcome, Outcome]]`, a row for each seed, with
the work that it took. Within a row every line meets the same cards and the same noise.

A compiled engine must give the very same numbers. So chance here is whole numbers, work is counted
in moves and fuel, and decimals are only added, subtracted, multiplied and compared.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import groupby
from math import log
from operator import add
from typing import NamedTuple

from cardrules.base.limits import STEPS
from cardrules.base.problems import RulesError
from cardrules.bots.evaluator import UNIT, Evaluator, Observation, Policy, applies
from cardrules.compiler.compiled import Compiled
from cardrules.engine.state import State
from cardrules.knowledge.belief import Belief, resume
from cardrules.runtime.chance import SampleSeed, splitmix
from cardrules.runtime.faults import CAUGHT
from cardrules.runtime.moves import Move, likeness
from cardrules.runtime.table import Halt

# Work is counted in fuel, and reported in units of this much.
FUEL_PER_WORK = 16
# What these cost, beside the fuel that the rules spend on them.
DEAL, COPY, MOVE, AIM, INPUT, TIP, FAULT = 640, 24, 40, 40, 10, 8, 10_000
# A playout that is cut short goes on for up to this many moves, to its seat's next choice.
REACH = 24
LEAST_LEFT = 0.25
# Moves tried for their aim at one decision. The rest are passed over.
WIDEST = 24
# One move's greed can add or take away no more than this.
MOST_GREED = 1_000 * UNIT
PASSED_OVER = -2 * MOST_GREED
NOISE_SIZE = 4096
# Seeds that differ only in this many low bits deal the same cards, and play them differently.
LUCK_BITS = 16


class Plan(NamedTuple):
    """How the seats play on, and how far."""

    policies: Sequence[Policy]
    # After this many moves from the line, the seat's value stands for the rest.
    moves: int
    stops_at_shuffle: bool
    # Below 1, the value at each of the seat's turns takes all but this share of what is left of
    # the outcome, as in TD(λ). That trades the luck of a long playout for the errors of the value.
    trace: float = 1.0
    # If not, a position is worth just its aim.
    uses_value: bool = False
    # The noise is halved this many times, so that play keeps closer to the priors.
    calm: int = 0
    # With no `aim`, a seat goes by its lead in `scores`, times this.
    sign: int = 1
    # By seat and action, what is added to the priors of a player who has shown a habit.
    habits: Sequence[Mapping[str, int]] = ()
    # After an empty line, its seat picks these only if it must. That shows what they are worth.
    barred: frozenset[int] = frozenset()


class Batch(NamedTuple):
    belief: Belief
    seeds: Sequence[int]
    # Moves for the believer to make. A line is cut short where its next move is not on offer,
    # and an empty one leaves the first move to the policy.
    lines: Sequence[tuple[Move, ...]]
    plan: Plan
    # No playout is begun once this is spent, so the last row may be short, and some seeds unused.
    most_work: int
    # If given, one for each seed, used in place of dealing. The seed still gives their luck.
    samples: Sequence[State] = ()


class Outcome(NamedTuple):
    aim: float
    # 1 for a win, -1 for a loss, between them for a shared win, and 0 while the game goes on.
    won: float


class Results(NamedTuple):
    # A row is None if the rules went wrong: a guess can be a deal that they could never come to.
    rows: list[list[Outcome] | None]
    work: int


def play_out(batch: Batch) -> Results:
    player, most_fuel = PolicyPlayer(batch.plan), batch.most_work * FUEL_PER_WORK
    rows: list[list[Outcome] | None] = []
    while len(rows) < len(batch.seeds) and player.spent < most_fuel:
        rows.append(player.row(batch, len(rows), most_fuel))
    return Results(rows, player.spent // FUEL_PER_WORK)


def has_bets(code: Compiled) -> bool:
    """Whether some action picks `any` amount."""
    return any(pick.is_amount for action in code.moves for pick in action.picks)


def has_secret_tracks(code: Compiled) -> bool:
    return any(not slot.visibility.is_public for slot in code.program.tracks.values())


@cache
def noise() -> list[int]:
    """Quantiles of Gumbel's distribution in a fixed random order: data, like the weights."""
    order = sorted(range(NOISE_SIZE), key=splitmix)
    return [round(-UNIT * log(-log((rank + 0.5) / NOISE_SIZE))) for rank in order]


class PolicyPlayer:
    """Plays by a plan, and counts the fuel `spent`."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.spent, self.has_faulty_tip = plan, 0, False
        self._noise = noise()
        self._at = self._stride = 0
        self._barred_seat = -1
        self._has_copies: bool | None = None

    def row(self, batch: Batch, number: int, most_fuel: int) -> list[Outcome] | None:
        seed, row = batch.seeds[number], []
        try:
            sample = (
                batch.samples[number].copy() if batch.samples else self.deal(batch.belief, seed)
            )
            sample.seed = SampleSeed(seed)
            for line in batch.lines:
                self.start(2 * seed)
                row.append(self.play_on(sample, batch.belief.seat, line))
                if self.spent >= most_fuel:
                    break
        except RulesError:
            self.spent += FAULT
            return None
        return row

    def start(self, seed: int) -> None:
        """Each move made then goes one stride further along the noise."""
        luck = splitmix(seed)
        self._at = luck % NOISE_SIZE
        self._stride = (luck >> 32) % NOISE_SIZE | 1

    def deal(self, belief: Belief, seed: int) -> State:
        """Inside `together`, the block is played from its entry, afresh for the other seats."""
        self.spent += DEAL
        position = belief.entry or belief.now
        zones, values = belief.deal(seed >> LUCK_BITS)
        state = resume(position, zones, seed, values)
        if belief.entry:
            self.start(2 * seed + 1)
            state.run(state.step)
            own = list(belief.moves)
            for _ in range(len(own) + self.plan.moves * len(self.plan.policies)):
                if state.to_move is None or (state.to_move == belief.seat and not own):
                    break
                self.make(state, own.pop(0) if state.to_move == belief.seat else self.choose(state))
            if own or state.to_move != belief.seat:
                raise RulesError([])
        return state

    def play_on(self, sample: State, seat: int, line: tuple[Move, ...]) -> Outcome:
        plan, state = self.plan, sample.copy()
        state.stops_at_shuffle = plan.stops_at_shuffle
        self.spent, self._barred_seat = self.spent + COPY, -1 if line else seat
        self.make(state, line[0] if line else self.choose(state))
        for move in line[1:]:
            if state.to_move != seat or move not in self.moves(state):
                break
            self.make(state, move)
        total, left, is_new_turn = 0.0, 1.0, False
        for moves_left in range(plan.moves, -REACH * (plan.uses_value or plan.trace < 1), -1):
            if state.to_move is None:
                break
            is_new_turn |= state.to_move != seat or len(plan.policies) == 1
            if state.to_move == seat and (moves_left <= 0 or (is_new_turn and plan.trace < 1)):
                evaluator = plan.policies[seat].get(state.step)
                if evaluator is None and moves_left <= 0:
                    break
                if evaluator and len(self.distinct(state, self.moves(state))) > 1:
                    value = self._value(evaluator, state) if plan.uses_value else 0.0
                    is_last = moves_left <= 0 or left < LEAST_LEFT
                    share = left if is_last else left * (1 - plan.trace)
                    total, left = total + share * (self.aim(state, seat) + value), left - share
                    if is_last:
                        return Outcome(total, 0.0)
                    is_new_turn = False
            self.make(state, self.choose(state))
        return Outcome(total + left * self.aim(state, seat), left * won(state, seat))

    def _value(self, evaluator: Evaluator, state: State) -> float:
        return evaluator.value(self.observe(evaluator, state, [])[0])

    def moves(self, state: State) -> list[Move]:
        """Listing is charged each time, whether or not the state has the list already."""
        legal = state.list_moves(in_playout=True)
        self.spent += STEPS - state.fuel
        return legal

    def make(self, state: State, move: Move) -> None:
        state.play(move)
        self.spent += MOVE + STEPS - state.fuel
        self._at = (self._at + self._stride) % NOISE_SIZE

    def aim(self, state: State, seat: int) -> float:
        code = state.code
        if code.program.aim:
            aim = float(state.aim(seat))
            self.spent += AIM + STEPS - state.fuel
            return aim
        self.spent += AIM * code.players
        scores = [self.plan.sign * float(score) for score in state.scores()]
        side = code.team_of[seat]
        rivals = (score for score, team in zip(scores, code.team_of, strict=True) if team != side)
        return scores[seat] - max(rivals, default=0.0)

    def choose(self, state: State) -> Move:
        legal = self.moves(state)
        evaluator = self.plan.policies[state.to_move or 0].get(state.step)
        if evaluator is None:
            return legal[self.any_of(len(legal))]
        legal = self.distinct(state, legal)
        return legal[self.highest(self.priors(evaluator, state, legal)) if len(legal) > 1 else 0]

    def any_of(self, count: int) -> int:
        return self._at * count // NOISE_SIZE

    def distinct(self, state: State, legal: list[Move]) -> list[Move]:
        """Leaves out each move that is the one before it, but for picking an alike card."""
        alike = state.code.always_alike
        if self._has_copies is None:
            self._has_copies = len(set(alike)) < len(alike)
        if not self._has_copies:
            return legal
        runs = groupby(legal, lambda move: likeness(move, alike.__getitem__, int))
        return [next(copies) for _, copies in runs]

    def priors(self, evaluator: Evaluator, state: State, legal: list[Move]) -> list[int]:
        learned = self.observe(evaluator, state, legal)[1]
        return list(map(add, learned, self.given(evaluator, state, legal)))

    def observe(
        self, evaluator: Evaluator, state: State, legal: list[Move]
    ) -> tuple[Observation, list[int]]:
        """With what has been learned of each move."""
        seen = evaluator.observe(state, legal)
        self.spent += INPUT * (len(seen.table) + sum(map(len, seen.moves)) + 2 * len(legal))
        return seen, evaluator.priors(seen)

    def highest(self, priors: list[int]) -> int:
        """The place of the best with its noise; of those that are level, the first."""
        noise, at, calm = self._noise, self._at, self.plan.calm
        noisy = [x + (noise[(at - 1 - n) % NOISE_SIZE] >> calm) for n, x in enumerate(priors)]
        return noisy.index(max(noisy))

    def given(self, evaluator: Evaluator, state: State, legal: list[Move]) -> list[int]:
        """The part of each move's prior that is not learned."""
        seat, before, tried = state.to_move or 0, None, 0
        habits = self.plan.habits[seat] if self.plan.habits else {}
        scores = [evaluator.actions[x.action].given + habits.get(x.action, 0) for x in legal]
        for place, move in enumerate(legal if seat == self._barred_seat else ()):
            scores[place] += PASSED_OVER * (not self.plan.barred.isdisjoint(first_cards(move)))
        for place, move in enumerate(legal if evaluator.looks_closer else ()):
            action = evaluator.actions[move.action]
            for tip in action.tips:
                holds = applies(tip, state, move)
                scores[place] += tip.score if holds else 0
                self.has_faulty_tip |= holds is None
                self.spent += TIP + STEPS - max(state.fuel, 0)
            if action.greed and tried == WIDEST:
                scores[place] = PASSED_OVER
            elif action.greed:
                before = self.aim(state, seat) if before is None else before
                gain = (self.aim_after(state, move) - before) * action.greed
                scores[place] += int(max(-MOST_GREED, min(MOST_GREED, gain)))
                tried += 1
        return scores

    def aim_after(self, state: State, move: Move) -> float:
        """After the action's own lines alone, since what follows may turn hidden cards over."""
        after, seat = state.copy(), state.to_move or 0
        perform = state.code.plain.performers[move.routine]
        try:
            perform(after, after.zones, after.values, seat, move.values)
        except Halt:
            pass
        except CAUGHT as error:
            after.fail(error)
        self.spent += COPY + MOVE + STEPS - after.fuel
        return self.aim(after, seat)


def after_move(state: State, move: Move) -> State:
    """A copy with the move made, which stops short of any new deal."""
    after = state.copy()
    after.stops_at_shuffle = True
    after.play(move)
    return after


def first_cards(move: Move) -> tuple[int, ...]:
    """Those of its first pick."""
    kind = move.routine.picks[0].kind if move.values else ""
    return tuple(move.values[0] if kind == "cards" else move.values[: kind == "card"])


def won(state: State, seat: int) -> float:
    if state.outcome is None:
        return 0.0
    sides = len({state.code.team_of[winner] for winner in state.winners})
    return 2 / sides - 1 if seat in state.winners else -1.0
